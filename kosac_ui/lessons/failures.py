"""Lesson 3: four ways it fails."""

from typing import NamedTuple

import streamlit as st

from kosac_core.messages import N_
from kosac_core.tokens import written_form

from .. import address
from ..frame import sections
from ..language import _, plain, translate
from ..palette import marked
from ..services.lessons import failures as lesson
from . import board


class Failure(NamedTuple):
    title: str
    cause: str
    switch: str
    repair: str
    question: str


FAILURES = {
    "context": Failure(
        N_("Context"),
        N_("A sum ignores **context**. A word scores the same whether or not it is negated."),
        N_("Fix it with the negation rule"),
        N_("The rule flips a negated word and weakens it a little, since “not good” is milder than “bad”."),
        N_(
            "With the rule on, write a sentence that it still gets wrong. Try sarcasm, or a negation far from its word."
        ),
    ),
    "unseen": Failure(
        N_("Unseen words"),
        N_("A lexicon knows nothing of **unseen words**. However strong they are, they add zero."),
        N_("Fix it by adding the word"),
        N_("The word now has an entry. That fixes this word and no other."),
        N_("With the word added, say the same thing in another word. How many entries would be enough?"),
    ),
    "domain": Failure(
        N_("Domain shift"),
        N_("Words change their meaning with the **domain**. Among gamers, a word for something bad can be praise."),
        N_("Fix it by counting gamers' own sentences"),
        N_("This lexicon is counted from the gamers' sentences. A score is the log-odds of the word's counts."),
        N_("With the gamers' lexicon on, use the same word in its everyday sense. What has the repair cost?"),
    ),
    "weights": Failure(
        N_("Equal weights"),
        N_("With **equal weights**, mild approval counts exactly as much as the highest praise."),
        N_("Fix it with graded weights"),
        N_("Strong words now count for more, so one of them can outweigh two small complaints."),
        N_("How many small complaints cancel a masterpiece? Who should decide the weights: people, or counts?"),
    ),
}


def show(code: str) -> None:
    name = sections("failure", {name: translate(failure.title) for name, failure in FAILURES.items()})
    failure = FAILURES[name]
    st.markdown(translate(failure.cause))
    left, right = st.columns([5, 2], gap="large")
    with right:
        fixed = st.toggle(translate(failure.switch), **address.bound(f"fix-{name}", False))
        method = lesson.method(name, code, fixed=fixed)
        scores = sorted(zip(method.lexicon.weight.tolist(), method.lexicon.entries.to_pylist(), strict=True))
        rows = [(written_form(entry), board.signed(score)) for score, entry in reversed(scores)]
        board.table("failure-words", [plain("Word"), plain("Score")], rows)
        if fixed:
            st.caption(translate(failure.repair))
    examples = lesson.SENTENCES[name][code]
    for number, (column, example) in enumerate(zip(left.columns(len(examples)), examples, strict=True)):
        with column:
            text = board.sentence(f"{name}-{number}", example, code)
            board.running_sum(f"failure-{number}", method.apply(text), height=250)
    if name == "domain":
        with st.expander(_("The gamers' sentences, model-written")):
            rows = [(text, marked(label)) for text, label in lesson.GAMERS[code].items()]
            board.table("gamers", [plain("Text"), plain("Label")], rows)
    board.question(translate(failure.question))
