"""The commands that read and write files without learning anything."""

from pathlib import Path
from typing import Annotated

import typer

from .console import check_output, show
from .inputs import open_corpus, open_lexicon, save_lexicon
from .options import Encoding, Files, Force, Json, Language, Output, ReadOptions, reads_corpus, reads_file


@reads_corpus
def inspect(
    read_options: ReadOptions,
    files: Files,
    json: Json = False,
) -> None:
    """Show how a file is read."""
    corpus = open_corpus(files, read_options)
    facts = {
        name: getattr(corpus, name) for name in ("text_column", "label_column", "language", "duplicates", "conflicts")
    }
    show({"rows": len(corpus), "skipped": len(corpus.left_out), "labels": corpus.label_counts, **facts}, json)


@reads_file
def convert(
    read_options: ReadOptions,
    lexicons: Annotated[list[str], typer.Argument(help="A lexicon's name or file, or one file per label.")],
    output: Output,
    word_column: Annotated[str | None, typer.Option(help="The column of words, by name or number.")] = None,
    label_column: Annotated[str | None, typer.Option(help="The column of labels or scores, by name or number.")] = None,
    categories: Annotated[str | None, typer.Option(help="The categories to keep as labels: joy,anger.")] = None,
    language: Language = None,
    force: Force = False,
) -> None:
    """Write a lexicon as .parquet, .xlsx, .csv, .tsv (words and scores) or .dict (for Kiwi)."""
    check_output(output, force, [Path(name) for name in lexicons] if len(lexicons) > 1 else [])
    chosen = {"word_column": word_column, "label_column": label_column, "language": language}
    kept = [name for name in (categories or "").split(",") if name.strip()]
    save_lexicon(open_lexicon(*lexicons, categories=kept, **chosen, **read_options), output)


def add(
    lexicons: Annotated[list[str], typer.Argument(help="Counted lexicons, built with --min-freq 1.")],
    output: Output,
    min_freq: Annotated[int, typer.Option(help="The least total frequency to keep.")] = 1,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Add up lexicons that were counted from separate parts of a corpus."""
    check_output(output, force, [])
    from kosac_core.lexicon import add_lexicons

    total = add_lexicons([open_lexicon(name, encoding=encoding) for name in lexicons])
    save_lexicon(total.take((total.freq >= min_freq).nonzero()[0]), output)


COMMANDS = [inspect, convert, add]
