"""KOSAC's six features for one text, side by side."""

import streamlit as st

from kosac_core import SentimentAnalyzer
from kosac_core.importing import FEATURES
from kosac_core.messages import N_

from ..language import _, md, plain, translate
from ..palette import colour
from ..parts import draw
from ..pickers import ensure_downloaded
from ..services.highlights import evidence_shares

_QUESTIONS = {
    "polarity": N_("Which way does the expression lean?"),
    "intensity": N_("How strong is it?"),
    "expressive-type": N_("How is the attitude expressed?"),
    "nested-order": N_("Whose attitude is it?"),
    "subjectivity-polarity": N_("Which way does the attitude lean?"),
    "subjectivity-type": N_("What kind of attitude is it?"),
}
_MEANINGS = {
    "POS": N_("positive"),
    "NEG": N_("negative"),
    "NEUT": N_("neutral"),
    "COMP": N_("both at once"),
    "None": N_("not marked"),
    "High": N_("strong"),
    "Medium": N_("moderate"),
    "Low": N_("weak"),
    "dir-action": N_("through an act"),
    "dir-explicit": N_("named outright"),
    "dir-speech": N_("in reported speech"),
    "indirect": N_("by choice of words"),
    "writing-device": N_("by a device of style"),
    "0": N_("no nested source"),
    "1": N_("one source deep"),
    "2": N_("two sources deep"),
    "3": N_("three sources deep"),
    "Agreement": N_("agreeing or disagreeing"),
    "Argument": N_("claiming"),
    "Emotion": N_("feeling"),
    "Intention": N_("meaning to act"),
    "Judgment": N_("evaluating"),
    "Speculation": N_("guessing"),
    "Others": N_("anything else"),
}


def six_features(text: str) -> None:
    if not ensure_downloaded(FEATURES, key="-features"):
        return
    analyses = SentimentAnalyzer("all").analyze(text)
    if not analyses["polarity"].matches:
        st.caption(_("No entry of this lexicon is in the text."))
        return
    for place, (name, analysis) in zip([*st.columns(2), *st.columns(2), *st.columns(2)], analyses.items(), strict=True):
        labels = list(analysis.probabilities)
        rows = [
            {
                "name": label,
                "aside": translate(_MEANINGS.get(label, "")),
                "bar": [0, share],
                "colour": colour(label, labels),
                "cells": [f"{share:.0%}"],
            }
            for label, share in sorted(evidence_shares(analysis).items(), key=lambda pair: -pair[1])
        ]
        with place:
            draw(
                "table",
                f"feature-{name}",
                columns=[translate(_QUESTIONS[name]), plain("Share")],
                rows=rows,
                title=name,
                colour=colour(None),
            )
    st.caption(_("Each share is an average over the entries found, by their counts. Even shares mean little evidence."))
    credit = md(SentimentAnalyzer("polarity").lexicon.credit)
    st.caption(_("KOSAC was annotated on news sentences, so take its view of reviews with care.") + f" {credit}")
