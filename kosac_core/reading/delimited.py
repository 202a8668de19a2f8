"""CSV, TSV and one text to a line: find the separator and the header, repair the text, and let Arrow parse it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import TextIO

import pyarrow as pa
from pyarrow import csv as arrow_csv

from .. import limits
from ..messages import KosacError
from ..text import unique_names
from .headers import HEAD_ROWS, TITLE_ROWS, column_tests, find_header, is_named
from .names import is_known
from .repair import Repair
from .table import Row, Table, filled

PIECE_CHARS = 4_000_000
ROW_CHARS = 20 * limits.TEXT_CHARS
_LINE_CHARS = 200 * limits.TEXT_CHARS
_FENCE = re.compile(r"```\w*\s*")
_COMMENT = re.compile(r"[#;]([ #;].*|[^\t,;]*)\s*")
_CREDIT = re.compile(r"://|\w ?: \w")
_SEPARATOR_LINE = re.compile(r'"?sep=([\t!#-/:-@\\^|~])"?[,;]*\s*')
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?=[^\d\s]|\s+\S)")

csv.field_size_limit(max(csv.field_size_limit(), 2 * _LINE_CHARS))


def _head(repair: Repair, lines: list[str]) -> tuple[list[Row], list[int]]:
    """The first rows that are not blank, at their own widths, and the number of the line on which each ends."""
    text = "".join(lines)
    mended, _ = replace(repair, resizes=False).mend(text, len(text))
    reader = csv.reader(io.StringIO(mended, "\n"), delimiter=repair.separator)
    found = list(islice(((row, reader.line_num) for row in reader if row), HEAD_ROWS))
    return [row for row, _ in found], [end for _, end in found]


def _has_row_names(rows: list[Row]) -> bool:
    """Whether the rows begin with rising row numbers, which R writes without a column name."""
    numbers = [int(row[0]) for row in rows if row[0].isdecimal() and len(row[0]) < 10 and row[-1]]
    return len(numbers) == len(rows) > 2 and numbers == sorted(set(numbers))


def _header_of(rows: list[Row]) -> Row | None:
    """The first row of column names that the rows below it are wide enough for."""
    named = next((row for row in rows[:TITLE_ROWS] if len(filled(row)) > 1 and is_named(row)), None)
    if named is None or named is rows[0] and all(map(is_known, named)):
        return named
    below = rows[rows.index(named) + 1 :]
    wide_enough = sum(len(row) >= len(named) for row in below) >= 0.6 * len(below)
    return named if wide_enough and (below or len(rows[0]) > 1) else None


def _rate_separator(separator: str, lines: list[str], name: str) -> tuple[float, Repair]:
    """How well this separator explains the lines (0 for not at all), and the dialect it implies.

    A library's sniffer splits a file of plain sentences at their commas, and takes a title for the header.
    """
    rows = _head(Repair(separator), lines)[0]
    limits.check_size(name, 0, min(map(len, rows), default=0) if separator in ",\t" else 0)
    start = next((number for number, row in enumerate(rows[:TITLE_ROWS]) if len(row) > 1), len(rows))
    split = [row for row in rows[start:] if len(row) > 1]
    if not split:
        return 0, Repair(separator)
    named = _header_of(rows)
    body = [row for row in split if row is not named]
    widths = Counter(map(len, body))
    width = max(widths, key=lambda width: (widths[width], -width), default=len(split[0]))
    if named and not (width == len(named) + 1 and _has_row_names(body)):
        width = len(named)
    sample = [row for row in body if len(row) == width and row != named]
    tests = column_tests(sample if named else sample[1:] or sample)
    share, regular = len(split) / (len(rows) - start), widths[width] / len(split)
    if not named:
        prose = any(cell.startswith(" ") for row in split for cell in row[1:]) or regular < 0.9 or start > 0
        sentences = not tests and separator != "\t" and (prose or name.lower().endswith(".txt"))
        thousands = separator == "," and not any("," in _THOUSANDS.sub("", line) for line in lines)
        if share < 0.6 or len(split) <= min(start, 2) or thousands or sentences:
            return 0, Repair(separator)
    score = share + regular + bool(tests) + 2 * bool(named) + (separator == "\t") + 0.1 * (start == 0)
    dense = {at: test for at, test in tests.items() if len(filled(row[at] for row in sample)) >= 0.9 * len(sample)}
    return score, Repair(separator, width, dense or tests)


def _guess_dialect(lines: list[str], name: str, separators: str, quoted_lines: bool) -> Repair:
    if all(re.match(r"__label__[^\s,;|]+ ", line) for line in filled(lines)):
        return Repair(" ", 2, quoted=False)
    score, dialect = max((_rate_separator(each, lines, name) for each in separators), key=lambda rated: rated[0])
    if not score:
        return Repair("\t", 1, quoted=quoted_lines)
    spaced = dialect.separator + " "
    all_spaced = 0 < lines[0].count(spaced) == lines[0].count(dialect.separator)
    return replace(dialect, spaced=all_spaced and any(spaced + '"' in line for line in lines))


def _preamble(lines: list[str]) -> list[str]:
    """What stands above a word list: `#` or `;` comments, or credits and `name : value` lines before a blank one."""
    ends = [n for n, line in enumerate(lines[:40]) if n and not line.strip() and _CREDIT.search(lines[n - 1])]
    start = max(ends, default=0)
    return lines[:start] + list(takewhile(lambda line: not line.strip() or _COMMENT.fullmatch(line), lines[start:]))


def _next_line(text: TextIO, name: str) -> str:
    line = text.readline(_LINE_CHARS)
    if len(line) == _LINE_CHARS:
        raise KosacError("{name} has a line that is far too long. Put one text on each line.", name=name)
    return line and line.removesuffix("\n") + "\n"


def _parse(mended: str, separator: str, names: list[str]) -> pa.Table:
    data = ("\n" + mended).encode()  # Arrow refuses a file of no bytes
    return arrow_csv.read_csv(
        pa.py_buffer(data),
        arrow_csv.ReadOptions(column_names=names, block_size=len(data)),
        arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )


def read_delimited(
    text: TextIO, name: str, header: bool | None, *, quoted_lines: bool, comments: bool
) -> Iterator[Table]:
    """The table in pieces, at least one.

    `quoted_lines` says that a file of one column is quoted as CSV is, and `comments` that a preamble may open it.
    """
    first: list[str] = []
    room = 500_000
    while room > 0 and len(first) < 3 * HEAD_ROWS and (line := _next_line(text, name)):
        if first or line.strip() and not _FENCE.fullmatch(line):
            first.append(line)
            room -= len(line)
    preamble = _preamble(first) if comments else []
    first = first[len(preamble) :]
    stated = _SEPARATOR_LINE.fullmatch(first[0]) if first else None
    first = first[1:] if stated else first
    repair = _guess_dialect(first, name, stated[1] if stated else "\t,;|", quoted_lines)
    width, fasttext = repair.width, repair.separator == " "
    limits.check_size(name, 0, width)

    head, ends = _head(repair, first)
    titles, has_header = find_header(head, False if fasttext else header)
    written, body = head[titles] if has_header else [], head[titles + has_header :]
    if len(written) == width - 1 and _has_row_names(body):
        written = ["", *written]
    written = [*written, *[""] * width][:width]
    names = unique_names(written)
    headings = dict(zip(names, written, strict=True)) if has_header else {}
    lengths = [sum(len(row[column]) for row in body if len(row) == width) for column in range(width)]
    repair.text_columns = (
        [1] if fasttext else sorted(range(width), key=lambda at: (at in repair.tests, -lengths[at]))[:3]
    )

    rest, more = "".join(first[[0, *ends][titles + has_header] :]), "\n"
    while more:
        more = text.read(PIECE_CHARS) + _next_line(text, name)
        rest += more and more.removesuffix("\n") + "\n"
        mended, rest = repair.mend(rest, len(rest) - ROW_CHARS if more else len(rest))
        frame = _parse(mended, repair.separator, names).to_pandas()
        yield Table(frame, has_header=has_header, notes=repair.notes(titles + len(filled(preamble))), headings=headings)
