"""Several files as one table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from ..messages import KosacError, Message
from .files import read_table, stack
from .labels import label_from_name, polarity_of
from .layout import Layout, guess_layout
from .names import key, unique
from .source import Source, unpacked_name
from .table import Table, check_size


def _file_labels(names: list[str]) -> list[str]:
    labels = [label_from_name(name) for name in names]
    return [PurePath(name).stem if label == name else label for name, label in zip(names, labels, strict=True)]


def _renames(table: Table, layout: Layout, first: Table, model: Layout) -> dict[str, str]:
    """Give a file's columns the names that they have in the first file."""
    known = {key(name): name for name in first.frame.columns}
    if table.has_header and first.has_header and set(map(key, table.frame.columns)) == set(known):
        wanted = [known[key(name)] for name in table.frame.columns]
    else:
        roles = {layout.label_column: model.label_column, layout.text_column: model.text_column}
        wanted = [
            roles.get(name) or (f"{name} ({table.name})" if name in roles.values() else name)
            for name in table.frame.columns
        ]
    return dict(zip(table.frame.columns, unique(wanted), strict=True))


def read_tables(sources: Sequence[Source], *, sheet: str | None = None, header: bool | None = None) -> Table:
    """The files' rows one after another. Of several files without a label column, each is a label.

    A workbook with sheets named after polar labels is read as one file to a sheet.
    """
    if not sources:
        raise KosacError("Choose at least one file.")
    tables: list[Table] = []
    for source in sources:
        tables.append(read_table(source, sheet=sheet, header=header))
        check_size(unpacked_name(source), sum(len(table.frame) for table in tables), 0)
    if len(tables) > 1:
        names = [unpacked_name(source) for source in sources]
        return _join(tables, names, _file_labels(names))
    book = tables[0]
    sheets = [name for name in book.sheets if polarity_of(label_from_name(name))]
    if sheet is not None or len(sheets) < 2 or book.sheet not in sheets:
        return book
    tables = [replace(read_table(sources[0], sheet=name, header=header), notes=[]) for name in sheets]
    joined = _join(tables, sheets, [label_from_name(name) for name in sheets])
    note = Message("Read these sheets together: {sheets}.", sheets=", ".join(sheets))
    return replace(joined, name=book.name, sheets=book.sheets, notes=[note, *joined.notes])


def _join(tables: list[Table], names: list[str], labels: list[str]) -> Table:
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
