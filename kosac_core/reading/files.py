"""Open a path or an upload, tell its format from its contents, and hand it to that format's reader."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from charset_normalizer import from_bytes

from .. import limits
from ..corpus import as_array
from ..messages import KosacError, Message
from ..text import printable
from .delimited import read_delimited
from .excel import read_excel
from .records import is_json, read_json, unnest
from .table import PIECE_ROWS, Table, stack, typed_table

SAMPLE_BYTES = 8 * limits.MB
_GZIP, _PARQUET, _WORKBOOK = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMAT = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF....WEBP|\{\\rtf|SQLite format", re.DOTALL)
_MARKUP = re.compile(r"(?i)\s*<(!doctype|html|\?xml|table|meta|head)\b")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_GUESSED = ["utf_8", "cp949", "utf_16"]  # not CP1252, in which a damaged file would pass
_SUPERSETS = {"utf-8": "utf-8-sig", "euc_kr": "cp949"}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


Source = str | Path | Upload


def file_name(source: Source) -> str:
    """The name to show: no folders, no `.gz`, and Hangul composed."""
    name = source.name if isinstance(source, Upload) else str(source)
    name = unicodedata.normalize("NFC", printable(re.split(r"[/\\]", name.rstrip("/\\"))[-1]))
    return re.sub(r"(?i)\.gz$", "", name)


@contextmanager
def _opened(source: Source, *, limited: bool) -> Iterator[Any]:
    """The file's bytes, unpacked if it is gzip. Failures to read them become messages."""
    name = file_name(source)
    try:
        with io.BytesIO(source.data) if isinstance(source, Upload) else Path(source).open("rb") as opened:
            file: Any = opened if opened.seekable() else io.BytesIO(opened.read(limits.FILE_BYTES + 1))  # a pipe
            packed = file.read(2) == _GZIP
            if limited and file.seek(0, io.SEEK_END) > limits.FILE_BYTES:
                raise KosacError(
                    "{name} is larger than {limit:,} MB. Split it into smaller files.",
                    name=name,
                    limit=limits.FILE_BYTES // limits.MB,
                )
            file.seek(0)
            if packed:
                file = gzip.GzipFile(fileobj=file)
                limits.check_unpacked(name, file.seek(limits.UNPACKED_BYTES + 1) if limited else 0)
                file.seek(0)
            yield file
    except FileNotFoundError:
        raise KosacError("There is no file {name}. Check its name and folder.", name=name) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise _damaged(name) from None
    except OSError:
        raise KosacError(
            "{name} cannot be opened. Choose a file, not a folder, and close it if it is open in Excel.", name=name
        ) from None


def read_bytes(source: Source) -> Upload:
    """The file's name and contents, unpacked if it is gzip."""
    with _opened(source, limited=True) as file:
        return Upload(file_name(source), file.read())


def guess_encoding(data: bytes) -> str | None:
    """The first encoding in which every byte is valid. The library's test of tidiness is off: reviews fail it."""
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_GUESSED, preemptive_behaviour=False
    ).best()
    return match.encoding if match else None


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise KosacError(
            "There is no encoding {encoding}. The usual ones are utf-8, cp949, utf-16 and cp1252.", encoding=encoding
        ) from None
    return _SUPERSETS.get(codecs.lookup(encoding).name, encoding)


def _damaged(name: str) -> KosacError:
    return KosacError("{name} is damaged or incomplete. Save or download it again.", name=name)


def _not_text(name: str) -> KosacError:
    return KosacError(
        "{name} is not text in a known encoding. It may be Western, or an export may have cut a character in half. "
        "Choose its encoding under Reading options or with --encoding: cp949 for a CSV from Korean Excel, "
        "cp1252 for English from abroad, otherwise usually utf-8. Damaged characters are then marked and counted.",
        name=name,
    )


def _not_a_table(name: str) -> KosacError:
    return KosacError(
        "{name} is not a table or plain text: it may be a picture, a PDF or a web page. "
        "If Excel opens it, save it there as .xlsx.",
        name=name,
    )


def _read_text(
    file: Any, name: str, header: bool | None, encoding: str | None, comments: bool, limited: bool
) -> Iterator[Table]:
    sample = file.read(-1 if limited else SAMPLE_BYTES)
    if not limited and len(sample) == SAMPLE_BYTES:  # end on a whole character
        zero = b"\0" if sample.startswith(codecs.BOM_UTF16_LE) else b""
        sample = sample[: max(sample.rfind(b"\n" + zero), sample.rfind(b"\r" + zero)) + 1 + len(zero)]
    if _OTHER_FORMAT.match(sample):
        raise _not_a_table(name)
    if not (chosen := encoding or guess_encoding(sample)):
        raise _not_text(name)
    start = sample[:100_000].decode(_codec(chosen), "replace")
    del sample
    if start.count("\ufffd") > 3 + len(re.findall("[^\0-\x7f]", start)) / 4 and encoding:
        raise KosacError("{name} is not text in {encoding}. Choose another encoding.", name=name, encoding=encoding)
    if _MARKUP.match(start) or len(_CONTROL.findall(start)) > 5 + len(start) / 25:
        raise _not_a_table(name)
    # A lone CR ends lines only in a file that mostly uses it. Elsewhere it is part of a text.
    old_mac = len(re.findall(r"\r(?![\r\n])", start)) > start.count("\n") / 2
    file.seek(0)
    text = io.TextIOWrapper(file, _codec(chosen), "replace" if encoding else "strict", None if old_mac else "\n")
    quoted_lines = name == "pasted.txt" or not name.lower().endswith(".txt") or "16" in chosen
    if is_json(start, name):
        pieces = read_json(text, start, name, header)
    else:
        pieces = read_delimited(text, name, header, quoted_lines=quoted_lines, comments=comments)
    damaged = 0
    try:
        for table in pieces:
            if encoding and len(table.frame):
                damaged += table.frame.apply(lambda cells: cells.str.contains("\ufffd")).any(axis=1).sum()
            note = Message("Rows with damaged characters, marked \ufffd: {count:,}.", count=damaged)
            yield replace(table, notes=[*table.notes, note]) if damaged else table
    except UnicodeError:
        raise _not_text(name) from None


def _read_parquet(file: Any, name: str, limited: bool) -> Iterator[Table]:
    try:
        parquet = pq.ParquetFile(file)
        meta, size = parquet.metadata, 0
        limits.check_size(name, meta.num_rows if limited else 0, meta.num_columns)
        if limited:
            limits.check_unpacked(name, sum(meta.row_group(at).total_byte_size for at in range(meta.num_row_groups)))
        for batch in parquet.iter_batches(PIECE_ROWS // 4):
            size += batch.nbytes if limited else 0
            limits.check_unpacked(name, size)
            columns = pd.concat(map(_parquet_column, batch.columns), axis=1).set_axis(batch.schema.names, axis=1)
            yield typed_table(unnest(columns, name))
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise _damaged(name) from None


def _parquet_column(column: pa.Array) -> pd.Series:
    if pa.types.is_nested(column.type) or "binary" in str(column.type):
        return pd.Series(column.to_pylist(), dtype=object)
    return column.to_pandas(types_mapper=pd.ArrowDtype)


def read_pieces(
    source: Source,
    *,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    comments: bool = False,
    limited: bool = True,
) -> Iterator[Table]:
    """The file's table in pieces, of which the last has the notes for all. `limited` applies the limits on size."""
    name, rows = file_name(source), 0
    with _opened(source, limited=limited) as file:
        signature = file.read(4)
        file.seek(0)
        if signature in _WORKBOOK:
            pieces = iter([read_excel(file, name, sheet, header)])
        elif signature == _PARQUET:
            pieces = _read_parquet(file, name, limited)
        else:
            pieces = _read_text(file, name, header, encoding, comments, limited)
        for table in pieces:
            rows += len(table.frame)
            limits.check_size(name, rows if limited else 0, table.frame.shape[1])
            yield replace(table, name=PurePath(name).stem)
    if not rows:
        raise KosacError("{name} has no rows of data. Check that it is the right file and sheet.", name=name)


def read_table(source: Source | pd.DataFrame, **options: Any) -> Table:
    """Every data row of a file. `sheet`, `header` and `encoding` overrule the guesses."""
    if isinstance(source, pd.DataFrame):
        if source.empty:
            raise KosacError("The DataFrame is empty.")
        return typed_table(source, has_header=not isinstance(source.columns, pd.RangeIndex))
    tables = list(read_pieces(source, **options))
    whole = replace(
        tables[-1],
        frame=stack([table.frame for table in tables]),
        typed=None if tables[0].typed is None else pd.concat([table.typed for table in tables], ignore_index=True),
        headings={name: heading for table in tables for name, heading in table.headings.items()},
    )
    del tables  # room for each column to be gathered into one block
    for column, cells in whole.frame.items():
        whole.frame[column] = pd.Series(as_array(cells), dtype="str")
    return whole
