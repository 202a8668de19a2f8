"""Figures on a selection's topics: what a complaint costs, shares by period and group, and gaps between two sides.

A text counts once, however often it mentions a topic.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, stats

from kosac_core.labels import NEG, POS
from kosac_core.stats import wilson

from .periods import FEW_TEXTS, cut
from .study import Selection

SIGNIFICANT = 0.05
_FEW_COMPLAINTS = 5


def star_costs(selection: Selection) -> pd.DataFrame:
    """Per topic, the stars that a complaint takes off (`cost`, with a 95% `error`) when other complaints are equal.

    It is a least-squares fit of the rating on which topics a text complains about. `gain` is how far the mean rating
    would rise without those complaints. Topics with few rated complaints are left out.
    """
    stars, names = selection.study.stars, np.array(list(selection.topics.words), dtype=object)
    nothing = pd.DataFrame(columns=["cost", "error", "gain"], dtype=float)
    if stars is None:
        return nothing
    if selection.filters.topic:  # the other topics' complaints are held equal even when they are not shown
        selection = selection.narrowed(topic=None, verdict=None, said=None)
    rated = selection.among & stars.notna().to_numpy()
    text, topic = selection.texts_by_topic(NEG)
    design = sparse.csr_array((np.ones(len(text)), (text, topic)), shape=(len(rated), len(names)))[rated]
    counts, y = design.sum(axis=0), stars.to_numpy()[rated]
    enough = (counts >= _FEW_COMPLAINTS) & (len(y) - counts >= _FEW_COMPLAINTS)
    if not enough.any() or np.ptp(y) == 0:
        return nothing
    design = sparse.hstack([design[:, enough], np.ones((len(y), 1))]).tocsr()
    inverse = np.linalg.pinv((design.T @ design).toarray())
    effects = inverse @ (design.T @ y)
    variance = np.sum((y - design @ effects) ** 2) / max(len(y) - len(effects), 1)
    cost, error = -effects[:-1], 1.96 * np.sqrt(variance * np.diag(inverse)[:-1])
    return pd.DataFrame({"cost": cost, "error": error, "gain": cost * counts[enough] / len(y)}, names[enough])


@dataclass(frozen=True, eq=False)
class CrossTable:
    """`counts[part, topic]` of the `texts[part]` texts in each period or group mention the topic with one verdict."""

    parts: pd.Index
    topics: list[str]
    texts: np.ndarray
    counts: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.counts / np.maximum(self.texts, 1)[:, None]

    def lower_bounds(self, topic: str) -> np.ndarray:
        return wilson(self.counts[:, self.topics.index(topic)], self.texts)[0]

    def take(self, which: np.ndarray | slice) -> "CrossTable":
        return CrossTable(self.parts[which], self.topics, self.texts[which], self.counts[which])


def cross(selection: Selection, codes: np.ndarray, parts: pd.Index, verdict: str | None) -> CrossTable:
    """`codes` gives each text's part, or -1. The topics come most mentioned first."""
    (text, topic), names = selection.texts_by_topic(verdict), list(selection.topics.words)
    placed, shown = codes[text] >= 0, selection.summary["topic"].tolist()
    cells = np.bincount(
        codes[text][placed].astype(np.int64) * len(names) + topic[placed], None, len(parts) * len(names)
    )
    counts = cells.reshape(len(parts), len(names))[:, [names.index(name) for name in shown]]
    return CrossTable(parts, shown, np.bincount(codes[selection.among & (codes >= 0)], minlength=len(parts)), counts)


def by_period(selection: Selection, period: str, verdict: str | None) -> CrossTable:
    assert selection.study.dates is not None
    return cross(selection, *cut(selection.study.dates.where(selection.scope), period), verdict)


def by_group(selection: Selection, verdict: str | None) -> CrossTable:
    """The groups that have texts, the largest first."""
    groups = selection.study.groups
    assert groups is not None
    table = cross(selection, groups.cat.codes.to_numpy(), groups.cat.categories, verdict)
    return table.take(np.argsort(-table.texts, kind="stable")[: np.count_nonzero(table.texts)])


def verdict_counts(selection: Selection, verdict: str | None) -> pd.Series:
    """Per group, its texts that have this verdict themselves."""
    assert selection.study.groups is not None
    return selection.study.groups[selection.among & (selection.study.analysed.verdicts == verdict)].value_counts()


def trend(selection: Selection, period: str, verdict: str | None) -> pd.DataFrame:
    """Per period, its `texts`, the `count` of them with this verdict (on the chosen topic, if any), and their share."""
    assert selection.study.dates is not None
    codes, periods = cut(selection.study.dates.where(selection.scope), period)
    rows = selection.narrowed(verdict=verdict).rows
    texts, count = (np.bincount(codes[chosen & (codes >= 0)], minlength=len(periods)) for chosen in (True, rows))
    low, high = wilson(count, texts)
    shares = pd.DataFrame({"share": count / np.maximum(texts, 1), "low": low.clip(0), "high": high.clip(max=1)})
    shares[texts < FEW_TEXTS] = np.nan
    return pd.DataFrame({"period": periods, "texts": texts, "count": count}).join(shares)


def holm(p: np.ndarray) -> np.ndarray:
    """P-values corrected for how many there are."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return corrected.clip(max=1)


def compare(first: Selection, second: Selection) -> pd.DataFrame:
    """A row per topic and verdict: the `first` and `second` side's count, the `gap` in shares, and a corrected `p`.

    The rows without a topic, for the texts' own verdicts, come first. Then come the gaps least likely to be chance.
    """
    sides, rows = (first, second), []
    sizes = [int(side.among.sum()) for side in sides]
    names, filters = list(first.topics.words), first.filters
    for verdict in (NEG, POS):
        if not filters.topic and not filters.verdict:
            rows.append(("", verdict, *(side.shares.get(verdict, 0) for side in sides)))
        counts = [np.bincount(side.texts_by_topic(verdict)[1], minlength=len(names)) for side in sides]
        rows += [(name, verdict, *pair) for name, *pair in zip(names, *counts, strict=True) if any(pair)]
    frame = pd.DataFrame(rows, columns=["topic", "verdict", "first", "second"])
    counts = frame[["first", "second"]].to_numpy(np.int64)
    p = np.array([stats.fisher_exact([pair, sizes - pair]).pvalue for pair in counts])
    frame = frame.assign(gap=counts[:, 0] / max(sizes[0], 1) - counts[:, 1] / max(sizes[1], 1), p=holm(p))
    order = np.lexsort((p, np.where(frame["p"] < SIGNIFICANT, -frame["gap"].abs(), 0), frame["topic"] != ""))
    return frame.iloc[order].reset_index(drop=True)


def standouts(table: CrossTable, inside: np.ndarray | sparse.sparray) -> pd.DataFrame:
    """For each topic, the set of parts whose share differs most surely from the rest's, if that is beyond chance.

    `inside[set, part]` says which parts make up each set. The correction is for every set and topic that was tried.
    """
    texts, counts = (inside @ table.texts)[:, None], inside @ table.counts
    total, all_counts = table.texts.sum(), table.counts.sum(axis=0)
    share, rest = counts / np.maximum(texts, 1), (all_counts - counts) / np.maximum(total - texts, 1)
    tried = (texts >= FEW_TEXTS) & (total - texts >= FEW_TEXTS) & (all_counts >= _FEW_COMPLAINTS)
    pooled = all_counts / max(total, 1)
    spread = np.sqrt(pooled * (1 - pooled) * (1 / np.maximum(texts, 1) + 1 / np.maximum(total - texts, 1)))
    z = np.where(tried, (share - rest) / np.maximum(spread, 1e-12), 0)
    rows = []
    for topic, name in enumerate(table.topics if tried.any() else []):
        for best in {int(z[:, topic].argmax()), int(z[:, topic].argmin())}:
            here, size = int(counts[best, topic]), int(texts[best, 0])
            elsewhere = int(all_counts[topic]) - here
            if abs(z[best, topic]) > 2:
                p = stats.fisher_exact([[here, size - here], [elsewhere, total - size - elsewhere]]).pvalue
                rows.append((name, best, share[best, topic], rest[best, topic], p * tried.sum()))
    frame = pd.DataFrame(rows, columns=["topic", "set", "share", "rest", "p"])
    return frame[frame["p"] < SIGNIFICANT].sort_values("p", kind="stable")
