"""An evaluation's figures, each with a line that says what it means."""

import math

import streamlit as st

from kosac_core.evaluation import Evaluation, text_count
from kosac_core.messages import N_, Message

from ..charts.basic import FIGURE_NAMES
from ..frame import notes
from ..language import _, plain, say, translate
from ..palette import marked
from ..parts import draw

MEANINGS = {
    "accuracy": N_("Texts labelled rightly. One with no verdict is wrong."),
    "coverage": N_("Texts with at least one match."),
    "accuracy_covered": N_("Right among the texts with a match."),
    "balanced_accuracy": N_("The mean over labels, so a rare one counts as much."),
}
LABEL_COLUMNS = (N_("Label"), N_("Texts"), N_("Precision"), N_("Recall"), N_("F1"))
LABEL_MEANINGS = N_(
    "Precision: how many of a verdict are right. Recall: how many of a label are found. "
    "F1 is high only when both are, and macro-F1 is its mean over the labels."
)


def percent(share: float) -> str:
    return "—" if math.isnan(share) else f"{share:.1%}"


def between(low: float, high: float) -> str:
    return f"{100 * low:.1f}–{high:.1%}"


def figure_order(main: str) -> list[str]:
    """The headline figures, with the one to judge by in front."""
    return list(dict.fromkeys([main, *MEANINGS]))


def baseline(evaluation: Evaluation) -> Message:
    """How many texts were tested, and what the figures have to beat."""
    facts = {"texts": text_count(evaluation.rows), "label": evaluation.majority_label, "share": evaluation.majority}
    if evaluation.main_figure == "accuracy":
        return Message("Tested on {texts}. Always answering {label} would get {share:.1%}.", **facts)
    return Message(
        "Tested on {texts}. The labels are skewed, so go by balanced accuracy: always answering {label} would get an "
        "accuracy of {share:.1%}, but a balanced accuracy of {balanced:.1%}.",
        balanced=1 / len(evaluation.per_label()),
        **facts,
    )


def headline(evaluation: Evaluation, corpus_name: str) -> None:
    intervals = evaluation.intervals()
    places = st.container(key="figures").columns(4)
    for place, name in zip(places, figure_order(evaluation.main_figure), strict=True):
        low, high = intervals[name]
        with place.container(gap=None):
            interval = _("95% interval {low:.1%} to {high:.1%}", low=low, high=high)
            st.metric(
                translate(FIGURE_NAMES[name]), percent(getattr(evaluation, name)), interval, "off", delta_arrow="off"
            )
            st.caption(translate(MEANINGS[name]))
    st.caption(say(baseline(evaluation)))
    if evaluation.held_out is False:
        st.warning(_("These are not held-out figures."), icon=":material/warning:")
    notes(evaluation.notes)
    if corpus_name in ("sample-ko", "sample-en"):
        notes([Message("The sample is model-written, and easier than real reviews. Expect less on your own.")])


def label_rows(evaluation: Evaluation) -> list[list[str]]:
    """The cells under `LABEL_COLUMNS`."""
    return [
        [marked(label, evaluation.scores.labels), f"{texts:,}", *map(percent, shares)]
        for label, texts, *shares in evaluation.per_label().itertuples(index=False)
    ]


def label_table(evaluation: Evaluation, key: str) -> None:
    rows = [{"name": name, "cells": cells} for name, *cells in label_rows(evaluation)]
    low, high = evaluation.intervals()["macro_f1"]
    draw("table", key, columns=[translate(column) for column in LABEL_COLUMNS], rows=rows)
    interval = plain("95% interval {low:.1%} to {high:.1%}", low=low, high=high)
    st.markdown(_("Macro-F1 **{share:.1%}** ({interval})", share=evaluation.macro_f1, interval=interval))
    st.caption(translate(LABEL_MEANINGS))
