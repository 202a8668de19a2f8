"""The term map."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..language import plain
from ..palette import colour, marked
from .basic import LOG_AXIS, figure, point_labels, safe


def term_map(points: pd.DataFrame, labels: Sequence[str], polar: bool) -> go.Figure:
    points = points.assign(x=points["freq"].clip(1), name=[safe(name, 16) for name in points["reading"]])
    traces = [
        go.Scatter(
            x=rows["x"].tolist(),
            y=rows["lean"].tolist(),
            text=rows["name"],
            customdata=[[entry] for entry in rows["entry"]],
            name=safe(marked(label, labels)) if label else plain("Leans neither way"),
            mode="markers",
            marker={"color": colour(label, labels), "size": 6, "opacity": 0.4},
            hovertemplate="%{text}<br>%{x:,} · %{y:.2f}<extra></extra>",
        )
        for label, rows in points.groupby("label")
    ]
    spots = np.column_stack([np.log10(points["x"]), points["lean"]])
    names = point_labels(spots, points["name"].tolist(), (820, 440))
    y = plain("Polarity, from NEG (−1) to POS (+1)") if polar else "max.prop"
    drawn = figure(traces, plain("Times seen"), y, height=600, xaxis=LOG_AXIS, annotations=names, dragmode="zoom")
    # With margins left to Plotly, it draws all the points again after working them out.
    return drawn.update_layout(
        margin={"l": 64, "b": 56, "t": 16 + 20 * math.ceil(len(traces) / 3), "autoexpand": False}
    )
