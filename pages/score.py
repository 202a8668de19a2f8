"""Score every row of a file, and see what is praised, what is complained about, and what has changed."""

import streamlit as st

from kosac_ui import pickers
from kosac_ui.frame import heading
from kosac_ui.language import _
from kosac_ui.panels.scored import files, screen

with heading(_("Score a file"), _("What your reviews praise and complain about, and what has changed.")):
    file_picker = st.container(width="content")
    name = pickers.pick("lexicons", _("Lexicon"))
    with st.popover(_("Scoring"), icon=":material/settings:"):
        scoring = pickers.scoring()
        pickers.threshold_slider()
lexicon = pickers.open_lexicon(name)
screen.show(files.choose_file(file_picker, lexicon.language), lexicon, scoring)
