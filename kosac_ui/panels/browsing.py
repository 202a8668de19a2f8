"""The parts of Browse."""

import threading
from typing import Any

import streamlit as st
from cachetools import LRUCache

from kosac_core import limits
from kosac_core.catalogue import LEXICONS
from kosac_core.lexicon.editing import set_by_edits
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.settings import CONTENT
from kosac_core.messages import N_

from .. import parts, state
from ..charts.basic import side_bars
from ..charts.terms import term_map as term_map_chart
from ..downloads import offer_table
from ..frame import explained
from ..highlights import page_of
from ..language import _, language, language_key, md, plain, translate
from ..palette import colour, marked, positive_first
from ..parts import Column, entry_table, open_entry
from ..services.browsing import RANKINGS, Browser, View
from ..services.sandbox import run_sql
from .settings import tag_select

_PAGE = 25
_RANKINGS = {
    "max.prop": (
        N_("max.prop"),
        N_("The share of an entry's uses that fall under its commonest label. Ties go to the more frequent."),
    ),
    "lower bound": (
        N_("Lower bound"),
        N_("The least that the share can plausibly be (95% Wilson bound), so rare entries sink."),
    ),
    "log-odds": (
        N_("Log-odds"),
        N_(
            "How far its odds under this label exceed the rest, in standard errors, with a Dirichlet prior. "
            "Fair to small labels."
        ),
    ),
    "G²": (
        N_("G²"),
        N_("How surely its use differs between this label and the rest (log-likelihood). Over 10.83 is p < 0.001."),
    ),
    "weight": (
        N_("Weight"),
        N_("What one match adds to a text's score: fitted, imported, or worked out from the counts."),
    ),
}


_browsers: LRUCache[Any, Browser] = LRUCache(60, getsizeof=lambda each: min(1 + len(each.lexicon) // 40_000, 30))
_browsers_lock = threading.Lock()


def browser_of(name: str, lexicon: Lexicon) -> Browser:
    """Everyone shares the browser of a built-in lexicon. That of a saved one gives way to its next version's."""
    key = name, name in LEXICONS or state.workspace().root
    with _browsers_lock:
        if key not in _browsers or _browsers[key].lexicon is not lexicon:
            _browsers[key] = Browser(lexicon)
        return _browsers[key]


def filters(browser: Browser, name: str) -> tuple[View, list[str]]:
    lexicon, opening = browser.lexicon, browser.opening
    kept: dict[str, Any] = {"persist_state": "session"}
    rankings = list(RANKINGS) if lexicon.freq.any() else ["weight"]
    titles = {ranking: translate(_RANKINGS[ranking][0]) for ranking in rankings}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = plain("Such as {example}", example="재미없다" if lexicon.language == "ko" else "boring")
        search = st.text_input(
            _("Search"), key="search", placeholder=hint, icon=":material/search:", max_chars=200, live="120ms", **kept
        )
        ranking = st.selectbox(
            _("Rank by"),
            rankings,
            rankings.index(opening.ranking),
            titles.__getitem__,
            language_key(f"rank-{name}"),
            width=170,
            **kept,
        )
        with st.popover(_("Filters"), icon=":material/filter_list:"):
            ngrams = st.pills(
                _("Length"),
                lexicon.lengths,
                selection_mode="multi",
                default=opening.ngrams if lexicon.lengths else None,
                key=f"lengths-{name}",
                **kept,
            )
            min_freq = st.number_input(_("Seen at least"), 0, None, opening.min_freq, key=f"freq-{name}", **kept)
            min_prop = st.slider(_("max.prop at least"), 0.0, 1.0, 0.0, 0.05, key=f"prop-{name}", **kept)
            tags = tag_select(opening.tags, f"tags-{name}") if lexicon.language == "ko" else []
            ordered = positive_first(lexicon.labels)
            labels = st.multiselect(
                _("Labels"), ordered, ordered[:6], placeholder=plain("Choose one"), key=f"labels-{name}", **kept
            )
            letters = bool(lexicon.keys.letters.any()) and st.toggle(
                _("Runs of letters in place of words"), key=f"letters-{name}", **kept
            )
        view = View(ranking, () if letters else tuple(ngrams), min_freq, min_prop, tuple(tags), search, letters)
        view = view.beyond(opening)
        offer_table(_("Download"), lambda: browser.whole_view(view, labels), "entries", disabled=not labels)
    applied = [
        _("{count:,} entries in all", count=len(lexicon)),
        view.ngrams and _("length {lengths}", lengths=", ".join(map(str, view.ngrams))),
        view.min_freq > 1 and _("seen {count:,} times or more", count=view.min_freq),
        view.min_prop and f"max.prop ≥ {view.min_prop:.2f}",
        view.tags and (_("content words") if set(view.tags) == set(CONTENT) else md(" ".join(view.tags))),
    ]
    st.caption(
        f"**{titles[ranking]}**: {translate(_RANKINGS[ranking][1])}  \n"
        + " · ".join(str(part) for part in applied if part)
    )
    return view, labels


def tables(browser: Browser, view: View, labels: list[str]) -> None:
    lexicon, key = browser.lexicon, f"entries-{hash(view)}"
    firsts = state.remember(
        "first-pages", (browser, view, labels), lambda: [browser.entries(view, label, _PAGE) for label in labels]
    )
    if not any(found for _top, found in firsts):
        st.info(_("No entry fits. Loosen the filters, or search for a shorter word."))
        return
    place = st.container()
    page = page_of(key, max(found for _top, found in firsts), _PAGE)
    columns: list[Column] = []
    if lexicon.freq.any():
        columns = [(plain("Seen"), lambda row: f"{row['freq']:,}"), ("max.prop", lambda row: f"{row['max.prop']:.1%}")]
    if view.ranking != "max.prop":
        columns.append((translate(_RANKINGS[view.ranking][0]), lambda row: f"{row['score']:,.2f}"))
    places = [column for _pair in labels[::2] for column in place.columns(2, gap="large")]
    for number, (label, (top, found)) in enumerate(zip(labels, firsts, strict=True)):
        frame = browser.entries(view, label, _PAGE, page.start)[0] if page.start else top
        bars = (frame["score"] / max([*top["score"], *frame["score"], 1e-9])).clip(0).tolist()
        title, subtitle = marked(label, lexicon.labels), plain("{count:,} entries", count=found)
        with places[number]:
            entry_table(
                f"entries-{number}",
                frame,
                columns,
                bars=bars,
                title=title,
                subtitle=subtitle,
                tint=colour(label, lexicon.labels),
                edited=set_by_edits(lexicon),
            )


def top_chart(browser: Browser, view: View, labels: list[str]) -> None:
    places = [column for _pair in labels[::2] for column in st.columns(2, gap="large")]
    for number, label in enumerate(labels):
        frame = browser.entries(view, label, 20)[0]
        by_freq = view.ranking == "max.prop"  # the top shares are all near 100%, and equal bars would show nothing
        axis = plain("Times seen") if by_freq else translate(_RANKINGS[view.ranking][0])
        tints = [colour(label, browser.lexicon.labels)] * len(frame)
        with places[number]:
            st.subheader(md(marked(label, browser.lexicon.labels)), anchor=False)
            names = frame["reading"].mask(frame["entry"].isin(set_by_edits(browser.lexicon)), frame["reading"] + " ✎")
            figure = side_bars(names.tolist(), frame["freq" if by_freq else "score"].tolist(), tints, axis)
            if point := parts.chart(figure, f"top-{number}", clickable=True):
                open_entry(frame["entry"][point[0]])


def term_map(browser: Browser, view: View, labels: list[str]) -> None:
    lexicon = browser.lexicon
    if not lexicon.freq.any():
        st.info(_("A word list has no frequencies to map. See Top entries or Chart."))
        return

    def drawn() -> Any:
        points = browser.term_map(view)
        return term_map_chart(points[points["label"].isin(labels)], lexicon.labels, bool(lexicon.poles))

    if point := parts.chart(state.remember("map", (browser, view, labels, language()), drawn), "map", clickable=True):
        open_entry(point[0])
    st.caption(
        _("The view's most frequent and most telling entries, up to 2,500. Click a point to open it; drag to zoom.")
    )


def sql_box(browser: Browser, view: View, label: str) -> None:
    with st.form("sql", border=False):
        sql = st.text_area(
            _("The query behind this view. Edit it and run it."), browser.sql(view, label, _PAGE), height=280
        )
        asked = st.form_submit_button(_("Run"), type="primary", icon=":material/play_arrow:")
    st.caption(
        _(
            "One read-only SELECT on the table lexicon, for up to {seconds} seconds and {rows:,} rows. Columns: "
            "{columns}.",
            seconds=limits.SQL_SECONDS,
            rows=limits.SQL_ROWS,
            columns=", ".join(browser.table.column_names),
        )
    )
    if asked:
        with explained():
            result, cut = run_sql(browser.table, sql)
            st.dataframe(result, hide_index=True)
            st.caption(
                _("Only the first {rows:,} rows are shown.", rows=len(result))
                if cut
                else _("{rows:,} rows.", rows=len(result))
            )
            offer_table(_("Download the result"), lambda: result, "query")
