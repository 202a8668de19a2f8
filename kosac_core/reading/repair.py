"""The one step before delimited text is parsed: damaged rows are written again as sound CSV, and counted.

Left to themselves, parsers let a stray quotation mark swallow the rows below it, and drop rows of another width.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from ..messages import Message
from .headers import Test
from .table import Row, filled, skipped_notes

_ENDS_IN_AMOUNT = re.compile(r"\d,\d{3}\r?$")


@dataclass
class Repair:
    """`width` is 0 while unknown, and 1 for a text to a line, where the separator is text too.

    `tests` tell whether a line is a row in its own right. Extra separators go back into one of the `text_columns`.
    `spaced` says that a space follows each separator, and `resizes` that rows are brought to the width.
    """

    separator: str
    width: int = 0
    tests: dict[int, Test] = field(default_factory=dict)
    quoted: bool = True
    spaced: bool = False
    resizes: bool = True
    text_columns: list[int] = field(default_factory=lambda: [0])
    tally: Counter[str] = field(default_factory=Counter, init=False)

    def __post_init__(self) -> None:
        mark = re.escape(self.separator)
        between = "(?!)" if self.width == 1 else mark
        plain = r"[^\n]*+" if self.width == 1 else rf"[^{mark}\n]*+"
        space, quote = " *+" if self.spaced else "", '"' if self.quoted else "(?!)"
        sound_cell = rf'(?:{quote}(?:[^"\n]++|"")*+"|(?!{" |" * self.spaced} *")[^{mark}\r\n]*+)'
        others = f"{{{self.width - 1}}}" if self.width else "*+"
        self._sound_rows = re.compile(rf'(?:(?![\s"{mark}]*?\n){sound_cell}(?:{mark}{sound_cell}){others}\r*\n)++')
        cell = rf'{space}(?:{quote}(?:[^"]++|"")*+"|(?!{quote}){plain})'
        self._record = re.compile(rf"{cell}(?:{between}{cell}){{0,{self.width + 50}}}+\r*\n")
        self._cells = re.compile(
            rf'(?:^|{between})(?: *+{quote}((?:[^"]++|"")*+)" *+(?={between}|\Z)|{space}({plain}))'
        )

    def mend(self, text: str, stop: int) -> tuple[str, str]:
        """Sound CSV, and the rest of the text: from `stop` on, a doubtful row may go on in the next piece.

        The text ends in a line break.
        """
        parts, at = [], 0
        while at < len(text):
            if sound := self._sound_rows.match(text, at):
                parts.append(sound[0])
                at = sound.end()
            elif at >= stop:
                break
            else:
                end = self._end_of_row(text, at)
                cells = ['"' + cell.replace('"', '""') + '"' for cell in self._resized(self._split(text[at:end]))]
                parts.append(self.separator.join(cells) + "\n" * (1 if cells else text.count("\n", at, end)))
                at = end
        return "".join(parts), text[at:]

    def _end_of_row(self, text: str, start: int) -> int:
        """A quotation mark that never closes, or would swallow other rows, is text, and its row ends with its line."""
        line_end, record = text.index("\n", start) + 1, self._record.match(text, start)
        if record and record.end() == line_end:
            return line_end
        if record and not self._swallows(record[0].split("\n")):
            self.tally["joined"] += self.width == 1
            return record.end()
        self.tally["stray"] += bool(record) or text.count('"', start, line_end) % 2
        return line_end

    def _split(self, row: str) -> Row:
        """The cells, obeying only the quotation marks that enclose a whole cell."""
        return [plain or quoted.replace('""', '"') for quoted, plain in self._cells.findall(row.rstrip("\r\n"))]

    def _fits(self, row: Row) -> bool:
        return len(row) == self.width and all(test(row[column].strip()) for column, test in self.tests.items())

    def _swallows(self, lines: list[str]) -> bool:
        """Whether the lines inside a pair of quotation marks are rows of their own."""
        if self.width < 2 or not (self.tests or self.separator == "\t"):
            return False
        if self.separator == "," and _ENDS_IN_AMOUNT.search(lines[0]):
            return False
        own = [self._fits(self._split(line)) for line in filled(lines)]
        return all(own) or (own[0] and own[-1] and sum(own) > len(own) / 2) or sum(own) >= max(4, 0.8 * len(own))

    def _resized(self, row: Row) -> Row:
        """Empty a blank row and pad a short one. In a long one, put the extra separators back into the text."""
        if not filled(row):
            self.tally["blank"] += 1
            return []
        if not self.resizes:
            return row
        while len(row) > self.width and not row[-1].strip():
            row.pop()
        if len(row) <= self.width:
            self.tally["short"] += len(row) < self.width
            return row + [""] * (self.width - len(row))
        self.tally["long"] += self.separator != " "
        span, join = len(row) - self.width + 1, self.separator.join
        options = [[*row[:at], join(row[at : at + span]), *row[at + span :]] for at in self.text_columns]
        return next(filter(self._fits, options), options[0])

    def notes(self, titles: int) -> list[Message]:
        stray, short, long, joined = (self.tally[kind] for kind in ("stray", "short", "long", "joined"))
        notes = [
            Message("Rows with an unclosed quotation mark, kept as part of the text: {count:,}.", count=stray),
            Message("Rows with too few cells, filled up with empty ones: {count:,}.", count=short),
            Message("Rows with too many cells, whose extra cells were joined to the text: {count:,}.", count=long),
            Message("Texts in quotation marks that run over several lines: {count:,}.", count=joined),
        ]
        return skipped_notes(titles, self.tally["blank"]) + [note for note in notes if note.values["count"]]
