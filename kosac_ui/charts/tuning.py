"""The charts of Tune and Evaluate."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from kosac_core.evaluation import show_setting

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


def _plotted(table: pd.DataFrame) -> list[str]:
    """The figure that ranks the rows, and the two that best explain it."""
    if table["ranked_by"].iloc[0] == "balanced_accuracy":
        return ["balanced_accuracy", "coverage", "accuracy"]
    return ["accuracy", "coverage", "accuracy_covered"]


def setting_chart(table: pd.DataFrame, name: str) -> go.Figure:
    """One setting's rows, with the default settings among them."""
    rows = table[(table["knob"] == name) | table["base"]].drop_duplicates(name)
    rows = rows.sort_values("entries" if name == "pos_tag" else name)
    lines = figure_lines([safe(show_setting(value)) for value in rows[name]], rows, _plotted(table))
    return figure(
        lines,
        translate(SETTING_NAMES[name]),
        height=270,
        xaxis_type="category",
        yaxis_tickformat=".0%",
        hovermode="x unified",
    )


def trade_off_chart(table: pd.DataFrame) -> go.Figure:
    names = [safe(f"{name} = {value}") for name, value in zip(table["knob"], table["setting"], strict=True)]
    ranked_by = table["ranked_by"].iloc[0]
    table = table.assign(name=names).sort_values("entries")
    best, others = table[table["best_trade_off"]], table[~table["best_trade_off"]]
    hover = "%{text}<br>%{x:,} · %{y:.1%}<extra></extra>"
    everything = pd.concat([best[::-1], others])  # the most accurate is named first
    spots = np.column_stack([np.log10(everything["entries"].clip(1)), everything[ranked_by]])
    traces = [
        go.Scatter(x=rows["entries"], y=rows[ranked_by], text=rows["name"], hovertemplate=hover, **style)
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
                    "name": plain("Other settings"),
                    "mode": "markers",
                    "marker": {"size": 8, "color": MUTED},
                },
            ),
        )
    ]
    named = best["name"].tolist()[::-1] or others["name"].tolist()
    labels = point_labels(spots, named, (560, 220))
    labels = [{**label, "yshift": -12 if label["xanchor"] == "left" else 12} for label in labels]  # off the line
    return figure(
        traces,
        plain("Entries"),
        translate(FIGURE_NAMES[ranked_by]),
        height=360,
        xaxis=LOG_AXIS,
        yaxis_tickformat=".1%",
        annotations=labels,
    )


def learning_chart(table: pd.DataFrame) -> go.Figure:
    lines = figure_lines(table["texts"].tolist(), table, _plotted(table))
    return figure(
        lines, plain("Training texts"), height=380, xaxis=LOG_AXIS, yaxis_tickformat=".0%", hovermode="x unified"
    )


def heat_map(table: pd.DataFrame, across: str, down: str) -> go.Figure:
    x, y = ([safe(show_setting(value)) for value in table[name]] for name in (across, down))
    scale = [[0, "#e3f3f1"], [1, "#3aa79f"]]  # light enough throughout for dark figures
    cells = go.Heatmap(
        x=x,
        y=y,
        z=table[table["ranked_by"].iloc[0]],
        texttemplate="%{z:.1%}",
        textfont_color="#0d1b1a",
        colorscale=scale,
        showscale=False,
        xgap=3,
        ygap=3,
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
        xaxis_tickformat=".1~%",
        yaxis_tickformat=".1~%",
    )
