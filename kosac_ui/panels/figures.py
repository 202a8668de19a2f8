"""An evaluation's headline figures, and a lexicon's downloads."""

import streamlit as st

from kosac_core.learning.evaluation import Evaluation
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import N_
from kosac_core.storage.exporting import SUFFIXES, export_bytes, losses

from ..charts import FIGURE_NAMES
from ..downloads import offer
from ..frame import notes
from ..language import _, translate, worded

MEANINGS = {
    "accuracy": N_("Texts labelled rightly. No verdict counts as wrong."),
    "coverage": N_("Texts with at least one match."),
    "accuracy_covered": N_("Right among the texts with a match."),
    "balanced_accuracy": N_("The mean over labels, so a rare one counts as much."),
}
_FORMATS = {
    "csv": N_("CSV, as kosac-lexicon reads it"),
    "parquet": N_("Parquet, which keeps everything"),
    "excel": N_("Excel"),
    "words": N_("Word-and-score list"),
    "kiwi": N_("Kiwi user dictionary"),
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


def lexicon_download(lexicon: Lexicon, name: str, key: str) -> None:
    """Starts on CSV only where CSV loses nothing."""
    formats = [
        each for each in _FORMATS if (each != "words" or lexicon.poles) and (each != "kiwi" or lexicon.language == "ko")
    ]
    titles = {each: translate(_FORMATS[each]) for each in formats}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lossy = int(bool(losses(lexicon, "csv")))
        format = st.selectbox(
            _("Format"), formats, lossy, titles.__getitem__, worded(f"format-{key}-{lossy}"), width=290
        )
        offer(
            _("Download lexicon"), lambda: export_bytes(lexicon, format), name, SUFFIXES[format], key=f"save-as-{key}"
        )
    notes(losses(lexicon, format))
