"""Words of similar meaning, by the embeddings of Kiwi's language model. Opposites are similar too: 좋다, 나쁘다."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .spelling import fold
from .tokenizer import kiwi

_UNKNOWN = range(1, 70)  # Kiwi's ids for an unknown word of each tag. Words that it has not learned copy those


@lru_cache(maxsize=50_000)
def _morpheme(token: str) -> tuple[str, str] | None:
    """The token as Kiwi takes it, or None if Kiwi has no single meaning for it."""
    form, _, tag = token.rpartition("/")
    similarity = kiwi().morpheme_similarity
    try:
        unknown = max(similarity((form, tag), stand_in) for stand_in in _UNKNOWN) > 0.99
    except ValueError:
        return None
    return None if unknown else (form, tag)


def similar_words(token: str, most: int = 20) -> dict[str, float]:
    """The nearest tokens with their cosine similarity, best first. Empty for a phrase or a word that Kiwi lacks."""
    morpheme = _morpheme(token)
    found = kiwi().most_similar_morphemes(morpheme, top_n=most) if morpheme else []
    nearest: dict[str, float] = {}
    for each in found:
        if each.form and (word := fold(f"{each.form}/{each.tag}")) != token:
            nearest.setdefault(word, each.score)
    return nearest


def similarities(tokens: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """The cosine similarity of each token (down) to each of the others (across). NaN where Kiwi lacks either."""
    similarity, columns = kiwi().morpheme_similarity, [_morpheme(token) for token in others]
    table = np.full((len(tokens), len(others)), np.nan)
    for row, morpheme in enumerate(map(_morpheme, tokens)):
        if morpheme:
            table[row] = [similarity(morpheme, column) if column else np.nan for column in columns]
    return table
