"""Charts of topics: their mentions, their course over time, and their shares by group or period."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from kosac_core.labels import NEG, NEU, POS

from ..language import plain
from ..palette import MUTED, colour
from ..services.periods import FEW_TEXTS, period_name
from ..services.topic_figures import CrossTable
from .basic import figure, safe


def mention_kinds() -> dict[str, tuple[str, str]]:
    """For each verdict of a mention, its column in a summary and its title."""
    return {
        NEG: ("complaints", "▼ " + plain("Complaints")),
        POS: ("praise", "▲ " + plain("Praise")),
        NEU: ("neutral", "● " + plain("Neutral")),
    }


def _named_rows(names: list[str]) -> dict[str, object]:
    """Rows by number, since names that are cut short may look alike."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [safe(name, 40) for name in names],
        "autorange": "reversed",
    }


def _see_through(tint: str, opacity: float) -> str:
    return f"rgba({int(tint[1:3], 16)}, {int(tint[3:5], 16)}, {int(tint[5:7], 16)}, {opacity})"


def mentions_chart(summary: pd.DataFrame) -> go.Figure:
    names = summary["topic"].tolist()
    traces = [
        go.Bar(
            y=list(range(len(names))),
            x=summary[column],
            orientation="h",
            name=title,
            marker_color=colour(verdict),
            hovertext=[safe(name) for name in names],
            hovertemplate="%{hovertext}: %{x:,}",
        )
        for verdict, (column, title) in mention_kinds().items()
    ]
    drawn = figure(traces, plain("Mentions"), height=110 + 24 * len(names), yaxis=_named_rows(names))
    return drawn.update_layout(barmode="stack", legend_traceorder="normal")


def trend_chart(trend: pd.DataFrame, title: str, tint: str) -> go.Figure:
    """The share with its interval above, and the volume below. A click gives the period's number."""
    names, numbers = [period_name(period) for period in trend["period"]], [[number] for number in range(len(trend))]
    share = go.Scatter(
        x=names,
        y=trend["share"],
        mode="lines+markers",
        name=safe(title, 80),
        line_color=tint,
        marker_size=9 if len(trend) <= 60 else 4,
        error_y={
            "array": trend["high"] - trend["share"],
            "arrayminus": trend["share"] - trend["low"],
            "color": _see_through(tint, 0.4),
            "width": 0,
            "thickness": 3 if len(trend) <= 60 else 1,
        },
        customdata=numbers,
        hovertext=[
            f"{row.count:,} / {row.texts:,} ({row.low:.0%}–{row.high:.0%})" for row in trend.itertuples(index=False)
        ],
        hovertemplate="%{x}: %{y:.1%}<br>%{hovertext}<extra></extra>",
    )
    volume = [
        go.Bar(
            x=names,
            y=values,
            yaxis="y2",
            name=name,
            marker_color=fill,
            showlegend=bool(name),
            customdata=numbers,
            hovertemplate="%{x}: %{y:,}<extra></extra>",
        )
        for values, name, fill in (
            (trend["texts"], plain("All texts"), _see_through(MUTED, 0.45)),
            (trend["count"], "", tint),
        )
    ]
    return figure(
        [share, *volume],
        height=400,
        barmode="overlay",
        xaxis={"type": "category", "anchor": "y2", "nticks": 13},
        yaxis={"domain": [0.34, 1], "tickformat": ".0%", "rangemode": "tozero", "title": plain("Share of texts")},
        yaxis2={"domain": [0, 0.26], "title": plain("Texts"), "automargin": True},
    )


def heat_map(table: CrossTable, names: list[str], verdict: str | None) -> go.Figure:
    """A row for each group or period. One with few texts stays blank."""
    shares = np.where(table.texts[:, None] >= FEW_TEXTS, table.shares, np.nan)
    trace = go.Heatmap(
        z=shares,
        zmin=0,
        text=np.where(np.isnan(shares), "", np.char.mod("%.0f%%", 100 * np.nan_to_num(shares))),
        texttemplate="%{text}",
        colorscale=[_see_through(colour(verdict), 0.04), _see_through(colour(verdict), 0.8)],
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    across = {**_named_rows(table.topics), "autorange": True, "side": "top", "showgrid": False, "zeroline": False}
    down = _named_rows(
        [f"{name[:30]}{'…' * (len(name) > 30)} ({texts:,})" for name, texts in zip(names, table.texts, strict=True)]
    )
    return figure(
        [trace], height=130 + 28 * len(names), xaxis=across, yaxis={**down, "showgrid": False, "zeroline": False}
    )


def gaps_chart(gaps: pd.DataFrame, names: list[str], significant: pd.Series) -> go.Figure:
    """A gap that could be chance is pale."""
    trace = go.Bar(
        y=list(range(len(gaps))),
        x=100 * gaps["gap"],
        orientation="h",
        marker={"color": [colour(verdict) for verdict in gaps["verdict"]], "opacity": np.where(significant, 1, 0.3)},
        hovertemplate="%{x:+.1f}<extra></extra>",
    )
    return figure([trace], plain("Gap in percentage points"), height=90 + 24 * len(gaps), yaxis=_named_rows(names))
