"""Where an evaluated lexicon goes wrong, and what to fix first."""

import numpy as np
import pandas as pd

from kosac_core.evaluation import Evaluation, confusion_matrix, label_figures
from kosac_core.lexicon import CONTENT, tag_pattern, word_keys
from kosac_core.scoring import in_pieces, matched_tokens, word_matches
from kosac_core.tokens import written_form

from .evidence import describe_rows


def cell_rows(evaluation: Evaluation, truth: int, predicted: int) -> np.ndarray:
    """The texts in one cell of the confusion matrix, the most confident verdict first. -1 is no verdict.

    A verdict of POS or NEG is the surer the further its polarity score is from the threshold.
    """
    rows = np.flatnonzero((evaluation.truth == truth) & (evaluation.predicted == predicted))
    if predicted < 0:
        return rows
    scores = evaluation.scores.take(rows)
    confidence = scores.probabilities[:, predicted]
    if scores.poles and predicted in scores.poles:
        confidence = scores.polarity if predicted == scores.poles[0] else -scores.polarity
    lead = scores.logits[:, predicted] - scores.logits.mean(axis=1)  # for probabilities that round to 1
    return rows[np.lexsort((-lead, -confidence))]


def has_threshold(evaluation: Evaluation) -> bool:
    """Whether the threshold decides anything here: the texts have both POS and NEG."""
    poles = evaluation.scores.poles
    return poles is not None and bool(evaluation.confusion[list(poles)].sum(axis=1).all())


def threshold_curve(evaluation: Evaluation) -> pd.DataFrame:
    """Precision and recall of POS, and balanced accuracy, at its own threshold and those from -0.99 to 0.99."""
    positive, negative = evaluation.scores.poles or (0, 0)
    thresholds, labels = np.union1d(np.arange(-99, 100) / 100, evaluation.threshold), len(evaluation.scores.labels)
    lowest, truth, polarity = evaluation.verdicts_at(-2.0), evaluation.truth, evaluation.scores.polarity
    matrices = np.tile(confusion_matrix(truth, lowest, labels), (len(thresholds), 1, 1))
    for label in np.unique(truth):  # a rising threshold turns verdicts from POS to NEG, and changes no others
        turned = np.searchsorted(np.sort(polarity[(truth == label) & (lowest == positive)]), thresholds, side="right")
        matrices[:, label, positive] -= turned
        matrices[:, label, negative] += turned
    matrices[thresholds == 0] = confusion_matrix(truth, evaluation.verdicts_at(0.0), labels)  # here a tie is no verdict
    figures = label_figures(matrices)
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "precision": figures.precision[:, positive],
            "recall": figures.recall[:, positive],
            "balanced": np.nanmean(figures.recall, axis=1),
        }
    )


def misleading_entries(evaluation: Evaluation, most: int = 30) -> pd.DataFrame:
    """The entries that were the strongest pull toward the wrong verdict in the most texts."""
    scorer = evaluation.scorer
    wrong = np.flatnonzero(~evaluation.right & (evaluation.predicted >= 0))
    matches = scorer.by_text(evaluation.examples.tokens.take(wrong))
    added = scorer.contributions(matches["entry"].to_numpy(), matches["factor"].to_numpy())
    at, rows = np.arange(len(matches)), wrong[matches["text"]]
    matches["harm"] = added[at, evaluation.predicted[rows]] - added[at, evaluation.truth[rows]]
    worst = matches[matches["harm"] > 0].sort_values("harm", kind="stable").drop_duplicates("text", keep="last")
    blamed = worst["entry"].value_counts().head(most)
    return describe_rows(scorer.lexicon, blamed.index.to_numpy()).assign(mistakes=blamed.to_numpy())


def uncovered_words(evaluation: Evaluation, most: int = 30) -> pd.DataFrame:
    """The most frequent content words that no entry of words covers, with how often each occurs under each label."""
    lexicon, examples = evaluation.scorer.lexicon, evaluation.examples
    words, width = pd.Series(examples.tokens.vocabulary, dtype="str"), len(examples.labels)
    lacking = ~pd.Index(word_keys(examples.tokens.vocabulary)).isin(lexicon.keys.keys[lexicon.keys.sizes == 1])
    if lexicon.language == "ko":
        lacking &= words.str.contains(tag_pattern(CONTENT)).to_numpy()
    # A longer entry may still cover such a word, so match the texts that hold one.
    places = np.flatnonzero(lacking[examples.tokens.ids])
    examples = examples.take(pd.unique(np.searchsorted(examples.tokens.offsets, places, side="right") - 1))
    tokens = examples.tokens
    covered = np.concatenate(list(in_pieces(lambda piece: matched_tokens(word_matches(lexicon, piece)), tokens)))
    missed = lacking[tokens.ids] & ~covered
    cells = tokens.ids[missed].astype(np.int64) * width + examples.y[tokens.words.text[missed]]
    counts = np.bincount(cells, minlength=len(words) * width).reshape(-1, width)
    frame = pd.DataFrame({"entry": words, "freq": counts.sum(axis=1)})
    frame["max.value"] = np.array(examples.labels)[counts.argmax(axis=1)]
    frame["max.prop"] = counts.max(axis=1) / np.maximum(frame["freq"], 1)
    frame = frame[frame["freq"] > 0].nlargest(most, "freq")
    return frame.assign(reading=[written_form(entry) for entry in frame["entry"]])
