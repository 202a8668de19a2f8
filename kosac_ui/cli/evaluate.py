"""The commands that measure."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from .console import note, progress_bar, show
from .inputs import open_corpus, open_lexicon
from .options import Files, Fit, Json, LexiconName, ReadOptions, Scoring, Threshold, reads_corpus


@reads_corpus
def evaluate(
    read_options: ReadOptions,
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
    from kosac_core.evaluation import holdout
    from kosac_core.evaluation import measuring as evaluation

    loaded, corpus = open_lexicon(lexicon), open_corpus(files, read_options)
    with progress_bar() as progress:
        measure = holdout.held_out_evaluation if held_out else evaluation.evaluate
        result = replace(measure(loaded, corpus, scoring=scoring, progress=progress), threshold=threshold)
    note(*result.notes)
    show(result.to_dict(), json)


@reads_corpus
def sweep(
    read_options: ReadOptions,
    files: Files,
    test: Annotated[Path | None, typer.Option(help="The corpus to test on. Without it a fifth is held out.")] = None,
    scoring: Scoring = "multiscale",
    fit: Fit = False,
    json: Json = False,
) -> None:
    """Change one setting at a time, and measure each lexicon."""
    from kosac_core.evaluation import tuning
    from kosac_core.evaluation.measuring import FIGURES

    from ..services.takeaways import takeaways

    corpus, held = open_corpus(files, read_options), open_corpus([test], read_options) if test else None
    with progress_bar() as progress:
        table = tuning.sweep(corpus, held, scoring=scoring, fit=fit, progress=progress)
    show(table[["knob", "setting", "entries", "rows", *FIGURES]].to_dict("records"), json)
    note(*takeaways(table))


COMMANDS = [evaluate, sweep]
