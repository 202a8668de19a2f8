"""What part each token can play in an opinion, and where a topic's words occur, with their compounds and plurals."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..disk import BUNDLED
from ..importing.catalogue import named_lexicon
from ..tokens.arrays import Tokens


class Role(IntEnum):
    OTHER = 0
    NOUN = auto()
    NAME = auto()
    SUFFIX = auto()
    OPINION = auto()  # a noun or adverb that is a verdict: 최고, 별로
    ADJECTIVE = auto()
    VERB = auto()
    LIGHT_VERB = auto()  # says nothing unless it is negated: 되다, 오다
    MAKES_ADJECTIVE = auto()  # the 하 of 친절하다
    MAKES_VERB = auto()
    SUBJECT = auto()  # comes after a subject: 이, 은, 도; is, was
    ADVERB = auto()
    NEGATOR = auto()
    DETERMINER = auto()  # comes before a noun: the ㄴ of 빠른; the, my


_TAGS = {
    Role.NOUN: "NNG",
    Role.NAME: "NNP SL",
    Role.SUFFIX: "XSN",
    Role.ADJECTIVE: "VA XR",
    Role.VERB: "VV",
    Role.MAKES_ADJECTIVE: "XSA",
    Role.MAKES_VERB: "XSV",
    Role.SUBJECT: "JKS JX",
    Role.ADVERB: "MAG",
    Role.DETERMINER: "ETM",
}
_TOKENS = {
    Role.NEGATOR: "안/MAG 못/MAG 않/VX 못하/VX not never no hardly isn't wasn't aren't weren't doesn't didn't won't",
    Role.SUBJECT: "is was are were seems seemed feels felt looks looked keeps kept",
    Role.DETERMINER: "the a an my our their its your this",
}
_ROLE_OF_TAG = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_ROLE_OF_TOKEN = {token: role for role, tokens in _TOKENS.items() for token in tokens.split()}
_TAGGED = re.compile(r"(.+)/([A-Z][A-Z_]*)", re.DOTALL)
_HANGUL = re.compile("[가-힣]+")
_PREDICATES = ("VA", "VV", "VX", "XSA", "XSV")
_PLURAL = re.compile(r"(?<=\w\w)(?:'s|(?<=[sx])es|(?<=[cs]h)es|(?<![su])s)$")
# What may follow a word in a single token that still names the same thing: 맛있다, 배송비, 가격대.
_DERIVED = re.compile("(?:있|없|하|되|나|스럽)다|[비료값대원감력성량률님]")
_MOST_TOKENS = 6


@cache
def word_lists(language: str, kind: str) -> list[list[str]]:
    """The bundled rows of general words of one kind. In a `topic` row, `!` marks a word that is itself an opinion."""
    table = pd.read_csv(BUNDLED / "topic-words.tsv", sep="\t")
    return [words.split(", ") for words in table["words"][(table["language"] == language) & (table["kind"] == kind)]]


@cache
def listed(language: str, kind: str) -> frozenset[str]:
    return frozenset(spelling(word) for words in word_lists(language, kind) for word in words)


@cache
def opinion_words(language: str) -> frozenset[str]:
    """The words that name a topic and judge it at once, though no tag says so: 오류, 불량, overpriced."""
    return frozenset(spelling(word) for words in word_lists(language, "topic") for word in words if word.endswith("!"))


def spelling(word: str) -> str:
    """A typed word as it is compared: in lower case, without spaces, and in the singular."""
    return "".join(
        _PLURAL.sub("", re.sub(r"(?<=\w\w)ies?$", "y", part)) for part in re.findall(r"[\w']+", word.lower())
    )


def spellings(vocabulary: np.ndarray) -> np.ndarray:
    """Each token as it would be typed. Particles and endings are never part of a word."""

    def typed(token: str) -> str:
        form, tag = found.groups() if (found := _TAGGED.fullmatch(token)) else (token, "")
        return "" if tag.startswith(("J", "E", "VCP")) else form + "다" if tag in _PREDICATES else spelling(form)

    return np.array([typed(token) for token in vocabulary], dtype=object)


def roles(vocabulary: np.ndarray) -> np.ndarray:
    """English has no tags: there every word that is no function word and no known opinion may be a noun."""

    def role(token: str) -> Role:
        if token in _ROLE_OF_TOKEN:
            return _ROLE_OF_TOKEN[token]
        if found := _TAGGED.fullmatch(token):
            if found[2] in ("VV", "VA") and f"{found[1]}다" in listed("ko", "light"):
                return Role.LIGHT_VERB
            judges = found[2] in ("NNG", "NNP", "MAG", "IC") and found[1] in listed("ko", "opinion")
            return Role.OPINION if judges else _ROLE_OF_TAG.get(found[2], Role.OTHER)
        if token in _english_adjectives():
            return Role.ADJECTIVE
        return Role.NOUN if token.isalpha() and spelling(token) not in listed("en", "function") else Role.OTHER

    return np.array([role(token) for token in vocabulary], dtype=np.int8)


@cache
def _english_adjectives() -> frozenset[str]:
    things = listed("en", "topic") - opinion_words("en")
    known = [*named_lexicon("english").entries.to_pylist(), *opinion_words("en")]
    return frozenset(word for word in known if spelling(word) not in things)


def described(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The spelling and the role of each token of the vocabulary, worked out once."""
    for describe in (spellings, roles):
        if describe not in tokens.described:
            tokens.described[describe] = describe(tokens.vocabulary)
    return tokens.described[spellings], tokens.described[roles]


def _derived(pieces: pa.Array, role: np.ndarray, keys: list[str]) -> np.ndarray:
    """For each token of the vocabulary, the word that it is made from (맛있다, 배송비, 총알배송), or -1."""
    source, number_of = np.full(len(pieces), -1), {key: number for number, key in enumerate(keys)}
    korean = "|".join(key for key in keys if key >= "가") or "$^"
    likely = pc.match_substring_regex(pieces, f"^(?:{korean})(?:..|{_DERIVED.pattern})|..(?:{korean})$")
    for token in np.flatnonzero(likely):
        word, noun = pieces[token].as_py(), role[token] in (Role.NOUN, Role.NAME)
        for cut in range(1, len(word)):
            head, tail = word[:cut], word[cut:]
            compound = noun and min(len(head), len(tail)) > 1
            if head in number_of and (compound or _DERIVED.fullmatch(tail) and (cut > 1 or not noun)):
                source[token] = number_of[head]
            elif tail in number_of and compound:
                source[token] = number_of[tail]
    return source


def _leftmost(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Whether each span begins after the last one that was kept. Few overlap, and only those are looked at."""
    kept, last = np.ones(len(start), dtype=bool), 0
    for number in np.flatnonzero(start[1:] < np.maximum.accumulate(stop)[:-1]) + 1:
        last = int(number) - 1 if kept[number - 1] else last
        kept[number] = start[number] >= stop[last]
    return kept


def locate(tokens: Tokens, words: Sequence[str]) -> pd.DataFrame:
    """Each use of a word, in order: its tokens `start:stop`, and the `word`'s number. The first and longest wins.

    A word is any run of tokens that spells it, so 고객센터 and 고객 센터 are one word, and 비싸다 finds 비쌌어요.
    """
    keys = [spelling(word) for word in words]
    wanted = pa.array(keys, pa.string())
    prefixes = pa.array({key[:size] for key in keys for size in range(1, len(key) + 1)}, pa.string())
    spelled, role = described(tokens)
    pieces = pa.array(spelled, pa.string())
    derived = _derived(pieces, role, keys)
    begins = pc.is_in(pieces, prefixes).to_numpy(zero_copy_only=False) & (role != Role.SUFFIX)
    start = np.flatnonzero((begins | (derived >= 0))[tokens.ids])
    word, stop = derived[tokens.ids[start]], start + 1
    limit = tokens.offsets[np.searchsorted(tokens.offsets, start, side="right")]
    growing, so_far, is_piece = np.arange(len(start)), pieces.take(tokens.ids[start]), spelled != ""
    for size in range(1, _MOST_TOKENS + 1):
        found = pc.index_in(so_far, wanted).fill_null(-1).to_numpy()
        whole = growing[found >= 0]
        word[whole], stop[whole] = found[found >= 0], start[whole] + size
        following = tokens.ids.take(start[growing] + size, mode="clip")
        goes_on = pc.is_in(so_far, prefixes).to_numpy(zero_copy_only=False) & is_piece[following]
        goes_on &= start[growing] + size < limit[growing]
        so_far = pc.binary_join_element_wise(so_far.filter(goes_on), pieces.take(following[goes_on]), "")
        growing = growing[goes_on]
    start, stop, word = start[word >= 0], stop[word >= 0], word[word >= 0]
    return pd.DataFrame({"start": start, "stop": stop, "word": word})[_leftmost(start, stop)].reset_index(drop=True)
