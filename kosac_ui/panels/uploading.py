"""From an uploaded file or pasted cells to a table, and from a table to a corpus, with every guess on show."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.labels import typed_label
from kosac_core.messages import Message
from kosac_core.reading import Corpus, Layout, Table, Upload, guess_columns, guess_layout, make_corpus, read_tables

from .. import state
from ..downloads import offer_table
from ..frame import notes
from ..internals import release_uploads
from ..language import LANGUAGES, _, language, language_key, md, n_, plain, say, translate
from ..palette import marked
from ..services.advice import advice

_ENCODINGS = {"utf-8": "UTF-8", "cp949": "CP949 (EUC-KR)", "utf-16": "UTF-16", "cp1252": "CP1252 (Latin-1)"}


def widget_key(key: str, name: str) -> str:
    """Changes with each new file, so that it starts from fresh guesses."""
    return f"{key}-{st.session_state.get(f'{key}-serial', 0)}-{name}"


def hold(key: str, uploads: list[Upload]) -> None:
    """Keep the files in the session, where they outlast a change of page."""
    st.session_state[f"{key}-files"] = uploads
    st.session_state[f"{key}-serial"] = st.session_state.get(f"{key}-serial", 0) + 1
    state.forget(*(f"{key}-{step}" for step in ("table", "guess-True", "guess-False", "layout", "corpus")))


def held_files(key: str) -> list[Upload]:
    return st.session_state.get(f"{key}-files", [])


def is_held(key: str) -> bool:
    return bool(held_files(key))


def ask_for_files(key: str, label: str) -> None:
    box = widget_key(key, "uploader")

    def received() -> None:
        if box != widget_key(key, "uploader"):  # a late rerun reports the files again, now as removed
            return
        files = st.session_state[box]
        hold(key, [Upload(file.name, file.getvalue()) for file in files])
        release_uploads(files)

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


def file_line(key: str) -> tuple[Any, dict[str, Any]]:
    """A line that names the held files and can let them go, and the options chosen there for reading them."""
    line = st.container(horizontal=True, vertical_alignment="center")
    names = ", ".join(upload.name for upload in held_files(key))
    line.markdown(f":material/description: **{md(names)}**", width="content")
    line.button(_("Use another file"), type="tertiary", icon=":material/close:", on_click=hold, args=(key, []))
    guessed: dict[str, Any] = {"index": None, "placeholder": plain("as guessed"), "persist_state": "session"}
    first_row = {True: plain("names the columns"), False: plain("is data")}
    with line.popover(_("Reading options"), type="tertiary"):
        header_key, encoding_key = language_key(widget_key(key, "header")), widget_key(key, "encoding")
        header = st.selectbox(
            _("The first row"), first_row, format_func=first_row.__getitem__, key=header_key, **guessed
        )
        encoding = st.selectbox(
            _("Encoding"), _ENCODINGS, format_func=_ENCODINGS.__getitem__, key=encoding_key, **guessed
        )
    return line, {"sheet": st.session_state.get(widget_key(key, "sheet")), "header": header, "encoding": encoding}


def show_table(line: Any, key: str, table: Table) -> None:
    """The table's first rows, and in the files' line a choice of its workbook's sheets."""
    if len(table.sheets) > 1:
        shown, box = table.sheet or plain("All"), widget_key(key, "sheet")
        line.selectbox(_("Sheet"), table.sheets, None, key=box, placeholder=shown, width=200, persist_state="session")
    st.dataframe(table.frame.head(5).apply(lambda cells: cells.str[:300]), hide_index=True)


def held_table(key: str) -> Table:
    """The held files as one table, under the line that names them."""
    line, options = file_line(key)
    table = state.remember(
        f"{key}-table", (widget_key(key, ""), options), lambda: read_tables(held_files(key), **options)
    )
    show_table(line, key, table)
    notes(table.notes)
    return table


def column_select(label: str, table: Table, guess: str | None, key: str, role: str, none: str = "") -> str | None:
    """`none` words the choice of no column, where that is allowed."""
    names = list(table.frame.columns) + ([""] if none else [])
    box = language_key(widget_key(key, f"{role}-{hash((table.sheet, guess, *names))}"))
    index = names.index(guess or "") if guess or none else None
    return st.selectbox(label, names, index, lambda name: name or none, box, width=220, persist_state="session") or None


def first_guess(table: Table, key: str, *, labelled: bool, language: str | None = None) -> Layout:
    return state.remember(
        f"{key}-guess-{labelled}",
        (state.Same(table), language),
        lambda: guess_columns(table, labelled=labelled, language=language),
    )


def confirmed(questions: list[Message], key: str) -> bool:
    for question in questions:
        st.warning(say(question), icon=":material/help:")
    box = widget_key(key, f"confirmed-{hash(tuple(map(str, questions)))}")  # a new question needs a new answer
    return not questions or st.checkbox(
        _("I have checked: the choices above are right"), key=box, persist_state="session"
    )


def _mapping(layout: Layout, key: str) -> dict[str, str | None]:
    """The labels as the user has changed them. The editor forgets on a change of page, so they are kept beside it."""
    key = widget_key(key, f"labels-{hash((layout.label_column, str(layout.mapping)))}")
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
    labels = [typed_label(label) or None for label in edited["label"].fillna("")]
    st.session_state[key] = dict(zip(start, labels, strict=True))
    return st.session_state[key]


def _rating_options(layout: Layout, key: str) -> None:
    if layout.is_rating or st.session_state.get(widget_key(key, "scale")):
        st.selectbox(
            _("Ratings out of"),
            [4, 5, 6, 7, 10, 100],
            None,
            key=widget_key(key, "scale"),
            placeholder=f"{layout.top:g}" if layout.top else plain("as guessed"),
            width=160,
            persist_state="session",
        )
        st.toggle(_("Keep the middle as NEU"), key=widget_key(key, "neutral"), persist_state="session")


def _show_mapping(mapping: dict[str, str | None]) -> None:
    groups: dict[str, list[str]] = {}
    for raw, name in mapping.items():
        groups.setdefault(name or plain("left out"), []).append(raw or "∅")
    lines = (f"{', '.join(raws[:12])}{' …' if raws[12:] else ''} → {name}" for name, raws in groups.items())
    st.caption(" · ".join(map(md, lines)))


def held_texts(key: str) -> tuple[Table, str, str | None] | None:
    """After `held_corpus`, for a file without labels: its table, its column of texts and any chosen language."""
    return st.session_state.pop(f"{key}-texts", None)


def held_corpus(key: str) -> Corpus | None:
    """The held files as a corpus; None while a question is open, or if they have no labels."""
    st.session_state.pop(f"{key}-texts", None)
    table = held_table(key)
    written_in = st.session_state.get(widget_key(key, "language"))
    guess = first_guess(table, key, labelled=True, language=written_in)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        text = column_select(_("Text column"), table, guess.text_column, key, "text") or guess.text_column
        label = column_select(_("Label column"), table, guess.label_column, key, "label", plain("No labels"))
        st.selectbox(
            _("Language"),
            list(LANGUAGES),
            None,
            LANGUAGES.__getitem__,
            widget_key(key, "language"),
            placeholder=plain("as guessed"),
            width=160,
            persist_state="session",
        )
    if label is None:
        if confirmed(first_guess(table, key, labelled=False, language=written_in).questions, key):
            st.session_state[f"{key}-texts"] = table, text, written_in
        return None
    neutral, scale = (st.session_state.get(widget_key(key, name)) for name in ("neutral", "scale"))
    options: dict[str, Any] = {"text_column": text, "label_column": label, "neutral": bool(neutral), "scale": scale}
    layout = state.remember(f"{key}-layout", (state.Same(table), options), lambda: guess_layout(table, **options))
    with row:
        _rating_options(layout, key)
        layout = replace(layout, mapping=_mapping(layout, key))
    _show_mapping(layout.mapping)
    notes(layout.notes)
    sure = confirmed([*guess.questions, *layout.questions], key)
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
        used = n_(
            "**{count:,} row used**, {left:,} left out",
            "**{count:,} rows used**, {left:,} left out",
            count=len(corpus),
            left=len(corpus.left_out),
        )
        st.markdown(f"{used} · {labels} · {LANGUAGES[corpus.language]}", width="content")
        if len(corpus.left_out):
            reasons = {reason: translate(reason) for reason in corpus.left_out["reason"].unique()}
            left_out = corpus.left_out.assign(reason=corpus.left_out["reason"].map(reasons))
            offer_table(_("Rows left out"), lambda: left_out, "left-out", type="tertiary")
    if len(corpus.left_out):
        counts = left_out["reason"].value_counts().items()
        lines = [n_("{reason}: {count:,} row", "{reason}: {count:,} rows", reason=why, count=n) for why, n in counts]
        st.caption(" · ".join(lines))
    notes(advice(corpus))
