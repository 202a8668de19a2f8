"""Build without labels: the ways on from such a file, and the saved texts that the user is working on."""

import streamlit as st

from kosac_core.reading import Table

from .. import address, state
from ..frame import sections
from ..language import _, md, n_
from ..notices import explained
from ..services.unlabelled import MOST_TEXTS, Unlabelled, save_texts
from . import uploading
from .labelling import label_texts
from .seeds import seed_words


def chosen_texts() -> str:
    """The name of the saved texts that Build is open on, if any."""
    return address.get("unlabelled", "")


def has_moved_on(name: str) -> bool:
    """Whether the last build was from anything but the work on these texts as it now stands."""
    record = state.workspace().record("labelling", name) if name in state.choices("labelling") else None
    return st.session_state.get("built-from") != (name, record)


def offer_ways(table: Table, column: str, language: str | None) -> None:
    st.header(_("2. No labels? Choose a way in"), anchor=False)
    ways = {
        "label": (
            _("Label a little"),
            _("Press one key for each text. About 100 labels adapt the bundled lexicon to your field."),
        ),
        "seeds": (
            _("Start from seed words"),
            _("Type a few positive and negative words, and get a word list drawn from your texts."),
        ),
    }
    for place, (way, (title, purpose)) in zip(st.columns(2), ways.items(), strict=True):
        with place.container(border=True, height="stretch"), explained():
            clicked = st.button(title, type="primary" if way == "label" else "secondary")
            st.caption(purpose)
            if clicked:
                address.put("unlabelled", save_texts(state.workspace(), table, column, language))
                address.put("way", way)
                uploading.hold("corpus", [])
                st.rerun()
    if st.button(_("Only want verdicts? Score this file as it is."), type="tertiary", icon=":material/grading:"):
        uploading.hold("score", uploading.held_files("corpus"))
        uploading.hold("corpus", [])
        st.switch_page("pages/score.py")


def offer_saved() -> None:
    if names := state.workspace().names("labelling"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(_("Go on with texts that have no labels:"), width="content")
            for name in names:
                st.button(
                    md(name),
                    key=f"go-on-{name}",
                    type="tertiary",
                    icon=":material/edit_note:",
                    on_click=address.put,
                    args=("unlabelled", name),
                )


def work_on(name: str, *, busy: bool) -> None:
    line = st.container(horizontal=True, vertical_alignment="center")
    title = line.container(width="content")
    line.button(
        _("Use another file"), type="tertiary", icon=":material/close:", on_click=address.reset, args=("unlabelled",)
    )
    if name not in state.choices("labelling"):
        st.warning(
            _("{name} is not in your Library. It may have been renamed or deleted. Choose another.", name=name[:80]),
            icon=":material/search_off:",
        )
        return
    texts = Unlabelled.open(state.workspace(), name)
    size = n_("{count:,} text", "{count:,} texts", count=len(texts.texts))
    title.markdown(f":material/description: **{md(name)}** · {size}")
    if left_out := texts.about["file_rows"] - len(texts.texts):
        st.caption(
            n_(
                "{count:,} row is not used: empty, repeated, too long, or outside a random sample of {most:,}.",
                "{count:,} rows are not used: empty, repeated, too long, or outside a random sample of {most:,}.",
                count=left_out,
                most=MOST_TEXTS,
            )
        )
    way = sections("way", {"label": _("Label a little"), "seeds": _("Seed words")})
    (label_texts if way == "label" else seed_words)(texts, busy=busy)
