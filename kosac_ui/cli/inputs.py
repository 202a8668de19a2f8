"""The corpora and lexicons that commands are given by name or path."""

from pathlib import Path
from typing import Any

import typer

from kosac_core.messages import KosacError

from .console import note


def open_corpus(files: list[Path], options: dict[str, Any]) -> Any:
    from kosac_core.importing import CORPORA
    from kosac_core.reading import read_corpus

    from ..services.advice import advice
    from ..services.workspace import Workspace

    name, workspace = str(files[0]), Workspace.owner()
    saved = len(files) == 1 and not files[0].exists() and name in (*CORPORA, *workspace.names("corpora"))
    if saved and any(options.values()):
        note(f"{name} is already read, so the options for reading a file do not apply to it.")
    corpus = workspace.corpus(name) if saved else read_corpus(files, **options)
    note(f"{corpus.name}: {len(corpus):,} rows used, {len(corpus.left_out):,} left out.", *corpus.notes)
    note(
        *(f"  {rows:,}: {reason}" for reason, rows in corpus.left_out["reason"].value_counts().items()), *advice(corpus)
    )
    return corpus


def open_texts(file: Path, options: dict[str, Any], *, language: str | None = None) -> tuple[Any, str]:
    """A file's table and its column of texts. `language` is the one to prefer where the options name none."""
    from kosac_core.reading import guess_columns, read_table

    table = read_table(file, sheet=options["sheet"], header=options["header"], encoding=options["encoding"])
    layout = guess_columns(table, options["text_column"], labelled=False, language=options["language"] or language)
    if layout.questions:
        raise KosacError(layout.questions[0])
    return table, layout.text_column


def open_lexicon(*names: str, **options: Any) -> Any:
    """A lexicon by its name, its file, or a file for each of its labels. `options` say how to read the files."""
    from kosac_core.importing import LEXICONS, import_lexicon, load_lexicon, unmatchable

    from ..services.workspace import Workspace

    name, workspace = names[0], Workspace.owner()
    if len(names) == 1 and (name in LEXICONS or not Path(name).is_file()):
        return workspace.lexicon(name) if name in workspace.names("lexicons") else load_lexicon(name)
    imported = import_lexicon(names, **options)
    note(*imported.notes)
    for reason, lines in imported.unused.groupby("reason", sort=False):
        first = ", ".join(f"{text[:40]} (row {row})" for row, text in lines[["row", "text"]].to_numpy()[:5])
        note(f"Lines of the lexicon not used, as {reason}: {len(lines):,}. {first}")
    if others := [each for each in imported.choices.categories if each not in imported.choices.chosen_categories]:
        note(f"Categories left out: {', '.join(others)}. To keep some, use convert with --categories.")
    if imported.choices.columns and (never := unmatchable(imported.lexicon)):
        note(f"Entries that can never match: {len(never):,}. {', '.join(never[:5])}")
    return imported.lexicon


def save_lexicon(lexicon: Any, output: Path) -> None:
    from kosac_core.lexicon import format_of

    from ..services.exports import format_changes
    from ..services.workspace import Workspace

    lexicon.save(output)
    note(*format_changes(lexicon, format_of(output), Workspace.owner()))
    typer.echo(f"{len(lexicon):,} entries written to {output}")
