"""A scored file with its topics, dates, stars and groups, and the one set of filters over all of them."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from kosac_core.labels import NEG, POS
from kosac_core.messages import Message
from kosac_core.text import normalise
from kosac_core.topics import ScoredFile, Topics, locate

from .analysed_file import AnalysedFile, Columns


@dataclass(frozen=True)
class Filters:
    """With a `topic`, the `verdict` is that of its mention, and `said` is one of the things said of it."""

    words: str = ""
    topic: str | None = None
    verdict: str | None = None
    said: str | None = None
    text_verdict: str | None = None  # the whole text's, with or without a topic
    stars: tuple[float, ...] = ()
    since: datetime.date | None = None
    until: datetime.date | None = None
    groups: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()  # groups that are left out


@dataclass(frozen=True, eq=False)
class Study:
    analysed: AnalysedFile
    topics: Topics
    columns: Columns

    @property
    def scored(self) -> ScoredFile:
        return self.analysed.scored

    @property
    def date_order(self) -> str | None:
        """None if there are no dates, or if their order is ambiguous and has not been chosen."""
        orders = self.analysed.date_columns.get(self.columns.date or "", [])
        chosen = self.columns.date_order
        return orders[0] if len(orders) == 1 else chosen if chosen in orders else None

    @property
    def dates(self) -> pd.Series | None:
        return (
            self.analysed.dates(self.columns.date, self.date_order) if self.columns.date and self.date_order else None
        )

    def date_notes(self) -> list[Message]:
        if not self.columns.date:
            return []
        if self.date_order:
            return self.analysed.date_notes(self.columns.date, self.date_order)
        unsure = Message(
            "There are no trends, because the dates in {column} can be read as {orders}. "
            "Choose one on the page, or with --date-order.",
            column=self.columns.date,
            orders=", ".join(self.analysed.date_columns[self.columns.date]),
        )
        return [unsure]

    @property
    def stars(self) -> pd.Series | None:
        return self.analysed.ratings(self.columns.rating) if self.columns.rating else None

    @property
    def groups(self) -> pd.Series | None:
        return self.analysed.groups(self.columns.group) if self.columns.group else None

    def _holding(self, words: str) -> np.ndarray:
        """The texts with any of the comma-separated words, as typed or inflected."""
        tokens, typed = self.scored.tokens, [normalise(word).strip() for word in words.split(",") if word.strip()]
        holds = np.zeros(len(tokens), dtype=bool)
        holds[np.searchsorted(tokens.offsets, locate(tokens, typed)["start"], side="right") - 1] = True
        for word in typed:
            holds |= pc.match_substring(tokens.texts, word, ignore_case=word.isascii()).to_numpy(zero_copy_only=False)
        return holds

    def select(self, filters: Filters) -> "Selection":
        scope = self._holding(filters.words) if filters.words.strip(", ") else np.ones(len(self.scored.tokens), bool)
        if filters.text_verdict:
            scope &= (self.analysed.verdicts == filters.text_verdict).to_numpy()
        if filters.stars and self.stars is not None:
            scope &= self.stars.isin(filters.stars).to_numpy()
        if filters.since and self.dates is not None:
            scope &= (self.dates >= pd.Timestamp(filters.since)).to_numpy()
        if filters.until and self.dates is not None:
            scope &= (self.dates <= pd.Timestamp(filters.until)).to_numpy()
        if filters.groups and self.groups is not None:
            scope &= self.groups.isin(filters.groups).to_numpy()
        if filters.outside and self.groups is not None:
            scope &= ~self.groups.isin(filters.outside).to_numpy()
        return Selection(self, filters, scope)


@dataclass(frozen=True, eq=False)
class Selection:
    """What passes some filters. `scope` marks the texts that pass all but the topic and the verdict."""

    study: Study
    filters: Filters
    scope: np.ndarray

    @cached_property
    def among(self) -> np.ndarray:
        """The texts that topics are counted in, and that their shares are shares of."""
        if self.filters.topic or not self.filters.verdict:
            return self.scope
        return self.scope & (self.study.analysed.verdicts == self.filters.verdict).to_numpy()

    @cached_property
    def topics(self) -> Topics:
        topics, filters = self.study.topics, self.filters
        if not self.among.all():
            topics = topics.where(self.among[topics.found["text"]])
        if filters.topic:
            topics = topics.about(filters.topic, filters.verdict)
        return topics.where(topics.opinions == filters.said) if filters.said else topics

    @cached_property
    def rows(self) -> np.ndarray:
        """The texts that pass every filter."""
        if not self.filters.topic:
            return self.among
        return np.bincount(self.topics.found["text"], minlength=len(self.scope)) > 0

    @cached_property
    def summary(self) -> pd.DataFrame:
        summary = self.topics.summary
        return summary[summary["topic"] == self.filters.topic] if self.filters.topic else summary

    @cached_property
    def shares(self) -> dict[str, int]:
        """How many of the texts have each verdict."""
        counts = self.study.analysed.verdicts[self.rows].value_counts(sort=False)
        return {str(name): int(count) for name, count in counts.items() if count or name in (POS, NEG)}

    def texts_by_topic(self, verdict: str | None) -> tuple[np.ndarray, np.ndarray]:
        """Each text and topic number, once, where the text mentions the topic with this verdict, or with any."""
        found, size = self.topics.found, max(len(self.topics.words), 1)
        found = found[found["predicted"] == verdict] if verdict else found
        return np.divmod(pd.unique(found["text"].to_numpy(np.int64) * size + found["topic"].cat.codes.to_numpy()), size)

    def narrowed(self, **changes: Any) -> "Selection":
        """With other filters on top. A topic's mentions stay within the texts of this selection's verdict."""
        own = self.filters
        if changes.get("topic") and own.verdict and not own.topic:
            own = replace(own, verdict=None, text_verdict=own.verdict)
        filters = replace(own, **changes)
        days = {"since": max(filter(None, (own.since, filters.since)), default=None)}
        days["until"] = min(filter(None, (own.until, filters.until)), default=None)
        filters = replace(filters, since=days["since"], until=days["until"])
        return Selection(self.study, filters, self.scope & self.study.select(replace(filters, words="")).scope)
