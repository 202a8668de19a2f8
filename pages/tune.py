"""Try settings against each other on texts that were held out."""

import streamlit as st

from kosac_ui import address, pickers, state
from kosac_ui.frame import heading, sections
from kosac_ui.language import _, plain
from kosac_ui.panels import tuning

with heading(_("Tune"), _("See what each setting costs and gains, on texts that the lexicon has not seen.")):
    name = pickers.pick("corpora", _("Corpus"))
corpus = pickers.open_corpus(name)

section = sections(
    "tune",
    {
        "sweep": _("One setting at a time"),
        "grid": _("Two settings"),
        "curve": _("Learning curve"),
        "best": _("Find the best settings"),
    },
)
with st.container(horizontal=True, vertical_alignment="bottom", key="trial"):
    # A test corpus that has since been deleted stays chosen, so that it is reported as missing.
    others = [other for other in dict.fromkeys([*state.choices("corpora"), address.get("test", "")]) if other != name]
    others = list(dict.fromkeys(["", *others]))
    titles, split = pickers.titles(others), plain("A held-out fifth of the corpus")
    test = st.selectbox(
        _("Test on"),
        others,
        format_func=lambda other: titles(other) or split,
        help=_("To test on a file of your own, upload it on Build and choose Only save the corpus."),
        width=300,
        **address.bound("test", "", others),
    )
    scoring = pickers.scoring()
    fit = False
    if section != "best" and scoring != "greedy":  # greedy matching ignores fitted weights
        fit = st.toggle(_("Fitted weights"), help=_("Slower: every row is fitted."), **address.bound("tune-fit", False))
trial = tuning.Trial(corpus, pickers.open_corpus(test) if test else None, scoring, fit)
{"sweep": tuning.sweep, "grid": tuning.grid, "curve": tuning.curve, "best": tuning.best}[section](trial)
