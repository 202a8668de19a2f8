"""Try settings against each other: one knob at a time, two at a time, with less data, or all in search of the best."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..corpus import Corpus
from ..learning.building import check_labels, learn
from ..lexicon.settings import Settings, parse_numbers
from ..messages import N_, KosacError
from ..progress import Progress, quiet
from ..scoring.scorer import Scorer
from ..tokens.cache import Examples, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .measuring import evaluate_examples

Knobs = Mapping[str, Sequence[Any]]
KNOBS: Knobs = {
    "ngrams": [(1,), (1, 2), (1, 2, 3)],
    "min_freq": [3, 20],
    "max_value_threshold": [0.7, 0.8],
    "pos_tag": ["content+ic", "all"],
}


def usual_knobs(texts: int, language: str) -> Knobs:
    """The reference sweep, with `min_freq` scaled to a small corpus, and no tags for English."""
    knobs = {**KNOBS, "min_freq": KNOBS["min_freq"] if texts >= 5000 else [1, 3, 5]}
    return {knob: values for knob, values in knobs.items() if language == "ko" or knob != "pos_tag"}


def show_setting(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def parse_values(knob: str, typed: str) -> list[Any]:
    """A knob's values as typed with spaces between: `1 1,2`, `3 20`, `0.7 0.8` or `content NNG,VA`."""
    if knob in ("ngrams", "pos_tag"):
        parts = re.sub(r"\s*,\s*", ",", typed).split()
        return list(dict.fromkeys(parts if knob == "pos_tag" else map(parse_numbers, parts)))
    try:
        return list(dict.fromkeys(map(int if knob == "min_freq" else float, typed.replace(",", " ").split())))
    except ValueError:
        raise KosacError("{text} is not a list of values for {knob}.", text=typed, knob=knob) from None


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
    """A row of settings and figures for each trial. Counted trials are all cut from one count."""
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
        rows.append({**result.to_dict(), **asdict(trial)})
        progress(N_("Trying settings"), len(rows), len(trials))
    return pd.DataFrame(rows)


def settings_of(row: Mapping[Any, Any]) -> Settings:
    return Settings(
        tuple(row["ngrams"]), int(row["min_freq"]), float(row["max_value_threshold"]), row["pos_tag"], bool(row["fit"])
    )


def sweep(
    corpus: Corpus,
    test: Corpus | None = None,
    *,
    scoring: str = "multiscale",
    knobs: Knobs | None = None,
    fit: bool = False,
    progress: Progress = quiet,
) -> pd.DataFrame:
    """Change one knob at a time from the default settings. Without `test`, a fifth of the corpus is held out.

    `base` marks the row with the default settings, and `best_trade_off` those that no smaller lexicon beats.
    """
    knobs = usual_knobs(len(corpus), corpus.language) if knobs is None else knobs
    if unknown := set(knobs) - set(KNOBS):
        raise KosacError("Unknown knob {knob}. The knobs are {knobs}.", knob=min(unknown), knobs=", ".join(KNOBS))
    base = Settings(fit=fit).resolved(len(corpus), corpus.language)
    changes = [(knob, value) for knob, values in knobs.items() for value in values]
    if base not in [replace(base, **{knob: value}) for knob, value in changes]:
        changes.insert(0, ("ngrams", base.ngrams))
    trials = [replace(base, **{knob: value}) for knob, value in changes]
    table = try_settings(*train_and_test(corpus, test, progress), trials, scoring, progress)
    table.insert(0, "knob", [knob for knob, _ in changes])
    table.insert(1, "setting", [show_setting(value) for _, value in changes])
    by_size = table.sort_values(["entries", "accuracy"], ascending=[True, False])["accuracy"]
    return table.assign(
        base=[trial == base for trial in trials], best_trade_off=by_size > by_size.cummax().shift(fill_value=-1)
    )


def grid(
    corpus: Corpus, test: Corpus | None, knobs: Knobs, *, scoring: str, fit: bool = False, progress: Progress = quiet
) -> pd.DataFrame:
    """Every combination of the given knobs' values."""
    base = Settings(fit=fit).resolved(len(corpus), corpus.language)
    trials = [replace(base, **dict(zip(knobs, values, strict=True))) for values in product(*knobs.values())]
    if not trials:
        raise KosacError("Give each knob at least one value.")
    table = try_settings(*train_and_test(corpus, test, progress), trials, scoring, progress)
    table.attrs["knobs"] = list(knobs)
    return table


def learning_curve(
    corpus: Corpus, test: Corpus | None, *, scoring: str, fit: bool = False, progress: Progress = quiet
) -> pd.DataFrame:
    """The default settings on ever larger random parts of the training texts, always tested on the same texts."""
    train, held = train_and_test(corpus, test, progress)
    settings = Settings(fit=fit).resolved(len(corpus), corpus.language)
    order = np.random.default_rng(0).permutation(len(train))
    sizes = np.unique(np.geomspace(max(len(train) / 100, min(30, len(train))), len(train), 7).round().astype(int))
    rows: list[pd.DataFrame] = []
    for size in sizes:
        progress(N_("Trying settings"), len(rows), len(sizes))
        rows.append(try_settings(train.take(order[:size]), held, [settings], scoring).assign(texts=size))
    return pd.concat(rows, ignore_index=True)


def best_settings(corpus: Corpus, test: Corpus | None, *, scoring: str, progress: Progress = quiet) -> pd.DataFrame:
    """Choose by balanced accuracy on a validation split of the training texts, then test the winner once.

    The rows are the winner and the default settings, with their figures on the test texts.
    """
    train, held = train_and_test(corpus, test, progress)
    base = Settings().resolved(len(corpus), corpus.language)
    tags = ["content", "all"] if corpus.language == "ko" else ["all"]
    least = [2, 5, 10] if len(corpus) >= 5000 else [1, 2, 3]
    trials = [Settings(*values) for values in product([(1,), (1, 2), (1, 2, 3)], least, [0.0, 0.6], tags)]
    tried = try_settings(*train.split(seed=2), [*trials, Settings(fit=True)], scoring, progress)
    winner = tried.sort_values(["balanced_accuracy", "entries"], ascending=[False, True]).iloc[0]
    table = try_settings(train, held, [settings_of(winner), base], scoring, progress)
    return table.assign(validation=winner["balanced_accuracy"], tried=len(tried))
