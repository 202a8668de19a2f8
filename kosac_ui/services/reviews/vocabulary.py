"""What a word is, apart from any one corpus: an opinion, a thing or a person, by its likeness to a few known words."""

import numpy as np
import pandas as pd
from scipy import sparse

from kosac_core.disk import BUNDLED
from kosac_core.importing import fetch
from kosac_core.labels import NEG, POS
from kosac_core.lexicon import is_content_word, phrase_tokens
from kosac_core.scoring import KOREAN
from kosac_core.tokens import CHAR_TAG, Tokenizer, Tokens, similar_words, similarities

NOUNS = ("/NNG", "/NNP")


def known_words() -> pd.Series:
    """The kind of each word in the model-written list, where `_` stands for a space."""
    rows = pd.read_csv(BUNDLED / "opinion-words-ko.tsv", sep="\t")
    listed = rows.assign(words=rows["words"].str.split()).explode("words")
    return listed.set_index(listed["words"].str.replace("_", " "))["kind"]


def so_so_phrases() -> pd.Index:
    kinds = known_words()
    return kinds.index[kinds == "so-so"]


def known_tokens() -> pd.Series:
    """The kind of each listed word that is one token, in each way that Kiwi may tag it."""
    words = known_words()[lambda kinds: kinds.isin([POS, NEG, "thing", "person"])]
    kinds: dict[str, str] = {}
    for (word, kind), tokens in zip(words.items(), phrase_tokens(list(words.index), Tokenizer()), strict=True):
        stem = word.removesuffix("다") if kind in (POS, NEG) else word
        root = stem.removesuffix("하").removesuffix("스럽")
        spellings = [f"{stem}/VA", f"{root}/XR", f"{root}/NNG"] if root != stem and len(root) > 1 else []
        spellings += [f"{word}/NNG"] * (stem == word) + tokens * (len(tokens) == 1)
        kinds |= dict.fromkeys(spellings, kind)
    return pd.Series(kinds)


def likeness(words: np.ndarray, known: pd.Series) -> pd.DataFrame:
    """For each word, from about 0 to 1, how much it is like each kind of known word. NaN if Kiwi lacks it.

    This is kernel ridge regression on Kiwi's similarities. The known words get their own kind.
    """
    anchors = known[~np.isnan(similarities(known.index, ["좋/VA"])[:, 0])]

    def kernel(rows: pd.Index | np.ndarray) -> np.ndarray:
        return np.exp(3 * (similarities(list(rows), list(anchors.index)) - 1))

    kinds = pd.get_dummies(known).astype(float)
    slopes = np.linalg.solve(kernel(anchors.index) + 0.3 * np.eye(len(anchors)), kinds.loc[anchors.index])
    table = pd.DataFrame(kernel(words) @ slopes, index=words, columns=kinds.columns)
    table.update(kinds)
    return table


def agreed_ratio(tokens: Tokens, positive: np.ndarray, domains: np.ndarray) -> np.ndarray:
    """Each token's log-odds for POS, pooled within domains, or 0 if two domains clearly disagree."""
    uses = sparse.csr_array(
        (np.ones(len(tokens.ids)), tokens.ids, tokens.offsets), (len(tokens), len(tokens.vocabulary))
    )
    ratios, precisions = [], []
    for domain in np.unique(domains):
        good, bad = (uses.T @ ((domains == domain) & (positive == side)) for side in (True, False))
        ratios.append(np.log((good + 1) / (bad + 1)) - np.log(good.sum() / bad.sum()))
        precisions.append(np.where(good + bad > 0, 1 / (1 / (good + 1) + 1 / (bad + 1)), 0))
    ratio, precision = np.array(ratios), np.array(precisions)
    z = ratio * np.sqrt(precision)
    pooled = (ratio * precision).sum(axis=0) / (precision.sum(axis=0) + 0.5)
    return np.where((z.max(axis=0) > 3) & (z.min(axis=0) < -3), 0, pooled)


def find_things(tokens: Tokens, like: pd.DataFrame, ratio: np.ndarray) -> np.ndarray:
    """Whether each token of the vocabulary names a thing, a person or a group, and so is no opinion."""
    words = pd.Series(tokens.vocabulary, dtype="str")
    uses = np.bincount(tokens.ids, minlength=len(words))
    before_adjective_suffix = tokens.ids[:-1][words.str.endswith("/XSA").to_numpy()[tokens.ids[1:]]]
    is_adjective = np.bincount(before_adjective_suffix, minlength=len(words)) > 0.15 * uses
    like = like.fillna(0)
    polarity, thing, person = (like[POS] - like[NEG]).to_numpy(), like["thing"].to_numpy(), like["person"].to_numpy()
    is_opinion = is_adjective | (np.abs(polarity) == 1) | ((np.abs(polarity) > 0.3) & (ratio * np.sign(polarity) > 0.4))
    is_person = person > np.where(words.str.endswith("/NNP"), 0.2, 0.45)
    # A noun that leans far is an opinion, as much slang is. The more it is like a thing, the further it must lean.
    is_thing = (thing == 1) | (((thing > 0.5) | (person > 0.35)) & (np.abs(ratio) < 1.4 + 1.5 * thing))
    return words.str.endswith(NOUNS).to_numpy() & ~is_opinion & (is_person | is_thing)


def find_markers(vocabulary: np.ndarray) -> np.ndarray:
    """Conjunctions and softeners: 다만 and 약간 are common in good reviews, but introduce complaints."""
    classes = KOREAN.classify(vocabulary)
    is_conjunction = np.array([token.endswith("/MAJ") for token in vocabulary])
    return is_conjunction | np.isin(classes, [KOREAN.codes[name] for name in ("SLIGHTLY", "ONLY", "ALTHOUGH", "WHILE")])


def emoji_leanings() -> pd.Series:
    """From -1 to 1, by entry: the listed emoji, and other faces and hearts whose counts in tweets are clear."""
    counts = pd.read_csv(fetch("emoji"), index_col="Emoji")
    good, bad = counts["Positive"] + 1, counts["Negative"] + 1
    usual = np.log(good.sum() / bad.sum())  # most tweets are positive, whatever their emoji
    ratio = np.log(good / bad) - usual / 2
    is_clear = ratio.abs() > np.maximum(3 * np.sqrt(1 / good + 1 / bad), 0.8)
    is_expressive = (counts["Unicode block"] == "Emoticons") | counts["Unicode name"].str.contains("HEART")
    listed = known_words().map({"POS emoji": 1.0, "NEG emoji": -1.0}).dropna()
    return listed.combine_first(ratio[is_clear & is_expressive].clip(-2, 2) / 3).add_suffix(CHAR_TAG)


def word_leanings(like: pd.DataFrame) -> pd.Series:
    """From -1 to 1, and 0 for a word that is no more like praise than like complaint."""
    leaning = (like[POS] - like[NEG]).fillna(0)
    return np.sign(leaning) * (leaning.abs() - 0.15).clip(lower=0)


def candidate_words(vocabulary: np.ndarray, known: pd.Series) -> np.ndarray:
    """The content words of the texts, and the words nearest to the known opinions, which the texts may lack."""
    opinions = known.index[known.isin([POS, NEG])]
    words = pd.unique(np.array([*vocabulary, *known.index, *(w for word in opinions for w in similar_words(word, 40))]))
    return words[is_content_word(words)].astype(object)
