"""From an uploaded file or pasted cells to a table, and from a table to a corpus, with every guess on show."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kosac_core.corpus import Corpus
from kosac_core.messages import Message
from kosac_core.reading import Layout, Table, Upload, guess_columns, guess_layout, make_corpus, read_tables

from .. import state
from ..downloads import offer_table
from ..frame import notes
from ..language import LANGUAGES, _, language, language_key, md, plain, say, translate
from ..palette import marked
from ..services.advice import advice


def _serial(key: str) -> str:
    """Part of every widget's key, so that a new file starts from fresh guesses."""
    return f"{key}-{st.session_state.get(f'{key}-serial', 0)}"


def hold(key: str, uploads: list[Upload]) -> None:
    """Keep the files in the session, where they outlast a change of page."""
    st.session_state[f"{key}-files"] = uploads
    st.session_state[f"{key}-serial"] = st.session_state.get(f"{key}-serial", 0) + 1
    state.forget(*(f"{key}-{step}" for step in ("table", "guess", "layout", "corpus")))


def is_held(key: str) -> bool:
    return bool(st.session_state.get(f"{key}-files"))


def ask_for_files(key: str, label: str) -> None:
    box = f"{_serial(key)}-uploader"

    def received() -> None:
        if box != f"{_serial(key)}-uploader":  # a late rerun reports the files again, now as removed
            return
        files, context = st.session_state[box], get_script_run_ctx()
        hold(key, [Upload(file.name, file.getvalue()) for file in files])
        if context:  # Streamlit would keep every upload in memory until the session ends
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=box,
        on_change=received,
        help=_(
            "Excel, CSV, TSV, text, JSON, Parquet or gzip. "
            "Several files are joined; if they have no labels, their names are the labels."
        ),
    )
    with st.expander(_("Or paste cells from a spreadsheet")), st.form(f"{key}-paste", border=False):
        pasted = st.text_area(_("Cells"), label_visibility="collapsed")
        if st.form_submit_button(_("Use these cells")) and pasted.strip():
            hold(key, [Upload("pasted.txt", pasted.encode(errors="replace"))])
            st.rerun()


def held_table(key: str) -> Table:
    """The held files as one table, under a line that names them and can let them go."""
    uploads, serial = st.session_state[f"{key}-files"], _serial(key)
    line = st.container(horizontal=True, vertical_alignment="center")
    line.markdown(f":material/description: **{md(', '.join(upload.name for upload in uploads))}**", width="content")
    line.button(_("Use another file"), type="tertiary", icon=":material/close:", on_click=hold, args=(key, []))
    sheet, header = st.session_state.get(f"{serial}-sheet"), st.session_state.get(language_key(f"{serial}-header"))
    with line.popover(_("Reading options"), type="tertiary"):
        names = {True: plain("names the columns"), False: plain("is data")}
        st.selectbox(
            _("The first row"),
            list(names),
            None,
            names.__getitem__,
            language_key(f"{serial}-header"),
            placeholder=plain("as guessed"),
            persist_state="session",
        )
    table = state.remember(
        f"{key}-table", (serial, sheet, header), lambda: read_tables(uploads, sheet=sheet, header=header)
    )
    if len(table.sheets) > 1:
        shown = table.sheet or plain("All")
        line.selectbox(
            _("Sheet"), table.sheets, None, key=f"{serial}-sheet", placeholder=shown, width=200, persist_state="session"
        )
    st.dataframe(table.frame.head(5).apply(lambda cells: cells.str[:300]), hide_index=True)
    notes(table.notes)
    return table


def column_select(label: str, table: Table, guess: str | None, key: str, role: str) -> str | None:
    names = list(table.frame.columns)
    key = f"{_serial(key)}-{role}-{hash((table.sheet, *names))}"
    return st.selectbox(
        label, names, names.index(guess) if guess else None, key=key, width=220, persist_state="session"
    )


def first_guess(table: Table, key: str, *, labelled: bool, language: str | None = None) -> Layout:
    return state.remember(
        f"{key}-guess",
        (state.Same(table), language),
        lambda: guess_columns(table, labelled=labelled, language=language),
    )


def confirmed(questions: list[Message], key: str) -> bool:
    for question in questions:
        st.warning(say(question), icon=":material/help:")
    return not questions or st.checkbox(
        _("I have checked: the choices above are right"), key=f"{_serial(key)}-confirmed", persist_state="session"
    )


def _mapping(layout: Layout, key: str) -> dict[str, str | None]:
    """The labels as the user has changed them. The editor forgets on a change of page, so they are kept beside it."""
    key = f"{_serial(key)}-labels-{hash((layout.label_column, str(layout.mapping)))}"
    editor = f"{key}-{language()}"
    if editor not in st.session_state:
        st.session_state[f"{key}-start"] = st.session_state.get(key, layout.mapping)
    start = st.session_state[f"{key}-start"]
    with st.popover(_("Change the labels")):
        st.caption(_("Type any label. Clear one to leave those rows out. POS and NEG give a polarity score."))
        frame = pd.DataFrame({"value": list(start), "label": list(start.values())}, dtype="str")
        headings = {"value": plain("In the file"), "label": plain("Label")}
        edited = st.data_editor(
            frame,
            hide_index=True,
            disabled=["value"],
            column_config=headings,
            key=editor,
        )
    labels = [label.strip() or None for label in edited["label"].fillna("")]
    st.session_state[key] = dict(zip(start, labels, strict=True))
    return st.session_state[key]


def held_corpus(key: str) -> Corpus | None:
    """The held files as a corpus; None while a question is open."""
    table = held_table(key)
    guess = first_guess(table, key, labelled=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = column_select(_("Text column"), table, guess.text_column, key, "text")
        label = column_select(_("Label column"), table, guess.label_column, key, "label")
        written_in = st.selectbox(
            _("Language"),
            list(LANGUAGES),
            None,
            LANGUAGES.__getitem__,
            f"{_serial(key)}-language",
            placeholder=plain("as guessed"),
            width=160,
            persist_state="session",
        )
        neutral, scale = (st.session_state.get(f"{_serial(key)}-{name}") for name in ("neutral", "scale"))
        options: dict[str, Any] = {"text_column": text, "label_column": label, "neutral": bool(neutral), "scale": scale}
        layout = state.remember(f"{key}-layout", (state.Same(table), options), lambda: guess_layout(table, **options))
        if layout.is_rating or scale:
            st.selectbox(
                _("Ratings out of"),
                [5, 10, 100],
                None,
                key=f"{_serial(key)}-scale",
                placeholder=plain("as guessed"),
                width=160,
                persist_state="session",
            )
            st.toggle(_("Keep the middle as NEU"), key=f"{_serial(key)}-neutral", persist_state="session")
        mapping = _mapping(layout, key) if layout.mapping else {}
    groups: dict[str | None, list[str]] = {}
    for raw, name in mapping.items():
        groups.setdefault(name, []).append(raw or "∅")
    nothing = plain("left out")
    st.caption(
        " · ".join(
            md(f"{', '.join(raws[:12])}{' …' * (len(raws) > 12)} → {name or nothing}") for name, raws in groups.items()
        )
    )
    sure = confirmed([*guess.questions, *layout.questions], key)
    layout = replace(layout, mapping=mapping)
    corpus = state.remember(
        f"{key}-corpus",
        (state.Same(table), layout, written_in),
        lambda: make_corpus(table, layout, language=written_in),
    )
    summary(corpus)
    return corpus if sure else None


def summary(corpus: Corpus) -> None:
    """How many rows are used, how many are not and why, and any advice."""
    labels = " · ".join(
        f"{md(marked(name, list(corpus.label_counts)))} {count:,}" for name, count in corpus.label_counts.items()
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        used = _("**{used:,} rows used**, {left:,} left out", used=len(corpus), left=len(corpus.left_out))
        st.markdown(f"{used} · {labels} · {LANGUAGES[corpus.language]}", width="content")
        if len(corpus.left_out):
            reasons = {reason: translate(reason) for reason in corpus.left_out["reason"].unique()}
            left_out = corpus.left_out.assign(reason=corpus.left_out["reason"].map(reasons))
            offer_table(_("Rows left out"), lambda: left_out, "left-out", type="tertiary")
    if len(corpus.left_out):
        st.caption(" · ".join(f"{reason}: {count:,}" for reason, count in left_out["reason"].value_counts().items()))
    notes(advice(corpus))
