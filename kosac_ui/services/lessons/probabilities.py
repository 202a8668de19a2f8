"""Lesson 4: from an entry's counts to a sentence's probabilities, and what unequal labels do to them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from kosac_core.evaluation import Evaluation
from kosac_core.importing import named_corpus
from kosac_core.labels import NEG, POS
from kosac_core.learning import learn
from kosac_core.lexicon import Lexicon, Settings, softmax
from kosac_core.scoring import NO_RULES, Analysis, Scorer, explain
from kosac_core.tokens import Examples

from .material import sample

SENTENCES = {"en": "Not worth the money", "ko": "음식이 너무 늦게 나와서 실망했어요"}
SHARES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_SETTINGS = Settings((1, 2), min_freq=2)
_SEEDS = 5


def _skewed(examples: Examples, share: float) -> Examples:
    """Every positive text, and only so many negative ones that the positive are `share` of all."""
    positive, negative = (np.flatnonzero(examples.y == examples.labels.index(label)) for label in (POS, NEG))
    return examples.take(np.concatenate([positive, negative[: round(len(positive) * (1 - share) / share)]]))


def _examples(language: str) -> Examples:
    return sample(named_corpus(f"sample-{language}"))


def _uncorrected(lexicon: Lexicon) -> Lexicon:
    """Weighed by its smoothed counts as they are, with no regard to how common each label is."""
    return replace(lexicon, weights=np.log(lexicon.counts + 1.0))


@cache
def counted_lexicon(language: str, share: float = 0.5, *, corrected: bool = False) -> Lexicon:
    """The bundled sample's unigrams and bigrams. Uncorrected, its arithmetic can be followed on paper."""
    lexicon = learn(_skewed(_examples(language), share), _SETTINGS)
    return lexicon if corrected else _uncorrected(lexicon)


@dataclass(frozen=True, eq=False)
class Working:
    """The arrays have a row per match in `analysis` and a column per label of the lexicon."""

    analysis: Analysis
    counts: np.ndarray
    max_prop: np.ndarray
    smoothed: np.ndarray

    @property
    def logs(self) -> np.ndarray:
        return np.log(self.smoothed)


def work_through(lexicon: Lexicon, text: str, scoring: str = "greedy") -> Working:
    analysis = explain(Scorer(lexicon, scoring, rules=NO_RULES), text)
    rows = np.array([match.row for match in analysis.matches], dtype=int)
    return Working(analysis, lexicon.counts[rows], lexicon.max_prop[rows], softmax(lexicon.evidence[rows]))


@cache
def skew_curve(language: str) -> pd.DataFrame:
    """Balanced accuracy on held-out texts, `raw` and `corrected`, by the positive share of the training texts."""
    rows = []
    for seed in range(_SEEDS):
        train, held = _examples(language).split(share=0.3, seed=seed)
        for share in SHARES:
            lexicon = learn(_skewed(train, share), _SETTINGS)
            for name, weighed in (("raw", _uncorrected(lexicon)), ("corrected", lexicon)):
                scorer = Scorer(weighed, rules=NO_RULES)
                rows.append((share, name, Evaluation(scorer, held, scorer.score(held.tokens)).balanced_accuracy))
    return pd.DataFrame(rows, columns=["share", "name", "value"]).pivot_table("value", "share", "name")
