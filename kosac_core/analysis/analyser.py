"""The one analyser: Kiwi for Korean, a word pattern for English."""

import hashlib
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

from ..messages import KosacError
from ..text import normalise
from .spelling import fold
from .tokens import Tokens, offsets_of, ranges

_REVISION = 1  # raise it with any change to the tokens, so that no cache is reused
_ENGLISH = re.compile(
    r"(?<!\w)(?:>?[:;=]['^o-]?[()\[\]dpo/\\|*$@3]+|[()][-']?[:;=]|</?3|\^_*\^|-_+-)(?!\w)"
    r"|[^\W_]+(?:['’][^\W_]+)*"
    r"|[\U0001f300-\U0001faff\u2600-\u27bf]",
    re.IGNORECASE,
)
_SLANG = ("노잼", "꿀잼")  # Kiwi would cut both to 잼, and they are opposites
_WORD = re.compile(r"\S+")
_FORM, _START, _END = attrgetter("tagged_form"), attrgetter("start"), attrgetter("end")
_loading = threading.Lock()
_fold = lru_cache(maxsize=200_000)(fold)


def _load_kiwi(words: tuple[str, ...]) -> Any:
    from kiwipiepy import Kiwi

    kiwi = Kiwi(num_workers=-1, load_multi_dict=False)  # multi-word names double the loading time for 0.25% of tokens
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
class Analyser:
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
        return next(self.stream([texts]))

    def stream(self, batches: Sequence[Sequence[str]]) -> Iterator[Tokens]:
        """Tokenise batch after batch, keeping Kiwi's threads busy in between."""
        if self.language == "en":
            return map(_english, batches)
        return self._by_word(batches) if self.quick else self._in_context(batches)

    def _in_context(self, batches: Sequence[Sequence[str]]) -> Iterator[Tokens]:
        engine = kiwi(self.words)
        texts = chain.from_iterable(batches)
        # A few texts are analysed in this thread, so that they never wait behind another user's corpus.
        results = map(engine.tokenize, texts) if sum(map(len, batches)) < 40 else iter(engine.tokenize(texts))
        for batch in batches:
            yield _korean(batch, islice(results, len(batch)))

    def _by_word(self, batches: Sequence[Sequence[str]]) -> Iterator[Tokens]:
        numbers: dict[str, int] = {}
        uses, news = [], []
        for batch in batches:
            known = len(numbers)
            words = _WORD.findall(" ".join(batch))
            uses.append(np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int32))
            news.append(list(islice(reversed(numbers), len(numbers) - known))[::-1])
        del numbers
        analysed = _Words()
        for batch, used, new in zip(batches, uses, self._in_context(news), strict=True):
            analysed.add(new)
            yield analysed.spell(batch, used)


class _Words:
    """The analysed distinct words of quick analysis, from which texts are put together."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.table = np.empty((0, 3), dtype=np.int32)  # token, start, end
        self.offsets = np.zeros(1, dtype=np.int64)

    def add(self, words: Tokens) -> None:
        ids = np.array([self.numbers.setdefault(token, len(self.numbers)) for token in words.vocabulary], np.int32)
        self.table = np.concatenate([self.table, np.column_stack([ids[words.ids], words.starts, words.ends])])
        self.offsets = np.concatenate([self.offsets, self.offsets[-1] + words.offsets[1:]])

    def spell(self, texts: Sequence[str], used: np.ndarray) -> Tokens:
        places = [[word.start() for word in _WORD.finditer(text)] for text in texts]
        lengths = self.offsets[used + 1] - self.offsets[used]
        ids, starts, ends = self.table[ranges(self.offsets[used], lengths)].T
        shift = np.repeat(np.fromiter(chain.from_iterable(places), np.int32), lengths)
        ids, present = pd.factorize(ids)
        vocabulary = np.array(list(self.numbers), dtype=object)[present]
        offsets = offsets_of(lengths)[offsets_of([len(words) for words in places])]
        spans = starts + shift, ends + shift
        return Tokens(np.array(texts, dtype=object), vocabulary, ids.astype(np.int32), *spans, offsets)


def _korean(texts: Sequence[str], results: Iterable[list[Any]]) -> Tokens:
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


def _english(texts: Sequence[str]) -> Tokens:
    found = [list(_ENGLISH.finditer(text)) for text in texts]
    words = list(chain.from_iterable(found))
    forms = [word[0].lower().replace("’", "'") for word in words]
    spans = [word.start() for word in words], [word.end() for word in words]
    return Tokens.from_lists(texts, forms, *spans, [len(text) for text in found])
