"""Lesson 2: classifying with a lexicon."""

import pandas as pd
import streamlit as st

from ..language import _, language, plain
from ..notices import explained
from ..services.lessons import summing as lesson
from ..services.lessons.material import word_list
from . import board


def show(code: str) -> None:
    st.markdown(
        _(
            "Look up each word and **add the scores**. A sum above zero is positive, below zero is negative, "
            "and zero is neutral. Nothing is learned: all the knowledge is in the table."
        )
    )
    left, right = st.columns([5, 2], gap="large")
    with right:
        scores = _editor(code)
    with left, explained():
        text = board.sentence("summing", lesson.SENTENCES[code], code)
        board.running_sum("summing", lesson.running_sum(word_list(scores, code), text))
    board.question(_("Change one score so that the verdict flips. Then find two different ways to get a sum of zero."))


def _editor(code: str) -> list[tuple[str, float]]:
    """The editor holds changes to the table it began with, so it begins again from the latest when it comes back."""
    key, latest = f"words-{code}-{language()}", f"latest-words-{code}"
    if key not in st.session_state:
        first = pd.DataFrame(lesson.WORDS[code].items(), columns=["word", "score"]).astype({"score": float})
        st.session_state[f"{key}-start"] = st.session_state.get(latest, first).reset_index(drop=True)
    columns = {
        "word": st.column_config.TextColumn(plain("Word"), max_chars=40),
        "score": st.column_config.NumberColumn(plain("Score"), min_value=-10, max_value=10, step=0.5, format="%+g"),
    }
    st.caption(_("The lexicon. Edit a cell, or add a word in the last row."))
    edited = st.session_state[latest] = st.data_editor(
        st.session_state[f"{key}-start"],
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        row_height=42,
        key=key,
    )
    return [(str(word), float(score)) for word, score in edited.dropna().itertuples(index=False)]
