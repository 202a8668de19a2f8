"""The one matcher: where a lexicon's entries occur in analysed texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..lexicon.keys import letter_keys, word_keys
from ..lexicon.model import Lexicon
from ..tokens.arrays import Layer, Tokens, ranges
from ..tokens.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Matches:
    """Match k is the lexicon's row `entry[k]` at `start[k]:stop[k]` of `layer`, which holds tokens or letters."""

    layer: Layer
    letters: bool
    start: np.ndarray
    stop: np.ndarray
    entry: np.ndarray

    def take(self, which: np.ndarray) -> "Matches":
        return Matches(self.layer, self.letters, self.start[which], self.stop[which], self.entry[which])

    @property
    def text(self) -> np.ndarray:
        return self.layer.text[self.start]

    def overlap(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Whether each match touches any of these spans."""
        marked = np.zeros(len(self.layer.symbols) + 1, dtype=np.int32)
        marked[ranges(starts, np.maximum(stops - starts, 0)) + 1] = 1
        before = np.cumsum(marked, dtype=np.int32)
        return before[self.stop] > before[self.start]

    def spans_of(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts and stops, in this layer's positions."""
        if not self.letters:
            return np.arange(len(tokens.ids)), np.arange(len(tokens.ids)) + 1
        base = np.repeat(self.layer.offsets[:-1], np.diff(tokens.offsets))
        return tokens.starts + base, tokens.ends + base


def word_matches(lexicon: Lexicon, tokens: Tokens) -> Matches:
    """Every occurrence of an entry of words, before edits or greedy matching silence any."""
    layer = tokens.words
    return Matches(layer, False, *lexicon.keys.find(layer, tokens.per_token(word_keys), letters=False))


def find_matches(lexicon: Lexicon, tokens: Tokens, *, greedy: bool) -> list[Matches]:
    """The matches among tokens and, unless greedy, those among letters."""
    found = [word_matches(lexicon, tokens)]
    if not greedy and lexicon.keys.letters.any():
        layer = tokens.letters
        runs = Matches(layer, True, *lexicon.keys.find(layer, letter_keys(layer.symbols), letters=True))
        known = np.zeros(len(tokens), dtype=bool)
        known[found[0].text] = True
        if lexicon.damped and not known.all():  # some letter or pair is in any text, and alone it is no evidence
            known[runs.text[runs.stop - runs.start > 2]] = True
            runs = runs.take(known[runs.text])
        found.append(runs)
    if lexicon.pinned is not None:
        found = _obey_pins(lexicon, lexicon.pinned, tokens, found)
    return [_leftmost_longest(found[0])] if greedy else found


def _leftmost_longest(matches: Matches) -> Matches:
    longest = np.full(len(matches.layer.symbols), -1)
    longest[matches.start] = np.arange(len(matches.start))  # longer matches come later, and overwrite
    candidates = matches.take(longest[longest >= 0])
    following = np.concatenate([[0], np.cumsum(longest >= 0)])[candidates.stop]
    # A match that no earlier one reaches is sure to be taken. From each of those, all walks go on at once.
    chosen = np.ones(len(following) + 1, dtype=bool)
    chosen[1:-1] = candidates.start[1:] >= np.maximum.accumulate(candidates.stop)[:-1]
    walkers = np.flatnonzero(chosen[:-1])
    while len(walkers):
        walkers = following[walkers]
        walkers = walkers[~chosen[walkers]]
        chosen[walkers] = True
    return candidates.take(chosen[:-1])


def _obey_pins(lexicon: Lexicon, pinned: np.ndarray, tokens: Tokens, found: list[Matches]) -> list[Matches]:
    """An edited entry speaks alone for the words it covers. An excluded one has no weight, and is not a match."""
    pins = found[0].take(pinned[found[0].entry])
    kept = []
    for matches in found:
        starts, stops = matches.spans_of(tokens)
        free = ~matches.overlap(starts[pins.start], stops[pins.stop - 1])
        own = np.flatnonzero(pinned[matches.entry])
        free[own] = lexicon.evidence[matches.entry[own]].any(axis=1)
        kept.append(matches.take(free))
    return kept


def matched_tokens(matches: Matches) -> np.ndarray:
    """Whether each position of the layer is inside a match."""
    inside = np.zeros(len(matches.layer.symbols), dtype=bool)
    inside[ranges(matches.start, matches.stop - matches.start)] = True
    return inside


def occurrences(entries: Sequence[str], tokens: Tokens, language: str) -> list[Matches]:
    """Every occurrence of a few entries, whatever lexicon they are from. `entry` numbers them as given."""
    bare = Lexicon(pa.array(entries, pa.string()), (), np.empty((len(entries), 0)), tokenizer=Tokenizer(language))
    return find_matches(bare, tokens, greedy=False)
