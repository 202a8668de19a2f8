"""Two lexicons: blended into one, or compared."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kosac_core.evaluation import Comparison, compare_lexicons
from kosac_core.lexicon import Lexicon, blend
from kosac_core.messages import Message
from kosac_core.tokens import written_form

from .. import address, pickers, state, waiting
from ..charts.basic import FIGURE_NAMES
from ..downloads import offer_table
from ..frame import notes, sections
from ..highlights import page_of
from ..language import _, md, n_, plain, say, translate
from ..palette import marked, signed
from ..parts import draw, entry_table
from ..services.comparing import compare
from .figures import MEANINGS, figure_order, percent
from .library import save_form
from .mistakes import tested_texts
from .quotes import quote_corpus


def _two() -> tuple[list[str], list[Lexicon]]:
    with st.container(horizontal=True):
        first = pickers.pick("lexicons", _("First lexicon"))
        # One that has since been deleted stays chosen, so that it is reported as missing.
        names = dict.fromkeys(["", *state.choices("lexicons"), address.get("second", "")])
        others = [name for name in names if name != first]
        titles, none = pickers.titles(others), plain("Choose one")
        second = st.selectbox(
            _("Second lexicon"),
            others,
            format_func=lambda name: titles(name) or none,
            width=300,
            **address.bound("second", "", others),
        )
    if not second:
        st.stop()
    return [first, second], [pickers.open_lexicon(first), pickers.open_lexicon(second)]


def blending() -> None:
    st.caption(
        _("A blend weighs each entry by a share of its weight in each lexicon, and keeps the labels that both have.")
    )
    names, (first, second) = _two()
    shown = address.bound("blend-share", 0.5, within=(0, 1))
    share = st.slider(_("Share of {name}", name=names[0]), 0.0, 1.0, step=0.05, width=616, **shown)
    blended = state.remember(
        "blend", (state.Same(first), state.Same(second), share), lambda: blend(first, second, share)
    )
    size = n_("{count:,} entry", "{count:,} entries", count=len(blended))
    st.markdown(f"**{size}** · {md(', '.join(blended.labels))}")
    losses = []
    if dropped := [label for label in dict.fromkeys(first.labels + second.labels) if label not in blended.labels]:
        losses.append(
            Message("Only one of them has {labels}, so the blend never answers that.", labels=", ".join(dropped))
        )
    if any(lexicon.threshold != blended.threshold for lexicon in (first, second)):
        losses.append(
            Message("The blend's threshold is {threshold:g}. Set it on Evaluate.", threshold=blended.threshold)
        )
    notes(losses)
    save_form(blended, " + ".join(names), "blend")


def comparing() -> None:
    st.caption(_("Which entries two lexicons share, where they disagree, and which does better on one test set."))
    names, (first, second) = _two()
    table = state.remember("compare", (state.Same(first), state.Same(second)), lambda: compare(first, second))
    in_first, in_second = table["freq_a"].notna(), table["freq_b"].notna()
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
    else:
        st.caption(_("Entries that are strong and frequent in both come first. The last ones hardly count in one."))
    place = st.container()
    shown = rows[page_of(f"compared-{kind}", len(rows), 20)]

    def cell(side: str, lexicon: Lexicon) -> Callable[[Any], str]:
        def write(row: Any) -> str:
            label, freq = row[f"label_{side}"], row[f"freq_{side}"]
            if pd.isna(freq):
                return "—"
            return (
                f"{'' if pd.isna(label) else marked(label, lexicon.labels)} {signed(row[f'weight_{side}'])} ({freq:,})"
            )

        return write

    with place:
        columns = [(names[0], cell("a", first)), (names[1], cell("b", second))]
        entry_table("compared", shown.assign(reading=[written_form(entry) for entry in shown["entry"]]), columns)
    st.caption(
        _("Each cell has the label, the weight, and how often the entry was seen. Character n-grams are left out.")
    )
    offer_table(_("Download"), lambda: rows, "comparison")


def _tested(names: list[str], lexicons: list[Lexicon]) -> None:
    pickers.match_sample(lexicons[0])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus_name = pickers.pick("corpora", _("Corpus"))
        pickers.scoring()
    corpus = pickers.open_corpus(corpus_name)
    quote_corpus(corpus_name)
    (first, second), scoring = lexicons, state.scoring()
    comparison = waiting.computed(
        "compare",
        (state.Same(first), state.Same(second), state.Same(corpus), scoring),
        lambda job: compare_lexicons(first, second, corpus, scoring=scoring, progress=job.progress),
        heavy=waiting.is_heavy(corpus),
    )
    if comparison is None:
        return
    summary = say(comparison.summary(*names))
    if comparison.fair:
        low, high = (100 * bound for bound in comparison.interval)
        gap = _(
            "The first minus the second: {gap:+.1f} points, with a 95% interval of {low:+.1f} to {high:+.1f}.",
            gap=100 * comparison.difference,
            low=low,
            high=high,
        )
        st.markdown(f"**{summary}**  \n{gap}")
        st.caption(
            _(
                "p is how often two equally good lexicons would differ this much on the same texts. It comes from "
                "{test}. Under 0.05 counts as beyond chance.",
                test=Message("McNemar's exact test")
                if comparison.figure == "accuracy"
                else Message("a paired permutation test"),
            )
        )
    else:
        st.warning(summary, icon=":material/warning:")
    _side_by_side(names, comparison)
    _disagreements(names, comparison)


def _side_by_side(names: list[str], comparison: Comparison) -> None:
    pair = comparison.first, comparison.second
    rows = [
        {
            "name": translate(FIGURE_NAMES[figure]),
            "aside": translate(MEANINGS[figure]),
            "cells": [percent(getattr(each, figure)) for each in pair],
        }
        for figure in figure_order(comparison.figure)
    ]
    macro = [percent(each.macro_f1) for each in pair]
    rows.append({"name": plain("Macro-F1"), "aside": plain("The mean of the labels' F1."), "cells": macro})
    if any(each.threshold for each in pair):
        rows.append({"name": plain("Threshold"), "cells": [f"{each.threshold:+.2f}" for each in pair]})
    draw("table", "tested", columns=["", *names], rows=rows)
    for name, each in zip(names, pair, strict=True):
        notes([Message("{name}: {note}", name=name, note=note) for note in each.notes])


def _disagreements(names: list[str], comparison: Comparison) -> None:
    sides = (comparison.first, comparison.only_first), (comparison.second, comparison.only_second)
    for number, (place, (evaluation, alone)) in enumerate(zip(st.columns(2), sides, strict=True)):
        rows = np.flatnonzero(alone)
        with place.expander(_("Texts that only {name} gets right: {count:,}", name=names[number], count=len(rows))):
            tested_texts(f"only-{number}", evaluation, rows, "")
