"""The lossless, versioned files: a lexicon or a corpus in Parquet, with its description in the schema's metadata."""

from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from ..disk import atomic
from ..formats.parquet import parquet_bytes
from .base import BaseLexicon

PLAIN_FIELDS = ("kind", "damped", "source", "credit", "corpus_checksum", "start_from", "details")


def lexicon_bytes(lexicon: BaseLexicon) -> bytes:
    base = lexicon.base or lexicon
    columns = {"entry": base.entries, **{f"count_{n}": counts for n, counts in enumerate(base.counts.T)}}
    if base.weights is not None:
        columns |= {f"weight_{n}": weights for n, weights in enumerate(base.weights.T)}
    if base.pinned is not None:
        columns["pinned"] = base.pinned
    # The fingerprints ride in the first row: they are not per entry, and the footer must stay quick to read.
    seen = [None if base.seen is None else base.seen.astype("<u8").tobytes()][: len(base)]
    columns["seen"] = pa.concat_arrays([pa.array(seen, pa.binary()), pa.nulls(len(base) - len(seen), pa.binary())])
    about = {
        "content": "lexicon",
        "entries": len(lexicon),
        "labels": base.labels,
        "bias": None if base.bias is None else base.bias.tolist(),
        "analyser": asdict(base.tokenizer),
        "settings": base.settings and asdict(base.settings),
        "threshold": lexicon.threshold,
        "edits": [asdict(edit) for edit in lexicon.edits],
        **{name: getattr(base, name) for name in PLAIN_FIELDS},
    }
    return parquet_bytes(pa.table(columns), about)


def write_lexicon(lexicon: BaseLexicon, path: Path) -> None:
    with atomic(path) as file:
        file.write(lexicon_bytes(lexicon))
