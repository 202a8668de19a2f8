"""What is saved: listed, exported, renamed, deleted and imported."""

from typing import Any

import streamlit as st

from kosac_core import limits
from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Message

from .. import address, pickers, state, waiting
from ..highlights import PAGE, page_of, text_list
from ..language import LANGUAGES, _, md, n_, translate
from ..notices import action, callback, explained, notify
from ..palette import marked
from ..services.workspace import Collection, Item
from .exporting import download_lexicon
from .uploading import summary

OTHER_FILES: dict[Collection, str] = {
    "scored": N_("Scored files"),
    "topics": N_("Topic sets"),
    "labelling": N_("Labelling in progress"),
    "stoplists": N_("Stop lists"),
}
_KINDS = {"counted": N_("counts"), "fitted": N_("fitted weights"), "scored": N_("word list"), "blended": N_("blend")}
_PAGES: dict[Collection, str] = {"lexicons": "browse", "scored": "score", "labelling": "build"}
_PARAMETERS: dict[Collection, str] = {**state.PARAMETERS, "scored": "file", "labelling": "unlabelled"}


def _lexicon_facts(about: dict[str, Any]) -> list[list[str]]:
    """What it is, how it was built, and what has been changed since."""
    size = n_("{count:,} entry", "{count:,} entries", count=about["entries"])
    kind = md(translate(_KINDS.get(about["kind"], about["kind"])))
    built, changed = [], []
    if about["source"]:
        built.append(_("from {name}", name=about["source"]))
    if about.get("start_from"):
        built.append(_("adapted from {name}", name=about["start_from"]))
    if settings := about["settings"]:
        built.append(_("n-grams {lengths}", lengths=", ".join(map(str, settings["ngrams"]))))
        built.append(_("minimum frequency {count}", count=settings["min_freq"] or 1))
        if settings["max_value_threshold"]:
            built.append(_("minimum max.prop {share:g}", share=settings["max_value_threshold"]))
        built.append(_("parts of speech: {tags}", tags=settings["pos_tag"] or "all"))
    if about["analyser"]["quick"]:
        built.append(_("quick analysis"))
    if about.get("threshold"):
        changed.append(_("threshold {threshold:+.2f}", threshold=about["threshold"]))
    if about["edits"]:
        changed.append(n_("{count:,} edit", "{count:,} edits", count=len(about["edits"])))
    return [[size, kind, md(", ".join(about["labels"])), *changed], built]


def _facts(item: Item) -> str:
    about = state.workspace().about(item.collection, item.name)
    if item.collection == "lexicons":
        lines = _lexicon_facts(about)
    elif item.collection == "corpora":
        labels = ", ".join(f"{label} {count:,}" for label, count in about["labels"].items())
        lines = [[n_("{count:,} text", "{count:,} texts", count=about["rows"]), md(labels)]]
    else:
        lines = [[n_("{count:,} row", "{count:,} rows", count=about["rows"])]]
    return "  \n".join(" · ".join(line) for line in lines if line)


def _ask(question: str | None, item: Item) -> None:
    """Open one row's question, about the item as it was drawn."""
    st.session_state["library-question"] = question, item
    state.retype("new-name", item.name)


def _is_chosen(item: Item) -> bool:
    return item.collection in _PARAMETERS and address.is_chosen(_PARAMETERS[item.collection], item.name)


def _rename(item: Item) -> None:
    name = state.workspace().rename(item, st.session_state["new-name"])
    if _is_chosen(item):
        address.put(_PARAMETERS[item.collection], name)
    _ask(None, item)


def _delete(item: Item) -> None:
    _ask(None, item)
    state.workspace().check_unchanged(item)
    if item.collection != "lexicons":
        waiting.stop_using(item.name)
    state.workspace().delete(item)
    if _is_chosen(item):
        address.reset(_PARAMETERS[item.collection])
    notify(Message("Deleted {name}.", name=item.name))


def _question(question: str, item: Item) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if question == "rename":
            st.text_input(_("New name"), max_chars=limits.NAME_CHARS, width=280, **state.typed("new-name"))
            action(_("Save"), _rename, item, key="rename", type="primary")
        else:
            action(_("Yes, delete it"), _delete, item, key="delete", type="primary")
        action(_("Cancel"), _ask, None, item, key="cancel")


def _buttons(item: Item) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if page := _PAGES.get(item.collection):
            st.page_link(f"pages/{page}.py", label=_("Open"), query_params={_PARAMETERS[item.collection]: item.name})
        action(_("Rename"), _ask, "rename", item, key="ask", type="tertiary", icon=":material/edit:")
        action(_("Delete"), _ask, "delete", item, key="ask", type="tertiary", icon=":material/delete:")


def _row(item: Item) -> None:
    question, asked = st.session_state.get("library-question", (None, None))
    with st.container(border=True, key=f"saved-{item.collection}-{hash(item.name)}"):
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center", gap=None):
            st.markdown(f"**{md(item.name)}**", width="content")
            _buttons(item)
        with explained():
            st.caption(_facts(item))
        if question is None or (asked.collection, asked.name) != (item.collection, item.name):
            return
        if question == "delete":
            st.markdown(_("Delete {name} for good?", name=item.name))
            if item.collection != "lexicons" and waiting.using(item.name):
                st.warning(_("A build or another job is still reading it, and will be stopped."))
        _question(question, item)


def _saved(collection: Collection, title: str) -> None:
    st.subheader(title, anchor=False)
    for name in state.workspace().names(collection):
        _row(state.workspace().item(collection, name))


def _expiry_note() -> None:
    if not state.owner():
        st.caption(
            _(
                "This workspace is private to your browser, and is erased after {hours} hours without use. "
                "Download what you want to keep.",
                hours=limits.VISITOR_HOURS,
            )
        )


def _built(collection: Collection) -> None:
    _saved(collection, _("Saved"))
    if not state.workspace().names(collection):
        st.page_link("pages/build.py", label=_("Nothing yet. Start on the Build page."), icon=":material/construction:")
    _expiry_note()


def other_files() -> None:
    present = [collection for collection in OTHER_FILES if state.workspace().names(collection)]
    if not present:
        words = _("Scored files, topic sets, labelling in progress and stop lists are kept here. Score a file first.")
        st.page_link("pages/score.py", label=words, icon=":material/table_chart:")
    columns = st.columns(2, gap="large")
    for number, collection in enumerate(present):
        with columns[number % 2]:
            _saved(collection, translate(OTHER_FILES[collection]))
    _expiry_note()


def lexicons() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _built("lexicons")
    with right, explained():
        st.subheader(_("Export"), anchor=False)
        name = pickers.pick("lexicons", _("Lexicon"), width=290)
        lexicon = pickers.open_lexicon(name)
        size = n_("{count:,} entry", "{count:,} entries", count=len(lexicon))
        facts = size, md(", ".join(lexicon.labels)), LANGUAGES[lexicon.language]
        st.caption(f"{' · '.join(facts)}  \n{md(translate(lexicon.credit))}")
        download_lexicon(name, "library")
        st.page_link("pages/evaluate.py", label=_("For an HTML report, go to Evaluate."), icon=":material/description:")


def corpora() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _built("corpora")
    with right, explained():
        corpus = pickers.open_corpus(pickers.pick("corpora", _("Corpus"), width="stretch"))
        summary(corpus)
        place, page = st.container(), page_of("corpus", len(corpus), PAGE)
        texts, labels = corpus.texts[page].tolist(), list(corpus.label_counts)
        rows = [
            {"tag": marked(label, labels), "parts": [{"text": text if len(text) < 400 else text[:380] + "…"}]}
            for text, label in zip(texts, corpus.labels[page], strict=True)
        ]
        with place:
            text_list("corpus-texts", rows, texts)


def save_form(lexicon: Lexicon, wish: str, key: str) -> None:
    """A box for the name of the lexicon that is on the screen, and a button that saves it."""
    suggested, name_key = state.workspace().free_name("lexicons", wish), f"save-name-{key}"

    def save() -> None:
        name = st.session_state[name_key].strip() or suggested
        state.choose("lexicons", state.workspace().save_lexicon(name, lexicon))
        state.retype(name_key, "")
        st.switch_page("pages/browse.py")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = {"placeholder": suggested, "max_chars": limits.NAME_CHARS, **state.typed(name_key)}
        st.text_input(_("Name of the lexicon"), width=320, **options)
        st.button(_("Save and browse"), type="primary", key=f"save-{key}", on_click=callback(save))
