"""Download buttons. A file is written only when its button is pressed."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.formats.sheets import csv_bytes


def offer(label: str, write: Callable[[], bytes | str], name: str, suffix: str, **options: Any) -> None:
    """`name` may be any text: it is made safe as a file name."""
    stem = re.sub(r"[^\w ()-]+", "_", name).strip(" _") or "download"
    st.download_button(label, write, stem + suffix, icon=":material/download:", on_click="ignore", **options)


def offer_table(label: str, table: Callable[[], pd.DataFrame], name: str, **options: Any) -> None:
    offer(label, lambda: csv_bytes(table()), name, ".csv", **options)
