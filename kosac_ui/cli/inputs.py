"""The corpora and lexicons that commands are given by name or path."""

from pathlib import Path
from typing import Any

import typer

from kosac_core.messages import KosacError

from .console import note


def open_corpus(files: list[Path], options: dict[str, Any]) -> Any:
    from kosac_core.catalogue import CORPORA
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
        raise KosacError("{question}", question=layout.questions[0])
    return table, layout.text_column


def open_lexicon(name: str) -> Any:
    from kosac_core.catalogue import LEXICONS, load_lexicon
    from kosac_core.lexicon.importing import import_lexicon

    from ..services.workspace import Workspace

    if name not in LEXICONS and Path(name).is_file():
        imported = import_lexicon(name)
        note(
            *(
                f"Row {row} of the lexicon is not used, as {why}: {text[:60]}"
                for row, text, why in imported.unused.values[:20]
            )
        )
        note(*[f"{len(imported.unused):,} rows in all are not used."] * (len(imported.unused) > 20))
        return imported.lexicon
    return Workspace.owner().lexicon(name) if name in Workspace.owner().names("lexicons") else load_lexicon(name)


def save_lexicon(lexicon: Any, output: Path) -> None:
    note(*lexicon.save(output))
    typer.echo(f"{len(lexicon):,} entries written to {output}")
