"""Lexicon features for scikit-learn pipelines."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .importing.catalogue import load_lexicon
from .lexicon.model import Lexicon
from .scoring.matching import find_matches, matched_tokens
from .scoring.scopes import count_negations
from .scoring.scorer import Scorer, prepare, tally


class LexiconFeatures(TransformerMixin, BaseEstimator):
    """Turns texts into each label's probability and tally, the share of tokens matched, and a count of negations."""

    def __init__(self, lexicon: str | Path | Lexicon = "reviews", scoring: str = "multiscale") -> None:
        self.lexicon = lexicon
        self.scoring = scoring

    def fit(self, texts: Iterable[str], y: Any = None) -> "LexiconFeatures":
        """Load the lexicon. Nothing is learned from the texts."""
        self.lexicon_ = load_lexicon(self.lexicon)
        return self

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        lexicon = self.lexicon_
        tokens = lexicon.tokenizer.tokenize(prepare(texts.squeeze(1) if getattr(texts, "ndim", 1) == 2 else texts))  # type: ignore[attr-defined]
        matched = matched_tokens(find_matches(lexicon, tokens, greedy=True)[0])
        coverage = np.bincount(tokens.words.text, matched, len(tokens)) / np.maximum(np.diff(tokens.offsets), 1)
        probabilities = Scorer(lexicon, self.scoring).score(tokens).probabilities
        negations = count_negations(tokens, lexicon.language)
        return np.column_stack([probabilities, tally(lexicon, tokens), coverage, negations])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        per_label = [f"{kind}_{label}" for kind in ("p", "count") for label in self.lexicon_.labels]
        return np.array([*per_label, "coverage", "negations"], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
