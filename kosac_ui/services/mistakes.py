"""Where an evaluated lexicon goes wrong, and what to mend first."""

import numpy as np
import pandas as pd

from kosac_core.evaluation.measuring import Evaluation
from kosac_core.lexicon.keys import word_keys
from kosac_core.lexicon.settings import CONTENT, tag_pattern
from kosac_core.scoring.matching import matched_tokens, word_matches
from kosac_core.scoring.scorer import in_pieces
from kosac_core.tokens.display import written_form

from .evidence import describe_rows


def cell_rows(evaluation: Evaluation, truth: int, predicted: int) -> np.ndarray:
    """The texts in one cell of the confusion matrix, the most confident verdict first. -1 is no verdict."""
    rows = np.flatnonzero((evaluation.truth == truth) & (evaluation.predicted == predicted))
    logits = evaluation.scores.logits[rows]
    return rows[np.argsort(logits.mean(axis=1) - logits.max(axis=1), kind="stable")]


def threshold_curve(evaluation: Evaluation) -> pd.DataFrame:
    """Precision and recall of POS, and balanced accuracy, at thresholds from -0.99 to 0.99."""
    positive, negative = evaluation.scores.poles or (0, 0)
    covered, polarity = evaluation.scores.matches > 0, evaluation.scores.polarity
    thresholds = np.arange(-99, 100) / 100
    sides = [evaluation.truth == positive, evaluation.truth == negative]
    ordered = [np.sort(polarity[side & covered]) for side in sides]
    hits, false = (len(scores) - np.searchsorted(scores, thresholds, side="right") for scores in ordered)
    recall, other = hits / max(sides[0].sum(), 1), (len(ordered[1]) - false) / max(sides[1].sum(), 1)
    precision = hits / np.where(hits + false, hits + false, np.nan)
    return pd.DataFrame(
        {"threshold": thresholds, "precision": precision, "recall": recall, "balanced": (recall + other) / 2}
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
