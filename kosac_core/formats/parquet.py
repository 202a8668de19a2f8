"""The product's own Parquet files: a table, with its description and format version in the metadata."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .. import limits
from ..disk import retry_if_locked
from ..limits import check_unpacked
from ..messages import KosacError

FORMAT_VERSION = 2
_KEY = b"kosac"


def parquet_bytes(table: pa.Table, about: dict[str, Any]) -> bytes:
    metadata = {_KEY: json.dumps({"format_version": FORMAT_VERSION, **about}).encode()}
    sink = pa.BufferOutputStream()
    options = {"compression": "zstd", "use_dictionary": False, "write_page_checksum": True, "store_schema": False}
    with pq.ParquetWriter(sink, table.schema, **options) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(metadata)
    return sink.getvalue().to_pybytes()


def _thrift_string(text: bytes) -> bytes:
    """As the footer holds it: the length, seven bits to a byte from the lowest, and then the text."""
    size, length = len(text), bytearray()
    while size >= 128:
        size, low = divmod(size, 128)
        length.append(low + 128)
    return bytes([*length, size]) + text


def with_description(data: bytes, changes: dict[str, Any]) -> bytes:
    """The same file with these fields of its description changed. Only the footer is written again.

    A Parquet file ends with its footer, the footer's length in four bytes, and `PAR1`. Nothing points into the footer.
    """
    old = pq.read_metadata(pa.BufferReader(data)).metadata[_KEY]
    new = json.dumps(json.loads(old) | changes | {"format_version": FORMAT_VERSION}).encode()
    footer_start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    footer = data[footer_start:-8].replace(_thrift_string(old), _thrift_string(new))
    return b"".join([memoryview(data)[:footer_start], footer, len(footer).to_bytes(4, "little"), b"PAR1"])


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise KosacError("{name} is damaged or incomplete, and cannot be opened.", name=name) from error


def describe(source: Path | bytes, name: str) -> dict[str, Any] | None:
    """What the file says of itself, or None for Parquet from elsewhere."""
    file = pa.BufferReader(source) if isinstance(source, bytes) else retry_if_locked(lambda: source.open("rb"))
    with file, reporting_damage(name):
        metadata = pq.read_metadata(file).metadata or {}
        about = json.loads(metadata[_KEY]) if _KEY in metadata else None
        if about:
            limits.check_version(name, about["format_version"], FORMAT_VERSION)
    return about


def read_parquet(data: bytes, name: str, content: str) -> tuple[pa.Table, dict[str, Any]]:
    about = describe(data, name)
    if not about or about.get("content") != content:
        raise KosacError("{name} is not the kind of file that is needed here.", name=name)
    with reporting_damage(name):
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        if file.metadata.num_rows > 10 * limits.ROWS:
            raise KosacError("{name} has more than {limit:,} rows. Split it up.", name=name, limit=10 * limits.ROWS)
        if content == "lexicon":  # the only kind that is uploaded
            check_unpacked(name, sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))
        return file.read(), about
