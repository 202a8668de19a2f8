"""The quotes behind a figure, and the clickable figures that lead to them.

A pick is a dict of filters that JSON can hold. It narrows the page's own filters.
"""

import datetime
from typing import Any

import numpy as np
import streamlit as st

from kosac_core.formats import table_bytes

from ... import parts, state
from ...charts.topics import mention_kinds
from ...downloads import offer
from ...drafts import open_in_analyze
from ...highlights import highlighted_reviews
from ...language import _, md, n_, plain
from ...palette import colour, marked
from ...services.study import Selection
from ...services.topic_tables import first_quotes, mentions_table, quotes, rows_table
from ...topic_wording import describe, quote_source

Pick = dict[str, Any]
_PAGE = 6
_MOST_QUOTES = 300
# The quotes stay in view while a long table beside them scrolls.
_STYLE = """<style>.st-key-quotes { scroll-margin-top: 4.5rem; }
@media (min-width: 641px) { [data-testid="stColumn"]:has(.st-key-quotes) {
  position: sticky; top: 4rem; align-self: flex-start; max-height: calc(100vh - 4.5rem); overflow-y: auto;
} }</style>"""


def as_pick(filters: dict[str, Any]) -> Pick:
    return {
        name: str(value) if isinstance(value, datetime.date) else list(value) if isinstance(value, tuple) else value
        for name, value in filters.items()
    }


def as_filters(pick: Pick) -> dict[str, Any]:
    filters = {name: tuple(value) if isinstance(value, list) else value for name, value in pick.items()}
    return filters | {name: datetime.date.fromisoformat(pick[name]) for name in ("since", "until") if name in pick}


class Reader:
    """What is being read in one section. A pick is forgotten when the filters or the file change."""

    def __init__(self, selection: Selection, section: str) -> None:
        self.selection = selection
        self._owner = section, selection.filters, selection.study.scored.table.name, selection.study.columns
        owner, pick = st.session_state.get("score-pick", (None, None))
        gone = pick and pick.get("topic") and pick["topic"] not in selection.study.topics.words
        self.pick: Pick | None = pick if owner == self._owner and not gone else None

    def start_with(self, pick: Pick) -> None:
        self.pick = pick if self.pick is None else self.pick

    def choose(self, pick: Pick) -> None:
        st.session_state["score-pick"] = self._owner, pick

    def cell(self, text: str, pick: Pick | None, **more: Any) -> dict[str, Any]:
        return {"text": text, "pick": pick, "chosen": pick is not None and pick == self.pick, **more}

    def draw(self, part: str, key: str, **data: Any) -> None:
        if isinstance(pick := parts.draw(part, f"score-{key}", script="topics", **data).get("pick"), dict):
            self.choose(pick)
            st.rerun()

    def _narrowed(self, key: str, pick: Pick) -> Selection:
        signature = state.Same(self.selection), pick
        return state.remember(f"score-{key}", signature, lambda: self.selection.narrowed(**as_filters(pick)))

    def show(self) -> None:
        """The quotes of a topic, or without one the texts themselves."""
        if self.pick is None:
            return
        chosen = self._narrowed("read", self.pick)
        title = describe(chosen.filters, chosen.study) or plain("All texts")
        with st.container(key="quotes", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{md(title)}**", width="stretch")
                self._download(chosen, title)
            if chosen.filters.topic:
                self._mentions(chosen, self.pick)
            else:
                rows, scored = np.flatnonzero(chosen.rows), chosen.study.scored
                st.caption(n_("{count:,} text", "{count:,} texts", count=len(rows)))
                highlighted_reviews("scored-texts", scored.scorer, scored.tokens, rows, str(hash(chosen.filters)))
            st.html(_STYLE)

    def _download(self, chosen: Selection, title: str) -> None:
        table = mentions_table if chosen.filters.topic else rows_table
        name = f"{chosen.study.scored.table.name} {title[:60]}"
        offer(
            _("Download these"), lambda: table_bytes(table(chosen, typed=False), ".csv"), name, ".csv", type="tertiary"
        )

    def _mentions(self, chosen: Selection, pick: Pick) -> None:
        topic, verdict, said = chosen.filters.topic or "", chosen.filters.verdict, chosen.filters.said
        unsaid = {name: value for name, value in pick.items() if name != "said"}
        counts = self._narrowed("verdicts", {**unsaid, "verdict": None}).summary.iloc[0]
        kinds = [
            self.cell(title, {**unsaid, "verdict": kind}, aside=f"{counts[column]:,}", colour=colour(kind))
            | {"chosen": kind == verdict}
            for kind, (column, title) in mention_kinds().items()
        ]
        self.draw("chips", "kinds", rows=kinds)
        topics = self._narrowed("pairs", unsaid).topics
        pairs = [
            self.cell(f"{topic} + {word}", unsaid if word == said else {**unsaid, "said": word}, aside=f"{count:,}")
            | {"chosen": word == said, "colour": colour(verdict)}
            for word, count in state.remember(
                "score-said", state.Same(topics), lambda: topics.pairs(topic, most=6)
            ).items()
        ]
        if pairs:
            self.draw("chips", "pairs", rows=pairs)
        self._quotes(chosen)

    def _quotes(self, chosen: Selection) -> None:
        key = f"score-quoted-{hash(chosen.filters)}"
        most = st.session_state.get(key, _PAGE)
        listed = state.remember("score-quotes", (state.Same(chosen), most), lambda: quotes(chosen, most + 1))
        shown = listed[:most] if key in st.session_state else first_quotes(listed, most)
        rows = [
            {
                **{part: getattr(quote, part) for part in ("before", "clause", "after")},
                "colour": colour(quote.verdict),
                "sign": marked(quote.verdict)[0],
                "source": quote_source(quote),
            }
            for quote in shown
        ]
        picked = parts.draw("quotes", "score-quotes", script="topics", rows=rows, open=plain("Open in Analyze"))
        if picked.get("row") in range(len(rows)):
            open_in_analyze(chosen.study.scored.tokens.text(shown[picked["row"]].row))
        with st.container(horizontal=True, vertical_alignment="center"):
            said = _(
                "{shown:,} of {total:,}: the most typical first, without near-repeats.",
                shown=len(rows),
                total=len(chosen.topics.found),
            )
            st.caption(said if rows else _("There are no texts here."), width="stretch")
            if len(shown) < min(len(listed), _MOST_QUOTES):
                st.button(_("Show more"), on_click=st.session_state.update, args=({key: len(shown) + 2 * _PAGE},))
