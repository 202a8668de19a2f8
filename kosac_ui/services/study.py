"""A scored file with its topics, dates, stars and groups, and the one set of filters over all of them."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from kosac_core.corpus import NEG, POS
from kosac_core.messages import N_, KosacError, Message, Plural
from kosac_core.progress import Progress
from kosac_core.reading import date_orders, parse_dates, read_ratings
from kosac_core.reading.layout import find_column
from kosac_core.text import normalise
from kosac_core.topics.mentions import TopicFinder, Topics
from kosac_core.topics.scored import ScoredFile
from kosac_core.topics.sets import TopicSet
from kosac_core.topics.suggesting import SUGGESTED, suggest_topics
from kosac_core.topics.words import locate

from .periods import without_strays

MIXED, NO_VERDICT = "mixed", "none"
MOST_GROUPS = 20_000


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


@dataclass(frozen=True)
class Columns:
    """The columns that hold dates, ratings and groups, if any."""

    date: str | None = None
    date_order: str | None = None
    rating: str | None = None
    group: str | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """A scored file with all that no filter or choice changes. Each of its other columns is read once."""

    scored: ScoredFile
    lexicon_name: str
    _read: dict[tuple[str | None, ...], pd.Series] = field(default_factory=dict)

    @cached_property
    def suggested(self) -> TopicSet:
        """The topics that a file starts with, and as many again to choose from."""
        tokens, foreign = self.scored.tokens, self.scored.foreign
        readable = tokens.take(np.flatnonzero(~foreign)) if foreign.mean() > 0.05 else tokens
        return suggest_topics(readable, self.scored.scorer.lexicon.language, 2 * SUGGESTED)

    @cached_property
    def _finder(self) -> TopicFinder:
        return TopicFinder(self.scored.scorer, self.scored.tokens)

    def topics(self, words: TopicSet | None) -> Topics:
        """None stands for the suggested topics. A lexicon without POS and NEG has none."""
        if not self.scored.scores.poles:
            return self._finder.find({})
        return self._finder.find(dict(islice(self.suggested.items(), SUGGESTED)) if words is None else words)

    def prepare(self, words: TopicSet | None, progress: Progress) -> None:
        """Do the slow parts now, under a progress bar, and not after a click."""
        steps = [lambda: self.verdicts, lambda: self.suggested, lambda: self.topics(words), lambda: self.usual_columns]
        for done, step in enumerate(steps):
            progress(N_("Finding the topics"), done, len(steps))
            step()

    @cached_property
    def others(self) -> pd.DataFrame:
        return self.scored.table.frame.drop(columns=self.scored.text_column).reset_index(drop=True)

    @cached_property
    def date_columns(self) -> dict[str, list[str]]:
        """Each column of dates, with the orders of day, month and year that it could be in."""
        return {str(name): orders for name, cells in self.others.items() if (orders := date_orders(cells))}

    @cached_property
    def likely_rating(self) -> str | None:
        ratings = read_ratings(self.scored.table, self.scored.text_column)
        return None if ratings is None else str(ratings.name)

    @cached_property
    def group_columns(self) -> list[str]:
        """The columns that divide the rows, the likeliest first: a handful of named groups, not ratings or ids."""
        sizes = {str(name): cells.nunique() for name, cells in self.others.items() if name not in self.date_columns}

        def unlikely(name: str) -> tuple[bool, ...]:
            cells = self.others[name][:1000]
            label = cells.str.fullmatch(r"(?i)[\d.+-]*|pos\w*|neg\w*|neu\w*|긍정|부정|중립|https?:.*").mean() > 0.9
            return name == self.likely_rating or label, sizes[name] > len(self.others) * 0.7, sizes[name] > 30

        return sorted((name for name, size in sizes.items() if 2 <= size <= MOST_GROUPS), key=unlikely)

    @cached_property
    def usual_columns(self) -> Columns:
        """An ambiguous order of dates is left open."""
        date = next(iter(self.date_columns), None)
        groups = [name for name in self.group_columns if name != self.likely_rating]
        named = [name for name in groups if self.groups(name).cat.categories.size <= 0.7 * len(self.others)]
        return Columns(date, None, self.likely_rating, next(iter(named), None))

    def named_columns(self, **named: str | None) -> Columns:
        """The usual columns, but for those that are asked for by name or number."""
        found = {role: find_column(self.scored.table, name) for role, name in named.items() if name}
        if "date" in found and found["date"] not in self.date_columns:
            raise KosacError("The column {column} does not hold dates.", column=found["date"])
        if "rating" in found and self.ratings(found["rating"]) is None:
            raise KosacError("The column {column} does not hold ratings.", column=found["rating"])
        if "group" in found and found["group"] not in self.group_columns:
            raise KosacError("The column {column} does not divide the rows into groups.", column=found["group"])
        return replace(self.usual_columns, **found)

    def dates(self, column: str, order: str) -> pd.Series:
        if (key := ("dates", column, order)) not in self._read:
            self._read[key] = parse_dates(self.others[column], order)
            self._read[*key, "kept"] = without_strays(self._read[key])
        return self._read[*key, "kept"]

    def date_notes(self, column: str, order: str) -> list[Message]:
        kept, read = self.dates(column, order).notna(), self._read["dates", column, order].notna()
        notes: list[Message] = []
        if unread := int((~read).sum()):
            notes.append(Plural("{count:,} row has no date.", "{count:,} rows have no date.", count=unread))
        if strays := int((read & ~kept).sum()):
            notes.append(
                Plural(
                    "{count:,} row is dated far from the rest ({date}), and is left out of the trends.",
                    "{count:,} rows are dated far from the rest (such as {date}), and are left out of the trends.",
                    count=strays,
                    date=self.others[column][read & ~kept].iloc[0][:30],
                )
            )
        return notes

    def ratings(self, column: str) -> pd.Series | None:
        if (key := ("ratings", column)) not in self._read:
            self._read[key] = read_ratings(self.scored.table, self.scored.text_column, column)
        return self._read[key]

    def groups(self, column: str) -> pd.Series:
        """Categories, the largest group first. Empty cells are the group ∅."""
        if (key := ("groups", column)) not in self._read:
            cells = self.others[column].str.strip().replace("", "∅")
            self._read[key] = cells.astype(pd.CategoricalDtype(cells.value_counts().index))
        return self._read[key]

    @cached_property
    def decided(self) -> np.ndarray:
        return self.scored.scores.decide()

    @cached_property
    def verdict_counts(self) -> dict[str, int]:
        """The verdicts that some text has."""
        return {str(name): count for name, count in self.verdicts.value_counts(sort=False).items() if count}

    @cached_property
    def verdicts(self) -> pd.Series:
        """Each row's label, or MIXED if it both praises and complains, or NO_VERDICT."""
        scored, labels = self.scored, self.scored.scores.labels
        names = list(dict.fromkeys([*sorted(labels, key=lambda name: (name != POS, name != NEG)), MIXED, NO_VERDICT]))
        codes = np.array([*map(names.index, labels), names.index(NO_VERDICT)])[self.decided]
        return pd.Series(pd.Categorical.from_codes(np.where(scored.mixed, names.index(MIXED), codes), names))


@dataclass(frozen=True, eq=False)
class Study:
    sheet: Sheet
    topics: Topics
    columns: Columns

    @property
    def scored(self) -> ScoredFile:
        return self.sheet.scored

    @property
    def date_order(self) -> str | None:
        """None if there are no dates, or if their order is ambiguous and has not been chosen."""
        orders = self.sheet.date_columns.get(self.columns.date or "", [])
        chosen = self.columns.date_order
        return orders[0] if len(orders) == 1 else chosen if chosen in orders else None

    @property
    def dates(self) -> pd.Series | None:
        return self.sheet.dates(self.columns.date, self.date_order) if self.columns.date and self.date_order else None

    def date_notes(self) -> list[Message]:
        if not self.columns.date:
            return []
        if self.date_order:
            return self.sheet.date_notes(self.columns.date, self.date_order)
        unsure = Message(
            "There are no trends, because the dates in {column} can be read as {orders}. "
            "Choose one on the page, or with --date-order.",
            column=self.columns.date,
            orders=", ".join(self.sheet.date_columns[self.columns.date]),
        )
        return [unsure]

    @property
    def stars(self) -> pd.Series | None:
        return self.sheet.ratings(self.columns.rating) if self.columns.rating else None

    @property
    def groups(self) -> pd.Series | None:
        return self.sheet.groups(self.columns.group) if self.columns.group else None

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
            scope &= (self.sheet.verdicts == filters.text_verdict).to_numpy()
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
        return self.scope & (self.study.sheet.verdicts == self.filters.verdict).to_numpy()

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
        counts = self.study.sheet.verdicts[self.rows].value_counts(sort=False)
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
