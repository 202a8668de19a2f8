"""How much each match counts once negation, contrast and intensifiers have had their say."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..lexicon.model import Lexicon
from ..tokens.arrays import Tokens, ranges
from .grammar import NO_RULES, Effect, Rules
from .matching import Matches
from .scopes import Scopes, find_scopes

FACTORS = {
    Effect.NEGATES_PRECEDING: -0.9,
    Effect.NEGATES_FOLLOWING: -0.9,
    Effect.INTENSIFIES: 1.2,
    Effect.CONCEDES: 0.4,
    Effect.SETS_BACKGROUND: 0.7,
    Effect.SOFTENS: 0.6,
    Effect.ADDS_CAVEAT: 0.5,
}
CLEARLY_NEGATIVE = -0.1
COUNTED_SHARE = 0.35  # of a flip, for counted lexicons, whose longer entries already carry much of the negation
COUNTED_POSITIVE, COUNTED_NEGATIVE = 0.4, -1.0  # how far counted words must lean to be flipped
_ABSENCE = ("없/VA", "없이/MAG", "아니/VCN")


def _depth(size: int, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """How many of the spans cover each position."""
    return np.bincount(ranges(starts, np.maximum(stops - starts, 0)), minlength=size + 1)[:size]


class Effects:
    """The rules that apply in some texts. They need POS and NEG: other labels have no opposite.

    Negators are learned as negative, because people mostly negate good things. In 나쁘지 않다 that weight would undo
    the flip, so such a negator is `muted`: entries that hold it without the negated word count for nothing.
    """

    def __init__(self, lexicon: Lexicon, tokens: Tokens, found: list[Matches], rules: Rules) -> None:
        self.lexicon, self.tokens = lexicon, tokens
        self.scopes = find_scopes(tokens, lexicon.language, rules if lexicon.poles else NO_RULES)
        self.muted = self.scopes.take(np.empty(0, dtype=int))
        self.negated_weight: np.ndarray | None = None  # per token, for a counted lexicon
        if self.scopes.negates.any():
            self._review_negations(found)

    def _review_negations(self, found: list[Matches]) -> None:
        scopes, words, size = self.scopes, found[0], len(self.tokens.ids)
        counted, negates = self.lexicon.kind == "counted", scopes.negates
        if counted:  # a counted word's weight is all in its own entry
            found = [words.take(words.stop - words.start == 1)]
        weight = np.sum([self._weight_inside(matches) for matches in found], axis=0)
        negated_twice = _depth(size, scopes.start[negates], scopes.stop[negates]) > 1
        before = np.concatenate([[0], np.cumsum(negated_twice)])
        doubled = before[scopes.stop] > before[scopes.start]
        if counted:
            keep = ~negates | doubled | self._can_flip_counts(words, weight)
            self.scopes, negates = scopes.take(keep), negates & keep
            lengths = (scopes.stop - scopes.start)[negates]
            self.negated_weight = np.zeros(size)
            self.negated_weight[ranges(scopes.start[negates], lengths)] = np.repeat(weight[negates], lengths)
        muted_words = scopes.word[negates & ((weight < CLEARLY_NEGATIVE) | doubled)]
        self.muted = scopes.take(negates & np.isin(scopes.word, muted_words))

    def _weight_inside(self, matches: Matches) -> np.ndarray:
        """For each scope, the plain weight of the matches that begin in it and end in a negated word."""
        starts, stops = matches.spans_of(self.tokens)
        start, stop = starts[self.scopes.start], stops[self.scopes.stop - 1]
        size, negates = len(matches.layer.symbols), self.scopes.negates
        inside = matches.take(_depth(size, start[negates], stop[negates]).astype(bool)[matches.stop - 1])
        total = np.cumsum(np.bincount(inside.start + 1, self.lexicon.weight[inside.entry], size + 1))
        return total[stop] - total[start]

    def _can_flip_counts(self, words: Matches, weight: np.ndarray) -> np.ndarray:
        """Whether counts can be trusted to flip each scope, whose words have this weight.

        Counts do not know which uses were negated: 개연성 counts as negative only through 개연성이 없다.
        """
        scopes, size = self.scopes, len(self.tokens.ids)
        spans = pd.Index(words.start.astype(np.int64) * size + words.stop)

        def match_at(first: np.ndarray, last: np.ndarray) -> np.ndarray:
            """The match that covers exactly these tokens, or -1."""
            return spans.get_indexer(first * size + last + 1)

        phrase = match_at(np.minimum(scopes.word, scopes.start), np.maximum(scopes.word, scopes.start))
        phrase_weight = np.append(self.lexicon.weight[words.entry], 0)[phrase]
        phrase_agrees = phrase_weight * weight > 0
        is_absence = np.isin(self.tokens.vocabulary[self.tokens.ids[scopes.word]], _ABSENCE)
        absence_is_learned = is_absence & (match_at(scopes.word, scopes.word) >= 0)
        clearly_positive = weight > COUNTED_POSITIVE
        clearly_negative = (weight < COUNTED_NEGATIVE) & ~absence_is_learned
        return ~phrase_agrees & (clearly_positive | clearly_negative)

    def scopes_in(self, matches: Matches) -> dict[Effect, Scopes]:
        """Each effect's scopes, in the positions of the matches' layer."""
        starts, stops = matches.spans_of(self.tokens)
        by_effect = {}
        for effect in map(Effect, np.unique(self.scopes.effect)):
            scopes = self.scopes.take(self.scopes.effect == effect)
            start = stops[scopes.word] if effect == Effect.NEGATES_FOLLOWING else starts[scopes.start]
            stop = starts[scopes.word] if effect == Effect.NEGATES_PRECEDING else stops[scopes.stop - 1]
            by_effect[effect] = replace(scopes, start=start, stop=stop)
        return by_effect

    def silenced(self, matches: Matches) -> np.ndarray:
        """Whether each match holds a muted negator but not the word that it negates."""
        size, silent = len(matches.layer.symbols), np.zeros(len(matches.start), dtype=bool)
        if not len(self.muted):
            return silent
        starts, stops = matches.spans_of(self.tokens)
        trailing = self.muted.take(self.muted.effect == Effect.NEGATES_PRECEDING)
        leading = self.muted.word[self.muted.effect == Effect.NEGATES_FOLLOWING]
        after_the_word = _depth(size, stops[trailing.start], stops[trailing.word]).astype(bool)[matches.start]
        silent[after_the_word] = matches.take(after_the_word).overlap(starts[trailing.word], stops[trailing.word])
        before_the_word = _depth(size, starts[leading], starts[leading + 1]).astype(bool)[matches.stop - 1]
        return silent | before_the_word

    def factors(self, matches: Matches) -> np.ndarray:
        if not len(self.scopes):
            return np.ones(len(matches.start))
        size = len(matches.layer.symbols)
        by_start, by_stop = np.ones(size), np.ones(size)
        for effect, scopes in self.scopes_in(matches).items():
            # The end of a match that faces the rule's word decides, so a match that holds the word is spared.
            side = by_start if effect.acts_forward else by_stop
            covered = ranges(scopes.start, np.maximum(scopes.stop - scopes.start, 0))
            if FACTORS[effect] < 0:  # two negations cancel
                np.multiply.at(side, covered, FACTORS[effect])
            else:  # two intensifiers count as one
                side[covered] *= FACTORS[effect]
        factors = by_start[matches.start] * by_stop[matches.stop - 1]
        if self.negated_weight is not None and not matches.letters:
            # 재미도 is already negative, because 없다 so often follows: flip only what leans as the negated word does.
            lean = self.negated_weight[np.where(by_start[matches.start] < 0, matches.start, matches.stop - 1)]
            factors[(factors < 0) & (lean * self.lexicon.weight[matches.entry] < 0)] = 1
            factors[factors < 0] *= COUNTED_SHARE
        factors[self.silenced(matches)] = 0
        return factors
