"""Changing the topics, beside the table that shows the effect, and keeping a set for other files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from kosac_core.formats import excel_bytes
from kosac_core.messages import Message
from kosac_core.reading import Upload
from kosac_core.topics import TopicSet, read_topics, spelling, topics_table

from ... import notices, state
from ...downloads import offer, offer_table
from ...language import _, language_key, md, plain
from ...services import scored_files, topic_edits
from ...services.scored_files import OpenFile
from ...services.workspace import Item
from . import overview
from .files import change_record
from .quotes import Reader

_UNDO_STEPS = 20
_OFFERED = 12


@dataclass(frozen=True)
class _Editor:
    """Every change is made to the `topics` of the `file` as they were drawn, or not at all."""

    file: OpenFile
    topics: TopicSet

    def save(self, topics: TopicSet | None) -> None:
        """None stands for the suggested topics."""
        earlier = [*self.file.record.get("earlier", []), self.file.record.get("topics")][-_UNDO_STEPS:]
        change_record(self.file, topics=topics, earlier=earlier)

    def undo(self) -> None:
        *earlier, topics = self.file.record["earlier"]
        change_record(self.file, topics=topics, earlier=earlier)

    def button(self, label: str, change: Callable[[], Any], key: str, **options: Any) -> None:
        notices.action(label, lambda _drawn: change(), self, key=f"topics-{key}", **options)


def _change_one(editor: _Editor, reader: Reader, name: str) -> None:
    topics, typed = editor.topics, st.session_state
    key = f"topic-{hash((editor.file.name, name, *topics[name]))}"

    def apply(changed: TopicSet) -> None:
        editor.save(changed)
        reader.choose({"topic": next(reversed(changed))})

    st.text_input(_("Name"), **state.typed(f"{key}-name", name))
    tip = _("With commas between them. Write verbs and adjectives as a dictionary does, such as 비싸다.")
    st.text_area(_("Its words"), help=tip, height=80, **state.typed(f"{key}-words", ", ".join(topics[name])))
    with st.container(horizontal=True):
        editor.button(
            _("Save changes"),
            lambda: apply(topic_edits.put(topics, typed[f"{key}-name"], typed[f"{key}-words"], replacing=name)),
            f"{key}-save",
            type="primary",
        )
        with st.popover(_("Merge"), key=f"{key}-merging", disabled=len(topics) < 2):
            other = st.selectbox(_("Take in the words of"), sorted(set(topics) - {name}), key=f"{key}-other")
            editor.button(
                _("Merge the two"), lambda: apply(topic_edits.merge(topics, name, other)), f"{key}-merge-{other}"
            )
        with st.popover(_("Split the topic"), key=f"{key}-splitting", disabled=len(topics[name]) < 2):
            st.pills(
                _("Words for a new topic"), topics[name], selection_mode="multi", format_func=md, key=f"{key}-moved"
            )
            editor.button(
                _("Split them off"),
                lambda: apply(topic_edits.split(topics, name, typed[f"{key}-moved"])),
                f"{key}-split",
            )
        editor.button(_("Drop the topic"), lambda: editor.save(topic_edits.drop(topics, name)), f"{key}-drop")


def _add(editor: _Editor, reader: Reader, suggested: TopicSet) -> None:
    def add(name: str, words: str | list[str]) -> None:
        changed = topic_edits.put(editor.topics, name, words)
        editor.save(changed)
        reader.choose({"topic": next(reversed(changed))})

    def add_typed() -> None:
        words = st.session_state["new-topic"]
        add(words.split(",")[0], words)
        state.retype("new-topic", "")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(_("A new topic's words, with commas. The first is its name."), **state.typed("new-topic"))
        editor.button(_("Add the topic"), add_typed, "add")
    used = {spelling(word) for name, words in editor.topics.items() for word in (name, *words)}
    unused = [name for name, words in suggested.items() if used.isdisjoint(map(spelling, words))][:_OFFERED]
    if unused:
        key = f"more-topics-{hash(repr(editor))}"
        on_change = notices.callback(lambda: add(st.session_state[key], suggested[st.session_state[key]]))
        st.pills(
            _("Or add one that this file also talks about"),
            unused,
            format_func=md,
            key=key,
            on_change=on_change,
            wrap=True,
        )


def _sets(editor: _Editor) -> None:
    workspace, typed = state.workspace(), st.session_state

    def keep(over: Item | None) -> None:
        item = scored_files.save_topics(workspace, typed["topic-set"], editor.topics, over=over)
        notices.notify(Message("The topics are saved as {name}.", name=item.name))

    def use_uploaded(key: str) -> None:
        if typed[key]:
            editor.save(read_topics(Upload(typed[key].name, typed[key].getvalue())))

    with st.popover(_("Save this set"), icon=":material/save:"):
        name = st.text_input(_("Name of the set"), **state.typed("topic-set", plain("My topics")))
        over = workspace.item("topics", name) if name in workspace.names("topics") else None
        notices.action(
            _("Replace it") if over else _("Save the set"), keep, over, key=f"keep-topics-{hash(repr(editor))}"
        )
        table, stem = topics_table(editor.topics), f"{editor.file.name} topics"
        offer(_("Topics as Excel"), lambda: excel_bytes({"topics": table}), stem, ".xlsx", type="tertiary")
        offer_table(_("Topics as CSV"), lambda: table, stem, type="tertiary")
    with st.popover(_("Use another set"), icon=":material/folder_open:"):
        if names := workspace.names("topics"):
            chosen = st.selectbox(_("Saved sets"), names, key=language_key("topic-sets"))
            editor.button(
                _("Use this set"), lambda: editor.save(scored_files.saved_topics(workspace, chosen)), f"use-{chosen}"
            )
        key = f"topics-upload-{hash(repr(editor))}"
        label = _("A table with the columns topic and words")
        st.file_uploader(label, key=key, max_upload_size=5, on_change=notices.callback(use_uploaded, key))
        editor.button(_("Go back to the suggested topics"), lambda: editor.save(None), "suggested", type="tertiary")
    editor.button(
        _("Undo"), editor.undo, "undo", icon=":material/undo:", disabled=not editor.file.record.get("earlier")
    )


def show_editor(reader: Reader, file: OpenFile, suggested: TopicSet) -> None:
    editor, summary = _Editor(file, reader.selection.study.topics.words), reader.selection.summary
    left, right = st.columns([3, 2], gap="medium")
    with left:
        with st.container(horizontal=True):
            _sets(editor)
        _add(editor, reader, suggested)
        if summary.empty:
            return
        reader.start_with({"topic": summary["topic"].iloc[0]})
        overview.topics_table(reader)
    with right:
        with st.container(border=True):
            _change_one(editor, reader, (reader.pick or {}).get("topic") or summary["topic"].iloc[0])
        reader.show()
