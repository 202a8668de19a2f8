"""Stop lists: words that count for nothing, saved under a name so that any lexicon can take them."""

import pandas as pd
import streamlit as st

from kosac_core import limits
from kosac_core.lexicon import Edit, Lexicon
from kosac_core.messages import KosacError, Plural

from .. import state
from ..language import _, plain
from ..notices import action, notify
from ..services.workspace import Item
from . import edits


def excluded(lexicon: Lexicon) -> list[str]:
    """The entries whose latest edit put them on the lexicon's stop list."""
    deciding = [edit for edit in lexicon.edits if edit.action in ("set", "remove", "exclude")]
    latest = {entry: edit.action for edit in deciding for entry in edit.entries}
    return [entry for entry, last in latest.items() if last == "exclude"]


def _save(item: Item, name_key: str, suggested: str) -> None:
    workspace = state.workspace()
    workspace.check_unchanged(item)
    lexicon = workspace.lexicon(item.name)
    frame, name = pd.DataFrame({"entry": excluded(lexicon)}), st.session_state[name_key].strip() or suggested
    saved = workspace.save_table("stoplists", name, frame, {"language": lexicon.language})
    state.retype(name_key, "")
    notify(
        Plural("Saved {count:,} word as {name}.", "Saved {count:,} words as {name}.", count=len(frame), name=saved.name)
    )


def _apply(item: Item, stop_list: Item) -> None:
    workspace = state.workspace()
    workspace.check_unchanged(item)
    workspace.check_unchanged(stop_list)
    lexicon, saved = workspace.lexicon(item.name), workspace.table("stoplists", stop_list.name)
    if saved.about["language"] != lexicon.language:
        raise KosacError("{name} is a stop list for the other language.", name=stop_list.name)
    already = set(excluded(lexicon))
    if not (new := tuple(entry for entry in saved.frame["entry"] if entry not in already)):
        raise KosacError("Every word of {name} is already on this lexicon's stop list.", name=stop_list.name)
    edits.add(item, Edit("exclude", new))


def controls(lexicon: Lexicon, key: str) -> None:
    """Save the current lexicon's stop list, or add a saved one to it. Draws nothing while there is neither."""
    workspace, item = state.workspace(), state.current_item("lexicons")
    names, has_words = workspace.names("stoplists"), bool(excluded(lexicon))
    if not (names or has_words):
        return
    with st.expander(_("Reuse a stop list"), key=f"stop-lists-{key}"):
        if has_words:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                suggested, name_key = workspace.free_name("stoplists", plain("Stop list")), f"stop-list-name-{key}"
                options = {"placeholder": suggested, "max_chars": limits.NAME_CHARS, **state.typed(name_key)}
                st.text_input(_("Save this lexicon's stop list as"), width=300, **options)
                action(_("Save the list"), _save, item, name_key, suggested, key=f"save-stop-list-{key}")
        if names:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = st.selectbox(_("Saved stop list"), names, key=f"stop-list-{key}", width=300)
                stop_list = workspace.item("stoplists", name)
                action(_("Add it to this lexicon"), _apply, item, stop_list, key=f"use-stop-list-{key}")
