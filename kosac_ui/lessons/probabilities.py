"""Lesson 4: from counts to probabilities."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from kosac_core.labels import NEG, POS
from kosac_core.tokens import written_form

from .. import address, parts
from ..charts.basic import figure
from ..frame import sections
from ..language import _, plain
from ..palette import ACCENT, MUTED, colour
from ..services.lessons import probabilities as lesson
from . import board


def show(code: str) -> None:
    st.markdown(
        _(
            "Scores need not be chosen by people. **Count** how often each entry occurs under each label, "
            "and the counts give a probability. These counts come from the bundled sample of model-written reviews."
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        text = board.sentence("counts", lesson.SENTENCES[code], code)
        titles = {"steps": _("Step by step"), "matching": _("Greedy and multi-scale"), "skew": _("A skewed corpus")}
        section = sections("counts", titles)
    {"steps": _steps, "matching": _matching, "skew": _skew}[section](text, code)


def _steps(text: str, code: str) -> None:
    lexicon = lesson.counted_lexicon(code)
    work, poles = lesson.work_through(lexicon, text), [lexicon.labels.index(label) for label in (POS, NEG)]

    def pair(values: np.ndarray, form: str) -> str:
        return " : ".join(format(value, form) for value in values[poles]).replace("-", "−")

    rows: list[dict[str, object]] = [
        {
            "name": written_form(match.entry),
            "cells": [pair(counts, "d"), f"{most:.2f}", pair(shares, ".2f"), pair(logs, ".2f")],
        }
        for match, counts, most, shares, logs in zip(
            work.analysis.matches, work.counts, work.max_prop, work.smoothed, work.logs, strict=True
        )
    ]
    totals = work.logs.sum(axis=0)
    left, right = st.columns([3, 2], gap="large")
    explanation = right.container()
    with left:
        parts.verdict_of("worked", work.analysis, plain("The softmax of the two sums below"))
        if rows:
            rows.append({"name": plain("Sum"), "cells": ["", "", "", pair(totals, ".2f")], "total": True})
            columns = [plain("Entry"), plain("Counts"), "max.prop", plain("Smoothed"), plain("Logarithm")]
            parts.draw("table", "working", columns=columns, rows=rows)
            st.caption(_("Each pair is POS : NEG."))
            up, down = (f"e^{{{total:.2f}}}" for total in totals[poles])
            right.latex(rf"P(\mathrm{{POS}}) = \frac{{{up}}}{{{up} + {down}}} = {work.analysis.probabilities[POS]:.3f}")
    steps = [
        _("**Count** each entry in positive and in negative texts."),
        _("**max.prop** is the larger count's share of the two."),
        _("**Smooth** by adding one to each count before taking shares, so that no share is zero."),
        _("**Add the logarithms** of the shares, which is the same as multiplying the shares."),
        _("**Softmax** turns the two sums into probabilities that add up to 1."),
    ]
    explanation.markdown("\n".join(f"1. {step}" for step in steps))
    board.question(_("Find an entry with a count of zero. Without smoothing, what would it do to the whole sentence?"))


def _matching(text: str, code: str) -> None:
    ways = {
        "greedy": plain("Greedy: the longest match, left to right, each word once"),
        "multiscale": plain("Multi-scale: every match, overlapping ones too"),
    }
    analyses = {way: lesson.work_through(lesson.counted_lexicon(code), text, way).analysis for way in ways}
    most = max((abs(match.contribution) for match in analyses["multiscale"].matches), default=0) or 1
    for column, (way, analysis) in zip(st.columns(2, gap="large"), analyses.items(), strict=True):
        rows: list[dict[str, object]] = [
            {
                "name": written_form(match.entry),
                "bar": sorted([0.5, 0.5 + match.contribution / most / 2]),
                "colour": colour(POS if match.contribution > 0 else NEG),
                "cells": [board.signed(match.contribution)],
            }
            for match in analysis.matches
        ]
        rows.append({"name": plain("Sum"), "cells": [board.signed(analysis.margin)], "total": True})
        with column:
            parts.verdict_of(way, analysis, ways[way])
            parts.draw("table", f"{way}-matches", columns=[plain("Entry"), plain("Log-odds of POS")], rows=rows)
    board.question(_("Which words does multi-scale count more than once? Find a sentence on which the two disagree."))


def _skew(text: str, code: str) -> None:
    names = {"raw": plain("Counts as they are"), "corrected": plain("Counts divided by their label's share")}
    left, right = st.columns([2, 3], gap="large")
    with left:
        shown = address.bound("skew", 0.9, lesson.SHARES)
        share = st.select_slider(_("Positive share of the corpus"), lesson.SHARES, format_func="{:.0%}".format, **shown)
        for name, title in names.items():
            lexicon = lesson.counted_lexicon(code, share, corrected=name == "corrected")
            parts.verdict_of(name, lesson.work_through(lexicon, text, "multiscale").analysis, title)
    curve = lesson.skew_curve(code)
    lines = [
        go.Scatter(x=curve.index, y=curve[name], name=title, line={"color": tint, "dash": dash, "width": 3})
        for (name, title), tint, dash in zip(names.items(), (MUTED, ACCENT), ("dash", "solid"), strict=True)
    ]
    axes = plain("Positive share of the corpus"), plain("Balanced accuracy")
    drawn = figure(lines, *axes, xaxis_tickformat=".0%", yaxis_tickformat=".0%")
    with right:
        board.chart(drawn.add_vline(share, line={"color": MUTED, "width": 1}), "skew-curve")
        st.caption(
            _(
                "When most texts are positive, most words look positive, and every match adds that bias again. "
                "Balanced accuracy is the mean of the two labels' accuracies on held-out texts; guessing gets 50%."
            )
        )
    board.question(_("Move the slider. From what share do the uncorrected counts call a complaint praise?"))
