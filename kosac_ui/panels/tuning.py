"""The four experiments of Tune."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from kosac_core.corpus import Corpus
from kosac_core.learning import tuning
from kosac_core.learning.takeaways import takeaways
from kosac_core.lexicon.settings import Settings
from kosac_core.messages import N_
from kosac_core.progress import Progress
from kosac_core.storage.sheets import csv_bytes

from .. import charts, state, waiting
from ..frame import explained
from ..language import _, plain, say, translate
from .building import start_build
from .figures import MEANINGS

_KNOB_MEANINGS = {
    "ngrams": N_("How many morphemes or words an entry may have."),
    "min_freq": N_("Leave out n-grams seen fewer times than this."),
    "max_value_threshold": N_("Leave out n-grams whose commonest label has a smaller share than this."),
    "pos_tag": N_(
        "An n-gram is kept if at least one of its morphemes has such a tag. "
        "Content words are NNG, NNP, VV, VA, XR and MAG."
    ),
}


@dataclass(frozen=True)
class Trial:
    corpus: Corpus
    test: Corpus | None
    scoring: str
    fit: bool

    def run(self, key: str, label: str, work: Callable[[Progress], pd.DataFrame], detail: Any = None) -> Any:
        """The experiment's table. A small corpus runs at once; a large one waits for a click, and outlives a reload."""
        heavy = waiting.is_heavy(self.corpus, self.test)
        about = state.Same(self.corpus), state.Same(self.test), self.scoring, self.fit, detail
        job = waiting.find(key)
        if job and job.about != about and (job.active or job.result is not None) and (heavy or self.fit):
            return self._earlier(key, label, work, about, job)
        if (heavy or self.fit) and job is None and not st.button(label, type="primary", icon=":material/play_arrow:"):
            return None
        return waiting.computed(key, about, lambda job: work(job.progress), heavy=heavy)

    def _earlier(self, key: str, label: str, work: Callable[[Progress], pd.DataFrame], about: Any, job: Any) -> Any:
        if st.button(label, type="primary", icon=":material/play_arrow:"):
            waiting.start(
                key, lambda job: work(job.progress), heavy=waiting.is_heavy(self.corpus, self.test), about=about
            )
            st.rerun()
        if job.about[0] != about[0]:
            return None
        test = job.about[1].thing
        st.caption(
            _(
                "Below is the earlier run: tested on {test}, {scoring}. Run again to use the choices above.",
                test=test.name if test else plain("a held-out fifth"),
                scoring=plain("Greedy") if job.about[2] == "greedy" else plain("Multi-scale"),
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
        tip = translate(_KNOB_MEANINGS[knob])
        typed = place.text_input(knob, typed, key=f"{key}-{knob}-{typed}", help=tip, persist_state="session")
        values[knob] = tuning.parse_values(knob, typed)
    return values


def _build(trial: Trial, row: Any) -> None:
    with explained():
        if (job := waiting.find("build")) and job.active:
            st.warning(_("A build is still running. Wait for it, or cancel it on Build."))
            return
        start_build(trial.corpus, tuning.settings_of(row), state.workspace().free_name("lexicons", trial.corpus.name))
        st.switch_page("pages/build.py")


def _table(trial: Trial, table: pd.DataFrame, lead: list[str], key: str) -> None:
    """The figures, with a button on each row that builds its lexicon from the whole corpus."""
    shown = table[[*lead, "entries", *MEANINGS]].round(3).assign(build=plain("Build"))
    if "ngrams" in shown:
        shown["ngrams"] = shown["ngrams"].map(tuning.show_setting)
    config: dict[str, Any] = {
        name: st.column_config.NumberColumn(
            translate(charts.FIGURE_NAMES[name]), help=translate(meaning), format="percent", step=0.001
        )
        for name, meaning in MEANINGS.items()
    }
    config |= {
        "knob": plain("Knob"),
        "setting": plain("Setting"),
        "texts": plain("Training texts"),
        "fit": plain("Fitted weights"),
    }
    config["entries"] = st.column_config.NumberColumn(plain("Entries"), format="localized")
    config["build"] = st.column_config.ButtonColumn("", width=80, pinned=True, key=f"build-row-{key}")
    st.dataframe(
        shown if "texts" not in lead else shown.drop(columns="build"),
        hide_index=True,
        column_config=config,
        height="content",
    )
    st.download_button(
        _("Download table"),
        lambda: csv_bytes(shown.drop(columns="build")),
        f"{key}.csv",
        icon=":material/download:",
        on_click="ignore",
    )
    if clicked := st.session_state.get(f"build-row-{key}"):
        _build(trial, table.iloc[clicked["row"]])


def sweep(trial: Trial) -> None:
    with st.expander(_("Values to try, separated by spaces")):
        knobs = _knob_values(trial, list(tuning.usual_knobs(len(trial.corpus), trial.corpus.language)), "sweep")
    table = trial.run(
        "sweep",
        _("Run the sweep"),
        lambda progress: tuning.sweep(
            trial.corpus, trial.test, scoring=trial.scoring, knobs=knobs, fit=trial.fit, progress=progress
        ),
        knobs,
    )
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
                settings=", ".join(f"{knob} = {tuning.show_setting(base[knob])}" for knob in tuning.KNOBS),
            )
        )
    with right:
        charts.show(charts.trade_off_chart(table), "trade-off")
    _table(trial, table, ["knob", "setting"], "sweep")
    tried = list(table["knob"].unique())
    for knob, place in zip(tried, [*st.columns(2), *st.columns(2)], strict=False):
        with place:
            charts.show(charts.knob_chart(table, knob), f"knob-{knob}")
    st.caption(
        " ".join(
            f"**{translate(charts.FIGURE_NAMES[name])}**: {translate(meaning)}" for name, meaning in MEANINGS.items()
        )
    )


def grid(trial: Trial) -> None:
    names = list(tuning.usual_knobs(len(trial.corpus), trial.corpus.language))
    left, right = st.columns(2)
    across = left.selectbox(_("Across"), names, key="across", persist_state="session")
    down = right.selectbox(_("Down"), [name for name in names if name != across], key="down", persist_state="session")
    knobs = _knob_values(trial, [across, down], "grid", with_default=True)
    table = trial.run(
        "grid",
        _("Run the grid"),
        lambda progress: tuning.grid(
            trial.corpus, trial.test, knobs, scoring=trial.scoring, fit=trial.fit, progress=progress
        ),
        knobs,
    )
    if table is not None:
        across, down = table.attrs["knobs"]
        st.caption(_("Held-out accuracy for every pair of values. Darker is better."))
        charts.show(charts.heat_map(table, across, down), "heat")
        _table(trial, table, [across, down], "grid")


def curve(trial: Trial) -> None:
    st.caption(
        _(
            "The default settings on more and more of the training texts. "
            "If accuracy is still rising, more texts would help."
        )
    )
    table = trial.run(
        "curve",
        _("Draw the curve"),
        lambda progress: tuning.learning_curve(
            trial.corpus, trial.test, scoring=trial.scoring, fit=trial.fit, progress=progress
        ),
    )
    if table is not None:
        charts.show(charts.learning_chart(table), "curve")
        _table(trial, table, ["texts"], "curve")


def best(trial: Trial) -> None:
    st.caption(
        _(
            "Settings compete on a validation part of the training texts. "
            "Only the winner and the default are then tested."
        )
    )
    table = replace(trial, fit=True).run(
        "best",
        _("Find the best settings"),
        lambda progress: tuning.best_settings(trial.corpus, trial.test, scoring=trial.scoring, progress=progress),
    )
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
    _table(trial, table, [*tuning.KNOBS, "fit"], "best")
