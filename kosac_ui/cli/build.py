"""The commands that learn a lexicon."""

from typing import Annotated

import typer

from .console import check_output, counted_pieces, progress_bar
from .inputs import open_corpus, save_lexicon
from .options import Files, Fit, Force, Output, ReadOptions, reads_corpus


@reads_corpus
def build(
    read_options: ReadOptions,
    files: Files,
    output: Output,
    ngrams: Annotated[str, typer.Option(help="Entry lengths, from 1 to 5.")] = "1,2,3",
    min_freq: Annotated[int | None, typer.Option(help="5; 2 with --fit or under 5,000 texts; 1 under 100.")] = None,
    min_prop: Annotated[float, typer.Option(help="The least max.prop to keep.")] = 0.0,
    pos: Annotated[str | None, typer.Option(help="content, content+ic, all (with --fit), or tags: NNG,VA.")] = None,
    fit: Fit = False,
    quick: Annotated[bool, typer.Option("--quick", help="Analyse each distinct word once, out of context.")] = False,
    word: Annotated[list[str] | None, typer.Option(help="Add a name to the analyser's dictionary. Repeatable.")] = None,
    stream: Annotated[
        bool, typer.Option("--stream", help="Count piece by piece, as for any file over 200 MB.")
    ] = False,
    force: Force = False,
) -> None:
    """Learn a lexicon from a labelled corpus."""
    check_output(output, force, files)
    from kosac_core.learning.building import build_lexicon
    from kosac_core.lexicon.exporting import format_of
    from kosac_core.lexicon.settings import Settings, parse_numbers

    format_of(output)
    settings, words = Settings(parse_numbers(ngrams), min_freq, min_prop, pos, fit), tuple(word or ())
    with progress_bar() as progress:
        if len(files) == 1 and (stream or (not fit and files[0].is_file() and files[0].stat().st_size > 200 << 20)):
            from kosac_core.learning.streaming import build_streaming
            from kosac_core.reading import stream_corpus

            pieces = counted_pieces(stream_corpus(files[0], **read_options))
            lexicon = build_streaming(pieces, settings, quick=quick, words=words, progress=progress)
        else:
            corpus = open_corpus(files, read_options)
            lexicon = build_lexicon(corpus, **vars(settings), quick=quick, words=words, progress=progress)
    save_lexicon(lexicon, output)


def rebuild_reviews(output: Output, force: Force = False) -> None:
    """Learn the bundled lexicon again from its public corpora."""
    check_output(output, force, [])
    from kosac_core.learning.bundled import build_reviews
    from kosac_core.lexicon.exporting import format_of

    format_of(output)
    with progress_bar() as progress:
        lexicon = build_reviews(progress)
    save_lexicon(lexicon, output)


COMMANDS = [build, rebuild_reviews]
