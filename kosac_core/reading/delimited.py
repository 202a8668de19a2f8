"""CSV, TSV and one text to a line. Python's csv module parses, and the rows that it cannot are repaired here."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice, takewhile

import numpy as np
import pyarrow as pa

from .. import limits
from ..messages import Message
from ..text import unique_names
from .headers import HEAD_ROWS, TITLE_ROWS, Test, column_tests, find_header, is_named
from .names import is_known
from .table import PIECE_ROWS, Row, Table, filled, skipped_notes

NO_SEPARATOR = "\ud800"  # No decoded text holds a lone surrogate.
PIECE_CHARS = 8_000_000
_FENCE = re.compile(r"```\w*\s*")
_COMMENT = re.compile(r"[#;]([ #;].*|[^\t,;]*)\s*")
_CREDIT = re.compile(r"://|\w ?: \w")
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w "])"?[,;]*\s*')
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?=[^\d\s]|\s+\S)")
_ENDS_IN_AMOUNT = re.compile(r"\d,\d{3}\r?\n")

csv.field_size_limit(max(csv.field_size_limit(), 20 * limits.TEXT_CHARS))


@dataclass
class _Dialect:
    """`width` is 0 while unknown. `tests` tell whether a line is a row in its own right.

    `spaced` says that a space follows each separator.
    """

    separator: str
    width: int = 0
    tests: dict[int, Test] = field(default_factory=dict)
    quoted: bool = True
    spaced: bool = False
    tally: Counter[str] = field(default_factory=Counter)

    def rows(self, source: Iterable[str]) -> Iterator[Row]:
        """Each row's cells. A quotation mark that never closes, or would swallow other rows, is taken as text."""
        lines = rest = iter(source)
        record: list[str] = []
        quote, spaced_quote = '"' if self.quoted else None, self.separator + ' "'

        def remembered(lines: Iterable[str]) -> Iterator[str]:
            for line in lines:
                record.append(line)
                yield line

        while True:
            reader = csv.reader(
                remembered(rest), delimiter=self.separator, quotechar=quote, skipinitialspace=self.spaced, strict=True
            )
            try:
                for row in reader:
                    if len(record) == 1:
                        yield self._split(record[0]) if spaced_quote in record[0] else row
                    elif self._swallows(record):
                        break
                    else:
                        self.tally["joined"] += 1
                        yield row
                    record.clear()
            except csv.Error:
                pass
            if not record:
                return
            self.tally["stray"] += len(record) > 1 or record[0].count('"') % 2 and self.quoted
            rest = chain([record.pop()], lines) if len(record) > 1 else lines  # the last line may open a sound cell
            yield from map(self._split, record)
            record.clear()

    def _split(self, line: str) -> Row:
        """One line's cells, obeying only the quotation marks that enclose a whole cell."""
        line, end = line.rstrip("\r\n"), re.escape(self.separator)
        if not self.quoted:
            return line.split(self.separator)
        cells = re.findall(rf' *+"((?:[^"]++|"")*+)" *+{end}|([^{end}]*+){end}', line + self.separator)
        return [plain or quoted.replace('""', '"') for quoted, plain in cells]

    def _fits(self, row: Row) -> bool:
        return len(row) == self.width and all(test(row[column].strip()) for column, test in self.tests.items())

    def _swallows(self, record: list[str]) -> bool:
        """Whether the lines inside a pair of quotation marks are rows of their own."""
        if self.width < 2 or not (self.tests or self.separator == "\t"):
            return False
        if self.separator == "," and _ENDS_IN_AMOUNT.search(record[0]):
            return False
        own = [self._fits(self._split(line)) for line in record if line.strip()]
        return all(own) or (own[0] and own[-1] and sum(own) > len(own) / 2) or sum(own) >= max(4, 0.8 * len(own))

    def repair(self, row: Row, text_columns: list[int]) -> Row:
        """Pad a short row. In a long one, put the extra separators back into the text that they came from."""
        while len(row) > self.width and not row[-1].strip():
            row.pop()
        if len(row) <= self.width:
            self.tally["short"] += len(row) < self.width
            return row + [""] * (self.width - len(row))
        self.tally["long"] += self.separator != " "
        span = len(row) - self.width + 1
        options = [[*row[:at], self.separator.join(row[at : at + span]), *row[at + span :]] for at in text_columns]
        return next(filter(self._fits, options), options[0])

    def head(self, lines: list[str]) -> list[Row]:
        return list(islice(filter(filled, replace(self, tally=Counter()).rows(lines)), HEAD_ROWS))

    def notes(self) -> list[Message]:
        stray, short, long = (self.tally[kind] for kind in ("stray", "short", "long"))
        joined = self.tally["joined"] if self.width == 1 else 0
        notes = [
            Message("Rows with an unclosed quotation mark, kept as part of the text: {count:,}.", count=stray),
            Message("Rows with too few cells, filled up with empty ones: {count:,}.", count=short),
            Message("Rows with too many cells, whose extra cells were joined to the text: {count:,}.", count=long),
            Message("Texts in quotation marks that run over several lines: {count:,}.", count=joined),
        ]
        return [note for note in notes if note.values["count"]]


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


def _rate_separator(separator: str, lines: list[str], name: str) -> tuple[float, _Dialect]:
    """How well this separator explains the lines (0 for not at all), and the dialect it implies.

    A library's sniffer splits a file of plain sentences at their commas, and takes a title for the header.
    """
    rows = _Dialect(separator).head(lines)
    limits.check_size(name, 0, min(map(len, rows), default=0) if separator in ",\t" else 0)
    start = next((number for number, row in enumerate(rows[:TITLE_ROWS]) if len(row) > 1), len(rows))
    split = [row for row in rows[start:] if len(row) > 1]
    if not split:
        return 0, _Dialect(separator)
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
            return 0, _Dialect(separator)
    score = share + regular + bool(tests) + 2 * bool(named) + (separator == "\t") + 0.1 * (start == 0)
    dense = {at: test for at, test in tests.items() if len(filled(row[at] for row in sample)) >= 0.9 * len(sample)}
    return score, _Dialect(separator, width, dense or tests)


def _guess_dialect(lines: list[str], name: str, separators: str, quoted_lines: bool) -> _Dialect:
    if all(re.match(r"__label__[^\s,;|]+ ", line) for line in filled(lines)):
        return _Dialect(" ", 2, quoted=False)
    score, dialect = max((_rate_separator(each, lines, name) for each in separators), key=lambda rated: rated[0])
    if not score:
        return _Dialect(NO_SEPARATOR, 1, quoted=quoted_lines)
    spaced = dialect.separator + " "
    all_spaced = 0 < lines[0].count(spaced) == lines[0].count(dialect.separator)
    return replace(dialect, spaced=all_spaced and any(spaced + '"' in line for line in lines))


def _preamble(lines: list[str]) -> list[str]:
    """What stands above a word list: `#` or `;` comments, or credits and `name : value` lines before a blank one."""
    ends = [n for n, line in enumerate(lines[:40]) if n and not line.strip() and _CREDIT.search(lines[n - 1])]
    start = max(ends, default=0)
    return lines[:start] + list(takewhile(lambda line: not line.strip() or _COMMENT.fullmatch(line), lines[start:]))


def read_delimited(
    lines: Iterator[str], name: str, header: bool | None, *, quoted_lines: bool, comments: bool
) -> Iterator[Table]:
    """The table in pieces, at least one.

    `quoted_lines` says that a file of one column is quoted as CSV is, and `comments` that a preamble may open it.
    """
    first: list[str] = []
    room = 500_000
    while room > 0 and len(first) < 3 * HEAD_ROWS and (line := next(lines, "")):
        if first or line.strip() and not _FENCE.fullmatch(line):
            first.append(line)
            room -= len(line)
    preamble = _preamble(first) if comments else []
    first = first[len(preamble) :]
    stated = _SEPARATOR_LINE.fullmatch(first[0]) if first else None
    first = first[1:] if stated else first
    dialect = _guess_dialect(first, name, stated[1] if stated else "\t,;|", quoted_lines)
    width, head, fasttext = dialect.width, dialect.head(first), dialect.separator == " "
    limits.check_size(name, 0, width)

    titles, has_header = find_header(head, False if fasttext else header)
    written, body = head[titles] if has_header else [], head[titles + has_header :]
    if len(written) == width - 1 and _has_row_names(body):
        written = ["", *written]
    written = [*written, *[""] * width][:width]
    names = unique_names(written)
    headings = dict(zip(names, written, strict=True)) if has_header else {}
    lengths = [sum(len(row[column]) for row in body if len(row) == width) for column in range(width)]
    text_columns = [1] if fasttext else sorted(range(width), key=lambda at: (at in dialect.tests, -lengths[at]))[:3]

    def piece(flat: list[str]) -> Table:
        cells = pa.array(flat, pa.large_string())
        frame = pa.table([cells.take(np.arange(at, len(cells), width)) for at in range(width)], names).to_pandas()
        notes = skipped_notes(titles + len(filled(preamble)), dialect.tally["blank"]) + dialect.notes()
        return Table(frame, has_header=has_header, notes=notes, headings=headings)

    records = dialect.rows(chain(first, lines))
    list(islice(filter(filled, records), titles + has_header))
    flat: list[str] = []
    room, longest = PIECE_CHARS, text_columns[0]
    for row in records:
        if len(row) != width or not row[0].strip():
            if not filled(row):
                dialect.tally["blank"] += 1
                continue
            row = dialect.repair(row, text_columns)
        flat += row
        room -= len(row[longest]) + 10 * width
        if room < 0 or len(flat) >= PIECE_ROWS * width:
            yield piece(flat)
            flat, room = [], PIECE_CHARS
    yield piece(flat)
