"""Count the n-grams of analysed texts, per label."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..corpus import fingerprints
from ..lexicon.keys import Keys, letter_keys, whole_keys, word_keys
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..tokens.arrays import Layer
from ..tokens.cache import Examples
from ..tokens.spelling import CHAR_TAG

_SHARE = 1_000_000  # positions counted at a time, which bounds the memory and keeps the hash tables small
_MOST_SHARES = 16  # each takes a pass over all the positions


class _Counter:
    """Counts a layer's frequent n-grams, length after length.

    An n-gram can be frequent only where both of its (n-1)-grams are, so each length looks at fewer positions. Those
    are dealt into shares by what stands there, so that all of an n-gram's occurrences fall into one share.
    """

    def __init__(self, layer: Layer, examples: Examples, min_freq: int) -> None:
        self.layer, self.min_freq, self.width = layer, min_freq, len(examples.labels)
        self.y = np.repeat(examples.y, np.diff(layer.offsets))
        self.gram = np.zeros(len(layer.symbols), dtype=np.int32)  # the frequent n-gram at each position, or -1
        self.shares = min(_MOST_SHARES, 1 << (len(layer.symbols) // _SHARE).bit_length())

    def lengthen(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The frequent n-grams' symbols and counts, in order of first occurrence. Call it for n = 1, 2, … in turn."""
        symbols = self.layer.symbols
        possible = self.layer.fits(n) & (self.gram >= 0)
        possible[:-1] &= self.gram[1:] >= 0
        self.gram[~possible] = -1
        dealt = self.gram.astype(np.uint8)
        dealt[: max(len(dealt) - n + 1, 0)] += symbols[n - 1 :].astype(np.uint8)
        dealt &= self.shares - 1
        dealt[~possible] = self.shares
        with ThreadPoolExecutor(2) as pool:
            shares = list(pool.map(lambda share: self._count(n, share, dealt), range(self.shares)))
        firsts, counts = map(np.concatenate, zip(*shares, strict=True))
        order = np.argsort(firsts)
        return symbols[firsts[order, None] + np.arange(n)], counts[order]

    def _count(self, n: int, share: int, dealt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        blocks = range(0, len(dealt) + 1, _SHARE)
        starts = np.concatenate([np.flatnonzero(dealt[at : at + _SHARE] == share) + at for at in blocks])
        found, distinct = pd.factorize(self.gram[starts] * np.int64(2**31 - 1) + self.layer.symbols[n - 1 :][starts])
        frequent = np.bincount(found, minlength=len(distinct)) >= self.min_freq
        number = np.where(frequent, np.cumsum(frequent) - 1, -1)[found]
        self.gram[starts] = np.where(number < 0, -1, number * self.shares + share)
        starts, number = starts[number >= 0], number[number >= 0]
        firsts = np.zeros(frequent.sum(), dtype=np.int64)
        firsts[number[::-1]] = starts[::-1]
        counts = np.bincount(number * self.width + self.y[starts], minlength=len(firsts) * self.width)
        return firsts, counts.reshape(-1, self.width)


def _group(examples: Examples, symbols: np.ndarray, *, letters: bool) -> tuple[pa.Array, Keys]:
    """The entries and keys of n-grams of one length."""
    size, n = symbols.shape
    if letters:
        runs = pa.array(np.ascontiguousarray(symbols, dtype="<u4").view(f"<U{n}").ravel().tolist(), pa.string())
        entries, keys = pc.binary_join_element_wise(runs, CHAR_TAG, ""), letter_keys(symbols.ravel())
    else:
        forms = pa.array(examples.tokens.vocabulary, pa.string())
        entries = pc.binary_join_element_wise(*[forms.take(column) for column in symbols.T], " ")
        keys = word_keys(examples.tokens.vocabulary)[symbols.ravel()]
    return entries, Keys(whole_keys(keys, np.arange(size + 1) * n), np.full(size, n), np.full(size, letters))


def count(examples: Examples, ngrams: Sequence[int], min_freq: int, *, letters: Sequence[int] = ()) -> Lexicon:
    """Every n-gram of these lengths seen `min_freq` times, and every run of `letters` letters seen thrice as well."""
    layers = [(examples.tokens.words, ngrams, min_freq, False)]
    if letters:
        layers.append((examples.tokens.letters, letters, max(min_freq, 3), True))
    entries, keys, counts = [], [], []
    for layer, lengths, least, are_letters in layers:
        counter = _Counter(layer, examples, least)
        for n in range(1, max(lengths) + 1):
            symbols, found = counter.lengthen(n)
            if n in lengths:
                spelled, keyed = _group(examples, symbols, letters=are_letters)
                entries.append(spelled)
                keys.append(keyed)
                counts.append(found)
    return Lexicon(
        pa.concat_arrays(entries),
        examples.labels,
        np.concatenate(counts),
        tokenizer=examples.tokenizer,
        seen=fingerprints(examples.hashes),
        corpus_checksum=examples.checksum,
        known_keys=Keys.join(keys),
    )


def count_with_part(examples: Examples, rows: np.ndarray, settings: Settings) -> tuple[Lexicon, Lexicon]:
    """The lexicons of all the texts and of those in `rows`, from one count in which the others have labels apart."""
    width, outside = len(examples.labels), np.ones(len(examples), dtype=np.int8)
    outside[rows] = 0
    doubled = replace(examples, y=examples.y + width * outside, labels=examples.labels * 2)
    both = count(doubled, settings.ngrams, settings.min_freq or 1)
    inside = both.counts[:, :width]
    whole = replace(
        both, labels=examples.labels, counts=inside + both.counts[:, width:], corpus_checksum=examples.checksum
    )
    part = replace(whole, counts=inside, seen=fingerprints(examples.hashes[rows]), corpus_checksum="")
    return whole.filtered(settings), part.filtered(settings)
