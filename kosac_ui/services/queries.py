"""A view of Browse as SQL: the table that a person's query reads, and the query to start from."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core.lexicon import tag_pattern
from kosac_core.tokens import CHAR_TAG

from .browsing import Browser, View
from .curating import EDITED, STOPPED
from .rankings import EVEN, RANKINGS, LabelEntries, listed_under
from .words import common_words

_VIEW_COLUMNS = ("weight", "listed_under", "score", "is_common", "edit_status", "found")


def column_names(browser: Browser) -> list[str]:
    own = browser.lexicon.take(np.arange(0)).to_frame().columns
    return list(dict.fromkeys([*own, *_VIEW_COLUMNS]))


def query_table(browser: Browser, view: View) -> pa.Table:
    """The whole lexicon. `listed_under` and `score` follow the view's ranking, and `found` its search."""
    lexicon, statuses = browser.lexicon, browser.statuses
    rows, scores = np.arange(len(lexicon)), np.zeros(len(lexicon))
    columns = listed_under(lexicon, browser.totals, rows, view.ranking)
    for column in range(len(lexicon.labels)):
        entries = LabelEntries(lexicon, browser.totals, rows[columns == column], column)
        scores[entries.rows] = RANKINGS[view.ranking](entries)
    decided = pc.index_in(lexicon.entries, pa.array(list(statuses), pa.string())).fill_null(len(statuses))
    added = (
        lexicon.weight,
        pa.array([*lexicon.labels, ""]).take(np.where(columns == EVEN, len(lexicon.labels), columns)),
        scores,
        pc.is_in(lexicon.entries, common_words(lexicon)),
        pa.array([*statuses.values(), ""]).take(decided),
        np.isin(rows, browser.search(view.search)[0] if view.search else rows),
    )
    return pa.table(dict(lexicon.to_frame().items()) | dict(zip(_VIEW_COLUMNS, added, strict=True)))


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def starting_query(browser: Browser, view: View, label: str, limit: int) -> str:
    """The query that lists the view's entries under this label, each form of a word on its own row."""
    words, statuses = not view.letters, browser.statuses.values()
    or_edited = f" OR edit_status = '{EDITED}'" if EDITED in statuses else ""
    conditions = {
        f"listed_under = {_literal(label)}": True,
        "found": view.search,
        f"{'NOT ' * words}ends_with(entry, '{CHAR_TAG}')": browser.lexicon.keys.letters.any(),
        f"ngram IN ({', '.join(map(str, view.ngrams))})": words and view.ngrams,
        f"(freq >= {view.min_freq}{or_edited})": view.min_freq,
        f'"max.prop" >= {view.min_prop}': view.min_prop,
        f"regexp_matches(entry, {_literal(tag_pattern(view.tags))})": words and view.tags,
        "NOT is_common": view.hide_common,
        f"edit_status {'<>' if view.checked else '='} ''": view.checked is not None,
        f"edit_status <> '{STOPPED}'": STOPPED in statuses and not view.search,
    }
    where = "\n  AND ".join(condition for condition, applies in conditions.items() if applies)
    return f"SELECT *\nFROM lexicon\nWHERE {where}\nORDER BY score DESC, freq DESC, entry\nLIMIT {limit}"
