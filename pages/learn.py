"""Six lessons on lexicon-based classification, each with its own link."""

import streamlit as st

from kosac_ui.frame import heading, sections
from kosac_ui.language import _
from kosac_ui.lessons import ablation, board, curves, failures, probabilities, summing, tokens

lessons = {
    "1": (_("Tokens"), _("Tokens and types"), tokens.show),
    "2": (_("Summing"), _("Classifying with a lexicon"), summing.show),
    "3": (_("Failures"), _("Four ways it fails"), failures.show),
    "4": (_("Probabilities"), _("From counts to probabilities"), probabilities.show),
    "5": (_("Naive Bayes"), _("Lexicon or Naive Bayes?"), curves.show),
    "6": (_("One more feature"), _("Does one more feature help?"), ablation.show),
}
top = st.container()
number = sections("lesson", {number: f"{number} · {short}" for number, (short, *_rest) in lessons.items()})
_short, title, show = lessons[number]
with top, heading(title, _("Lesson {number} of 6. Every figure is computed as you watch.", number=number)):
    code = board.example_language()
with board.projected():
    show(code)
