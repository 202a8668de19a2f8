"""The one set of filters, which every section, report and download obeys. It lives in the address."""

import datetime
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

from ... import address
from ...language import _, language_key, md, plain
from ...services.periods import cut, period_name
from ...services.study import Filters, Study
from ...topic_wording import describe, verdict_name, verdict_options

_NAMES = ("find", "topic", "verdict", "stars", "since", "until", "groups")


def clear_filters() -> None:
    address.reset(*_NAMES)


def date_in_address(name: str) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date.fromisoformat(address.get(name, ""))
    return None


def date_box(label: str, name: str, dates: pd.Series, default: datetime.date | None = None) -> datetime.date | None:
    key, chosen = f"date-{name}", date_in_address(name) or default
    st.session_state[key] = chosen
    ends = [dates.min().date(), dates.max().date(), *filter(None, [chosen])]
    st.date_input(
        label,
        None,
        datetime.date(min(ends).year, 1, 1),
        datetime.date(max(ends).year, 12, 31),
        key=key,
        on_change=lambda: address.put(name, str(st.session_state[key] or "")),
        format="YYYY-MM-DD",
        width=160,
    )
    return chosen


def _date_range(dates: pd.Series) -> dict[str, Any]:
    months = {period_name(month): month for month in cut(pd.Series([dates.min(), dates.max()]), "M")[1][::-1]}
    spans = {name: (month.start_time.date(), month.end_time.date()) for name, month in months.items()}
    key, chosen = language_key("month"), (date_in_address("since"), date_in_address("until"))
    st.session_state[key] = next((name for name, span in spans.items() if span == chosen), None)

    def choose_month() -> None:
        for name, day in zip(("since", "until"), spans.get(st.session_state[key], ("", "")), strict=True):
            address.put(name, str(day))

    st.selectbox(_("Month"), list(spans), None, key=key, on_change=choose_month, placeholder=plain("All"))
    with st.container(horizontal=True):
        return {"since": date_box(_("First day"), "since", dates), "until": date_box(_("Last day"), "until", dates)}


def group_column_box(study: Study, place: str) -> None:
    columns = study.analysed.group_columns
    bound = address.bound("by", study.analysed.usual_columns.group, columns, place=place)
    st.selectbox(_("Group by"), columns, None, placeholder=plain("No column"), width=220, **bound)


def _more_filters(study: Study) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    if study.stars is not None:
        values = sorted(study.stars.dropna().unique().tolist())
        options: dict[str, Any] = {"format_func": "★{:g}".format, **address.bound("stars", [], values)}
        if len(values) <= 11:
            chosen["stars"] = tuple(st.pills(_("Stars"), values, selection_mode="multi", **options))
        else:
            chosen["stars"] = tuple(st.multiselect(_("Stars"), values, placeholder=plain("All"), **options))
    if study.dates is not None:
        chosen |= _date_range(study.dates)
    if len(study.analysed.group_columns) > 1 or (study.analysed.group_columns and study.groups is None):
        group_column_box(study, "-filter")
    if study.groups is not None:
        names = study.groups.cat.categories.tolist()
        bound = address.bound("groups", [], names)
        chosen["groups"] = tuple(
            st.multiselect(md(study.columns.group or ""), names, placeholder=plain("All"), **bound)
        )
    return chosen


def filter_bar(study: Study) -> Filters:
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "width": 170}
    with st.container(horizontal=True, vertical_alignment="center"):
        bound = address.bound("find", "")
        words = st.text_input(
            _("Words"), placeholder=plain("Search the texts"), icon=":material/search:", **hidden, **bound
        )
        names = sorted(study.topics.words)
        bound = address.bound("topic", None, names)
        topic = st.selectbox(_("Topic"), names, None, placeholder=plain("All topics"), **hidden, **bound)
        verdicts = verdict_options(study, topic)
        verdict = st.selectbox(
            _("Verdict"),
            verdicts,
            None,
            lambda verdict: verdict_name(verdict, study, of_topic=bool(topic)),
            placeholder=plain("All verdicts"),
            **hidden,
            **address.bound("verdict", None, verdicts, place="-topic" * bool(topic)),
        )
        more = {}
        if study.stars is not None or study.dates is not None or study.analysed.group_columns:
            with st.popover(_("Stars, dates, groups"), icon=":material/filter_list:"):
                more = _more_filters(study)
        filters = Filters(words.strip(), topic, verdict, **more)
        if filters != Filters():
            st.button(_("Clear filters"), type="tertiary", icon=":material/close:", on_click=clear_filters)
    if filters != Filters():
        st.caption(_("Showing only: {filters}", filters=describe(filters, study)))
    return filters
