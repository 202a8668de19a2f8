"""64-bit keys that let n-grams in texts be looked up among entries without comparing strings.

The chance that a million texts hold an n-gram whose key belongs to another entry is below one in 100,000.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..tokens.arrays import Layer, offsets_of
from ..tokens.spelling import CHAR_TAG, SPACE, split_entries

_ODD = np.uint64(0x9E3779B97F4A7C15)


class _Table(NamedTuple):
    """The keys of entries of one kind and length, and the row of each: -1 if an edit has removed it."""

    letters: bool
    size: int
    keys: pd.Index
    rows: np.ndarray


def _mix(keys: np.ndarray) -> np.ndarray:
    mixed = keys * _ODD  # wraps around at 64 bits, as a hash should
    mixed ^= mixed >> np.uint64(29)
    return mixed


def word_keys(tokens: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(tokens, categorize=False)


def letter_keys(codes: np.ndarray) -> np.ndarray:
    return _mix(_mix(codes.astype(np.uint64)))


def gram_keys(symbols: np.ndarray, longest: int) -> Iterator[tuple[int, np.ndarray]]:
    """For n from 1 up, the key of the n symbols from each position."""
    keys = symbols
    for n in range(1, longest + 1):
        if n > 1:
            keys = _mix(keys[:-1])
            keys += symbols[n - 1 :]
        yield n, keys


def whole_keys(symbols: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    sizes = np.diff(offsets)
    whole = np.zeros(len(sizes), dtype=np.uint64)
    for n, keys in gram_keys(symbols, sizes.max(initial=0)):
        whole[sizes == n] = keys[offsets[:-1][sizes == n]]
    return whole


@dataclass(frozen=True, eq=False)
class Keys:
    """Per entry: its key, its length in tokens or letters, and whether it is a character n-gram.

    `has_spaces` marks character n-grams that count spaces as characters, as those of format version 1 do.
    """

    keys: np.ndarray
    sizes: np.ndarray
    letters: np.ndarray
    has_spaces: bool = False
    known_tables: list[_Table] | None = None

    @classmethod
    def of(cls, entries: pa.Array, language: str) -> "Keys":
        letters = pc.ends_with(entries, CHAR_TAG).to_numpy(zero_copy_only=False)
        keys, sizes = np.zeros(len(entries), dtype=np.uint64), np.zeros(len(entries), dtype=np.int64)
        words = split_entries(entries.filter(~letters), language)
        coded, offsets = words.flatten().dictionary_encode(), words.offsets.to_numpy()
        symbols = word_keys(coded.dictionary.to_numpy(zero_copy_only=False))[coded.indices.to_numpy()]
        keys[~letters], sizes[~letters] = whole_keys(symbols, offsets), np.diff(offsets)
        runs = pc.binary_slice(entries.filter(letters).cast(pa.binary()), 0, -len(CHAR_TAG)).cast(pa.string())
        codes = np.frombuffer("".join(runs.to_pylist()).encode("utf-32-le"), dtype="<u4")
        sizes[letters] = pc.utf8_length(runs).to_numpy()
        keys[letters] = whole_keys(letter_keys(codes), offsets_of(sizes[letters]))
        return cls(keys, sizes, letters, bool((codes == ord(SPACE)).any()))

    @classmethod
    def join(cls, parts: list["Keys"]) -> "Keys":
        keys, sizes, letters = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("keys", "sizes", "letters")
        )
        return cls(keys, sizes, letters, any(part.has_spaces for part in parts))

    def take(self, rows: np.ndarray) -> "Keys":
        return Keys(self.keys[rows], self.sizes[rows], self.letters[rows], self.has_spaces)

    def edited(self, added: "Keys", keep: np.ndarray) -> "Keys":
        """These keys and the added ones, as far as `keep` marks them. The large tables are not built again."""
        new_row = np.append(np.where(keep, np.cumsum(keep) - 1, -1), -1).astype(np.int32)
        tables = [table._replace(rows=new_row[table.rows]) for table in self._tables]
        tables += [table._replace(rows=new_row[table.rows + len(self.keys)]) for table in added._tables]
        tables.sort(key=lambda table: table.size)
        return replace(Keys.join([self, added]).take(np.flatnonzero(keep)), known_tables=tables)

    @cached_property
    def _tables(self) -> list[_Table]:
        """Shortest entries first."""
        if self.known_tables is not None:
            return self.known_tables
        tables, kinds = [], 2 * self.sizes + self.letters
        for kind in np.flatnonzero(np.bincount(kinds)):
            rows = np.flatnonzero(kinds == kind).astype(np.int32)
            index = pd.Index(self.keys[rows])
            index.get_indexer(self.keys[:1])  # pandas fills the table on first use, which is not safe across threads
            tables.append(_Table(bool(kind % 2), int(kind // 2), index, rows))
        return tables

    def find(self, layer: Layer, symbols: np.ndarray, *, letters: bool) -> tuple[np.ndarray, ...]:
        """Start, stop and entry of every occurrence of an entry in `layer`, whose symbols' keys are `symbols`."""
        found = [np.empty((3, 0), dtype=np.int32)]
        tables = [table for table in self._tables if table.letters == letters]
        for n, keys in gram_keys(symbols, tables[-1].size if tables else 0):
            for table in (table for table in tables if table.size == n):
                at = table.keys.get_indexer(pd.Index(keys, copy=False))
                starts = np.flatnonzero((at >= 0) & layer.fits(n)[: len(keys)])
                rows = table.rows[at[starts]]
                found.append(np.array([starts, starts + n, rows], dtype=np.int32)[:, rows >= 0])
        return tuple(np.concatenate(found, axis=1))
