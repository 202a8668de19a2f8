"""Count the n-grams of analysed texts, per label."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..analysis.cache import Examples
from ..analysis.spelling import LETTERS
from ..analysis.tokens import Layer
from ..lexicon.keys import Keys, letter_keys, whole_keys, word_keys
from ..lexicon.model import Lexicon


def _frequent(
    layer: Layer, examples: Examples, lengths: Sequence[int], min_freq: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """Per length, the frequent n-grams' symbols and counts.

    An n-gram can be frequent only where both of its (n-1)-grams are, so each length looks at fewer positions.
    """
    y, width = examples.y[layer.text], len(examples.labels)
    base = int(layer.symbols.max(initial=0)) + 1
    shorter = np.zeros(len(layer.symbols), dtype=np.int32)  # the frequent (n-1)-gram at each position, or -1
    for n in range(1, max(lengths) + 1):
        possible = layer.fits(n) & (shorter >= 0)
        possible[:-1] &= shorter[1:] >= 0
        starts = np.flatnonzero(possible).astype(np.int32)
        gram, distinct = pd.factorize(shorter[starts].astype(np.int64) * base + layer.symbols[starts + (n - 1)])
        frequent = np.bincount(gram, minlength=len(distinct)) >= min_freq
        kept = frequent[gram]
        starts, gram = starts[kept], (np.cumsum(frequent, dtype=np.int32) - 1)[gram[kept]]
        shorter.fill(-1)
        shorter[starts] = gram
        if n in lengths:
            example = np.zeros(frequent.sum(), dtype=np.int32)
            example[gram] = starts
            counts = np.bincount(gram * width + y[starts], minlength=len(example) * width).reshape(-1, width)
            yield layer.symbols[example[:, None] + np.arange(n)], counts


def _group(examples: Examples, symbols: np.ndarray, *, letters: bool) -> tuple[pa.Array, Keys]:
    """The entries and keys of n-grams of one length."""
    size, n = symbols.shape
    if letters:
        runs = pa.array(np.ascontiguousarray(symbols, dtype="<u4").view(f"<U{n}").ravel().tolist(), pa.string())
        entries, keys = pc.binary_join_element_wise(runs, LETTERS, ""), letter_keys(symbols.ravel())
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
        for symbols, found in _frequent(layer, examples, lengths, least):
            spelled, keyed = _group(examples, symbols, letters=are_letters)
            entries.append(spelled)
            keys.append(keyed)
            counts.append(found)
    return Lexicon(
        pa.concat_arrays(entries),
        examples.labels,
        np.concatenate(counts),
        analyser=examples.analyser,
        seen=np.sort(pd.unique(examples.hashes)),
        known_keys=Keys.join(keys),
    )
