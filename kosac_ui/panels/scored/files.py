"""Which file is on screen: an upload, a saved file or the sample, and what its columns mean."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from kosac_core.messages import KosacError
from kosac_core.reading import Table, parse_dates

from ... import address, notices, state
from ...language import _, language_key, plain, say
from ...services import scored_files
from ...services.scored_files import OpenFile
from ...services.study import Study
from .. import uploading
from .filters import clear_filters

SAMPLE = "(sample)"


def show_file(name: str) -> None:
    """Another file starts with no filters, and ends the upload's reading options."""
    address.put("file", name)
    clear_filters()
    address.reset("by", "period")
    st.session_state.pop("score-upload", None)
    uploading.hold("score", [])


def change_record(file: OpenFile, **changes: Any) -> None:
    address.put("file", scored_files.change_record(state.workspace(), file, **changes))


def _keep_upload(table: Table, column: str) -> OpenFile | None:
    """Save it, in place of what the same upload gave when it was read otherwise. Returns it if it cannot be saved."""
    workspace, saved = state.workspace(), scored_files.as_stored(table, column)
    earlier = st.session_state.get("score-upload")
    if earlier and earlier == workspace.item("scored", earlier.name) and not workspace.record("scored", earlier.name):
        workspace.delete(earlier)
    clear_filters()
    try:
        known = workspace.names("scored")
        item = scored_files.keep_file(workspace, table.name, saved)
    except KosacError as error:
        st.session_state.update({"score-upload": None, "score-unsaved": error.message})
        return OpenFile(table.name, saved, None, {})
    st.session_state["score-upload"] = None if item.name in known else item
    address.put("file", item.name)
    return None


def _take_upload(language: str) -> OpenFile | None:
    fold = st.status(_("How the file was read"), state="complete")
    try:
        with fold:
            table = uploading.held_table("score")
        guess = uploading.first_guess(table, "score", labelled=False, language=language)
    except KosacError:
        fold.update(expanded=True, state="error")  # the ways out are inside
        raise
    column = guess.text_column
    if guess.questions and "score-upload" not in st.session_state:
        column = uploading.column_select(_("Text column"), table, column, "score", "text") or column
        if not uploading.confirmed(guess.questions, "score"):
            st.stop()
    unsaved = state.remember("score-kept", state.Same(table), lambda: _keep_upload(table, column))
    if unsaved:
        st.warning(
            _("This file is not saved, and will be gone after a reload.") + " " + say(st.session_state["score-unsaved"])
        )
    return unsaved


def choose_file(picker: Any, language: str) -> OpenFile:
    """`picker` is the place for the list of files."""
    workspace, unsaved = state.workspace(), None
    if uploading.is_held("score"):
        unsaved = _take_upload(language)
    elif "score-upload" in st.session_state:  # let go with "Use another file"
        show_file(SAMPLE)
    if unsaved:
        return unsaved
    if not address.get("file", ""):
        address.put("file", scored_files.newest_file(workspace) or SAMPLE)
    name, names = address.get("file", ""), [*workspace.names("scored"), SAMPLE]
    titles = {SAMPLE: plain("Sample: an online shop")} | (
        {} if name in names else {name: plain("{name} (missing)", name=name)}
    )
    key = language_key("score-file")
    st.session_state[key] = name
    picker.selectbox(
        _("File"),
        list(dict.fromkeys([*names, name])),
        format_func=lambda name: titles.get(name, name),
        key=key,
        on_change=lambda: show_file(st.session_state[key]),
        width=240,
    )
    if name not in names or name == SAMPLE:
        with st.container(horizontal=True, vertical_alignment="bottom", key="score-uploader"):
            uploading.ask_for_files("score", _("Upload a file with a column of reviews. It needs no labels."))
    if name not in names:
        st.warning(
            _("{name} is not in your Library. It may have been renamed or deleted. Choose another.", name=name[:80])
        )
        st.stop()
    return scored_files.sample_file(language) if name == SAMPLE else scored_files.open_file(workspace, name)


def _set_text_column(file: OpenFile, key: str) -> None:
    show_file(scored_files.change_text_column(state.workspace(), file, st.session_state[key]))


def _set_column(file: OpenFile, study: Study, role: str, key: str) -> None:
    columns = replace(study.columns, **{role: st.session_state[key]})
    if role == "rating" and columns.rating and study.analysed.ratings(columns.rating) is None:
        raise KosacError("The column {column} does not hold ratings.", column=columns.rating)
    chosen = asdict(replace(columns, date_order=None) if role == "date" else columns)
    change_record(file, columns={name: value for name, value in chosen.items() if name != "group"})


def _column_box(label: str, file: OpenFile, study: Study, role: str, titles: dict[Any, str], place: str = "") -> None:
    key = language_key(f"column-{role}{place}")
    st.session_state[key] = getattr(study.columns, role)
    on_change = notices.callback(_set_column, file, study, role, key)
    options: dict[str, Any] = {"key": key, "on_change": on_change, "placeholder": plain("No column"), "index": None}
    st.selectbox(label, list(titles), format_func=titles.__getitem__, **options)


def _date_orders(study: Study) -> dict[Any, str]:
    """Each possible order, shown by how it reads a cell on which the orders disagree."""
    cells, orders = (
        study.analysed.others[study.columns.date][:2000],
        study.analysed.date_columns[study.columns.date or ""],
    )
    read = {order: parse_dates(cells, order) for order in orders}
    row = ((read[orders[0]] != read[orders[-1]]) & read[orders[0]].notna() & read[orders[-1]].notna()).idxmax()
    return {order: f"{cells[row][:30]} → {str(dates[row])[:10]} ({order})" for order, dates in read.items()}


def column_choices(file: OpenFile, study: Study) -> None:
    """Beside the name of the scored column, the way to choose other columns or another file."""
    analysed, column = study.analysed, study.scored.text_column
    with st.container(horizontal=True, vertical_alignment="center"):
        if file.item or uploading.is_held("score"):
            st.caption(_("Scoring the column {column} of {name}.", column=column, name=file.name), width="content")
        else:
            st.caption(
                _("Until then, here is a sample: a year of model-written reviews of a made-up shop."), width="content"
            )
        with st.popover(_("Columns"), type="tertiary"):
            key = "column-text"
            st.session_state[key] = column
            st.selectbox(
                _("Text column"),
                study.scored.table.frame.columns,
                key=key,
                on_change=notices.callback(_set_text_column, file, key),
            )
            _column_box(_("Date column"), file, study, "date", {name: name for name in analysed.date_columns})
            if study.date_order and len(analysed.date_columns[study.columns.date or ""]) > 1:
                _column_box(_("The dates read as"), file, study, "date_order", _date_orders(study))
            _column_box(_("Rating column"), file, study, "rating", {name: name for name in analysed.others})
        if file.item:
            st.button(
                _("Use another file"),
                type="tertiary",
                icon=":material/upload:",
                key="another",
                on_click=show_file,
                args=(SAMPLE,),
            )
    if study.columns.date and not study.date_order:
        with st.container(border=True, width=520):
            question = _(
                "The dates in {column} can be read in more than one way. Which is right?", column=study.columns.date
            )
            _column_box(question, file, study, "date_order", _date_orders(study), "-asked")
