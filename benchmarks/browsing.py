"""Time Browse on NSMC's lexicon and on one twenty times its size: `python -m benchmarks.browsing`."""

import statistics
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core import Lexicon, build_lexicon, read_corpus
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.tokens.cache import tokenize_corpus
from kosac_ui.services.browsing import Browser, View
from kosac_ui.services.evidence import Texts, concordance, examples_of, similar_entries

from .common import TRAIN, row


def _report(name: str, *laps: Callable[[], object]) -> None:
    seconds = []
    for lap in laps:
        began = time.perf_counter()
        lap()
        seconds.append(time.perf_counter() - began)
    row(name, f"{1000 * statistics.median(seconds):.1f} ms")


def _enlarged(lexicon: Lexicon, times: int) -> Lexicon:
    """Each further copy has a made-up word before every entry."""
    copies = [pc.binary_join_element_wise(f"x{number}/SL", lexicon.entries, " ") for number in range(1, times)]
    repeated = lexicon.take(np.tile(np.arange(len(lexicon)), times))
    return replace(repeated, entries=pa.concat_arrays([lexicon.entries, *copies]), known_keys=None)


def _first_page(lexicon: Lexicon, view: View | None = None, search: str = "") -> Callable[[], object]:
    """With a new `Browser`, so that no view is cached."""

    def lap() -> object:
        browser = Browser(lexicon)
        return browser.entries(view or browser.defaults(search), "NEG", 25)

    return lap


def _views(lexicon: Lexicon) -> None:
    size, browser = f"{len(lexicon):,} entries", Browser(lexicon)
    _report(f"{size}: a new view", *[_first_page(lexicon)] * 5)
    _report(f"{size}: another page of it", *[lambda: browser.entries(browser.opening, "NEG", 25, 25)] * 5)
    _report(f"{size}: no filter, by log-odds", *[_first_page(lexicon, View("log-odds"))] * 5)
    _report(f"{size}: a search", *(_first_page(lexicon, search=word) for word in ("재미없다", "배우", "이")))
    versions = [with_edits(lexicon, [Edit("set", ("최고/NNG",), "NEG", strength)]) for strength in (1, 2, 3)]
    _report(f"{size}: the view after an edit", *map(_first_page, versions))


def main() -> None:
    corpus = read_corpus(TRAIN)
    lexicon, texts = build_lexicon(corpus), Texts.of("nsmc", tokenize_corpus(corpus))
    page = Browser(lexicon).entries(View("impact", (1,)), "NEG", 25)[0]["entry"].tolist()
    _report("Concordance of 영화", *[lambda: concordance(lexicon, texts, "영화/NNG")] * 5)
    _report("Examples for 25 entries", *[lambda: examples_of(lexicon, texts, page)] * 5)
    _report("Similar words", *[lambda: similar_entries(lexicon, "훌륭하/VA")] * 5)
    _views(lexicon)
    _views(_enlarged(lexicon, 20))


if __name__ == "__main__":
    main()
