"""Tables as files that Excel opens with intact Korean, and in which no text runs as a formula."""

import datetime
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..messages import KosacError
from ..text import printable, unique_names

EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767
# Text that already begins with apostrophes gets one more, so that `unguard` can always undo it.
_FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"
_NUMBER = r"-\d+(?:\.\d+)?"


def guard(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run. A plain negative number is left as it is."""
    risky = cells.str.match(_FORMULA, na=False) & ~cells.str.fullmatch(_NUMBER, na=False)
    return cells.mask(risky, "'" + cells) if risky.any() else cells


def unguard(cells: pd.Series) -> pd.Series:
    guarded = cells.str.match(f"'{_FORMULA}", na=False) & ~cells.str.fullmatch(f"'{_NUMBER}", na=False)
    return cells.mask(guarded, cells.str[1:])


def cell_text(value: Any) -> str:
    """Any cell as text. A list or an object is written as JSON."""
    if isinstance(value, str):
        return value if value.isascii() else printable(value)
    if isinstance(value, list | dict):
        return printable(json.dumps(value, ensure_ascii=False, default=_json_value))
    if pd.isna(value) is True:
        return ""
    return str(value).upper() if isinstance(value, bool) else str(value)


def _json_value(value: Any) -> Any:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _rows(frame: pd.DataFrame) -> list[list[Any]]:
    """Python's own values, with None for whatever is missing."""
    return frame.astype(object).where(frame.notna().to_numpy(), None).to_numpy().tolist()


def csv_bytes(frame: pd.DataFrame, *, separator: str = ",") -> bytes:
    texts = (cells.map(cell_text).astype("str") if cells.dtype == object else cells for _, cells in frame.items())
    columns = [guard(cells.astype("str")) if pd.api.types.is_string_dtype(cells.dtype) else cells for cells in texts]
    header = guard(pd.Series(frame.columns, dtype="str")).tolist()
    text = pd.concat(columns, axis=1).to_csv(index=False, header=header, sep=separator, lineterminator="\r\n")
    return text.encode("utf-8-sig", "replace")


def _fits_cell(text: str) -> bool:
    """Excel counts in UTF-16, where an emoji is two characters."""
    return len(text) <= EXCEL_CELL // 2 or len(text.encode("utf-16-le")) <= 2 * EXCEL_CELL


def fits_excel(frame: pd.DataFrame) -> bool:
    if len(frame) >= EXCEL_ROWS:
        return False
    texts = (cells.astype("str") for _, cells in frame.items() if pd.api.types.is_string_dtype(cells.dtype))
    return all(_fits_cell(text) for cells in texts for text in cells[cells.str.len() > EXCEL_CELL // 2])


@contextmanager
def workbook() -> Iterator[tuple[Any, io.BytesIO]]:
    """An XlsxWriter workbook, and the buffer that holds it afterwards. Its rows wait in temporary files."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    buffer = io.BytesIO()
    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    try:
        with xlsxwriter.Workbook(buffer, options) as book:
            yield book, buffer
    except (OSError, FileCreateError) as error:
        raise KosacError(
            "The workbook could not be made, as there is no room for its temporary files ({cause}). "
            "Free some disk space, or choose CSV.",
            cause=str(error).partition(": ")[0],
        ) from error


def write_sheet(book: Any, title: str, frame: pd.DataFrame) -> Any:
    """Add a sheet on which numbers, booleans and dates keep their types, and all else is text."""
    if len(frame) >= EXCEL_ROWS:
        raise KosacError("Excel holds at most {limit:,} rows. Choose CSV or Parquet.", limit=EXCEL_ROWS - 1)
    formats = ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")
    day, moment, clock = (book.add_format({"num_format": format}) for format in formats)
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, (name, cells) in enumerate(frame.items()):
        sheet.set_column(column, column, min(60, 12 + max((len(str(cell)) for cell in cells[:50]), default=0)))
        if name != "":
            sheet.write_string(0, column, str(name), bold)
    for row, cells in enumerate(_rows(frame), 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, int | float | Decimal) and -1e15 < cell < 1e15:  # Excel keeps 15 digits
                sheet.write(row, column, cell)
            elif isinstance(cell, datetime.date) and cell.year >= 1900:
                timed = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                sheet.write_datetime(row, column, cell, moment if timed else day)
            elif isinstance(cell, datetime.time | datetime.timedelta):
                sheet.write_datetime(row, column, cell, clock)
            elif not _fits_cell(text := cell_text(cell)):
                raise KosacError(
                    "An Excel cell holds at most {limit:,} characters. Choose CSV or Parquet.", limit=EXCEL_CELL
                )
            elif text:
                sheet.write_string(row, column, text)
    return sheet


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    with workbook() as (book, buffer):
        for title, frame in sheets.items():
            write_sheet(book, title, frame)
    return buffer.getvalue()


def _field_names(frame: pd.DataFrame) -> list[str]:
    """JSON and Parquet cannot hold two columns of one name."""
    names = [str(name) for name in frame.columns]
    return names if len(set(names)) == len(names) else unique_names(names)


def _parquet_column(cells: pd.Series) -> Any:
    try:
        column = pa.array(cells, from_pandas=True)
        if "struct<>" not in str(column.type):
            return column
    except (pa.ArrowException, OverflowError, UnicodeError):
        pass
    return pa.array(
        [*map(cell_text, cells)], pa.string(), mask=cells.isna().to_numpy()
    )  # no one Parquet type holds them


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """A table in the format that a file name's ending asks for."""
    match suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            return csv_bytes(frame, separator="," if suffix.lower() == ".csv" else "\t")
        case ".xlsx":
            return excel_bytes({"results": frame})
        case ".parquet":
            buffer = io.BytesIO()
            pq.write_table(
                pa.table([_parquet_column(cells) for _, cells in frame.items()], _field_names(frame)), buffer
            )
            return buffer.getvalue()
        case ".json" | ".jsonl":
            names, encode = _field_names(frame), json.JSONEncoder(ensure_ascii=False, default=_json_value).encode
            lines = [encode(dict(zip(names, row, strict=True))) for row in _rows(frame)]
            text = "\n".join(lines) if suffix.lower() == ".jsonl" else "[" + ",\n".join(lines) + "]"
            return f"{text}\n".encode(errors="backslashreplace")
    raise KosacError("End the file name with .csv, .tsv, .xlsx, .parquet, .json or .jsonl.")
