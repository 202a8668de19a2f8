"""Parquet, whole or in pieces."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import pandas as pd
import pyarrow as pa

from ..messages import KosacError
from .names import unique
from .source import check_unpacked
from .table import PIECE_ROWS, Table, check_size

PARQUET = b"PAR1"


def _texts(column: Any) -> Any:
    if pa.types.is_floating(column.type):
        column = pa.array(column.to_pandas(), from_pandas=True)
    try:
        return column.cast(pa.large_string()).fill_null("")
    except pa.ArrowException:
        return pa.array(["" if value is None else str(value) for value in column.to_pylist()], pa.large_string())


def read_parquet(file: Any, name: str, *, limited: bool) -> Iterator[Table]:
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file)
        meta = parquet.metadata
        check_size(name, meta.num_rows * limited, meta.num_columns)
        check_unpacked(name, limited * sum(meta.row_group(at).total_byte_size for at in range(meta.num_row_groups)))
        names = unique(parquet.schema_arrow.names)
        size = 0
        for batch in parquet.iter_batches(PIECE_ROWS // 4):
            size += batch.nbytes * limited
            check_unpacked(name, size)
            frame = pa.table([_texts(column) for column in batch.columns], names=names).to_pandas()
            typed = pa.table(batch.columns, names=names).to_pandas(types_mapper=pd.ArrowDtype)
            yield Table(frame, PurePath(name).stem, typed=typed)
    except (pa.ArrowException, OSError, ValueError):
        raise KosacError("{name} is damaged or incomplete. Save or download it again.", name=name) from None
