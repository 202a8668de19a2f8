"""A scored file on screen. Every bar opens the reviews behind it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from kosac_core.formats.sheets import table_bytes
from kosac_core.topics.scored import ScoredFile

from .. import parts, state
from ..charts.basic import bars as bars_chart
from ..charts.basic import safe, side_bars
from ..downloads import offer
from ..frame import notes, sections
from ..highlights import highlighted_reviews
from ..language import _, language_key, md, plain
from ..palette import colour, marked, positive_first

_MOST_GROUPS = 25


class _Bars(NamedTuple):
    """A chart, the name of each of its bars, and which rows are behind a bar."""

    figure: Any
    names: list[str]
    rows: Callable[[int], np.ndarray]
    caption: str | None = None


def _totals(result: ScoredFile) -> None:
    labels, size, counts = result.scores.labels, len(result.tokens), result.predicted.value_counts()
    shares = {md(marked(label, labels)): counts.get(label, 0) for label in positive_first(labels)[:6]}

    def write(suffix: str) -> bytes:
        return table_bytes(result.results(typed=suffix == ".xlsx"), suffix)

    with st.container(horizontal=True):
        st.metric(_("Rows"), f"{size:,}")
        for title, count in (shares | {_("No verdict"): size - counts.sum()}).items():
            st.metric(title, f"{count / size:.1%}", f"{count:,}", "off", delta_arrow="off")
        tip = _("Every row and column, with predicted, polarity_score and matches added.")
        for title, suffix in [("Excel", ".xlsx")] * result.fits_excel + [("CSV", ".csv")]:
            label = _("Download {format}", format=title)
            offer(label, partial(write, suffix), f"{result.table.name} scored", suffix, help=tip)


def show(result: ScoredFile) -> None:
    _totals(result)
    notes(result.notes)
    views = {
        "overview": (_("Overview"), _overview, True),
        "groups": (_("By group"), _groups, result.group_columns),
        "time": (_("Over time"), _time, result.date_columns),
        "drivers": (_("Praise and complaint"), _drivers, result.scores.poles),
        "gap": (_("Compare two"), _gap, result.scores.poles and (result.group_columns or result.date_columns)),
    }
    section = sections("scored", {name: title for name, (title, _view, offered) in views.items() if offered})
    left, right = st.columns(2, gap="large")
    with left:
        bars = views[section][1](result)
    if bars:
        _bars_and_texts(result, bars, left, right)


def _bars_and_texts(result: ScoredFile, bars: _Bars, left: Any, right: Any) -> None:
    """A bar is chosen by a click or, from the keyboard, in a list."""
    key = f"bar-{hash((id(result), *bars.names))}"
    bar = st.session_state.get(key, -1)
    bars.figure.update_traces(marker_opacity=[1 if bar in (-1, number) else 0.35 for number in range(len(bars.names))])
    with left:
        if point := parts.chart(bars.figure, f"chart-{key}", clickable=True):
            st.session_state[key] = point[0]
            st.rerun()
        if bars.caption:
            st.caption(bars.caption)
    with right:
        names = {-1: plain("All")} | dict(enumerate(bars.names))
        shown = state.mirror(key, bar, language_key(key))
        st.selectbox(_("Texts to read"), list(names), format_func=names.__getitem__, **shown)
        rows = np.arange(len(result.tokens)) if bar < 0 else np.flatnonzero(bars.rows(bar))
        hint = " · " + _("Click a bar to read its texts.") if bar < 0 else ""
        st.caption(_("{count:,} texts", count=len(rows)) + hint)
        highlighted_reviews("scored-texts", result.scorer, result.tokens, rows, f"{key}-{bar}")


def _tints(values: Any) -> list[str]:
    return [colour("POS" if value > 0 else "NEG") for value in values]


def _overview(result: ScoredFile) -> _Bars:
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
    figure = bars_chart(names, heights, tints, axis, plain("Texts"), height=400, xaxis=ticks)
    return _Bars(figure, names, lambda bar: bins == bar)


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
    return shares, [colour(label, labels)] * len(table), safe(plain("Share of {label}", label=label))


def _groups(result: ScoredFile) -> _Bars:
    column = st.selectbox(_("Group by"), result.group_columns, key=f"group-by-{id(result.table)}")
    groups, table = _grouped(result, column)
    shown = table.head(_MOST_GROUPS).sort_values("score", ascending=False)
    names = [f"{name[:22] or '∅'} ({texts:,})" for name, texts in zip(shown["group"], shown["texts"], strict=True)]
    values, tints, axis = _measure(result, shown)
    figure = side_bars(names, values.tolist(), tints, axis, shown["error"].tolist() if result.scores.poles else None)
    caption = _(
        "The {shown} largest of {count:,} groups, with their sizes. A thin line is a 95% interval.",
        shown=len(shown),
        count=len(table),
    )
    return _Bars(figure, names, lambda bar: (groups == shown["group"].iloc[bar]).to_numpy(), caption)


def _time(result: ScoredFile) -> _Bars:
    column = st.selectbox(_("Date column"), result.date_columns, key=f"date-{id(result.table)}")
    groups, table = _grouped(result, column)
    dated = table[table["group"] != ""].sort_values("group")
    periods, (values, tints, axis) = dated["group"].tolist(), _measure(result, dated)
    figure = bars_chart(periods, values.tolist(), tints, "", axis, height=400)
    caption = _("Only periods with texts have a bar. Rows with no readable date: {rows:,}.", rows=(groups == "").sum())
    return _Bars(figure, periods, lambda bar: (groups == periods[bar]).to_numpy(), caption)


def _entry_bars(result: ScoredFile, frame: pd.DataFrame, axis: str, within: Any = True) -> _Bars:
    readings = frame["reading"].tolist()
    figure = side_bars(readings, (100 * frame["pull"]).tolist(), _tints(frame["pull"]), axis)
    names = [
        f"{reading} · {entry}" if reading != entry else entry
        for reading, entry in zip(readings, frame["entry"], strict=True)
    ]
    return _Bars(figure, names, lambda bar: result.rows_with(frame["entry"].iloc[bar]) & within)


def _drivers(result: ScoredFile) -> _Bars:
    st.caption(
        _("The entries that add the most praise (right) and complaint (left): weight times how often they occur.")
    )
    frame = state.remember("drivers", state.Same(result), result.drivers)
    return _entry_bars(result, frame, plain("Log-odds added per 100 texts"))


def _gap(result: ScoredFile) -> _Bars | None:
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
    return _entry_bars(result, frame, plain("Difference in log-odds per 100 texts"), rows | against)
