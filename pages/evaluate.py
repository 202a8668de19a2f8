"""How well a lexicon does on a labelled corpus, where it goes wrong, and edits to mend that."""

import streamlit as st

from kosac_core.messages import Message
from kosac_ui import pickers
from kosac_ui.downloads import offer
from kosac_ui.frame import explained, heading, notes, sections
from kosac_ui.language import _
from kosac_ui.panels import edits, mistakes
from kosac_ui.panels.figures import headline
from kosac_ui.report import report_html

beside = heading(_("Evaluate"), _("Measure a lexicon, read its mistakes, and mend them."))
with beside:
    name = pickers.pick("lexicons", _("Lexicon"))
lexicon = pickers.open_lexicon(name)
pickers.match_sample(lexicon)
with beside:
    corpus_name = pickers.pick("corpora", _("Corpus"))
corpus = pickers.open_corpus(corpus_name)

figures = None
with st.container(), explained():
    figures = edits.evaluations(lexicon, corpus)
    if figures:
        headline(figures[0])
        if corpus_name in ("sample-ko", "sample-en"):
            notes([Message("The sample is model-written, and easier than real reviews. Expect less on your own.")])
    edits.last_edit(lexicon, figures, "page")
if figures is None:
    st.stop()

evaluation = figures[0]
titles = {"mistakes": _("Mistakes"), "blame": _("What to mend"), "edit": _("Edit")}
if evaluation.scores.poles:
    titles["threshold"] = _("Threshold")
with st.container(horizontal=True, horizontal_alignment="distribute"):
    section = sections("evaluate", titles)
    with st.container(horizontal=True, width="content"):
        with st.popover(_("Scoring"), icon=":material/settings:"):
            pickers.scoring()
        tip = _("One HTML file with the corpus, settings, figures, charts and top entries.")
        offer(_("Report"), report_html(name, lexicon, corpus, evaluation), name, ".html", help=tip)
if section == "mistakes":
    mistakes.confusion(evaluation)
elif section == "blame":
    mistakes.to_mend(evaluation)
elif section == "edit":
    edits.edit_form(lexicon)
else:
    mistakes.threshold(evaluation)
