"""Whether a text has an opinion at all: a weight toward NEU for each entry, fitted with the polarity held fixed."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from kosac_core.labels import NEU, POS
from kosac_core.learning import design_matrix
from kosac_core.lexicon import Lexicon
from kosac_core.tokens import SENTENCE, Tokens

from .polarity import mentions_of, split_texts
from .vocabulary import so_so_phrases

TEXTS_PER_DOMAIN = 20_000
NEUTRAL_IMPORTANCE = 3
SHORT_DOMAINS = {"everyday": 5, "products": 3, "restaurants": 2}  # their single sentences look most like the facts
_TAG_GROUPS = ("NN[GP]", "VA|XR|XSA", "VV|XSV", "MAG", "SN|NR|NNB", "SL|SH", "IC|SW", "E[A-Z]+", "J[A-Z]+", "S[FPE]")
Part = tuple[sparse.csr_array, bool, np.ndarray | float]
"""Rows of the design matrix, whether they are neutral, and their importance."""


def _training_parts(
    lexicon: Lexicon, tokens: Tokens, texts: pd.DataFrame, opinion: np.ndarray, things: np.ndarray
) -> list[Part]:
    """The neutral texts are single sentences, so the reviews' sentences are added too, lest length give it away."""
    random = np.random.default_rng(0)
    texts = texts.reset_index(drop=True)
    neutral = texts[texts["label"] == NEU]
    is_so_so = texts["text"].str.contains("|".join(so_so_phrases()))  # whatever their stars
    polar = (
        texts[(texts["label"] != NEU) & ~is_so_so]
        .sample(frac=1, random_state=0)
        .groupby("domain")
        .head(TEXTS_PER_DOMAIN)
    )
    facts, reviews = (design_matrix(lexicon, tokens.take(rows.index.to_numpy())) for rows in (neutral, polar))
    sentences, source = split_texts(tokens.take(polar.index.to_numpy()), SENTENCE)
    pieces = design_matrix(lexicon, sentences)
    agreement = pieces @ lexicon.weight * np.where(polar["label"].to_numpy()[source] == POS, 1, -1)
    strongest = abs(pieces.multiply(np.abs(lexicon.weight) + 2 * opinion)).max(axis=1).toarray()
    plain = np.flatnonzero((np.abs(agreement) < 0.6) & (strongest < 0.7) & (np.diff(sentences.offsets) >= 5))
    clear = np.flatnonzero(agreement > 2)
    brief = clear[np.diff(sentences.offsets)[clear] <= 8]
    fact_and_opinion = 0.7 * (facts + pieces[random.choice(brief, len(neutral))])  # damped as a longer text is
    return [
        (facts, True, NEUTRAL_IMPORTANCE * neutral["importance"].to_numpy()),
        (design_matrix(lexicon, mentions_of(tokens, things, 2000, words=1)), True, 0.3),
        (design_matrix(lexicon, mentions_of(tokens, things, 2000, words=2)), True, 0.3),
        (pieces[plain], True, 0.12),  # many of these hold an opinion that the lexicon misses
        (reviews, False, polar["domain"].map(SHORT_DOMAINS).fillna(1).to_numpy()),
        (pieces[clear], False, 1.0),
        (fact_and_opinion, False, 1.0),
    ]


def _shared_features(lexicon: Lexicon, opinion: np.ndarray) -> np.ndarray:
    """What entries have in common, so that a word that no neutral text holds still gets a weight."""
    is_word = ~lexicon.keys.letters
    is_single = is_word & (lexicon.keys.sizes == 1)
    kinds = is_single & lexicon.has_content, is_word & ~is_single, ~is_word
    strengths = [np.maximum(np.abs(lexicon.weight) - floor, 0) * kind for floor in (0, 0.3) for kind in kinds]
    tags = [np.asarray(pc.match_substring_regex(lexicon.entries, f"/(?:{tags})$")) & is_single for tags in _TAG_GROUPS]
    return np.column_stack([*strengths, opinion, *tags]).astype(np.float32)


def fit_neutrality(
    lexicon: Lexicon, tokens: Tokens, texts: pd.DataFrame, opinion: np.ndarray, things: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each entry's weight toward NEU, and the bias. `opinion` is each entry's likeness to the known opinion words."""
    parts = _training_parts(lexicon, tokens, texts, opinion, things)
    signed = sparse.vstack([rows for rows, _, _ in parts], format="csr")
    target = np.concatenate([np.full(rows.shape[0], is_neutral) for rows, is_neutral, _ in parts])
    importance = np.concatenate([np.broadcast_to(weight, rows.shape[0]) for rows, _, weight in parts])
    lead = np.abs(signed @ lexicon.weight) / 2  # the logit of POS or NEG, which NEU has to beat
    design, shared = abs(signed), _shared_features(lexicon, opinion)

    # Only words get a weight of their own, and endings a small one: a formal style is no sign of a fact.
    scale = np.where(lexicon.keys.sizes == 1, 0.5, 0.3) * np.where(lexicon.has_content, 1, 0.3)
    own = np.flatnonzero(~lexicon.keys.letters & (np.bincount(design.indices, minlength=len(lexicon)) >= 3))
    summed = np.column_stack([design @ shared, np.ones(len(target))])
    spread = 10 * summed.std(axis=0) + 1
    features = sparse.hstack([design[:, own].multiply(scale[own]), summed / spread], format="csr")
    penalty = np.append(np.ones(len(own)), np.full(len(spread), 0.001))

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ slopes - lead
        total = importance @ (np.logaddexp(0, logits) - target * logits) + penalty @ slopes**2 / 2
        return total, features.T @ (importance * (expit(logits) - target)) + penalty * slopes

    slopes = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    common = slopes[len(own) :] / spread
    weights = shared @ common[:-1]
    weights[own] += slopes[: len(own)] * scale[own]
    # 배송 is no sign of an opinion, though reviews say it more often than facts do.
    is_thing = lexicon.entries.to_pandas().isin(tokens.vocabulary[things]).to_numpy()
    weights[is_thing] = np.maximum(weights[is_thing], 0)
    return weights, float(common[-1])
