"""Analyze with many lines in its box: a verdict for each, and how they divide."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kosac_core.formats import excel_bytes
from kosac_core.scoring import Scorer

from .. import parts, state
from ..downloads import offer, offer_table
from ..highlights import highlighted_reviews
from ..language import _, n_, plain
from ..palette import colour, positive_first
from ..services.lines import score_lines

_USUAL_LEXICONS = {"ko": "reviews", "en": "english"}


def offer_other_language(language: str) -> None:
    """One click to the lexicon that was last used for the other language."""
    other = "en" if language == "ko" else "ko"
    name = st.session_state.get(f"last-lexicon-{other}")
    name = name if name in state.choices("lexicons") else _USUAL_LEXICONS[other]
    if st.button(
        _("Switch to the lexicon “{name}”", name=name),
        key="other-language",
        type="primary",
        icon=":material/translate:",
    ):
        state.choose("lexicons", name)
        st.rerun()


def verdict_per_line(scorer: Scorer, lines: list[str], beside: DeltaGenerator) -> None:
    lexicon = scorer.lexicon
    inputs = state.Same(lexicon), scorer.scoring, scorer.ngram_weights, scorer.rules, lines
    scored = state.remember("lines", inputs, lambda: score_lines(scorer, lines))
    groups = scored.groups
    titles = {label: parts.verdict_title(label, lexicon.labels) for label in positive_first(lexicon.labels)}
    titles |= {"mixed": "◐ " + plain("Mixed"), "": "○ " + plain("No verdict")}
    counts = groups.value_counts()
    rows = [
        {
            "name": title,
            "bar": [0, float(counts[group] / len(groups))],
            "colour": colour(group, lexicon.labels),
            "cells": [f"{counts[group]:,}", f"{counts[group] / len(groups):.0%}"],
        }
        for group, title in titles.items()
        if group in counts
    ]
    with beside, st.container(border=True):
        parts.draw("table", "line-shares", columns=[plain("Verdict"), plain("Lines"), plain("Share")], rows=rows)
        if count := scored.in_other_language:
            st.markdown(
                n_(
                    "{count:,} line is in the other language, and has no verdict.",
                    "{count:,} lines are in the other language, and have no verdict.",
                    count=count,
                )
            )
            offer_other_language(lexicon.language)
        with st.container(horizontal=True):
            offer("Excel", lambda: excel_bytes({"verdicts": scored.table}), "verdicts", ".xlsx", key="lines-excel")
            offer_table("CSV", lambda: scored.table, "verdicts", key="lines-csv")
        st.caption(_("The download has a row for every line, in the order pasted."))
    highlighted_reviews("lines", scorer, scored.tokens, groups.index.to_numpy())
