"""Learn a weight per entry: logistic regression on the scorer's own matches, scaled by Naive Bayes log-ratios."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import SGDClassifier

from ..analysis.cache import Examples
from ..analysis.tokens import Tokens
from ..corpus import split_rows
from ..lexicon.model import Lexicon, softmax
from ..messages import N_
from ..progress import Progress, quiet
from ..scoring.scorer import Scorer, in_pieces

MOST_ENTRIES = 350_000
LEARNING_RATES = (0.03, 0.1)
NAIVE_BAYES_SHARE = 0.02  # of each entry's log-ratio, added to its fitted weight


def _freedom(lexicon: Lexicon) -> np.ndarray:
    """How readily each entry takes on weight. Single content words carry over best to new texts, and read best.

    A word brings many runs of letters and endings with it, so each of those is held back.
    """
    return np.where(lexicon.has_content, np.where(lexicon.keys.sizes == 1, 1.3, 1.0), 0.6)


def _design(lexicon: Lexicon, tokens: Tokens) -> sparse.csr_array:
    """A row per text and a column per entry, holding the factors that the scorer will apply."""
    scorer = Scorer(lexicon)

    def rows(piece: Tokens) -> sparse.csr_array:
        weighed = scorer.weigh(piece)[0]
        text = np.concatenate([matches.text for matches, _ in weighed])
        order = np.argsort(text, kind="stable")
        entry = np.concatenate([matches.entry for matches, _ in weighed])[order]
        factor = np.concatenate([factors for _, factors in weighed], dtype=np.float32)[order]
        starts = np.searchsorted(text[order], np.arange(len(piece) + 1)).astype(np.int32)
        return sparse.csr_array((factor, entry, starts), shape=(len(piece), len(lexicon)))

    return sparse.vstack(list(in_pieces(rows, tokens)), format="csr")


def _with_data(design: sparse.csr_array, data: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((data, design.indices, design.indptr), shape=design.shape)


def _column_view(lexicon: Lexicon, design: sparse.csr_array, column: int) -> sparse.csr_array:
    """Negation reverses a match for POS and NEG, and for no other label."""
    return design if column in (lexicon.poles or ()) else _with_data(design, np.abs(design.data))


def _train(
    lexicon: Lexicon, design: sparse.csr_array, y: np.ndarray, importance: np.ndarray, rates: tuple[float, ...]
) -> list[np.ndarray]:
    """For each learning rate, a row of weights per entry and a last row for the bias; one label against the rest."""
    width, freedom = len(lexicon.labels), _freedom(lexicon)
    results = [np.zeros((len(lexicon) + 1, width)) for _ in rates]
    for column in range(1 if width == 2 else 0, width):
        features, target = _column_view(lexicon, design, column), y == column
        sides = np.column_stack([~target, target]).astype(np.float32)
        signs = np.sign(features.data)
        seen, net = _with_data(features, np.abs(signs)).T @ sides, _with_data(features, signs).T @ sides
        counts = (seen + net) / 2 + (seen - net)[:, ::-1] / 2  # a negated match speaks for the other side
        totals = np.maximum(counts.sum(axis=0), 1)
        counts = counts * (totals.mean() / totals) + 1
        ratio = np.log(counts[:, 1] / counts[:, 0])
        scale = np.sqrt(np.abs(ratio)) * freedom
        scaled = _with_data(features, features.data * scale.astype(np.float32)[features.indices])
        balanced = _balanced(target.astype(int), importance)
        options = {"loss": "log_loss", "alpha": 1 / max(len(y), 2000), "learning_rate": "constant", "average": True}
        passes = int(np.clip(400_000 // len(y), 5, 30))
        models = [SGDClassifier(**options, eta0=rate, max_iter=passes, tol=None, random_state=0) for rate in rates]
        with ThreadPoolExecutor(2) as pool:
            jobs = [pool.submit(model.fit, scaled, target, sample_weight=balanced) for model in models]
        for result, job in zip(results, jobs, strict=True):
            weights = job.result().coef_[0] * scale + NAIVE_BAYES_SHARE * ratio * freedom
            result[:, column] = np.append(weights, job.result().intercept_)
    return results


def _balanced(y: np.ndarray, importance: np.ndarray) -> np.ndarray:
    """Weights that give every label the same total, so that a skewed corpus does not tilt the verdicts."""
    totals = np.bincount(y, importance)
    return importance * importance.sum() / (np.count_nonzero(totals) * totals[y])


def _logits(lexicon: Lexicon, design: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    columns = [_column_view(lexicon, design, n) @ weights[:-1, n] for n in range(len(lexicon.labels))]
    return np.column_stack(columns) + weights[-1]


def _calibrate(logits: np.ndarray, y: np.ndarray, importance: np.ndarray) -> tuple[float, np.ndarray]:
    """The validation loss, and the scale and shifts that minimise it, held near 1 and 0 when there is little data."""
    weight = _balanced(y, importance) / importance.mean()

    def loss(change: np.ndarray) -> float:
        right = softmax(logits * np.exp(change[0]) + change[1:])[np.arange(len(y)), y]
        return (2 * change[0] ** 2 + 20 * change[1:] @ change[1:] - weight @ np.log(right + 1e-12)) / len(y)

    best = minimize(loss, np.zeros(1 + logits.shape[1]), method="L-BFGS-B")
    return best.fun, best.x


def fit(
    counted: Lexicon, examples: Examples, *, importance: np.ndarray | None = None, progress: Progress = quiet
) -> Lexicon:
    """Choose the learning rate, the entries to keep and the calibration on a validation split; then fit on all."""
    y = examples.y.astype(np.int64)
    importance = np.ones(len(y)) if importance is None else importance
    lexicon = replace(counted, damped=True, kind="fitted", known_keys=counted.keys)
    progress(N_("Fitting weights"), 0, 4)
    if lexicon.poles:  # which negators fall silent depends on the words' weights, so fit those first
        rows = np.flatnonzero((lexicon.keys.sizes == 1) & ~lexicon.keys.letters)
        rough = np.zeros(lexicon.counts.shape)
        if len(rows):
            words = lexicon.take(rows)
            rough[rows] = _train(words, _design(words, examples.tokens), y, importance, LEARNING_RATES[:1])[0][:-1]
        lexicon = replace(lexicon, weights=rough)
    progress(N_("Fitting weights"), 1, 4)
    design = _design(lexicon, examples.tokens)
    progress(N_("Fitting weights"), 2, 4)
    train, held = split_rows(examples.hashes, y, share=0.1 if len(y) > 20_000 else 0.2, seed=1)
    trials = _train(lexicon, design[train], y[train], importance[train], LEARNING_RATES)
    best, change = 0, np.zeros(1 + len(lexicon.labels))
    if len(held):
        outcomes = [_calibrate(_logits(lexicon, design[held], trial), y[held], importance[held]) for trial in trials]
        best = int(np.argmin([loss for loss, _ in outcomes]))
        change = outcomes[best][1]
    progress(N_("Fitting weights"), 3, 4)
    weights = _train(lexicon, design, y, importance, (LEARNING_RATES[best],))[0] * np.exp(change[0])
    fitted = replace(lexicon, weights=weights[:-1].astype(np.float16).astype(np.float32), bias=weights[-1] + change[1:])
    use = np.ptp(weights[:-1], axis=1) * np.sqrt(lexicon.freq)
    return fitted.take(np.sort(np.argsort(-use, kind="stable")[:MOST_ENTRIES]))
