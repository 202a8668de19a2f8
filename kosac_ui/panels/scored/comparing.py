"""Two groups, or before and after a date: which topics differ, and whether the gaps could be chance."""

import datetime

import pandas as pd
import streamlit as st

from ... import address, state
from ...charts.topics import gaps_chart
from ...language import _, plain, plain_n
from ...services.periods import FEW_TEXTS
from ...services.study import Selection
from ...services.topic_figures import SIGNIFICANT, compare
from ...topic_wording import gap_name, gap_verdict
from .filters import date_box, group_column_box
from .overview import as_chart
from .quotes import Pick, Reader, as_filters, as_pick

_ROWS = 14
Sides = dict[str, Pick]


def _two_groups(selection: Selection) -> Sides:
    group_column_box(selection.study, "-compare")
    if selection.study.groups is None:
        return {}
    sizes = selection.study.groups[selection.among].value_counts()
    names = sizes.index[sizes > 0].tolist()
    if len(names) < 2:
        return {}
    first = st.selectbox(_("This one"), names, width=240, **address.bound("this", names[0], names))
    names.remove(first)
    rest = plain("All the others")
    second = st.selectbox(
        _("Against"), names, None, placeholder=rest, width=240, **address.bound("against", None, names)
    )
    if second is None:
        return {first: {"groups": [first]}, f"({rest})": {"outside": [first]}}
    return {first: {"groups": [first]}, second: {"groups": [second]}}


def _two_times(dates: pd.Series) -> Sides:
    if dates.nunique() < 2:
        return {}
    middle = max(dates.median().date(), dates.min().date() + datetime.timedelta(1))
    day = date_box(_("From this day on"), "split", dates, middle) or middle
    return {
        plain("From {day}", day=str(day)): as_pick({"since": day}),
        plain("Before that day"): as_pick({"until": day - datetime.timedelta(1)}),
    }


def _sides(selection: Selection) -> Sides:
    study = selection.study
    kinds = {"groups": _("Two groups")} if study.analysed.group_columns else {}
    kinds |= {"dates": _("Before and after a date")} if study.dates is not None else {}
    usual = "dates" if study.groups is None and "dates" in kinds else next(iter(kinds))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = address.bound("sides", usual, list(kinds))
        kind = st.segmented_control(_("Compare"), list(kinds), format_func=kinds.__getitem__, required=True, **bound)
        if kind == "dates" and study.dates is not None:
            return _two_times(study.dates[selection.among])
        return _two_groups(selection)


def show_comparison(reader: Reader) -> None:
    selection, sides = reader.selection, _sides(reader.selection)

    def compute() -> tuple[list[int], pd.DataFrame]:
        first, second = (selection.narrowed(**as_filters(pick)) for pick in sides.values())
        return [int(first.among.sum()), int(second.among.sum())], compare(first, second)

    sizes, gaps = (
        state.remember("score-gaps", (state.Same(selection), sides), compute) if sides else ([0], pd.DataFrame())
    )
    if not all(sizes) or gaps.empty:
        st.info(_("There is nothing to compare here: both sides need texts."))
        return
    shown, names, rows = gaps.head(_ROWS), [gap_name(row, selection.study) for row in gaps.itertuples()], []
    for name, row in zip(names, shown.itertuples(), strict=False):
        own = {"topic": row.topic, "verdict": row.verdict} if row.topic else {"text_verdict": row.verdict}
        picks, sure = [{**pick, **own} for pick in sides.values()], bool(row.p < SIGNIFICANT)
        shares = [
            reader.cell(f"{count / size:.1%}", pick, aside=f"{count:,}", name=f"{name}, {side}: {count:,} / {size:,}")
            for side, pick, count, size in zip(sides, picks, (row.first, row.second), sizes, strict=True)
        ]
        larger = picks[int(row.gap < 0)]
        gap = {"text": f"{100 * row.gap:+z.1f}", "pick": larger, "strong": sure}
        rows.append([{"text": name, "pick": larger}, *shares, gap, {"text": gap_verdict(row.p), "faint": not sure}])
        if row.topic:
            reader.start_with(larger)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        headings = [
            f"{side} · {plain_n('{count:,} text', '{count:,} texts', count=size)}"
            for side, size in zip(sides, sizes, strict=True)
        ]
        reader.draw(
            "numbers", "gaps", columns=[plain("Topic"), *headings, plain("Gap in points"), plain("Chance?")], rows=rows
        )
        st.caption(
            _(
                "Shares of each side's texts, the clearest gaps first. p is from Fisher's exact test, "
                "corrected by Holm's method for all {tests} comparisons: under 0.05, a gap is hardly chance.",
                tests=len(gaps),
            )
        )
        if min(sizes) < FEW_TEXTS:
            st.warning(_("One side has fewer than {few} texts, so its shares say little.", few=FEW_TEXTS))
        as_chart("gaps", " - ".join(sides), lambda: gaps_chart(shown, names[:_ROWS], shown["p"] < SIGNIFICANT))
    with right:
        reader.show()
