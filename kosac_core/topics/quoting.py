"""What is said of a topic: its commonest opinions as pairs of words, and its most typical clauses."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..tokens.arrays import Tokens, ranges
from .words import Role, described, listed

_REACH = 6  # tokens between a thing and what is said of it
_CONTENT = (Role.NOUN, Role.NAME, Role.OPINION, Role.ADJECTIVE, Role.VERB, Role.NEGATOR)
_NEAR_REPEAT = 0.7  # the share of their content words that two clauses have in common


def _opinion_places(tokens: Tokens, found: pd.DataFrame, language: str) -> np.ndarray:
    """The token that says something of each mention, or -1: an adjective just before it, or the next predicate."""
    spelled, role = described(tokens)
    light = np.isin(spelled, list(listed(language, "light")))
    start, stop, clause = (found[name].to_numpy() for name in ("start", "stop", "clause"))
    first, last = tokens.clauses.offsets[clause], tokens.clauses.offsets[clause + 1]

    def role_at(places: np.ndarray) -> np.ndarray:
        """A light verb says nothing unless it is negated: 되다, but 안 되다."""
        before, ids, after = (tokens.ids.take(places + step, mode="clip") for step in (-1, 0, 2))
        empty = (
            light[ids]
            & np.isin(role[ids], (Role.VERB, Role.ADJECTIVE))
            & (role[before] != Role.NEGATOR)
            & (role[after] != Role.NEGATOR)
        )
        return np.where((places >= first) & (places < last) & ~empty, role[ids], Role.OTHER)

    place = np.full(len(found), -1)
    for step in reversed(range(_REACH)):
        acts = (role_at(stop + step) == Role.VERB) | (role_at(stop + step + 1) == Role.MAKES_VERB)
        place = np.where(acts, stop + step, place)
    before = start - (2 if language == "ko" else 1)  # 빠르 ㄴ 배송, fast delivery
    modifies = np.isin(role_at(before), (Role.ADJECTIVE, Role.MAKES_ADJECTIVE))
    modifies &= (role_at(start - 1) == Role.DETERMINER) | (language == "en")
    place = np.where(modifies, before - (role_at(before) == Role.MAKES_ADJECTIVE), place)
    for step in reversed(range(_REACH)):
        judges = np.isin(role_at(stop + step), (Role.ADJECTIVE, Role.OPINION))
        place = np.where(judges | (role_at(stop + step + 1) == Role.MAKES_ADJECTIVE), stop + step, place)
    return np.where(found["judges"] & (role_at(stop - 1) != Role.NOUN), start, place)


def opinions(tokens: Tokens, found: pd.DataFrame, language: str) -> pd.Series:
    """What each mention says of its topic, in dictionary form (느리다, 안 좋다), or an empty string."""
    spelled, role = described(tokens)
    place, clause = _opinion_places(tokens, found, language), found["clause"].to_numpy()

    def ids_at(step: int) -> np.ndarray:
        inside = (place + step >= tokens.clauses.offsets[clause]) & (place + step < tokens.clauses.offsets[clause + 1])
        return np.where(inside, tokens.ids.take(place + step, mode="clip"), tokens.ids[place])

    negators = [role[ids_at(step)] == Role.NEGATOR for step in (-2, -1, 2, 3)]
    negated = (negators[0] | negators[1]) if language == "en" else negators[1]
    if language == "ko":  # 좋지 않다, 친절하지도 않다
        negated = negated | np.any([np.isin(spelled[ids_at(step)], ("않다", "못하다")) for step in (2, 3, 4)], axis=0)
    suffix = np.where(np.isin(role[ids_at(1)], (Role.MAKES_ADJECTIVE, Role.MAKES_VERB)), spelled[ids_at(1)], "")
    words = (spelled if language == "ko" else tokens.vocabulary)[ids_at(0)] + suffix
    said = np.where(negated, "안 " if language == "ko" else "not ", "").astype(object) + words
    return pd.Series(np.where(place >= 0, said, ""), index=found.index, dtype="str")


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
    order = np.argsort(-(typical + 2 * found["clarity"].rank(pct=True).to_numpy()), kind="stable")
    edges, quoted, texts = np.searchsorted(owner, np.arange(len(found) + 1)), list[set[int]](), set()
    for number, text in zip(order.tolist(), found["text"].to_numpy()[order].tolist(), strict=True):
        words = set(ids[edges[number] : edges[number + 1]].tolist())
        if text not in texts and all(len(words & other) < _NEAR_REPEAT * len(words | other) for other in quoted):
            quoted.append(words)
            texts.add(text)
            yield found.index[number]
