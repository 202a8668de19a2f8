"""Cells as the file holds them, and where in a grid of cells the header and the data begin."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa

from .. import limits
from ..messages import KosacError, Message
from .labels import is_label_word
from .names import is_known, role_of, unique

Row = list[str]
Test = Callable[[str], object]

HEAD_ROWS = 300
TITLE_ROWS = 20
PIECE_ROWS = 20_000
NUMERIC = re.compile(r"\s*[-+]?\.?\d[\d.,:/\-+TZeE ]*\s*")


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` holds every cell as a string. `typed` has the same shape, with Excel's or Parquet's own types."""

    frame: pd.DataFrame
    name: str = "table"
    has_header: bool = True
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    notes: list[Message] = field(default_factory=list)
    typed: pd.DataFrame | None = None


def check_size(name: str, rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise KosacError("{name} has more than {limit:,} rows. Split it up.", name=name, limit=limits.ROWS)
    if columns > limits.COLUMNS:
        raise KosacError(
            "{name} has more than {limit:,} columns. Keep those with the texts and labels, one text to a row.",
            name=name,
            limit=limits.COLUMNS,
        )


def to_frame(rows: Sequence[Row], names: list[str]) -> pd.DataFrame:
    cells = pa.array(rows, pa.list_(pa.large_string(), len(names))).flatten()
    starts = pd.RangeIndex(0, len(cells), len(names)).to_numpy()
    return pa.table([cells.take(starts + column) for column in range(len(names))], names=names).to_pandas()


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def column_tests(rows: Sequence[Row]) -> dict[int, Test]:
    """For each column of numbers, dates or labels, a test of whether a cell belongs in it."""
    tests: dict[int, Test] = {}
    for column, cells in enumerate(zip(*rows, strict=False)):
        values = Counter(cell.strip() for cell in filled(cells))
        total = values.total()
        if not total:
            continue
        if sum(count for value, count in values.items() if NUMERIC.fullmatch(value)) >= 0.8 * total:
            tests[column] = NUMERIC.fullmatch
        elif sum(count for value, count in values.items() if is_label_word(value)) >= 0.8 * total:
            tests[column] = is_label_word
        elif len(values) <= min(limits.LABELS, total / 2) and all(len(v) <= 20 and " " not in v for v in values):
            tests[column] = frozenset(values).__contains__
    return tests


def is_named(row: Row) -> bool:
    """Whether the row reads as column names, whatever lies below it."""
    cells = filled(row)
    if cells and role_of(cells[0]) == "entry" and cells[0].strip().lower() in ("ngram", "entry"):
        return True
    if any(len(cell) > 100 or NUMERIC.fullmatch(cell) for cell in cells):
        return False
    names = [cell for cell in cells if not is_label_word(cell) and cell.strip() not in ("좋아요", "싫어요")]
    if len(cells) == 1:
        return is_known(cells[0]) and bool(names) or bool(re.fullmatch(_COMPOUND, cells[0].strip()))
    known = sum(map(is_known, names))
    return known + sum(role_of(cell) is not None for cell in names) >= 2 + (len(names) < len(cells) and not known)


_COMPOUND = (
    r"(?i)(\w+_)?(review|comment|text|content)s?([_ ]?(text|content|body)s?)?|(\w+ ?)?(리뷰|댓글|후기) ?(내용|본문)"
)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    cells = filled(row)
    tests = column_tests(below)
    tested = [(row[column].strip(), test) for column, test in tests.items() if column < len(row)]
    fitting = [bool(test(cell)) for cell, test in tested if cell]
    if is_named(row):
        return not (fitting and all(fitting)) or role_of(cells[0]) == "entry" or sum(map(is_known, cells)) > 1
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))] and len(tests) < len(row):
        return True
    if not below or any(len(cell) > 100 for cell in cells):
        return False
    if len(row) == 1:
        korean = sum(not other[0].isascii() for other in below) >= 0.9 * len(below)
        return korean and bool(re.fullmatch(r"[A-Za-z_]+\d?|0", cells[0].strip())) and role_of(cells[0]) is not None
    if any(fitting) and sum(fitting) >= len(fitting) / 2:
        return False
    if any(cell and test is NUMERIC.fullmatch and not test(cell) for cell, test in tested):
        return not any(is_label_word(cell) or cell.upper() in ("NA", "NAN", "NULL") for cell, _ in tested)
    if any(test is is_label_word and cell for cell, test in tested):
        return all(len(cell) <= 40 for cell in cells)
    named = any(map(role_of, cells)) or all(" " not in cell.strip() for cell in cells)
    return len(cells) > 1 and named and all(len(cell) <= 20 for cell in cells) and not any(map(is_label_word, cells))


def find_header(rows: Sequence[Row], header: bool | None) -> tuple[int, bool]:
    """Among the first non-blank rows: how many are titles, and whether the next is a header."""
    if header is False or not rows:
        return 0, False
    widths = [len(filled(row)) for row in rows]
    usual = sorted(widths)[len(widths) * 2 // 3]
    full = Counter(map(len, rows)).most_common(1)[0][0]
    tests = column_tests([row for row in rows[len(rows) // 2 :] if len(row) == full])
    found = None
    for start, row in enumerate(rows[:TITLE_ROWS]):
        if widths[start] < min(2, usual):
            continue
        fits = [test(row[column].strip()) for column, test in tests.items() if column < len(row)]
        if is_named(row) and not (found is not None and fits and all(fits)):
            if usual == 1 and start > 3:
                break
            if _is_header(row, [other for other in rows[start + 1 :] if len(other) >= len(row)]):
                return start, True
        if found is None and widths[start] > usual / 2:
            found = start
        if fits and all(fits) and widths[start] >= usual and start > (found or 0):
            break
    start = found or 0
    if header or _is_header(rows[start], [row for row in rows[start + 1 :] if len(row) == len(rows[start])]):
        return start, True
    return 0, False


def column_names(head: Row | None, width: int) -> list[str]:
    return unique([*(head or []), *[""] * width][:width])


def skipped_notes(titles: int, blanks: int) -> list[Message]:
    notes = [Message("Title rows skipped above the header: {count:,}.", count=titles)] if titles else []
    return notes + ([Message("Blank rows skipped: {count:,}.", count=blanks)] if blanks else [])
