"""Browse's tables and charts of a view."""

import threading
from collections.abc import Mapping
from typing import Any

import streamlit as st
from cachetools import LRUCache

from kosac_core.importing import LEXICONS
from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon

from .. import parts, state
from ..charts.basic import side_bars
from ..charts.terms import term_map as term_map_chart
from ..language import _, language, md, plain, plain_n, translate
from ..palette import MUTED, colour, marked, signed
from ..parts import Column, open_entry
from ..services.browsing import NO_LABEL, Browser, View
from ..services.curating import EDITED
from .filters import RANKING_NAMES, label_title, pager
from .ticks import entry_row

PAGE = 25

_browsers: LRUCache[Any, Browser] = LRUCache(60, getsizeof=lambda each: min(1 + len(each.lexicon) // 40_000, 30))
_browsers_lock = threading.Lock()


def browser_of(name: str, lexicon: Lexicon) -> Browser:
    """Everyone shares the browser of a built-in lexicon. That of a saved one gives way to its next version's."""
    key = name, name in LEXICONS or state.workspace().root
    with _browsers_lock:
        if key not in _browsers or _browsers[key].lexicon is not lexicon:
            _browsers[key] = Browser(lexicon)
        return _browsers[key]


def labels_to_show(browser: Browser, view: View, labels: list[str]) -> list[str]:
    """Those with entries. POS and NEG keep their places side by side while either has some.

    If a word that was searched for is under neither of the first two, its label comes first, so that it is in sight.
    """
    filled = [label for label in labels if browser.listing(view, label).entries]
    poles = [browser.lexicon.labels[column] for column in browser.lexicon.poles or ()]
    shown = [label for label in labels if label in filled or (label in poles and set(filled) & set(poles))]
    holding = [label for label in shown if browser.lists_the_word(view, label)]
    return shown if set(holding) & set(shown[:2]) else list(dict.fromkeys([*holding, *shown]))


def _side_by_side(place: Any, labels: list[str]) -> list[Any]:
    """A column for each label, two to a row."""
    return [column for _pair in labels[::2] for column in place.columns(2, gap="large")][: len(labels)]


def _share(row: Mapping[Any, Any]) -> str:
    return f"{row['share']:.1%}" if row["freq"] else "—"


def _columns(lexicon: Lexicon, ranking: str, label: str) -> list[Column]:
    """Under a label's heading a share is that label's own, which need not be the largest."""
    columns: list[Column] = []
    if lexicon.freq.any():
        columns.append((plain("Seen"), lambda row: f"{row['freq']:,}"))
        if ranking == "max.prop" or label == NO_LABEL:
            columns.append(("max.prop", lambda row: f"{row['max.prop']:.1%}"))
        else:
            columns.append((plain("{label} share", label=label), _share))
    if ranking in ("impact", "weight", "max.prop") or label == NO_LABEL:
        return [*columns, (plain("Weight"), lambda row: signed(row["weight"]))]
    return [*columns, (translate(RANKING_NAMES[ranking]), lambda row: f"{row['score']:,.2f}")]


def tables(browser: Browser, view: View, labels: list[str]) -> None:
    columns = _side_by_side(st.container(), labels)
    listings = [browser.listing(view, label) for label in labels]
    start = pager("entries-page", max(listing.lines for listing in listings), PAGE)
    full_bar = max(listing.scores.max(initial=1e-9) for listing in listings)
    for number, label in enumerate(labels):
        with columns[number]:
            _table(browser, view, label, start, full_bar, f"entries-{number}")


def _table(browser: Browser, view: View, label: str, start: int, full_bar: float, key: str) -> None:
    lexicon = browser.lexicon
    frame, found = browser.entries(view, label, PAGE, start)
    columns, tint = _columns(lexicon, view.ranking, label), colour(label, lexicon.labels)
    bars = (browser.listing(view, label, start + PAGE).scores[start : start + PAGE] / full_bar).clip(0)
    rows = [
        entry_row(row, browser.statuses, [write(row) for _heading, write in columns])
        | {"bar": [0, float(bar)], "colour": tint}
        for row, bar in zip(frame.to_dict("records"), bars, strict=True)
    ]
    parts.draw(
        "table",
        key,
        columns=[plain("Entry"), *(heading for heading, _write in columns)],
        rows=rows,
        title=label_title(label, lexicon),
        subtitle=plain_n("{count:,} entry", "{count:,} entries", count=found),
        colour=tint,
    )


def top_charts(browser: Browser, view: View, labels: list[str]) -> None:
    for number, column in enumerate(_side_by_side(st, labels)):
        with column:
            _chart(browser, view, labels[number], f"top-{number}")


def _chart(browser: Browser, view: View, label: str, key: str) -> None:
    lexicon = browser.lexicon
    frame = browser.entries(view, label, 20)[0]
    st.subheader(md(label_title(label, lexicon)), anchor=False)
    if frame.empty:
        st.caption(_("No entry of this view leans this way."))
        return
    # The top shares are all near 100%, and equal bars would show nothing.
    by_freq = view.ranking == "max.prop" or label == NO_LABEL
    axis = plain("Times seen") if by_freq else translate(RANKING_NAMES[view.ranking])
    names = [
        reading + " ✎" * (browser.statuses.get(entry) == EDITED)
        for entry, reading in zip(frame["entry"], frame["reading"], strict=True)
    ]
    tints = [colour(label, lexicon.labels)] * len(frame)
    figure = side_bars(names, frame["freq" if by_freq else "score"].tolist(), tints, axis)
    if point := parts.chart(figure, key, clickable=True):
        open_entry(frame["entry"][point[0]])


def term_map(browser: Browser, view: View, labels: list[str]) -> None:
    lexicon = browser.lexicon
    if not lexicon.freq.any():
        st.info(_("A word list has no frequencies to map. See Top entries or Chart."))
        return

    def drawn() -> Any:
        return term_map_chart(browser.term_map(view, labels), lexicon.labels, bool(lexicon.poles))

    if point := parts.chart(state.remember("map", (browser, view, labels, language()), drawn), "map", clickable=True):
        open_entry(point[0])
    st.caption(_("The view's leading and most frequent entries, up to 2,500. Click a point to open it; drag to zoom."))


def changed_meanings(browser: Browser, view: View) -> None:
    """For an adapted lexicon, the words that its own corpus uses otherwise than the starting lexicon had them."""
    lexicon = browser.lexicon
    words = browser.changed_words(view)
    if words.empty:
        st.info(
            _(
                "No word of this view has clearly changed from {start} to {corpus}. More texts would show more.",
                corpus=lexicon.source,
                start=lexicon.start_from,
            )
        )
        return
    st.caption(
        _(
            "Words whose meaning has changed from {start} to {corpus}, by more than chance. Largest change first.",
            corpus=lexicon.source,
            start=lexicon.start_from,
        )
    )
    is_new = words["change"] == "new"
    groups = {plain("Reversed or weakened"): words[~is_new], plain("New in this field"): words[is_new]}
    places = st.columns(2, gap="large")
    start = pager("entries-page", max(map(len, groups.values())), PAGE)
    headings = [plain("Entry"), plain("Seen"), plain("Weight before"), plain("Weight here")]
    for number, (title, frame) in enumerate(groups.items()):
        rows = [
            entry_row(row, browser.statuses, [f"{row['freq']:,}", _leaning(row["before"]), _leaning(row["after"])])
            for row in frame[start : start + PAGE].to_dict("records")
        ]
        with places[number]:
            count = plain_n("{count:,} entry", "{count:,} entries", count=len(frame))
            parts.draw(
                "table", f"changed-{number}", columns=headings, rows=rows, title=title, subtitle=count, colour=MUTED
            )


def _leaning(weight: float) -> str:
    return f"{marked(POS if weight > 0 else NEG)[0]} {signed(weight)}" if round(weight, 2) else signed(weight)
