"""The commands that measure."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .console import note, progress_bar, show
from .inputs import open_corpus, open_lexicon
from .options import Files, Fit, Json, LexiconName, ReadOptions, Scoring, Threshold, reads_corpus

Folds = Annotated[int | None, typer.Option(help="On its own corpus, cross-validate a lexicon in this many folds.")]
Seed = Annotated[int, typer.Option(min=0, help="Decides which texts are held out, or go into which fold.")]


def _show_evaluation(result: dict[str, Any]) -> None:
    """The single numbers, each with its interval, and then a table for the labels and one for the folds."""
    intervals, labels, folds = result.pop("intervals"), result.pop("per_label"), result.pop("folds", None)
    for name, (low, high) in intervals.items():
        result[name] = f"{result[name]:.1%}  (95% interval {low:.1%} to {high:.1%})"
    result["threshold"] = f"{result['threshold']:g}"
    seed = result.pop("seed")
    show(result if seed is None else {**result, "seed": str(seed)}, False)
    for table in ([{"label": label, **figures} for label, figures in labels.items()], folds):
        if table:
            typer.echo()
            show(table, False)


@reads_corpus
def evaluate(
    read_options: ReadOptions,
    lexicon: LexiconName,
    files: Files,
    scoring: Scoring = "multiscale",
    threshold: Threshold = None,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="On its own corpus, build it from four fifths and test on the rest.")
    ] = False,
    folds: Folds = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Measure a lexicon on a labelled corpus."""
    from kosac_core.evaluation import Evaluation, cross_validate, held_out_evaluation
    from kosac_core.evaluation import evaluate as run_evaluate

    loaded, corpus = open_lexicon(lexicon), open_corpus(files, read_options)
    result: Evaluation
    with progress_bar() as progress:
        options: dict[str, Any] = {"scoring": scoring, "threshold": threshold, "progress": progress}
        if folds is not None:
            result = cross_validate(loaded, corpus, folds=folds, seed=seed, **options)
        elif held_out:
            result = held_out_evaluation(loaded, corpus, seed=seed, **options)
        else:
            result = run_evaluate(loaded, corpus, **options)
    note(*result.notes)
    if result.held_out is False and loaded.corpus_checksum == result.corpus_checksum and not held_out:
        note("For fair figures, add --held-out or --folds 5.")
    if seed and result.seed is None:
        note("--seed changed nothing: the texts are split only for --held-out or --folds on the lexicon's own corpus.")
    if json:
        show(result.to_dict(), True)
    else:
        _show_evaluation(result.to_dict())


@reads_corpus
def compare(
    read_options: ReadOptions,
    first: LexiconName,
    second: LexiconName,
    files: Files,
    scoring: Scoring = "multiscale",
    folds: Folds = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Test two lexicons on the same texts, and say whether the gap is more than chance."""
    from kosac_core.evaluation import FIGURES, compare_lexicons

    lexicons, corpus = (open_lexicon(first), open_lexicon(second)), open_corpus(files, read_options)
    with progress_bar() as progress:
        result = compare_lexicons(*lexicons, corpus, folds=folds, seed=seed, scoring=scoring, progress=progress)
    pair = (first, result.first), (second, result.second)
    note(*(f"{name}: {line}" for name, each in pair for line in each.notes))
    if json:
        show(result.to_dict(), True)
        return
    show([{"lexicon": name, **{figure: getattr(each, figure) for figure in FIGURES}} for name, each in pair], False)
    gap, low, high = (100 * share for share in (result.difference, *result.interval))
    typer.echo(f"\n{result.summary(first, second)}")
    typer.echo(f"The first minus the second: {gap:+.1f} points, with a 95% interval of {low:+.1f} to {high:+.1f}.")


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
    from kosac_core.evaluation import FIGURES
    from kosac_core.evaluation import sweep as run_sweep

    from ..services.takeaways import takeaways

    corpus, held = open_corpus(files, read_options), open_corpus([test], read_options) if test else None
    if fit and scoring == "greedy":
        note("Greedy matching ignores fitted weights, so these figures come from the counts.")
    with progress_bar() as progress:
        table = run_sweep(corpus, held, scoring=scoring, fit=fit, progress=progress)
    rows = table[["knob", "setting", "entries", "rows", *FIGURES]]
    show((rows if json else rows.rename(columns={"knob": "setting", "setting": "value"})).to_dict("records"), json)
    note(*takeaways(table))


COMMANDS = [evaluate, compare, sweep]
