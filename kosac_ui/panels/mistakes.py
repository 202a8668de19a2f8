"""The parts of Evaluate that lead from a figure to the texts behind it."""

import numpy as np
import streamlit as st

from kosac_core.evaluation import Evaluation

from .. import address, parts, pickers, state
from ..charts.tuning import threshold_chart
from ..highlights import highlighted_reviews
from ..language import _, plain
from ..palette import ACCENT, MUTED, colour, marked, signed
from ..parts import count_columns, draw, entry_table
from ..services.mistakes import cell_rows, misleading_entries, threshold_curve, uncovered_words
from .figures import label_table, percent

Cell = tuple[int, int]
"""A true label and a verdict, as columns of the lexicon. -1 is no verdict."""


def tested_texts(key: str, evaluation: Evaluation, rows: np.ndarray, which: str) -> None:
    """Texts lit up, each with the verdict that was counted and the number that it rests on."""
    labels = evaluation.scores.labels

    def tag(row: int) -> str:
        verdict, scores = evaluation.predicted[row], evaluation.scores.take(np.array([row]))
        if verdict < 0:
            return "—"
        if verdict in (scores.poles or ()):
            return f"{marked(labels[verdict], labels)} {signed(scores.polarity[0])}"
        return f"{marked(labels[verdict], labels)} {min(scores.probabilities[0, verdict], 0.99):.0%}"

    highlighted_reviews(key, evaluation.scorer, evaluation.examples.tokens, rows, which, tag=tag)


def _verdict_name(evaluation: Evaluation, verdict: int) -> str:
    labels = evaluation.scores.labels
    return plain("no verdict") if verdict < 0 else marked(labels[verdict], labels)


def _matrix(evaluation: Evaluation) -> Cell:
    """Draw the confusion matrix, and return the chosen cell: at first the commonest mistake."""
    labels, matrix = evaluation.scores.labels, evaluation.confusion
    truths = np.flatnonzero(matrix.sum(axis=1)).tolist()
    verdicts = [n for n in [*range(len(labels)), -1] if n in truths or matrix[:, n].any()]
    spoken = [*labels, plain("no verdict")]
    ids = {(truth, n): f"{labels[truth]}~{'' if n < 0 else labels[n]}" for truth in truths for n in verdicts}
    worst = max(
        ids, key=lambda cell: (cell[1] not in (cell[0], -1) and matrix[cell] > 0, cell[0] != cell[1], matrix[cell])
    )
    wanted = address.get("cell", "")
    chosen = next((cell for cell in ids if ids[cell] == wanted), worst)
    rows = [
        {
            "name": marked(labels[truth], labels),
            "cells": [
                {
                    "id": ids[truth, verdict],
                    "name": f"{spoken[truth]} → {spoken[verdict]}: {matrix[truth, verdict]:,}",
                    "text": f"{matrix[truth, verdict]:,}",
                    "colour": ACCENT if truth == verdict else MUTED,
                    "shade": float(matrix[truth, verdict] / matrix[truth].sum()),
                    "chosen": (truth, verdict) == chosen,
                }
                for verdict in verdicts
            ],
        }
        for truth in truths
    ]
    columns = [plain("True ↓ Verdict →"), *(_verdict_name(evaluation, verdict) for verdict in verdicts)]
    if (picked := draw("grid", "confusion", columns=columns, rows=rows).get("cell")) in ids.values():
        address.put("cell", picked)
        st.rerun()
    return chosen


def confusion(evaluation: Evaluation) -> None:
    left, right = st.columns([2, 3] if len(evaluation.examples.labels) < 4 else [3, 2], gap="large")
    with left:
        truth, verdict = _matrix(evaluation)
        st.caption(_("Click a cell to read its texts."))
        label_table(evaluation, "per-label")
    with right:
        st.markdown(
            _(
                "**Labelled {truth}, verdict {verdict}**, the most confident first",
                truth=_verdict_name(evaluation, truth),
                verdict=_verdict_name(evaluation, verdict),
            )
        )
        if verdict in (evaluation.scores.poles or ()):
            st.caption(_("Beside each verdict is the polarity score, from −1 to +1."))
        tested_texts("mistaken", evaluation, cell_rows(evaluation, truth, verdict), f"{truth}-{verdict}")


def to_fix(evaluation: Evaluation) -> None:
    last = st.session_state.get("to-fix-shown")
    if st.session_state.get("open-entry") and last and last.examples is evaluation.examples:
        evaluation = last  # behind the entry panel, the lists wait until it closes, so that its edits answer sooner
    st.session_state["to-fix-shown"] = evaluation
    blamed, missed = state.remember(
        "to-fix", state.Same(evaluation), lambda: (misleading_entries(evaluation, 20), uncovered_words(evaluation, 20))
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.caption(_("In how many wrong verdicts each entry was the strongest pull the wrong way."))
        columns = [
            (plain("Mistakes"), lambda row: f"{row['mistakes']:,}"),
            (plain("Weight"), lambda row: signed(row["weight"])),
        ]
        entry_table("blamed", blamed, columns, title=plain("Entries behind the most mistakes"), tint=colour(None))
    with right:
        st.caption(_("Words in the test texts that no entry of words covers. Click one to add it."))
        entry_table(
            "missed",
            missed,
            count_columns(evaluation.examples.labels),
            title=plain("Frequent words that nothing covers"),
        )


def threshold(evaluation: Evaluation) -> None:
    curve = state.remember("threshold-curve", state.Same(evaluation), lambda: threshold_curve(evaluation))
    item = state.current_item("lexicons")
    left, right = st.columns([3, 2], gap="large")
    with left:
        if point := parts.chart(threshold_chart(curve, evaluation.threshold), f"curve-{hash(item)}", clickable=True):
            pickers.save_threshold(item, float(point[0]))
            st.rerun()
    with right:
        pickers.threshold_slider()
        here = evaluation.per_label().set_index("label").loc["POS"]
        st.markdown(
            _(
                "Here **{precision}** of the POS verdicts are right, and **{recall}** of the POS texts are found.",
                precision=percent(here["precision"]),
                recall=percent(here["recall"]),
            )
        )
        best = curve.sort_values("threshold", key=abs).nlargest(1, "balanced").iloc[0]
        st.markdown(
            _(
                "Balanced accuracy is highest at {threshold:+.2f}, with {balanced:.1%}.",
                threshold=best["threshold"],
                balanced=best["balanced"],
            )
        )
        st.caption(
            _(
                "Click the curve or move the slider. "
                "A threshold or an edit chosen by looking at these texts will do a little worse on new ones."
            )
        )
