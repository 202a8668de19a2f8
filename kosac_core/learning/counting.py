"""Count the n-grams of analysed texts, per label."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..corpus import fingerprints
from ..lexicon.keys import Keys, letter_keys, whole_keys, word_keys
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..tokens.arrays import Layer
from ..tokens.cache import Examples
from ..tokens.spelling import CHAR_TAG


@contextmanager
def bounded_database() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """A DuckDB that works in 1 GB, and the temporary folder that it spills into."""
    with (
        tempfile.TemporaryDirectory(prefix="kosac-counting-", ignore_cleanup_errors=True) as folder,
        duckdb.connect(config={"memory_limit": "1GB", "temp_directory": str(Path(folder, "spill"))}) as database,
    ):
        yield database, Path(folder)


def _frequent_ngrams(
    database: duckdb.DuckDBPyConnection, layer: Layer, examples: Examples, n: int, min_freq: int
) -> tuple[np.ndarray, np.ndarray]:
    """The symbols and the counts per label of each n-gram seen `min_freq` times, in order of first occurrence."""
    size = max(len(layer.symbols) - n + 1, 0)
    symbols = {f"symbol_{step}": layer.symbols[step : step + size] for step in range(n)}
    labels = np.repeat(examples.y, np.diff(layer.offsets))[:size]
    places = {"place": np.arange(size, dtype=np.int32), "label": labels, "fits": layer.fits(n)[:size]}
    database.register("places", pa.table(symbols | places))
    counts = ", ".join(f"count(*) FILTER (label = {number})" for number in range(len(examples.labels)))
    query = f"SELECT min(place), {counts} FROM places WHERE fits GROUP BY {', '.join(symbols)} HAVING count(*) >= ?"
    first, *columns = (column.to_numpy() for column in database.sql(query, params=[min_freq]).to_arrow_table())
    order = np.argsort(first)
    return layer.symbols[first[order, None] + np.arange(n)], np.column_stack(columns)[order]


def _entries_and_keys(examples: Examples, symbols: np.ndarray, *, letters: bool) -> tuple[pa.Array, Keys]:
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
    """The n-grams of these lengths seen `min_freq` times, and character n-grams of `letters` seen thrice too."""
    layers = [(examples.tokens.words, ngrams, min_freq, False)]
    if letters:
        layers.append((examples.tokens.letters.without_spaces()[0], letters, max(min_freq, 3), True))
    entries, keys, counts = [], [], []
    with bounded_database() as (database, _):
        for layer, lengths, least, are_letters in layers:
            for n in sorted(set(lengths)):
                symbols, found = _frequent_ngrams(database, layer, examples, n, least)
                spelled, keyed = _entries_and_keys(examples, symbols, letters=are_letters)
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
