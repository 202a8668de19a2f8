"""The commands that learn a lexicon."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from kosac_core.messages import KosacError

from .console import check_output, counted_pieces, note, progress_bar
from .inputs import open_corpus, open_lexicon, open_texts, save_lexicon
from .options import File, Files, Fit, Force, Output, ReadOptions, reads_corpus, reads_texts

_ALWAYS_TESTED = 50_000  # texts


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
    start_from: Annotated[str | None, typer.Option(help="A lexicon to adapt to this corpus, such as reviews.")] = None,
    test: Annotated[
        bool | None, typer.Option("--test/--no-test", help="Note a held-out figure beside the bundled lexicon's.")
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Analyse each distinct word once, out of context.")] = False,
    word: Annotated[list[str] | None, typer.Option(help="Add a name to the analyser's dictionary. Repeatable.")] = None,
    stream: Annotated[
        bool, typer.Option("--stream", help="Count piece by piece, as for any file over 200 MB.")
    ] = False,
    force: Force = False,
) -> None:
    """Learn a lexicon from a labelled corpus."""
    check_output(output, force, files)
    from kosac_core.lexicon import Settings, format_of, parse_numbers

    format_of(output)
    settings, words = (
        Settings(parse_numbers(ngrams), min_freq, min_prop, pos, fit or bool(start_from)),
        tuple(word or ()),
    )
    if stream and start_from:
        raise KosacError("Adapting needs the whole corpus in memory. Leave out --stream, or use a part of the file.")
    if len(files) == 1 and (
        stream or (not settings.fit and files[0].is_file() and files[0].stat().st_size > 200 << 20)
    ):
        from kosac_core.reading import stream_corpus

        from ..services.streaming import build_streaming

        pieces = counted_pieces(stream_corpus(files[0], **read_options))
        with progress_bar() as progress:
            lexicon = build_streaming(pieces, settings, quick=quick, words=words, progress=progress)
        note("A streamed build holds no texts out. Use `evaluate` on another file for its accuracy.")
    else:
        lexicon = _learn(open_corpus(files, read_options), settings, start_from, test, output, quick=quick, words=words)
    save_lexicon(lexicon, output)


def _learn(corpus: Any, settings: Any, start_from: str | None, test: bool | None, output: Path, **analysis: Any) -> Any:
    """Unless told, a large corpus is tested only if its figure can be set beside the bundled lexicon's."""
    from kosac_core.evaluation import after_edits, build_and_test
    from kosac_core.learning import build_lexicon, record_start, tokenizer_for

    from ..services.bundled import suits_bundled

    start, name = (open_lexicon(start_from), Path(start_from).name) if start_from else (None, "")
    if test is None:
        test = len(corpus) <= _ALWAYS_TESTED or suits_bundled(corpus)
    with progress_bar() as progress:
        if test:
            tokenizer = tokenizer_for(corpus, start, **analysis)
            lexicon, evaluation = build_and_test(corpus, settings, tokenizer, start=start, progress=progress)
        else:
            lexicon = build_lexicon(corpus, **vars(settings), start_from=start, **analysis, progress=progress)
    lexicon = record_start(lexicon.base or lexicon, start, name)
    if start is not None:
        note(f"{lexicon.details['adapted']['start_share']:.0%} of the mix is the lexicon {name}, and the rest is new.")
    if test:
        _note_figures(evaluation and after_edits(evaluation, lexicon.edits), output)
    else:
        note("Not tested. Add --test for a held-out figure.")
    return lexicon


def _note_figures(evaluation: Any, output: Path) -> None:
    from kosac_core.evaluation import BUNDLED_LEXICONS, against_bundled

    if evaluation is None:
        note("The corpus is too small to hold texts out, so there are no accuracy figures.")
        return
    lexicon, comparison = evaluation.scorer.lexicon, against_bundled(evaluation)
    bundled = BUNDLED_LEXICONS[lexicon.language]
    if comparison is None:
        figures = f"Accuracy {evaluation.accuracy:.1%}, balanced {evaluation.balanced_accuracy:.1%}."
        note(
            figures,
            *evaluation.notes,
            f"No fair comparison with {bundled}: it has other labels, or has seen these texts.",
        )
        return
    note(comparison.summary(output.name, bundled))
    if comparison.difference < 0:
        advice = f" Add --start-from {bundled} to keep what {bundled} knows." if lexicon.start is None else ""
        note(f"It did worse than the bundled lexicon.{advice}")


@reads_texts
def expand(
    read_options: ReadOptions,
    file: File,
    output: Output,
    positive: Annotated[list[str], typer.Option(help="Positive seed words, with commas between them. About ten.")],
    negative: Annotated[list[str], typer.Option(help="Negative seed words, with commas between them. About ten.")],
    reject: Annotated[list[str] | None, typer.Option(help="Words to leave out, with commas between them.")] = None,
    force: Force = False,
) -> None:
    """Make a lexicon from seed words and texts without labels."""
    check_output(output, force, [file])
    from kosac_core.learning import expand_lexicon
    from kosac_core.lexicon import format_of
    from kosac_core.limits import TEXT_CHARS
    from kosac_core.reading import clean_texts
    from kosac_core.text import guess_language
    from kosac_core.tokens import written_form

    format_of(output)
    typed = [",".join(words) for words in (positive, negative, reject or ())]
    table, column = open_texts(file, read_options, language=guess_language(typed[:2]))
    texts = clean_texts(table.frame[column])
    usable = texts[texts.str.len().between(1, TEXT_CHARS)]
    note(f"{len(usable):,} texts used from the column {column}, {len(texts) - len(usable):,} empty or too long.")
    with progress_bar() as progress:
        lexicon = expand_lexicon(
            usable, *typed[:2], reject=typed[2], language=read_options["language"], progress=progress
        )
    seeds, words = lexicon.details["seeds"], lexicon.to_frame()
    for label in ("POS", "NEG"):
        found = words["entry"][(words["max.value"] == label) & ~words["entry"].isin(seeds[label])].head(15)
        note(f"{label} candidates: {', '.join(dict.fromkeys(map(written_form, found)))}")
    if absent := lexicon.details["absent_seeds"]:
        note(f"Not in these texts: {', '.join(map(written_form, absent))}.")
    save_lexicon(replace(lexicon, source=file.stem), output)


def rebuild_reviews(output: Output, force: Force = False) -> None:
    """Learn the bundled lexicon again from its public corpora."""
    check_output(output, force, [])
    from kosac_core.lexicon import format_of

    from ..services.reviews.recipe import build_reviews

    format_of(output)
    with progress_bar() as progress:
        lexicon = build_reviews(progress)
    save_lexicon(lexicon, output)


COMMANDS = [build, expand, rebuild_reviews]
