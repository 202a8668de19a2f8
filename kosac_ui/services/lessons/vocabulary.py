"""Lesson 1: tokens, types and n-grams, and how a vocabulary grows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kosac_core.learning import count
from kosac_core.tokens import Tokens

from .material import labelled

SENTENCES = {"en": "The cat sat on the mat.", "ko": "개가 고양이를 보고 고양이가 개를 본다"}
_POINTS = 200


def _with_forms(tokens: Tokens, forms: list[list[str]]) -> Tokens:
    flat = [form for text in forms for form in text]
    nowhere = [0] * len(flat)
    return Tokens.from_lists(tokens.texts, flat, nowhere, nowhere, [len(text) for text in forms])


def as_written(tokens: Tokens) -> Tokens:
    """English tokens with the capitals that the analyser folds away."""
    starts, ends = (np.split(edge, tokens.offsets[1:-1]) for edge in (tokens.starts, tokens.ends))
    spans = zip(tokens.texts.to_pylist(), starts, ends, strict=True)
    return _with_forms(tokens, [[text[a:b] for a, b in zip(*edges, strict=True)] for text, *edges in spans])


def by_spaces(tokens: Tokens) -> Tokens:
    """The same texts, cut at spaces alone."""
    return _with_forms(tokens, [text.split() for text in tokens.texts.to_pylist()])


def unnormalised(tokens: Tokens, language: str) -> Tokens:
    """The texts without case folding in English, and without morpheme analysis in Korean."""
    return as_written(tokens) if language == "en" else by_spaces(tokens)


def ngrams(tokens: Tokens, n: int, language: str) -> pd.Series:
    """How often each n-gram occurs, the commonest first and otherwise in reading order."""
    counted = count(labelled(tokens, ["text"] * len(tokens), language), (n,), 1)
    return pd.Series(counted.freq, counted.entries.to_pylist()).sort_values(ascending=False, kind="stable")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`growth` has `tokens` read and `types` met so far. `ranks` has `rank`, `type` and `freq`. Both are thinned."""

    tokens: int
    types: int
    once: int
    growth: pd.DataFrame
    ranks: pd.DataFrame


def vocabulary(tokens: Tokens) -> Vocabulary:
    ids, present = pd.factorize(tokens.ids)  # numbered in order of first appearance
    met = np.concatenate([[0], np.maximum.accumulate(ids) + 1])
    read = np.unique(np.linspace(0, len(ids), _POINTS).astype(int))
    freq = np.bincount(ids)
    order = np.argsort(-freq, kind="stable")
    ranks = np.unique(np.geomspace(1, max(len(freq), 1), _POINTS).round().astype(int))[: len(freq)]
    shown = order[ranks - 1]
    return Vocabulary(
        len(ids),
        len(present),
        int((freq == 1).sum()),
        pd.DataFrame({"tokens": read, "types": met[read]}),
        pd.DataFrame({"rank": ranks, "type": tokens.vocabulary[present[shown]], "freq": freq[shown]}),
    )
