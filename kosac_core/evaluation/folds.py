"""Cross-validation: every text is tested once, by a lexicon that was built without it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..corpus import Corpus
from ..messages import N_, KosacError, Message, Progress, quiet
from ..tokens.cache import Examples
from .figures import FIGURES, Evaluation
from .holdout import check_seed, own_recipe, rebuilt_scorer, unseen_by_start
from .measuring import Testable, examples_for, scorer_for

MOST_FOLDS = 20


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Evaluation):
    """The figures of all the folds' verdicts together. `folds` has a row of figures for each."""

    folds: pd.DataFrame = field(default_factory=pd.DataFrame)

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "folds": self.folds.to_dict("records")}


def fold_numbers(examples: Examples, folds: int, seed: int) -> np.ndarray:
    """Each text's fold: stratified, seeded, the same in any order of rows, with identical texts in one fold."""
    if not 2 <= folds <= MOST_FOLDS:
        raise KosacError("Choose from 2 to {most} folds.", most=MOST_FOLDS)
    distinct, group = np.unique(examples.hashes, return_inverse=True)
    labels = np.zeros(len(distinct), dtype=examples.y.dtype)
    np.maximum.at(labels, group, examples.y)
    sizes = np.bincount(labels, minlength=len(examples.labels))
    if sizes.min() < folds:
        raise KosacError(
            "Each of {folds} folds needs a text of every label, and {label} has {texts}. Use fewer folds or add texts.",
            folds=folds,
            label=examples.labels[sizes.argmin()],
            texts=sizes.min(),
        )
    shuffled = np.random.RandomState(check_seed(seed) % 2**32).permutation(len(distinct))  # its stream never changes
    numbers = np.empty(len(distinct), dtype=np.int64)
    numbers[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(distinct)) % folds
    return numbers[group]


def cross_validate(
    lexicon: Testable,
    corpus: Corpus,
    *,
    folds: int = 5,
    seed: int = 0,
    scoring: str | None = None,
    threshold: float | None = None,
    progress: Progress = quiet,
) -> CrossValidation:
    """Build the lexicon again without each fold of its own corpus, with its settings and edits, and test on that."""
    scorer = scorer_for(lexicon, scoring, threshold)
    examples = examples_for(scorer.lexicon, corpus, progress)
    recipe, threshold = own_recipe(scorer.lexicon, examples), scorer.lexicon.threshold
    if recipe is None:
        raise KosacError(
            "Cross-validation builds a lexicon again from parts of its own corpus, and this one was not built from "
            "exactly these texts and labels. Evaluate it without folds, or build a lexicon from this corpus."
        )
    numbers = fold_numbers(examples, folds, seed)
    fair, notes = unseen_by_start(recipe, examples, np.arange(len(examples)))
    if len(np.unique(numbers[fair])) < folds:
        raise KosacError("The starting lexicon has learned from these texts, so too few are left for a fair test.")
    rows: list[dict[str, Any]] = []

    def report(*_: Any) -> None:
        progress(N_("Testing each fold"), len(rows), folds)

    pooled = None
    for number in range(folds):
        report()
        train, places = examples.take(np.flatnonzero(numbers != number)), np.flatnonzero(numbers[fair] == number)
        rebuilt, test = rebuilt_scorer(scorer, recipe.learn(train, report)), examples.take(fair[places])
        fold = Evaluation(rebuilt, test, rebuilt.score(test.tokens), threshold)
        rows.append({"fold": number + 1, **{name: getattr(fold, name) for name in ("entries", "rows", *FIGURES)}})
        if pooled is None:  # room for every text, which the folds then fill
            pooled = fold.scores.take(np.zeros(len(fair), dtype=int))
        pooled = pooled.with_rows(places, fold.scores)
    assert pooled is not None
    note = Message(
        "{folds}-fold cross-validation with seed {seed}: each text was tested by a lexicon built without it.",
        folds=folds,
        seed=seed,
    )
    return CrossValidation(
        scorer,
        examples.take(fair),
        pooled,
        threshold,
        recipe.held_out,
        skipped=len(corpus.left_out) + len(examples) - len(fair),
        notes=[note, *notes],
        corpus_checksum=examples.checksum,
        seed=seed,
        folds=pd.DataFrame(rows),
    )
