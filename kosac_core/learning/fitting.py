"""Learn a weight per entry: logistic regression on the scorer's own matches, scaled by Naive Bayes log-ratios."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy  # its submodules load on first use, which a counted build never makes

from ..corpus import split_rows
from ..lexicon.base import softmax
from ..lexicon.model import Lexicon
from ..messages import N_, Progress, quiet
from ..scoring.scorer import Scorer, in_pieces
from ..stats import correct_skew
from ..tokens.arrays import Tokens
from ..tokens.cache import Examples

MOST_ENTRIES = 350_000
LEARNING_RATES = (0.03, 0.1)
NAIVE_BAYES_SHARE = 0.035  # of each entry's log-ratio, added to its fitted weight


def feature_scales(lexicon: Lexicon) -> np.ndarray:
    """How readily each entry takes on weight. Single content words carry over best to new texts, and read best.

    A word brings many character n-grams and endings with it, so each of those is held back.
    """
    return np.where(lexicon.has_content, np.where(lexicon.keys.sizes == 1, 1.3, 1.0), 0.6)


def design_matrix(lexicon: Lexicon, tokens: Tokens) -> scipy.sparse.csr_array:
    """A row per text and a column per entry, holding the factors that the scorer will apply."""
    scorer = Scorer(lexicon)

    def rows(piece: Tokens) -> scipy.sparse.csr_array:
        weighed = scorer.weigh(piece)[0]
        text = np.concatenate([matches.text for matches, _ in weighed])
        order = np.argsort(text, kind="stable")
        entry = np.concatenate([matches.entry for matches, _ in weighed])[order]
        factor = np.concatenate([factors for _, factors in weighed], dtype=np.float32)[order]
        starts = np.searchsorted(text[order], np.arange(len(piece) + 1)).astype(np.int32)
        return scipy.sparse.csr_array((factor, entry, starts), shape=(len(piece), len(lexicon)))

    return scipy.sparse.vstack(list(in_pieces(rows, tokens)), format="csr")


def _with_data(design: scipy.sparse.csr_array, data: np.ndarray) -> scipy.sparse.csr_array:
    return scipy.sparse.csr_array((data, design.indices, design.indptr), shape=design.shape)


def _column_view(lexicon: Lexicon, design: scipy.sparse.csr_array, column: int) -> scipy.sparse.csr_array:
    """Negation reverses a match for POS and NEG, and for no other label."""
    return design if column in (lexicon.poles or ()) else _with_data(design, np.abs(design.data))


@dataclass(frozen=True)
class _Block:
    """Texts to learn from. `corpus_size` is the number of texts in this block and the others."""

    design: scipy.sparse.csr_array
    y: np.ndarray
    corpus_size: int

    def take(self, rows: np.ndarray) -> _Block:
        return _Block(self.design[rows], self.y[rows], self.corpus_size - len(self.y) + len(rows))


@dataclass(frozen=True)
class _Model:
    """One label against the rest. `uses` counts each entry against and for it; `slopes` apply to scaled factors."""

    uses: Any = 0
    slopes: np.ndarray | None = None
    intercept: np.ndarray | None = None
    weights: Any = 0


def count_uses(features: scipy.sparse.csr_array, target: np.ndarray) -> np.ndarray:
    sides, signs = np.column_stack([~target, target]).astype(np.float32), _with_data(features, np.sign(features.data))
    net = signs.T @ sides
    np.abs(signs.data, out=signs.data)
    seen = signs.T @ sides
    return (seen + net) / 2 + (seen - net)[:, ::-1] / 2  # a negated match speaks for the other side


def log_ratios(uses: np.ndarray) -> np.ndarray:
    """Naive Bayes's weight for each entry, from its uses against and for a label."""
    against, in_favour = correct_skew(uses, uses.sum(axis=0)).T
    return np.log(in_favour / against)


def _train(
    lexicon: Lexicon, block: _Block, rates: Sequence[float], earlier: Sequence[_Model] = ()
) -> list[list[_Model]]:
    """For each learning rate, a model per label that goes on from the `earlier` one. Of two labels, one is enough."""
    from sklearn.linear_model import SGDClassifier  # slow to import

    width, scales = len(lexicon.labels), feature_scales(lexicon)
    results = [[_Model()] * width for _ in rates]
    options = {"loss": "log_loss", "learning_rate": "constant", "average": True, "tol": None, "random_state": 0}
    options |= {"alpha": 1 / max(block.corpus_size, 2000), "max_iter": int(np.clip(400_000 // len(block.y), 5, 30))}
    for column in range(1 if width == 2 else 0, width):
        start = earlier[column] if earlier else _Model()
        features, target = _column_view(lexicon, block.design, column), block.y == column
        uses = start.uses + count_uses(features, target)
        ratio = log_ratios(uses)
        scale = np.sqrt(np.abs(ratio)) * scales
        scaled = _with_data(features, scale.astype(np.float32)[features.indices])
        scaled.data *= features.data
        balanced = _balanced_weights(target.astype(int))
        with ThreadPoolExecutor(2) as pool:
            fits = [SGDClassifier(**options, eta0=rate).fit for rate in rates]
            jobs = [pool.submit(f, scaled, target, copy(start.slopes), copy(start.intercept), balanced) for f in fits]
        for result, job in zip(results, jobs, strict=True):
            slopes, intercept = job.result().coef_[0], job.result().intercept_
            weights = np.append(slopes * scale + NAIVE_BAYES_SHARE * ratio * scales, intercept)
            result[column] = _Model(uses, slopes, intercept, weights)
    return results


def _weights(models: Sequence[_Model]) -> np.ndarray:
    """A column per label, with a row per entry and a last row for the bias."""
    return np.column_stack(np.broadcast_arrays(*(model.weights for model in models)))


def _balanced_weights(y: np.ndarray) -> np.ndarray:
    """Weights that give every label the same total, so that a skewed corpus does not tilt the verdicts."""
    totals = np.bincount(y)
    return len(y) / (np.count_nonzero(totals) * totals[y])


def _calibrate(lexicon: Lexicon, held: _Block, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The validation loss, and the scale and shifts that minimise it, held near 1 and 0 when there is little data."""
    columns = [_column_view(lexicon, held.design, n) @ weights[:-1, n] for n in range(len(lexicon.labels))]
    logits, y = np.column_stack(columns) + weights[-1], held.y
    weight = _balanced_weights(y)

    def loss(change: np.ndarray) -> float:
        right = softmax(logits * np.exp(change[0]) + change[1:])[np.arange(len(y)), y]
        return (2 * change[0] ** 2 + 20 * change[1:] @ change[1:] - weight @ np.log(right + 1e-12)) / len(y)

    best = scipy.optimize.minimize(loss, np.zeros(1 + logits.shape[1]), method="L-BFGS-B")
    return best.fun, best.x


def _split_into_blocks(examples: Examples, blocks: int) -> list[np.ndarray]:
    """The rows in random blocks. Identical texts stay together, and each block gets the first text of every label."""
    firsts = np.unique(examples.y, return_index=True)[1]
    return [np.union1d(np.flatnonzero(examples.hashes % blocks == number), firsts) for number in range(blocks)]


def fit(
    counted: Lexicon,
    examples: Examples,
    *,
    blocks: int = 1,
    progress: Progress = quiet,
) -> Lexicon:
    """Learn from block after block. In the last, a validation split chooses the learning rate and the calibration."""
    y = examples.y.astype(np.int64)
    *earlier, last = _split_into_blocks(examples, blocks)
    steps = iter(range(blocks + 3))

    def step() -> None:
        progress(N_("Fitting weights"), next(steps), blocks + 3)

    def block(lexicon: Lexicon, rows: np.ndarray) -> _Block:
        return _Block(design_matrix(lexicon, examples.tokens.take(rows)), y[rows], len(y))

    step()
    lexicon = replace(counted, damped=True, kind="fitted", known_keys=counted.keys)
    if lexicon.poles:  # which negators fall silent depends on the words' weights, so fit those first
        rows = np.flatnonzero((lexicon.keys.sizes == 1) & ~lexicon.keys.letters)
        rough = np.zeros(lexicon.counts.shape)
        if len(rows):
            words = lexicon.take(rows)
            rough[rows] = _weights(_train(words, block(words, last), LEARNING_RATES[:1])[0])[:-1]
        lexicon = replace(lexicon, weights=rough)
    models: list[_Model] = []
    for rows in earlier:
        step()
        (models,) = _train(lexicon, block(lexicon, rows), LEARNING_RATES[-1:], models)
    step()
    final = block(lexicon, last)
    step()
    train, held = split_rows(examples.hashes[last], final.y, share=0.1 if len(last) > 20_000 else 0.2, seed=1)
    rate, change = LEARNING_RATES[0], np.zeros(1 + len(lexicon.labels))
    if len(held):
        trials = _train(lexicon, final.take(train), LEARNING_RATES, models)
        outcomes = [_calibrate(lexicon, final.take(held), _weights(trial)) for trial in trials]
        rate, (_, change) = min(zip(LEARNING_RATES, outcomes, strict=True), key=lambda pair: pair[1][0])
    step()
    weights = _weights(_train(lexicon, final, [rate], models)[0]) * np.exp(change[0])
    fitted = replace(lexicon, weights=weights[:-1].astype(np.float16).astype(np.float32), bias=weights[-1] + change[1:])
    use = np.ptp(weights[:-1], axis=1) * np.sqrt(lexicon.freq)
    return fitted.take(np.sort(np.argsort(-use, kind="stable")[:MOST_ENTRIES]))
