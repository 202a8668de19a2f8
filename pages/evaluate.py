"""How well a lexicon does on a labelled corpus, where it goes wrong, and edits to fix that."""

import streamlit as st

from kosac_ui import pickers
from kosac_ui.frame import heading, sections
from kosac_ui.language import _
from kosac_ui.notices import explained
from kosac_ui.panels import edits, folds, mistakes
from kosac_ui.panels.edit_form import edit_form
from kosac_ui.panels.figures import headline
from kosac_ui.panels.quotes import quote_corpus
from kosac_ui.panels.reporting import report_buttons
from kosac_ui.services.mistakes import has_threshold
from kosac_ui.services.reproducing import Study

beside = heading(_("Evaluate"), _("Measure a lexicon, read its mistakes, and fix them."))
with beside:
    name = pickers.pick("lexicons", _("Lexicon"))
lexicon = pickers.open_lexicon(name)
pickers.match_sample(lexicon)
with beside:
    corpus_name = pickers.pick("corpora", _("Corpus"))
corpus = pickers.open_corpus(corpus_name)
quote_corpus(corpus_name)

figures = None
with st.container(), explained():
    figures = edits.evaluations(lexicon, corpus)
    if figures:
        headline(figures[0], corpus_name)
        if figures[0].held_out is False:
            folds.own_corpus_button(lexicon, corpus, "page")
        pickers.scoring_note(lexicon)
    edits.last_edit(lexicon, figures, "page")
if figures is None:
    st.stop()

evaluation = figures[0]
titles = {"mistakes": _("Mistakes"), "blame": _("What to fix"), "edit": _("Edit")}
if has_threshold(evaluation):
    titles["threshold"] = _("Threshold")
titles["folds"] = _("Cross-validation")
with st.container(horizontal=True, horizontal_alignment="distribute"):
    section = sections("evaluate", titles)
    tools = st.container(horizontal=True, width="content")
with tools.popover(_("Scoring"), icon=":material/settings:"):
    pickers.scoring()
with st.container(), explained():
    if section == "mistakes":
        mistakes.confusion(evaluation)
    elif section == "blame":
        mistakes.to_fix(evaluation)
    elif section == "edit":
        edit_form(lexicon)
    elif section == "threshold":
        mistakes.threshold(evaluation)
    else:
        folds.cross_validation(lexicon, corpus, evaluation)
with tools:  # last, so that the report holds a cross-validation that has just ended
    report_buttons(Study(name, lexicon, corpus, evaluation, folds.finished(lexicon, corpus)))
