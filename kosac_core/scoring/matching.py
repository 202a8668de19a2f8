"""The one matcher: where a lexicon's entries occur in analysed texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..lexicon.keys import Keys, letter_keys, word_keys
from ..lexicon.model import Lexicon
from ..tokens.arrays import LINE, Layer, Tokens, ranges
from ..tokens.spelling import CHAR_TAG, SPACE, split_entries, split_entry


@dataclass(frozen=True, eq=False)
class Matches:
    """Match k is the lexicon's row `entry[k]` at `start[k]:stop[k]` of `layer`, which holds tokens or characters."""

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

    def touch(self, tokens: Tokens, marked: np.ndarray) -> np.ndarray:
        """Whether each match touches any of the marked tokens."""
        starts, stops = self.spans_of(tokens)
        return self.overlap(starts[marked], stops[marked])

    def clauses(self, tokens: Tokens) -> np.ndarray:
        """The clause in which each match begins."""
        if not self.letters:
            return tokens.clauses.of_token[self.start]
        text = tokens.clauses.text
        starts = np.where(np.diff(text, prepend=-1) > 0, 0, tokens.clauses.start) + self.layer.offsets[text]
        return np.maximum(np.cumsum(np.bincount(starts, minlength=len(self.layer.symbols)))[self.start] - 1, 0)

    def spans_of(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Where each token starts and stops, in this layer's positions."""
        if not self.letters:
            return np.arange(len(tokens.ids)), np.arange(len(tokens.ids)) + 1
        return tokens.character_spans()


def word_matches(lexicon: Lexicon, tokens: Tokens) -> Matches:
    """Every occurrence of an entry of words, before edits or greedy matching silence any."""
    layer = tokens.words
    found = lexicon.keys.find(layer, tokens.per_token(word_keys), letters=False)
    if lexicon.variants:
        found = lexicon.variants.add_to(found, tokens, layer, lexicon.pinned)
    return Matches(layer, False, *found)


def find_matches(lexicon: Lexicon, tokens: Tokens, *, greedy: bool) -> list[Matches]:
    """The matches among tokens and, unless greedy, those among characters."""
    words = word_matches(lexicon, tokens)
    found = [words if greedy else _within_clauses(lexicon, tokens, words)]
    if not greedy and lexicon.keys.letters.any():
        letters = _letter_matches(lexicon.keys, tokens)
        found.append(
            _where_recognised(letters, lexicon.keys.sizes[letters.entry], found[0]) if lexicon.damped else letters
        )
    if lexicon.pinned is not None:
        found = _obey_pins(lexicon, lexicon.pinned, tokens, found)
    return [_leftmost_longest(found[0])] if greedy else found


def _letter_matches(keys: Keys, tokens: Tokens) -> Matches:
    layer = tokens.letters
    searched, places = (layer, np.arange(len(layer.symbols))) if keys.has_spaces else layer.without_spaces()
    start, stop, entry = keys.find(searched, letter_keys(searched.symbols), letters=True)
    return Matches(layer, True, places[start], places[stop - 1] + 1, entry)


def _within_clauses(lexicon: Lexicon, tokens: Tokens, words: Matches) -> Matches:
    """Only a phrase that a person wrote, such as 싸고 좋다, may join two clauses."""
    clause = np.cumsum(tokens.edges > 0, dtype=np.int32)
    return words.take((clause[words.start] == clause[words.stop - 1]) | lexicon.is_typed[words.entry])


def _where_recognised(letters: Matches, sizes: np.ndarray, words: Matches) -> Matches:
    """One or two characters occur in any text, so they count only beside a word, a longer n-gram or an emoji."""
    recognised = np.zeros(len(letters.layer.offsets) - 1, dtype=bool)
    recognised[words.text] = True
    if recognised.all():
        return letters
    first = letters.layer.symbols[letters.start]
    is_emoji = (first >= 0x1F000) | ((first >= 0x2600) & (first < 0x2C00))
    recognised[letters.text[(sizes > 2) | is_emoji]] = True
    return letters.take(recognised[letters.text])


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
    named, layer, vocabulary_keys = pa.array(entries, pa.string()), tokens.words, tokens.per_word(word_keys)
    keys, parts = Keys.of(named, language), split_entries(named, language).flatten().to_numpy(zero_copy_only=False)
    # Only the entries' own tokens are matched, with a cut wherever two of them were not neighbours in one line.
    wanted = np.flatnonzero(np.isin(vocabulary_keys, word_keys(parts))).astype(np.int32)
    at = np.flatnonzero(np.isin(tokens.ids, wanted, kind="sort" if len(wanted) < 8 else "table"))
    cuts = np.flatnonzero((np.diff(at, prepend=-2) > 1) | (tokens.edges[at] >= LINE))
    runs = Layer(tokens.ids[at], np.array([0, len(at)]), cuts)
    start, stop, entry = keys.find(runs, vocabulary_keys[runs.symbols], letters=False)
    found = [Matches(layer, False, at[start], at[stop - 1] + 1, entry)]
    return [*found, _letter_matches(keys, tokens)] if keys.letters.any() else found


def _holding(tokens: Tokens, characters: str) -> np.ndarray:
    """Whether each text has these characters in a row, however it is spaced."""
    pattern = r"\s*".join(f"\\x{{{ord(character):x}}}" for character in characters)
    return np.asarray(pc.match_substring_regex(tokens.texts, pattern, ignore_case=True))


def rows_to_search(entries: Sequence[str], tokens: Tokens, language: str) -> np.ndarray:
    """The texts that may hold one of these entries. Finding them is far quicker than matching a whole corpus."""
    holds = np.zeros(len(tokens), dtype=bool)
    words = [entry for entry in entries if not entry.endswith(CHAR_TAG)]
    holds[np.searchsorted(tokens.offsets, occurrences(words, tokens, language)[0].start, side="right") - 1] = True
    for entry in entries:
        if entry.endswith(CHAR_TAG):
            holds |= _holding(tokens, entry.removesuffix(CHAR_TAG).replace(SPACE, ""))
        elif language == "ko":  # Kiwi may have cut it otherwise
            form, _, tag = split_entry(entry, language)[0].rpartition("/")
            inflects = tag.startswith("V") and len(form) > 1  # an ending can alter its last syllable
            holds |= _holding(tokens, form[:-1] if inflects else form)
    return np.flatnonzero(holds)
