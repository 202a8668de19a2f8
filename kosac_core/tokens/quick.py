"""Quick analysis: each distinct space-separated word is analysed once, and texts are put together from their words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from .arrays import Tokens, offsets_of, ranges

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # as `str.split` has it; none lies higher


def by_word(
    batches: Sequence[pa.LargeStringArray], analyse: Callable[[Sequence[pa.LargeStringArray]], Iterator[Tokens]]
) -> Iterator[Tokens]:
    """The tokens of each batch. `analyse` is given, for each batch, the words that no earlier one has."""
    numbers: dict[str, int] = {}
    uses, new_words = [], []
    for batch in batches:
        known = len(numbers)
        words = " ".join(batch.to_pylist()).split()
        uses.append(np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int32))
        new_words.append(pa.array(list(islice(reversed(numbers), len(numbers) - known))[::-1], pa.large_string()))
    del numbers
    analysed = _Words()
    for batch, used, new in zip(batches, uses, analyse(new_words), strict=True):
        analysed.add(new)
        yield analysed.assemble(batch, used)


def _word_places(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each word starts in its text, and the offsets of each text's words."""
    codes = np.frombuffer(" ".join(["", *texts]).encode("utf-32-le"), dtype="<u4")
    space = _IS_SPACE.take(codes, mode="clip")
    starts, firsts = np.flatnonzero(space[:-1] & ~space[1:]), offsets_of([len(text) + 1 for text in texts])
    offsets = np.searchsorted(starts, firsts)
    return (starts - np.repeat(firsts[:-1], np.diff(offsets))).astype(np.int32), offsets


def _appended(store: np.ndarray, used: int, rows: np.ndarray) -> np.ndarray:
    """`store` with `rows` after its first `used`. It doubles when full, so that nothing is copied often."""
    if used + len(rows) > len(store):
        store = np.resize(store, (2 * (used + len(rows)), *store.shape[1:]))
    store[used : used + len(rows)] = rows
    return store


class _Words:
    """The words analysed so far. Word i is the rows `offsets[i]:offsets[i + 1]` of `table`."""

    def __init__(self) -> None:
        self.size = 0
        self.numbers: dict[str, int] = {}
        self.vocabulary = np.empty(0, dtype=object)
        self.table = np.empty((0, 3), dtype=np.int32)  # token, start, end
        self.offsets = np.zeros(1, dtype=np.int64)

    def add(self, words: Tokens) -> None:
        known, end = len(self.numbers), self.offsets[self.size]
        ids = np.array([self.numbers.setdefault(token, len(self.numbers)) for token in words.vocabulary], np.int32)
        self.vocabulary = _appended(self.vocabulary, known, words.vocabulary[ids >= known])
        self.table = _appended(self.table, end, np.column_stack([ids[words.ids], words.starts, words.ends]))
        self.offsets = _appended(self.offsets, self.size + 1, end + words.offsets[1:])
        self.size += len(words)

    def assemble(self, texts: pa.LargeStringArray, used: np.ndarray) -> Tokens:
        places, offsets = _word_places(texts.to_pylist())
        lengths = self.offsets[used + 1] - self.offsets[used]
        ids, starts, ends = self.table.take(ranges(self.offsets[used], lengths), axis=0).T
        ids, present = pd.factorize(ids)
        shift = np.repeat(places, lengths)
        spans = starts + shift, ends + shift
        return Tokens.unsplit(texts, self.vocabulary[present], ids, *spans, offsets_of(lengths)[offsets])
