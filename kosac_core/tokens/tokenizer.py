"""The one tokenizer: Kiwi for Korean, a word pattern for English."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from itertools import chain, islice
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools import cached

from ..messages import KosacError
from ..text import normalise
from .arrays import Tokens
from .clauses import split_clauses
from .quick import by_word
from .spelling import NEGATING_PREFIXES, fold

_REVISION = 2  # raise it with any change to the tokens or clauses, so that no cache is reused
_ENGLISH = re.compile(
    r"(?<!\w)(?:>?[:;=]['^o-]?[()\[\]dpo/\\|*$@3]+|[()][-']?[:;=]|</?3|\^_*\^|-_+-)(?!\w)"
    r"|[^\W_]+(?:['’][^\W_]+)*"
    r"|[\U0001f300-\U0001faff\u2600-\u27bf\u2b50]",
    re.IGNORECASE,
)
_SLANG = ("노잼", "꿀잼")  # Kiwi would cut both to 잼, and they are opposites
_FORM, _START, _END = attrgetter("tagged_form"), attrgetter("start"), attrgetter("end")
_fold = lru_cache(maxsize=200_000)(fold)


@cached({}, condition=threading.Condition())
def kiwi() -> Any:
    """The process's one Kiwi."""
    from kiwipiepy import Kiwi

    # A spare worker keeps the cores busy while results are collected. Multi-word names would double the loading time
    # for 0.25% of tokens, and the default cutoff of 8 would take a fifth longer for 0.3% of them.
    engine = Kiwi(num_workers=(os.cpu_count() or 1) + 1, load_multi_dict=False)
    engine.global_config.cutoff_threshold = 5
    for word in _SLANG:
        engine.add_user_word(word, "NNG")
    engine.tokenize("가")  # Kiwi finishes loading on first use
    return engine


@dataclass(frozen=True)
class Tokenizer:
    """How a lexicon's texts were tokenised, and so how any text must be tokenised to match it.

    quick           analyse each distinct space-separated word once, out of context
    words           the user's dictionary: names that stay in one piece
    split_prefixes  leave 불친절 as 불 and 친절, for the lexicons whose entries have it so
    """

    language: str = "ko"
    quick: bool = False
    words: tuple[str, ...] = ()
    split_prefixes: bool = False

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
            parts: Iterator[Tokens] = map(_english, batches)
        else:
            parts = by_word(batches, self._in_context) if self.quick else self._in_context(batches)
        return (split_clauses(part, self.language) for part in parts)

    def _in_context(self, batches: Sequence[pa.LargeStringArray]) -> Iterator[Tokens]:
        names = _name_finder(self.words) if self.words else None
        texts = chain.from_iterable(batch.to_pylist() for batch in batches)
        if sum(map(len, batches)) < 40:  # in this thread, so that a few texts never wait behind another user's corpus
            results = (kiwi().tokenize(text, pretokenized=names) for text in texts)
        else:
            results = iter(kiwi().tokenize(texts, pretokenized=names))
        for batch in batches:
            tokens = _korean(batch, islice(results, len(batch)))
            yield tokens if self.split_prefixes else _join_prefixes(tokens)


def _name_finder(words: Sequence[str]) -> Callable[[str], list[tuple[int, int, str]]]:
    """Marks the user's names for Kiwi, which then needs no reloading. A short name must begin a word."""
    longest_first = sorted(words, key=len, reverse=True)
    pattern = re.compile("|".join(("" if len(word) > 2 else r"(?<!\w)") + re.escape(word) for word in longest_first))
    return lambda text: [(*found.span(), "NNP") for found in pattern.finditer(text)]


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
    return Tokens.unsplit(texts, vocabulary, ids[raw.ids], raw.starts, raw.ends, raw.offsets)


def _join_prefixes(tokens: Tokens) -> Tokens:
    """Make one token of a negating prefix and its stem: 불친절 is no use of 친절."""
    vocabulary = pd.Index(tokens.vocabulary, dtype=object)
    candidates = np.flatnonzero(vocabulary.isin(NEGATING_PREFIXES)[tokens.ids] & tokens.words.fits(2))
    joined = {}
    for at in candidates.tolist():
        prefix, stem = tokens.vocabulary[tokens.ids[at : at + 2]]
        attached = tokens.ends[at] == tokens.starts[at + 1] and stem.endswith(("/NNG", "/XR"))
        if at - 1 not in joined and (attached or prefix.endswith("/XPN")):
            joined[at] = prefix.partition("/")[0] + stem
    if not joined:
        return tokens
    prefixes = np.array(list(joined))
    new_ids, words = pd.factorize(np.array([*tokens.vocabulary, *joined.values()], dtype=object))
    ids, starts = tokens.ids.copy(), tokens.starts.copy()
    ids[prefixes + 1], starts[prefixes + 1] = new_ids[len(vocabulary) :], starts[prefixes]
    ids, starts, ends = (np.delete(column, prefixes) for column in (ids, starts, tokens.ends))
    offsets = tokens.offsets - np.searchsorted(prefixes, tokens.offsets)
    return Tokens.unsplit(tokens.texts, words, ids, starts, ends, offsets)


def _english(texts: pa.LargeStringArray) -> Tokens:
    found = [list(_ENGLISH.finditer(text)) for text in texts.to_pylist()]
    words = list(chain.from_iterable(found))
    forms = [word[0].lower().replace("’", "'") for word in words]
    spans = [word.start() for word in words], [word.end() for word in words]
    return Tokens.from_lists(texts, forms, *spans, [len(text) for text in found])
