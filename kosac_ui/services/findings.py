"""A selection's main findings, as sentences computed from its figures. Each knows the mentions behind it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from kosac_core.labels import NEG, POS
from kosac_core.messages import Message

from .periods import FEW_TEXTS, spoken, suitable_period
from .study import Selection
from .topic_figures import by_group, by_period, standouts, star_costs

_MOST_CHANGES = 3
_MOST_PERIODS = 120


@dataclass(frozen=True)
class Finding:
    """`behind` holds the filters that lead to its quotes."""

    sentence: Message
    behind: dict[str, Any] = field(default_factory=dict)


def _leaders(selection: Selection) -> Iterator[Finding]:
    for verdict, column in ((NEG, "complaints"), (POS, "praise")):
        if not selection.summary[column].any():
            continue
        top = selection.summary.loc[selection.summary[column].idxmax()]
        values = {"topic": top["topic"], "count": top[column], "mentions": top["mentions"]}
        if verdict == NEG:
            sentence = Message("{topic} draws the most complaints: {count:,} of its {mentions:,} mentions.", **values)
        else:
            sentence = Message("{topic} draws the most praise: {count:,} of its {mentions:,} mentions.", **values)
        if said := [word for word, count in selection.topics.pairs(top["topic"], verdict, 3).items() if count > 1]:
            sentence = Message("{finding} Most often: {words}.", finding=sentence, words=", ".join(said))
        yield Finding(sentence, {"topic": top["topic"], "verdict": verdict})


def _first_to_fix(selection: Selection) -> Iterator[Finding]:
    costs = star_costs(selection)
    costs = costs[(costs["cost"] > costs["error"]) & costs.index.isin(selection.summary["topic"])]
    for topic, row in costs.nlargest(1, "gain").iterrows():
        sentence = Message(
            "Fix {topic} first: a complaint about it costs {cost:.1f} stars, "
            "and without them the average would be {gain:.2f} higher.",
            topic=topic,
            **row,
        )
        yield Finding(sentence, {"topic": topic, "verdict": NEG})


def _changes(selection: Selection) -> Iterator[Finding]:
    """A lasting step up or down from some period on, or a burst within one to three periods."""
    dates = selection.study.dates
    if dates is None:
        return
    table = by_period(selection, suitable_period(dates.where(selection.scope)), NEG).take(slice(-_MOST_PERIODS, None))
    size = len(table.parts)
    spans = [(first, size) for first in range(1, size)]
    spans += [(first, first + length) for length in (1, 2, 3) for first in range(1, size - length)]
    if not spans:
        return
    inside = np.array([[first <= part < stop for part in range(size)] for first, stop in spans], dtype=np.int64)
    found = standouts(table, inside)
    lasting = np.array([spans[number][1] == size for number in found["set"]], dtype=bool)
    found = found[lasting | (found["share"] > found["rest"])].drop_duplicates("topic")
    for row in found.head(_MOST_CHANGES).itertuples():
        first, stop = spans[row.set]
        periods = table.parts[first], table.parts[stop - 1]
        values = {"topic": row.topic, "share": row.share, "rest": row.rest, "period": spoken(periods[0])}
        if stop < size:
            if periods[0] != periods[1]:
                values["period"] = Message("{first} – {last}", first=spoken(periods[0]), last=spoken(periods[1]))
            sentence = Message(
                "Complaints about {topic} peaked in {period}: {share:.1%} of texts, against {rest:.1%} at other times.",
                **values,
            )
        elif row.share > row.rest:
            sentence = Message(
                "Complaints about {topic} have risen since {period}: from {rest:.1%} of texts to {share:.1%}.", **values
            )
        else:
            sentence = Message(
                "Complaints about {topic} have fallen since {period}: from {rest:.1%} of texts to {share:.1%}.",
                **values,
            )
        days = {"since": periods[0].start_time.date(), "until": periods[1].end_time.date()}
        yield Finding(sentence, {"topic": row.topic, "verdict": NEG, **days})
    if found.empty and table.counts.any() and np.count_nonzero(table.texts >= FEW_TEXTS) > 1:
        yield Finding(Message("No topic's complaints change over time by more than chance could explain."))


def _unusual_group(selection: Selection) -> Iterator[Finding]:
    if selection.study.groups is None:
        return
    table = by_group(selection, NEG)
    found = standouts(table, sparse.eye_array(len(table.parts), dtype=np.int64, format="csr"))
    for row in found[found["share"] > found["rest"]].head(1).itertuples():
        sentence = Message(
            "{group} stands out for complaints about {topic}: {share:.1%} of its texts, against {rest:.1%} elsewhere.",
            group=table.parts[row.set],
            topic=row.topic,
            share=row.share,
            rest=row.rest,
        )
        yield Finding(sentence, {"topic": row.topic, "verdict": NEG, "groups": (table.parts[row.set],)})


def findings(selection: Selection) -> list[Finding]:
    if not selection.summary["mentions"].any():
        return []
    return [finding for find in (_leaders, _first_to_fix, _changes, _unusual_group) for finding in find(selection)]
