"""What the pages draw with: charts, and one custom component for the editor, highlights, tables and verdicts."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.scoring import Analysis

from .downloads import file_stem
from .internals import runtime
from .language import plain
from .palette import MUTED, colour, marked, positive_first

_WEB = Path(__file__).parent / "web"
Column = tuple[str, Callable[[Any], str]]
"""A heading, and how to write a row's cell."""


@cache
def _component(script: str, _server: object) -> Any:
    """`web/SCRIPT.js` and `.css` after the common ones, registered once with each server."""
    names = dict.fromkeys(["parts", script])
    css, js = ("\n".join((_WEB / f"{name}.{kind}").read_text("utf-8") for name in names) for kind in ("css", "js"))
    return st.components.v2.component(f"kosac_{script}", html='<div class="root"></div>', css=css, js=js)


def draw(part: str, key: str, *, script: str = "parts", **data: Any) -> dict[str, Any]:
    """Draw a part. A click on an entry opens it; any other click is returned."""
    mount = _component(script, runtime())
    picked = mount(key=key, data={"part": part, **data}, on_picked_change=lambda: None).get("picked")
    if not isinstance(picked, dict):
        return {}
    if isinstance(picked.get("entry"), str):
        open_entry(picked["entry"])
    return picked


def chart(drawn: Any, key: str, *, clickable: bool = False, name: str = "") -> list[Any] | None:
    """Draw a Plotly figure, with buttons that save it under `name`.

    After a click it returns the point's `customdata`, and the caller must rerun the page.
    """
    tools = {"displayModeBar": drawn.layout.dragmode is not False, "modeBarButtons": [["zoom2d", "resetScale2d"]]}
    options: dict[str, Any] = {"config": {**tools, "displaylogo": False}, "key": key}
    clicks = st.session_state.get("chart-clicks", 0)  # a new key clears the selection, so a point can be clicked again
    if clickable:
        options |= {"key": f"{key}-{clicks}", "on_select": "rerun", "selection_mode": "points"}
    formats = {format: plain("Save the chart as {format}", format=format.upper()) for format in ("png", "svg")}
    with st.container(key=f"chart-box-{key}", gap=None):
        shown = st.plotly_chart(drawn, **options)
        draw("save", f"save-chart-{hash(key)}", name=file_stem(name or key), formats=formats)
    if not clickable:
        return None
    data = next((point.get("customdata") for point in shown.selection.points), None)
    st.session_state["chart-clicks"] = clicks + bool(data)
    return list(data.values()) if isinstance(data, dict) else data


def open_entry(entry: str) -> None:
    st.session_state["open-entry"] = entry
    st.rerun()


def scroll_to_top() -> None:
    draw("top", "to-top")


def editor(label: str) -> str:
    """A text box that reports as the user types. Its text is the session's `text`."""
    revision = st.session_state.get("text-revision", 0)
    typed = st.session_state.get("editor", {}).get("typed")
    if isinstance(typed, dict) and typed.get("revision") == revision:
        st.session_state["text"] = str(typed["text"])
    data = {"part": "editor", "label": label, "text": st.session_state["text"], "revision": revision}
    _component("parts", runtime())(key="editor", data=data, on_typed_change=lambda: None)
    return st.session_state["text"]


def entry_table(
    key: str,
    frame: pd.DataFrame,
    columns: Sequence[Column],
    *,
    bars: Sequence[float] | None = None,
    title: str | None = None,
    subtitle: str | None = None,
    tint: str = MUTED,
    edited: Collection[str] = (),
) -> None:
    """Entries as people read them, with the tagged form beside. `bars` run from 0 to 1. A click opens the entry."""
    rows = [
        {
            "entry": row["entry"],
            "name": row["reading"],
            "badge": plain("edited") if row["entry"] in edited else None,
            "aside": row["entry"] if row["entry"] != row["reading"] else None,
            "cells": [write(row) for _, write in columns],
            "bar": None if bars is None else [0, float(bars[number])],
            "colour": tint,
        }
        for number, row in enumerate(frame.to_dict("records"))
    ]
    headings = [plain("Entry"), *(heading for heading, _ in columns)]
    draw("table", key, columns=headings, rows=rows, title=title, subtitle=subtitle, colour=tint)


def count_columns(labels: Sequence[str]) -> list[Column]:
    """How often an entry was seen and which way it leans."""
    return [
        (plain("Seen"), lambda row: f"{row['freq']:,}"),
        (plain("Mostly in"), lambda row: f"{marked(row['max.value'], labels)} {row['max.prop']:.0%}"),
    ]


def chance(share: float) -> str:
    """A probability, never rounded to a certainty."""
    return "> 99.9%" if share > 0.999 else "< 0.1%" if share < 0.001 else f"{share:.1%}"


def verdict_title(label: str, labels: Sequence[str] = ()) -> str:
    words = {"POS": plain("Positive"), "NEG": plain("Negative"), "NEU": plain("Neutral")}
    return f"{marked(label, labels)[0]} {words.get(label, label)}"


def verdict_of(key: str, analysis: Analysis, detail: str) -> None:
    if analysis.matches:
        title = verdict_title(analysis.label, list(analysis.probabilities)) if analysis.label else None
        verdict(key, analysis.label, title or plain("Evenly balanced"), detail, analysis.probabilities)
    elif analysis.text.strip():
        verdict(key, None, plain("No evidence"), plain("No entry of this lexicon is in the text."), {})
    else:
        verdict(key, None, plain("No evidence"), plain("Type a review to see its verdict."), {})


def verdict(key: str, label: str | None, title: str, detail: str, shares: Mapping[str, float]) -> None:
    labels = list(shares)
    listed = [
        {
            "colour": colour(name, labels),
            "value": shares[name],
            "text": f"{marked(name, labels)} {chance(shares[name])}",
        }
        for name in positive_first(labels)
    ]
    draw("verdict", key, title=title, detail=detail, colour=colour(label, labels), shares=listed)
