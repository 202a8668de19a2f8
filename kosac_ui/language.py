"""The interface's language, and users' text made safe for Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Any

import streamlit as st
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from kosac_core.messages import Message, Plural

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
def _translations(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    compiled = BytesIO()
    with (Path(__file__).parent / "locale" / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def translate(template: str) -> str:
    return template and _translations(language()).gettext(template)  # gettext answers "" with the file's header


def md(text: str) -> str:
    """Text that shows as typed wherever Streamlit renders Markdown."""
    text = _SHORTCODE.sub(lambda found: found[0] + "\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(lambda found: "\\" + found[0], text)


def say(message: Message) -> str:
    """A message from the core, translated, as Markdown. Its `url`, from the download catalogue, is a link."""
    url = message.values.get("url")
    return message.render(_translations(language()), lambda value: f"<{value}>" if value == url else md(value))


def say_plain(message: Message) -> str:
    """A message from the core, translated, for places that do not render Markdown."""
    return message.render(_translations(language()))


def _(template: str, /, **values: Any) -> str:
    """Translated Markdown. String values are users' text, and are escaped."""
    return say(Message(template, **values))


def plain(template: str, /, **values: Any) -> str:
    """Translated text for places that do not render Markdown: charts, tables, select boxes and components."""
    return say_plain(Message(template, **values))


def n_(singular: str, plural: str, /, *, count: int, **values: Any) -> str:
    """As `_`, in the wording that suits `count`."""
    return say(Plural(singular, plural, count=count, **values))


def plain_n(singular: str, plural: str, /, *, count: int, **values: Any) -> str:
    """As `plain`, in the wording that suits `count`."""
    return say_plain(Plural(singular, plural, count=count, **values))
