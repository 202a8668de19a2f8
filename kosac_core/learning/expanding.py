"""A lexicon from a few seed words and texts without labels.

A word's score has two parts. Kiwi's similar words give one, by kernel ridge regression on the seeds, which tells
opposites apart although they are similar. The other is co-occurrence: how the rest of each text with the word leans.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy  # its submodules load on first use, which a counted build never makes

from ..labels import NEG, POS
from ..lexicon.model import Lexicon
from ..lexicon.phrases import entries_for, find_words
from ..messages import N_, KosacError, Progress, quiet
from ..scoring.scorer import Scorer, prepare
from ..stats import correct_skew
from ..text import guess_language
from ..tokens.arrays import Tokens
from ..tokens.cache import tokenize_all
from ..tokens.display import written_form
from ..tokens.similar import similarities
from ..tokens.spelling import CHAR_TAG
from ..tokens.tokenizer import Tokenizer

SEED_WEIGHT = 2.0
CANDIDATE_SPREAD = 0.7  # all the candidates of a usual text together weigh this share of one seed
MOST_TEXTS = 100_000  # a sample of this size is used for co-occurrence
ROUNDS = 3
_TAG_WEIGHTS = {"VA": 1.0, "XR": 1.0, "VV": 0.8, "MAG": 0.8, "IC": 0.8, "W_EMOJI": 0.8, "NNG": 1.0}


@dataclass(frozen=True, eq=False)
class Expansion:
    """`words` has `entry`, `weight`, `texts` (how many hold it) and `seed`, strongest first.

    `absent` lists the seeds that no text holds.
    """

    words: pd.DataFrame
    absent: list[str]
    tokenizer: Tokenizer

    def lexicon(self) -> Lexicon:
        seeds = self.words[self.words["seed"]]
        sides = {POS: seeds["entry"][seeds["weight"] > 0].tolist(), NEG: seeds["entry"][seeds["weight"] < 0].tolist()}
        entries, weights = self.words["entry"].tolist(), self.words["weight"].to_numpy()
        return _word_list(entries, weights, self.tokenizer, seeds=sides, absent_seeds=self.absent)


def _word_list(entries: list[str], weights: np.ndarray, tokenizer: Tokenizer, **details: object) -> Lexicon:
    counts, columns = np.zeros((len(entries), 2), dtype=np.int64), np.outer(weights, [-0.5, 0.5])
    named = pa.array(entries, pa.string())
    return Lexicon(named, (NEG, POS), counts, columns, kind="scored", tokenizer=tokenizer, details=details)


def check_seeds(positive: Sequence[str], negative: Sequence[str]) -> None:
    if not positive or not negative:
        raise KosacError("Give at least one positive and one negative seed word. About ten of each works well.")
    if both := set(positive) & set(negative):
        words = ", ".join(map(written_form, sorted(both)))
        raise KosacError("{words} cannot be both positive and negative. Take it off one side.", words=words)


def _find_seeds(signs: dict[str, int], tokens: Tokens, tokenizer: Tokenizer) -> tuple[dict[str, int], list[str]]:
    """The seeds with Kiwi's other spellings of them (신선/XR for 신선하/VA), and those that the texts lack."""
    start, stop, word = find_words(list(signs), tokens, tokenizer)
    single, values, found = stop - start == 1, np.array(list(signs.values())), set(word.tolist())
    spellings = dict(zip(tokens.vocabulary[tokens.ids[start[single]]], values[word[single]], strict=True))
    absent = [seed for number, seed in enumerate(signs) if number not in found and signs[seed]]
    return spellings | signs, [seed for seed in absent if not seed.endswith(CHAR_TAG)]


def _opinion_weight(token: str, language: str) -> float:
    """How likely a word of this kind is to carry an opinion."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    if language == "en":
        return float(token not in ENGLISH_STOP_WORDS and "'" not in token and not token.isdigit())
    return _TAG_WEIGHTS.get(token.rpartition("/")[2], 0.0)


def _by_similarity(entries: list[str], signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's lean (NaN if Kiwi lacks it) and its similarity to the nearest seed. The seeds come first."""
    table = similarities(entries, entries[: len(signs)])
    known = np.flatnonzero(~np.isnan(table.diagonal()))
    if len(set(signs[known])) < 2:
        return np.full(len(entries), np.nan), np.ones(len(entries))
    table = table[:, known]
    return table @ np.linalg.solve(table[known] + 0.3 * np.eye(len(known)), signs[known]), table.max(axis=1)


def _by_cooccurrence(uses: "scipy.sparse.coo_array", weights: np.ndarray) -> np.ndarray:
    """Each entry's log-odds of being in positive company, judged by the other words of its texts."""
    others = (uses @ weights)[uses.row] - uses.data * weights[uses.col]
    lean = np.tanh(others) * np.sign(uses.data)
    sides = np.column_stack([np.bincount(uses.col, np.maximum(side, 0), len(weights)) for side in (lean, -lean)])
    # Every use adds a little to both sides, or words that only ever meet each other would talk each other up.
    smoothed = correct_skew(sides, sides.sum(axis=0)) + 1 + 0.4 * np.bincount(uses.col, minlength=len(weights))[:, None]
    return np.log(smoothed[:, 0] / smoothed[:, 1])


def expand(
    tokens: Tokens, tokenizer: Tokenizer, positive: Sequence[str], negative: Sequence[str], rejected: Sequence[str] = ()
) -> Expansion:
    """Weigh the texts' words by these seed entries. A `rejected` entry is left out, and counts as a neutral seed."""
    language = tokenizer.language
    check_seeds(positive, negative)
    if len(tokens) > MOST_TEXTS:
        tokens = tokens.take(np.sort(np.random.default_rng(0).choice(len(tokens), MOST_TEXTS, replace=False)))
    typed = dict.fromkeys(rejected, 0) | dict.fromkeys(positive, 1) | dict.fromkeys(negative, -1)
    seeds, absent = _find_seeds(typed, tokens, tokenizer)
    repeated = tokens.vocabulary[np.bincount(tokens.ids, minlength=len(tokens.vocabulary)) >= 2 + len(tokens) // 10_000]
    entries = [*seeds, *(token for token in repeated if token not in seeds and _opinion_weight(token, language))]
    signs, is_seed = np.array(list(seeds.values()), dtype=float), np.arange(len(entries)) < len(seeds)
    seed_weights = np.zeros(len(entries))
    seed_weights[is_seed] = SEED_WEIGHT * signs

    matches = Scorer(_word_list(entries, seed_weights, tokenizer)).by_text(tokens)
    matches = matches.groupby(["text", "entry"], as_index=False)["factor"].mean()
    uses = scipy.sparse.coo_array((matches["factor"], (matches["text"], matches["entry"])), (len(tokens), len(entries)))
    texts = np.bincount(uses.col, minlength=len(entries))
    if not texts[seed_weights != 0].any():
        raise KosacError("None of the seed words is in these texts. Type words that the texts use.")

    trust = np.array([_opinion_weight(entry, language) for entry in entries]) * ~is_seed
    similar = np.zeros(len(entries))
    if language == "ko":
        lean, nearest = _by_similarity(entries, signs)
        is_noun = np.array([entry.endswith("/NNG") for entry in entries])
        trust[is_noun] *= np.clip((np.nan_to_num(nearest[is_noun], nan=0.4) - 0.3) / 0.4, 0.15, 1)  # most name things
        known = ~np.isnan(lean) & ~is_seed
        if known.any():
            similar[known] = lean[known] - np.average(lean[known], weights=(trust * np.sqrt(texts + 1))[known])
            similar[known] *= np.clip(1 + 7 * (nearest[known] - 0.45), 1, 3)  # surest for a seed's close neighbours

    def with_seeds(scores: np.ndarray) -> np.ndarray:
        scaled = scores * trust
        scaled *= SEED_WEIGHT * min(CANDIDATE_SPREAD / max((uses @ scaled).std(), 1e-9), 1)
        return seed_weights + 0.8 * SEED_WEIGHT * np.tanh(scaled / (0.8 * SEED_WEIGHT))

    weights = with_seeds(similar)
    for _ in range(ROUNDS):
        weights = with_seeds(similar + _by_cooccurrence(uses, weights))
    words = pd.DataFrame({"entry": entries, "weight": weights.round(2), "texts": texts, "seed": is_seed})
    words = words[words["weight"] != 0].sort_values("weight", key=np.abs, ascending=False, kind="stable")
    return Expansion(words.reset_index(drop=True), absent, tokenizer)


def seed_entries(words: str | Iterable[str], tokenizer: Tokenizer) -> tuple[str, ...]:
    """The entries for typed seed words: a list, or a string with commas between them. Three or more need none."""
    if isinstance(words, str):
        words = re.split(r"[,，、\n]", words)
        words = words[0].split() if len(words) == 1 and len(words[0].split()) > 2 else words
    typed = [word for word in words if word.strip()]
    return entries_for(typed, tokenizer) if typed else ()


def expand_lexicon(
    texts: Iterable[str],
    positive: str | Iterable[str],
    negative: str | Iterable[str],
    *,
    reject: str | Iterable[str] = (),
    language: str | None = None,
    progress: Progress = quiet,
) -> Lexicon:
    """A lexicon of these seed words, and of the words in `texts` that are similar to them or occur with them."""
    clean = pd.Series(prepare(texts), dtype="str")
    tokenizer = Tokenizer(language or guess_language(clean) or "ko")
    seeds = [seed_entries(words, tokenizer) for words in (positive, negative, reject)]
    check_seeds(*seeds[:2])  # before the long part
    tokens = tokenize_all(clean, tokenizer, None, progress=progress)
    progress(N_("Finding words like the seeds"), 0, 1)
    return expand(tokens, tokenizer, *seeds).lexicon()
