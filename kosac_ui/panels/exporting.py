"""Downloading a lexicon."""

import streamlit as st

from kosac_core.lexicon import SUFFIXES, export_bytes, losses
from kosac_core.messages import N_, KosacError

from .. import state
from ..downloads import offer
from ..frame import notes
from ..language import _, language_key, say, translate
from ..services.exports import format_changes

_FORMATS = {
    "parquet": N_("Parquet, which keeps everything"),
    "excel": N_("Excel, to edit and import again"),
    "csv": N_("CSV, as kosac-lexicon reads it"),
    "words": N_("Word-and-score list"),
    "kiwi": N_("Kiwi user dictionary"),
}


def download_lexicon(name: str, key: str) -> None:
    """The saved or built-in lexicon of this name, as it is at the click. The first format loses nothing."""
    workspace = state.workspace()
    lexicon = workspace.lexicon(name)
    impossible = {"words": not lexicon.poles, "kiwi": lexicon.language != "ko"}
    titles = {each: translate(title) for each, title in _FORMATS.items() if not impossible.get(each)}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    format = row.selectbox(_("Format"), list(titles), 0, titles.__getitem__, language_key(f"format-{key}"), width=290)

    def write() -> bytes:
        latest = workspace.lexicon(name)
        if not set(map(str, losses(latest, format))) <= set(map(str, losses(lexicon, format))):
            raise KosacError(
                "{name} has just changed, and this format now drops more. Check the notes, and download again.",
                name=name,
            )
        return export_bytes(latest, format)

    with row:
        offer(_("Download lexicon"), write, name, SUFFIXES[format], key=f"save-as-{key}")
    with st.spinner(_("Comparing verdicts")):
        changes = state.remember(
            f"export-{key}", (state.Same(lexicon), format), lambda: format_changes(lexicon, format, workspace)
        )
    if changes and changes[0].values.get("changed"):
        st.warning(say(changes[0]), icon=":material/warning:")
        changes = changes[1:]
    notes(changes)
