"""From a labelled file to a saved lexicon."""

import streamlit as st

from kosac_ui import pickers, state
from kosac_ui.frame import explained, heading
from kosac_ui.language import _
from kosac_ui.panels import building, uploading
from kosac_ui.panels.settings import settings_form
from kosac_ui.services.builds import BuildRequest

heading(_("Build"), _("Learn a lexicon from reviews that have labels or ratings."))
with st.container():
    busy = building.build_outcome()

st.header(_("1. Corpus"), anchor=False)
corpus, uploaded = None, uploading.is_held("corpus")
if uploaded:
    corpus = uploading.held_corpus("corpus")
else:
    left, right = st.columns(2, gap="large")
    with left:
        uploading.ask_for_files("corpus", _("Upload a file with a column of texts and a column of labels or ratings"))
    with right:
        corpus = pickers.open_corpus(pickers.pick("corpora", _("Or choose a corpus"), width="stretch"))
        uploading.summary(corpus)
if corpus is None:
    st.stop()

st.header(_("2. Settings"), anchor=False)
settings, quick = settings_form(corpus)
name, replace, keep = building.name_form(corpus)
with st.container(horizontal=True):
    build = st.button(_("Build lexicon"), type="primary", icon=":material/construction:", disabled=busy)
    save = uploaded and st.button(_("Only save the corpus"), help=_("For a test file, to use on Tune or Evaluate."))
if build or save:
    with explained():
        if uploaded:
            state.choose("corpora", state.workspace().keep_corpus(corpus.name, corpus))
        if build:
            saved = state.workspace().corpus(state.current("corpora"))
            building.start_build(BuildRequest(state.workspace(), saved, settings, name, quick, replace, keep))
        uploading.hold("corpus", [])
        st.rerun()
st.page_link(
    "pages/library.py",
    label=_("Already have a lexicon file? Import it in the Library."),
    icon=":material/upload_file:",
    query_params={"library": "import"},
)
