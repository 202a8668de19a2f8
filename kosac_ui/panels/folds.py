"""Evaluate's cross-validation."""

from typing import Any

import streamlit as st

from kosac_core.evaluation import MOST_FOLDS, CrossValidation, Evaluation, cross_validate
from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_
from kosac_core.reading import Corpus

from .. import address, state, waiting
from ..charts.basic import FIGURE_NAMES
from ..downloads import offer_table
from ..frame import notes
from ..language import _, plain, translate
from ..parts import draw
from .experiments import result_of
from .figures import between, label_table, percent

FOLD_FIGURES = {name: FIGURE_NAMES[name] for name in ("accuracy", "balanced_accuracy")} | {"macro_f1": N_("Macro-F1")}
FOLD_MEANINGS = N_(
    "The standard deviation shows how much the figures depend on the split. "
    "The last rows count every text once, and are the ones to report."
)
_FOLDS: dict[str, Any] = {"name": "folds", "default": 5, "within": (2, MOST_FOLDS)}
_SEED: dict[str, Any] = {"name": "seed", "default": 0, "within": (0, 2**31 - 1)}


def fold_rows(result: CrossValidation) -> list[list[str]]:
    """The heading, a row for each fold, and four rows that sum them up."""
    folds, intervals = result.folds[list(FOLD_FIGURES)], result.intervals()
    rows = [[plain("Fold"), plain("Texts"), *map(translate, FOLD_FIGURES.values())]]
    for fold in result.folds.to_dict("records"):
        rows.append([str(fold["fold"]), f"{fold['rows']:,}", *(percent(fold[name]) for name in FOLD_FIGURES)])
    return [
        *rows,
        [plain("Mean"), "", *map(percent, folds.mean())],
        [plain("Standard deviation"), "", *map(percent, folds.std())],
        [plain("All folds together"), f"{result.rows:,}", *(percent(getattr(result, name)) for name in FOLD_FIGURES)],
        [plain("95% interval"), "", *(between(*intervals[name]) for name in FOLD_FIGURES)],
    ]


def _inputs(lexicon: Lexicon, corpus: Corpus) -> tuple[Any, ...]:
    return state.Same(lexicon), state.Same(corpus), state.scoring(), address.get(**_FOLDS), address.get(**_SEED)


def finished(lexicon: Lexicon, corpus: Corpus) -> CrossValidation | None:
    """The cross-validation under the present choices, if it has been run."""
    inputs = _inputs(lexicon, corpus)
    job = waiting.find("folds", inputs) or waiting.find("folds-slow", inputs)
    return job.result if job else None


def own_corpus_button(lexicon: Lexicon, corpus: Corpus, key: str) -> None:
    """The way to the corpus that the lexicon was built from, if that is saved and is not this one."""
    source = lexicon.source
    if lexicon.settings and source != corpus.name and source in state.choices("corpora"):
        label = _("Test it fairly on its own corpus, {name}", name=source)
        st.button(label, key=f"own-corpus-{key}", on_click=state.choose, args=("corpora", source))


def cross_validation(lexicon: Lexicon, corpus: Corpus, evaluation: Evaluation) -> None:
    st.caption(
        _(
            "The corpus is cut into equal parts, called folds. Each is tested by a lexicon built from the others, with "
            "this one's settings and edits. Every text is tested, so the figures are steadier than those of one split."
        )
    )
    if evaluation.seed is None:
        st.info(_("This needs a lexicon and the very corpus that it was built from."), icon=":material/info:")
        own_corpus_button(lexicon, corpus, "folds")
        return
    with st.container(horizontal=True):
        folds = st.number_input(_("Folds"), *_FOLDS["within"], width=140, **address.bound(**_FOLDS))
        tip = _("Decides which text goes into which fold. The same seed gives the same figures.")
        seed = st.number_input(_("Seed"), *_SEED["within"], help=tip, width=160, **address.bound(**_SEED))
    scoring = state.scoring()
    result = result_of(
        "folds",
        _inputs(lexicon, corpus),
        lambda job: cross_validate(lexicon, corpus, folds=folds, seed=seed, scoring=scoring, progress=job.progress),
        button=_("Run the cross-validation"),
        heavy=waiting.is_heavy(corpus),
        fit=bool(lexicon.settings and lexicon.settings.fit),
    )
    if result is None:
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        columns, *rows = fold_rows(result)
        totals = (len(rows) - 4, len(rows) - 2)
        listed = [{"name": name, "cells": cells, "total": n in totals} for n, (name, *cells) in enumerate(rows)]
        draw("table", "fold-figures", columns=columns, rows=listed)
        st.caption(translate(FOLD_MEANINGS))
        notes(result.notes)
        offer_table(_("Download table"), lambda: result.folds.round(4), "cross-validation")
    with right:
        label_table(result, "fold-labels")
