"""Plotly figures. They know nothing of Streamlit's widgets, so the report can use them too."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from kosac_core.learning.tuning import show_setting
from kosac_core.messages import N_

from .language import plain, translate
from .palette import ACCENT, MUTED, SERIES, colour, marked

FIGURE_NAMES = {
    "accuracy": N_("Accuracy"),
    "coverage": N_("Coverage"),
    "accuracy_covered": N_("Accuracy on covered texts"),
    "balanced_accuracy": N_("Balanced accuracy"),
}
KNOB_NAMES = {
    "ngrams": N_("Entry lengths (ngrams)"),
    "min_freq": N_("Least uses (min_freq)"),
    "max_value_threshold": N_("Least max.prop (max_value_threshold)"),
    "pos_tag": N_("Parts of speech (pos_tag)"),
}
_LOG = {"type": "log", "dtick": "D2", "tickformat": "~s"}
_WIDE_ONLY = 0.99  # page.css hides annotations of this opacity on a narrow screen
_SYMBOLS = ["circle", "square", "diamond", "triangle-up"]


def safe(text: object, most: int = 60) -> str:
    """Plotly reads tags in its text, so users' text is escaped."""
    text = str(text)
    return html.escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def figure(traces: Sequence[Any], x: str = "", y: str = "", *, height: int = 320, **layout: Any) -> go.Figure:
    drawn = go.Figure(
        list(traces), {"xaxis": {"title": x, "automargin": True}, "yaxis": {"title": y, "automargin": True}}
    )
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
    return drawn.update_layout(
        height=height, margin={"l": 8, "r": 8, "t": 28, "b": 8}, legend=legend, dragmode=False
    ).update_layout(layout)


def _lines(x: Sequence[Any], table: pd.DataFrame, names: Sequence[str]) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=list(x),
            y=table[name],
            name=translate(FIGURE_NAMES[name]),
            mode="lines+markers",
            line={"color": tint},
            marker={"symbol": symbol, "size": 8},
            hovertemplate="%{y:.1%}",
        )
        for name, tint, symbol in zip(names, SERIES, _SYMBOLS, strict=False)
    ]


def knob_chart(table: pd.DataFrame, knob: str) -> go.Figure:
    """One knob's rows, with the default settings among them."""
    rows = table[(table["knob"] == knob) | table["base"]].drop_duplicates(knob)
    rows = rows.sort_values("entries" if knob == "pos_tag" else knob)
    lines = _lines(
        [safe(show_setting(value)) for value in rows[knob]], rows, ["accuracy", "coverage", "accuracy_covered"]
    )
    return figure(
        lines,
        translate(KNOB_NAMES[knob]),
        height=270,
        xaxis_type="category",
        yaxis_tickformat=".0%",
        hovermode="x unified",
    )


def trade_off_chart(table: pd.DataFrame) -> go.Figure:
    names = [safe(f"{knob} = {setting}") for knob, setting in zip(table["knob"], table["setting"], strict=True)]
    table = table.assign(name=names).sort_values("entries")
    best, others = table[table["best_trade_off"]], table[~table["best_trade_off"]]
    hover = "%{text}<br>%{x:,} · %{y:.1%}<extra></extra>"
    everything = pd.concat([best[::-1], others])  # the most accurate is named first
    spots = np.column_stack([np.log10(everything["entries"].clip(1)), everything["accuracy"]])
    traces = [
        go.Scatter(x=rows["entries"], y=rows["accuracy"], text=rows["name"], hovertemplate=hover, **style)
        for rows, style in (
            (
                best,
                {
                    "name": plain("Best trade-offs"),
                    "mode": "lines+markers",
                    "marker": {"symbol": "star", "size": 13, "color": ACCENT},
                },
            ),
            (
                others,
                {
                    "name": plain("Beaten by a smaller lexicon"),
                    "mode": "markers",
                    "marker": {"size": 8, "color": MUTED},
                },
            ),
        )
    ]
    labels = _labels(spots, best["name"].tolist()[::-1], (560, 220))
    labels = [{**label, "yshift": -12 if label["xanchor"] == "left" else 12} for label in labels]  # off the line
    return figure(
        traces,
        plain("Entries"),
        plain("Accuracy"),
        height=360,
        xaxis=_LOG,
        yaxis_tickformat=".1%",
        annotations=labels,
    )


def learning_chart(table: pd.DataFrame) -> go.Figure:
    lines = _lines(table["texts"].tolist(), table, ["accuracy", "coverage", "accuracy_covered"])
    return figure(lines, plain("Training texts"), height=380, xaxis=_LOG, yaxis_tickformat=".0%", hovermode="x unified")


def heat_map(table: pd.DataFrame, across: str, down: str) -> go.Figure:
    x, y = ([safe(show_setting(value)) for value in table[knob]] for knob in (across, down))
    scale = [[0, "#e3f3f1"], [1, "#0b6e69"]]
    cells = go.Heatmap(
        x=x, y=y, z=table["accuracy"], texttemplate="%{z:.1%}", colorscale=scale, showscale=False, xgap=3, ygap=3
    )
    axes = translate(KNOB_NAMES[across]), translate(KNOB_NAMES[down])
    return figure([cells.update(hoverinfo="skip")], *axes, height=340, xaxis_type="category", yaxis_type="category")


def _room(spots: np.ndarray, names: list[str], size: tuple[int, int], sides: dict[int, str]) -> dict[int, str]:
    """`sides`, and the free side of each further point whose name fits in a plot of this many pixels."""
    pixels = ((spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-9) * size).tolist()
    boxes: list[tuple[float, float, float]] = []
    placed: dict[int, str] = {}
    for number in dict.fromkeys([*sides, *range(len(names))]):
        (x, y), width = pixels[number], 12 + sum(13 if letter > "\u1000" else 7 for letter in names[number])
        for left, anchor in ((x, "left"), (x - width, "right")):
            clear = all(abs(y - top) > 18 or left > end or left + width < start for start, end, top in boxes)
            if clear and left >= 0 and left + width <= size[0] and sides.get(number, anchor) == anchor:
                boxes.append((left, left + width, y))
                placed[number] = anchor
                break
        if len(placed) >= size[0] // 12:
            break
    return placed


def _labels(spots: np.ndarray, names: list[str], size: tuple[int, int]) -> list[dict[str, Any]]:
    """Annotations that do not overlap, the first points first. Points past the end of `names` only set the scale."""
    if not len(spots):
        return []
    narrow = _room(spots, names, (250, size[1]), {})
    return [
        {
            **dict(zip("xy", spots[number].tolist(), strict=True)),
            "text": names[number],
            "xanchor": anchor,
            "xshift": 4 if anchor == "left" else -4,
            "showarrow": False,
            "opacity": 1 if number in narrow else _WIDE_ONLY,
        }
        for number, anchor in _room(spots, names, size, narrow).items()
    ]


def term_map(points: pd.DataFrame, labels: Sequence[str], polar: bool) -> go.Figure:
    points = points.assign(x=points["freq"].clip(1), name=[safe(name, 16) for name in points["reading"]])
    traces = [
        go.Scatter(
            x=rows["x"].tolist(),
            y=rows["lean"].tolist(),
            text=rows["name"],
            customdata=[[entry] for entry in rows["entry"]],
            name=safe(marked(label, labels)),
            mode="markers",
            marker={"color": colour(label, labels), "size": 6, "opacity": 0.4},
            hovertemplate="%{text}<br>%{x:,} · %{y:.2f}<extra></extra>",
        )
        for label, rows in points.groupby("label")
    ]
    spots = np.column_stack([np.log10(points["x"]), points["lean"]])
    names = _labels(spots, points["name"].tolist(), (820, 440))
    y = plain("Polarity, from NEG (−1) to POS (+1)") if polar else "max.prop"
    drawn = figure(traces, plain("Times seen"), y, height=600, xaxis=_LOG, annotations=names, dragmode="zoom")
    # With margins left to Plotly, it draws all the points again after working them out.
    return drawn.update_layout(
        margin={"l": 64, "b": 56, "t": 16 + 20 * math.ceil(len(traces) / 3), "autoexpand": False}
    )


def threshold_chart(curve: pd.DataFrame, threshold: float) -> go.Figure:
    here = curve.iloc[[int((curve["threshold"] - threshold).abs().argmin())]]
    hover = plain("Threshold") + " %{customdata[0]:.2f}<br>%{x:.1%} · %{y:.1%}<extra></extra>"
    traces = [
        go.Scatter(
            x=rows["recall"].tolist(),
            y=rows["precision"].tolist(),
            customdata=[[t] for t in rows["threshold"]],
            hovertemplate=hover,
            **style,
        )
        for rows, style in (
            (curve, {"mode": "lines+markers", "marker": {"size": 4, "color": colour("POS")}}),
            (here, {"mode": "markers", "marker": {"size": 15, "color": ACCENT, "symbol": "diamond"}}),
        )
    ]
    return figure(
        traces,
        plain("Recall of POS"),
        plain("Precision of POS"),
        showlegend=False,
        xaxis_tickformat=".0%",
        yaxis_tickformat=".0%",
    )


def bars(
    names: Sequence[Any], values: Sequence[float], tints: Sequence[str], x: str, y: str, **layout: Any
) -> go.Figure:
    """Upright bars. A click gives the bar's number."""
    trace = go.Bar(
        x=[safe(name, 24) for name in names],
        y=list(values),
        marker_color=list(tints),
        customdata=[[number] for number in range(len(names))],
        hovertemplate="%{x}<br>%{y:,.3~f}<extra></extra>",
    )
    return figure([trace], x, y, xaxis_type="category", **layout)


def side_bars(
    names: Sequence[Any], values: Sequence[float], tints: Sequence[str], x: str, errors: Sequence[float] | None = None
) -> go.Figure:
    """Level bars from the top down, for long names, which may repeat. A click gives the bar's number."""
    places = list(range(len(names)))
    trace = go.Bar(
        y=places,
        x=list(values),
        orientation="h",
        marker_color=list(tints),
        customdata=[[place] for place in places],
        hovertext=[safe(name, 200) for name in names],
        hovertemplate="%{hovertext}<br>%{x:,.3~f}<extra></extra>",
        error_x=None
        if errors is None
        else {"array": [0 if math.isnan(e) else e for e in errors], "color": MUTED, "thickness": 1},
    )
    axis = {"tickvals": places, "ticktext": [safe(name, 32) for name in names], "autorange": "reversed"}
    return figure([trace], x, height=90 + 24 * len(names), yaxis=axis)
