"""Plotly figures. They know nothing of Streamlit's widgets, so the report can use them too."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from kosac_core.messages import N_

from ..palette import MUTED

FIGURE_NAMES = {
    "accuracy": N_("Accuracy"),
    "coverage": N_("Coverage"),
    "accuracy_covered": N_("Accuracy on covered texts"),
    "balanced_accuracy": N_("Balanced accuracy"),
}
SETTING_NAMES = {
    "ngrams": N_("Entry lengths (ngrams)"),
    "min_freq": N_("Minimum frequency (min_freq)"),
    "max_value_threshold": N_("Minimum max.prop (max_value_threshold)"),
    "pos_tag": N_("Parts of speech (pos_tag)"),
}
LOG_AXIS = {"type": "log", "dtick": "D2", "tickformat": "~s"}
_WIDE_ONLY = 0.99  # page.css hides annotations of this opacity on a narrow screen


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


def point_labels(spots: np.ndarray, names: list[str], size: tuple[int, int]) -> list[dict[str, Any]]:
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
