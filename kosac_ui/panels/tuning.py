"""The four experiments of Tune."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from kosac_core.corpus import Corpus
from kosac_core.evaluation import tuning
from kosac_core.lexicon.settings import Settings

from .. import parts, state, waiting
from ..charts.basic import FIGURE_NAMES, SETTING_NAMES
from ..charts.tuning import heat_map, learning_chart, setting_chart, trade_off_chart
from ..downloads import offer_table
from ..frame import explained
from ..language import _, language_key, plain, say, translate
from ..services.builds import BuildRequest
from ..services.jobs import Job
from ..services.takeaways import takeaways
from .building import start_build
from .figures import MEANINGS
from .settings import described


class _Run(NamedTuple):
    """What an experiment's result depends on."""

    corpus: state.Same
    test: state.Same
    scoring: str
    fit: bool
    detail: Any


@dataclass(frozen=True)
class Trial:
    corpus: Corpus
    test: Corpus | None
    scoring: str
    fit: bool

    def run(self, key: str, label: str, experiment: Callable[..., pd.DataFrame], **options: Any) -> Any:
        """The experiment's table. A quick one runs at once; a slow one waits for a click, and outlives a reload."""
        heavy, job = waiting.is_heavy(self.corpus, self.test), waiting.find(key)
        about = _Run(state.Same(self.corpus), state.Same(self.test), self.scoring, self.fit, options)

        def work(job: Job) -> pd.DataFrame:
            return experiment(self.corpus, self.test, scoring=self.scoring, progress=job.progress, **options)

        if not (heavy or self.fit) or (job and job.about == about):
            return waiting.computed(key, about, work, heavy=heavy)
        if st.button(label, type="primary", icon=":material/play_arrow:"):
            waiting.start(key, work, heavy=heavy, about=about).ended.wait(1)
            st.rerun()
        if job is None or job.about.corpus != about.corpus or not (job.active or job.result is not None):
            return None
        st.caption(
            _(
                "Below is the earlier run: tested on {test}, {scoring}. Run again to use the choices above.",
                test=job.about.test.thing.name if job.about.test.thing else plain("a held-out fifth"),
                scoring=plain("Greedy") if job.about.scoring == "greedy" else plain("Multi-scale"),
            )
        )
        return waiting.outcome(job)


def _knob_values(trial: Trial, knobs: list[str], key: str, *, with_default: bool = False) -> dict[str, list[Any]]:
    usual = tuning.usual_knobs(len(trial.corpus), trial.corpus.language)
    base = Settings(fit=trial.fit).resolved(len(trial.corpus), trial.corpus.language)
    values = {}
    for knob, place in zip(knobs, st.columns(len(knobs)), strict=True):
        offered = list(dict.fromkeys([*[getattr(base, knob)] * with_default, *usual[knob]]))
        typed = " ".join(map(tuning.show_setting, sorted(offered, key=len if knob == "pos_tag" else None)))
        typed = place.text_input(value=typed, key=f"{key}-{knob}-{typed}", **described(knob))
        values[knob] = tuning.parse_values(knob, typed)
    return values


def _build(trial: Trial, row: Any) -> None:
    with explained():
        if (job := waiting.find("build")) and job.active:
            st.warning(_("A build is still running. Wait for it, or cancel it on Build."))
            return
        name = state.workspace().free_name("lexicons", trial.corpus.name)
        start_build(BuildRequest(state.workspace(), trial.corpus, tuning.settings_of(row), name))
        st.switch_page("pages/build.py")


def _settings(row: Any, knobs: Iterable[str]) -> str:
    return ", ".join(f"{knob} = {tuning.show_setting(row[knob])}" for knob in knobs)


def _table(trial: Trial, table: pd.DataFrame, lead: list[str], key: str, name: Callable[[Any], str]) -> None:
    """The figures. Unless the rows differ in their training texts, each has a button that builds its lexicon."""
    shown = table[[*lead, "entries", *MEANINGS]].round(3)
    if "ngrams" in shown:
        shown["ngrams"] = shown["ngrams"].map(tuning.show_setting)

    rows = [
        {
            "name": name(row),
            "badge": plain("default") if row.get("base") else None,
            "action": None if "texts" in lead else plain("Build"),
            "cells": [f"{row['entries']:,}", *(f"{row[figure]:.1%}" for figure in MEANINGS)],
        }
        for row in table.to_dict("records")
    ]
    figures = [translate(FIGURE_NAMES[figure]) for figure in MEANINGS]
    columns = [plain("Training texts") if "texts" in lead else plain("Setting"), plain("Entries"), *figures]
    picked = parts.draw("table", f"tried-{key}", columns=columns, rows=rows)
    st.caption(
        " ".join(
            f"**{title}**: {translate(meaning)}" for title, meaning in zip(figures, MEANINGS.values(), strict=True)
        )
    )
    offer_table(_("Download table"), lambda: shown, key)
    if picked.get("row") in range(len(table)):
        _build(trial, table.iloc[picked["row"]])


def sweep(trial: Trial) -> None:
    with st.expander(_("Values to try, separated by spaces")):
        knobs = _knob_values(trial, list(tuning.usual_knobs(len(trial.corpus), trial.corpus.language)), "sweep")
    table = trial.run("sweep", _("Run the sweep"), tuning.sweep, knobs=knobs, fit=trial.fit)
    if table is None:
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader(_("What it shows"), anchor=False)
        st.markdown("\n".join(f"- {say(line)}" for line in takeaways(table)))
        base = table[table["base"]].iloc[0]
        st.caption(
            _(
                "The default settings are {settings}.",
                settings=_settings(base, tuning.KNOBS),
            )
        )
    with right:
        parts.chart(trade_off_chart(table), "trade-off")
    _table(trial, table, ["knob", "setting"], "sweep", lambda row: _settings(row, [row["knob"]]))
    tried = list(table["knob"].unique())
    for knob, place in zip(tried, [*st.columns(2), *st.columns(2)], strict=False):
        with place:
            parts.chart(setting_chart(table, knob), f"knob-{knob}")


def grid(trial: Trial) -> None:
    names = list(tuning.usual_knobs(len(trial.corpus), trial.corpus.language))
    left, right = st.columns(2)
    titles = {name: translate(SETTING_NAMES[name]) for name in names}
    across = left.selectbox(_("Across"), names, 0, titles.__getitem__, language_key("across"), persist_state="session")
    names.remove(across)
    down = right.selectbox(_("Down"), names, 0, titles.__getitem__, language_key("down"), persist_state="session")
    knobs = _knob_values(trial, [across, down], "grid", with_default=True)
    table = trial.run("grid", _("Run the grid"), tuning.grid, knobs=knobs, fit=trial.fit)
    if table is not None:
        across, down = table.attrs["knobs"]
        st.caption(_("Held-out accuracy for every pair of values. Darker is better."))
        parts.chart(heat_map(table, across, down), "heat")
        _table(trial, table, [across, down], "grid", lambda row: _settings(row, [across, down]))


def curve(trial: Trial) -> None:
    st.caption(
        _(
            "The default settings on more and more of the training texts. "
            "If accuracy is still rising, more texts would help."
        )
    )
    table = trial.run("curve", _("Draw the curve"), tuning.learning_curve, fit=trial.fit)
    if table is not None:
        parts.chart(learning_chart(table), "curve")
        _table(trial, table, ["texts"], "curve", lambda row: f"{row['texts']:,}")


def best(trial: Trial) -> None:
    st.caption(
        _(
            "Settings compete on a validation part of the training texts. "
            "Only the winner and the default are then tested."
        )
    )
    table = replace(trial, fit=True).run("best", _("Find the best settings"), tuning.best_settings)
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
    kinds = {False: plain("Counts"), True: plain("Fitted weights")}
    _table(
        trial, table, [*tuning.KNOBS, "fit"], "best", lambda row: f"{kinds[row['fit']]}: {_settings(row, tuning.KNOBS)}"
    )
