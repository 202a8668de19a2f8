"""The steps from public corpora to the bundled lexicon."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.optimize import minimize_scalar

from kosac_core.labels import NEG, NEU, POS
from kosac_core.learning import count
from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Progress, quiet
from kosac_core.reading import text_hashes
from kosac_core.scoring import Scorer
from kosac_core.tokens import Examples, Tokenizer, Tokens, tokenize_all

from . import vocabulary
from .neutrality import fit_neutrality
from .polarity import fit_polarity, share_inside, with_weights
from .sources import all_texts

CREDIT = N_(
    "Learned by KOSAC Explorer from the Naver sentiment movie corpus (CC0), Naver shopping and Steam reviews (public "
    "domain), SimKoR, KoBEST SentiNeg, KLUE and the Emoji Sentiment Ranking (CC BY-SA 4.0), Kor-SemEval (CC BY 4.0) "
    "and model-written texts. Licence: CC BY-SA 4.0."
)
LABELS = (NEG, NEU, POS)
# Of each text in the fit; 1 in the other domains.
IMPORTANCE = {
    "films": 2,
    "shopping": 1.3,
    "products": 2,
    "restaurants": 1.5,
    "everyday": 3.5,
    "opinion-free": 2.5,
    "so-so": 10,
}
SINGLE_CHARACTER_FREEDOM = 0.4
MOST_ENTRIES = 520_000
REVIEWS_CALLED_NEUTRAL = 0.025


class _Polar(NamedTuple):
    """A lexicon not yet calibrated, how far each entry leans by likeness alone, and which tokens are things."""

    lexicon: Lexicon
    lent: np.ndarray
    things: np.ndarray


def _counted(tokens: Tokens, texts: pd.DataFrame, leanings: pd.Series) -> Lexicon:
    """The texts' n-grams, and with no counts the opinion words and emoji that they lack."""
    y = pd.Index(LABELS).get_indexer(texts["label"]).astype(np.int8)
    examples = Examples(tokens, y, LABELS, text_hashes(tokens.texts), Tokenizer())
    lexicon = count(examples, (1, 2, 3), 2, letters=(1, 2, 3, 4))
    is_latin = pc.match_substring_regex(lexicon.entries, "[a-z].*/CHAR$")  # pieces of English words say nothing here
    lexicon = lexicon.take(np.flatnonzero(~np.asarray(is_latin)))
    lacking = leanings.index[leanings.abs() > 0.2].difference(pd.Index(lexicon.entries.to_pylist()))
    return replace(
        lexicon,
        entries=pa.concat_arrays([lexicon.entries, pa.array(lacking.tolist(), pa.string())]),
        counts=np.concatenate([lexicon.counts, np.zeros((len(lacking), len(LABELS)), dtype=np.int64)]),
        known_keys=None,
    )


def _polar_lexicon(tokens: Tokens, texts: pd.DataFrame, like: pd.DataFrame) -> _Polar:
    polar = np.flatnonzero(texts["label"] != NEU)
    positive, domains = (texts["label"] == POS).to_numpy()[polar], texts["domain"].to_numpy()[polar]
    ratio = vocabulary.agreed_ratio(tokens.take(polar), positive, domains)
    things = vocabulary.find_things(tokens, like.reindex(tokens.vocabulary), ratio)
    words = vocabulary.word_leanings(like).drop(tokens.vocabulary[things], errors="ignore")
    leanings = pd.concat([words, 1.5 * vocabulary.emoji_leanings()])
    lexicon = _counted(tokens, texts, leanings)
    entries = lexicon.entries.to_pandas()
    lent = entries.map(leanings).fillna(0).to_numpy()
    clear = pd.Series(ratio * ~things * (np.abs(ratio) > 0.6), tokens.vocabulary)
    rough = lent + entries.map(clear).fillna(0).to_numpy() * lexicon.has_content / 2
    freedom = np.where(lexicon.has_content, np.where(lexicon.keys.sizes == 1, 1.5, 1.0), 0.6)
    freedom[lexicon.keys.letters & (lexicon.keys.sizes == 1)] = SINGLE_CHARACTER_FREEDOM
    freedom *= 1 - share_inside(lexicon, tokens, things | vocabulary.find_markers(tokens.vocabulary))
    polarity = fit_polarity(with_weights(lexicon, rough), tokens, texts, things, freedom, lent)
    use = np.abs(polarity) * np.sqrt(lexicon.freq + 3) + (lexicon.keys.sizes == 1) * (lexicon.freq >= 5)
    kept = np.sort(np.argsort(-use, kind="stable")[:MOST_ENTRIES])
    return _Polar(with_weights(lexicon, polarity).take(kept), lent[kept], things)


def _calibration(lexicon: Lexicon, tokens: Tokens, texts: pd.DataFrame) -> float:
    """The factor that makes the weights log-odds, on texts that were not learned from."""
    logits = Scorer(lexicon).score(tokens).logits
    margin = (logits[:, 2] - logits[:, 0]) * texts["label"].map({POS: 1, NEG: -1, NEU: 0}).to_numpy()
    return minimize_scalar(lambda factor: np.logaddexp(0, -factor * margin).sum(), bounds=(0.5, 5)).x


def _with_neutral(polar: _Polar, factor: float, tokens: Tokens, texts: pd.DataFrame) -> Lexicon:
    lexicon = with_weights(polar.lexicon, polar.lexicon.weight * factor)
    neutrality, bias = fit_neutrality(lexicon, tokens, texts, np.abs(polar.lent), polar.things)
    return replace(with_weights(lexicon, lexicon.weight, neutrality), bias=np.array([0, bias, 0]))


def _neutral_shift(lexicon: Lexicon, reviews: Tokens) -> float:
    """What to add to NEU's bias so that REVIEWS_CALLED_NEUTRAL of these starred reviews lose their verdict."""
    logits = Scorer(lexicon).score(reviews).logits
    return -np.quantile(logits[:, 1] - logits[:, [0, 2]].max(axis=1), 1 - REVIEWS_CALLED_NEUTRAL)


def learn_reviews(tokens: Tokens, texts: pd.DataFrame, like: pd.DataFrame, progress: Progress = quiet) -> Lexicon:
    """Learn from folds 2 to 9 to calibrate on fold 1, and then from all nine."""
    texts = texts.assign(importance=texts["domain"].map(IMPORTANCE).fillna(1))

    def part(mask: pd.Series) -> tuple[Tokens, pd.DataFrame]:
        return tokens.take(np.flatnonzero(mask)), texts[mask]

    progress(N_("Fitting weights"), 0, 2)
    most, rest, everything = part(texts["fold"] > 1), part(texts["fold"] == 1), part(texts["fold"] > 0)
    polar = _polar_lexicon(*most, like)
    factor = _calibration(polar.lexicon, *rest)
    trial = _with_neutral(polar, factor, *most)
    shift = _neutral_shift(trial, part((texts["fold"] == 1) & (texts["domain"] == "shopping"))[0])
    progress(N_("Fitting weights"), 1, 2)
    lexicon = _with_neutral(_polar_lexicon(*everything, like), factor, *everything)
    weights = (np.round(np.asarray(lexicon.weights) * 256) / 256).astype(
        np.float32
    )  # few distinct values compress well
    return replace(lexicon, weights=weights, bias=lexicon.bias + np.array([0, shift, 0]), known_keys=lexicon.keys)


def _genre_words(lexicon: Lexicon, tokens: Tokens, texts: pd.DataFrame) -> list[str]:
    """The weighty words that film and game reviews use far more than shopping reviews do. Browse opens without them."""

    def rate(*domains: str) -> np.ndarray:
        ids = tokens.take(np.flatnonzero(texts["domain"].isin(domains))).ids
        return np.bincount(ids, minlength=len(tokens.vocabulary)) / len(ids)

    narrow = tokens.vocabulary[rate("films", "games") > 8 * rate("shopping")]
    weighty = lexicon.entries.filter((np.abs(lexicon.weight) > 0.3) & (lexicon.freq >= 20)).to_pylist()
    return sorted(set(narrow) & set(weighty))


def build_reviews(progress: Progress = quiet) -> Lexicon:
    texts = all_texts()
    tokens = tokenize_all(texts["text"].astype("str"), Tokenizer(), None, progress=progress)
    known = vocabulary.known_tokens()
    like = vocabulary.likeness(vocabulary.candidate_words(tokens.vocabulary, known), known)
    lexicon = learn_reviews(tokens, texts, like, progress)
    lexicon = replace(lexicon, details={"genre_words": _genre_words(lexicon, tokens, texts)})
    # No checksum: a held-out lexicon built from any one of these corpora would not stand for it.
    return replace(lexicon, credit=CREDIT, source=", ".join(texts["domain"].unique()), corpus_checksum="")
