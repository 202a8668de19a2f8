"""Typing edits, and the list of those made so far."""

import streamlit as st

from kosac_core.lexicon import Edit, Lexicon, entries_for, entries_to_edit
from kosac_core.messages import KosacError

from .. import address, state
from ..highlights import page_of
from ..language import _, n_
from ..notices import action, callback
from ..services.workspace import Item
from . import edits, stoplists

_LISTED = 30  # edits, the latest first


def _apply(item: Item, kind: str, kind_key: str) -> None:
    """The text stays in its box unless it is saved."""
    state.workspace().check_unchanged(item)
    if st.session_state[kind_key] != kind:
        raise KosacError("Nothing was done: the kind of edit had just changed. Press Apply again.")
    lexicon, lines = state.workspace().lexicon(item.name), st.session_state["edit-text"].splitlines()
    entries = (
        entries_for(lines, lexicon.tokenizer, as_words=True) if kind == "word" else entries_to_edit(lexicon, lines)
    )
    chosen = (st.session_state["label-form"], st.session_state["strength-form"]) if kind == "set" else ()
    edits.add(item, Edit(kind, entries, *chosen))
    state.retype("edit-text", "")


def _history(lexicon: Lexicon, item: Item) -> None:
    title = n_("{count:,} edit to {name}", "{count:,} edits to {name}", count=len(lexicon.edits), name=item.name)
    with st.expander(title, key="edit-history"):
        numbers = range(len(lexicon.edits))[::-1]
        for number in numbers[page_of("edits", len(numbers), _LISTED)]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"{number + 1}\\. {edits.describe(lexicon.edits[number])}", width="stretch")
                action(
                    _("Take back"),
                    edits.withdraw,
                    item,
                    number,
                    key="withdraw",
                    type="tertiary",
                    icon=":material/close:",
                )


def edit_form(lexicon: Lexicon) -> None:
    kinds = {"set": _("Add or relabel"), "exclude": _("Add to the stop list"), "word": _("Add to the dictionary")}
    hints = {
        "set": _(
            "Type ordinary phrases, such as 돈이 아깝다. Their inflections match too, and they overrule other entries."
        ),
        "exclude": _("Actors, titles and brands: they and every entry that holds them stop counting."),
        "word": _("Names that the analyser cuts into pieces. They stay whole from now on; build again to count them."),
    }
    offered, item = (
        [kind for kind in kinds if kind != "word" or lexicon.language == "ko"],
        state.current_item("lexicons"),
    )
    chosen = address.bound("edit", "set", offered)
    kind = st.radio(_("Kind of edit"), offered, format_func=kinds.__getitem__, horizontal=True, **chosen)
    st.caption(hints[kind])
    st.text_area(_("Words or phrases, one to a line"), height=90, max_chars=20_000, **state.typed("edit-text"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if kind == "set":
            edits.label_and_strength(lexicon, "form", persist_state="session")
        apply = callback(_apply, item, kind, chosen["key"])
        st.button(_("Apply"), type="primary", key=f"apply-{hash((item, kind))}", on_click=apply)
    st.caption(_("Edits are saved at once. A built-in lexicon is never changed: the first edit makes your own copy."))
    if kind == "exclude":
        stoplists.controls(lexicon, "form")
    if lexicon.edits:
        _history(lexicon, item)
