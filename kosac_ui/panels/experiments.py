"""Measurements that build several lexicons, and so may take long."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from .. import waiting
from ..services.jobs import Job


def result_of(key: str, inputs: Any, work: Callable[[Job], Any], *, button: str, heavy: bool, fit: bool) -> Any:
    """The result for exactly these inputs, or None. Quick work runs at once, and slow work waits for a click.

    Slow work has a key of its own, so that it goes on while the user looks at something quick.
    """
    if heavy or fit:
        key += "-slow"
        if waiting.find(key, inputs) is None:
            if st.button(button, type="primary", icon=":material/play_arrow:"):
                waiting.start(key, work, heavy=heavy, about=inputs).ended.wait(1)
                st.rerun()
            return None
    return waiting.computed(key, inputs, work, heavy=heavy)
