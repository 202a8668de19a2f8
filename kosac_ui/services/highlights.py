"""Hundreds of overlapping matches, gathered under the few words that a reader can take in."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from kosac_core.lexicon import CONTENT, Lexicon, tag_pattern
from kosac_core.scoring import Analysis, Match

_LONG_WORD = 12  # characters: Korean that runs on for longer was written without spaces
_SHORTEST_PIECE = 5
_BEGINS_WITH_CONTENT = re.compile("[^ ]+" + tag_pattern([*CONTENT, "XPN", "IC", "SL"]))
_ENDS_WITH_GRAMMAR = re.compile(r"/(?:[JES][A-Z]+|VCP|XSN)$")


@dataclass
class WordScore:
    """Consecutive characters of the text, with their share of every match that covers them."""

    start: int
    end: int
    logits: np.ndarray
    contribution: float = 0.0
    matches: list[Match] = field(default_factory=list)

    @property
    def ranked(self) -> list[Match]:
        """First the entry that a reader would call this word: 연기 for 연기가. Then entries of words, by strength."""

        def rank(match: Match) -> tuple[bool, bool, bool, float]:
            is_bare = not _ENDS_WITH_GRAMMAR.search(match.entry)
            return not self._holds(match), match.letters, not (is_bare and self._holds(match)), -_strength(match)

        return sorted(self.matches, key=rank)

    @property
    def flipped(self) -> list[Match]:
        """Its own entries that a negator flipped. A longer phrase that only begins here does not flip this word."""
        own = [match for match in self.matches if self._holds(match)]
        phrases = [match for match in self.matches if not match.letters and self.start < match.end <= self.end]
        return [match for match in own or phrases if match.factor < 0]

    def _holds(self, match: Match) -> bool:
        inside = self.start <= match.start and match.end <= self.end and not match.letters
        return inside and ("/" not in match.entry or _BEGINS_WITH_CONTENT.match(match.entry) is not None)


def _strength(match: Match) -> float:
    return max(match.contributions) - min(match.contributions)


def word_scores(analysis: Analysis) -> list[WordScore]:
    """The text's words, each with its share of the matches. Their contributions add up to `margin - bias`.

    A match across several words is shared by the number of characters it has in each. A word and the negator that
    flips it are one stretch, since neither means much alone.
    """
    text, clause_starts = analysis.text, {clause.start for clause in analysis.clauses}
    flips = [match for match in analysis.matches if not match.letters and match.factor < 0]
    negators = {match.start: word for match in flips for rule, word in match.rules if rule == "flipped"}
    spans: list[tuple[int, int]] = []
    for span in _word_spans(analysis):
        if spans and span[0] not in clause_starts and _negates(text, spans[-1], span, negators):
            spans[-1] = spans[-1][0], span[1]
        else:
            spans.append(span)
    words = [WordScore(start, end, np.zeros(len(analysis.probabilities))) for start, end in spans]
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


def _word_spans(analysis: Analysis) -> list[tuple[int, int]]:
    """What lies between spaces, cut where a clause begins. Korean without spaces is also cut before content words."""
    clause_starts = [clause.start for clause in analysis.clauses[1:]]
    content = sorted({match.start for match in analysis.matches if _BEGINS_WITH_CONTENT.match(match.entry)})

    def between(places: list[int], start: int, end: int) -> list[int]:
        return places[bisect_right(places, start) : bisect_left(places, end)]

    spans: list[tuple[int, int]] = []
    for word in re.finditer(r"\S+", analysis.text):
        for start, end in pairwise([word.start(), *between(clause_starts, *word.span()), word.end()]):
            cuts = [start]
            for place in between(content, start, end) if end - start > _LONG_WORD else ():
                if place - cuts[-1] >= _SHORTEST_PIECE:
                    cuts.append(place)
            spans += pairwise([*cuts, end])
    return spans


def _negates(text: str, left: tuple[int, int], right: tuple[int, int], negators: dict[int, str]) -> bool:
    """Whether one of two neighbouring words begins with the negator that flips the other."""
    return text[left[1] : right[0]] == " " and any(
        at in negators and text.startswith(negators[at], *other)
        for word, other in ((left, right), (right, left))
        for at in range(*word)
    )


def toward_verdict(analysis: Analysis, lexicon: Lexicon) -> Analysis:
    """The analysis as a sum that explains its verdict. For a neutral text that is NEU against the runner-up."""
    if analysis.label is None or analysis.label in analysis.sides:
        return analysis
    others = {label: share for label, share in analysis.probabilities.items() if label != analysis.label}
    sides = analysis.label, max(others, key=others.__getitem__)
    first, second = map(lexicon.labels.index, sides)
    matches = [
        replace(match, contribution=match.contributions[first] - match.contributions[second])
        for match in analysis.matches
    ]
    bias = 0.0 if lexicon.bias is None else float(lexicon.bias[first] - lexicon.bias[second])
    starts = [clause.start for clause in analysis.clauses[1:]]
    shares = [0.0] * len(analysis.clauses)
    for match in matches:
        shares[bisect_right(starts, match.start)] += match.contribution
    clauses = [replace(clause, contribution=share) for clause, share in zip(analysis.clauses, shares, strict=True)]
    return replace(analysis, sides=sides, matches=matches, bias=bias, margin=bias + sum(shares), clauses=clauses)


def evidence_shares(analysis: Analysis) -> dict[str, float]:
    """Each label's share in the average match, in the order of its probability.

    A probability multiplies the evidence of overlapping n-grams as if they were independent, so twenty entries that
    were each seen once add up to a certainty. An average is never surer than the surest entry.
    """
    weight = max(sum(abs(match.factor) for match in analysis.matches), 1.0)
    logits = np.sum([match.contributions for match in analysis.matches], axis=0) / weight
    shares = np.exp(logits - logits.max())
    return dict(zip(analysis.probabilities, (shares / shares.sum()).tolist(), strict=True))
