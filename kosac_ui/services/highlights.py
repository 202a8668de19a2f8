"""Hundreds of overlapping matches, gathered under the few words that a reader can take in."""

import re
from dataclasses import dataclass, field

import numpy as np

from kosac_core.scoring.explaining import Analysis, Match

_WORD = re.compile(r"\S{1,12}")  # unspaced text is cut into lengths that can still be read


@dataclass
class WordScore:
    """Consecutive characters of the text, with their share of every match that covers them."""

    start: int
    end: int
    logits: np.ndarray
    contribution: float = 0.0
    matches: list[Match] = field(default_factory=list)


def word_scores(analysis: Analysis) -> list[WordScore]:
    """The text's words, each with its share of the matches. Their contributions add up to `margin - bias`.

    A match across several words is shared by the number of characters it has in each. A word and the negator that
    flips it are one stretch, since neither means much alone.
    """
    text = analysis.text
    spans = [list(word.span()) for word in _WORD.finditer(text)]
    flips = [match for match in analysis.matches if not match.letters and match.factor < 0]
    negators = {match.start: word for match in flips for rule, word in match.rules if rule == "flipped"}
    joined: list[list[int]] = []
    for start, end in spans:
        if joined and _negates(text, joined[-1], [start, end], negators):
            joined[-1][1] = end
        else:
            joined.append([start, end])
    words = [WordScore(start, end, np.zeros(len(analysis.probabilities))) for start, end in joined]
    if not words:
        return []
    owner = np.full(len(text), -1)
    for number, word in enumerate(words):
        owner[word.start : word.end] = number
    owners, nearest = owner.tolist(), np.maximum(np.maximum.accumulate(owner), 0).tolist()
    for match in analysis.matches:
        covered = [number for number in owners[match.start : match.end] if number >= 0]
        covered = covered or [nearest[min(match.start, len(text) - 1)]]
        for number in dict.fromkeys(covered):
            share = covered.count(number) / len(covered)
            words[number].logits += np.multiply(match.contributions, share)
            words[number].contribution += match.contribution * share
            words[number].matches.append(match)
    return words


def _negates(text: str, left: list[int], right: list[int], negators: dict[int, str]) -> bool:
    """Whether one of two neighbouring words begins with the negator that flips the other."""
    return text[left[1] : right[0]] == " " and any(
        at in negators and text.startswith(negators[at], other[0], other[1])
        for word, other in ((left, right), (right, left))
        for at in range(*word)
    )
