"""Try settings against each other on texts that were held out."""

import streamlit as st

from kosac_ui import pickers, state
from kosac_ui.frame import heading, sections
from kosac_ui.language import _, language_key, plain
from kosac_ui.panels import tuning

with heading(_("Tune"), _("See what each setting costs and gains, on texts that the lexicon has not seen.")):
    name = pickers.pick("corpora", _("Corpus"))
corpus = pickers.open_corpus(name)

section = sections(
    "tune",
    {
        "sweep": _("One knob at a time"),
        "grid": _("Two knobs"),
        "curve": _("Learning curve"),
        "best": _("Find the best settings"),
    },
)
with st.container(horizontal=True, vertical_alignment="bottom", key="trial"):
    others = [other for other in state.choices("corpora") if other != name]
    titles, split = pickers.titles(others), plain("A held-out fifth of the corpus")
    tip = _("To test on a file of your own, upload it on Build and choose Only save the corpus.")
    test = st.selectbox(
        _("Test on"),
        ["", *others],
        0,
        lambda other: titles(other) or split,
        language_key(f"test-{name}"),
        tip,
        width=300,
        persist_state="session",
    )
    scoring = pickers.scoring()
    fit = section != "best" and st.toggle(
        _("Fitted weights"), key="tune-fit", help=_("Slower: every row is fitted."), persist_state="session"
    )
trial = tuning.Trial(corpus, pickers.open_corpus(test) if test else None, scoring, fit)
{"sweep": tuning.sweep, "grid": tuning.grid, "curve": tuning.curve, "best": tuning.best}[section](trial)
