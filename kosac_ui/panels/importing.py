"""Importing a lexicon: what was read from which columns, on show before anything is saved."""

from pathlib import PurePath
from typing import Any

import numpy as np
import streamlit as st

from kosac_core.importing import Choices, Imported, preview_import, unmatchable
from kosac_core.lexicon import Lexicon
from kosac_core.messages import KosacError
from kosac_core.reading import read_table
from kosac_core.tokens import written_forms

from .. import state
from ..downloads import offer_table
from ..frame import notes
from ..language import LANGUAGES, _, md, n_, plain, translate
from ..palette import marked
from . import uploading
from .library import save_form

_KEY = "import"
_STRONGEST = 12


def _choice(name: str) -> Any:
    return st.session_state.get(uploading.widget_key(_KEY, name))


def _column_choices(columns: list[str], imported: Imported | None) -> None:
    """Each box shows the guess until the user chooses."""
    guess = imported.choices if imported else Choices()
    guessed = plain("as guessed")
    no_column = plain("by column or file name") if imported else guessed
    boxes = {
        "word_column": (_("Word column"), columns, guess.word_column or guessed),
        "label_column": (_("Label or score column"), columns, guess.label_column or no_column),
        "language": (_("Language"), list(LANGUAGES), LANGUAGES[imported.lexicon.language] if imported else guessed),
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, options, shown) in boxes.items():
            titles = LANGUAGES.__getitem__ if name == "language" else str
            key = uploading.widget_key(_KEY, name)
            st.selectbox(label, options, None, titles, key, placeholder=shown, width=220, persist_state="session")
        if len(guess.categories) > 2:
            st.multiselect(
                _("Labels to keep"),
                guess.categories,
                key=uploading.widget_key(_KEY, f"categories-{_choice('label_column')}"),
                placeholder=", ".join(guess.chosen_categories),
                width=340,
                persist_state="session",
            )


def _strongest(lexicon: Lexicon) -> None:
    for column, label in enumerate(lexicon.labels):
        rows = np.flatnonzero((lexicon.max_value == column) & (lexicon.evidence[:, column] > 0))
        # Hundreds may tie: show short ones, from all over the list.
        ties = np.random.default_rng(0).permutation(len(rows)), lexicon.keys.sizes[rows]
        order = np.lexsort((*ties, -lexicon.evidence[rows, column], ~lexicon.is_informative[rows]))
        words = dict.fromkeys(written_forms(lexicon.entries.take(rows[order[:_STRONGEST]]).to_pylist()))
        st.markdown(f"**{md(marked(label, list(lexicon.labels)))}** ({len(rows):,}): {md(' · '.join(words))}")


def _account(imported: Imported) -> None:
    lexicon, unused = imported.lexicon, imported.unused
    never = state.remember(f"{_KEY}-unmatchable", state.Same(lexicon), lambda: unmatchable(lexicon))
    facts = [
        n_("**{count:,} entry** read", "**{count:,} entries** read", count=len(lexicon)),
        _("{count:,} can never match", count=len(never)),
        n_("{count:,} line not used", "{count:,} lines not used", count=len(unused)),
    ]
    st.markdown(" · ".join(facts))
    with st.container(border=True):
        st.caption(_("The strongest words of each label. Check that they are on the right side."))
        _strongest(lexicon)
    if never:
        st.warning(
            _(
                "These can never match, as texts are tagged or split differently: {entries}",
                entries=", ".join(never[:8]),
            ),
            icon=":material/warning:",
        )
    if lexicon.edits:
        st.caption(n_("It comes with {count:,} edit.", "It comes with {count:,} edits.", count=len(lexicon.edits)))
    notes(imported.notes)
    if len(unused):
        reasons = {reason: translate(reason) for reason in unused["reason"].unique()}
        listed = unused.assign(reason=unused["reason"].map(reasons))
        headings = {"row": plain("Row"), "text": plain("Text"), "reason": plain("Reason")}
        with st.expander(_("Lines not used")):
            st.caption(" · ".join(f"{reason}: {count:,}" for reason, count in listed["reason"].value_counts().items()))
            st.dataframe(listed.head(1000), hide_index=True, column_config=headings)
            offer_table(_("Download"), lambda: listed, "not-used")


def importing() -> None:
    if not uploading.is_held(_KEY):
        st.caption(
            _(
                "This app's exports, KOSAC, KNU, AFINN, VADER, NRC, any sheet with words and their scores or labels, "
                "or a file for each label, such as positive.txt and negative.txt. "
                "Plain Korean words are analysed, so that their inflections match."
            )
        )
        uploading.ask_for_files(_KEY, _("Upload a lexicon file"))
        return
    uploads = uploading.held_files(_KEY)
    line, file_options = uploading.file_line(_KEY)
    options = {name: _choice(name) for name in ("word_column", "label_column", "language")}
    options |= {"categories": _choice(f"categories-{options['label_column']}"), **file_options}
    try:
        imported = state.remember(
            f"{_KEY}-table", (uploading.widget_key(_KEY, ""), options), lambda: preview_import(uploads, **options)
        )
    except KosacError:  # where the table itself can be read, another choice of sheet or columns may put it right
        table = read_table(uploads[0], comments=True, **file_options)
        uploading.show_table(line, _KEY, table)
        _column_choices(list(table.frame), None)
        raise
    if imported.table:
        uploading.show_table(line, _KEY, imported.table)
        _column_choices(imported.choices.columns, imported)
    sure = uploading.confirmed(imported.choices.questions, _KEY)
    _account(imported)
    if sure:
        save_form(imported.lexicon, "+".join(PurePath(upload.name).stem for upload in uploads[:2]), _KEY)
