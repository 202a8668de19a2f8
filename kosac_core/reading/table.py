"""Cells as the file holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

from ..formats.sheets import cell_text
from ..messages import Message
from ..text import unique_names

Row = list[str]

PIECE_ROWS = 20_000
_PLAIN_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?"


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` holds every cell as a string, under names that are unique. `headings` has each name as it was written.

    `typed` has the same shape, with the values of a format that has types.
    """

    frame: pd.DataFrame
    name: str = "table"
    has_header: bool = True
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    notes: list[Message] = field(default_factory=list)
    typed: pd.DataFrame | None = None
    mixed_scales: bool = False
    headings: dict[str, str] = field(default_factory=dict)

    def original(self, *, typed: bool = True) -> pd.DataFrame:
        """The user's cells under the user's headings. With `typed`, a text file's columns of numbers are numbers."""
        frame = self.frame if self.typed is None else self.typed
        if typed and self.typed is None:
            frame = pd.DataFrame({name: _as_numbers(cells) for name, cells in frame.items()})
        return frame.reset_index(drop=True).rename(columns=self.headings)


def _as_numbers(cells: pd.Series) -> pd.Series:
    """The column as numbers if nothing is lost. 007 is an id, and 1.10 beside 1.1 is a version."""
    written = cells[cells != ""]
    if not (written.str.fullmatch(_PLAIN_NUMBER).all() and len(written)):
        return cells
    whole = not written.str.contains(".", regex=False).any()
    if whole and written.str.len().max() > 15 or written.str.len().max() > 25:
        return cells
    numbers = cells.mask(cells == "").astype("Int64" if whole else "Float64")
    return numbers if numbers.nunique() == written.str.removesuffix(".0").nunique() else cells


def value_text(value: Any) -> str:
    """A value as the reader sees it. A list of plain values, such as tags, is joined with commas."""
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(cell_text, value))
    return cell_text(value)


def _as_texts(cells: pd.Series) -> pd.Series:
    arrow = getattr(cells.dtype, "pyarrow_dtype", None)
    if arrow is not None and cells.dtype.kind in "iuUM" and not getattr(arrow, "tz", None):  # far quicker than pandas
        return pd.Series(pa.array(cells).cast(pa.large_string()).fill_null(""), dtype="str")
    return (cells.map(value_text) if cells.dtype == object else cells).astype("str").fillna("")


def typed_table(values: pd.DataFrame, **details: Any) -> Table:
    """A table from a DataFrame of any types."""
    written = [cell_text(name) for name in values.columns]
    names = unique_names(written)
    typed = values.set_axis(names, axis=1).reset_index(drop=True)
    frame = pd.DataFrame({name: _as_texts(cells) for name, cells in typed.items()})
    return Table(frame, typed=typed, headings=dict(zip(names, written, strict=True)), **details)


def stack(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames of strings one after another. A column that one of them lacks is empty there."""
    frame = pd.concat(frames, ignore_index=True)
    return frame if all(part.shape[1] == frame.shape[1] for part in frames) else frame.fillna("").astype("str")


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def skipped_notes(titles: int, blanks: int) -> list[Message]:
    notes = [Message("Title rows skipped at the top: {count:,}.", count=titles)] if titles else []
    return notes + ([Message("Blank rows skipped: {count:,}.", count=blanks)] if blanks else [])
