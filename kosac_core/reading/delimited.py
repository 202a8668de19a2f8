"""CSV, TSV and one text to a line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePath

from ..messages import Message
from .headers import HEAD_ROWS, TITLE_ROWS, column_tests, find_header, is_named
from .names import is_known
from .quoting import Dialect
from .table import PIECE_ROWS, Row, Table, check_size, column_names, filled, skipped_notes, to_frame

NO_SEPARATOR = "\ud800"  # No decoded text holds a lone surrogate.
PIECE_CHARS = 8_000_000
_FENCE = re.compile(r"```\w*\s*")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?=[^\d\s]|\s+\S)")


def _head(dialect: Dialect, lines: list[str]) -> list[Row]:
    return list(islice(filter(filled, replace(dialect, tally=Counter()).rows(lines)), HEAD_ROWS))


def _try(separator: str, lines: list[str], name: str) -> tuple[float, Dialect]:
    """How well this separator explains the lines (0 for not at all), and the dialect it implies."""
    rows = _head(Dialect(separator), lines)
    check_size(name, 0, min(map(len, rows), default=0) if separator in ",\t" else 0)
    start = next((number for number, row in enumerate(rows[:TITLE_ROWS]) if len(row) > 1), len(rows))
    split = [row for row in rows[start:] if len(row) > 1]
    if not split:
        return 0, Dialect(separator)
    named = next((row for row in split[:TITLE_ROWS] if len(filled(row)) > 1 and is_named(row)), None)
    if named and not (named is rows[0] and all(map(is_known, named))):
        below = rows[rows.index(named) + 1 :]
        named = (
            named
            if sum(len(row) >= len(named) for row in below) >= 0.6 * len(below) and (below or start == 0)
            else None
        )
    widths = Counter(len(row) for row in split if row is not named)
    width = max(widths, key=lambda width: (widths[width], -width)) if widths else len(split[0])
    if named and not (width == len(named) + 1 and _numbered([row for row in split if row is not named])):
        width = len(named)
    sample = [row for row in split if len(row) == width and row != named]
    tests = column_tests(sample if named else sample[1:] or sample)
    share = len(split) / (len(rows) - start)
    regular = widths[width] / len(split)
    if not named:
        prose = any(cell.startswith(" ") for row in split for cell in row[1:]) or regular < 0.9 or start > 0
        loose = not tests and (prose or name.lower().endswith(".txt"))
        thousands = separator == "," and not any("," in _THOUSANDS.sub("", line) for line in lines)
        if share < 0.6 or len(split) <= min(start, 2) or thousands or (loose and separator != "\t"):
            return 0, Dialect(separator)
    score = share + regular + bool(tests) + 2 * bool(named) + (separator == "\t") + 0.1 * (start == 0)
    dense = {at: test for at, test in tests.items() if len(filled(row[at] for row in sample)) >= 0.9 * len(sample)}
    return score, Dialect(separator, width, dense or tests)


def _numbered(rows: list[Row]) -> bool:
    """Whether the rows begin with rising row numbers, which R writes without a column name."""
    numbers = [int(row[0]) for row in rows if row[0].isdecimal() and len(row[0]) < 10 and row[-1]]
    return len(numbers) == len(rows) > 2 and numbers == sorted(set(numbers))


def _sniff(lines: list[str], name: str, separators: str, from_excel: bool) -> Dialect:
    score, dialect = max((_try(separator, lines, name) for separator in separators), key=lambda tried: tried[0])
    if all(re.match(r"__label__[^\s,;|]+ ", line) for line in filled(lines)):
        return Dialect(" ", 2, multiline=False)
    if score:
        return dialect
    return Dialect(NO_SEPARATOR, 1, multiline=from_excel or name == "pasted.txt" or not name.lower().endswith(".txt"))


def _mend(row: Row, dialect: Dialect, longest: list[int]) -> Row:
    """Pad a short row. In a long one, put the extra separators back into the text that they came from."""
    width = dialect.width
    if len(row) < width:
        dialect.tally["short"] += 1
        return row + [""] * (width - len(row))
    while len(row) > width and not row[-1].strip():
        row.pop()
    if len(row) == width:
        return row
    dialect.tally["long"] += dialect.separator != " "
    span = len(row) - width + 1
    options = [[*row[:at], dialect.separator.join(row[at : at + span]), *row[at + span :]] for at in longest]
    return next(filter(dialect.fits, options), options[0])


def _notes(dialect: Dialect, titles: int) -> list[Message]:
    tally = dialect.tally
    joined = tally["joined"] if dialect.width == 1 else 0
    notes = [
        Message("Rows with an unclosed quotation mark, kept as part of the text: {count:,}.", count=tally["stray"]),
        Message("Rows with too few cells, filled up with empty ones: {count:,}.", count=tally["short"]),
        Message("Rows with too many cells, whose extra cells were joined to the text: {count:,}.", count=tally["long"]),
        Message("Texts in quotation marks that run over several lines: {count:,}.", count=joined),
    ]
    return skipped_notes(titles, tally["blank"]) + [note for note in notes if note.values["count"]]


def read_delimited(lines: Iterator[str], name: str, header: bool | None, *, from_excel: bool) -> Iterator[Table]:
    """The table in pieces, at least one. The last piece's notes cover them all."""
    first: list[str] = []
    room = 500_000
    while room > 0 and len(first) < 3 * HEAD_ROWS and (line := next(lines, "")):
        room -= len(line)
        first += [line] if first or line.strip() and not _FENCE.fullmatch(line) else []
    hint = re.fullmatch(r'"?sep=([^\w\s"])"?[,;]*\s*|"?sep=(\t)"?\s*', first[0]) if first else None
    first = first[bool(hint) :]
    dialect = _sniff(first, name, hint[1] or hint[2] if hint else "\t,;|", from_excel)
    width = dialect.width
    check_size(name, 0, width)

    head = _head(dialect, first)
    titles, has_header = find_header(head, False if dialect.separator == " " else header)
    named = head[titles] if has_header else None
    body = head[titles + has_header :]
    if named and len(named) == width - 1 and _numbered(body):
        named = ["", *named]
    names = column_names(named, width)
    lengths = [sum(len(row[column]) for row in body if len(row) == width) for column in range(width)]
    longest = sorted(range(width), key=lambda column: (column in dialect.tests, -lengths[column]))[:3]
    if dialect.separator == " ":
        longest = [1]

    def piece(rows: list[Row]) -> Table:
        return Table(to_frame(rows, names), PurePath(name).stem, has_header, notes=_notes(dialect, titles))

    records = dialect.rows(chain(first, lines))
    for _ in islice(filter(filled, records), titles + has_header):
        pass
    rows: list[Row] = []
    room = PIECE_CHARS
    for row in records:
        if not row[0].strip() and not filled(row):
            dialect.tally["blank"] += 1
            continue
        if len(row) != width:
            row = _mend(row, dialect, longest)
        rows.append(row)
        room -= len(row[longest[0]]) + 10 * width
        if len(rows) >= PIECE_ROWS or room < 0:
            yield piece(rows)
            rows, room = [], PIECE_CHARS
    yield piece(rows)
