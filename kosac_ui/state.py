"""What follows the user from page to page: the workspace, and the current lexicon, corpus and text."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from . import address
from .server import COOKIE, SECRET, is_owner
from .services.workspace import NAMED, Collection, Item, Workspace

T = TypeVar("T")
PARAMETERS: dict[Collection, str] = {"lexicons": "lexicon", "corpora": "corpus"}
SCORINGS = ("multiscale", "greedy")
DEFAULTS: dict[Collection, str] = {"lexicons": "reviews", "corpora": "sample-ko"}


def owner() -> bool:
    return is_owner(st.get_option("server.address"), st.get_option("server.port"), st.context.headers)


def workspace() -> Workspace:
    if owner():
        return Workspace.owner()
    secret = st.context.cookies.get(COOKIE, "")
    if not (isinstance(secret, str) and SECRET.fullmatch(secret)):  # without cookies it lasts until a reload
        secret = st.session_state.setdefault("secret", secrets.token_urlsafe(32))
    return Workspace.visitor(secret)


def choices(collection: Collection) -> list[str]:
    return [*workspace().names(collection), *NAMED.get(collection, ())]


def current(collection: Collection) -> str:
    """The name of the chosen lexicon or corpus, even if it has since been renamed or deleted."""
    return address.get(PARAMETERS[collection], DEFAULTS[collection])


def current_item(collection: Collection) -> Item:
    """The chosen lexicon or corpus as it is now, for a button to act on."""
    return workspace().item(collection, current(collection))


def choose(collection: Collection, name: str) -> None:
    address.put(PARAMETERS[collection], name)


def keep_in_address() -> None:
    """So that a reload or a copied link opens on the same lexicon, corpus and scoring, in the same language."""
    for collection in PARAMETERS:
        current(collection)
    scoring()
    if st.session_state.get("lang-chosen"):
        address.show("lang", st.session_state["lang"])


def typed(key: str, initial: str = "") -> dict[str, Any]:
    """The options for a text box whose text outlasts an error and a change of section, page or language."""
    if (text := st.session_state.pop(f"retype-{key}", None)) is not None:
        st.session_state[key] = text
    text = st.session_state.setdefault(key, initial)
    return {"key": key, "value": text, "persist_state": "session"}  # a box that was folded away opens on `value`


def retype(key: str, text: str) -> None:
    """Replace the text of a `typed` box when it is next drawn."""
    st.session_state[f"retype-{key}"] = text


def mirror(name: str, value: Any, key: str) -> dict[str, Any]:
    """The options for a widget that shows `value`, and reports a change as the session's `name`.

    Unlike the widget's own value, that one is shared by widgets on other pages and in the other language.
    """
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: st.session_state.update({name: st.session_state[key]})}


def set_text(text: str) -> None:
    """Replace what is in Analyze's editor."""
    st.session_state["text"] = text
    st.session_state["text-revision"] = st.session_state.get("text-revision", 0) + 1


def scoring() -> str:
    return address.get("scoring", SCORINGS[0], SCORINGS)


class Same:
    """Equal only to a wrapper of the very same object, for signatures that hold a lexicon or corpus."""

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.thing is self.thing

    def __hash__(self) -> int:
        return id(self.thing)


def remember(key: str, signature: Any, compute: Callable[[], T]) -> T:
    """This session's last result under `key`, computed again when the signature changes."""
    held = st.session_state.get(f"memory-{key}")
    if held is None or held[0] != signature:
        held = st.session_state[f"memory-{key}"] = signature, compute()
    return held[1]


def forget(*keys: str) -> None:
    for key in keys:
        st.session_state.pop(f"memory-{key}", None)
