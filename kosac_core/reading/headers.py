"""Where in a grid of cells the titles end, and whether the next row names the columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from .. import limits
from ..labels.values import NEG, POS, is_flag, is_label_word, is_missing, label_in_name
from .names import is_known, is_question, is_request, role_of
from .table import Row, Table, filled, skipped_notes, typed_table, value_text

Test = Callable[[str], object]

HEAD_ROWS = 300
TITLE_ROWS = 20

_is_numeric = re.compile(r"[-+]?\.?\d[\d.,:/\-+TZeE ]*+|\d[\d./\- ]+(오[전후] )?\d+:\d\d.{0,16}").fullmatch
_SPOKEN = re.compile(r"(요|니다|[았었했좋없있]다|[!~ㄱ-ㅣ]|\.\.)\W*$")
_TEXT_NAME = re.compile(
    r"(?i)(\w+_)?(review|comment|text|content)s?([_ ]?(text|content|body)s?)?"
    r"|((고객|상품|영화|구매|사용자?) ?)?(리뷰|댓글|후기)[ _]?(내용|본문|텍스트)?"
)


def column_tests(rows: Sequence[Row]) -> dict[int, Test]:
    """For each column of numbers, dates or labels, a test of whether a stripped cell belongs in it."""
    tests: dict[int, Test] = {}
    for column, cells in enumerate(zip(*rows, strict=False)):
        values = Counter(cell.strip() for cell in filled(cells))
        total = values.total()
        for test in (_is_numeric, is_label_word, is_flag):
            if total and sum(count for value, count in values.items() if test(value)) >= 0.8 * total:
                tests[column] = test
                break
        else:
            if 0 < len(values) <= min(limits.LABELS, total / 2) and all(map(_is_code, values)):
                tests[column] = frozenset(values).__contains__
    return tests


def _is_code(cell: str) -> bool:
    return len(cell) <= 20 and " " not in cell and not _SPOKEN.search(cell)


def _is_name(cell: str) -> bool:
    short = len(cell) <= 40 and cell.partition("(")[0].count(" ") <= 3
    return short and not _SPOKEN.search(cell) and not is_label_word(cell)


def is_named(row: Row) -> bool:
    """Whether the row reads as column names, whatever lies below it."""
    cells = [cell.strip() for cell in filled(row)]
    if cells and cells[0].lower() in ("ngram", "entry"):
        return True
    polar = {POS, NEG} <= {label_in_name(cell) for cell in cells if len(cell) <= 30 and not _SPOKEN.search(cell)}
    if (polar or len(cells) > 1 and all(map(is_label_word, cells))) and not any(map(_is_numeric, cells)):
        return True
    questions = list(filter(is_question, cells))
    names = [cell for cell in cells if _is_name(cell) or cell in questions]
    if len(names) == len(cells) and not any(map(_is_numeric, cells)) and (questions[1:] or any(map(is_request, cells))):
        return len(cells) > 1 or bool(role_of(cells[0]))
    if any(len(cell) > 200 for cell in cells) or any(map(_is_numeric, cells)) and sum(map(is_known, names)) < 2:
        return False
    if len(cells) == 1 and names:
        return is_known(names[0]) and role_of(names[0]) in ("text", "entry") or bool(_TEXT_NAME.fullmatch(names[0]))
    if any(map(is_known, names)):
        return len(names) >= len(cells) / 2
    return len(names) == len(cells) and sum(role_of(name) is not None for name in names) >= 2


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    cells = [cell.strip() for cell in filled(row)]
    tests = column_tests([other for other in below if len(other) == len(row)])
    tested = [(cell, test) for column, test in tests.items() if (cell := row[column].strip())]
    fitting = sum(bool(test(cell)) for cell, test in tested)
    if is_named(row):
        return not tested or fitting < len(tested) or role_of(cells[0]) == "entry" or sum(map(is_known, cells)) > 1
    if len(cells) > 1 and cells == [str(number) for number in range(len(cells))] and len(tests) < len(row):
        return bool(below)
    if not below or any(len(cell) > 200 for cell in cells):
        return False
    if len(row) == 1:
        korean = sum(not other[0].isascii() for other in below) >= 0.9 * len(below)
        return korean and (cells == ["0"] or cells[0].isascii() and _is_code(cells[0]) and bool(role_of(cells[0])))
    if fitting and fitting >= len(tested) / 2:
        return False
    misfits = [cell for cell, test in tested if test in (_is_numeric, is_label_word, is_flag) and not test(cell)]
    if misfits:
        return not any(is_label_word(cell) or is_missing(cell) or _is_numeric(cell) for cell in misfits)
    if len(cells) < 2 or not all(map(_is_name, cells)) or any(map(_is_numeric, cells)):
        return False
    return any(map(role_of, cells)) or all(map(_is_code, cells)) and (bool(tested) or "".join(cells).isascii())


def find_header(rows: Sequence[Row], header: bool | None) -> tuple[int, bool]:
    """Among the first non-blank rows: how many are titles, and whether the next is a header."""
    if header is False or not rows:
        return 0, False
    widths = [len(filled(row)) for row in rows]
    usual = sorted(widths)[len(widths) * 2 // 3]
    wide = [start for start, width in enumerate(widths[:TITLE_ROWS]) if width > usual / 2 or width > 1]
    for start in wide[: 3 if usual == 1 else 10]:
        if is_named(rows[start]) and _is_header(rows[start], rows[start + 1 :]):
            # Of a header in two rows, the lower names the columns.
            lower = rows[start + 1 : start + 2]
            two = lower and widths[start] < widths[start + 1] and is_named(lower[0])
            return start + bool(two and _is_header(lower[0], rows[start + 2 :])), True
    start = next((start for start in wide if widths[start] > usual / 2), 0)
    return (start, True) if header or _is_header(rows[start], rows[start + 1 :]) else (0, False)


def grid_table(grid: list[list[Any]], header: bool | None) -> Table:
    """A table from rows of values, as a sheet holds them."""
    values = [row for row in grid if any(value_text(cell).strip() for cell in row)]
    width = max(map(len, values), default=1)
    head = [[*map(value_text, row), *[""] * (width - len(row))] for row in values[:HEAD_ROWS]]
    titles, named = find_header(head, header)
    body = pd.DataFrame(values[titles + named :], dtype=object).reindex(columns=range(width))
    table = typed_table(body.set_axis(head[titles] if named else range(1, width + 1), axis=1), has_header=named)
    return replace(table, notes=skipped_notes(titles, len(grid) - len(values)))
