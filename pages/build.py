"""From a file of reviews, with labels or without, to a saved lexicon."""

import streamlit as st

from kosac_ui import pickers
from kosac_ui.frame import heading
from kosac_ui.language import _
from kosac_ui.panels import building, unlabelled, uploading

heading(_("Build"), _("Make a lexicon for your own field, from reviews with labels, ratings or neither."))
name, uploaded = unlabelled.chosen_texts(), uploading.is_held("corpus")
with st.container():
    busy = building.build_outcome(moved_on=unlabelled.has_moved_on(name) if name else uploaded)
if name:
    unlabelled.work_on(name, busy=busy)
    st.stop()

st.header(_("1. Corpus"), anchor=False)
if uploaded:
    corpus = uploading.held_corpus("corpus")
    if texts := uploading.held_texts("corpus"):
        unlabelled.offer_ways(*texts)
else:
    left, right = st.columns(2, gap="large")
    with left:
        uploading.ask_for_files("corpus", _("Upload a file of reviews, with or without labels or ratings"))
        unlabelled.offer_saved()
    with right:
        corpus = pickers.open_corpus(pickers.pick("corpora", _("Or choose a corpus"), width="stretch"))
        uploading.summary(corpus)
if corpus is None:
    st.stop()

st.header(_("2. Settings"), anchor=False)
building.build_form(corpus, uploaded=uploaded, busy=busy)
st.page_link(
    "pages/library.py",
    label=_("Already have a lexicon file? Import it in the Library."),
    icon=":material/upload_file:",
    query_params={"library": "import"},
)
