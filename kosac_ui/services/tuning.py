"""Tune's experiments beside the sweep: two settings at once, less data, and a search for the best."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.evaluation import Values, seen_rows, train_and_test, try_settings
from kosac_core.lexicon import Settings, parse_numbers
from kosac_core.messages import N_, KosacError, Progress, quiet
from kosac_core.reading import Corpus


def parse_values(name: str, typed: str) -> list[Any]:
    """A setting's values as typed with spaces between: `1 1,2`, `3 20`, `0.7 0.8` or `content NNG,VA`."""
    if name in ("ngrams", "pos_tag"):
        parts = re.sub(r"\s*,\s*", ",", typed).split()
        return list(dict.fromkeys(parts if name == "pos_tag" else map(parse_numbers, parts)))
    try:
        return list(dict.fromkeys(map(int if name == "min_freq" else float, typed.replace(",", " ").split())))
    except ValueError:
        raise KosacError("{text} is not a list of values for {name}.", text=typed, name=name) from None


def settings_of(row: Mapping[Any, Any]) -> Settings:
    return Settings(
        tuple(row["ngrams"]), int(row["min_freq"]), float(row["max_value_threshold"]), row["pos_tag"], bool(row["fit"])
    )


def grid(
    corpus: Corpus, test: Corpus | None, values: Values, *, scoring: str, fit: bool = False, progress: Progress = quiet
) -> pd.DataFrame:
    """Every combination of the given settings' values."""
    base = Settings(fit=fit).resolved(len(corpus), corpus.language)
    trials = [replace(base, **dict(zip(values, chosen, strict=True))) for chosen in product(*values.values())]
    if not trials:
        raise KosacError("Give each setting at least one value.")
    table = try_settings(*train_and_test(corpus, test, progress), trials, scoring, progress)
    return table.assign(base=[trial == base for trial in trials])


def _stratified_order(y: np.ndarray) -> np.ndarray:
    """The rows shuffled so that every beginning has each label in its share, and at least once."""
    shuffled = pd.Series(y).sample(frac=1, random_state=0)
    place = shuffled.groupby(shuffled).cumcount() / shuffled.map(shuffled.value_counts())
    return place.sort_values(kind="stable").index.to_numpy()


def learning_curve(
    corpus: Corpus, test: Corpus | None, *, scoring: str, fit: bool = False, progress: Progress = quiet
) -> pd.DataFrame:
    """The default settings on ever larger random parts of the training texts, always tested on the same texts."""
    train, held = train_and_test(corpus, test, progress)
    seen = seen_rows(train.hashes, held)
    if not seen.all():  # otherwise `try_settings` refuses
        held = held.take(np.flatnonzero(~seen))
    settings, order = Settings(fit=fit).resolved(len(corpus), corpus.language), _stratified_order(train.y)
    sizes = np.unique(np.geomspace(max(len(train) / 100, min(30, len(train))), len(train), 7).round().astype(int))
    rows: list[pd.DataFrame] = []
    for size in sizes:
        progress(N_("Trying settings"), len(rows), len(sizes))
        rows.append(try_settings(train.take(np.sort(order[:size])), held, [settings], scoring).assign(texts=size))
    table = pd.concat(rows, ignore_index=True)
    return table.assign(skipped=table["skipped"] + seen.sum())


def best_settings(corpus: Corpus, test: Corpus | None, *, scoring: str, progress: Progress = quiet) -> pd.DataFrame:
    """Choose by balanced accuracy on a validation split of the training texts, then test the winner once.

    The rows are the winner and the default settings, with their figures on the test texts.
    """
    train, held = train_and_test(corpus, test, progress)
    base = Settings().resolved(len(corpus), corpus.language)
    tags = ["content", "all"] if corpus.language == "ko" else ["all"]
    least = [2, 5, 10] if len(corpus) >= 5000 else [1, 2, 3]
    trials = [Settings(*values) for values in product([(1,), (1, 2), (1, 2, 3)], least, [0.0, 0.6], tags)]
    if scoring != "greedy":  # which ignores fitted weights
        trials.append(Settings(fit=True))
    tried = try_settings(*train.split(seed=2), trials, scoring, progress)
    winner = tried.sort_values(["balanced_accuracy", "entries"], ascending=[False, True]).iloc[0]
    table = try_settings(train, held, [settings_of(winner), base], scoring, progress)
    return table.assign(validation=winner["balanced_accuracy"], tried=len(tried), base=[False, True])
