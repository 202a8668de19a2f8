"""The text in Analyze's box. An example or a review from another page takes its place, but never erases it."""

from dataclasses import dataclass

import streamlit as st

from . import state

_MOST_KEPT = 5


@dataclass
class Origin:
    """Where a review was opened from: the page, its address, and what the user had typed in Analyze."""

    page: str
    parameters: dict[str, str]
    own_text: str | None


def kept() -> list[str]:
    """The user's own texts that were put aside, the latest first."""
    return st.session_state.get("kept-texts", [])


def is_own() -> bool:
    text = st.session_state.get("text", "")
    return bool(text.strip()) and text != st.session_state.get("given-text")


def show(text: str) -> None:
    """Put a text that the user did not type into the box."""
    aside = [st.session_state["text"]] if is_own() else []
    st.session_state["kept-texts"] = [each for each in dict.fromkeys([*aside, *kept()]) if each != text][:_MOST_KEPT]
    st.session_state["given-text"] = None if text in aside else text
    state.set_text(text)


def restore(text: str) -> None:
    show(text)
    st.session_state["given-text"] = None


def open_in_analyze(text: str) -> None:
    before, page = st.session_state.get("origin"), st.session_state["page"]
    own_text = st.session_state["text"] if is_own() else before and before.own_text
    st.session_state["origin"] = Origin(page, st.query_params.to_dict(), own_text)
    show(text)
    st.session_state.pop("open-entry", None)
    st.switch_page("pages/analyze.py", query_params={"from": page or "analyze"})


def arrive() -> Origin | None:
    """On Analyze: where the review in the box came from. Reached any other way, it shows the user's own text again."""
    origin = st.session_state.get("origin")
    if origin and "from" in st.query_params:
        return origin
    st.session_state.pop("origin", None)
    if origin and origin.own_text and not is_own():
        restore(origin.own_text)
    return None
