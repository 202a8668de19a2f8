"""The one scorer. A label's logit is the bias plus what each match contributes, and nothing else."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from .. import limits
from ..lexicon.base import softmax
from ..lexicon.model import Lexicon
from ..messages import KosacError
from ..text import normalise
from ..tokens.arrays import Tokens
from .effects import Effects
from .grammar import NO_RULES, Rules
from .matching import Matches, find_matches

SCORINGS = ("multiscale", "greedy")
_PIECE = 60_000  # tokens scored at a time: enough to keep numpy busy, few enough to stay in the processor's cache
T = TypeVar("T")


def in_pieces(work: Callable[[Tokens], T], tokens: Tokens) -> Iterator[T]:
    pieces = list(tokens.pieces(_PIECE))
    yield work(pieces[0])  # alone, so that the lexicon's tables are filled once
    if len(pieces) > 1:
        with ThreadPoolExecutor(2) as pool:
            yield from pool.map(work, pieces[1:])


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
        """A run of letters goes with the single words."""
        lengths = np.ones_like(matches.start) if matches.letters else matches.stop - matches.start
        return np.array([self.ngram_weights.get(n, 1.0) for n in range(lengths.max(initial=0) + 1)])[lengths]

    def weigh(self, tokens: Tokens) -> tuple[list[tuple[Matches, np.ndarray]], Effects]:
        """Each layer's matches with the factor that each is multiplied by, and the rules behind those factors."""
        greedy = self.scoring == "greedy"
        found = find_matches(self.lexicon, tokens, greedy=greedy)
        weighted = not greedy and any(weight != 1 for weight in self.ngram_weights.values())
        if weighted:
            found = [matches.take(self._length_weights(matches) != 0) for matches in found]
        effects = Effects(self.lexicon, tokens, found, NO_RULES if greedy else self.rules)
        weighed = [(each, effects.factors(each) * (self._length_weights(each) if weighted else 1)) for each in found]
        if self.lexicon.damped:
            damping = np.sqrt(40 / (tokens.characters + 10))
            for matches, factors in weighed:
                text = matches.text
                repeat = pd.factorize(text.astype(np.int64) * len(self.lexicon) + matches.entry)[0]
                factors *= damping[text] / np.bincount(repeat)[repeat]  # repeats of an entry share one weight
        return weighed, effects

    def contributions(self, entries: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """What each match adds to each label's logit. A negative factor makes POS and NEG change places."""
        added = self.lexicon.evidence.take(entries, axis=0) * np.abs(factors)[:, None]
        if poles := self.lexicon.poles:
            flipped = np.flatnonzero(factors < 0)[:, None]
            added[flipped, list(poles)] = added[flipped, list(poles[::-1])]
        return added

    def total(self, weighed: list[tuple[Matches, np.ndarray]], size: int) -> Scores:
        logits, counted = np.zeros((size, len(self.lexicon.labels))), np.zeros(size, dtype=np.int64)
        for matches, factors in weighed:
            text = matches.text
            counted += np.bincount(text, minlength=size)
            for column, added in enumerate(self.contributions(matches.entry, factors).T):
                logits[:, column] += np.bincount(text, added, minlength=size)
        if self.lexicon.bias is not None:
            logits[counted > 0] += self.lexicon.bias
        return Scores(self.lexicon.labels, self.lexicon.poles, logits, counted, self.lexicon.threshold)

    def score(self, tokens: Tokens) -> Scores:
        parts = list(in_pieces(lambda piece: self.total(self.weigh(piece)[0], len(piece)), tokens))
        logits, matches = np.concatenate([p.logits for p in parts]), np.concatenate([p.matches for p in parts])
        return Scores(self.lexicon.labels, self.lexicon.poles, logits, matches, self.lexicon.threshold)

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
