"""An evaluation's headline figures, and a lexicon's downloads."""

import streamlit as st

from kosac_core.evaluation.measuring import Evaluation
from kosac_core.messages import N_

from ..charts.basic import FIGURE_NAMES
from ..frame import notes
from ..language import _, translate

MEANINGS = {
    "accuracy": N_("Texts labelled rightly. No verdict counts as wrong."),
    "coverage": N_("Texts with at least one match."),
    "accuracy_covered": N_("Right among the texts with a match."),
    "balanced_accuracy": N_("The mean over labels, so a rare one counts as much."),
}


def headline(evaluation: Evaluation) -> None:
    intervals = evaluation.intervals()
    places = st.container(key="figures").columns(4)
    for place, (name, meaning) in zip(places, MEANINGS.items(), strict=True):
        low, high = intervals[name]
        with place.container(gap=None):
            interval = _("95% interval {low:.1%} to {high:.1%}", low=max(low, 0), high=min(high, 1))
            st.metric(
                translate(FIGURE_NAMES[name]), f"{getattr(evaluation, name):.1%}", interval, "off", delta_arrow="off"
            )
            st.caption(translate(meaning))
    st.caption(
        _(
            "Tested on {rows:,} texts. Always answering with the commonest label would get {majority:.1%}.",
            rows=evaluation.rows,
            majority=evaluation.majority,
        )
    )
    if evaluation.held_out is False:
        st.warning(_("These are not held-out figures."), icon=":material/warning:")
    notes(evaluation.notes)
