"""Shares over time and by group: a trend, and heat maps of topics."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kosac_core.labels import NEG, POS

from ... import address, parts, state
from ...charts.topics import heat_map, mention_kinds, trend_chart
from ...frame import notes
from ...highlights import page_of
from ...language import _, n_, plain
from ...palette import colour
from ...services.periods import FEW_TEXTS, PERIODS, period_name, suitable_period
from ...services.study import Selection
from ...services.topic_figures import CrossTable, by_group, by_period, trend, verdict_counts
from ...topic_wording import trend_title, verdict_name
from .filters import group_column_box
from .overview import as_chart
from .quotes import Pick, Reader

_ROWS = 15
_ANY = "any"


def _measure(selection: Selection) -> str | None:
    """The verdict whose share is shown: the filter's, or else one chosen here. None is any mention."""
    filters, study = selection.filters, selection.study
    if filters.verdict and filters.topic:
        return filters.verdict
    if not study.scored.scores.poles:
        labels = study.scored.scores.labels
        return st.selectbox(_("Label"), labels, width=200, **address.bound("measure", labels[0], labels))
    titles = {verdict: mention_kinds()[verdict][1] for verdict in (NEG, POS)} | {_ANY: plain("Mentions")}
    bound = address.bound("measure", NEG, list(titles))
    chosen = st.segmented_control(
        _("What to count"), list(titles), format_func=titles.__getitem__, required=True, **bound
    )
    return None if chosen == _ANY else chosen


def _days(period: pd.Period) -> Pick:
    return {"since": str(period.start_time.date()), "until": str(period.end_time.date())}


def _heat_table(
    reader: Reader,
    heading: str,
    table: CrossTable,
    whole: np.ndarray,
    names: list[str],
    picks: list[Pick],
    verdict: str | None,
) -> None:
    """A row for each period or group. `whole` counts its texts that have the verdict themselves."""
    enough, study, filters = table.texts >= FEW_TEXTS, reader.selection.study, reader.selection.filters
    darkest = max(table.shares[enough].max(initial=0), 0.05)
    tint = colour(verdict, study.scored.scores.labels) if verdict else "var(--st-primary-color)"
    overall = verdict_name(verdict, study) if verdict and not (filters.verdict or filters.topic) else None
    topics = table.topics if study.scored.scores.poles else []

    def share(row: int, count: int, title: str, pick: Pick, scale: float) -> dict[str, Any]:
        texts, name = int(table.texts[row]), f"{names[row]}, {title}: {count:,} / {table.texts[row]:,}"
        if not count:
            return {"text": "·", "faint": True}
        if not enough[row]:
            return reader.cell(f"{count}/{texts}", {**picks[row], **pick}, name=name, faint=True)
        text = f"{count / texts:.0%}" if count >= 0.005 * texts else "<1%"
        return reader.cell(text, {**picks[row], **pick}, name=name, colour=tint, shade=count / texts / scale)

    rows = [
        [
            reader.cell(name, picks[row], aside=f"{table.texts[row]:,}"),
            *([share(row, int(whole[row]), overall, {"text_verdict": verdict}, 1.0)] if overall else []),
            *(
                share(row, int(table.counts[row, column]), topic, {"topic": topic, "verdict": verdict}, darkest)
                for column, topic in enumerate(topics)
            ),
        ]
        for row, name in enumerate(names)
    ]
    reader.draw("numbers", "heat", columns=[heading, *filter(None, [overall]), *topics], rows=rows, heat=True)
    st.caption(
        _(
            "Each cell is a share of its row's texts: click to read them. Rows of under {few} texts show counts.",
            few=FEW_TEXTS,
        )
    )
    if topics:
        as_chart("heat", heading, lambda: heat_map(table, names, verdict))


def show_time(reader: Reader) -> None:
    selection, study = reader.selection, reader.selection.study
    assert study.dates is not None
    dates = study.dates.where(selection.scope)
    titles = dict(zip(PERIODS, (_("Day"), _("Week"), _("Month"), _("Quarter"), _("Year")), strict=True))
    usual = state.remember("score-period", state.Same(selection), lambda: suitable_period(dates))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = address.bound("period", usual, PERIODS)
        period = st.segmented_control(_("Period"), PERIODS, format_func=titles.__getitem__, required=True, **bound)
        verdict = _measure(selection)
    if dates.isna().all():
        st.info(_("None of these texts has a date."))
        return
    followed = selection.filters.verdict or verdict or (None if selection.filters.topic else NEG)
    course, table, whole = state.remember(
        "score-time",
        (state.Same(selection), period, verdict),
        lambda: (
            trend(selection, period, followed),
            by_period(selection, period, verdict),
            trend(selection, period, verdict),
        ),
    )
    title = trend_title(selection, followed)
    drawn = trend_chart(course, title, colour(followed, study.scored.scores.labels))
    if point := parts.chart(drawn, "score-trend", clickable=True, name=title):
        reader.choose({**_days(course["period"][min(point[0], len(course) - 1)]), "verdict": followed})
        st.rerun()
    said = _("The upright lines are 95% intervals. A period of fewer than {few} texts has no point.", few=FEW_TEXTS)
    st.caption(said if selection.filters.topic else said + " " + _("Choose a topic above to follow it alone."))
    notes(study.date_notes())
    latest_first = np.flatnonzero(table.texts)[::-1]
    place = st.container()
    shown = latest_first[page_of(f"periods-{period}", len(latest_first), _ROWS)]
    with place:
        page = table.take(shown)
        names, picks = list(map(period_name, page.parts)), list(map(_days, page.parts))
        _heat_table(reader, plain("Period"), page, whole["count"].to_numpy()[shown], names, picks, verdict)
    reader.show()


def show_groups(reader: Reader) -> None:
    selection, study = reader.selection, reader.selection.study
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group_column_box(study, "-groups")
        if study.groups is None:
            return
        verdict = _measure(selection)
        table, whole = state.remember(
            "score-groups",
            (state.Same(selection), verdict),
            lambda: (by_group(selection, verdict), verdict_counts(selection, verdict)),
        )
        wanted, order = "", None
        if len(table.parts) > _ROWS:
            wanted = st.text_input(
                _("Find a group"), icon=":material/search:", width=220, **address.bound("group-search", "")
            )
        if len(table.parts) > 3 and study.scored.scores.poles:
            bound = address.bound("group-order", None, table.topics)
            order = st.selectbox(
                _("Sort by"), table.topics, None, placeholder=plain("Number of texts"), width=180, **bound
            )
    rows = np.arange(len(table.parts))
    if order:  # by the lower bound, so that one complaint in one text does not come first
        rows = np.argsort(-table.lower_bounds(order), kind="stable")
    for word in wanted.split():
        rows = rows[table.parts[rows].str.contains(word, case=False, regex=False)]
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = table.take(rows[page_of(f"groups-{wanted}-{order}", len(rows), _ROWS)])
        st.caption(n_("{count:,} group", "{count:,} groups", count=len(rows)), width="content")
    if len(rows):
        with place:
            names = page.parts.tolist()
            picks = [{"groups": [name]} for name in names]
            _heat_table(reader, study.columns.group or "", page, whole[names].to_numpy(), names, picks, verdict)
    reader.show()
