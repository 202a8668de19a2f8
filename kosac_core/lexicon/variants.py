"""The other ways in which Kiwi tags or cuts a Korean word that a person typed.

Kiwi reads 훌륭해요 as 훌륭/XR 하/XSA in one sentence and 훌륭하/VA in the next. A counted lexicon has an entry for
each, but a typed word has one entry. So that entry also matches any run of tokens that spells the same word.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntFlag, auto
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..tokens.arrays import Layer, Tokens, ranges
from ..tokens.spelling import FINALS, split_entries

_BASE, _MODULUS = 0x9E3779B97F4A7C15, 2**64
_AS_FINALS = str.maketrans({letter: code for code, letter in FINALS.items()} | {" ": None})
_MOST_TYPED = 30_000  # a longer list was learned from a corpus, and has an entry for each reading of its phrases
_NEGATORS = ("안", "못")  # also the nouns "inside" and "nail"
_COLUMNS = [("key", np.uint64), ("entry", np.int32), ("inside", np.uint64), ("last", np.uint64), ("spaced", bool)]


class Kind(IntFlag):
    NOUN = auto()  # or any other word that does not inflect
    ROOT = auto()
    AFFIX = auto()  # or a number, a pronoun or a bound noun: what Kiwi makes of the pieces of an unknown word
    PREDICATE = auto()
    GRAMMAR = auto()
    SYMBOL = auto()


_TAGS = {
    Kind.NOUN: ("NNG", "NNP", "MAG", "IC", "SL", "SH", "UN"),
    Kind.ROOT: ("XR",),
    Kind.AFFIX: ("NNB", "NR", "NP", "MM", "MAJ", "XPN", "XSN", "XSM", "SN", "Z_"),
    Kind.PREDICATE: ("VV", "VA", "VX", "VCN", "XSV", "XSA"),
    Kind.GRAMMAR: ("J", "E", "VCP"),
}
_UNINFLECTED = Kind.NOUN | Kind.ROOT | Kind.AFFIX


def kind_of(token: str) -> Kind:
    tag = token.rpartition("/")[2]
    return next((kind for kind, tags in _TAGS.items() if tag.startswith(tags)), Kind.SYMBOL)


def _form(token: str) -> str:
    """Endings are folded to 어, so 좋아하/VV is folded too, to meet 좋/VA 어/EC 하/VX."""
    form = token.rpartition("/")[0]
    return form[:1] + form[1:].replace("아", "어") if kind_of(token) is Kind.PREDICATE else form


def _letters(form: str) -> str:
    """Syllables as their consonants and vowels, so that 나 and ㅅ spell 낫."""
    return unicodedata.normalize("NFD", form.lower().translate(_AS_FINALS))


def _prefix_keys(letters: str) -> list[int]:
    """A polynomial hash of each prefix, from the empty one. The key of two strings joined follows from their own."""
    return list(accumulate(map(ord, letters), lambda key, code: (key * _BASE + code) % _MODULUS, initial=0))


def _describe(vocabulary: np.ndarray) -> np.ndarray:
    """Per token: the key of its letters, the factor by which it shifts the key before it, and its kind."""
    spelled = [_letters(_form(token)) for token in vocabulary]
    rows = [
        (_prefix_keys(letters)[-1], pow(_BASE, len(letters), _MODULUS), kind_of(token))
        for letters, token in zip(spelled, vocabulary, strict=True)
    ]
    return np.array(rows, dtype=np.uint64).reshape(-1, 3)


def _makes_a_verb(vocabulary: np.ndarray) -> np.ndarray:
    return np.array([token.endswith(("/XSA", "/XSV")) or token == "하/VV" for token in vocabulary], dtype=bool)


def word_stops(tokens: Tokens, stop: np.ndarray) -> np.ndarray:
    """Each stop, moved past a suffix such as 하 or 스럽: 친절 and 친절하 are one use of one word."""
    suffix = np.append(tokens.per_token(_makes_a_verb), False)
    suffix[tokens.offsets] = False
    return stop + suffix[stop]


def _spellings(entry: list[str]) -> Iterator[tuple[str, Kind, Kind, bool]]:
    """Each way to write the entry: its syllables, the kinds allowed for any token and for the last, and whether a
    space may fall inside. The shorter a word, the likelier that another is spelled alike, and the less is allowed."""
    kinds = [kind_of(token) for token in entry]
    word = "".join(map(_form, entry))
    if (kinds[0] | kinds[-1]) & (Kind.GRAMMAR | Kind.SYMBOL):
        return
    if len(word) == 1:
        if kinds[0] is Kind.NOUN and word not in _NEGATORS:
            yield word, Kind.NOUN | Kind.ROOT, Kind.NOUN | Kind.ROOT, False
        return
    inside = _UNINFLECTED | Kind.PREDICATE
    if len(word) > 2:
        inside |= Kind.GRAMMAR | Kind.SYMBOL
    if kinds[-1] is Kind.PREDICATE:
        yield word, inside, Kind.PREDICATE, len(word) > 2 or len(entry) > 1 or word.endswith(("있", "없"))
        if word.endswith("하") and len(word) > 2:
            yield word[:-1], Kind.ROOT, Kind.ROOT, False
        return
    if len(word) > 2:
        yield word, inside, inside, True
    else:
        yield word, _UNINFLECTED, _UNINFLECTED, len(entry) > 1
    if _letters(word).endswith(_letters("ㅁ")):  # 알림 is also 알리/VV ㅁ/ETN
        yield word, Kind.PREDICATE | Kind.GRAMMAR, Kind.GRAMMAR, False
    yield word + "하", _UNINFLECTED | Kind.PREDICATE, Kind.PREDICATE, False


@dataclass(frozen=True, eq=False)
class Variants:
    """The spellings of the entries marked in `typed`.

    `prefixes` holds the key of every beginning of a spelling. Those that are complete at prefix p are the rows
    `offsets[p]:offsets[p + 1]` of `spellings`.
    """

    typed: np.ndarray
    prefixes: pd.Index
    spellings: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, entries: pa.Array, typed: np.ndarray) -> "Variants":
        if typed.sum() > _MOST_TYPED:
            typed = typed & ~pc.match_substring(entries, " ").to_numpy(zero_copy_only=False)
        rows, prefixes = [], []
        for row, entry in zip(
            np.flatnonzero(typed), split_entries(entries.filter(typed), "ko").to_pylist(), strict=True
        ):
            for word, inside, last, spaced in _spellings(entry):
                prefixes += _prefix_keys(_letters(word))[1:]
                rows.append((prefixes[-1], row, inside, last, spaced))
        spellings = np.array(sorted(rows), dtype=_COLUMNS)
        keys = np.unique(np.array(prefixes, dtype=np.uint64))
        index = pd.Index(keys)
        index.get_indexer(keys[:1])  # pandas fills the table on first use, which is not safe across threads
        return cls(typed, index, spellings, np.append(np.searchsorted(spellings["key"], keys), len(spellings)))

    def _find(self, tokens: Tokens, layer: Layer) -> np.ndarray:
        """Rows of start, stop and entry. Each run of tokens grows for as long as it begins some spelling."""
        keys, shifts, kinds = tokens.per_token(_describe).T
        goes_on, spaced = layer.fits(2), np.append(tokens.starts[1:] > tokens.ends[:-1], False)
        start = last = np.flatnonzero(kinds != Kind.GRAMMAR)
        key, inside, has_space = keys[start], kinds[start], np.zeros(len(start), dtype=bool)
        found = [np.empty((3, 0), dtype=int)]
        while len(start):
            prefix = self.prefixes.get_indexer(key)
            run = np.flatnonzero(prefix >= 0)
            first = self.offsets[prefix[run]]
            count = self.offsets[prefix[run] + 1] - first
            whole, spelling = np.repeat(run, count), self.spellings[ranges(first, count)]
            allowed = (inside[whole] & ~spelling["inside"] == 0) & (kinds[last[whole]] & spelling["last"] != 0)
            allowed &= spelling["spaced"] | ~has_space[whole]
            found.append(np.array([start[whole], last[whole] + 1, spelling["entry"]])[:, allowed])
            run = run[goes_on[last[run]]]
            start, has_space, last = start[run], has_space[run] | spaced[last[run]], last[run] + 1
            key, inside = key[run] * shifts[last] + keys[last], inside[run] | kinds[last]
        return np.concatenate(found, axis=1)

    def add_to(
        self, exact: tuple[np.ndarray, ...], tokens: Tokens, layer: Layer, pinned: np.ndarray | None = None
    ) -> tuple[np.ndarray, ...]:
        """The `exact` matches (start, stop and entry) with the variants among them, shortest first.

        One use of a word gets one typed entry: an edited one, or else the longest, or else the exact one. A variant
        also gives way to a counted entry, unless it was edited.
        """
        start, stop, entry = np.concatenate([exact, self._find(tokens, layer)], axis=1).astype(np.int32)
        is_exact, typed = np.arange(len(start)) < len(exact[0]), self.typed[entry]
        edited = np.zeros(len(start), dtype=bool) if pinned is None else pinned[entry]
        use = pd.Index(start.astype(np.int64) << 32 | word_stops(tokens, stop))
        rivals = np.flatnonzero(typed & (is_exact | edited | ~use.isin(use[~typed])))
        rivals = rivals[np.lexsort((~is_exact[rivals], -stop[rivals], ~edited[rivals]))]
        kept = np.concatenate([np.flatnonzero(~typed), rivals[~use[rivals].duplicated()]])
        kept = kept[np.lexsort((start[kept], (stop - start)[kept]))]
        return start[kept], stop[kept], entry[kept]
