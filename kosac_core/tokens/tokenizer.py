"""The one analyser: Kiwi for Korean, a word pattern for English."""

import hashlib
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..messages import KosacError
from ..text import normalise
from .arrays import Tokens
from .quick import by_word
from .spelling import fold

_REVISION = 1  # raise it with any change to the tokens, so that no cache is reused
_ENGLISH = re.compile(
    r"(?<!\w)(?:>?[:;=]['^o-]?[()\[\]dpo/\\|*$@3]+|[()][-']?[:;=]|</?3|\^_*\^|-_+-)(?!\w)"
    r"|[^\W_]+(?:['’][^\W_]+)*"
    r"|[\U0001f300-\U0001faff\u2600-\u27bf]",
    re.IGNORECASE,
)
_SLANG = ("노잼", "꿀잼")  # Kiwi would cut both to 잼, and they are opposites
_FORM, _START, _END = attrgetter("tagged_form"), attrgetter("start"), attrgetter("end")
_loading = threading.Lock()
_fold = lru_cache(maxsize=200_000)(fold)


def _load_kiwi(words: tuple[str, ...]) -> Any:
    from kiwipiepy import Kiwi

    # A spare worker keeps the cores busy while results are collected. Multi-word names would double the loading time
    # for 0.25% of tokens.
    kiwi = Kiwi(num_workers=(os.cpu_count() or 1) + 1, load_multi_dict=False)
    for word in _SLANG:
        kiwi.add_user_word(word, "NNG")
    for word in words:
        kiwi.add_user_word(word, "NNP", 5.0)
    kiwi.tokenize("가")  # Kiwi finishes loading on first use
    return kiwi


_plain_kiwi = lru_cache(maxsize=1)(_load_kiwi)
_custom_kiwi = lru_cache(maxsize=2)(_load_kiwi)  # each holds about 0.4 GB
_loading_custom = threading.Lock()


def kiwi(words: tuple[str, ...] = ()) -> Any:
    """The process's shared Kiwi for this user dictionary."""
    with _loading_custom if words else _loading:
        return (_custom_kiwi if words else _plain_kiwi)(words)


@dataclass(frozen=True)
class Tokenizer:
    """How a lexicon's texts were tokenised, and so how any text must be tokenised to match it.

    `quick` analyses each distinct space-separated word once, out of context. `words` is the user's dictionary.
    """

    language: str = "ko"
    quick: bool = False
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.language not in ("ko", "en"):
            raise KosacError("The language must be ko or en, not {language}.", language=self.language)
        words = (" ".join(normalise(word).split()) for word in self.words)
        object.__setattr__(self, "words", tuple(dict.fromkeys(filter(None, words))))

    @property
    def signature(self) -> str:
        engine = (version("kiwipiepy"), version("kiwipiepy_model")) if self.language == "ko" else ()
        return hashlib.sha256(repr((_REVISION, engine, self)).encode()).hexdigest()[:16]

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """Tokenise normalised texts."""
        return next(self.stream([pa.array(texts, pa.large_string())]))

    def stream(self, batches: Sequence[pa.LargeStringArray]) -> Iterator[Tokens]:
        """Tokenise batch after batch, keeping Kiwi's threads busy in between."""
        if self.language == "en":
            return map(_english, batches)
        return by_word(batches, self._in_context) if self.quick else self._in_context(batches)

    def _in_context(self, batches: Sequence[pa.LargeStringArray]) -> Iterator[Tokens]:
        engine = kiwi(self.words)
        texts = chain.from_iterable(batch.to_pylist() for batch in batches)
        # A few texts are analysed in this thread, so that they never wait behind another user's corpus.
        results = map(engine.tokenize, texts) if sum(map(len, batches)) < 40 else iter(engine.tokenize(texts))
        for batch in batches:
            yield _korean(batch, islice(results, len(batch)))


def _korean(texts: pa.LargeStringArray, results: Iterable[list[Any]]) -> Tokens:
    forms: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    lengths = []
    for morphemes in results:
        forms.extend(map(_FORM, morphemes))
        starts.extend(map(_START, morphemes))
        ends.extend(map(_END, morphemes))
        lengths.append(len(morphemes))
    raw = Tokens.from_lists(texts, forms, starts, ends, lengths)
    ids, vocabulary = pd.factorize(np.array([_fold(token) for token in raw.vocabulary], dtype=object))
    return replace(raw, vocabulary=vocabulary, ids=ids.astype(np.int32)[raw.ids])


def _english(texts: pa.LargeStringArray) -> Tokens:
    found = [list(_ENGLISH.finditer(text)) for text in texts.to_pylist()]
    words = list(chain.from_iterable(found))
    forms = [word[0].lower().replace("’", "'") for word in words]
    spans = [word.start() for word in words], [word.end() for word in words]
    return Tokens.from_lists(texts, forms, *spans, [len(text) for text in found])
