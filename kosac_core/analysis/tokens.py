"""The tokens of many texts, as flat arrays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from .spelling import SPACE


def offsets_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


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

    texts: np.ndarray
    vocabulary: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray
    described: dict[Any, np.ndarray] = field(default_factory=dict)  # shared by all that share the vocabulary

    @classmethod
    def from_lists(
        cls, texts: Sequence[str], tokens: list[str], starts: list[int], ends: list[int], lengths: list[int]
    ) -> "Tokens":
        ids, vocabulary = pd.factorize(np.array(tokens, dtype=object))
        spans = np.array(starts, dtype=np.int32), np.array(ends, dtype=np.int32)
        return cls(np.array(texts, dtype=object), vocabulary, ids.astype(np.int32), *spans, offsets_of(lengths))

    @classmethod
    def join(cls, parts: Sequence["Tokens"]) -> "Tokens":
        new_ids, vocabulary = pd.factorize(np.concatenate([part.vocabulary for part in parts]))
        new_ids = new_ids.astype(np.int32)
        firsts = offsets_of([len(part.vocabulary) for part in parts])
        return cls(
            np.concatenate([part.texts for part in parts]),
            vocabulary,
            np.concatenate([new_ids[first:][part.ids] for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
            offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: np.ndarray) -> "Tokens":
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        at = ranges(self.offsets[rows], lengths)
        return self._part(rows, at, offsets_of(lengths))

    def _part(self, rows: np.ndarray | slice, at: np.ndarray | slice, offsets: np.ndarray) -> "Tokens":
        spans = self.starts[at], self.ends[at]
        return Tokens(self.texts[rows], self.vocabulary, self.ids[at], *spans, offsets, self.described)

    def pieces(self, size: int) -> Iterator["Tokens"]:
        """Consecutive texts, about `size` tokens at a time."""
        cuts = np.flatnonzero(np.diff(self.offsets[:-1] // size)) + 1
        for first, last in pairwise([0, *cuts, len(self)]):
            at = slice(self.offsets[first], self.offsets[last])
            offsets = self.offsets[first : last + 1] - self.offsets[first]
            yield self._part(slice(first, last), at, offsets)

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
        return Layer(letter_codes("".join(self.texts)), offsets_of([len(text) for text in self.texts]))
