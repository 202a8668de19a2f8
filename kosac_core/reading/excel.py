"""Workbooks: .xlsx, .xls, .xlsb and .ods."""

import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any, BinaryIO

import python_calamine as calamine

from .. import limits
from ..formats.sheets import cell_text
from ..messages import KosacError, Message
from .headers import HEAD_ROWS, grid_table, is_named
from .names import match_name
from .table import Table, filled

_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def _check_archive(file: BinaryIO, name: str) -> None:
    """Calamine fills in the whole rectangle up to a sheet's farthest cell, so measure that first."""
    with zipfile.ZipFile(file) as archive:
        limits.check_unpacked(name, sum(member.file_size for member in archive.infolist()))
        for member in filter(re.compile(r"worksheets/[^/]+\.xml$").search, archive.namelist()):
            rows, columns, tail = 0, {b"A"}, b""
            with archive.open(member) as sheet:
                while block := sheet.read(1 << 22):
                    if found := _CELL.findall(tail + block):
                        rows = max(rows, int(found[-1][1]))
                        columns |= {letters for letters, _ in found}
                    tail = block[-200:]
            width = max(sum((letter - 64) * 26**n for n, letter in enumerate(each[::-1])) for each in columns)
            limits.check_size(name, rows, width, limits.SHEET_CELLS)


def _amount_of_text(sheet: Any) -> float:
    """Roughly how much text a sheet holds. It counts for more under a header."""
    rows = sheet.to_python(nrows=HEAD_ROWS) if sheet.start else []
    characters = sum(len(cell) for cell in {cell for row in rows for cell in row if isinstance(cell, str)})
    named = any(len(filled(row)) > 1 and is_named(row) for row in ([*map(cell_text, row)] for row in rows[:10]))
    return characters * (3 if named else 1) * sheet.height / max(1, len(rows))


def _grid(sheet: Any, merged: list[Any]) -> list[list[Any]]:
    """The sheet's values. Cells that are merged downwards give their value to each row."""
    if not sheet.start:
        return []
    grid = [
        [int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18 else cell for cell in row]
        for row in sheet.to_python(empty_as_none=True)
    ]
    top, left = sheet.start
    for (first, column), (last, _) in merged:
        if top <= first < top + len(grid) and left <= column < left + sheet.width:
            for row in grid[first - top + 1 : last - top + 1]:
                if any(cell is not None for cell in row):
                    row[column - left] = grid[first - top][column - left]
    return grid


def _load(file: BinaryIO, name: str, wanted: str | None) -> tuple[list[str], str, list[list[Any]]]:
    start = file.read(100)
    has_merges = b"opendocument" not in start and not name.lower().endswith(".ods")  # calamine reads none from .ods
    if start.startswith(b"PK"):
        _check_archive(file, name)
    file.seek(0)
    book = calamine.CalamineWorkbook.from_filelike(file)
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets = [sheet.name for sheet in found]
    shown = [sheet.name for sheet in found if sheet.visible == calamine.SheetVisibleEnum.Visible] or sheets
    if wanted is not None:
        chosen = match_name(wanted, sheets)
    elif len(shown) == 1:
        chosen = shown[0]
    else:
        chosen = max(shown, key=lambda sheet: _amount_of_text(book.get_sheet_by_name(sheet, load_merged_cells=False)))
    if chosen is None:
        raise KosacError(
            "{name} has no sheet {sheet}. Its sheets are: {sheets}.", name=name, sheet=wanted, sheets=", ".join(sheets)
        )
    sheet = book.get_sheet_by_name(chosen, load_merged_cells=has_merges)
    limits.check_size(name, sheet.height - 1, sheet.width)
    return sheets, chosen, _grid(sheet, sheet.merged_cell_ranges if has_merges else [])


def read_excel(file: BinaryIO, name: str, wanted: str | None, header: bool | None) -> Table:
    try:
        sheets, sheet, grid = _load(file, name, wanted)
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise KosacError(
            "{name} is not a workbook that can be read: it may be damaged, locked with a password, a ZIP archive or "
            "another kind of document. Open it in Excel and save it as .xlsx without a password.",
            name=name,
        ) from None
    except BaseException as error:  # a panic in Rust is no Exception, and its class cannot be imported
        if type(error).__name__ not in ("PanicException", "OverflowError"):
            raise
        raise KosacError(
            "{name} has a cell that cannot be read, most likely a huge number formatted as a date or time, which "
            "Excel shows as ####. Set that column's format to General, or save the sheet as CSV.",
            name=name,
        ) from None
    table = grid_table(grid, header)
    others = ", ".join(other for other in sheets if other != sheet)
    note = Message("Read the sheet {sheet}. Not read: {others}.", sheet=sheet, others=others)
    return replace(table, sheets=sheets, sheet=sheet, notes=[*table.notes, note] if others else table.notes)
