"""Browse's SQL box."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from kosac_core import limits
from kosac_core.messages import KosacError

from .. import state
from ..downloads import offer_table
from ..language import _, n_, say
from ..services.browsing import Browser, View
from ..services.queries import column_names, query_table, starting_query
from ..services.sandbox import run_sql
from .browsing import PAGE


@dataclass(frozen=True, eq=False)
class _Answer:
    inputs: tuple[object, ...]
    result: tuple[pd.DataFrame, bool] | KosacError


def _editor(usual: str) -> str:
    """It follows the view until the user changes it, and from then on is theirs."""
    if st.session_state.get("sql") == st.session_state.get("sql-usual") != usual:
        state.retype("sql", usual)
    st.session_state["sql-usual"] = usual
    return st.text_area(_("The query behind this view. Edit it and run it."), height=250, **state.typed("sql", usual))


def _show(result: tuple[pd.DataFrame, bool] | KosacError) -> None:
    if isinstance(result, KosacError):
        st.error(say(result.message), icon=":material/error:")
        for note in getattr(result, "__notes__", ()):
            st.expander(_("DuckDB's own message")).code(note, language=None, wrap_lines=True)
        return
    frame, cut = result
    st.dataframe(frame, hide_index=True)
    st.caption(
        _("Only the first {rows:,} rows are shown.", rows=len(frame))
        if cut
        else n_("{count:,} row.", "{count:,} rows.", count=len(frame))
    )
    offer_table(_("Download the result"), lambda: frame, "query")


def sql_box(browser: Browser, view: View, label: str) -> None:
    usual = starting_query(browser, view, label, PAGE)
    sql = _editor(usual)
    with st.container(horizontal=True):
        asked = st.button(_("Run"), type="primary", icon=":material/play_arrow:")
        if sql != usual:
            st.button(
                _("Replace it with this view's query"), type="tertiary", on_click=state.retype, args=("sql", usual)
            )
    st.caption(
        _(
            "One read-only SELECT on the table lexicon, for up to {seconds} seconds and {rows:,} rows. Columns: "
            "{columns}.",
            seconds=limits.SQL_SECONDS,
            rows=limits.SQL_ROWS,
            columns=", ".join(f'"{name}"' if not name.isidentifier() else name for name in column_names(browser)),
        )
        + " "
        + _("listed_under and score follow Rank by, and found follows Search.")
    )
    inputs = browser, view.ranking, view.search, sql
    if asked:
        result: tuple[pd.DataFrame, bool] | KosacError
        try:
            result = run_sql(query_table(browser, view), sql)
        except KosacError as error:
            result = error.with_traceback(None)
        st.session_state["sql-answer"] = _Answer(inputs, result)
    if (answer := st.session_state.get("sql-answer")) and answer.inputs == inputs:
        _show(answer.result)
