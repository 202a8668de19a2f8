"""Download buttons. A file is written only when its button is pressed."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.formats import csv_bytes
from kosac_core.messages import KosacError, Message

from .internals import page_refresher
from .language import language, speaking
from .notices import pending


def file_stem(name: str) -> str:
    """Any text made safe as a file's name."""
    return re.sub(r"[^\w ()-]+", "_", name).strip(" _") or "download"


def offer(label: str, write: Callable[[], bytes | str], name: str, suffix: str, **options: Any) -> None:
    """`write` runs outside the page, in the page's language. Streamlit hides why it failed, so a notice tells."""
    code, notices, refresh = language(), pending(), page_refresher()

    def write_or_explain() -> bytes | str:
        try:
            with speaking(code):
                return write()
        except (KosacError, MemoryError) as error:
            cause = error.message if isinstance(error, KosacError) else Message("This computer ran out of memory.")
            notices.append((Message("The download failed. {cause}", cause=cause), True))
            refresh()
            raise

    file_name = file_stem(name) + suffix
    st.download_button(label, write_or_explain, file_name, icon=":material/download:", on_click="ignore", **options)


def offer_table(label: str, table: Callable[[], pd.DataFrame], name: str, **options: Any) -> None:
    offer(label, lambda: csv_bytes(table()), name, ".csv", **options)
