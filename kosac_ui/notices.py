"""What an action has to say once the page is drawn again, and buttons that act on what they were drawn for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from kosac_core.messages import KosacError, Message

from .language import say


@contextmanager
def explained() -> Iterator[None]:
    """Show what the user can put right as a message, and go on with the page."""
    try:
        yield
    except KosacError as error:
        st.error(say(error.message), icon=":material/error:")


def pending() -> list[tuple[Message, bool]]:
    """This tab's unshown notices, each with whether it reports a problem. Any thread may add to the list."""
    return st.session_state.setdefault("notices", [])


def notify(message: Message, *, problem: bool = False) -> None:
    pending().append((message, problem))


def show_notices() -> None:
    notices = pending()
    while notices:
        message, problem = notices[0]
        st.toast(
            say(message), icon=":material/error:" if problem else ":material/check:", duration=20 if problem else 5
        )
        del notices[0]  # only now, since a new run may interrupt the toast


def callback(work: Callable[..., Any], *args: Any) -> Callable[[], None]:
    """`work(*args)` for a widget's `on_click` or `on_change`. A KosacError becomes a notice; the page is redrawn."""

    def run() -> None:
        try:
            work(*args)
        except KosacError as error:
            notify(error.message, problem=True)
        st.rerun()

    return run


def action(label: str, work: Callable[..., Any], *args: Any, key: str, **options: Any) -> None:
    """A button that calls `work` with the `args` that it was drawn with. Their repr is part of its identity."""
    st.button(label, key=f"{key}-{hash(repr(args))}", on_click=callback(work, *args), **options)
