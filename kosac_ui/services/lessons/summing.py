"""Lesson 2: a verdict from the running sum of the words' scores."""

from dataclasses import dataclass

import numpy as np

from kosac_core.labels import NEG, NEU, POS
from kosac_core.lexicon import Lexicon
from kosac_core.scoring import Rules, Scorer, explain

from ..highlights import word_scores

WORDS = {
    "en": {"good": 1, "great": 2, "terrible": -2, "awful": -3},
    "ko": {"좋다": 1, "훌륭하다": 2, "끔찍하다": -2, "최악": -3},
}
SENTENCES = {
    "en": "Great music and good acting, but a terrible ending",
    "ko": "음악은 훌륭하고 연기도 좋은데 결말이 끔찍하다",
}


@dataclass(frozen=True)
class Step:
    """A word of the text, what it adds, and the sum so far."""

    word: str
    score: float
    total: float


@dataclass(frozen=True)
class RunningSum:
    steps: list[Step]
    total: float
    matches: int

    @property
    def label(self) -> str:
        return POS if self.total > 0 else NEG if self.total < 0 else NEU


def running_sum(lexicon: Lexicon, text: str, *, negation: bool = False) -> RunningSum:
    rules = Rules(negation, contrast=False, intensifiers=False)
    analysis = explain(Scorer(lexicon, "multiscale" if negation else "greedy", rules=rules), text)
    words: list[tuple[int, int, float]] = []
    for part in word_scores(analysis):
        start, score = part.start, part.contribution
        if words and words[-1][1] == start:  # unspaced text comes in pieces
            start, _, earlier = words.pop()
            score += earlier
        words.append((start, part.end, score))
    totals = np.cumsum([score for _, _, score in words]).round(9) + 0.0  # adding zero turns -0 into 0
    steps = [Step(text[a:b], round(score, 9), total) for (a, b, score), total in zip(words, totals, strict=True)]
    return RunningSum(steps, steps[-1].total if steps else 0.0, len(analysis.matches))
