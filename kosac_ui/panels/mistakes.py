"""The parts of Evaluate that lead from a figure to the texts behind it."""

import math

import numpy as np
import streamlit as st

from kosac_core.evaluation.measuring import Evaluation

from .. import parts, pickers, state
from ..charts.tuning import threshold_chart
from ..highlights import highlighted_reviews
from ..language import _, plain
from ..palette import ACCENT, MUTED, colour, marked
from ..parts import count_columns, draw, entry_table
from ..services.mistakes import cell_rows, misleading_entries, threshold_curve, uncovered_words


def confusion(evaluation: Evaluation) -> None:
    labels, matrix = evaluation.scores.labels, evaluation.confusion
    truths = np.flatnonzero(matrix.sum(axis=1)).tolist()
    verdicts = [n for n in [*range(len(labels)), -1] if n in truths or matrix[:, n].any()]
    cells = [(truth, verdict) for truth in truths for verdict in verdicts]
    worst = max(
        cells, key=lambda cell: (cell[1] not in (cell[0], -1) and matrix[cell] > 0, cell[0] != cell[1], matrix[cell])
    )
    chosen = st.session_state["cell"] if st.session_state.get("cell") in cells else worst
    names = {n: marked(label, labels) for n, label in enumerate(labels)} | {-1: plain("no verdict")}
    spoken = [*labels, names[-1]]
    left, right = st.columns([2, 3] if len(verdicts) < 5 else [3, 2], gap="large")
    with left:
        rows = [
            {
                "name": names[truth],
                "cells": [
                    {
                        "id": [truth, verdict],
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
        picked = draw(
            "grid", "confusion", columns=[plain("True ↓ Verdict →"), *(names[n] for n in verdicts)], rows=rows
        )
        if "cell" in picked:
            st.session_state["cell"] = tuple(picked["cell"])
            st.rerun()
        per_label = [
            {
                "name": marked(label, labels),
                "cells": [f"{texts:,}", "—" if math.isnan(precision) else f"{precision:.1%}", f"{recall:.1%}"],
            }
            for label, texts, precision, recall in evaluation.per_label().itertuples(index=False)
        ]
        draw(
            "table",
            "per-label",
            columns=[plain("Label"), plain("Texts"), plain("Precision"), plain("Recall")],
            rows=per_label,
        )
        st.caption(
            _(
                "Click a cell to read its texts. Precision: how many of a verdict are right. Recall: "
                "how many of a label are found."
            )
        )
    with right:
        st.markdown(
            _(
                "**Labelled {truth}, verdict {verdict}**, the most confident first",
                truth=names[chosen[0]],
                verdict=names[chosen[1]],
            )
        )
        highlighted_reviews(
            "mistaken", evaluation.scorer, evaluation.examples.tokens, cell_rows(evaluation, *chosen), str(chosen)
        )


def to_mend(evaluation: Evaluation) -> None:
    blamed, missed = state.remember(
        "to-mend", state.Same(evaluation), lambda: (misleading_entries(evaluation, 20), uncovered_words(evaluation, 20))
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.caption(_("In how many wrong verdicts each entry was the strongest pull the wrong way."))
        columns = [
            (plain("Mistakes"), lambda row: f"{row['mistakes']:,}"),
            (plain("Weight"), lambda row: f"{row['weight']:+.2f}"),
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
    curve = threshold_curve(evaluation)
    left, right = st.columns([3, 2], gap="large")
    with left:
        if point := parts.chart(threshold_chart(curve, state.threshold()), "threshold", clickable=True):
            st.session_state["threshold"] = float(point[0])
            st.rerun()
    with right:
        pickers.threshold_slider()
        here = curve.loc[(curve["threshold"] - state.threshold()).abs().idxmin()].fillna(0)
        st.markdown(
            _(
                "Here **{precision:.1%}** of the POS verdicts are right, and **{recall:.1%}** of "
                "the POS texts are found.",
                precision=here["precision"],
                recall=here["recall"],
            )
        )
        st.caption(
            _(
                "Click the curve or move the slider. "
                "A threshold or an edit chosen by looking at these texts will do a little worse on new ones."
            )
        )
