"""What surrounds every page: navigation, the heading, the entry panel and the one place that errors are shown."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

from kosac_core.messages import KosacError, Message

from . import state
from .language import LANGUAGES, _, language, plain, say, switch_language
from .parts import draw

_WEB = Path(__file__).parent / "web"
_STYLE = (_WEB / "page.css").read_text(encoding="utf-8")


@contextmanager
def explained() -> Iterator[None]:
    """Show what the user can put right as a message, and go on with the page."""
    try:
        yield
    except KosacError as error:
        st.error(say(error.message), icon=":material/error:")


def _style() -> str:
    """The page's style, with our words for the upload box, which Streamlit writes only in English."""
    words = (
        plain("Choose a file"),
        plain("or drop it here, up to {size} MB", size=st.get_option("server.maxUploadSize")),
    )
    button, hint = (json.dumps(text, ensure_ascii=False) for text in words)
    return f"<style>{_STYLE} :root {{ --upload: {button}; --upload-hint: {hint}; }}</style>"


def run(pages: Sequence[Any]) -> None:
    from .panels.entry import show_open_entry

    st.set_page_config(page_icon=str(_WEB / "icon.svg"), layout="wide")  # a Material icon would come from Google
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · KOSAC Explorer")
    st.logo(str(_WEB / "logo.svg"))
    st.html(_style())
    draw("language", "spoken", code=language())  # for screen readers, and so that no translation is offered
    if st.session_state.get("page") != page.url_path:
        st.session_state["page"] = page.url_path
        st.session_state.pop("open-entry", None)
    st.session_state["job-views"] = 0
    state.keep_in_address()
    with explained():
        page.run()
    show_open_entry()


def heading(title: str, purpose: str) -> Any:
    """The page's title and purpose. Returns the place beside them for its pickers."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        with st.container(gap=None, key="heading-words"):
            st.title(title, anchor=False)
            st.caption(purpose)
        beside = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        other = next(name for code, name in LANGUAGES.items() if code != language())
        st.button(other, icon=":material/translate:", type="tertiary", key="language", on_click=switch_language)
    return beside


def sections(key: str, titles: dict[str, str]) -> str:
    """Tabs of which only the chosen one is drawn, and which keep their place when the language changes."""
    kept = st.session_state.get(f"section-{key}") or st.query_params.get(key)
    ids = list(titles)
    chosen = st.segmented_control(
        _("Section"),
        ids,
        default=kept if kept in ids else ids[0],
        required=True,
        format_func=titles.__getitem__,
        key=f"sections-{key}-{language()}-{len(ids)}",
        label_visibility="collapsed",
        wrap=True,
    )
    st.session_state[f"section-{key}"] = chosen
    return chosen or ids[0]


def notes(messages: Sequence[Message]) -> None:
    if messages:
        st.caption("  \n".join(f":material/info: {say(message)}" for message in messages))
