"""Tell a file's format from its contents and hand it to that format's reader."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import limits
from ..corpus import as_array
from ..messages import KosacError
from .delimited import read_delimited
from .excel import read_excel
from .parquet import PARQUET, read_parquet
from .records import is_json_lines, read_json, read_json_lines
from .source import Source, encoding_of, not_text, read_bytes
from .table import Table, check_size

WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMAT = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF....WEBP|\{\\rtf|SQLite format", re.DOTALL)
_MARKUP = re.compile(r"(?i)\s*<(!doctype|html|\?xml|table|meta|head)\b")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\n]*"\s*,')
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_PEEK = 100_000


def _lines(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    longest = 200 * limits.TEXT_CHARS
    while line := text.readline(longest):
        if len(line) == longest:
            raise KosacError("{name} has a line that is far too long. Put one text on each line.", name=name)
        yield line


def read_text(
    file: Any, sample: bytes, name: str, header: bool | None, *, whole: Callable[[], Table] | None = None
) -> Iterator[Table]:
    """The pieces of a text file. `sample` is all of it or its first lines; `whole` reads what cannot come in pieces."""
    if _OTHER_FORMAT.match(sample):
        raise _not_a_table(name)
    encoding = encoding_of(sample)
    start = sample[:_PEEK].decode(encoding, "ignore")
    if _MARKUP.match(start) or len(_CONTROL.findall(start)) > 5 + len(start) / 25:
        raise _not_a_table(name)
    # A lone CR ends lines only in a file that mostly uses it. Elsewhere it is part of a text.
    old_mac = len(re.findall(r"\r(?![\r\n])", start)) > start.count("\n") / 2
    text = io.TextIOWrapper(file, encoding, newline="" if old_mac else "\n")
    first = [line for line in start.split("\n", 50) if line.strip()]
    try:
        if is_json_lines(first) or name.lower().endswith((".jsonl", ".ndjson")) and start.lstrip().startswith("{"):
            yield from read_json_lines(_lines(text, name), name)
        elif _JSON.match(start) or name.lower().endswith(".json") and start.strip():
            yield whole() if whole else read_json(text.read(), name, header)
        else:
            yield from read_delimited(_lines(text, name), name, header, from_excel=encoding == "utf_16")
    except UnicodeError:
        raise not_text() from None


def _not_a_table(name: str) -> KosacError:
    return KosacError(
        "{name} is not a table or plain text: it may be a picture, a PDF or a web page. "
        "If Excel opens it, save it there as .xlsx.",
        name=name,
    )


def no_rows(name: str) -> KosacError:
    return KosacError("{name} has no rows of data. Check that it is the right file and sheet.", name=name)


def stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
    frame = pd.concat(frames, ignore_index=True)
    return frame if all(part.shape[1] == frame.shape[1] for part in frames) else frame.fillna("").astype("str")


def read_table(source: Source, *, sheet: str | None = None, header: bool | None = None) -> Table:
    """Every data row of a file. `header` overrules the guess whether the first row names the columns."""
    upload = read_bytes(source)
    name, data = upload.name, upload.data
    if data.startswith(WORKBOOK):
        pieces = iter([read_excel(upload, sheet, header)])
    elif data.startswith(PARQUET):
        pieces = read_parquet(io.BytesIO(data), name, limited=True)
    else:
        pieces = read_text(io.BytesIO(data), data, name, header)
    tables, rows = [], 0
    for table in pieces:
        tables.append(table)
        rows += len(table.frame)
        check_size(name, rows, table.frame.shape[1])
    if not rows:
        raise no_rows(name)
    typed = [table.typed for table in tables if table.typed is not None]
    whole = replace(tables[-1], frame=stack([table.frame for table in tables]), typed=stack(typed) if typed else None)
    del upload, data, tables  # room for each column to be gathered into one block
    for column, cells in whole.frame.items():
        whole.frame[column] = pd.Series(as_array(cells), dtype="str")
    return whole
