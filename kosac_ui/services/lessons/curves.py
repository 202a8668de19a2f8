"""Lesson 5: learning curves of a lexicon, Naive Bayes, and Naive Bayes that is told the lexicon's words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Message, Progress, quiet
from kosac_core.reading import split_rows
from kosac_core.scoring import find_matches, matched_tokens
from kosac_core.tokens import Examples, Tokens, offsets_of

from .material import check_learnable, sums

MARKERS = {POS: "<POSITIVE_WORD>", NEG: "<NEGATIVE_WORD>"}
SENTENCES = {"en": "A wonderful cast and a boring script", "ko": "음악은 멋진데 이야기가 지루하다"}
HELD_SHARE = 0.3
_SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


def part_of(words: Lexicon, share: float) -> Lexicon:
    """A seeded random share of the entries. A smaller share lies within a larger one."""
    return words.take(np.random.default_rng(0).permutation(len(words))[: round(share * len(words))])


def replaced(words: Lexicon, tokens: Tokens) -> Tokens:
    """The texts with one marker in place of each greedy match."""
    matches = find_matches(words, tokens, greedy=True)[0]
    ids, ends, keep = tokens.ids.copy(), tokens.ends.copy(), ~matched_tokens(matches)
    ids[matches.start] = len(tokens.vocabulary) + (words.weight[matches.entry] < 0)
    ends[matches.start], keep[matches.start] = tokens.ends[matches.stop - 1], True
    vocabulary = np.append(tokens.vocabulary, [MARKERS[POS], MARKERS[NEG]])
    offsets = offsets_of(keep)[tokens.offsets]
    return Tokens.unsplit(tokens.texts, vocabulary, ids[keep], tokens.starts[keep], ends[keep], offsets)


@dataclass(frozen=True, eq=False)
class Curves:
    """`runs` has the `accuracy` of each `method` (lexicon, bayes, replaced), number of training `texts` and `seed`."""

    runs: pd.DataFrame
    tested: int
    undecided: float
    notes: list[Message]

    @property
    def mean(self) -> pd.DataFrame:
        return self.runs.pivot_table("accuracy", "texts", "method")

    @property
    def spread(self) -> pd.DataFrame:
        return self.runs.groupby(["texts", "method"])["accuracy"].std().fillna(0).unstack()


def crossing(lead: pd.Series) -> float | None:
    """From how many texts a lead stays above zero, read off a log axis: 0 if it always is, None if it ends behind."""
    behind = np.flatnonzero(lead.to_numpy() <= 1e-12)
    if not len(behind):
        return 0
    if behind[-1] == len(lead) - 1:
        return None
    pair = lead.iloc[behind[-1] : behind[-1] + 2]
    return float(np.exp(np.interp(0, pair.to_numpy(), np.log(pair.index.to_numpy()))))


def _count_matrix(tokens: Tokens) -> Any:
    from scipy.sparse import csr_matrix

    cells = np.ones(len(tokens.ids)), (tokens.words.text, tokens.ids)
    return csr_matrix(cells, shape=(len(tokens), len(tokens.vocabulary)))


def _bayes(matrix: Any, y: np.ndarray, train: np.ndarray, held: np.ndarray) -> float:
    from sklearn.naive_bayes import MultinomialNB

    known = np.unique(matrix[train].indices)  # words that only the test texts have must not enter the smoothing
    if not len(known):
        return float((y[held] == np.bincount(y[train]).argmax()).mean())
    return MultinomialNB().fit(matrix[train][:, known], y[train]).score(matrix[held][:, known], y[held])


def polar_texts(examples: Examples) -> tuple[Examples, list[Message]]:
    """The texts on which the methods can be compared, and what to say about the others."""
    if not {POS, NEG} <= set(examples.labels):
        note = Message(
            "The lexicon alone can only answer POS or NEG, and this corpus has other labels, so it has no curve here."
        )
        return examples, [note]
    rows = np.flatnonzero(np.isin(examples.labels, (POS, NEG))[examples.y])
    if len(rows) == len(examples):
        return examples, []
    note = Message("Texts with labels other than POS and NEG are left out: {count:,}.", count=len(examples) - len(rows))
    kept = examples.take(rows)
    return replace(kept, y=(kept.y == kept.labels.index(POS)).astype(np.int8), labels=(NEG, POS)), [note]


def learning_curves(
    examples: Examples, words: Lexicon, *, seeds: int = 10, test_from: int | None = None, progress: Progress = quiet
) -> Curves:
    """Each seed draws its own training texts, and its own test texts unless those are the rows from `test_from` on."""
    examples, notes = polar_texts(examples)
    check_learnable(examples)
    y, total = examples.y, sums(words, examples.tokens)
    right = np.where(np.array(examples.labels)[y] == POS, total > 0, total < 0)
    matrices = {"bayes": _count_matrix(examples.tokens), "replaced": _count_matrix(replaced(words, examples.tokens))}
    splits = [
        split_rows(examples.hashes, y, share=HELD_SHARE, seed=seed)
        if test_from is None
        else (np.arange(test_from), np.arange(test_from, len(y)))
        for seed in range(seeds)
    ]
    most = min(len(train) for train, _ in splits)
    rows = []
    for seed, (train, held) in enumerate(splits):
        progress(N_("Training Naive Bayes"), seed, seeds)
        order = np.random.default_rng(seed).permutation(train)
        for size in [*(size for size in _SIZES if size < 0.8 * most), most]:
            rows += [(name, size, seed, _bayes(matrix, y, order[:size], held)) for name, matrix in matrices.items()]
            if set(examples.labels) == {POS, NEG}:
                rows.append(("lexicon", size, seed, right[held].mean()))
    runs = pd.DataFrame(rows, columns=["method", "texts", "seed", "accuracy"])
    return Curves(runs, len(splits[0][1]), float((total[test_from:] == 0).mean()), notes)
