"""Files to score and sets of topics, as the workspace stores them."""

import datetime
import json
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.disk import BUNDLED
from kosac_core.formats import reporting_damage
from kosac_core.messages import KosacError, Message, Plural
from kosac_core.reading import Table, read_table
from kosac_core.topics import TopicSet, clean_topics, topics_table

from .workspace import Item, SavedTable, Workspace

_TAG = "\0type"
_TYPES: dict[str, tuple[type, Any, Any]] = {  # what JSON lacks: how to write it, and how to read it back
    "datetime": (datetime.datetime, str, datetime.datetime.fromisoformat),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, datetime.timedelta.total_seconds, lambda seconds: datetime.timedelta(0, seconds)),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
}


def _to_json(value: Any) -> Any:
    if isinstance(value, Message):
        return {_TAG: "message", **vars(value)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if pd.isna(value):
        return None
    tagged = (
        {_TAG: name, "value": write(value)} for name, (kind, write, _) in _TYPES.items() if isinstance(value, kind)
    )
    return next(tagged, str(value))


def _from_json(fields: dict[str, Any]) -> Any:
    if fields.get(_TAG) != "message":
        return _TYPES[fields[_TAG]][2](fields["value"]) if fields.get(_TAG) in _TYPES else fields
    if "plural" in fields:
        return Plural(fields["template"], fields["plural"], **fields["values"])
    return Message(fields["template"], **fields["values"])


def as_stored(table: Table, text_column: str) -> SavedTable:
    """The cells as strings, then any typed values: as they are where Parquet has their type, and otherwise as JSON."""
    frame, types = table.frame.reset_index(drop=True), {}
    write = json.JSONEncoder(default=_to_json).encode
    for name, cells in table.typed.reset_index(drop=True).items() if table.typed is not None else ():
        types[name] = "json" if cells.dtype == object or not isinstance(cells.dtype, np.dtype) else "native"
        if cells.dtype == object or not cells.equals(frame[name]):
            stored = cells if types[name] == "native" else pd.Series(map(write, cells.tolist()), dtype="str")
            frame[f"{_TAG} {name}"] = stored
    about = {"text_column": text_column, "columns": list(table.frame), "headings": table.headings, "types": types}
    return SavedTable(frame, {**about, "notes": write(table.notes), "mixed_scales": table.mixed_scales})


def as_table(saved: SavedTable, name: str) -> Table:
    frame, about, read = saved.frame, saved.about, json.JSONDecoder(object_hook=_from_json).decode

    def typed(column: str) -> pd.Series:
        cells = frame.get(f"{_TAG} {column}")
        if cells is None:
            return frame[column]
        return cells if about["types"][column] == "native" else pd.Series(map(read, cells.tolist()), dtype=object)

    with reporting_damage(name):
        return Table(
            frame[about["columns"]],
            name,
            notes=read(about["notes"]),
            typed=pd.DataFrame({column: typed(column) for column in about["types"]}) if about["types"] else None,
            mixed_scales=about["mixed_scales"],
            headings=about["headings"],
        )


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A file as a page drew it. `record` has the user's `topics`, `earlier` sets, and `columns`, where chosen.

    A sample, or a file that could not be saved, has no `item`.
    """

    name: str
    saved: SavedTable
    item: Item | None
    record: dict[str, Any]

    def __repr__(self) -> str:
        return f"OpenFile({self.name!r}, {self.item}, {self.record})"


@cache
def sample_file(language: str) -> OpenFile:
    table = read_table(BUNDLED / f"sample-shop-{language}.tsv")
    return OpenFile(table.name, as_stored(table, table.frame.columns[0]), None, {})


def open_file(workspace: Workspace, name: str) -> OpenFile:
    item = workspace.item("scored", name)
    return OpenFile(name, workspace.table("scored", name), item, workspace.record("scored", name))


def newest_file(workspace: Workspace) -> str | None:
    versions = {name: workspace.item("scored", name).version for name in workspace.names("scored")}
    return max(versions, key=lambda name: (versions[name] or (0, 0))[1], default=None)


def keep_file(workspace: Workspace, name: str, saved: SavedTable) -> Item:
    """Save under a free name, unless the very same file is already saved."""
    for other in workspace.names("scored"):
        with suppress(KosacError):
            about = workspace.about("scored", other)
            alike = about["rows"] == len(saved.frame) and saved.about.items() <= about.items()
            if alike and workspace.table("scored", other).frame.equals(saved.frame):
                return workspace.item("scored", other)
    return workspace.save_table("scored", workspace.free_name("scored", name), saved.frame, saved.about)


def change_record(workspace: Workspace, file: OpenFile, **changes: Any) -> str:
    """The name of the file that holds the change: a sample is left alone, and the result is a copy."""
    item = file.item or workspace.save_table(
        "scored", workspace.free_name("scored", f"{file.name} (edited)"), file.saved.frame, file.saved.about
    )
    workspace.save_record(item, {**file.record, **changes}, over=file.record)
    return item.name


def change_text_column(workspace: Workspace, file: OpenFile, column: str) -> str:
    """Save the file afresh, so that the tokens of the old column go."""
    about = {**file.saved.about, "text_column": column}
    if file.item:
        workspace.check_unchanged(file.item)
    copy = workspace.save_table("scored", workspace.free_name("scored", file.name), file.saved.frame, about)
    workspace.save_record(copy, {**file.record, "columns": {}})
    if file.item:
        workspace.delete(file.item)
        return workspace.rename(copy, file.name)
    return copy.name


def save_topics(workspace: Workspace, name: str, topics: TopicSet, *, over: Item | None = None) -> Item:
    return workspace.save_table("topics", name, topics_table(topics), {}, over=over)


def saved_topics(workspace: Workspace, name: str) -> TopicSet:
    frame = workspace.table("topics", name).frame
    return clean_topics(dict(zip(frame["topic"], frame["words"], strict=True)))
