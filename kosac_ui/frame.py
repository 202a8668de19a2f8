"""What surrounds every page: navigation, the heading, the entry panel and the one place that errors are shown."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from kosac_core.messages import Message

from . import address, state
from .language import LANGUAGES, _, language, plain, say, switch_language
from .notices import explained, show_notices
from .parts import draw

_WEB = Path(__file__).parent / "web"
_STYLE = (_WEB / "page.css").read_text(encoding="utf-8")


def _style() -> str:
    """The page's style, with our words for the upload box, which Streamlit writes only in English."""
    words = (
        plain("Choose a file"),
        plain("or drop it here, up to {size} MB", size=st.get_option("server.maxUploadSize")),
    )
    button, hint = (json.dumps(text, ensure_ascii=False) for text in words)
    return f"<style>{_STYLE} :root {{ --upload: {button}; --upload-hint: {hint}; }}</style>"


def run(pages: Sequence[Any], overlay: Callable[[], None]) -> None:
    """Draw the chosen page, and then `overlay`: the entry panel, which any page can open."""
    st.set_page_config(page_icon=str(_WEB / "icon.svg"), layout="wide")  # a Material icon would come from Google
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · KOSAC Explorer")
    st.logo(str(_WEB / "logo.svg"))
    st.html(_style())
    draw("page", "page-script", script="page", language=language())
    if address.read(page.url_path):
        st.session_state["open-entry"] = st.query_params.get("open")
    address.show("open", st.session_state.get("open-entry"))
    st.session_state["job-views"] = 0
    state.keep_in_address()
    show_notices()
    with explained():
        page.run()
    overlay()
    show_notices()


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
    """Tabs of which only the chosen one is drawn. The choice is in the address, under `key`."""
    ids = list(titles)
    chosen = st.segmented_control(
        _("Section"),
        ids,
        required=True,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **address.bound(key, ids[0], ids, place=f"-sections-{len(ids)}"),
    )
    return chosen or ids[0]


def next_steps() -> None:
    """The two ways on from the first screen."""
    cards = [
        ("score", "table_chart", _("I have a file of reviews"), _("See what people praise and complain about.")),
        ("build", "construction", _("I have reviews with ratings or labels"), _("Fit the lexicon to your own field.")),
    ]
    with st.container(horizontal=True, key="next-steps"):
        for page, icon, title, purpose in cards:
            label = f"**{title}** {purpose}"
            st.page_link(f"pages/{page}.py", label=label, icon=f":material/{icon}:", width="stretch")


def notes(messages: Sequence[Message]) -> None:
    if messages:
        st.caption("  \n".join(f":material/info: {say(message)}" for message in messages))
