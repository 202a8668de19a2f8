"""Which way each entry leans: a linear SVM in which things, names and discourse markers are held to no weight."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from kosac_core.labels import NEU, POS
from kosac_core.learning import count_uses, design_matrix, log_ratios
from kosac_core.lexicon import GRAMMATICAL, Lexicon
from kosac_core.scoring import KOREAN, Scorer, find_matches
from kosac_core.tokens import CLAUSE, LINE, Tokens

NAIVE_BAYES_SHARE = 0.04
THING_PAIRS, THING_IMPORTANCE = 20_000, 0.35
ASIDE_IMPORTANCE = 0.5
LENT_WEIGHT = 1.5  # of a word that is just like the known opinion words, and that no text holds
LEAST_KNOWN_WEIGHT = 0.4  # of a plain opinion word, whatever the reviews that hold it
LENT_HALVED_AT = 25  # uses


def with_weights(lexicon: Lexicon, polarity: np.ndarray, neutrality: np.ndarray | None = None) -> Lexicon:
    """The lexicon with columns for NEG, NEU and POS, in which POS minus NEG is `polarity`."""
    weights = np.column_stack(
        [-polarity / 2, np.zeros(len(polarity)) if neutrality is None else neutrality, polarity / 2]
    )
    return replace(lexicon, weights=weights, kind="fitted", damped=True, known_keys=lexicon.keys)


def split_texts(tokens: Tokens, edge: int) -> tuple[Tokens, np.ndarray]:
    """Each sentence or clause of the texts that have several, as a text of its own, and the row that it came from."""
    several = np.flatnonzero(np.bincount(tokens.words.text[tokens.edges >= edge], minlength=len(tokens)) > 1)
    tokens = tokens.take(several)
    firsts = np.flatnonzero(tokens.edges >= edge)
    rows, starts, ends = tokens.words.text[firsts], tokens.starts[firsts], np.maximum.reduceat(tokens.ends, firsts)
    texts, offsets = tokens.texts.to_pylist(), np.append(firsts, len(tokens.ids))
    cut = [texts[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)]
    shift = np.repeat(starts, np.diff(offsets))
    parts = replace(
        tokens,
        texts=pa.array(cut, pa.large_string()),
        starts=tokens.starts - shift,
        ends=tokens.ends - shift,
        edges=np.where(tokens.edges >= edge, LINE, tokens.edges),
        offsets=offsets,
    )
    return parts, several[rows]


def mentions_of(tokens: Tokens, things: np.ndarray, texts: int, *, words: int) -> Tokens:
    """Texts of nothing but things, such as 여자 감독, with the commoner things in more of them."""
    chance = np.sqrt(np.bincount(tokens.ids, minlength=len(things))) * things
    chosen = np.random.default_rng(0).choice(tokens.vocabulary, texts * words, p=chance / chance.sum())
    forms = np.array([token.rpartition("/")[0] for token in chosen]).reshape(texts, words)
    lengths = np.char.str_len(forms)
    ends = np.cumsum(lengths + 1, axis=1) - 1
    spans = (ends - lengths).ravel().tolist(), ends.ravel().tolist()
    return Tokens.from_lists(pa.array(map(" ".join, forms), pa.large_string()), list(chosen), *spans, [words] * texts)


def _asides(lexicon: Lexicon, tokens: Tokens, lent: np.ndarray) -> tuple[Tokens, np.ndarray]:
    """The conceded and softened clauses that hold a plain opinion word, and whether each is praise by that word.

    A review's label hides these: 배송은 빠른데 opens bad reviews, and 조금 아쉽다 closes good ones.
    """
    clauses, _ = split_texts(tokens, CLAUSE)
    classes = clauses.per_token(KOREAN.classify)
    marks = np.isin(classes, [KOREAN.codes[name] for name in ("ALTHOUGH", "WHILE", "SLIGHTLY", "ONLY")])
    clauses = clauses.take(np.unique(clauses.words.text[marks]))
    plain = with_weights(lexicon, lent).take(np.flatnonzero(np.abs(lent) > 0.4))
    logits = Scorer(plain).score(clauses).logits
    margin = logits[:, 2] - logits[:, 0]
    clear = np.flatnonzero(np.abs(margin) > 0.45)
    return clauses.take(clear), margin[clear] > 0


def share_inside(lexicon: Lexicon, tokens: Tokens, marked: np.ndarray) -> np.ndarray:
    """For each entry, the share of its matches that touch a marked word of the vocabulary and no other word."""
    is_word = ~pd.Series(tokens.vocabulary, dtype="str").str.contains(f"/(?:{GRAMMATICAL})$").to_numpy()
    inside, total = np.zeros(len(lexicon)), np.zeros(len(lexicon))
    for piece in tokens.pieces(500_000):
        for matches in find_matches(lexicon, piece, greedy=False):
            alone = matches.touch(piece, marked[piece.ids]) & ~matches.touch(piece, (is_word & ~marked)[piece.ids])
            inside += np.bincount(matches.entry, alone, len(lexicon))
            total += np.bincount(matches.entry, minlength=len(lexicon))
    return inside / np.maximum(total, 1)


def fit_polarity(
    lexicon: Lexicon, tokens: Tokens, texts: pd.DataFrame, things: np.ndarray, freedom: np.ndarray, lent: np.ndarray
) -> np.ndarray:
    """A weight per entry. `lexicon` has rough ones, which say what negators to mute.

    Each neutral text, and each pair of `things`, is shown under both labels, which draws its score to zero.
    """
    design, is_polar = design_matrix(lexicon, tokens), (texts["label"] != NEU).to_numpy()
    polar, positive = design[np.flatnonzero(is_polar)], (texts["label"] == POS).to_numpy()[is_polar]
    neutral = sparse.vstack(
        [design[np.flatnonzero(~is_polar)], design_matrix(lexicon, mentions_of(tokens, things, THING_PAIRS, words=2))]
    )
    neutral_importance = np.append(texts["importance"][~is_polar], np.full(THING_PAIRS, THING_IMPORTANCE))
    asides, praises = _asides(lexicon, tokens, lent)

    ratio = log_ratios(count_uses(polar, positive))
    scale = (np.sqrt(np.abs(ratio)) * freedom).astype(np.float32)
    rows = sparse.vstack([polar, design_matrix(lexicon, asides), neutral, neutral], format="csr")
    rows.data *= scale[rows.indices]
    target = np.concatenate([positive, praises, np.repeat([True, False], len(neutral_importance))])
    importance = np.concatenate(
        [texts["importance"][is_polar], np.full(len(asides), ASIDE_IMPORTANCE), neutral_importance, neutral_importance]
    )
    model = SGDClassifier(
        alpha=1 / len(positive),
        fit_intercept=False,
        learning_rate="constant",
        eta0=0.06,
        average=True,
        max_iter=5,
        tol=None,
        random_state=0,
    )
    slopes = model.fit(rows, target, sample_weight=importance / importance.mean()).coef_[0]
    borrowed = LENT_WEIGHT * lent * LENT_HALVED_AT / (LENT_HALVED_AT + lexicon.freq)
    weights = slopes * scale + NAIVE_BAYES_SHARE * ratio * freedom + borrowed
    too_weak = (np.abs(lent) > 0.7) & (weights * np.sign(lent) < LEAST_KNOWN_WEIGHT)
    return np.where(too_weak, np.sign(lent) * LEAST_KNOWN_WEIGHT, weights)
