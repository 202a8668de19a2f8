"""Which texts the entry panel quotes. A page that shows texts says so here, each time that it runs."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from kosac_core.tokens.arrays import Tokens

from ..services.evidence import Texts

_KEY = "quoted-texts"


def quote_texts(name: str, tokens: Tokens, labels: Sequence[str] = (), codes: np.ndarray | None = None) -> None:
    """Quote texts that are no saved corpus. Text i is tagged `labels[codes[i]]`, and untagged where its code is -1."""
    st.session_state[_KEY] = st.session_state.get("page"), Texts(name, tokens, tuple(labels), codes)


def quote_corpus(name: str) -> None:
    """Quote this corpus, in place of the lexicon's own."""
    st.session_state[_KEY] = st.session_state.get("page"), name


def take_offer() -> Texts | str | None:
    """What the page has offered in this run."""
    page, offered = st.session_state.pop(_KEY, (None, None))
    return offered if page == st.session_state.get("page") else None
