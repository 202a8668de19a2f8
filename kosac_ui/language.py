"""The interface's language, and users' text made safe for Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from babel.messages.pofile import read_po

from kosac_core.messages import Message

LANGUAGES = {"ko": "한국어", "en": "English"}
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, arrows and links even when they are escaped.
_SHORTCODE = re.compile(r":(?=[\w+/-]+[:\[]|//)|[-<>~](?=[->=])|www(?=\.)|@(?=[\w-]+\.)", re.IGNORECASE)
_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Fix the language for work that runs outside a page, such as a download."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def language() -> str:
    """The user's choice, or else the link's, or else the browser's."""
    if code := _spoken.get():
        return code
    if "lang" not in st.session_state:
        wish = st.query_params.get("lang") or (st.context.locale or "en")[:2]
        st.session_state["lang"] = wish if wish in LANGUAGES else "en"
    return st.session_state["lang"]


def language_key(key: str) -> str:
    """The key for a widget whose options are translated. The browser knows options by their words, so each language
    needs a widget of its own."""
    return f"{language()}:{key}"


def switch_language() -> None:
    """Change to the other language, and hand every choice over to that language's widget."""
    old = language_key("")
    st.session_state["lang"] = next(code for code in LANGUAGES if code != language())
    st.session_state["lang-chosen"] = True
    for key in [key for key in map(str, st.session_state) if key.startswith(old)]:
        st.session_state[language_key(key.removeprefix(old))] = st.session_state[key]


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    with (Path(__file__).parent / "locale" / f"{code}.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id and message.string}


def translate(template: str) -> str:
    return _catalogue(language()).get(template, template)


def md(text: str) -> str:
    """Text that shows as typed wherever Streamlit renders Markdown."""
    text = _SHORTCODE.sub(lambda found: found[0] + "\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(lambda found: "\\" + found[0], text)


def say(message: Message) -> str:
    """A message from the core, translated, as Markdown. Its `url`, from the download catalogue, is a link."""
    return message.render(translate, lambda value: f"<{value}>" if value == message.values.get("url") else md(value))


def _(template: str, /, **values: Any) -> str:
    """Translated Markdown. String values are users' text, and are escaped."""
    return say(Message(template, **values))


def plain(template: str, /, **values: Any) -> str:
    """Translated text for places that do not render Markdown: charts, tables, select boxes and components."""
    return Message(template, **values).render(translate)
