"""The commands that apply a lexicon to a file of reviews."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from kosac_core.messages import KosacError

from .console import check_output, note, progress_bar, show
from .inputs import open_lexicon, open_texts
from .options import File, Force, Json, LexiconName, Output, ReadOptions, Scoring, Threshold, reads_texts

_TYPED = (".xlsx", ".parquet", ".json", ".jsonl")
_SUMMARY = ["topic", "words", "mentions", "praise", "complaints", "neutral"]


def _scored(lexicon: Any, file: Path, read_options: ReadOptions, scoring: str, threshold: float | None) -> Any:
    from kosac_core.lexicon import with_threshold
    from kosac_core.scoring import Scorer
    from kosac_core.topics import check_readable, score_table

    scorer = Scorer(lexicon if threshold is None else with_threshold(lexicon, threshold), scoring)
    table, column = open_texts(file, read_options, language=lexicon.language)
    with progress_bar() as progress:
        scored = score_table(scorer, table, column, progress=progress)
    check_readable(scored.foreign, scored.tokens, lexicon.language)
    note(*scored.notes)
    return scored


def _check_table_format(output: Path) -> None:
    """Refuse an unknown format before the long part."""
    import pandas as pd

    from kosac_core.formats import table_bytes

    table_bytes(pd.DataFrame({"text": [""]}), output.suffix)


def _write(output: Path, data: bytes) -> None:
    from kosac_core.disk import atomic

    with atomic(output) as written:
        written.write(data)


@reads_texts
def score(
    read_options: ReadOptions,
    lexicon: LexiconName,
    file: File,
    output: Output,
    scoring: Scoring = "multiscale",
    threshold: Threshold = None,
    force: Force = False,
) -> None:
    """Write a file's rows again with predicted, polarity_score and matches."""
    check_output(output, force, [file, Path(lexicon)])
    _check_table_format(output)
    from kosac_core.formats import table_bytes

    scored = _scored(open_lexicon(lexicon), file, read_options, scoring, threshold)
    _write(output, table_bytes(scored.results(typed=output.suffix.lower() in _TYPED), output.suffix))
    typer.echo(f"{len(scored.tokens):,} rows, scored by the column {scored.text_column}, written to {output}")


def _given_topics(source: str | None) -> Any:
    from kosac_core.topics import read_topics

    from ..services.scored_files import saved_topics
    from ..services.workspace import Workspace

    if source and not Path(source).exists() and source in Workspace.owner().names("topics"):
        return saved_topics(Workspace.owner(), source)
    return read_topics(Path(source)) if source else None


def _report(study: Any, suffix: str, period: str | None) -> bytes:
    """In the language of the texts."""
    from ..language import speaking
    from ..services.study import Filters
    from ..topic_report import report_html, workbook_bytes

    note(*study.date_notes())
    selection = study.select(Filters())
    with speaking(study.topics.language):
        return workbook_bytes(selection, period) if suffix == ".xlsx" else report_html(selection, period).encode()


@reads_texts
def topics(
    read_options: ReadOptions,
    lexicon: LexiconName,
    file: File,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv of mentions, or the report as .html or .xlsx.")
    ] = None,
    topics: Annotated[str | None, typer.Option(help="A file with the columns topic and words, or a saved set.")] = None,
    save_topics: Annotated[Path | None, typer.Option(help="Write the topics that were used, to edit or reuse.")] = None,
    date_column: Annotated[str | None, typer.Option(help="For the report. Guessed if left out.")] = None,
    date_order: Annotated[str | None, typer.Option(help="YMD, MDY, DMY or YM, if the dates are ambiguous.")] = None,
    period: Annotated[str | None, typer.Option(help="day, week, month, quarter or year.")] = None,
    rating_column: Annotated[str | None, typer.Option(help="For the report. Guessed if left out.")] = None,
    group_column: Annotated[str | None, typer.Option(help="For the report. Guessed if left out.")] = None,
    scoring: Scoring = "multiscale",
    threshold: Threshold = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Find what a file's reviews praise and complain about."""
    if period not in (None, "day", "week", "month", "quarter", "year"):
        raise KosacError("The period is day, week, month, quarter or year, not {period}.", period=period)
    is_report = output is not None and output.suffix.lower() in (".html", ".htm", ".xlsx")
    for path in filter(None, [output, save_topics]):
        check_output(path, force, [file, Path(lexicon), Path(topics or file)])
        if not (is_report and path == output):
            _check_table_format(path)
    from kosac_core.formats import table_bytes
    from kosac_core.topics import check_polar, topics_table

    from ..services.analysed_file import AnalysedFile
    from ..services.study import Study

    opened, given = open_lexicon(lexicon), _given_topics(topics)
    check_polar(opened)
    analysed = AnalysedFile(_scored(opened, file, read_options, scoring, threshold), Path(lexicon).name)
    found = analysed.topics(given)
    if output and is_report:
        columns = analysed.named_columns(date=date_column, rating=rating_column, group=group_column)
        study = Study(analysed, found, replace(columns, date_order=date_order and date_order.upper()))
        _write(output, _report(study, output.suffix.lower(), period and period[0].upper()))
    elif output:
        _write(output, table_bytes(found.mentions, output.suffix))
    if save_topics:
        _write(save_topics, table_bytes(topics_table(found.words), save_topics.suffix))
    summary = found.summary[[name for name in _SUMMARY if as_json or name != "words"]]
    if as_json or len(summary):
        show(summary.to_dict("records"), as_json)
    note(
        f"{len(found.found):,} mentions in {len(analysed.scored.tokens):,} rows"
        + (f", written to {output}" if output else "")
    )


COMMANDS = [score, topics]
