"""The whole screen for one file: the work that it needs, then its filters, totals and sections."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from kosac_core.lexicon import Lexicon
from kosac_core.scoring import Scorer
from kosac_core.topics import score_table

from ... import address, pickers, state, waiting
from ...frame import notes, sections
from ...language import _
from ...services.analysed_file import AnalysedFile
from ...services.jobs import Job
from ...services.scored_files import OpenFile, as_table
from ...services.study import Study
from ..quotes import quote_texts
from . import overview
from .comparing import show_comparison
from .editing import show_editor
from .files import column_choices
from .filters import filter_bar
from .quotes import Reader
from .shares import show_groups, show_time


def _scored(file: OpenFile, lexicon: Lexicon, scoring: str) -> AnalysedFile | None:
    cache_dir, lexicon_name = state.workspace().cache_dir, state.current("lexicons")

    def work(job: Job) -> AnalysedFile:
        table, column = as_table(file.saved, file.name), file.saved.about["text_column"]
        scored = score_table(Scorer(lexicon, scoring), table, column, cache_dir=cache_dir, progress=job.progress)
        analysed = AnalysedFile(scored, lexicon_name)
        analysed.prepare(file.record.get("topics"), job.progress)
        return analysed

    signature = file.name, state.Same(file.saved), lexicon_name, state.Same(lexicon), scoring
    return waiting.computed("score", signature, work, heavy=len(file.saved.frame) > 20_000)


def _study(file: OpenFile, analysed: AnalysedFile) -> Study:
    words = file.record.get("topics")
    topics = state.remember("score-topics", (state.Same(analysed), words), lambda: analysed.topics(words))
    group = address.get("by", analysed.usual_columns.group, analysed.group_columns)
    columns = replace(analysed.usual_columns, **file.record.get("columns", {}), group=group)
    return state.remember("score-study", (state.Same(topics), columns), lambda: Study(analysed, topics, columns))


def _other_language(study: Study) -> None:
    foreign, korean = study.scored.foreign, study.topics.language == "ko"
    if foreign.any():
        label = _("Score the English texts instead") if korean else _("Score the Korean texts instead")
        kind: Any = "primary" if foreign.mean() > 0.5 else "tertiary"
        lexicon = "english" if korean else "reviews"
        st.button(label, icon=":material/swap_horiz:", type=kind, on_click=state.choose, args=("lexicons", lexicon))


def show(file: OpenFile, lexicon: Lexicon, scoring: str) -> None:
    if not (analysed := _scored(file, lexicon, scoring)):
        return
    study, scored = _study(file, analysed), analysed.scored
    quote_texts(file.name, scored.tokens, scored.scores.labels, analysed.decided)
    column_choices(file, study)
    with st.container(horizontal=True, vertical_alignment="center"):
        shares, buttons = st.container(width="stretch"), st.container(horizontal=True, width="content")
    if scored.notes:
        with st.container(horizontal=True, vertical_alignment="center"):
            notes(scored.notes)
            _other_language(study)
    pickers.scoring_note(lexicon)
    filters = filter_bar(study)
    selection = state.remember("score-selection", (state.Same(study), filters), lambda: study.select(filters))
    with shares:
        overview.totals(selection)
    with buttons:
        overview.downloads(selection)
    polar, dated, grouped = bool(lexicon.poles), study.dates is not None, bool(analysed.group_columns)
    views: dict[str, tuple[str, Callable[[Reader], None], bool]] = {
        "findings": (_("Findings"), overview.show_findings, polar),
        "time": (_("Over time"), show_time, dated),
        "groups": (_("By group"), show_groups, grouped),
        "compare": (_("Compare two"), show_comparison, polar and (dated or grouped)),
        "texts": (_("Read the texts"), overview.show_texts, True),
        "topics": (_("Edit topics"), partial(show_editor, file=file, suggested=analysed.suggested), polar),
    }
    section = sections("scored", {name: title for name, (title, _view, offered) in views.items() if offered})
    if not polar:
        st.caption(_("This lexicon has no POS and NEG labels, so it cannot tell praise from complaint."))
    if selection.scope.any():
        views[section][1](Reader(selection, section))
    else:
        st.info(_("No text passes these filters."))
