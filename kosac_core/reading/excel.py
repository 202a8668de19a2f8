"""Workbooks: .xlsx, .xls, .xlsb and .ods."""

import datetime
import io
import re
import zipfile
import zlib
from pathlib import PurePath
from typing import Any

import pandas as pd

from ..messages import KosacError, Message
from .headers import HEAD_ROWS, find_header, is_named
from .names import match_name
from .source import Upload, check_unpacked
from .table import Table, check_size, column_names, filled, skipped_notes, to_frame

SHEET_CELLS = 40_000_000
_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def _check_archive(upload: Upload) -> None:
    """Calamine fills in the whole rectangle up to a sheet's farthest cell, so measure that first."""
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        check_unpacked(upload.name, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            if not re.search(r"worksheets/[^/]+\.xml$", member):
                continue
            rows, columns, tail = 0, 0, b""
            with archive.open(member) as file:
                while block := file.read(1 << 22):
                    if found := _CELL.findall(tail + block):
                        rows = max(rows, int(found[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
                    tail = block[-200:]
            check_size(upload.name, rows, columns, SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18:
        return int(cell)
    return None if cell == "" else cell


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(_value(cell))


def _promise(sheet: Any) -> tuple[bool, float]:
    """Whether a sheet looks like a table of texts, and roughly how much text it holds."""
    rows = sheet.to_python(nrows=HEAD_ROWS) if sheet.start else []
    words = sum(len(cell) for cell in {cell for row in rows for cell in row if isinstance(cell, str)})
    named = any(len(filled(row)) > 1 and is_named(row) for row in ([*map(_text, row)] for row in rows[:10]))
    return bool(words), words * (3 if named else 1) * sheet.height / max(1, len(rows))


def _choose(book: Any, sheets: list[str], wanted: str | None, name: str) -> str:
    if wanted is None:
        hidden = {sheet.name for sheet in book.sheets_metadata if not str(sheet.visible).endswith(".Visible")}
        shown = [sheet for sheet in sheets if sheet not in hidden] or sheets
        return (
            shown[0]
            if len(shown) == 1
            else max(shown, key=lambda sheet: _promise(book.get_sheet_by_name(sheet, load_merged_cells=False)))
        )
    if found := match_name(wanted, sheets):
        return found
    raise KosacError(
        "{name} has no sheet {sheet}. Its sheets are: {sheets}.", name=name, sheet=wanted, sheets=", ".join(sheets)
    )


def _load(upload: Upload, wanted: str | None) -> tuple[list[str], str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        if upload.data.startswith(b"PK"):
            _check_archive(upload)
        book = CalamineWorkbook.from_filelike(io.BytesIO(upload.data))
        sheets = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        name = _choose(book, sheets, wanted, upload.name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_size(upload.name, sheet.height - 1, sheet.width)
        return sheets, name, sheet.to_python() if sheet.start else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise KosacError(
            "{name} is not a workbook that can be read: it may be damaged, locked with a password, a ZIP archive or "
            "another kind of document. Open it in Excel and save it as .xlsx without a password.",
            name=upload.name,
        ) from None


def read_excel(upload: Upload, wanted: str | None, header: bool | None) -> Table:
    sheets, sheet, grid = _load(upload, wanted)
    cells = [row for row in grid if any(not isinstance(cell, str) or cell.strip() for cell in row)]
    rows = [[*map(_text, row)] for row in cells]
    titles, named = find_header(rows[:HEAD_ROWS], header)
    names = column_names(rows[titles] if named else None, len(rows[0]) if rows else 1)
    typed = pd.DataFrame([[*map(_value, row)] for row in cells[titles + named :]], columns=names, dtype=object)
    notes = skipped_notes(titles, len(grid) - len(cells))
    if others := [other for other in sheets if other != sheet]:
        notes.append(Message("Read the sheet {sheet}. Not read: {others}.", sheet=sheet, others=", ".join(others)))
    frame = to_frame(rows[titles + named :], names)
    return Table(frame, PurePath(upload.name).stem, named, sheets, sheet, notes, typed.convert_dtypes())
