"""What is said of a topic: its commonest opinions as pairs of words, and its most typical clauses."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..tokens.arrays import Tokens, ranges
from .judging import SURE
from .words import Role, described

_REACH = 6  # tokens between a thing and what is said of it
_CONTENT = (Role.NOUN, Role.NAME, Role.OPINION, Role.ADJECTIVE, Role.VERB, Role.NEGATOR)
_NEAR_REPEAT = 0.7  # the share of their content words that two clauses have in common


def _around(tokens: Tokens, found: pd.DataFrame, places: np.ndarray, steps: range) -> dict[int, np.ndarray]:
    """The role of the token at each of these distances from `places`, within the mention's clause."""
    role, clause = described(tokens)[1], found["clause"].to_numpy()
    before, after = tokens.clauses.offsets[clause] - places, tokens.clauses.offsets[clause + 1] - places
    return {
        step: role[tokens.ids.take(places + step, mode="clip")] * ((step >= before) & (step < after)) for step in steps
    }


def _opinion_places(tokens: Tokens, found: pd.DataFrame, language: str) -> np.ndarray:
    """The token that says something of each mention, or -1: the next adjective, one just before, or the next verb."""
    start, stop = found["start"].to_numpy(), found["stop"].to_numpy()
    before, after = _around(tokens, found, start, range(-2, 0)), _around(tokens, found, stop, range(-1, _REACH + 2))
    place = np.full(len(found), -1)
    for step in reversed(range(_REACH)):
        negated = (after[step - 1] == Role.NEGATOR) | (after[step + 2] == Role.NEGATOR)
        verb = (after[step] == Role.VERB) | (after[step] == Role.LIGHT_VERB) & negated
        place = np.where(verb | (after[step + 1] == Role.MAKES_VERB), stop + step, place)
    if language == "ko":  # 빠르 ㄴ 배송, 친절 하 ㄴ 직원
        place = np.where((before[-1] == Role.DETERMINER) & (before[-2] == Role.ADJECTIVE), start - 2, place)
        place = np.where((before[-1] == Role.DETERMINER) & (before[-2] == Role.MAKES_ADJECTIVE), start - 3, place)
    else:
        place = np.where(before[-1] == Role.ADJECTIVE, start - 1, place)
    for step in reversed(range(_REACH)):
        judges = (after[step] == Role.ADJECTIVE) | (after[step] == Role.OPINION)
        place = np.where(judges | (after[step + 1] == Role.MAKES_ADJECTIVE), stop + step, place)
    return np.where(found["judges"] & (after[-1] != Role.NOUN) & (after[-1] != Role.NAME), start, place)


def opinions(tokens: Tokens, found: pd.DataFrame, language: str) -> pd.Series:
    """What each mention says of its topic, in dictionary form (느리다, 안 좋다), or an empty string."""
    spelled, place = described(tokens)[0], _opinion_places(tokens, found, language)
    near = _around(tokens, found, place, range(-2, 5))
    words = (spelled if language == "ko" else tokens.vocabulary)[tokens.ids.take(place, mode="clip")]
    suffixed = np.isin(near[1], (Role.MAKES_ADJECTIVE, Role.MAKES_VERB))
    words[suffixed] += spelled[tokens.ids[place[suffixed] + 1]]
    negated = near[-1] == Role.NEGATOR
    if language == "ko":  # 좋 지 않다, 친절 하 지 도 않다
        auxiliary = (spelled == "않다") | (spelled == "못하다")
        for step in (2, 3, 4):
            negated |= (near[step] == Role.NEGATOR) & auxiliary[tokens.ids.take(place + step, mode="clip")]
    else:
        negated |= near[-2] == Role.NEGATOR
    words[negated] = ("안 " if language == "ko" else "not ") + words[negated]
    return pd.Series(np.where(place >= 0, words, ""), index=found.index, dtype="str")


def typical_first(tokens: Tokens, found: pd.DataFrame) -> Iterator[int]:
    """The index of each mention to quote: clear, and in the words that the others use. Near-repeats are skipped."""
    first = tokens.clauses.offsets[found["clause"].to_numpy()]
    lengths = tokens.clauses.offsets[found["clause"].to_numpy() + 1] - first
    ids, owner = tokens.ids[ranges(first, lengths)], np.repeat(np.arange(len(found)), lengths)
    content = np.isin(described(tokens)[1], _CONTENT)[ids]
    ids, owner = ids[content], owner[content]
    commonness = np.bincount(owner, np.log(np.bincount(ids)[ids]), len(found))
    sizes = np.bincount(owner, minlength=len(found))
    # The 2 keeps a bare word from coming first, and the mean a long clause.
    typical = pd.Series(commonness / (sizes + 2)).rank(pct=True).to_numpy()
    clarity = found["clarity"].to_numpy()
    order = np.argsort(-(0.4 * typical + clarity + (clarity >= SURE)), kind="stable")
    edges, quoted, texts = np.searchsorted(owner, np.arange(len(found) + 1)), list[set[int]](), set()
    for number, text in zip(order.tolist(), found["text"].to_numpy()[order].tolist(), strict=True):
        words = set(ids[edges[number] : edges[number + 1]].tolist())
        if text not in texts and all(len(words & other) < _NEAR_REPEAT * len(words | other) for other in quoted):
            quoted.append(words)
            texts.add(text)
            yield found.index[number]
