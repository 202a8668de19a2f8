"""The figures of a set of verdicts. Every page, command and report takes them from here."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ..messages import Message
from ..scoring.scorer import Scorer, Scores
from ..stats import wilson
from ..tokens.cache import Examples

FIGURES = ("coverage", "accuracy", "accuracy_covered", "balanced_accuracy", "macro_f1")
SKEW = 1.5  # texts are skewed when the commonest label has over this many times the rarest's
_RESAMPLES = 2000


class LabelFigures(NamedTuple):
    texts: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


def label_figures(confusion: np.ndarray) -> LabelFigures:
    """Each label's figures, from a confusion matrix or a stack of them.

    Precision is NaN for a verdict that was never given, and recall and F1 for a label that no text has.
    """
    right = confusion.diagonal(axis1=-2, axis2=-1)
    texts, verdicts = confusion.sum(axis=-1), confusion.sum(axis=-2)[..., :-1]
    present = np.where(texts, texts, np.nan)
    precision = right / np.where(verdicts, verdicts, np.nan)
    return LabelFigures(texts, precision, right / present, 2 * right / (present + verdicts))


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, labels: int) -> np.ndarray:
    """True labels down, verdicts across, and a last column for no verdict, which `predicted` gives as -1."""
    width = labels + 1
    return np.bincount(truth * width + predicted % width, minlength=labels * width).reshape(labels, width)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Shares run from 0 to 1. `held_out` is None where the lexicon does not record what it was built from.

    `seed` is that of the split, where the lexicon was built again from part of its own corpus.
    """

    scorer: Scorer
    examples: Examples
    scores: Scores
    threshold: float = 0.0
    held_out: bool | None = True
    skipped: int = 0
    notes: list[Message] = field(default_factory=list)
    corpus_checksum: str | None = None
    seed: int | None = None

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {getattr(self, name):.3f}" for name in FIGURES)
        return f"<{type(self).__name__} on {self.rows:,} texts: {figures}>"

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, examples=self.examples.take(rows), scores=self.scores.take(rows))

    @cached_property
    def truth(self) -> np.ndarray:
        """Each text's label, as a column of the lexicon."""
        return pd.Index(self.scores.labels).get_indexer(self.examples.labels)[self.examples.y]

    def verdicts_at(self, threshold: float) -> np.ndarray:
        """A verdict is chosen among the labels that the corpus uses, if it uses at least two."""
        among = np.isin(self.scores.labels, self.examples.labels)
        return self.scores.decide(threshold, among if among.sum() > 1 else None)

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.verdicts_at(self.threshold)

    @cached_property
    def right(self) -> np.ndarray:
        return self.predicted == self.truth

    @cached_property
    def confusion(self) -> np.ndarray:
        return confusion_matrix(self.truth, self.predicted, len(self.scores.labels))

    @property
    def entries(self) -> int:
        return len(self.scorer.lexicon)

    @property
    def rows(self) -> int:
        return len(self.examples)

    @property
    def coverage(self) -> float:
        return float((self.scores.matches > 0).mean())

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def accuracy_covered(self) -> float:
        return self.accuracy / self.coverage if self.coverage else 0.0

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(label_figures(self.confusion).recall))

    @property
    def macro_f1(self) -> float:
        return float(np.nanmean(label_figures(self.confusion).f1))

    @property
    def majority(self) -> float:
        """The accuracy of always answering with the commonest label."""
        return float(self.confusion.sum(axis=1).max() / self.rows)

    @property
    def majority_label(self) -> str:
        return self.scores.labels[self.confusion.sum(axis=1).argmax()]

    @property
    def main_figure(self) -> str:
        """The figure to judge by. On skewed texts, plain accuracy rewards ignoring the rarer labels."""
        texts = self.confusion.sum(axis=1)
        return "balanced_accuracy" if texts.max() > SKEW * texts[texts > 0].min() else "accuracy"

    def per_label(self) -> pd.DataFrame:
        """`label`, `texts`, `precision`, `recall` and `f1` for each label that the texts have."""
        frame = pd.DataFrame({"label": self.scores.labels, **label_figures(self.confusion)._asdict()})
        return frame[frame["texts"] > 0]

    def intervals(self) -> dict[str, tuple[float, float]]:
        """Each figure's 95% interval. For a plain share it is Wilson's."""
        right, covered = self.right.sum(), (self.scores.matches > 0).sum()
        bounds = {
            "coverage": wilson(covered, self.rows),
            "accuracy": wilson(right, self.rows),
            "accuracy_covered": wilson(right, covered),
            "balanced_accuracy": self._balanced_interval(),
            # Resampling shows no doubt at all where every verdict is right, or every one wrong.
            "macro_f1": self._macro_f1_interval() if 0 < right < self.rows else self._balanced_interval(),
        }
        return {name: (max(float(low), 0.0), min(float(high), 1.0)) for name, (low, high) in bounds.items()}

    def _balanced_interval(self) -> tuple[float, float]:
        """The recalls' Wilson intervals, combined in quadrature."""
        labels = self.per_label()
        bounds = wilson(labels["recall"] * labels["texts"], labels["texts"])
        below, above = (np.sqrt(((bound - labels["recall"]) ** 2).sum()) / len(labels) for bound in bounds)
        return self.balanced_accuracy - below, self.balanced_accuracy + above

    def _macro_f1_interval(self) -> tuple[float, float]:
        """A percentile bootstrap. To resample the texts is to draw the confusion matrix's cells by their shares."""
        cells = np.random.default_rng(0).multinomial(self.rows, self.confusion.ravel() / self.rows, _RESAMPLES)
        resampled = np.nanmean(label_figures(cells.reshape(-1, *self.confusion.shape)).f1, axis=1)
        low, high = np.quantile(resampled, [0.025, 0.975])
        return low, high

    def figures(self) -> dict[str, Any]:
        """The single numbers, as a row of a table."""
        return {name: getattr(self, name) for name in ("entries", "rows", "skipped", *FIGURES, "held_out")}

    def to_dict(self) -> dict[str, Any]:
        """Everything that `evaluate --json` prints."""
        labels = self.per_label().set_index("label")
        return {
            **self.figures(),
            "majority": self.majority,
            "scoring": self.scorer.scoring,
            "threshold": self.threshold,
            "seed": self.seed,
            "corpus_checksum": self.corpus_checksum,
            "intervals": {name: list(bounds) for name, bounds in self.intervals().items()},
            "per_label": labels.astype(object).where(labels.notna(), None).to_dict("index"),
        }
