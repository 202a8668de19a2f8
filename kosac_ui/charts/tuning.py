"""The charts of Tune and Evaluate."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from kosac_core.evaluation.tuning import show_setting

from ..language import plain, translate
from ..palette import ACCENT, MUTED, SERIES, colour
from .basic import FIGURE_NAMES, LOG_AXIS, SETTING_NAMES, figure, point_labels, safe

_SYMBOLS = ["circle", "square", "diamond", "triangle-up"]


def figure_lines(x: Sequence[Any], table: pd.DataFrame, names: Sequence[str]) -> list[go.Scatter]:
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


def setting_chart(table: pd.DataFrame, knob: str) -> go.Figure:
    """One knob's rows, with the default settings among them."""
    rows = table[(table["knob"] == knob) | table["base"]].drop_duplicates(knob)
    rows = rows.sort_values("entries" if knob == "pos_tag" else knob)
    lines = figure_lines(
        [safe(show_setting(value)) for value in rows[knob]], rows, ["accuracy", "coverage", "accuracy_covered"]
    )
    return figure(
        lines,
        translate(SETTING_NAMES[knob]),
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
    labels = point_labels(spots, best["name"].tolist()[::-1], (560, 220))
    labels = [{**label, "yshift": -12 if label["xanchor"] == "left" else 12} for label in labels]  # off the line
    return figure(
        traces,
        plain("Entries"),
        plain("Accuracy"),
        height=360,
        xaxis=LOG_AXIS,
        yaxis_tickformat=".1%",
        annotations=labels,
    )


def learning_chart(table: pd.DataFrame) -> go.Figure:
    lines = figure_lines(table["texts"].tolist(), table, ["accuracy", "coverage", "accuracy_covered"])
    return figure(
        lines, plain("Training texts"), height=380, xaxis=LOG_AXIS, yaxis_tickformat=".0%", hovermode="x unified"
    )


def heat_map(table: pd.DataFrame, across: str, down: str) -> go.Figure:
    x, y = ([safe(show_setting(value)) for value in table[knob]] for knob in (across, down))
    scale = [[0, "#e3f3f1"], [1, "#0b6e69"]]
    cells = go.Heatmap(
        x=x, y=y, z=table["accuracy"], texttemplate="%{z:.1%}", colorscale=scale, showscale=False, xgap=3, ygap=3
    )
    axes = translate(SETTING_NAMES[across]), translate(SETTING_NAMES[down])
    return figure([cells.update(hoverinfo="skip")], *axes, height=340, xaxis_type="category", yaxis_type="category")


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
