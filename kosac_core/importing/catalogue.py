"""Lexicons and corpora that have a name of their own: bundled, downloaded, or composed from those."""

import threading
from dataclasses import replace
from pathlib import Path

from cachetools import cached

from ..corpus import Corpus
from ..disk import BUNDLED
from ..lexicon.combining import blend
from ..lexicon.model import Lexicon
from ..messages import KosacError
from ..reading import read_corpus
from .downloads import fetch, public_files
from .lexicons import import_lexicon

FEATURES = ("polarity", "intensity", "expressive-type", "nested-order", "subjectivity-polarity", "subjectivity-type")
KOSAC_SHARE = 0.15
KOSAC_TEMPERATURE = 3.0  # most entries were seen once, and that one use is counted again at each of three lengths
_BUNDLED_LEXICONS = {"reviews": "reviews.parquet", "english": "english-words.tsv"}
_BUNDLED_CORPORA = {"sample-ko": "sample-ko.tsv", "sample-en": "sample-en.tsv"}
LEXICONS = (
    *_BUNDLED_LEXICONS,
    "polarity-blend",
    *(n for n, item in public_files().items() if item.content == "lexicon"),
)
CORPORA = (*_BUNDLED_CORPORA, *(name for name, item in public_files().items() if item.content == "corpus"))


@cached({}, condition=threading.Condition())
def named_lexicon(name: str) -> Lexicon:
    """The process's one copy. Threads that want it at the same time wait for one of them to load it."""
    if name in _BUNDLED_LEXICONS:
        return import_lexicon(BUNDLED / _BUNDLED_LEXICONS[name]).lexicon
    if name == "polarity-blend":
        return blend(named_lexicon("polarity"), named_lexicon("reviews"), KOSAC_SHARE)
    temperature = KOSAC_TEMPERATURE if name in FEATURES else 1.0
    return replace(import_lexicon(fetch(name)).lexicon, credit=public_files()[name].credit, temperature=temperature)


@cached({}, condition=threading.Condition())
def named_corpus(name: str) -> Corpus:
    return replace(read_corpus(corpus_file(name)), name=name)


def corpus_file(name: str) -> Path:
    return BUNDLED / _BUNDLED_CORPORA[name] if name in _BUNDLED_CORPORA else fetch(name)


def files_needed(name: str) -> list[str]:
    """The downloads that a named lexicon or corpus is made from."""
    return ["polarity"] if name == "polarity-blend" else [name] if name in public_files() else []


def load_lexicon(source: str | Path | Lexicon) -> Lexicon:
    """A lexicon by name, or from a file in any format that can be imported."""
    if isinstance(source, Lexicon):
        return source
    if isinstance(source, str) and source in LEXICONS:
        return named_lexicon(source)
    if not Path(source).is_file():
        raise KosacError(
            "There is no lexicon or file called {name}. The named lexicons are {names}.",
            name=Path(source).name,
            names=", ".join(LEXICONS),
        )
    return import_lexicon(source).lexicon
