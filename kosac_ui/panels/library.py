"""What is saved: listed, exported, renamed, deleted and imported."""

import streamlit as st

from kosac_core import limits
from kosac_core.lexicon.model import Lexicon

from .. import pickers, state, waiting
from ..frame import explained
from ..highlights import PAGE, page_of, text_list
from ..language import LANGUAGES, _, md, translate
from ..palette import marked
from ..services.workspace import Collection
from .exporting import lexicon_download
from .uploading import summary


def _saved(collection: Collection) -> None:
    workspace = state.workspace()
    st.subheader(_("Saved"), anchor=False)
    if not state.owner():
        st.caption(
            _(
                "This workspace is private to your browser, and is erased after {hours} hours without use. "
                "Download what you want to keep.",
                hours=limits.VISITOR_HOURS,
            )
        )
    if not workspace.names(collection):
        st.page_link("pages/build.py", label=_("Nothing yet. Start on the Build page."), icon=":material/construction:")
    for name in workspace.names(collection):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None), explained():
                st.markdown(f"**{md(name)}**")
                about = workspace.about(collection, name)
                size = (
                    _("{count:,} entries", count=about.get("entries", 0))
                    if collection == "lexicons"
                    else _("{count:,} texts", count=about.get("rows", 0))
                )
                st.caption(f"{size} · {md(', '.join(about.get('labels', ())))}")
            with st.popover(_("Rename")), st.form(f"rename-{collection}-{name}", border=False):
                new = st.text_input(_("New name"), name, max_chars=limits.NAME_CHARS)
                if st.form_submit_button(_("Save")):
                    with explained():
                        followed = state.current(collection) == name
                        new = workspace.rename(workspace.item(collection, name), new)
                        state.choose(collection, new if followed else state.current(collection))
                        st.rerun()
            with st.popover(_("Delete")):
                st.markdown(_("Delete {name} for good?", name=name))
                if st.button(_("Yes, delete it"), type="primary", key=f"delete-{collection}-{name}"):
                    if collection == "corpora":
                        waiting.stop_using(name)
                    workspace.delete(workspace.item(collection, name))
                    st.rerun()


def lexicons() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _saved("lexicons")
    with right, explained():
        st.subheader(_("Export"), anchor=False)
        name = pickers.pick("lexicons", _("Lexicon"), width=290)
        lexicon = pickers.open_lexicon(name)
        facts = _("{count:,} entries", count=len(lexicon)), md(", ".join(lexicon.labels)), LANGUAGES[lexicon.language]
        st.caption(f"{' · '.join(facts)}  \n{md(translate(lexicon.credit))}")
        lexicon_download(lexicon, name, "library")
        st.page_link("pages/evaluate.py", label=_("For an HTML report, go to Evaluate."), icon=":material/description:")


def corpora() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _saved("corpora")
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
    with st.form(f"save-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            _("Name of the lexicon"), state.workspace().free_name("lexicons", wish), limits.NAME_CHARS, width=320
        )
        submitted = st.form_submit_button(_("Save and browse"), type="primary")
    if submitted:
        state.choose("lexicons", state.workspace().save_lexicon(name, lexicon))
        st.switch_page("pages/browse.py")
