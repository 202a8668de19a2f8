"""Cells as the file holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from .. import limits
from ..messages import KosacError, Message
from .names import unique

Row = list[str]

MAX_CELLS = 100_000_000
PIECE_ROWS = 20_000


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
    mixed_scales: bool = False


def check_size(name: str, rows: int, columns: int, cells: int = MAX_CELLS) -> None:
    if rows > limits.ROWS:
        raise KosacError("{name} has more than {limit:,} rows. Split it up.", name=name, limit=limits.ROWS)
    if columns > limits.COLUMNS:
        raise KosacError(
            "{name} has more than {limit:,} columns. Keep those with the texts and labels, one text to a row.",
            name=name,
            limit=limits.COLUMNS,
        )
    if rows * columns > cells:
        raise KosacError(
            "{name} spans more than {limit:,} cells. Copy the texts and labels to a new file.", name=name, limit=cells
        )


def to_frame(rows: Sequence[Row], names: list[str]) -> pd.DataFrame:
    cells = pa.array(rows, pa.list_(pa.large_string(), len(names))).flatten()
    starts = np.arange(0, len(cells), len(names))
    return pa.table([cells.take(starts + column) for column in range(len(names))], names=names).to_pandas()


def filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def column_names(head: Row | None, width: int) -> list[str]:
    return unique([*(head or []), *[""] * width][:width])


def skipped_notes(titles: int, blanks: int) -> list[Message]:
    notes = [Message("Title rows skipped above the header: {count:,}.", count=titles)] if titles else []
    return notes + ([Message("Blank rows skipped: {count:,}.", count=blanks)] if blanks else [])
