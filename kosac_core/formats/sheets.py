"""Tables as files that Excel opens with intact Korean, and in which no text runs as a formula."""

import datetime
import io
from collections.abc import Mapping

import pandas as pd

from ..messages import KosacError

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


def csv_bytes(frame: pd.DataFrame, *, separator: str = ",") -> bytes:
    columns = [
        guard(cells.astype("str")) if pd.api.types.is_string_dtype(cells.dtype) else cells for _, cells in frame.items()
    ]
    header = guard(pd.Series(frame.columns, dtype="str")).tolist()
    text = pd.concat(columns, axis=1).to_csv(index=False, header=header, sep=separator, lineterminator="\r\n")
    return text.encode("utf-8-sig", "replace")


def excel_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    options = {"constant_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(buffer, options) as book:
        styles = {"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"}
        bold, day, moment = map(book.add_format, styles)
        for title, frame in sheets.items():
            if len(frame) >= EXCEL_ROWS:
                raise KosacError("Excel holds at most {limit:,} rows. Choose CSV or Parquet.", limit=EXCEL_ROWS - 1)
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, (name, cells) in enumerate(frame.items()):
                sheet.set_column(column, column, min(60, 12 + max((len(str(cell)) for cell in cells[:50]), default=0)))
                sheet.write_string(0, column, str(name), bold)
            for row, cells in enumerate(frame.astype(object).where(frame.notna(), None).to_numpy().tolist(), 1):
                for column, cell in enumerate(cells):
                    if isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel keeps 15 digits
                        sheet.write(row, column, cell)
                    elif isinstance(cell, datetime.date):
                        timed = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                        sheet.write_datetime(row, column, cell, moment if timed else day)
                    elif cell is not None and cell != "" and sheet.write_string(row, column, str(cell)):
                        raise KosacError(
                            "An Excel cell holds at most {limit:,} characters. Choose CSV or Parquet.",
                            limit=EXCEL_CELL,
                        )
    return buffer.getvalue()


def table_bytes(frame: pd.DataFrame, suffix: str) -> bytes:
    """A table in the format that a file name's ending asks for."""
    match suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            return csv_bytes(frame, separator="," if suffix.lower() == ".csv" else "\t")
        case ".xlsx":
            return excel_bytes({"results": frame})
        case ".parquet":
            mixed = {
                name: "str" for name, cells in frame.items() if pd.api.types.infer_dtype(cells).startswith("mixed")
            }
            return frame.astype(mixed).to_parquet(index=False)
        case ".json" | ".jsonl":
            return frame.to_json(
                orient="records", lines=suffix.lower() == ".jsonl", force_ascii=False, date_format="iso"
            ).encode()
    raise KosacError("End the file name with .csv, .tsv, .xlsx, .parquet, .json or .jsonl.")
