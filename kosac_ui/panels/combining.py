"""Two lexicons: blended into one, or compared."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.evaluation.holdout import on_shared_texts
from kosac_core.lexicon.combining import blend
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import Message
from kosac_core.tokens.display import written_form

from .. import pickers, state
from ..charts.basic import FIGURE_NAMES
from ..downloads import offer_table
from ..frame import notes, sections
from ..highlights import page_of
from ..language import _, language_key, md, plain, translate
from ..palette import marked
from ..parts import draw, entry_table
from ..services.comparing import compare
from .edits import evaluations
from .figures import MEANINGS
from .library import save_form


def _two() -> tuple[list[str], list[Lexicon]]:
    with st.container(horizontal=True):
        first = pickers.pick("lexicons", _("First lexicon"))
        others = [name for name in state.choices("lexicons") if name != first]
        key = language_key("second")
        second = st.selectbox(
            _("Second lexicon"),
            others,
            None,
            pickers.titles(others),
            key,
            placeholder=plain("Choose one"),
            width=300,
            persist_state="session",
        )
    if second is None:
        st.stop()
    return [first, second], [pickers.open_lexicon(first), pickers.open_lexicon(second)]


def blending() -> None:
    st.caption(
        _("A blend weighs each entry by a share of its weight in each lexicon, and keeps the labels that both have.")
    )
    names, (first, second) = _two()
    weight = st.slider(_("Share of {name}", name=names[0]), 0.0, 1.0, 0.5, 0.05, key="blend-share", width=616)
    blended = state.remember(
        "blend", (state.Same(first), state.Same(second), weight), lambda: blend(first, second, weight)
    )
    size = _("{count:,} entries", count=len(blended))
    st.markdown(f"**{size}** · {md(', '.join(blended.labels))}")
    save_form(blended, " + ".join(names), "blend")


def comparing() -> None:
    st.caption(_("Which entries two lexicons share, where they disagree, and which does better on one test set."))
    names, (first, second) = _two()
    table = state.remember("compare", (state.Same(first), state.Same(second)), lambda: compare(first, second))
    in_first, in_second = table["label_a"].notna(), table["label_b"].notna()
    kinds = {"flips": table["flips"], "shared": in_first & in_second, "first": ~in_second, "second": ~in_first}
    titles = {
        "flips": _("Opposite labels"),
        "shared": _("Shared"),
        "first": _("Only the first"),
        "second": _("Only the second"),
    }
    titles = {kind: f"{title} ({kinds[kind].sum():,})" for kind, title in titles.items()}
    kind = sections("compare", titles | {"test": _("On one test set")})
    if kind == "test":
        _tested(names, [first, second])
        return
    rows = table[kinds[kind]]
    if kind in ("first", "second"):
        rows = rows.sort_values("freq_a" if kind == "first" else "freq_b", ascending=False)
    place = st.container()
    shown = rows[page_of(f"compared-{kind}", len(rows), 20)]

    def cell(side: str, lexicon: Lexicon) -> Callable[[Any], str]:
        def write(row: Any) -> str:
            if pd.isna(row[f"label_{side}"]):
                return "—"
            return (
                f"{marked(row[f'label_{side}'], lexicon.labels)} {row[f'weight_{side}']:+.2f} ({row[f'freq_{side}']:,})"
            )

        return write

    with place:
        columns = [(names[0], cell("a", first)), (names[1], cell("b", second))]
        entry_table("compared", shown.assign(reading=[written_form(entry) for entry in shown["entry"]]), columns)
    st.caption(
        _("Each cell has the label, the weight, and how often the entry was seen. Runs of letters are left out.")
    )
    offer_table(_("Download"), lambda: rows, "comparison")


def _tested(names: list[str], lexicons: list[Lexicon]) -> None:
    pickers.match_sample(lexicons[0])
    corpus = pickers.open_corpus(pickers.pick("corpora", _("Corpus")))
    results = [evaluations(lexicon, corpus, f"compare-{number}") for number, lexicon in enumerate(lexicons)]
    if results[0] is None or results[1] is None:
        return
    pair = on_shared_texts(results[0][0], results[1][0])
    rows = [
        {
            "name": translate(FIGURE_NAMES[figure]),
            "aside": translate(meaning),
            "cells": [f"{getattr(each, figure):.1%}" for each in pair],
        }
        for figure, meaning in MEANINGS.items()
    ]
    draw("table", "tested", columns=["", *names], rows=rows)
    st.markdown(
        _(
            "On the same {rows:,} texts, only the first is right {first:,} times and only the second {second:,} times.",
            rows=pair[0].rows,
            first=(pair[0].right & ~pair[1].right).sum(),
            second=(pair[1].right & ~pair[0].right).sum(),
        )
    )
    for name, each in zip(names, pair, strict=True):
        notes([Message("{name}: {note}", name=name, note=note) for note in each.notes])
