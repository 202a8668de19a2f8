"""Count a corpus that does not fit in memory, piece by piece."""

import glob
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from kosac_core.learning import bounded_database, check_entries, check_labels, learn
from kosac_core.lexicon import Lexicon, Settings
from kosac_core.messages import KosacError, Progress, quiet
from kosac_core.reading import Corpus, fingerprints
from kosac_core.tokens import Tokenizer, tokenize_corpus

_PIECE_CHARS = 15_000_000
_COLUMNS = ("texts", "labels")


def _merged(pieces: Iterable[Corpus]) -> Iterator[Corpus]:
    """Fewer and larger pieces: each repeats less of the others' counts, and of their words in quick analysis."""
    source = iter(pieces)
    for first in source:
        run, size = [first], first.texts.str.len().sum()
        while size < _PIECE_CHARS and (piece := next(source, None)) is not None:
            run.append(piece)
            size += piece.texts.str.len().sum()
        texts, labels = (pd.concat([getattr(each, name) for each in run], ignore_index=True) for name in _COLUMNS)
        yield Corpus(texts, labels, first.language)


def build_streaming(
    pieces: Iterable[Corpus],
    settings: Settings,
    *,
    quick: bool = False,
    words: tuple[str, ...] = (),
    progress: Progress = quiet,
) -> Lexicon:
    """The lexicon that one build over all the pieces would give. Their counts wait on disk, and DuckDB adds them."""
    if settings.fit:
        raise KosacError("Fitting needs the whole corpus in memory. Leave out --fit, or fit on a part of the file.")
    labels: dict[str, int] = {}
    hashes, tokenizer = [], Tokenizer()
    with bounded_database() as (database, folder):
        files = []
        for number, piece in enumerate(_merged(pieces)):
            tokenizer = Tokenizer(piece.language, quick, words)
            counted = learn(
                tokenize_corpus(piece, tokenizer, progress=progress),
                replace(settings, min_freq=1, max_value_threshold=0),
            )
            rows, columns = np.nonzero(counted.counts)
            codes = np.array([labels.setdefault(label, len(labels)) for label in counted.labels])
            path = folder / f"{number}.parquet"
            files.append(glob.escape(str(path)))
            table = {"entry": counted.entries.take(rows), "label": codes[columns], "n": counted.counts[rows, columns]}
            pq.write_table(pa.table(table), path)
            hashes.append(piece.hashes)
        check_labels(labels)
        settings = settings.resolved(sum(map(len, hashes)), tokenizer.language)
        names = tuple(sorted(labels))
        sums = ", ".join(f"coalesce(sum(n) FILTER (label = {labels[name]}), 0)::BIGINT" for name in names)
        query = f"SELECT entry, {sums} FROM read_parquet(?) GROUP BY entry HAVING sum(n) >= ? ORDER BY entry"
        entries, *counts = database.sql(query, params=[files, settings.min_freq]).to_arrow_table().columns
    seen = fingerprints(*hashes)
    whole = Lexicon(entries.combine_chunks(), names, np.column_stack(counts), tokenizer=tokenizer, seen=seen)
    return check_entries(whole.filtered(settings))
