"""The command line. The core is imported inside each command, which keeps `--help` quick."""

import gc
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from kosac_core.messages import KosacError

from .console import check_output, counted_pieces, note, progress_bar, show
from .options import (
    File,
    Files,
    Fit,
    Force,
    Header,
    Json,
    LexiconName,
    Output,
    Reading,
    Scoring,
    Sheet,
    TextColumn,
    Threshold,
    reads_corpus,
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _corpus(files: list[Path], options: dict[str, Any]) -> Any:
    from kosac_core.reading import advice, read_corpus
    from kosac_core.storage.catalogue import CORPORA
    from kosac_core.storage.workspace import Workspace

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


def _lexicon(name: str) -> Any:
    from kosac_core.storage.catalogue import LEXICONS, load_lexicon
    from kosac_core.storage.importing import import_lexicon
    from kosac_core.storage.workspace import Workspace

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


def _save(lexicon: Any, output: Path) -> None:
    note(*lexicon.save(output))
    typer.echo(f"{len(lexicon):,} entries written to {output}")


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="8501, or the next free port.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets others in.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    shared: Annotated[bool, typer.Option("--shared", help="Give everyone a private workspace.")] = False,
) -> None:
    """Explore sentiment lexicons. With no command, starts the app."""
    if context.invoked_subcommand is None:
        from ..server import serve

        serve(host=host, port=port, browser=browser, shared=shared)


@app.command()
@reads_corpus
def inspect(
    reading: Reading,
    files: Files,
    json: Json = False,
) -> None:
    """Show how a file is read."""
    corpus = _corpus(files, reading)
    facts = {
        name: getattr(corpus, name) for name in ("text_column", "label_column", "language", "duplicates", "conflicts")
    }
    show({"rows": len(corpus), "skipped": len(corpus.left_out), "labels": corpus.label_counts, **facts}, json)


@app.command()
@reads_corpus
def build(
    reading: Reading,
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
    from kosac_core.lexicon.settings import Settings, parse_numbers
    from kosac_core.storage.exporting import format_of

    format_of(output)
    settings, words = Settings(parse_numbers(ngrams), min_freq, min_prop, pos, fit), tuple(word or ())
    with progress_bar() as progress:
        if len(files) == 1 and (stream or (not fit and files[0].is_file() and files[0].stat().st_size > 200 << 20)):
            from kosac_core.learning.streaming import build_streaming
            from kosac_core.reading import stream_corpus

            pieces = counted_pieces(stream_corpus(files[0], **reading))
            lexicon = build_streaming(pieces, settings, quick=quick, words=words, progress=progress)
        else:
            corpus = _corpus(files, reading)
            lexicon = build_lexicon(corpus, **vars(settings), quick=quick, words=words, progress=progress)
    _save(lexicon, output)


@app.command()
@reads_corpus
def evaluate(
    reading: Reading,
    lexicon: LexiconName,
    files: Files,
    scoring: Scoring = "multiscale",
    threshold: Threshold = 0.0,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="On its own corpus, test a twin as the app does.")
    ] = False,
    json: Json = False,
) -> None:
    """Measure a lexicon on a labelled corpus."""
    from kosac_core.learning import evaluation, holdout

    loaded, corpus = _lexicon(lexicon), _corpus(files, reading)
    with progress_bar() as progress:
        measure = holdout.held_out_evaluation if held_out else evaluation.evaluate
        result = replace(measure(loaded, corpus, scoring=scoring, progress=progress), threshold=threshold)
    note(*result.notes)
    show(result.to_dict(), json)


@app.command()
@reads_corpus
def sweep(
    reading: Reading,
    files: Files,
    test: Annotated[Path | None, typer.Option(help="The corpus to test on. Without it a fifth is held out.")] = None,
    scoring: Scoring = "multiscale",
    fit: Fit = False,
    json: Json = False,
) -> None:
    """Change one setting at a time, and measure each lexicon."""
    from kosac_core.learning import tuning
    from kosac_core.learning.evaluation import FIGURES
    from kosac_core.learning.takeaways import takeaways

    corpus, held = _corpus(files, reading), _corpus([test], reading) if test else None
    with progress_bar() as progress:
        table = tuning.sweep(corpus, held, scoring=scoring, fit=fit, progress=progress)
    show(table[["knob", "setting", "entries", "rows", *FIGURES]].to_dict("records"), json)
    note(*takeaways(table))


@app.command()
def score(
    lexicon: LexiconName,
    file: File,
    output: Output,
    scoring: Scoring = "multiscale",
    threshold: Threshold = 0.0,
    force: Force = False,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    header: Header = None,
) -> None:
    """Write a file's rows again with predicted, polarity_score and matches."""
    check_output(output, force, [file])
    from kosac_core.disk import atomic
    from kosac_core.exploring.scored import score_table
    from kosac_core.reading import guess_layout, read_table
    from kosac_core.scoring.scorer import Scorer
    from kosac_core.storage.sheets import table_bytes

    scorer, table = Scorer(_lexicon(lexicon), scoring), read_table(file, sheet=sheet, header=header)
    table_bytes(table.frame[:0], output.suffix)  # refuse an unknown format before the long part
    layout = guess_layout(table, text_column=text_column, labelled=False)
    for question in layout.questions:
        raise KosacError("{note}", note=question)
    with progress_bar() as progress:
        scored = score_table(scorer, table, layout.text_column, threshold=threshold, progress=progress)
    with atomic(output) as written:
        written.write(table_bytes(scored.results(typed=output.suffix.lower() in (".xlsx", ".parquet")), output.suffix))
    note(*scored.notes)
    typer.echo(f"{len(table.frame):,} rows, scored by the column {layout.text_column}, written to {output}")


@app.command()
def convert(lexicon: LexiconName, output: Output, force: Force = False) -> None:
    """Write a lexicon as .parquet, .csv, .xlsx, .tsv (words and scores) or .dict (for Kiwi)."""
    check_output(output, force, [])
    _save(_lexicon(lexicon), output)


@app.command()
def add(
    lexicons: Annotated[list[str], typer.Argument(help="Counted lexicons, built with --min-freq 1.")],
    output: Output,
    min_freq: Annotated[int, typer.Option(help="The least total frequency to keep.")] = 1,
    force: Force = False,
) -> None:
    """Add up lexicons that were counted from separate parts of a corpus."""
    check_output(output, force, [])
    from kosac_core.lexicon.combining import add_lexicons

    total = add_lexicons([_lexicon(name) for name in lexicons])
    _save(total.take((total.freq >= min_freq).nonzero()[0]), output)


@app.command()
def rebuild_reviews(output: Output, force: Force = False) -> None:
    """Learn the bundled lexicon again from its public corpora."""
    check_output(output, force, [])
    from kosac_core.learning.bundled import build_reviews
    from kosac_core.storage.exporting import format_of

    format_of(output)
    with progress_bar() as progress:
        lexicon = build_reviews(progress)
    _save(lexicon, output)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a Windows pipe may not be able to encode every character
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(200_000)  # a corpus is millions of objects with no cycles, which the collector would keep scanning
    try:
        app()
    except (KosacError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
