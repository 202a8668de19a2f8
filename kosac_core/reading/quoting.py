"""Lines to rows. Unlike a CSV library, this takes a quote literally when obeying it would swallow other rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .. import limits
from .headers import Test
from .table import Row

_INSIDE = r'(?:[^"]++|"")*+'
_UNCLOSED = re.compile(_INSIDE)
_ENDS_IN_AMOUNT = re.compile(r"\d,\d{3}\r?\n")


@dataclass
class Dialect:
    """`width` is 0 while unknown. `tests` tell whether a line is a row in its own right."""

    separator: str
    width: int = 0
    tests: dict[int, Test] = field(default_factory=dict)
    multiline: bool = True
    tally: Counter[str] = field(default_factory=Counter)

    @cached_property
    def _patterns(self) -> tuple[re.Pattern[str], ...]:
        end = re.escape(self.separator)
        return (
            re.compile(rf' *+"({_INSIDE})" *+{end}|([^{end}]*+){end}'),
            re.compile(rf'(?: *+"{_INSIDE}" *+{end}|(?! *"{_INSIDE}(?:"\s*)?\Z)[^{end}]*+{end})*+ *+"{_INSIDE}'),
            re.compile(rf'{_INSIDE}" *+(?:{end}|[\r\n]*\Z)'),
        )

    def split(self, record: str) -> Row:
        found = self._patterns[0].findall(record.rstrip("\r\n") + self.separator)
        return [plain or quoted.replace('""', '"') for quoted, plain in found]

    def fits(self, row: Row) -> bool:
        return len(row) == self.width and all(test(row[column].strip()) for column, test in self.tests.items())

    def rows(self, source: Iterable[str]) -> Iterator[Row]:
        lines = iter(source)
        separator, is_open = self.separator, self._patterns[1].fullmatch
        ahead: list[str] = []
        while line := ahead.pop() if ahead else next(lines, ""):
            if '"' not in line:
                yield line.rstrip("\r\n").split(separator)
                continue
            if self.multiline and is_open(line):
                record = [line]
                if self._close(record, ahead, lines) and not self._swallows(record):
                    self.tally["joined"] += 1
                    line = "".join(record)
                else:
                    self.tally["stray"] += 1
                    ahead += reversed(record[1:])
            yield self.split(line)

    def _close(self, record: list[str], ahead: list[str], lines: Iterator[str]) -> bool:
        """Add lines to the record until its quotes close, and say whether they do."""
        _, is_open, closes = self._patterns
        room, cells = 20 * limits.TEXT_CHARS, self.width or 20
        while room > 0 and cells and (line := ahead.pop() if ahead else next(lines, "")):
            record.append(line)
            room -= len(line)
            if _UNCLOSED.fullmatch(line):
                continue
            closing = closes.match(line)
            if not closing or not is_open.fullmatch(line, closing.end()):
                return bool(closing)
            cells -= 1
        return False

    def _swallows(self, record: list[str]) -> bool:
        if self.width < 2 or not (self.tests or self.separator == "\t"):
            return False
        if self.separator == "," and _ENDS_IN_AMOUNT.search(record[0]):
            return False
        own = [self.fits(self.split(line)) for line in record if line.strip()]
        return all(own) or (own[0] and own[-1] and sum(own) > len(own) / 2) or sum(own) >= max(4, 0.8 * len(own))
