"""Downloading a lexicon."""

import streamlit as st

from kosac_core.lexicon.exporting import SUFFIXES, export_bytes, losses
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import N_

from ..downloads import offer
from ..frame import notes
from ..language import _, language_key, translate

_FORMATS = {
    "csv": N_("CSV, as kosac-lexicon reads it"),
    "parquet": N_("Parquet, which keeps everything"),
    "excel": N_("Excel"),
    "words": N_("Word-and-score list"),
    "kiwi": N_("Kiwi user dictionary"),
}


def lexicon_download(lexicon: Lexicon, name: str, key: str) -> None:
    """Starts on CSV only where CSV loses nothing."""
    formats = [
        each for each in _FORMATS if (each != "words" or lexicon.poles) and (each != "kiwi" or lexicon.language == "ko")
    ]
    titles = {each: translate(_FORMATS[each]) for each in formats}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lossy = int(bool(losses(lexicon, "csv")))
        format = st.selectbox(
            _("Format"), formats, lossy, titles.__getitem__, language_key(f"format-{key}-{lossy}"), width=290
        )
        offer(
            _("Download lexicon"), lambda: export_bytes(lexicon, format), name, SUFFIXES[format], key=f"save-as-{key}"
        )
    notes(losses(lexicon, format))
