"""Curate: checking many entries beside their examples, and the stop list."""

from typing import Any

import streamlit as st

from kosac_core.lexicon import Edit, Lexicon
from kosac_core.reading import Corpus
from kosac_core.tokens import written_form

from .. import state
from ..language import _, md, plain
from ..notices import action, callback, explained
from ..palette import signed
from ..services.browsing import Browser, View
from ..services.curating import stop_words_for, without_stop_words
from ..services.evidence import Texts, examples_of
from ..services.workspace import Item
from . import edits, quotes, stoplists
from .browsing import PAGE
from .filters import choice, label_title, pager
from .ticks import curating_actions, entry_row, tick_table


def curate(browser: Browser, view: View, labels: list[str]) -> None:
    lexicon, corpus = browser.lexicon, None
    controls, progress, table = (
        st.container(horizontal=True, vertical_alignment="bottom"),
        st.container(),
        st.container(),
    )
    with controls:
        titles = {label: md(label_title(label, lexicon)) for label in labels}
        first = next((label for label in labels if browser.listing(view, label).entries), labels[0])
        shown = choice("curate-label", first, labels)
        label = st.segmented_control(_("Label"), labels, format_func=titles.__getitem__, required=True, **shown)
        with explained():
            corpus = quotes.pick_corpus(lexicon, _("Examples from"), None, "-curate")
        _stop_list(lexicon)
    with progress:
        texts = quotes.texts_of(lexicon, corpus)
    label = first if label is None else label
    start = pager("curate-page", browser.listing(view, label).lines, PAGE)
    with table:
        _table(browser, view, label, start, texts)
    st.caption(
        _(
            "Click rows to tick them, or Shift-click for a run. By keyboard: ↑ and ↓ move, Space ticks, and the key on "
            "a button acts. A row stands for all the forms that it lists."
        )
    )
    effect_of_last_edit(lexicon, corpus, "curate", progress)


def _table(browser: Browser, view: View, label: str, start: int, texts: Texts | None) -> None:
    lexicon = browser.lexicon
    frame = browser.entries(view, label, PAGE, start)[0]
    if frame.empty:
        st.caption(_("No entry of this view leans this way."))
        return
    rows = [
        entry_row(row, browser.statuses, [f"{row['freq']:,}" if row["freq"] else "—", signed(row["weight"])])
        for row in frame.to_dict("records")
    ]
    columns = [plain("Entry"), plain("Seen"), plain("Weight")]
    if texts:
        entries = frame["entry"].tolist()
        signature = state.Same(lexicon), state.Same(texts.tokens), entries
        examples = state.remember("examples", signature, lambda: examples_of(lexicon, texts, entries))
        reach = 28 if lexicon.language == "ko" else 40
        for row, lines in zip(rows, examples, strict=True):
            row["quotes"] = quotes.quotations(lines, texts.labels, reach)
        columns.append(plain("Examples"))
    tick_table("curate", lexicon, columns, rows, curating_actions(lexicon, label))


def effect_of_last_edit(lexicon: Lexicon, corpus: Corpus | None, key: str, place: Any) -> None:
    """Drawn in `place`. The measuring's progress is drawn here, so that it does not move the rows under the pointer."""
    figures = None
    with explained():
        figures = edits.evaluations(lexicon, corpus) if corpus is not None and lexicon.edits else None
    with place:
        edits.last_edit(lexicon, figures, key, corpus=None if corpus is None else corpus.name)


def _stop_list(lexicon: Lexicon) -> None:
    item, stopped = state.current_item("lexicons"), stoplists.excluded(lexicon)
    with st.popover(_("Stop list ({number:,})", number=len(stopped)), icon=":material/block:", key="stop-list"):
        st.caption(_("These words, and every phrase that holds them, do not count and are not listed."))
        if stopped:
            key = f"stopped-{hash(item)}"
            kept = st.multiselect(_("On the list"), stopped, stopped, _named, key=key)
            if len(kept) < len(stopped):
                freed = set(stopped) - set(kept)
                action(_("Save the shorter list"), _take_off, item, tuple(sorted(freed)), key="take-off")
        st.text_area(_("Words to add, one to a line"), height=90, max_chars=20_000, **state.typed("stop-words"))
        st.button(_("Add to the stop list"), key=f"stop-{hash(item)}", on_click=callback(_put_on, item, lexicon))
        stoplists.controls(lexicon, "curate")


def _named(entry: str) -> str:
    """With its tags, since two entries may read alike."""
    return " ".join(dict.fromkeys([written_form(entry), entry]))


def _put_on(item: Item, lexicon: Lexicon) -> None:
    edits.add(item, Edit("exclude", stop_words_for(lexicon, st.session_state["stop-words"].splitlines())))
    state.retype("stop-words", "")


def _take_off(item: Item, entries: tuple[str, ...]) -> None:
    edits.change(item, lambda made: without_stop_words(made, entries))
