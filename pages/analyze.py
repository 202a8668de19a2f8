"""Type a review, and see why it scores as it does."""

import streamlit as st

from kosac_core.scoring.grammar import Rules
from kosac_core.scoring.scorer import Scorer
from kosac_ui import pickers, state
from kosac_ui.frame import heading
from kosac_ui.language import _
from kosac_ui.panels.analysis import EXAMPLES, live_analysis

with heading(_("Analyze"), _("Type or paste a review, and see why it scores as it does.")):
    name = pickers.pick("lexicons", _("Lexicon"))
    controls = st.popover(_("Scoring"), icon=":material/settings:")
lexicon = pickers.open_lexicon(name)

with controls:
    scoring = pickers.scoring()
    pickers.threshold_slider()
    greedy = scoring == "greedy"
    st.caption(_("N-gram weights: how much matches of each length count."))
    with st.container(horizontal=True):
        weights = {
            n: st.number_input(
                _("Length {n}", n=n),
                0.0,
                5.0,
                1.0,
                0.5,
                "%.1f",
                f"weight-{n}",
                disabled=greedy,
                persist_state="session",
            )
            for n in lexicon.lengths
        }
    switches = [
        _("Negation: 안 좋다, not good"),
        _("Contrast: the clause before -지만 or but weighs less"),
        _("Intensifiers: 정말, very"),
    ]
    rules = [
        st.toggle(label, True, f"rule-{n}", disabled=greedy or not lexicon.poles, persist_state="session")
        for n, label in enumerate(switches)
    ]

if st.session_state.get("text") is None or (
    st.session_state["text"] not in EXAMPLES[lexicon.language].values()
    and any(st.session_state["text"] in examples.values() for examples in EXAMPLES.values())
):
    state.set_text(next(iter(EXAMPLES[lexicon.language].values())))
live_analysis(Scorer(lexicon, scoring, weights, Rules(*rules)))
