"""Importing a lexicon file."""

import streamlit as st

from kosac_core.lexicon.importing import import_lexicon
from kosac_core.reading import Upload

from .. import state
from ..downloads import offer_table
from ..language import _, plain, translate
from .library import save_form


def importing() -> None:
    st.caption(
        _(
            "This app's exports, kosac-lexicon's CSV, KOSAC's 2016 layout, KNU, AFINN, VADER, or "
            "any sheet with words and their scores or labels. "
            "Plain Korean words are analysed, so that their inflections match."
        )
    )
    file = st.file_uploader(_("Upload a lexicon file"))
    if file is None:
        return
    imported = state.remember("import", file.file_id, lambda: import_lexicon(Upload(file.name, file.getvalue())))
    lexicon, unused = imported.lexicon, imported.unused
    st.markdown(_("**{entries:,} entries** read, {lines:,} lines not used.", entries=len(lexicon), lines=len(unused)))
    st.dataframe(lexicon.take(lexicon.freq.argsort(kind="stable")[::-1][:5]).to_frame(), hide_index=True)
    if len(unused):
        listed = unused.assign(reason=unused["reason"].map(translate))
        headings = {"row": plain("Row"), "text": plain("Text"), "reason": plain("Reason")}
        with st.expander(_("Lines not used")):
            st.dataframe(listed.head(1000), hide_index=True, column_config=headings)
            offer_table(_("Download"), lambda: listed, "not-used")
    save_form(lexicon, file.name.rpartition(".")[0] or file.name, "import")
