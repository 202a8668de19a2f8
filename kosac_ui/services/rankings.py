"""The rankings of Browse: the label that each one lists an entry under, and the entry's score there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kosac_core.lexicon import Lexicon
from kosac_core.stats import wilson

BY_WEIGHT = ("impact", "weight")  # the other rankings go by counts
EVEN = -1
"""In place of a label's column, for an entry that leans toward no label."""
_PRIOR = 0.02  # the Dirichlet prior is the whole corpus at this strength
_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class LabelEntries:
    """Some rows of a lexicon, seen from the label in `column`. `totals` are the whole lexicon's counts per label."""

    lexicon: Lexicon
    totals: np.ndarray
    rows: np.ndarray
    column: int

    @cached_property
    def freq(self) -> np.ndarray:
        return self.lexicon.freq[self.rows]

    @cached_property
    def own(self) -> np.ndarray:
        """The counts under this label."""
        return self.lexicon.counts[self.rows, self.column]

    @property
    def sides(self) -> list[tuple[np.ndarray, int]]:
        """The counts and their total under this label, and under all the others."""
        own_total = self.totals[self.column]
        return [(self.own, max(own_total, 1)), (self.freq - self.own, max(self.totals.sum() - own_total, 1))]

    @property
    def weight(self) -> np.ndarray:
        """Under POS and NEG the signed weight, and under any other label the pull toward that label."""
        if self.column in (self.lexicon.poles or ()):
            return self.lexicon.weight[self.rows]
        return self.lexicon.evidence[self.rows, self.column]


def _impact(entries: LabelEntries) -> np.ndarray:
    """With a logarithm of the uses, strong slang leads; with a square root, so do frequent things."""
    return np.abs(entries.weight) * np.cbrt(np.maximum(entries.own, 1))


def _log_odds(entries: LabelEntries) -> np.ndarray:
    """Monroe, Colaresi and Quinn's z-score."""
    prior, all_priors = _PRIOR * np.maximum(entries.freq, 1), _PRIOR * entries.totals.sum()
    smoothed = [(counts + prior, total + all_priors) for counts, total in entries.sides]
    own, other = (np.log(counts / (total - counts + _TOLERANCE)) for counts, total in smoothed)
    return (own - other) / np.sqrt(sum(1 / counts for counts, _ in smoothed))


def _log_likelihood(entries: LabelEntries) -> np.ndarray:
    rate = np.maximum(entries.freq, 1) / max(entries.totals.sum(), 1)
    own, other = (counts * np.log(np.maximum(counts, 1) / (rate * total)) for counts, total in entries.sides)
    return 2 * (own + other)


RANKINGS: dict[str, Callable[[LabelEntries], np.ndarray]] = {
    "impact": _impact,
    "max.prop": lambda entries: entries.lexicon.max_prop[entries.rows],
    "lower bound": lambda entries: wilson(entries.own, entries.freq)[0],
    "log-odds": _log_odds,
    "G²": _log_likelihood,
    "weight": lambda entries: np.abs(entries.weight),
}


def label_totals(lexicon: Lexicon) -> np.ndarray:
    return np.array([column.sum() for column in lexicon.counts.T])  # several times faster than a sum along the axis


def _largest(columns: list[np.ndarray]) -> np.ndarray:
    """For each row the column with the largest value, or EVEN if two share it."""
    best, leader = columns[0], np.zeros(len(columns[0]), dtype=np.int8)
    for number, column in enumerate(columns[1:], 1):
        lead = column - best
        leader[lead >= -_TOLERANCE] = EVEN
        leader[lead > _TOLERANCE] = number
        best = np.maximum(best, column)
    return leader


def listed_under(lexicon: Lexicon, totals: np.ndarray, rows: np.ndarray, ranking: str) -> np.ndarray:
    """The column of each row's label, or EVEN. An edited or imported entry goes by its weight in every ranking."""
    if ranking in BY_WEIGHT:
        return _largest([column[rows] for column in lexicon.evidence.T])
    counts, freq = [column[rows] for column in lexicon.counts.T], lexicon.freq[rows]
    if ranking != "max.prop":  # Pearson's residuals: how far each count exceeds what the label's size would give it
        shares = np.maximum(totals, 1) / max(totals.sum(), 1)
        counts = [(count - freq * share) / np.sqrt(share) for count, share in zip(counts, shares, strict=True)]
    columns = _largest(counts)
    by_weight = lexicon.is_stated[rows]
    if by_weight.any():
        columns[by_weight] = listed_under(lexicon, totals, rows[by_weight], "weight")
    return columns
