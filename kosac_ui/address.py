"""Choices that live in the page's address, so that a reload, a copied link and Back all restore them.

The session holds each choice as text, since Streamlit empties the address on a change of page.
"""

import json
from collections.abc import Collection
from typing import Any, TypeVar

import streamlit as st

from kosac_core.messages import Message

from .internals import is_back_or_forward
from .language import language_key
from .notices import notify

T = TypeVar("T")


def _choices() -> dict[str, str]:
    return st.session_state.setdefault("address", {})


def _names_on_page() -> set[str]:
    return st.session_state.setdefault(f"address-of-{st.session_state.get('page')}", set())


def read(page: str) -> bool:
    """Take in the address if the user arrived by it. Returns whether they did."""
    arrived = st.session_state.get("page") != page or is_back_or_forward()
    st.session_state["page"] = page
    if is_back_or_forward():
        for name in _names_on_page():
            _choices().pop(name, None)
    if arrived:
        _choices().update(st.query_params.to_dict())
        st.session_state["address-unchecked"] = set(st.query_params)
    return arrived


def _encode(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def decode(text: str, default: Any, options: Collection[Any] | None, within: tuple[float, float] | None) -> Any:
    """A value of the default's type. Raises ValueError if the text holds none that is allowed."""
    if isinstance(default, list | tuple):
        items = json.loads(text)
        is_range = within and isinstance(default, tuple) and len(default) == 2
        if not isinstance(items, list) or (is_range and len(items) != 2):
            raise ValueError(text)
        if options is not None:
            return type(default)(_option(_encode(item), options) for item in items)
        example = next(iter(default), within[0] if within else "")
        return type(default)(decode(_encode(item), example, None, within) for item in items)
    if options is not None:
        return _option(text, [default, *options])
    if isinstance(default, str):
        return text
    value = json.loads(text, parse_int=float if isinstance(default, float) else int)
    if type(value) is not type(default) or (within and not within[0] <= value <= within[1]):
        raise ValueError(text)
    return value


def _option(text: str, options: Collection[Any]) -> Any:
    return list(options)[[_encode(option) for option in options].index(text)]


def show(name: str, text: str | None) -> None:
    """Write one parameter of the address, or with None remove it."""
    if text is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != text:
        st.query_params[name] = text


def get(
    name: str, default: T, options: Collection[Any] | None = None, *, within: tuple[float, float] | None = None
) -> T:
    """The choice: a string, number, bool, or list or tuple of them. It is in the address unless it is the default.

    One that is not among `options` or `within` the bounds gives the default, and a link that asked for it is reported.
    """
    _names_on_page().add(name)
    text, unchecked = _choices().get(name), st.session_state.get("address-unchecked", set())
    try:
        value = default if text is None else decode(text, default, options, within)
    except (ValueError, RecursionError):
        value = default
        if name in unchecked:
            problem = Message("The link asks for {choice}, which is not available here.", choice=f"{name}={text}"[:80])
            notify(problem, problem=True)
    unchecked.discard(name)
    show(name, None if value == default else _encode(value))
    return value


def put(name: str, value: Any) -> None:
    """Change a choice. It shows from the next `get`."""
    _choices()[name] = _encode(value)


def reset(*names: str) -> None:
    for name in names:
        _choices().pop(name, None)


def is_chosen(name: str, value: Any) -> bool:
    """Whether a choice has been made and is this one, without putting it in this page's address."""
    return _choices().get(name) == _encode(value)


def bound(
    name: str,
    default: Any,
    options: Collection[Any] | None = None,
    *,
    within: tuple[float, float] | None = None,
    place: str = "",
) -> dict[str, Any]:
    """The options for a widget that shows a choice. `place` tells two on one screen apart."""
    value, is_text = get(name, default, options, within=within), isinstance(default, str) and options is None
    key = f"{name}{place}-text" if is_text else language_key(f"{name}{place}")
    if not is_text or st.session_state.get(key) != value:  # writing to a text box would disturb the typing
        st.session_state[key] = value
    shown = {"key": key, "on_change": lambda: put(name, st.session_state[key])}
    return {**shown, "value": value} if is_text else shown  # a box that was folded away opens on `value`
