"""Several files as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from .. import limits
from ..labels.values import label_in_name, polarity_of
from ..messages import KosacError, Message
from ..text import name_key, unique_names
from .files import Source, file_name, read_table
from .layout import Layout, guess_layout
from .table import Table, stack


def _renames(table: Table, layout: Layout, first: Table, model: Layout) -> dict[str, str]:
    """Give a file's columns the names that they have in the first file."""
    known = {name_key(name): name for name in first.frame.columns}
    if table.has_header and first.has_header and set(map(name_key, table.frame.columns)) == set(known):
        wanted = [known[name_key(name)] for name in table.frame.columns]
    else:
        roles = {layout.label_column: model.label_column, layout.text_column: model.text_column}
        wanted = [
            roles.get(name) or (f"{name} ({table.name})" if name in roles.values() else name)
            for name in table.frame.columns
        ]
    return dict(zip(table.frame.columns, unique_names(wanted), strict=True))


def read_parts(sources: Sequence[Source], *, sheet: str | None = None, **options: Any) -> list[tuple[str, Table]]:
    """Each file's name and table, or each sheet's where a workbook has sheets named after polar labels."""
    if not sources:
        raise KosacError("Choose at least one file.")
    parts: list[tuple[str, Table]] = []
    for source in sources:
        parts.append((file_name(source), read_table(source, sheet=sheet, **options)))
        limits.check_size(file_name(source), sum(len(table.frame) for _, table in parts), 0)
    sheets = [name for name in parts[0][1].sheets if label_in_name(name)]
    if len(parts) > 1 or sheet is not None or len(sheets) < 2:
        return parts
    book = parts[0][1]
    if book.sheet not in sheets and book.has_header and guess_layout(book).label_column:
        return parts
    # The last note on a sheet lists the other sheets as not read.
    tables = (read_table(sources[0], sheet=name, **options) for name in sheets)
    return [(name, replace(table, notes=table.notes[:-1])) for name, table in zip(sheets, tables, strict=True)]


def read_tables(sources: Sequence[Source], **options: Any) -> Table:
    """The rows of several files or sheets, one after another. Where they have no label column, each is a label."""
    names, tables = zip(*read_parts(sources, **options), strict=True)
    if len(tables) == 1:
        return tables[0]
    joined = _join(tables, names, [label_in_name(name) or PurePath(name).stem for name in names])
    if len(sources) > 1:
        return joined
    note = Message("Read these sheets together: {sheets}.", sheets=", ".join(names))
    return replace(joined, name=tables[0].name, sheets=tables[0].sheets, notes=[note, *joined.notes])


def _join(tables: Sequence[Table], names: Sequence[str], labels: list[str]) -> Table:
    layouts = [guess_layout(table) for table in tables]
    polar = all(polarity_of(label, loose=True) for label in labels)
    has_labels = [
        layout.label_column is not None and not (polar and layout.questions and not layout.is_rating)
        for layout in layouts
    ]
    if any(has_labels) and not all(has_labels) and not polar:
        raise KosacError(
            "{labelled} has a label column but {unlabelled} has none. Add one, or read the files separately.",
            labelled=names[has_labels.index(True)],
            unlabelled=names[has_labels.index(False)],
        )
    frames = [
        table.frame.rename(columns=_renames(table, layout, tables[0], layouts[0]))
        for table, layout in zip(tables, layouts, strict=True)
    ]
    notes = [
        Message("{name}: {note}", name=name, note=note)
        for name, table in zip(names, tables, strict=True)
        for note in table.notes
    ]
    if not all(has_labels):
        frames = [frame.rename(columns={"label": "label (2)"}) for frame in frames]
        frames = [frame.assign(label=label) for frame, label in zip(frames, labels, strict=True)]
        notes.append(Message("There is no label column, so the name of each file or sheet is its label."))
    name = "+".join(table.name for table in tables[:3])
    mixed = _scales_differ(layouts) and not polar
    return Table(stack(frames), name, tables[0].has_header, notes=notes, mixed_scales=mixed)


def _scales_differ(layouts: list[Layout]) -> bool:
    seen: dict[str, str | None] = {}
    return any(seen.setdefault(raw, label) != label for layout in layouts for raw, label in layout.mapping.items())
