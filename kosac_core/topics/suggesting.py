"""The things that a file's texts talk about: nouns that people judge, with their compounds and near-synonyms."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd

from ..tokens.arrays import Tokens
from ..tokens.similar import similar_words
from .words import Role, described, listed, locate, opinion_words, spelling, word_lists

SUGGESTED = 20
_SAMPLE = 600_000  # tokens: more of them do not change which things come first
_CANDIDATES = 300
_NOUNS = (Role.NOUN, Role.NAME)
_JUDGING = (Role.ADJECTIVE, Role.OPINION, Role.NEGATOR)
_GENERAL = 2  # how much more a use counts when its word is known to be an aspect of products and services


def _candidates(tokens: Tokens, language: str) -> list[str]:
    """The frequent nouns, and the pairs of nouns that mostly occur together (배터리 수명)."""
    spelled, role = described(tokens)
    ids, counts = tokens.ids, np.bincount(tokens.ids, minlength=len(spelled))
    noun = np.isin(role, _NOUNS)
    filler = pd.Index(spelled, dtype=object).isin(listed(language, "filler"))
    single = np.flatnonzero(noun & ~filler & (counts > 1))
    written = spelled if language == "ko" else tokens.vocabulary
    words = list(written[single[np.argsort(-counts[single], kind="stable")[:_CANDIDATES]]])
    gap = tokens.starts[1:] - tokens.ends[:-1]
    suffix = (role == Role.SUFFIX) & np.isin(spelled, ("성", "력", "감", "비", "료"))
    at = np.flatnonzero(noun[ids[:-1]] & (noun | suffix)[ids[1:]] & (gap >= 0) & (gap <= 1))
    pairs = pd.DataFrame({"first": ids[at], "second": ids[at + 1], "spaced": gap[at]}).groupby(["first", "second"])
    frequent = pairs["spaced"].agg(["size", "mean"]).nlargest(_CANDIDATES, "size")
    for (first, second), (count, spaced) in zip(frequent.index, frequent.to_numpy(), strict=True):
        bound = count >= 0.4 * min(counts[first], counts[second]) and count >= 0.1 * counts[first]
        if count >= 3 and bound and not filler[second]:
            words.append(written[first] + " " * int(spaced > 0.2) + written[second])
    return words


def _usage(tokens: Tokens, words: list[str], language: str) -> pd.DataFrame:
    """For each word: how many `texts` use it, and in how many it is `judged`, as a subject or before an opinion."""
    uses, role = locate(tokens, words), described(tokens)[1]
    own, before = (role[tokens.ids[uses["start"].to_numpy() - step]] for step in (0, 1))
    after, second = (role[tokens.ids.take(uses["stop"].to_numpy() + step, mode="clip")] for step in (0, 1))
    judged = (after == Role.SUBJECT) | np.isin(after, _JUDGING)
    if language == "ko":
        judged |= (after == Role.ADVERB) & np.isin(second, (*_JUDGING, Role.ADVERB))
    else:
        judged |= (before == Role.ADJECTIVE) & (after != Role.NOUN)
        judged &= np.isin(before, (Role.DETERMINER, Role.ADJECTIVE)) | (after == Role.SUBJECT)
    judged |= np.array([_is_opinion(word, language) for word in words])[uses["word"]]
    uses = uses.assign(
        text=np.searchsorted(tokens.offsets, uses["start"], side="right"),
        judged=judged,
        name=own == Role.NAME,
        adjective=after == Role.MAKES_ADJECTIVE,
    )
    by_word = uses.drop(columns=["start", "stop"]).groupby(["word", "text"]).max().groupby("word")
    usage = by_word.sum().assign(texts=by_word.size())
    return usage.set_axis([words[number] for number in usage.index]).sort_values(
        "texts", ascending=False, kind="stable"
    )


def _nearest(word: str) -> dict[str, float]:
    """Kiwi's nearest words. Around a rare word everything is near, so only the first few count."""
    return {token.rpartition("/")[0]: similarity for token, similarity in similar_words(f"{word}/NNG", 3).items()}


def _synonyms(word: str) -> set[str]:
    """Words that are near it both ways. As 허리 and 어깨 are too, they must be very near or share a syllable."""
    return {
        other
        for other, similarity in _nearest(word).items()
        if similarity >= (0.65 if set(word) & set(other) else 0.8) and word in _nearest(other)
    }


def _is_opinion(word: str, language: str) -> bool:
    return word.endswith("다") or spelling(word) in opinion_words(language)


def _name(words: list[str], texts: Counter[str], language: str) -> str:
    """The group's first word, unless the file much prefers another noun."""
    usual = max(words, key=lambda word: texts[word] * (not _is_opinion(word, language)))
    preferred = texts[usual] > 4 * texts[words[0]] and texts[usual] >= 0.2 * sum(texts[word] for word in words)
    return usual if preferred else words[0]


def suggest_topics(tokens: Tokens, language: str, most: int = SUGGESTED) -> dict[str, list[str]]:
    """Topic names and their words, those that are most often judged first."""
    if len(tokens.ids) > _SAMPLE:
        size = max(1, len(tokens) * _SAMPLE // len(tokens.ids))
        tokens = tokens.take(np.sort(np.random.RandomState(0).permutation(len(tokens))[:size]))
    general = [[word.rstrip("!") for word in words] for words in word_lists(language, "topic")]
    own = {spelling(word): word for word in reversed(_candidates(tokens, language))}
    own = {key: word for key, word in own.items() if key not in listed(language, "topic")}
    usage = _usage(tokens, [*chain.from_iterable(general), *own.values()], language)
    # A single syllable that nobody judges is mostly a piece of something else, as 줄 is in 올 줄 몰랐다.
    usage = usage[(usage.index.str.len() > 1) | (usage["judged"] >= 0.2 * usage["texts"])]
    texts, is_own = Counter(usage["texts"].to_dict()), usage.index.isin(own.values())
    groups = [words for words in general if any(texts[word] for word in words)]
    things = is_own & (usage["judged"] >= np.maximum(2, 0.1 * usage["texts"]))
    for word in usage.index[things & (usage["adjective"] < 0.2 * usage["texts"])][: 5 * most]:
        related = [*word.split(), *(_synonyms(word) if language == "ko" else ())]  # 배터리 수명 goes with 배터리
        if group := next((words for other in related for words in groups if other in words), None):
            group.append(word)
        else:
            groups.append([word])
    # A brand is what the reviews are of, not what they are about.
    weight = usage["judged"] * np.where(usage["name"] > usage["texts"] / 2, 0.2, 1)
    score = Counter(weight.where(is_own, _GENERAL * (usage["judged"] + 0.2 * usage["texts"])).to_dict())

    def importance(words: list[str]) -> float:
        """Opinion words count only as far as the nouns bear them out: 신선하다 in film reviews is not about food."""
        implied = sum(
            score[word] for word in words if word.endswith("다") or language == "en" and _is_opinion(word, "en")
        )
        named = sum(score[word] for word in words) - implied
        return named + min(implied, named + 0.1 * implied)

    groups = [words for words in groups if sum(texts[word] for word in words) > (len(tokens) >= 20)]
    topics = {}
    for words in sorted(groups, key=importance, reverse=True)[:most]:
        name, used = _name(words, texts, language), [word for word, _ in texts.most_common() if word in words]
        topics[name] = list(dict.fromkeys([name, *used]))
    return topics
