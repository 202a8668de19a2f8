"""The lossless, versioned files: a lexicon or a corpus in Parquet, with its description in the schema's metadata."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..disk import atomic
from ..formats.parquet import parquet_bytes, with_description
from .base import BaseLexicon

PLAIN_FIELDS = ("kind", "damped", "temperature", "source", "credit", "corpus_checksum", "start_from", "details")


def _in_first_row(data: bytes | None, rows: int) -> pa.Array:
    return pa.concat_arrays([pa.array([data], pa.binary()), pa.nulls(rows, pa.binary())])[:rows]


def _changes(lexicon: BaseLexicon) -> dict[str, Any]:
    return {"entries": len(lexicon), "threshold": lexicon.threshold, "edits": [asdict(edit) for edit in lexicon.edits]}


def with_changes_of(lexicon: BaseLexicon, saved: bytes) -> bytes:
    """`lexicon_bytes(lexicon)`, but far quicker, given the bytes of the same lexicon with other edits or threshold."""
    return with_description(saved, _changes(lexicon))


def lexicon_bytes(lexicon: BaseLexicon) -> bytes:
    base = lexicon.base or lexicon
    columns = {"entry": base.entries, **{f"count_{n}": counts for n, counts in enumerate(base.counts.T)}}
    if base.weights is not None:
        columns |= {f"weight_{n}": weights for n, weights in enumerate(base.weights.T)}
    if base.pinned is not None:
        columns["pinned"] = base.pinned
    # These ride in the first row: they are not per entry, and the footer must stay quick to read.
    columns["seen"] = _in_first_row(None if base.seen is None else base.seen.astype("<u8").tobytes(), len(base))
    if base.start is not None:
        columns["start"] = _in_first_row(lexicon_bytes(base.start), len(base))
    about = {
        "content": "lexicon",
        "labels": base.labels,
        "bias": None if base.bias is None else base.bias.tolist(),
        "analyser": asdict(base.tokenizer),
        "settings": base.settings and asdict(base.settings),
        **_changes(lexicon),
        **{name: getattr(base, name) for name in PLAIN_FIELDS},
    }
    return parquet_bytes(pa.table(columns), about)


def write_lexicon(lexicon: BaseLexicon, path: Path) -> None:
    with atomic(path) as file:
        file.write(lexicon_bytes(lexicon))
