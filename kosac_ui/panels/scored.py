"""A scored file on screen. Every bar opens the reviews behind it."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kosac_core.exploring.scored import ScoredFile
from kosac_core.storage.sheets import table_bytes

from .. import charts, state
from ..frame import notes, sections
from ..highlights import highlighted_reviews
from ..language import _, md, plain
from ..palette import colour, marked, positive_first
from .figures import file_name

_MOST_GROUPS = 25


def show(result: ScoredFile) -> None:
    labels, size = result.scores.labels, len(result.tokens)
    counts = result.predicted.value_counts()
    with st.container(horizontal=True):
        st.metric(_("Rows"), f"{size:,}")
        for label in positive_first(labels)[:6]:
            st.metric(
                md(marked(label, labels)),
                f"{counts.get(label, 0) / size:.1%}",
                f"{counts.get(label, 0):,}",
                "off",
                delta_arrow="off",
            )
        undecided = size - counts.sum()
        st.metric(_("No verdict"), f"{undecided / size:.1%}", f"{undecided:,}", "off", delta_arrow="off")
        for title, suffix in [("Excel", ".xlsx")] * result.fits_excel + [("CSV", ".csv")]:
            st.download_button(
                _("Download {format}", format=title),
                lambda suffix=suffix: table_bytes(result.results(typed=suffix == ".xlsx"), suffix),  # type: ignore[misc]
                file_name(f"{result.table.name} scored", suffix),
                icon=":material/download:",
                on_click="ignore",
                help=_("Every row and column, with predicted, polarity_score and matches added."),
            )
    notes(result.notes)
    titles = {"overview": _("Overview")}
    if result.group_columns:
        titles["groups"] = _("By group")
    if result.date_columns:
        titles["time"] = _("Over time")
    if result.scores.poles:
        titles["drivers"] = _("Praise and complaint")
        if result.group_columns or result.date_columns:
            titles["gap"] = _("Compare two")
    section = sections("scored", titles)
    left, right = st.columns(2, gap="large")
    with left:
        chosen = {"overview": _overview, "groups": _groups, "time": _time, "drivers": _drivers, "gap": _gap}[section](
            result
        )
    with right:
        title, rows = chosen or (plain("All"), np.ones(size, dtype=bool))
        st.markdown(
            _("**{title}**: {count:,} texts", title=title, count=rows.sum())
            + ("" if chosen else " · " + _("Click a bar to read its texts."))
        )
        highlighted_reviews("scored-texts", result.scorer, result.tokens, np.flatnonzero(rows), title)


def _tints(values: Any) -> list[str]:
    return [colour("POS" if value > 0 else "NEG") for value in values]


def _overview(result: ScoredFile) -> tuple[str, np.ndarray] | None:
    labels, ticks = result.scores.labels, {}
    if result.scores.poles:
        ticks = {"tickvals": [-0.5, 4.5, 9.5, 14.5, 19.5], "ticktext": ["−1", "−0.5", "0", "+0.5", "+1"]}
        edges = np.arange(-10, 11) / 10
        bins = np.where(result.scores.matches > 0, np.searchsorted(edges[1:-1], result.polarity), -1)
        names = [f"{low:+.1f} … {high:+.1f}" for low, high in zip(edges[:-1], edges[1:], strict=True)]
        tints, axis = _tints(edges[1:] - result.threshold), plain("Polarity score")
    else:
        bins, names = result.scores.decide(), [marked(label, labels) for label in labels]
        tints, axis = [colour(label, labels) for label in labels], plain("Verdict")
    heights = np.bincount(bins[bins >= 0], minlength=len(names)).tolist()
    figure = charts.bars(names, heights, tints, axis, plain("Texts"), height=400, xaxis=ticks)
    point = charts.show(figure, f"overview-{id(result)}", clickable=True)
    return (names[point[0]], bins == point[0]) if point else None


def _grouped(result: ScoredFile, column: str) -> tuple[pd.Series, pd.DataFrame]:
    def compute() -> tuple[pd.Series, pd.DataFrame]:
        groups = result.groups(column)
        return groups, result.by_group(groups)

    return state.remember("groups", (state.Same(result), column), compute)


def _measure(result: ScoredFile, table: pd.DataFrame) -> tuple[pd.Series, list[str], str]:
    """What the bars show: the mean score, or without POS and NEG the share of a chosen label."""
    if result.scores.poles:
        return table["score"].fillna(0), _tints(table["score"]), plain("Mean polarity score")
    labels = result.scores.labels
    label = st.selectbox(_("Label"), labels, key="measure")
    shares = table[f"label_{labels.index(label)}"] / table["texts"]
    return shares, [colour(label, labels)] * len(table), charts.safe(plain("Share of {label}", label=label))


def _groups(result: ScoredFile) -> tuple[str, np.ndarray] | None:
    column = st.selectbox(_("Group by"), result.group_columns, key=f"group-by-{id(result.table)}")
    groups, table = _grouped(result, column)
    shown = table.head(_MOST_GROUPS).sort_values("score", ascending=False)
    names = [f"{name[:22] or '∅'} ({texts:,})" for name, texts in zip(shown["group"], shown["texts"], strict=True)]
    values, tints, axis = _measure(result, shown)
    errors = shown["error"].tolist() if result.scores.poles else None
    point = charts.show(
        charts.side_bars(names, values.tolist(), tints, axis, errors), f"groups-{column}-{id(result)}", clickable=True
    )
    st.caption(
        _(
            "The {shown} largest of {count:,} groups, with their sizes. A thin line is a 95% interval.",
            shown=len(shown),
            count=len(table),
        )
    )
    group = shown["group"].iloc[point[0]] if point else None
    return None if group is None else (group or "∅", (groups == group).to_numpy())


def _time(result: ScoredFile) -> tuple[str, np.ndarray] | None:
    column = st.selectbox(_("Date column"), result.date_columns, key=f"date-{id(result.table)}")
    groups, table = _grouped(result, column)
    dated = table[table["group"] != ""].sort_values("group")
    values, tints, axis = _measure(result, dated)
    figure = charts.bars(dated["group"].tolist(), values.tolist(), tints, "", axis, height=400)
    point = charts.show(figure, f"time-{column}-{id(result)}", clickable=True)
    st.caption(_("Only periods with texts have a bar. {rows:,} rows have no readable date.", rows=(groups == "").sum()))
    return (dated["group"].iloc[point[0]], (groups == dated["group"].iloc[point[0]]).to_numpy()) if point else None


def _entry_bars(
    result: ScoredFile, frame: pd.DataFrame, axis: str, key: str, within: Any = True
) -> tuple[str, np.ndarray] | None:
    figure = charts.side_bars(frame["reading"].tolist(), (100 * frame["pull"]).tolist(), _tints(frame["pull"]), axis)
    point = charts.show(figure, f"{key}-{id(result)}", clickable=True)
    return (
        (frame["reading"].iloc[point[0]], result.rows_with(frame["entry"].iloc[point[0]]) & within) if point else None
    )


def _drivers(result: ScoredFile) -> tuple[str, np.ndarray] | None:
    st.caption(
        _("The entries that add the most praise (right) and complaint (left): weight times how often they occur.")
    )
    frame = state.remember("drivers", state.Same(result), result.drivers)
    return _entry_bars(result, frame, plain("Log-odds added per 100 texts"), "drivers")


def _gap(result: ScoredFile) -> tuple[str, np.ndarray] | None:
    column = st.selectbox(_("Compare by"), [*result.group_columns, *result.date_columns], key=f"gap-{id(result.table)}")
    groups, table = _grouped(result, column)
    names, scores = table["group"].head(500).tolist(), table.set_index("group")["score"].fillna(0)
    if len(names) < 2:
        st.info(_("This column has only one value. Choose another."))
        return None
    with st.container(horizontal=True):
        first = st.selectbox(_("This one"), names, 0, lambda name: name or "∅", f"gap-a-{column}")
        second = st.selectbox(_("Against"), names, 1, lambda name: name or "∅", f"gap-b-{column}")
    st.caption(
        _(
            "Mean score: {first} {high:+.2f}, {second} {low:+.2f}. "
            "Bars to the right lift the first above the second, through more praise or less complaint.",
            first=first,
            high=scores[first],
            second=second,
            low=scores[second],
        )
    )
    rows, against = (groups == first).to_numpy(), (groups == second).to_numpy()
    frame = state.remember("gap", (state.Same(result), column, first, second), lambda: result.drivers(rows, against))
    return _entry_bars(
        result,
        frame,
        plain("Difference in log-odds per 100 texts"),
        f"gap-{hash((column, first, second))}",
        rows | against,
    )
