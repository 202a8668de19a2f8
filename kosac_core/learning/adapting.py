"""Adapt a lexicon to a corpus: mix it with weights fitted to the corpus, in shares chosen by cross-validation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy  # its submodules load on first use, which a counted build never makes

from ..corpus import fingerprints
from ..labels import NEU
from ..lexicon.keys import Keys
from ..lexicon.model import Lexicon
from ..messages import N_, Progress
from ..scoring.scorer import Scorer
from ..tokens.cache import Examples

FOLDS = 4
ENOUGH_TEXTS = 200  # of each label, to choose two shares from: the remaining folds are then skipped
MOST_TEXTS = 20_000  # to cross-validate on
MOST_NEUTRAL = 0.1  # the share of texts with another label that the adapted lexicon may call NEU


def _by_label(values: np.ndarray, lexicon: Lexicon, labels: tuple[str, ...], among: tuple[str, ...]) -> np.ndarray:
    """The lexicon's weights or logits with a column for each of `labels`, centred on those in `among`."""
    columns = pd.Index(lexicon.labels).get_indexer(labels)
    centre = values[..., np.isin(lexicon.labels, among)].mean(axis=-1, keepdims=True)
    return np.where(columns >= 0, values[..., columns] - centre, 0)


def _scale(fitted: Lexicon) -> float:
    """The size of a usual match's weight. Fits to a few hundred texts differ in it by chance, up to twofold."""
    return float(np.sqrt(fitted.freq @ (fitted.evidence**2).sum(axis=1) / max(fitted.freq.sum(), 1))) or 1.0


def _out_of_fold(
    examples: Examples, fit: Callable[[Examples], Lexicon], progress: Progress
) -> tuple[Examples, np.ndarray]:
    """Some of the texts, with their logits from weights fitted without them, in units of those weights' scale."""
    distinct = np.unique(examples.hashes, return_index=True)[1][:MOST_TEXTS]  # each text once, in random order
    rows = distinct[np.argsort(examples.y[distinct], kind="stable")]
    folds, width = np.arange(len(rows)) % FOLDS, len(examples.labels)
    tested, logits = rows[:0], np.zeros((0, width))
    for fold in range(min(FOLDS, len(rows))):
        held, train = rows[folds == fold], rows[folds != fold]
        if np.bincount(examples.y[tested], minlength=width).min() >= ENOUGH_TEXTS:
            break
        if len(np.unique(examples.y[train])) == width:
            progress(N_("Choosing how much to keep of the starting lexicon"), fold, FOLDS)
            fitted = fit(examples.take(train))
            scores = Scorer(fitted).score(examples.tokens.take(held))
            tested, logits = np.append(tested, held), np.vstack([logits, scores.logits / _scale(fitted)])
    return examples.take(tested), logits


def _choose_shares(logits: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A factor for each part's `logits[part]`, and a shift per label, by logistic regression with balanced labels.

    With few texts, a penalty keeps the parts near equal influence and the shifts near zero.
    """
    parts, texts, width = logits.shape
    if not texts:
        return np.ones(parts), np.zeros(width)
    spread = np.maximum(logits.std(axis=1).mean(axis=1), 0.1)
    weight = texts / width / np.bincount(y)[y]

    def loss(values: np.ndarray) -> float:
        influence, shifts = values[:parts], values[parts:]
        right = scipy.special.log_softmax(np.tensordot(influence / spread, logits, 1) + shifts, axis=1)[
            np.arange(texts), y
        ]
        return 3 * ((influence - 0.3) ** 2).sum() + 3 * shifts @ shifts - weight @ right

    bounds = [(0, None)] * parts + [(None, None)] * width
    best = scipy.optimize.minimize(loss, np.zeros(parts + width), bounds=bounds).x
    return best[:parts] / spread, best[parts:]


def adapt(
    start: Lexicon, examples: Examples, own: Lexicon, fit: Callable[[Examples], Lexicon], progress: Progress
) -> Lexicon:
    """One lexicon with the entries of `start` and of `own`, which is `fit(examples)`. It has the counts of `own` alone.

    If the corpus has no NEU, the starting lexicon alone says what is neutral. Its edits are left to the caller.
    """
    taught = examples.labels
    start = start.base or start
    keeps_neutral = NEU in start.labels and NEU not in taught
    labels = tuple(sorted({*taught, NEU})) if keeps_neutral else taught
    is_taught = np.isin(labels, taught)

    tested, own_logits = _out_of_fold(examples, fit, progress)
    unseen = np.flatnonzero(~np.isin(tested.hashes, [] if start.seen is None else start.seen))
    if np.bincount(tested.y[unseen], minlength=len(taught)).min() >= 5:  # its own texts would flatter the start
        tested, own_logits = tested.take(unseen), own_logits[unseen]
    kind = "blended" if start.kind == "scored" else "fitted"  # a word list's entries still match in any spelling
    as_mixed = replace(start, kind=kind, damped=True, known_keys=start.keys)
    start_logits = _by_label(Scorer(as_mixed).score(tested.tokens).logits, start, labels, taught)
    own_logits = _by_label(own_logits * _scale(own), own, labels, taught)
    parts = np.stack([start_logits, own_logits])[:, :, is_taught]
    (start_share, own_share), shifts = _choose_shares(parts, tested.y)
    start_shares = np.where(is_taught, start_share, 1)

    bias = np.zeros(len(labels))
    bias[is_taught] = shifts
    if keeps_neutral and len(tested):
        mixed = start_shares * start_logits + own_share * own_logits + bias
        lead = mixed[:, labels.index(NEU)] - mixed[:, is_taught].max(axis=1)
        bias[labels.index(NEU)] = -max(np.quantile(lead, 1 - MOST_NEUTRAL), 0)

    # The corpus's entries come first, and then those that only the starting lexicon has.
    places = pc.index_in(start.entries, value_set=own.entries).fill_null(-1).to_numpy().copy()
    inherited = np.flatnonzero(places < 0)
    places[inherited] = len(own) + np.arange(len(inherited))
    weights = np.zeros((len(own) + len(inherited), len(labels)), dtype=np.float32)
    for part, rows, share in ((start, places, start_shares), (own, np.arange(len(own)), own_share)):
        weights[rows] += share * _by_label(part.evidence, part, labels, taught)
        bias += 0 if part.bias is None else share * _by_label(part.bias, part, labels, taught)
    counts, pinned = np.zeros(weights.shape, dtype=np.int64), np.zeros(len(weights), dtype=bool)
    counts[: len(own), is_taught] = own.counts
    pinned[places] = False if start.pinned is None else start.pinned
    influence = np.array([start_share, own_share]) * (parts.std(axis=1).mean(axis=1) if len(tested) else 1)
    return replace(
        own,
        entries=pa.concat_arrays([own.entries, start.entries.take(inherited)]),
        labels=labels,
        counts=counts,
        weights=weights.astype(np.float16).astype(np.float32),
        bias=bias,
        kind=kind,
        damped=True,
        credit=start.credit,
        seen=fingerprints(examples.hashes, *([] if start.seen is None else [start.seen])),
        pinned=pinned if pinned.any() else None,
        start=replace(start, start=None, known_keys=start.keys),
        details={"adapted": {"start_share": float(influence[0] / max(influence.sum(), 1e-9)), "texts": len(examples)}},
        known_keys=Keys.join([own.keys, start.keys.take(inherited)]),
    )
