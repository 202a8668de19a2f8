"""Try settings against each other on texts that none of their lexicons has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..corpus import Corpus
from ..learning.building import check_labels, learn
from ..lexicon.settings import Settings
from ..messages import N_, KosacError, Progress, quiet
from ..scoring.scorer import Scorer
from ..tokens.cache import Examples, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .measuring import evaluate_examples

Values = Mapping[str, Sequence[Any]]
"""For each setting's name, the values to try."""

REFERENCE_VALUES: Values = {
    "ngrams": [(1,), (1, 2), (1, 2, 3)],
    "min_freq": [3, 20],
    "max_value_threshold": [0.7, 0.8],
    "pos_tag": ["content+ic", "all"],
}


def usual_values(texts: int, language: str) -> Values:
    """The reference sweep, with `min_freq` scaled to a small corpus, and no tags for English."""
    values = {**REFERENCE_VALUES, "min_freq": REFERENCE_VALUES["min_freq"] if texts >= 5000 else [1, 3, 5]}
    return {name: each for name, each in values.items() if language == "ko" or name != "pos_tag"}


def show_setting(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def train_and_test(corpus: Corpus, test: Corpus | None, progress: Progress) -> tuple[Examples, Examples]:
    check_labels(corpus.label_counts)
    tokenizer = Tokenizer(corpus.language)
    if test is not None and test.language != corpus.language:
        raise KosacError("The corpus and the test corpus are in different languages.")
    examples = tokenize_corpus(corpus, tokenizer, progress=progress)
    return examples.split() if test is None else (examples, tokenize_corpus(test, tokenizer, progress=progress))


def try_settings(
    train: Examples, test: Examples, trials: Sequence[Settings], scoring: str, progress: Progress = quiet
) -> pd.DataFrame:
    """A row of settings and figures for each trial. Counted trials are all cut from one count.

    `ranked_by` names the figure to judge by, and `margin` is half the width of its 95% interval. Always answering
    `majority_label` has the accuracy `majority`, and gets `baseline` in that figure.
    """
    if len(trials) > limits.SWEEP_ROWS:
        raise KosacError(
            "That is {rows} lexicons to build, and the limit is {limit}.", rows=len(trials), limit=limits.SWEEP_ROWS
        )
    trials = [trial.resolved(len(train), train.tokenizer.language) for trial in trials]
    progress(N_("Trying settings"), 0, len(trials))
    lengths = tuple(n for trial in trials for n in trial.ngrams)
    widest = learn(train, Settings(lengths, min(trial.min_freq or 1 for trial in trials), pos_tag="all"))
    rows = []
    for trial in trials:
        result = evaluate_examples(Scorer(learn(train, trial) if trial.fit else widest.filtered(trial), scoring), test)
        if result.held_out is False:
            raise KosacError("The test corpus holds only training texts. Choose another, or a held-out split.")
        figure = result.main_figure
        low, high = result.intervals()[figure]
        ranking = {"ranked_by": figure, "margin": (high - low) / 2}
        ranking["baseline"] = result.majority if figure == "accuracy" else 1 / len(result.per_label())
        ranking |= {"majority": result.majority, "majority_label": result.majority_label}
        rows.append({**result.figures(), **asdict(trial), **ranking})
        progress(N_("Trying settings"), len(rows), len(trials))
    return pd.DataFrame(rows)


def best_trade_offs(table: pd.DataFrame) -> pd.Series:
    """The rows that no smaller lexicon beats, unless always answering with the commonest label does as well."""
    figure = table["ranked_by"].iloc[0]
    by_size = table.sort_values(["entries", figure], ascending=[True, False])[figure]
    unbeaten = by_size > by_size.cummax().shift(fill_value=-np.inf)
    return (table[figure] > table["baseline"]) & (table["accuracy"] > table["majority"]) & unbeaten


def sweep(
    corpus: Corpus,
    test: Corpus | None = None,
    *,
    scoring: str = "multiscale",
    knobs: Values | None = None,
    fit: bool = False,
    progress: Progress = quiet,
) -> pd.DataFrame:
    """Change one setting at a time from the defaults. Without `test`, a fifth of the corpus is held out.

    `knobs` gives the values to try. In the result, `knob` names the setting that a row changes and `setting` gives
    its value. `base` marks the row with the defaults, and `best_trade_off` the rows of `best_trade_offs`.
    """
    values = usual_values(len(corpus), corpus.language) if knobs is None else knobs
    if unknown := set(values) - set(REFERENCE_VALUES):
        raise KosacError(
            "Unknown setting {name}. The settings are {names}.", name=min(unknown), names=", ".join(REFERENCE_VALUES)
        )
    base = Settings(fit=fit).resolved(len(corpus), corpus.language)
    changes = [(name, value) for name, each in values.items() for value in each]
    if base not in [replace(base, **{name: value}) for name, value in changes]:
        changes.insert(0, ("ngrams", base.ngrams))
    trials = [replace(base, **{name: value}) for name, value in changes]
    table = try_settings(*train_and_test(corpus, test, progress), trials, scoring, progress)
    table.insert(0, "knob", [name for name, _ in changes])
    table.insert(1, "setting", [show_setting(value) for _, value in changes])
    return table.assign(base=[trial == base for trial in trials], best_trade_off=best_trade_offs(table))
