"""The tokens and clauses of many texts, as flat arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .spelling import SPACE, has_negating_prefix

CLAUSE, SENTENCE, LINE = 1, 2, 3
"""What can begin at a token. Each is also the start of the smaller ones, and a text begins with a line."""
PER_TOKEN = ("ids", "starts", "ends", "edges")
_COPIED_AT_ONCE = 1_000_000  # tokens, since their positions take more room than they do


def offsets_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def _runs(offsets: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """The first and last-plus-one of consecutive texts, about `size` tokens at a time."""
    return pairwise([0, *np.flatnonzero(np.diff(offsets[:-1] // size)) + 1, len(offsets) - 1])


def letter_codes(text: str) -> np.ndarray:
    """One code point per character: lower-cased, with white space made visible."""
    codes = np.frombuffer(text.replace("İ", "i").replace("Σ", "σ").lower().encode("utf-32-le"), dtype="<u4")
    return np.where(codes <= 32, ord(SPACE), codes).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Layer:
    """Texts as one run of symbols, either token ids or characters. Text i is `symbols[offsets[i]:offsets[i + 1]]`.

    No n-gram reaches across one of the `cuts`, or holds one of the `hidden` positions.
    """

    symbols: np.ndarray
    offsets: np.ndarray
    cuts: np.ndarray
    hidden: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))

    @cached_property
    def text(self) -> np.ndarray:
        """The text that each position belongs to."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def without_spaces(self) -> tuple["Layer", np.ndarray]:
        """The other characters, and the position of each here. Reviewers space their words in every way."""
        kept = self.symbols != ord(SPACE)
        before = offsets_of(kept)
        return Layer(self.symbols[kept], before[self.offsets], before[self.cuts], before[self.hidden]), np.flatnonzero(
            kept
        )

    def fits(self, n: int) -> np.ndarray:
        """Whether the n symbols from each position are an n-gram."""
        fits = np.ones(len(self.symbols), dtype=bool)
        for back in range(n):
            starts = np.concatenate([self.hidden, self.cuts, self.offsets[1:]] if back else [self.hidden]) - back
            fits[starts[starts >= 0]] = False
        return fits


@dataclass(frozen=True, eq=False)
class Clauses:
    """Clause c is the tokens `offsets[c]:offsets[c + 1]`, written at `start[c]:end[c]` of the text in row `text[c]`.

    Clauses of one sentence have the same number in `sentence`. A text without tokens has no clause.
    """

    offsets: np.ndarray
    text: np.ndarray
    sentence: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def __len__(self) -> int:
        return len(self.text)

    @cached_property
    def of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))


@dataclass(frozen=True, eq=False)
class Tokens:
    """Token k is `vocabulary[ids[k]]`, written at `starts[k]:ends[k]` of its text. Morphemes can share characters.

    `edges[k]` is CLAUSE, SENTENCE or LINE if one begins at token k, and otherwise 0.
    """

    texts: pa.LargeStringArray
    vocabulary: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    edges: np.ndarray
    offsets: np.ndarray
    described: dict[Any, np.ndarray] = field(default_factory=dict)  # shared by all that share the vocabulary

    @classmethod
    def from_lists(
        cls, texts: pa.LargeStringArray, tokens: list[str], starts: list[int], ends: list[int], lengths: list[int]
    ) -> "Tokens":
        ids, vocabulary = pd.factorize(np.array(tokens, dtype=object))
        return cls.unsplit(texts, vocabulary, ids, np.array(starts), np.array(ends), offsets_of(lengths))

    @classmethod
    def unsplit(
        cls,
        texts: pa.LargeStringArray,
        vocabulary: np.ndarray,
        ids: np.ndarray,
        starts: np.ndarray,
        ends: np.ndarray,
        offsets: np.ndarray,
    ) -> "Tokens":
        """Tokens in which each text is one clause."""
        edges = np.zeros(len(ids) + 1, dtype=np.int8)
        edges[offsets] = LINE
        spans = starts.astype(np.int32), ends.astype(np.int32)
        return cls(texts, vocabulary, ids.astype(np.int32), *spans, edges[:-1], offsets)

    @classmethod
    def join(cls, parts: Iterable["Tokens"]) -> "Tokens":
        """One or more parts end to end. Of each, only compact arrays are kept while the next is made."""
        numbers: dict[str, int] = {}
        columns: list[list[Any]] = [[] for _ in range(6)]
        for part in parts:
            ids = np.array([numbers.setdefault(token, len(numbers)) for token in part.vocabulary], dtype=np.int32)
            place = np.int16 if part.ends.max(initial=0) < 30_000 else np.int32
            spans = part.starts.astype(place), part.ends.astype(place)
            compact = part.texts, ids[part.ids], *spans, part.edges, np.diff(part.offsets)
            for column, piece in zip(columns, compact, strict=True):
                column.append(piece)
        texts = pa.concat_arrays(columns.pop(0))
        ids, starts, ends, edges, lengths = (np.concatenate(columns.pop(0)) for _ in range(5))
        return cls(texts, np.array(list(numbers), dtype=object), ids, starts, ends, edges, offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> "Tokens":
        if len(rows) == len(self) and np.array_equal(rows, np.arange(len(self))):
            return self
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        offsets = offsets_of(lengths)
        copies = {name: np.empty(offsets[-1], getattr(self, name).dtype) for name in PER_TOKEN}
        for first, last in _runs(offsets, _COPIED_AT_ONCE):
            at = ranges(self.offsets[rows[first:last]], lengths[first:last])
            for name, copy in copies.items():
                copy[offsets[first] : offsets[last]] = getattr(self, name)[at]
        return Tokens(self.texts.take(rows), self.vocabulary, offsets=offsets, described=self.described, **copies)

    def pieces(self, size: int) -> Iterator["Tokens"]:
        """Consecutive texts, about `size` tokens at a time, without a copy."""
        for first, last in _runs(self.offsets, size):
            views = {name: getattr(self, name)[self.offsets[first] : self.offsets[last]] for name in PER_TOKEN}
            offsets = self.offsets[first : last + 1] - self.offsets[first]
            yield Tokens(self.texts[first:last], self.vocabulary, offsets=offsets, described=self.described, **views)

    def text(self, row: int) -> str:
        return self.texts[row].as_py()

    @cached_property
    def characters(self) -> np.ndarray:
        """The length of each text."""
        return pc.utf8_length(self.texts).to_numpy()

    def character_spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts and ends when the texts are put end to end."""
        before = np.repeat(offsets_of(self.characters)[:-1], np.diff(self.offsets))
        return self.starts + before, self.ends + before

    def of(self, row: int) -> list[str]:
        return self.vocabulary[self.ids[self.offsets[row] : self.offsets[row + 1]]].tolist()

    def per_word(self, describe: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Apply `describe` to the vocabulary, once."""
        if describe not in self.described:
            self.described[describe] = describe(self.vocabulary)
        return self.described[describe]

    def per_token(self, describe: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The answer of `per_word` for every position."""
        return self.per_word(describe)[self.ids]

    @cached_property
    def clauses(self) -> Clauses:
        firsts = np.flatnonzero(self.edges)
        text = np.searchsorted(self.offsets, firsts, side="right") - 1
        sentence = np.cumsum(self.edges[firsts] >= SENTENCE) - 1
        end = np.maximum.reduceat(self.ends, firsts)
        return Clauses(np.append(firsts, len(self.ids)), text, sentence, self.starts[firsts], end)

    def words_within(self, edge: int) -> Layer:
        """The tokens, with n-grams kept inside a CLAUSE, SENTENCE or LINE."""
        return Layer(self.ids, self.offsets, np.flatnonzero(self.edges >= edge))

    @property
    def words(self) -> Layer:
        return self.words_within(LINE)

    @property
    def letters(self) -> Layer:
        """The characters, with n-grams kept inside a clause. Those of 불친절 are hidden, or 친절 would count in it."""
        starts, ends = self.character_spans()
        negated = self.per_token(has_negating_prefix)
        hidden = ranges(starts[negated] + 1, ends[negated] - starts[negated] - 1)
        codes = letter_codes("".join(self.texts.to_pylist()))
        later_clauses = (self.edges > 0) & (np.diff(self.words.text, prepend=-1) == 0)
        return Layer(codes, offsets_of(self.characters), starts[later_clauses], hidden)
