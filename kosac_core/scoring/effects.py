"""How much each match counts once negation, contrast and intensifiers have had their say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..lexicon.model import Lexicon
from ..tokens.arrays import Tokens, ranges
from .grammar import BACKGROUND, BOOSTED, CONCEDED, NEGATED_AFTER, NEGATED_BEFORE, Rules, find_scopes
from .matching import Matches

FACTORS = {NEGATED_AFTER: -0.9, NEGATED_BEFORE: -0.9, BOOSTED: 1.2, CONCEDED: 0.4, BACKGROUND: 0.7}
CLEARLY_NEGATIVE = -0.1
COUNTED_SHARE = 0.35  # of a flip, for counted lexicons, whose longer entries already carry much of the negation


@dataclass(frozen=True, eq=False)
class Reach:
    """One rule's scopes in a layer's positions. It acts on the matches whose `anchor` lies in a scope."""

    kind: int
    word: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def anchor(self, matches: Matches) -> np.ndarray:
        """The end of a match that faces the word: a match that holds its own negator is then out of reach."""
        return matches.start if self.kind in (NEGATED_BEFORE, BOOSTED) else matches.stop - 1


def _depth(size: int, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """How many of the spans cover each position."""
    return np.bincount(ranges(starts, np.maximum(stops - starts, 0)), minlength=size + 1)[:size]


class Effects:
    """The rules that apply in some texts. They need POS and NEG: other labels have no opposite."""

    def __init__(self, lexicon: Lexicon, tokens: Tokens, found: list[Matches], rules: Rules) -> None:
        self.lexicon, self.tokens = lexicon, tokens
        self.lean: np.ndarray | None = None
        self.scopes = find_scopes(tokens, lexicon.language, rules) if lexicon.poles else np.empty((4, 0), dtype=int)
        self.spent = self.scopes[:, :0]
        if (self.scopes[0] <= NEGATED_BEFORE).any():
            self._review_negations(found)

    def _review_negations(self, found: list[Matches]) -> None:
        """Find the negations that turn something negative around.

        Negators are learned as negative, because people mostly negate good things. In 나쁘지 않다 that weight would
        undo the flip, so there the negator is `spent`: entries that hold it alone fall silent.
        """
        kind, word, start, stop = self.scopes
        negation, size = kind <= NEGATED_BEFORE, len(self.tokens.ids)
        words = found[0]
        if self.lexicon.kind == "counted":  # a counted word's weight is all in its own entry
            found = [words.take(words.stop - words.start == 1)]
        negated = np.sum([self._weight_inside(matches, negation) for matches in found], axis=0)
        twice = np.cumsum(np.concatenate([[0], _depth(size, start[negation], stop[negation]) > 1]))
        doubled = twice[stop] > twice[start]
        spent = negation & ((negated < CLEARLY_NEGATIVE) | doubled)
        if self.lexicon.kind == "counted":
            keep = ~negation | doubled | self._counts_allow(words, negated)
            negation, spent = negation & keep, spent & keep
            self.lean = np.zeros(size)
            lengths = (stop - start)[negation]
            self.lean[ranges(start[negation], lengths)] = np.repeat(negated[negation], lengths)
        else:
            keep = np.ones(len(kind), dtype=bool)
        self.scopes, self.spent = self.scopes[:, keep], self.scopes[:, negation & np.isin(word, word[spent])]

    def _weight_inside(self, matches: Matches, negation: np.ndarray) -> np.ndarray:
        """For each scope, the plain weight of the matches that begin in it and end in a negated word."""
        starts, stops = matches.spans_of(self.tokens)
        start, stop = starts[self.scopes[2]], stops[self.scopes[3] - 1]
        size = len(matches.layer.symbols)
        inside = matches.take(_depth(size, start[negation], stop[negation]).astype(bool)[matches.stop - 1])
        total = np.cumsum(np.bincount(inside.start + 1, self.lexicon.weight[inside.entry], size + 1))
        return total[stop] - total[start]

    def _counts_allow(self, words: Matches, negated: np.ndarray) -> np.ndarray:
        """Whether counts can be trusted to flip each scope.

        Counts do not know which uses were negated: 개연성 counts as negative only through 개연성이 없다. So the word
        must lean clearly, the whole phrase must not be known to lean the same way, and a negative noun is not turned
        around by its absence.
        """
        kind, word, start, stop = self.scopes
        size = len(self.tokens.ids)
        spans = pd.Index(words.start.astype(np.int64) * size + words.stop)
        phrase = spans.get_indexer(np.minimum(word, start) * size + np.where(kind == NEGATED_AFTER, word, start) + 1)
        same_way = np.append(self.lexicon.weight[words.entry], 0)[phrase] * negated > 0
        absent = np.isin(self.tokens.vocabulary[self.tokens.ids[word]], ("없/VA", "없이/MAG", "아니/VCN"))
        absent &= spans.get_indexer(word * size + word + 1) >= 0  # the lexicon has learned the negator itself
        return ~same_way & ((negated > 0.4) | ((negated < -1) & ~absent))

    def reaches(self, matches: Matches) -> list[Reach]:
        starts, stops = matches.spans_of(self.tokens)
        reaches = []
        for kind in np.unique(self.scopes[0]):
            _, word, first, last = self.scopes[:, self.scopes[0] == kind]
            start = stops[word] if kind == NEGATED_BEFORE else starts[first]
            stop = starts[word] if kind == NEGATED_AFTER else stops[last - 1]
            reaches.append(Reach(int(kind), word, start, stop))
        return reaches

    def silenced(self, matches: Matches) -> np.ndarray:
        """Whether each match holds a spent negator but not the word that it negates."""
        starts, stops = matches.spans_of(self.tokens)
        size, silent = len(matches.layer.symbols), np.zeros(len(matches.start), dtype=bool)
        kind, word, first, _ = self.spent
        after, before = word[kind == NEGATED_AFTER], word[kind == NEGATED_BEFORE]
        tail = _depth(size, stops[first[kind == NEGATED_AFTER]], stops[after]).astype(bool)[matches.start]
        silent[tail] = matches.take(tail).overlap(starts[after], stops[after])
        return silent | _depth(size, starts[before], starts[before + 1]).astype(bool)[matches.stop - 1]

    def factors(self, matches: Matches) -> np.ndarray:
        if not self.scopes.size:
            return np.ones(len(matches.start))
        size = len(matches.layer.symbols)
        by_start, by_stop = np.ones(size), np.ones(size)
        for reach in self.reaches(matches):
            side = by_start if reach.kind in (NEGATED_BEFORE, BOOSTED) else by_stop
            covered = ranges(reach.start, np.maximum(reach.stop - reach.start, 0))
            np.multiply.at(side, covered if reach.kind <= NEGATED_BEFORE else np.unique(covered), FACTORS[reach.kind])
        factors = by_start[matches.start] * by_stop[matches.stop - 1]
        if self.lean is not None and not matches.letters:
            # 재미도 is already negative, because 없다 so often follows: flip only what leans as the negated word does.
            lean = np.where(by_start[matches.start] < 0, self.lean[matches.start], self.lean[matches.stop - 1])
            factors[(factors < 0) & (lean * self.lexicon.weight[matches.entry] < 0)] = 1
            factors[factors < 0] *= COUNTED_SHARE
        factors[self.silenced(matches)] = 0
        return factors
