"""Two lexicons on the same texts, and whether the gap between them is more than chance."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from ..corpus import Corpus
from ..importing.catalogue import named_lexicon
from ..messages import N_, KosacError, Message, Progress, quiet
from ..scoring.scorer import Scorer
from ..tokens.cache import Examples
from .figures import Evaluation
from .folds import cross_validate
from .holdout import held_out_evaluation, own_recipe
from .measuring import Testable, evaluate_examples, examples_for, of_corpus, scorer_for, text_count

BUNDLED_LEXICONS = {"ko": "reviews", "en": "english"}
FIGURE_WORDS = {"accuracy": N_("accuracy"), "balanced_accuracy": N_("balanced accuracy")}
_PERMUTATIONS = 19_999
_MOST_ANALYSED_AGAIN = 5000  # texts, when the bundled lexicon cannot use the other's tokens


@dataclass(frozen=True, eq=False)
class Comparison:
    """`first` and `second` were tested on the same texts. The difference and its test are those of `figure`."""

    first: Evaluation
    second: Evaluation

    @property
    def figure(self) -> str:
        return self.first.main_figure

    @property
    def difference(self) -> float:
        return getattr(self.first, self.figure) - getattr(self.second, self.figure)

    @property
    def only_first(self) -> np.ndarray:
        """The texts that only the first gets right."""
        return self.first.right & ~self.second.right

    @property
    def only_second(self) -> np.ndarray:
        return self.second.right & ~self.first.right

    @cached_property
    def _strata(self) -> tuple[np.ndarray, ...]:
        """Texts, the first's wins and the second's: per label for balanced accuracy, and otherwise in all."""
        strata = np.unique(self.first.truth * (self.figure == "balanced_accuracy"), return_inverse=True)[1]
        return np.bincount(strata), np.bincount(strata, self.only_first), np.bincount(strata, self.only_second)

    @cached_property
    def p_value(self) -> float:
        """How often so large a gap would arise if each text that only one gets right fell to either by a coin toss.

        For accuracy that is McNemar's exact test. For balanced accuracy the tosses are drawn, from a fixed seed.
        """
        texts, wins, losses = self._strata
        tosses = (wins + losses).astype(int)
        if len(texts) == 1:
            from scipy.special import bdtr

            return min(1.0, 2 * float(bdtr(min(wins[0], losses[0]), tosses[0], 0.5)))
        heads = np.random.default_rng(0).binomial(tosses, 0.5, (_PERMUTATIONS, len(texts)))
        gaps = ((2 * heads - tosses) / texts).mean(axis=1)
        return float((np.abs(gaps) >= abs(self.difference) - 1e-12).sum() + 1) / (_PERMUTATIONS + 1)

    @property
    def interval(self) -> tuple[float, float]:
        """The difference's 95% interval: Agresti and Min's, which adds half a text to each of the four outcomes."""
        texts, wins, losses = self._strata
        gaps = (wins - losses) / (texts + 2)
        variances = ((wins + losses + 1) / (texts + 2) - gaps**2) / (texts + 2)
        margin = 1.96 * np.sqrt(variances.sum()) / len(texts)
        return max(float(gaps.mean() - margin), -1.0), min(float(gaps.mean() + margin), 1.0)

    @property
    def fair(self) -> bool:
        """False if either has learned from the texts."""
        return self.first.held_out is not False and self.second.held_out is not False

    @property
    def winner(self) -> int | None:
        """0 for the first, 1 for the second, or None if the gap may be chance or the test is not fair."""
        return int(self.difference < 0) if self.fair and self.p_value < 0.05 else None

    def summary(self, first: str, second: str) -> Message:
        """Both figures and what follows from them, for lexicons of these names."""
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        if not self.fair:
            outcome = Message("That is no fair test: a lexicon has learned from these texts.")
        elif abs(self.difference) < 1e-12:
            outcome = Message("There is no gap on these texts.")
        elif self.winner is None:
            outcome = Message("The gap may be chance ({p}).", p=p)
        else:
            outcome = Message("{name} is better, beyond chance ({p}).", name=(first, second)[self.winner], p=p)
        return Message(
            "On the same {texts}, {figure} is {a:.1%} for {first} and {b:.1%} for {second}. {outcome}",
            texts=text_count(self.first.rows),
            figure=Message(FIGURE_WORDS[self.figure]),
            first=first,
            a=getattr(self.first, self.figure),
            second=second,
            b=getattr(self.second, self.figure),
            outcome=outcome,
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "rows": self.first.rows,
            "figure": self.figure,
            "difference": self.difference,
            "interval": list(self.interval),
            "test": "mcnemar" if self.figure == "accuracy" else "permutation",
            "p_value": self.p_value,
            "only_first": int(self.only_first.sum()),
            "only_second": int(self.only_second.sum()),
            "winner": None if self.winner is None else ("first", "second")[self.winner],
            "first": self.first.to_dict(),
            "second": self.second.to_dict(),
        }


def _with_labels(examples: Examples, labels: tuple[str, ...]) -> Examples:
    return replace(examples, labels=labels, y=pd.Index(labels).get_indexer(examples.labels)[examples.y])


def compare_evaluations(first: Evaluation, second: Evaluation) -> Comparison:
    """Two evaluations on one corpus, cut to the texts that both were tested on and the labels that both know."""
    known = set(first.scores.labels) & set(second.scores.labels)
    labels, pair = tuple(label for label in first.examples.labels if label in known), []
    for each, other in ((first, second), (second, first)):
        same_text = pd.Index(each.examples.hashes).isin(other.examples.hashes)
        rows = np.flatnonzero(same_text & np.isin(each.examples.labels, labels)[each.examples.y])
        if not len(rows):
            raise KosacError("No text of this corpus is a fair test for both lexicons. Choose another corpus.")
        cut = each if len(rows) == each.rows else each.take(rows)
        skipped = each.skipped + each.rows - cut.rows
        notes = list(each.notes)
        if labels != tuple(label for label in each.examples.labels if label in each.scores.labels):
            notes.append(
                Message("Only the labels that both lexicons have count here: {labels}.", labels=", ".join(labels))
            )
        pair.append(replace(cut, examples=_with_labels(cut.examples, labels), skipped=skipped, notes=notes))
    return Comparison(*pair)


def compare_lexicons(
    first: Testable,
    second: Testable,
    corpus: Corpus,
    *,
    folds: int | None = None,
    seed: int = 0,
    scoring: str | None = None,
    progress: Progress = quiet,
) -> Comparison:
    """Test both on texts that neither has seen. One built from this corpus is held out, or cross-validated."""
    pair, results = (first, second), {}
    scorers = [scorer_for(lexicon, scoring) for lexicon in pair]
    examples = [examples_for(scorer.lexicon, corpus, progress) for scorer in scorers]
    options: dict[str, Any] = {"seed": seed, "scoring": scoring, "progress": progress}
    for side in 0, 1:
        if own_recipe(scorers[side].lexicon, examples[side]):
            test = held_out_evaluation if folds is None else partial(cross_validate, folds=folds)
            results[side] = test(pair[side], corpus, **options)
    wanted = next((result.examples.hashes for result in results.values()), examples[0].hashes)
    for side in {0, 1} - set(results):  # only on the texts that the other was tested on
        progress(N_("Testing on held-out texts"), 0, 1)
        rows = np.flatnonzero(pd.Index(examples[side].hashes).isin(wanted))
        result = evaluate_examples(scorers[side], examples[side].take(rows))
        results[side] = of_corpus(replace(result, skipped=len(corpus) - result.rows), corpus, examples[side])
    return compare_evaluations(results[0], results[1])


def against_bundled(evaluation: Evaluation) -> Comparison | None:
    """The evaluation beside the bundled lexicon's on the same texts. None where no fair comparison can be made."""
    examples = evaluation.examples
    bundled = named_lexicon(BUNDLED_LEXICONS[examples.tokenizer.language])
    if evaluation.held_out is False or np.isin(examples.labels, bundled.labels)[np.unique(examples.y)].sum() < 2:
        return None
    if examples.tokenizer != bundled.tokenizer:
        step = 1 + len(examples) // _MOST_ANALYSED_AGAIN
        examples = examples.take(np.flatnonzero(examples.hashes % step == examples.hashes[0] % step))
        tokens = bundled.tokenizer.tokenize(examples.tokens.texts.to_pylist())
        examples = replace(examples, tokens=tokens, tokenizer=bundled.tokenizer)
    baseline = evaluate_examples(Scorer(bundled), examples)
    return None if baseline.held_out is False else compare_evaluations(evaluation, baseline)
