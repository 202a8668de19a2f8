"""A scored file with its suggested topics, and its columns of dates, ratings and groups."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from kosac_core.labels import NEG, POS, is_label_word
from kosac_core.messages import N_, KosacError, Message, Plural, Progress
from kosac_core.reading import date_orders, find_column, parse_dates, read_ratings
from kosac_core.topics import SUGGESTED, ScoredFile, TopicFinder, Topics, TopicSet, suggest_topics

from .periods import without_strays

MIXED, NO_VERDICT = "mixed", "none"
MOST_GROUPS = 20_000


@dataclass(frozen=True)
class Columns:
    """The columns that hold dates, ratings and groups, if any."""

    date: str | None = None
    date_order: str | None = None
    rating: str | None = None
    group: str | None = None


@dataclass(frozen=True, eq=False)
class AnalysedFile:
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

    def _holds_names(self, column: str) -> bool:
        """Not ratings, labels, links or bare numbers: a finding about the group "0" tells nobody anything."""
        cells = self.others[column][self.others[column] != ""][:1000]
        unnamed = cells.str.fullmatch(r"(?i)[\d.+-]+|true|false|https?:.*") | cells.map(is_label_word)
        return column != self.likely_rating and unnamed.mean() <= 0.9

    @cached_property
    def group_columns(self) -> list[str]:
        """The columns that divide the rows, the likeliest first: a handful of named groups, not ratings or ids."""
        sizes = {str(name): cells.nunique() for name, cells in self.others.items() if name not in self.date_columns}

        def unlikely(name: str) -> tuple[bool, ...]:
            return not self._holds_names(name), sizes[name] > len(self.others) * 0.7, sizes[name] > 30

        return sorted((name for name, size in sizes.items() if 2 <= size <= MOST_GROUPS), key=unlikely)

    @cached_property
    def usual_columns(self) -> Columns:
        """An ambiguous order of dates is left open."""
        date = next(iter(self.date_columns), None)
        groups = [name for name in self.group_columns if self._holds_names(name)]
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
