"""The four experiments of Tune."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.evaluation import FIGURE_WORDS, REFERENCE_VALUES, Values, show_setting, text_count, usual_values
from kosac_core.evaluation import sweep as run_sweep
from kosac_core.lexicon import Settings
from kosac_core.messages import Message
from kosac_core.reading import Corpus

from .. import address, parts, state, waiting
from ..charts.basic import FIGURE_NAMES, SETTING_NAMES
from ..charts.tuning import heat_map, learning_chart, setting_chart, trade_off_chart
from ..downloads import offer_table
from ..frame import notes
from ..language import _, plain, say, translate
from ..notices import explained
from ..services import tuning as searches
from ..services.builds import BuildRequest
from ..services.takeaways import against_baseline, sample_size, takeaways
from .building import start_build
from .experiments import result_of
from .figures import MEANINGS, figure_order, percent
from .settings import described


@dataclass(frozen=True)
class Trial:
    corpus: Corpus
    test: Corpus | None
    scoring: str
    fit: bool

    def run(self, key: str, label: str, experiment: Callable[..., pd.DataFrame], **options: Any) -> Any:
        """The experiment's table under these very choices, or None while there is none."""
        return result_of(
            key,
            (state.Same(self.corpus), state.Same(self.test), self.scoring, repr(options)),
            lambda job: experiment(self.corpus, self.test, scoring=self.scoring, progress=job.progress, **options),
            button=label,
            heavy=waiting.is_heavy(self.corpus, self.test),
            fit=self.fit,
        )


def _typed_values(trial: Trial, names: list[str], key: str, *, with_default: bool = False) -> dict[str, str]:
    usual = usual_values(len(trial.corpus), trial.corpus.language)
    base = Settings(fit=trial.fit).resolved(len(trial.corpus), trial.corpus.language)
    typed = {}
    for name, place in zip(names, st.columns(len(names)), strict=True):
        offered = list(dict.fromkeys([*[getattr(base, name)] * with_default, *usual[name]]))
        default = " ".join(map(show_setting, sorted(offered, key=len if name == "pos_tag" else None)))
        words = described(name)
        typed[name] = place.text_input(words["label"], help=words["help"], **address.bound(f"{key}-{name}", default))
    return typed


def _parsed(typed: dict[str, str]) -> Values:
    return {name: searches.parse_values(name, text) for name, text in typed.items()}


def _build(trial: Trial, row: Any) -> None:
    with explained():
        if (job := waiting.find("build")) and job.active:
            st.warning(_("A build is still running. Wait for it, or cancel it on Build."))
            return
        name = state.workspace().free_name("lexicons", trial.corpus.name)
        start_build(BuildRequest(state.workspace(), trial.corpus, searches.settings_of(row), name))
        st.switch_page("pages/build.py")


def _settings(row: Any, names: Iterable[str]) -> str:
    return ", ".join(f"{name} = {show_setting(row[name])}" for name in names)


def _baseline_row(row: Any, figures: list[str]) -> dict[str, Any]:
    """Always answering with the commonest label."""
    shares = {"accuracy": row["majority"], row["ranked_by"]: row["baseline"]}
    cells = [percent(shares[figure]) if figure in shares else "" for figure in figures]
    return {"name": plain("Always {label}", label=row["majority_label"]), "cells": ["", *cells], "total": True}


def _table(trial: Trial, table: pd.DataFrame, lead: list[str], key: str, name: Callable[[Any], str]) -> None:
    """The figures. Unless the rows differ in their training texts, each has a button that builds its lexicon."""
    first, builds = table.iloc[0], "texts" not in lead
    figures = figure_order(first["ranked_by"])
    rows = [
        {
            "name": name(row),
            "aside": "★" if row.get("best_trade_off") else None,
            "badge": plain("default") if row.get("base") else None,
            "action": plain("Build") if builds else None,
            "cells": [f"{row['entries']:,}", *(percent(row[figure]) for figure in figures)],
        }
        for row in table.to_dict("records")
    ]
    titles = [translate(FIGURE_NAMES[figure]) for figure in figures]
    columns = [plain("Setting") if builds else plain("Training texts"), plain("Entries"), *titles]
    # A click counts only for the corpus and the rows that it was drawn with.
    drawn_for = hash((state.current_item("corpora"), trial.fit, *(row["name"] for row in rows)))
    picked = parts.draw(
        "table", f"tried-{key}-{drawn_for}", columns=columns, rows=[*rows, _baseline_row(first, figures)]
    )
    lines = [f"**{title}**: {translate(MEANINGS[figure])}" for title, figure in zip(titles, figures, strict=True)]
    if builds:
        lines.append(_("**Build** learns a row's lexicon from all of {corpus}.", corpus=trial.corpus.name))
    st.caption(" ".join(lines))
    if first["skipped"]:
        left_out = Message(
            "Left out of the test: {texts} that are also training texts, or have a label that those lack.",
            texts=text_count(first["skipped"]),
        )
        notes([left_out])
    shown = table[[*lead, "entries", *figures, "macro_f1"]].round(3)
    if "ngrams" in shown:
        shown["ngrams"] = shown["ngrams"].map(show_setting)
    offer_table(_("Download table"), lambda: shown, key)
    if builds and picked.get("row") in range(len(table)):
        _build(trial, table.iloc[picked["row"]])


def sweep(trial: Trial) -> None:
    with st.expander(_("Values to try, separated by spaces")):
        typed = _typed_values(trial, list(usual_values(len(trial.corpus), trial.corpus.language)), "sweep")
    table = trial.run("sweep", _("Run the sweep"), run_sweep, knobs=_parsed(typed), fit=trial.fit)
    if table is None:
        return
    base = table[table["base"]].iloc[0]
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader(_("What it shows"), anchor=False)
        st.markdown("\n".join(f"- {say(line)}" for line in takeaways(table)))
        st.caption(_("The default settings are {settings}.", settings=_settings(base, REFERENCE_VALUES)))
    with right:
        parts.chart(trade_off_chart(table), "trade-off")
        label = base["majority_label"]
        if table["best_trade_off"].any():
            st.caption(
                _(
                    "★ marks a setting that no smaller lexicon beats, and that beats always answering {label}.",
                    label=label,
                )
            )
        else:
            st.caption(
                _(
                    "No setting earns a ★ here: it must also be more accurate than always answering {label}.",
                    label=label,
                )
            )
    _table(trial, table, ["knob", "setting"], "sweep", lambda row: _settings(row, [row["knob"]]))
    with st.expander(_("A chart for each setting")):
        for name, place in zip(table["knob"].unique(), [*st.columns(2), *st.columns(2)], strict=False):
            with place:
                parts.chart(setting_chart(table, name), f"setting-{name}")


def grid(trial: Trial) -> None:
    names = list(usual_values(len(trial.corpus), trial.corpus.language))
    left, right = st.columns(2)
    title = {name: translate(SETTING_NAMES[name]) for name in names}.__getitem__
    across = left.selectbox(_("Across"), names, format_func=title, **address.bound("across", names[0], names))
    rest = [name for name in names if name != across]
    down = right.selectbox(_("Down"), rest, format_func=title, **address.bound("down", rest[0], rest))
    values = _parsed(_typed_values(trial, [across, down], "grid", with_default=True))
    table = trial.run("grid", _("Run the grid"), searches.grid, values=values, fit=trial.fit)
    if table is None:
        return
    figure = table["ranked_by"].iloc[0]
    best = table.loc[table[figure].idxmax()]
    st.caption(_("Held-out {figure} for every pair of values. Darker is better.", figure=Message(FIGURE_WORDS[figure])))
    parts.chart(heat_map(table, across, down), "heat")
    notes([*against_baseline(best), sample_size(best)])
    _table(trial, table, [across, down], "grid", lambda row: _settings(row, [across, down]))


def curve(trial: Trial) -> None:
    st.caption(
        _(
            "The default settings on more and more of the training texts. "
            "If accuracy is still rising, more texts would help."
        )
    )
    table = trial.run("curve", _("Draw the curve"), searches.learning_curve, fit=trial.fit)
    if table is not None:
        parts.chart(learning_chart(table), "curve")
        notes([sample_size(table.iloc[-1])])
        _table(trial, table, ["texts"], "curve", lambda row: f"{row['texts']:,}")


def best(trial: Trial) -> None:
    st.caption(
        _(
            "Settings compete on a validation part of the training texts. "
            "Only the winner and the default are then tested."
        )
    )
    table = replace(trial, fit=True).run("best", _("Find the best settings"), searches.best_settings)
    if table is None:
        return
    winner, default = table.iloc[0], table.iloc[1]
    st.markdown(
        _(
            "The best of {tried} is the first row, with a balanced accuracy of {validation:.1%} on validation. "
            "On the test texts it has **{tested:.1%}**, against {default:.1%} for the default "
            "settings in the second row.",
            tried=winner["tried"],
            validation=winner["validation"],
            tested=winner["balanced_accuracy"],
            default=default["balanced_accuracy"],
        )
    )
    notes([*against_baseline(winner), sample_size(winner)])
    kinds, names = {False: plain("Counts"), True: plain("Fitted weights")}, list(REFERENCE_VALUES)
    _table(trial, table, [*names, "fit"], "best", lambda row: f"{kinds[row['fit']]}: {_settings(row, names)}")
