"""Lesson 6: a linear classifier with and without extra features, and whether the difference is noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Progress, quiet
from kosac_core.scoring import count_negations
from kosac_core.tokens import Examples, Tokens

from .material import check_learnable, sums

FEATURES = ("negation", "length", "word_length", "lexicon")
SENTENCES = {
    "en": ("a good film", "not a good film", "a pointless film"),
    "ko": ("좋은 영화", "안 좋은 영화", "지루한 영화"),
}
FOLDS = 3
LEVEL = 0.05
_NEGATORS = ("not", "no", "never")


def _has_negation(tokens: Tokens, language: str, less: bool) -> np.ndarray:
    if language == "ko":
        return count_negations(tokens, language) > 0
    negates = [word in _NEGATORS or (less and word.endswith("less") and word != "less") for word in tokens.vocabulary]
    return np.bincount(tokens.words.text, np.array(negates, dtype=float)[tokens.ids], len(tokens)) > 0


def feature_table(tokens: Tokens, words: Lexicon, chosen: Sequence[str], *, less: bool = False) -> pd.DataFrame:
    """A row per text and a column per chosen feature. With `less`, English words in -less count as negations."""
    length = np.diff(tokens.offsets)
    letters = np.bincount(tokens.words.text, tokens.ends - tokens.starts, len(tokens))
    columns = {
        "negation": _has_negation(tokens, words.language, less).astype(int),
        "length": length,
        "word_length": letters / np.maximum(length, 1),
        "lexicon": sums(words, tokens),
    }
    return pd.DataFrame(columns)[[name for name in FEATURES if name in chosen]]


def _vectoriser(features: Sequence[str]) -> Any:
    """Binary unigrams, then the features. All but the flag are standardised, or a length would drown the words."""
    from sklearn.compose import ColumnTransformer
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.preprocessing import StandardScaler

    steps = [(name, "passthrough" if name == "negation" else StandardScaler(), [name]) for name in features]
    return ColumnTransformer([("words", CountVectorizer(analyzer=list, binary=True), "tokens"), *steps])


def _with_tokens(table: pd.DataFrame, tokens: Tokens) -> pd.DataFrame:
    return table.assign(tokens=[tokens.of(row) for row in range(len(tokens))])


def design_matrix(tokens: Tokens, table: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    """For a few texts: their words, and the matrix that a classifier would get, with the features' columns last."""
    if not len(tokens.ids):
        return [], np.empty((len(tokens), 0))
    vectoriser = _vectoriser(list(table)).set_params(sparse_threshold=0)
    matrix = vectoriser.fit_transform(_with_tokens(table, tokens))
    return vectoriser.named_transformers_["words"].get_feature_names_out().tolist(), matrix


def assign_folds(examples: Examples, seed: int) -> np.ndarray:
    """Each text's fold: stratified, seeded, and the same for identical texts."""
    _, first, group = np.unique(examples.hashes, return_index=True, return_inverse=True)
    wordless = np.diff(examples.tokens.offsets)[first] == 0
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), wordless, examples.y[first]))
    return (np.argsort(order) % FOLDS)[group]


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided p-value: how often fair coin tosses would split at least this unevenly."""
    changed = gained + lost
    return min(1.0, 2 * sum(math.comb(changed, k) for k in range(min(gained, lost) + 1)) / 2**changed)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Whether each text was labelled rightly, `before` and `after` the features were added, when its fold was held."""

    before: np.ndarray
    after: np.ndarray

    @property
    def gained(self) -> int:
        return int((self.after & ~self.before).sum())

    @property
    def lost(self) -> int:
        return int((self.before & ~self.after).sum())

    @property
    def p_value(self) -> float:
        return mcnemar(self.gained, self.lost)


def compare(examples: Examples, table: pd.DataFrame, *, seed: int = 0, progress: Progress = quiet) -> Comparison:
    """Cross-validate LinearSVC on the same folds twice. The vectoriser and scaling see only the training folds."""
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    check_learnable(examples)
    frame, folds, y = _with_tokens(table, examples.tokens), assign_folds(examples, seed), examples.y
    right = np.zeros((2, len(examples)), dtype=bool)
    for fold in range(FOLDS):
        held = folds == fold
        for side, features in enumerate(([], list(table))):
            progress(N_("Cross-validating"), 2 * fold + side, 2 * FOLDS)
            # The primal solver draws no random numbers, so the features alone make the difference.
            model = make_pipeline(_vectoriser(features), LinearSVC(dual=False))
            right[side, held] = model.fit(frame[~held], y[~held]).predict(frame[held]) == y[held]
    return Comparison(*right)
