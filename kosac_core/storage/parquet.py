"""The lossless, versioned files: a lexicon or a corpus in Parquet, with its description in the schema's metadata."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .. import limits
from ..analysis.analyser import Analyser
from ..corpus import LEFT_OUT_COLUMNS, Corpus
from ..disk import atomic
from ..lexicon.editing import with_edits
from ..lexicon.model import Edit, Lexicon
from ..lexicon.settings import Settings
from ..messages import KosacError
from ..reading.source import check_unpacked

FORMAT_VERSION = 1
_KEY = b"kosac"
_PLAIN = ("kind", "raw", "damped", "source", "credit")


def _to_bytes(table: pa.Table, about: dict[str, Any]) -> bytes:
    metadata = {_KEY: json.dumps({"format_version": FORMAT_VERSION, **about}).encode()}
    sink = pa.BufferOutputStream()
    options = {"compression": "zstd", "use_dictionary": False, "write_page_checksum": True, "store_schema": False}
    with pq.ParquetWriter(sink, table.schema, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(metadata)
    return sink.getvalue().to_pybytes()


@contextmanager
def _damage(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise KosacError("{name} is damaged or incomplete, and cannot be opened.", name=name) from error


def describe(source: Path | bytes, name: str) -> dict[str, Any] | None:
    """What the file says of itself, or None for Parquet from elsewhere."""
    with _damage(name):
        metadata = pq.read_metadata(pa.BufferReader(source) if isinstance(source, bytes) else source).metadata or {}
        about = json.loads(metadata[_KEY]) if _KEY in metadata else None
        newer = about and about["format_version"] > FORMAT_VERSION
    if about and newer:
        raise KosacError(
            "{name} has format version {found}, and this release reads up to {known}. Update KOSAC Explorer.",
            name=name,
            found=about["format_version"],
            known=FORMAT_VERSION,
        )
    return about


def _read(data: bytes, name: str, content: str) -> tuple[pa.Table, dict[str, Any]]:
    about = describe(data, name)
    if not about or about.get("content") != content:
        raise KosacError("{name} is not the kind of file that is needed here.", name=name)
    with _damage(name):
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        if file.metadata.num_rows > 10 * limits.ROWS:
            raise KosacError("{name} has more than {limit:,} rows. Split it up.", name=name, limit=10 * limits.ROWS)
        if content == "lexicon":  # the only kind that is uploaded
            check_unpacked(name, sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))
        return file.read(), about


def lexicon_bytes(lexicon: Lexicon) -> bytes:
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
        "analyser": asdict(base.analyser),
        "settings": base.settings and asdict(base.settings),
        "edits": [asdict(edit) for edit in lexicon.edits],
        **{name: getattr(base, name) for name in _PLAIN},
    }
    return _to_bytes(pa.table(columns), about)


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    with atomic(path) as file:
        file.write(lexicon_bytes(lexicon))


def read_lexicon(data: bytes, name: str) -> Lexicon:
    table, about = _read(data, name, "lexicon")
    with _damage(name):
        width = range(len(about["labels"]))

        def matrix(prefix: str) -> np.ndarray:
            return np.column_stack([table[f"{prefix}_{n}"].to_numpy() for n in width])

        seen = table["seen"][0].as_py() if len(table) else None
        base = Lexicon(
            table["entry"].combine_chunks(),
            tuple(about["labels"]),
            matrix("count"),
            matrix("weight") if "weight_0" in table.column_names else None,
            None if about["bias"] is None else np.array(about["bias"]),
            analyser=Analyser(**{**about["analyser"], "words": tuple(about["analyser"]["words"])}),
            settings=about["settings"] and Settings(**about["settings"]),
            seen=None if seen is None else np.frombuffer(seen, dtype="<u8"),
            pinned=table["pinned"].to_numpy() if "pinned" in table.column_names else None,
            **{name: about[name] for name in _PLAIN},
        )
        return with_edits(base, [Edit(**{**edit, "entries": tuple(edit["entries"])}) for edit in about["edits"]])


def corpus_bytes(corpus: Corpus) -> bytes:
    """The used rows, then the rows left out, which alone have a reason."""
    frame = pd.concat([pd.DataFrame({"text": corpus.texts, "label": corpus.labels}), corpus.left_out])
    types = {"row": "Int64", "text": "str", "label": "str", "reason": "str"}
    about = {
        "content": "corpus",
        "rows": len(corpus),
        "labels": corpus.label_counts,
        **{name: getattr(corpus, name) for name in ("language", "text_column", "label_column")},
    }
    return _to_bytes(pa.Table.from_pandas(frame[LEFT_OUT_COLUMNS].astype(types), preserve_index=False), about)


def read_saved_corpus(data: bytes, name: str, cache_dir: Path | None) -> Corpus:
    table, about = _read(data, name, "corpus")
    with _damage(name):
        used, left_out = table.slice(0, about["rows"]).to_pandas(), table.slice(about["rows"]).to_pandas()
        columns = about["text_column"], about["label_column"]
        return Corpus(used["text"], used["label"], about["language"], name, *columns, left_out, cache_dir)
