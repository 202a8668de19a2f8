"""The commands that apply a lexicon to a file of reviews."""

import typer

from kosac_core.messages import KosacError

from .console import check_output, note, progress_bar
from .inputs import open_lexicon
from .options import File, Force, Header, LexiconName, Output, Scoring, Sheet, TextColumn, Threshold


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
    from kosac_core.formats.sheets import table_bytes
    from kosac_core.reading import guess_layout, read_table
    from kosac_core.scoring.scorer import Scorer
    from kosac_core.topics.scored import score_table

    scorer, table = Scorer(open_lexicon(lexicon), scoring), read_table(file, sheet=sheet, header=header)
    table_bytes(table.frame[:0], output.suffix)  # refuse an unknown format before the long part
    layout = guess_layout(table, text_column=text_column, labelled=False)
    for question in layout.questions:
        raise KosacError("{note}", note=question)
    with progress_bar() as progress:
        scored = score_table(scorer, table, layout.text_column, progress=progress)
    with atomic(output) as written:
        written.write(table_bytes(scored.results(typed=output.suffix.lower() in (".xlsx", ".parquet")), output.suffix))
    note(*scored.notes)
    typer.echo(f"{len(table.frame):,} rows, scored by the column {layout.text_column}, written to {output}")


COMMANDS = [score]
