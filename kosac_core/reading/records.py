"""JSON and JSON Lines. Numbers stay as they are written."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from ..messages import KosacError
from ..text import printable
from .headers import HEAD_ROWS, find_header, is_named
from .labels import polarity_of
from .names import unique
from .table import PIECE_ROWS, Table, check_size, column_names, filled, skipped_notes, to_frame

_parse = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False).decode


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return printable(value) if not value.isascii() else value
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else printable(json.dumps(value, ensure_ascii=False))


def _flatten(record: Any, prefix: str = "") -> dict[str, str]:
    if not isinstance(record, dict):
        return {"text": _cell(record)}
    cells: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            cells |= _flatten(value, f"{prefix}{name}.")
        else:
            cells[prefix + name] = _cell(value)
    return cells


def _holds_records(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_records, value.values()))
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _records(data: Any) -> list[Any]:
    """The rows in a document: an array, any of pandas' layouts, or the largest array inside a wrapper."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    values = list(data.values())
    if isinstance(data.get("columns"), list) and _holds_records(data.get("data")):
        return [dict(zip(map(_cell, data["columns"]), row, strict=False)) for row in data["data"]]
    if all(isinstance(value, list) for value in values):
        if all(map(polarity_of, data)):
            return [{"label": label, **_flatten(item)} for label, items in data.items() for item in items]
        if not _holds_records(data) and len(set(map(len, values))) == 1:
            return [dict(zip(data, row, strict=True)) for row in zip(*values, strict=True)]
        shapes = {tuple(value[0]) if value and isinstance(value[0], dict) else None for value in values}
        if len(values) > 1 and len(shapes) == 1 and None not in shapes:
            return [{"group": group, **_flatten(item)} for group, items in data.items() for item in items]
    if _holds_records(data):
        return max((_records(value) for value in values if _holds_records(value)), key=len)
    if all(isinstance(value, dict) for value in values):
        if all(key.isdecimal() for key in values[0]):
            rows = dict.fromkeys(key for column in values for key in column)
            return [{name: column.get(row) for name, column in data.items()} for row in rows]
        return [{"key": key, **value} for key, value in data.items()]
    if lists := [value for value in values if isinstance(value, list) and value]:
        return max(lists, key=len)
    return [data] if is_named(list(data)) else [[key, value] for key, value in data.items()]


def _table(records: list[Any], name: str, header: bool | None, keys: dict[str, None]) -> Table:
    check_size(name, len(records), 0)
    stem = PurePath(name).stem
    if records and not keys and all(isinstance(record, list) for record in records):
        width = max(1, *map(len, records))
        check_size(name, len(records), width)
        rows = [[*map(_cell, record), *[""] * (width - len(record))] for record in records]
        titles, named = find_header(rows[:HEAD_ROWS], header) if all(map(filled, rows[:HEAD_ROWS])) else (0, False)
        frame = to_frame(rows[titles + named :], column_names(rows[titles] if named else None, width))
        return Table(frame, stem, named, notes=skipped_notes(titles, 0))
    flat = [_flatten(record) for record in records]
    for cells in flat:
        if not cells.keys() <= keys.keys():
            keys |= dict.fromkeys(cells)
            check_size(name, len(flat), len(keys))
    columns = list(keys) or ["text"]
    return Table(to_frame([[cells.get(key, "") for key in columns] for cells in flat], unique(columns)), stem)


def is_json_lines(lines: list[str]) -> bool:
    try:
        return len(lines) > 1 and isinstance(_parse(lines[0]), dict)
    except (ValueError, RecursionError):
        return False


def _invalid(name: str, line: int) -> KosacError:
    return KosacError(
        "{name} is not valid JSON at line {line:,}. Correct that line or export the file again.", name=name, line=line
    )


def read_json(text: str, name: str, header: bool | None) -> Table:
    try:
        return _table(_records(_parse(text)), name, header, {})
    except (ValueError, TypeError, RecursionError) as error:
        raise _invalid(name, getattr(error, "lineno", 1)) from None


def read_json_lines(lines: Iterable[str], name: str) -> Iterator[Table]:
    """The table in pieces. A later piece may have more columns."""

    def records() -> Iterator[dict[str, str]]:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield _flatten(_parse(line))
            except (ValueError, RecursionError):
                raise _invalid(name, number) from None

    keys: dict[str, None] = {}
    remaining = records()
    while batch := list(islice(remaining, PIECE_ROWS)):
        yield _table(batch, name, None, keys)
