"""Filtered and ranked views of a lexicon. They are worked out on its own arrays, so a new version needs no loading."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache, cachedmethod

from kosac_core.lexicon import CONTENT, TAG_SETS, Lexicon, tag_pattern
from kosac_core.stats import correct_skew
from kosac_core.tokens import written_forms

from .curating import STOPPED, statuses
from .evidence import describe_rows
from .rankings import BY_WEIGHT, EVEN, RANKINGS, LabelEntries, label_totals, listed_under
from .words import common_words, dictionary_forms, search_entries

NO_LABEL = ""
"""In place of a label, for the entries that lean neither way."""
_GROUPED = 1000  # forms of a word are brought together among this many of a label's leading entries


@dataclass(frozen=True)
class View:
    """Filters and ranking. Empty `ngrams` or `tags` allow any.

    letters      show character n-grams in place of words
    hide_common  leave out `common_words`
    checked      only the entries that a person has accepted or relabelled, only the others, or with None both
    grouped      show the forms of one word as one row
    """

    ranking: str = "max.prop"
    ngrams: tuple[int, ...] = ()
    min_freq: int = 0
    min_prop: float = 0.0
    tags: tuple[str, ...] = ()
    search: str = ""
    letters: bool = False
    hide_common: bool = False
    checked: bool | None = None
    grouped: bool = False


def opening_view(lexicon: Lexicon) -> View:
    """Single content words, by weight and frequency together. Edits do not change it."""
    base = lexicon.base or lexicon
    shortest = tuple(base.lengths[:1])
    if not base.counts.any():
        return View("weight", shortest, grouped=True)
    tags_chosen = base.settings is not None and base.settings.pos_tag not in TAG_SETS
    tags = CONTENT if base.language == "ko" and not tags_chosen else ()
    is_tiny = np.count_nonzero(base.freq > 1) < 20
    return View("impact", shortest, 1 if is_tiny else 2, tags=tags, hide_common=not is_tiny, grouped=True)


@dataclass(frozen=True, eq=False)
class Listing:
    """One label's entries in order. Line i shows the lexicon's row `rows[i]`, with `forms[i]` if it has any."""

    rows: np.ndarray
    scores: np.ndarray
    forms: dict[int, list[str]]
    lines: int
    entries: int


def _mask(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)


class Browser:
    """Safe to share between threads."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.statuses = statuses(lexicon)
        self._lock = threading.Lock()
        self._searches: LRUCache[Any, Any] = LRUCache(8)
        self._selections: LRUCache[Any, Any] = LRUCache(4)
        self._listings: LRUCache[Any, Any] = LRUCache(32)

    @cached_property
    def opening(self) -> View:
        return opening_view(self.lexicon)

    @cached_property
    def totals(self) -> np.ndarray:
        return label_totals(self.lexicon)

    def defaults(self, search: str, ranking: str | None = None) -> View:
        """The view before any filter is set. A search looks through the whole lexicon."""
        ranking = ranking or self.opening.ranking
        if search.strip():
            letters = self.lexicon.keys.letters[self.search(search.strip())[0]]  # an emoji may be nothing else
            return View(ranking, search=search.strip(), letters=bool(len(letters) and letters.all()), grouped=True)
        least = self._frequent if ranking == "max.prop" else 0  # rare entries reach 100% by chance
        return replace(self.opening, ranking=ranking, min_freq=max(self.opening.min_freq, least))

    @cached_property
    def _frequent(self) -> int:
        """A round number of uses that about 2,000 words reach, or a quarter of them in a small lexicon."""
        base = self.lexicon.base or self.lexicon
        freq = base.freq[np.isin(base.keys.sizes, self.opening.ngrams) & ~base.keys.letters]
        freq = np.sort(freq[freq > 0])[::-1]
        least = int(freq[min(2000, len(freq) // 4)]) if len(freq) else 0
        return least if least < 20 else int(float(f"{least:.1g}"))

    @cachedmethod(lambda self: self._searches, lock=lambda self: self._lock)
    def search(self, search: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that a search finds, and those of them that are the very word."""
        return search_entries(self.lexicon, search)

    def _among(self, rows: np.ndarray, entries: Any) -> np.ndarray:
        return _mask(pc.is_in(self.lexicon.entries.take(rows), pa.array(entries, pa.string())))

    def _filter(self, view: View) -> np.ndarray:
        """The rows that pass. The tests on numbers come first, to leave few entries for the tests on strings."""
        lexicon, keys = self.lexicon, self.lexicon.keys
        keep = keys.letters == view.letters
        if view.ngrams and not view.letters:
            keep &= np.logical_or.reduce([keys.sizes == size for size in view.ngrams])
        if view.min_prop:
            keep &= lexicon.max_prop >= view.min_prop
        rows = np.flatnonzero(keep)
        if view.search:
            found = self.search(view.search)[0]
            rows = found[keep[found]]
        if view.min_freq:
            edited = False if lexicon.pinned is None else lexicon.pinned[rows]
            rows = rows[(lexicon.freq[rows] >= view.min_freq) | edited]
        if view.tags and not view.letters:
            rows = rows[_mask(pc.match_substring_regex(lexicon.entries.take(rows), tag_pattern(view.tags)))]
        if view.hide_common:
            rows = rows[~self._among(rows, common_words(lexicon))]
        if view.checked is not None:
            rows = rows[self._among(rows, list(self.statuses)) == view.checked]
        if not view.search and (stopped := [entry for entry, status in self.statuses.items() if status == STOPPED]):
            rows = rows[~self._among(rows, stopped)]
        return rows

    @cachedmethod(lambda self: self._selections, lock=lambda self: self._lock)
    def _select(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """The view's rows, and the column of the label that each is listed under."""
        rows = self._filter(view)
        return rows, listed_under(self.lexicon, self.totals, rows, view.ranking)

    def _scored(self, view: View, label: str | None) -> tuple[np.ndarray, np.ndarray]:
        rows, columns = self._select(view)
        if label is None:
            return rows, self.lexicon.freq[rows]
        if label == NO_LABEL:
            return rows[columns == EVEN], np.zeros(np.count_nonzero(columns == EVEN))
        column = self.lexicon.labels.index(label)
        entries = LabelEntries(self.lexicon, self.totals, rows[columns == column], column)
        return entries.rows, RANKINGS[view.ranking](entries)

    def _leading(self, view: View, rows: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
        """The places of the first `most` rows: a word that was searched for, then by score, frequency and spelling."""
        if view.search:
            scores = scores + np.isin(rows, self.search(view.search)[1]) * (np.ptp(scores) + 1 if len(rows) else 0)
        least = np.partition(scores, -most)[-most] if most < len(rows) else -np.inf
        places = np.flatnonzero(scores >= least)
        near = rows[places]
        table = pa.table({"score": -scores[places], "freq": -self.lexicon.freq[near]})
        table = table.append_column("entry", self.lexicon.entries.take(near))
        return places[pc.sort_indices(table, [(name, "ascending") for name in table.column_names]).to_numpy()[:most]]

    @cachedmethod(lambda self: self._listings, lock=lambda self: self._lock)
    def _listing(self, view: View, label: str | None, depth: int) -> Listing:
        """At least the first `depth` lines."""
        rows, scores = self._scored(view, label)
        places = self._leading(view, rows, scores, depth + _GROUPED * view.grouped)
        forms: dict[int, list[str]] = {}
        repeats = []
        if view.grouped and self.lexicon.language == "ko" and not view.letters:
            entries = self.lexicon.entries.take(rows[places[:_GROUPED]])
            words = dictionary_forms(entries).dictionary_encode().indices.to_numpy()  # numbered as they first appear
            repeats = np.flatnonzero(pd.Index(words).duplicated()).tolist()
            for place in repeats:
                forms.setdefault(int(words[place]), []).append(entries[place].as_py())
        places = np.delete(places, repeats)
        return Listing(rows[places], scores[places], forms, len(rows) - len(repeats), len(rows))

    def listing(self, view: View, label: str | None, stop: int = 1) -> Listing:
        """A label's entries as far as line `stop`, or with no label all entries by frequency."""
        return self._listing(view, label, 1000 * -(-stop // 1000))

    def lists_the_word(self, view: View, label: str) -> bool:
        """Whether the very word that was searched for is under this label."""
        return bool(view.search) and bool(
            np.isin(self.listing(view, label).rows[:1], self.search(view.search)[1]).any()
        )

    def entries(self, view: View, label: str | None, limit: int, offset: int = 0) -> tuple[pd.DataFrame, int]:
        """One page of a view, and how many entries the whole view has under this label.

        Beside the lexicon's columns are `reading`, `score`, the label's own `share`, and the word's other `forms`.
        """
        listing, page = self.listing(view, label, offset + limit), slice(offset, offset + limit)
        rows = listing.rows[page]
        added: dict[str, Any] = {"score": listing.scores[page], "share": np.nan}
        if label:
            entries = LabelEntries(self.lexicon, self.totals, rows, self.lexicon.labels.index(label))
            added |= {"share": entries.own / np.where(entries.freq, entries.freq, np.nan), "weight": entries.weight}
            if view.ranking == "weight":
                added["score"] = entries.weight
        added["forms"] = [listing.forms.get(offset + line, []) for line in range(len(rows))]
        return describe_rows(self.lexicon, rows).assign(**added), listing.entries

    def whole_view(self, view: View, labels: list[str]) -> pd.DataFrame:
        """Every entry of the view on a row of its own, for a download."""
        parts = []
        for label in labels:
            rows, scores = self._scored(view, label)
            order = self._leading(view, rows, scores, len(rows))
            parts.append(describe_rows(self.lexicon, rows[order]).assign(listed_under=label, score=scores[order]))
        frame = pd.concat(parts, ignore_index=True)
        return frame.assign(edit_status=frame["entry"].map(self.statuses)) if self.statuses else frame

    def changed_words(self, view: View) -> pd.DataFrame:
        """The view's words that an adapted lexicon's corpus has moved away from the starting lexicon."""
        words = self._changed[self._changed["entry"].isin(self.lexicon.entries.take(self._select(view)[0]).to_pylist())]
        return words.assign(reading=written_forms(words["entry"]))

    @cached_property
    def _changed(self) -> pd.DataFrame:
        from .changed_words import changed_words

        return changed_words(self.lexicon)

    def term_map(self, view: View, labels: Sequence[str] = (), most: int = 2500) -> pd.DataFrame:
        """The leading entries of `labels`, or of all, then their most frequent, with `lean`, from -1 to 1, to plot.

        With POS and NEG, `lean` is the polarity of what gives an entry its label in this ranking: its weight, or
        its counts corrected for skew. Otherwise it is `max.prop`.
        """
        lexicon, single = self.lexicon, replace(view, grouped=False)
        names = [*lexicon.labels, NO_LABEL]  # so that EVEN, which is -1, finds its name
        poles = {lexicon.labels[column] for column in lexicon.poles or ()}
        wanted = labels or lexicon.labels
        each = most // (3 * len(wanted))
        leaders = [self.listing(single, label, each).rows[:each] for label in wanted]
        # The first points get names. POS and NEG take turns, and come before a neutral label.
        turns = [
            np.arange(len(rows)) + most * (label not in poles) for label, rows in zip(wanted, leaders, strict=True)
        ]
        rows, columns = self._select(view)
        rows = rows[np.isin(names, wanted)[columns]] if labels else rows
        frequent = rows[self._leading(single, rows, lexicon.freq[rows], most * 2 // 3)]
        rows = np.concatenate(leaders)[np.argsort(np.concatenate(turns), kind="stable")]
        rows = pd.unique(np.concatenate([rows, frequent]))
        counts, freq = correct_skew(lexicon.counts[rows], self.totals), lexicon.freq[rows]
        if lexicon.poles:
            positive, negative = counts[:, list(lexicon.poles)].T
            by_weight = (view.ranking in BY_WEIGHT) | lexicon.is_stated[rows] | (freq == 0)
            lean = np.where(by_weight, np.tanh(lexicon.weight[rows] / 2), (positive - negative) / (positive + negative))
        else:
            lean = lexicon.max_prop[rows]
        listed = np.array(names)[listed_under(lexicon, self.totals, rows, view.ranking)]
        entries = lexicon.entries.take(rows).to_pylist()
        readings = written_forms(entries)
        return pd.DataFrame({"entry": entries, "freq": freq, "reading": readings, "lean": lean, "label": listed})
