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


def _decode(text: str, default: Any, options: Collection[Any] | None, within: tuple[float, float] | None) -> Any:
    """A value of the default's type. Raises ValueError if the text holds none that is allowed."""
    many = isinstance(default, list | tuple)
    if options is not None and not many:
        return [default, *options][[_encode(option) for option in (default, *options)].index(text)]
    if isinstance(default, str):
        return text
    value = json.loads(text)
    if isinstance(value, list) != many:
        raise ValueError(text)
    items, example = (value, next(iter(default), None)) if many else ([value], default)
    kind = float if example is None and within else type(example)
    for item in items:
        typed = example is None or type(item) is kind or (type(item), kind) == (int, float)
        if not (item in list(options) if options is not None else typed):
            raise ValueError(text)
        if within and not within[0] <= item <= within[1]:
            raise ValueError(text)
    items = [float(item) if kind is float else item for item in items]
    return type(default)(items) if many else items[0]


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
        value = default if text is None else _decode(text, default, options, within)
    except (ValueError, TypeError):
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


def bound(
    name: str,
    default: Any,
    options: Collection[Any] | None = None,
    *,
    within: tuple[float, float] | None = None,
    place: str = "",
) -> dict[str, Any]:
    """The `key` and `on_change` for a widget that shows a choice. `place` tells two on one screen apart."""
    value, is_text = get(name, default, options, within=within), isinstance(default, str) and options is None
    key = f"{name}{place}-text" if is_text else language_key(f"{name}{place}")
    if not is_text or st.session_state.get(key) != value:  # writing to a text box would disturb the typing
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: put(name, st.session_state[key])}
