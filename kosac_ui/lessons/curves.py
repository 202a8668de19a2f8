"""Lesson 5: lexicon or Naive Bayes?"""

import plotly.graph_objects as go
import streamlit as st

from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Message, Progress
from kosac_core.tokens import Examples

from .. import address, parts, state
from ..charts.basic import figure
from ..frame import notes
from ..language import _, plain, translate
from ..palette import SERIES, colour
from ..services.lessons import curves as lesson
from ..services.lessons.material import lexicon_notes, tokenize
from . import board

_METHODS = {
    "lexicon": (N_("Lexicon alone"), SERIES[1], "square"),
    "bayes": (N_("Naive Bayes"), SERIES[0], "circle"),
    "replaced": (N_("Naive Bayes on replaced text"), SERIES[2], "diamond"),
}
_SHARES = (0.25, 0.5, 0.75, 1.0)
_ALIKE = Message(
    "This sample and this word list are both model-written and suit each other unusually well, "
    "so the lesson starts with half of the words."
)
_CROSSINGS = {
    "lexicon": (
        N_("Naive Bayes beats the lexicon from the start."),
        N_("Naive Bayes overtakes the lexicon at about **{texts:,}** texts."),
        N_("Naive Bayes has not overtaken the lexicon by **{texts:,}** texts."),
    ),
    "replaced": (
        N_("Plain Naive Bayes beats the replaced version from the start."),
        N_("Plain Naive Bayes overtakes the replaced version at about **{texts:,}** texts."),
        N_("Plain Naive Bayes has not overtaken the replaced version by **{texts:,}** texts."),
    ),
}


def show(code: str) -> None:
    st.markdown(
        _(
            "A lexicon needs no training, but never improves. **Naive Bayes** starts from nothing and learns from "
            "labelled texts. Replacing the lexicon's words by two markers gives it a head start, at the cost of detail."
        )
    )
    left, right = st.columns([5, 2], gap="large")
    corpus = board.corpus_choice(right, code)
    whole = board.words_choice(right, corpus.language)
    alike = corpus.name == "sample-en" and whole is board.bundled_words("en")
    share = right.select_slider(
        _("Share of the lexicon's words to keep"),
        _SHARES,
        format_func="{:.0%}".format,
        **address.bound("words-kept", 0.5 if alike else 1.0, _SHARES),
    )
    words = lesson.part_of(whole, share)

    def work(examples: Examples, progress: Progress) -> lesson.Curves:
        return lesson.learning_curves(examples, words, progress=progress)

    with left:
        if curves := board.on_sample("curves", corpus, (state.Same(whole), share), work):
            _draw_curves(curves)
            with right:
                _findings(curves)
            notes([*curves.notes, *lexicon_notes(whole, corpus), *([_ALIKE] if alike else [])])
    _replacement(words)
    board.question(_("Keep fewer or more of the lexicon's words. How many labelled texts is a better lexicon worth?"))


def _rounded(texts: float) -> int:
    return int(float(f"{texts:.2g}"))


def _crossings(curves: lesson.Curves) -> dict[str, float | None]:
    mean = curves.mean
    return {rival: lesson.crossing(mean["bayes"] - mean[rival]) for rival in _CROSSINGS if rival in mean}


def _findings(curves: lesson.Curves) -> None:
    for rival, texts in _crossings(curves).items():
        always, later, never = _CROSSINGS[rival]
        if texts is None:
            st.markdown(_(never, texts=int(curves.mean.index[-1])))
        else:
            st.markdown(_(later if texts else always, texts=_rounded(texts)))
    if "lexicon" in curves.mean:
        st.caption(
            _("The lexicon's sum is zero for {share:.0%} of the texts. Those count as wrong.", share=curves.undecided)
        )


def _draw_curves(curves: lesson.Curves) -> None:
    mean, spread = curves.mean, curves.spread
    sizes, bands, lines = mean.index.tolist(), [], []
    for method, (name, tint, symbol) in _METHODS.items():
        if method in mean:
            edge = [*(mean[method] + spread[method]).clip(upper=1), *(mean[method] - spread[method]).iloc[::-1]]
            band = {"fill": "toself", "fillcolor": tint, "opacity": 0.16, "mode": "none", "hoverinfo": "skip"}
            bands.append(go.Scatter(x=sizes + sizes[::-1], y=edge, showlegend=False, **band))
            style = {"line": {"color": tint, "width": 3}, "marker": {"symbol": symbol, "size": 9}}
            lines.append(go.Scatter(x=sizes, y=mean[method], name=translate(name), hovertemplate="%{y:.1%}", **style))
    drawn = figure(
        [*bands, *lines],
        plain("Training texts"),
        plain("Accuracy"),
        height=370,
        xaxis={"type": "log", "tickvals": sizes, "tickformat": ",d"},
        yaxis_tickformat=".0%",
        hovermode="x unified",
    )
    for rival, texts in _crossings(curves).items():
        if texts:
            drawn.add_vline(texts, line={"color": _METHODS[rival][1], "dash": "dot"})
    board.chart(drawn, "learning-curves")
    st.caption(
        _(
            "Lines are means of {seeds} random splits, each tested on {tested:,} held-out texts. "
            "Bands are one standard deviation either way, and a dotted line marks a crossing.",
            seeds=curves.runs["seed"].nunique(),
            tested=curves.tested,
        )
    )


def _replacement(words: Lexicon) -> None:
    left, right = st.columns([2, 3], gap="large", vertical_alignment="center")
    with left:
        text = board.sentence("replaced", lesson.SENTENCES[words.language], words.language)
    tints = {marker: colour(label) for label, marker in lesson.MARKERS.items()}
    forms = lesson.replaced(words, tokenize([text], words.language)).of(0)
    pieces = [
        part for form in forms for part in ({"text": form, "colour": tints.get(form), "shade": 0.5}, {"text": " "})
    ]
    with right:
        parts.draw("reviews", "replaced-text", rows=[{"tag": plain("Replaced text"), "parts": pieces}])
