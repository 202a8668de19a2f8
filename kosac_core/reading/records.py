"""JSON and JSON Lines, and the nested records that they and Parquet can hold."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

import pandas as pd

from .. import limits
from ..labels.values import polarity_of
from ..messages import KosacError
from .columns import PROSE, text_score
from .headers import grid_table, is_named
from .names import role_of
from .table import PIECE_ROWS, Table, typed_table, value_text

_DOCUMENT = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\n]*"\s*,')
_LINES = re.compile(r"\s*\{.*\}\s*?\n\s*\{")
_REVIEWS = re.compile("(?i)(reviews?|리뷰|후기)_?(list|목록)?$")
_parse = json.JSONDecoder(parse_constant=lambda _: None, strict=False).decode


def _flatten(record: Any, prefix: str = "") -> dict[str, Any]:
    """Nested fields as `a.b`. pandas' json_normalize would turn long ids into floats where one is missing."""
    cells: dict[str, Any] = {}
    for name, value in record.items() if isinstance(record, dict) else [("text", record)]:
        cells |= _flatten(value, f"{prefix}{name}.") if isinstance(value, dict) and value else {prefix + name: value}
    return cells


def _frame(records: list[Any], name: str) -> pd.DataFrame:
    flat = [_flatten(record) for record in records]
    limits.check_size(name, len(flat), len({field for cells in flat for field in cells}))
    return pd.DataFrame(flat, dtype=object)


def _explode(frame: pd.DataFrame, column: str, name: str) -> pd.DataFrame:
    """A row for each item of the column's lists, beside its parent's other fields."""
    parents = frame.explode(column, ignore_index=True)
    items = [item if isinstance(item, dict) else {column: item} if item else {} for item in parents[column].fillna("")]
    children = _frame(items, name)
    parents = parents.drop(columns=column).rename(columns={field: f"parent.{field}" for field in children})
    return pd.concat([parents, children], axis=1)


def unnest(frame: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row per review where the reviews are listed under products. A review's own photos or replies stay a list."""
    head = frame.head(100)
    lists = [column for column, cells in head.items() if any(isinstance(cell, list) and cell for cell in cells)]
    if not lists or not frame.columns.is_unique:
        return frame

    def best_text(part: pd.DataFrame) -> float:
        plain = {str(column): cells for column, cells in part.items() if list not in map(type, cells)}
        return max((text_score(column, [*map(value_text, cells[:100])]) for column, cells in plain.items()), default=-9)

    items = {column: unnest(_explode(head[[column]], column, name), name) for column in lists}
    column = max(items, key=lambda column: best_text(items[column]))
    are_reviews = (
        _REVIEWS.search(column) or "rating" in map(role_of, items[column]) and "rating" not in map(role_of, head)
    )
    if best_text(items[column]) > (PROSE if are_reviews else max(PROSE, best_text(head) + 1)):
        return unnest(_explode(frame, column, name), name)
    return frame


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_records, value.values()))
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _records(data: Any) -> list[Any]:
    """The rows in a document: an array, any of pandas' layouts, records by key, or the largest array in a wrapper."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    values = list(data.values())
    if isinstance(data.get("columns"), list) and _holds_records(data.get("data")):
        return [dict(zip(map(value_text, data["columns"]), row, strict=False)) for row in data["data"]]
    if all(isinstance(value, list) for value in values):
        if all(map(polarity_of, data)):
            return [{"label": label, **_flatten(item)} for label, items in data.items() for item in items]
        are_columns = is_named(list(data)) or not all(isinstance(item, str) for items in values for item in items[:1])
        if are_columns and not _holds_records(data) and len(set(map(len, values))) == 1:
            return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
        fields = [set(_flatten(items[0])) for items in values if items]
        if len(fields) > 1 and len(set.intersection(*fields)) > len(fields[0]) / 2:
            return [{"group": group, **_flatten(item)} for group, items in data.items() for item in items]
    elif all(isinstance(value, dict) for value in values):
        if all(row.isdecimal() for row in values[0]):
            rows = dict.fromkeys(row for column in values for row in column)
            return [{name: column.get(row) for name, column in data.items()} for row in rows]
        if not _holds_records(data) or len(values) > 1 and set.intersection(*map(set, values)):
            return [{"key": key, **value} for key, value in data.items()]
    if _holds_records(data):
        return max((_records(value) for value in values if _holds_records(value)), key=len)
    if lists := [value for value in values if isinstance(value, list) and value]:
        return max(lists, key=len)
    return [data] if is_named(list(data)) else [[key, value] for key, value in data.items()]


def is_json(start: str, name: str) -> bool:
    return bool(_DOCUMENT.match(start) or name.lower().endswith((".json", ".jsonl", ".ndjson")) and start.strip())


def read_json(text: TextIO, start: str, name: str, header: bool | None) -> Iterator[Table]:
    """A document, or JSON Lines in pieces. A later piece may have more columns. `start` is the head of the text."""
    number = 0

    def lines() -> Iterator[Any]:
        nonlocal number
        for number, line in enumerate(text):  # noqa: B007
            if line.strip():
                yield _parse(line.rstrip())

    try:
        if _LINES.match(start) or name.lower().endswith((".jsonl", ".ndjson")) and start.lstrip().startswith("{"):
            remaining = lines()
            while records := list(islice(remaining, PIECE_ROWS)):
                yield typed_table(unnest(_frame(records, name), name))
            return
        document = text.read(limits.UNPACKED_BYTES + 1)
        limits.check_unpacked(name, len(document))
        records = _records(_parse(document))
        if records and all(isinstance(record, list) for record in records):
            limits.check_size(name, len(records), max(map(len, records)))
            yield grid_table(records, header)
        else:
            yield typed_table(unnest(_frame(records, name), name))
    except UnicodeError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise KosacError(
            "{name} is not valid JSON at line {line:,}. Correct that line or export the file again.",
            name=name,
            line=number + getattr(error, "lineno", 1),
        ) from None
