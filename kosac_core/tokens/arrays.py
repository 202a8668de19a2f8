"""The tokens of many texts, as flat arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .spelling import SPACE

_GATHERED = 1_000_000  # tokens copied at a time, since their positions take more room than they do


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
    """Texts as one run of symbols, either token ids or letters. Text i is `symbols[offsets[i]:offsets[i + 1]]`."""

    symbols: np.ndarray
    offsets: np.ndarray

    @cached_property
    def text(self) -> np.ndarray:
        """The text that each position belongs to."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def fits(self, n: int) -> np.ndarray:
        """Whether n symbols from each position stay within one text."""
        fits = np.ones(len(self.symbols), dtype=bool)
        for back in range(1, n):
            ends = self.offsets[1:] - back
            fits[ends[ends >= 0]] = False
        return fits


@dataclass(frozen=True, eq=False)
class Tokens:
    """Token k is `vocabulary[ids[k]]`, written at `starts[k]:ends[k]` of its text. Morphemes can share characters."""

    texts: pa.LargeStringArray
    vocabulary: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray
    described: dict[Any, np.ndarray] = field(default_factory=dict)  # shared by all that share the vocabulary

    @classmethod
    def from_lists(
        cls, texts: pa.LargeStringArray, tokens: list[str], starts: list[int], ends: list[int], lengths: list[int]
    ) -> "Tokens":
        ids, vocabulary = pd.factorize(np.array(tokens, dtype=object))
        spans = np.array(starts, dtype=np.int32), np.array(ends, dtype=np.int32)
        return cls(texts, vocabulary, ids.astype(np.int32), *spans, offsets_of(lengths))

    @classmethod
    def join(cls, parts: Iterable["Tokens"]) -> "Tokens":
        """One or more parts end to end. Of each, only compact arrays are kept while the next is made."""
        numbers: dict[str, int] = {}
        columns: list[list[Any]] = [[] for _ in range(5)]
        for part in parts:
            ids = np.array([numbers.setdefault(token, len(numbers)) for token in part.vocabulary], dtype=np.int32)
            place = np.int16 if part.ends.max(initial=0) < 30_000 else np.int32
            spans = part.starts.astype(place), part.ends.astype(place)
            for column, piece in zip(columns, (part.texts, ids[part.ids], *spans, np.diff(part.offsets)), strict=True):
                column.append(piece)
        texts = pa.concat_arrays(columns.pop(0))
        ids, starts, ends, lengths = (np.concatenate(columns.pop(0)) for _ in range(4))
        return cls(texts, np.array(list(numbers), dtype=object), ids, starts, ends, offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> "Tokens":
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        offsets, sources = offsets_of(lengths), (self.ids, self.starts, self.ends)
        ids, starts, ends = (np.empty(offsets[-1], source.dtype) for source in sources)
        for first, last in _runs(offsets, _GATHERED):
            at = ranges(self.offsets[rows[first:last]], lengths[first:last])
            for source, copy in zip(sources, (ids, starts, ends), strict=True):
                copy[offsets[first] : offsets[last]] = source[at]
        return Tokens(self.texts.take(rows), self.vocabulary, ids, starts, ends, offsets, self.described)

    def pieces(self, size: int) -> Iterator["Tokens"]:
        """Consecutive texts, about `size` tokens at a time, without a copy."""
        for first, last in _runs(self.offsets, size):
            at = slice(self.offsets[first], self.offsets[last])
            spans, offsets = (self.starts[at], self.ends[at]), self.offsets[first : last + 1] - self.offsets[first]
            yield Tokens(self.texts[first:last], self.vocabulary, self.ids[at], *spans, offsets, self.described)

    def text(self, row: int) -> str:
        return self.texts[row].as_py()

    @cached_property
    def characters(self) -> np.ndarray:
        """The length of each text."""
        return pc.utf8_length(self.texts).to_numpy()

    def of(self, row: int) -> list[str]:
        return self.vocabulary[self.ids[self.offsets[row] : self.offsets[row + 1]]].tolist()

    def per_token(self, describe: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Apply `describe` to the vocabulary, once, and give its answer for every position."""
        if describe not in self.described:
            self.described[describe] = describe(self.vocabulary)
        return self.described[describe][self.ids]

    @property
    def words(self) -> Layer:
        return Layer(self.ids, self.offsets)

    @property
    def letters(self) -> Layer:
        return Layer(letter_codes("".join(self.texts.to_pylist())), offsets_of(self.characters))
