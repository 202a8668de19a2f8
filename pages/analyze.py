"""Type a review, and see why it scores as it does."""

import streamlit as st

from kosac_core.scoring import Rules, Scorer
from kosac_ui import address, drafts, pickers
from kosac_ui.frame import heading, next_steps
from kosac_ui.language import _
from kosac_ui.panels.analysis import EXAMPLES, live_analysis

with heading(_("Analyze"), _("Type or paste a review, and see why it scores as it does.")):
    name = pickers.pick("lexicons", _("Lexicon"))
    controls = st.popover(_("Scoring"), icon=":material/settings:")
lexicon = pickers.open_lexicon(name)
st.session_state[f"last-lexicon-{lexicon.language}"] = name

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
                step=0.5,
                format="%.1f",
                disabled=greedy,
                **address.bound(f"length-{n}", 1.0, within=(0, 5)),
            )
            for n in lexicon.lengths
        }
    switches = {
        "negation": _("Negation: 안 좋다, not good"),
        "contrast": _("Contrast: the clause before -지만 or but weighs less"),
        "intensifiers": _("Intensifiers: 정말, very"),
    }
    rules = {
        rule: st.toggle(label, disabled=greedy or not lexicon.poles, **address.bound(f"rule-{rule}", True))
        for rule, label in switches.items()
    }

if origin := drafts.arrive():
    if st.button(_("Back to the list"), icon=":material/arrow_back:", type="tertiary"):
        st.switch_page(f"pages/{origin.page or 'analyze'}.py", query_params=origin.parameters)
else:
    next_steps()

pickers.scoring_note(lexicon)
if not greedy and (set(weights.values()) - {1.0} or not all(rules.values())):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(_("Rules or n-gram weights are changed, on this page only"), icon=":material/tune:", color="orange")
        changed = [*(f"length-{n}" for n in weights), *(f"rule-{rule}" for rule in rules)]
        st.button(_("Reset"), key="reset-scoring", type="tertiary", on_click=address.reset, args=changed)

foreign = [text for language, texts in EXAMPLES.items() if language != lexicon.language for text in texts.values()]
if "text" not in st.session_state or (st.session_state["text"] in foreign and not drafts.is_own()):
    drafts.show(next(iter(EXAMPLES[lexicon.language].values())))
live_analysis(Scorer(lexicon, scoring, weights, Rules(**rules)))
