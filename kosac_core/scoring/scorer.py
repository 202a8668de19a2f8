"""The one scorer. A label's logit is the bias plus what each match contributes, and nothing else."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from .. import limits
from ..lexicon.base import softmax
from ..lexicon.model import Lexicon
from ..lexicon.settings import is_content_word
from ..messages import KosacError
from ..text import normalise
from ..tokens.arrays import Tokens, offsets_of
from .effects import Effects
from .grammar import NO_RULES, Rules
from .matching import Matches, find_matches

SCORINGS = ("multiscale", "greedy")
CLEAR_POLARITY = 0.4
GRAMMATICAL_SHARE = 0.1  # counts credit endings and particles with the opinions of the words that they stand by
_PIECE = 60_000  # tokens scored at a time: enough to keep numpy busy, few enough to stay in the processor's cache
T = TypeVar("T")
Weighed = list[tuple[Matches, np.ndarray]]
"""For each layer, its matches and the factor of each."""


def _in_parallel(work: Callable[..., T], *arguments: Sequence[Any]) -> Iterator[T]:
    yield work(*(each[0] for each in arguments))  # alone, so that the lexicon's tables are filled once
    if len(arguments[0]) > 1:
        with ThreadPoolExecutor(2) as pool:
            yield from pool.map(work, *(each[1:] for each in arguments))


def in_pieces(work: Callable[[Tokens], T], tokens: Tokens) -> Iterator[T]:
    return _in_parallel(work, list(tokens.pieces(_PIECE)))


def in_other_language(tokens: Tokens, language: str) -> np.ndarray:
    """Whether each text is English to a Korean lexicon, or Korean to an English one. A few foreign names are not."""
    korean, english = r"(?:^|\s)[가-힣]\S*", r"(?:^|\s)[A-Za-z]{2}\S*"
    own, other = (korean, english) if language == "ko" else (english, korean)
    foreign = pc.count_substring_regex(tokens.texts, other).to_numpy()
    if not foreign.any():
        return foreign > 0
    native = pc.count_substring_regex(tokens.texts, own).to_numpy()
    return foreign >= (2 + 3 * native if language == "ko" else 1 + native)


@dataclass(frozen=True, eq=False)
class Scores:
    """For each text, a logit per label and the number of matches."""

    labels: tuple[str, ...]
    poles: tuple[int, int] | None
    logits: np.ndarray
    matches: np.ndarray
    threshold: float = 0.0

    def take(self, rows: np.ndarray) -> "Scores":
        return replace(self, logits=self.logits[rows], matches=self.matches[rows])

    def with_rows(self, rows: np.ndarray, new: "Scores") -> "Scores":
        """These scores, with `new` in place of those in `rows`."""
        logits, matches = self.logits.copy(), self.matches.copy()
        logits[rows], matches[rows] = new.logits, new.matches
        return replace(new, logits=logits, matches=matches)

    @property
    def probabilities(self) -> np.ndarray:
        return softmax(self.logits)

    @property
    def polarity(self) -> np.ndarray:
        """P(POS) - P(NEG), or 0 for a lexicon without those labels."""
        if not self.poles:
            return np.zeros(len(self.matches))
        probabilities = self.probabilities
        return probabilities[:, self.poles[0]] - probabilities[:, self.poles[1]]

    def decide(self, threshold: float | None = None, among: np.ndarray | None = None) -> np.ndarray:
        """The column of each text's label, from those marked in `among`; -1 with no match or an exact tie of all."""
        threshold = self.threshold if threshold is None else threshold
        allowed = np.ones(len(self.labels), dtype=bool) if among is None else among
        logits = self.logits[:, allowed]
        best = np.flatnonzero(allowed)[logits.argmax(axis=1)]
        if self.poles and allowed[list(self.poles)].all():
            best = np.where(np.isin(best, self.poles), np.where(self.polarity > threshold, *self.poles), best)
        tied = (np.ptp(logits, axis=1) < 1e-9) & (threshold == 0)
        return np.where((self.matches == 0) | tied, -1, best)

    def names(self, threshold: float | None = None, among: np.ndarray | None = None) -> list[str | None]:
        return np.array([*self.labels, None], dtype=object)[self.decide(threshold, among)].tolist()


def _joined(scores: Iterable[Scores]) -> Scores:
    parts = list(scores)
    logits, matches = np.concatenate([part.logits for part in parts]), np.concatenate([part.matches for part in parts])
    return replace(parts[0], logits=logits, matches=matches)


def find_mixed(tokens: Tokens, clause_scores: Scores) -> np.ndarray:
    """Whether each text has both a clearly praising and a clearly complaining clause."""
    if not clause_scores.poles:
        return np.zeros(len(tokens), dtype=bool)
    verdicts, clear = clause_scores.decide(), np.abs(clause_scores.polarity) >= CLEAR_POLARITY
    praise, complaints = (
        np.bincount(tokens.clauses.text[clear & (verdicts == pole)], minlength=len(tokens))
        for pole in clause_scores.poles
    )
    return (praise > 0) & (complaints > 0)


@dataclass(frozen=True, eq=False)
class Scorer:
    """`greedy` is the plain definition: leftmost-longest matches, with no rules and no fitted weights."""

    lexicon: Lexicon
    scoring: str = "multiscale"
    ngram_weights: Mapping[int, float] = field(default_factory=dict)
    rules: Rules = Rules()

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS:
            raise KosacError("Scoring is multiscale or greedy, not {scoring}.", scoring=self.scoring)
        if self.scoring == "greedy" and self.lexicon.damped:  # fitted weights mean something only all together
            object.__setattr__(self, "lexicon", self.lexicon.unfitted)

    def _length_weights(self, matches: Matches) -> np.ndarray:
        """Character n-grams go with the single words."""
        lengths = np.ones_like(matches.start) if matches.letters else self.lexicon.keys.sizes[matches.entry]
        return np.array([self.ngram_weights.get(n, 1.0) for n in range(lengths.max(initial=0) + 1)])[lengths]

    def _match(self, tokens: Tokens, rules: Rules) -> tuple[Weighed, Effects]:
        lexicon, greedy = self.lexicon, self.scoring == "greedy"
        found = find_matches(lexicon, tokens, greedy=greedy)
        if (foreign := in_other_language(tokens, lexicon.language)).any():
            found = [matches.take(~foreign[matches.text]) for matches in found]
        weighted = not greedy and any(weight != 1 for weight in self.ngram_weights.values())
        if weighted:
            found = [matches.take(self._length_weights(matches) != 0) for matches in found]
        effects = Effects(lexicon, tokens, found, NO_RULES if greedy else rules)
        weighed = [(matches, effects.factors(matches)) for matches in found]
        for matches, factors in weighed:
            if weighted:
                factors *= self._length_weights(matches)
            if not greedy and lexicon.kind == "counted" and not lexicon.damped:
                factors /= lexicon.temperature
                factors[lexicon.is_grammatical[matches.entry] & ~lexicon.is_typed[matches.entry]] *= GRAMMATICAL_SHARE
        return weighed, effects

    def _damping(self, matches: Matches, unit: np.ndarray, characters: np.ndarray) -> np.ndarray | float:
        """In a fitted lexicon a match weighs less in a long text or clause, where repeats share one weight."""
        if not self.lexicon.damped:
            return 1.0
        repeat = pd.factorize(unit.astype(np.int64) * len(self.lexicon) + matches.entry)[0]
        return np.sqrt(40 / (characters + 10))[unit] / np.bincount(repeat)[repeat]

    def weigh(self, tokens: Tokens) -> tuple[Weighed, Effects]:
        """Each layer's matches with the factor that each is multiplied by, and the rules behind those factors."""
        weighed, effects = self._match(tokens, self.rules)
        for matches, factors in weighed:
            factors *= self._damping(matches, matches.text, tokens.characters)
        return weighed, effects

    def contributions(self, entries: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """What each match adds to each label's logit. A negative factor makes POS and NEG change places."""
        added = self.lexicon.evidence.take(entries, axis=0) * np.abs(factors)[:, None]
        if poles := self.lexicon.poles:
            flipped = np.flatnonzero(factors < 0)[:, None]
            added[flipped, list(poles)] = added[flipped, list(poles[::-1])]
        return added

    def total(self, weighed: Weighed, size: int, units: Iterable[np.ndarray] | None = None) -> Scores:
        """Add up the matches of each text, or of each of `size` other `units` that the matches belong to."""
        logits, counted = np.zeros((size, len(self.lexicon.labels))), np.zeros(size, dtype=np.int64)
        for (matches, factors), unit in zip(weighed, units or [each.text for each, _ in weighed], strict=True):
            counted += np.bincount(unit, minlength=size)
            for column, added in enumerate(self.contributions(matches.entry, factors).T):
                logits[:, column] += np.bincount(unit, added, minlength=size)
        if self.lexicon.bias is not None:
            logits[counted > 0] += self.lexicon.bias
        return Scores(self.lexicon.labels, self.lexicon.poles, logits, counted, self.lexicon.threshold)

    def score(self, tokens: Tokens) -> Scores:
        return _joined(in_pieces(lambda piece: self.total(self.weigh(piece)[0], len(piece)), tokens))

    def score_clauses(self, tokens: Tokens, silent: np.ndarray | None = None) -> Scores:
        """A row for each of `tokens.clauses`, scored as if it stood alone.

        `silent` marks tokens, such as a topic's own word, that do not vote unless with another content word.
        """

        def scored(piece: Tokens, mask: np.ndarray | None) -> Scores:
            clauses, weighed, units = piece.clauses, [], []
            for matches, factors in self._match(piece, replace(self.rules, contrast=False))[0]:
                if mask is not None:
                    voting = ~matches.touch(piece, mask) | matches.touch(
                        piece, piece.per_token(is_content_word) & ~mask
                    )
                    matches, factors = matches.take(voting), factors[voting]
                units.append(matches.clauses(piece))
                weighed.append((matches, factors * self._damping(matches, units[-1], clauses.end - clauses.start)))
            return self.total(weighed, len(clauses), units)

        pieces = list(tokens.pieces(_PIECE))
        firsts = offsets_of([len(piece.ids) for piece in pieces])
        masks = [None] * len(pieces) if silent is None else np.split(silent, firsts[1:-1])
        return _joined(_in_parallel(scored, pieces, masks))

    def by_text(self, tokens: Tokens) -> pd.DataFrame:
        """`text`, `entry` and `factor` for each match of words."""

        def listed(piece: Tokens) -> tuple[pd.DataFrame, int]:
            matches, factors = self.weigh(piece)[0][0]
            return pd.DataFrame({"text": matches.text, "entry": matches.entry, "factor": factors}), len(piece)

        frames, first = [], 0
        for frame, size in in_pieces(listed, tokens):
            frames.append(frame.assign(text=frame["text"] + first))
            first += size
        return pd.concat(frames, ignore_index=True)


def tally(lexicon: Lexicon, tokens: Tokens) -> np.ndarray:
    """For each text and label, the greedy matches that have that label as their `max.value`."""
    matches, width = find_matches(lexicon, tokens, greedy=True)[0], len(lexicon.labels)
    cells = matches.text.astype(np.int64) * width + lexicon.max_value[matches.entry]
    return np.bincount(cells, minlength=len(tokens) * width).reshape(-1, width)


def check_length(text: str) -> str:
    if len(text) > limits.TEXT_CHARS:
        raise KosacError("A text may have up to {limit:,} characters. Split this one up.", limit=limits.TEXT_CHARS)
    return text


def prepare(texts: Iterable[str]) -> list[str]:
    """A caller's texts, ready for the analyser. A missing value is an empty text."""
    if isinstance(texts, str):
        raise KosacError("Pass a list of texts, not one string.")
    return ["" if pd.isna(text) else normalise(check_length(str(text))).rstrip() for text in texts]
