"""The commands that read and write files without learning anything."""

from typing import Annotated

import typer

from .console import check_output, show
from .inputs import open_corpus, open_lexicon, save_lexicon
from .options import Files, Force, Json, LexiconName, Output, ReadOptions, reads_corpus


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


def convert(lexicon: LexiconName, output: Output, force: Force = False) -> None:
    """Write a lexicon as .parquet, .csv, .xlsx, .tsv (words and scores) or .dict (for Kiwi)."""
    check_output(output, force, [])
    save_lexicon(open_lexicon(lexicon), output)


def add(
    lexicons: Annotated[list[str], typer.Argument(help="Counted lexicons, built with --min-freq 1.")],
    output: Output,
    min_freq: Annotated[int, typer.Option(help="The least total frequency to keep.")] = 1,
    force: Force = False,
) -> None:
    """Add up lexicons that were counted from separate parts of a corpus."""
    check_output(output, force, [])
    from kosac_core.lexicon.combining import add_lexicons

    total = add_lexicons([open_lexicon(name) for name in lexicons])
    save_lexicon(total.take((total.freq >= min_freq).nonzero()[0]), output)


COMMANDS = [inspect, convert, add]
