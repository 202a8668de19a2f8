"""From words as people type them to entries."""

import re
from collections.abc import Iterable, Sequence

from .. import limits
from ..messages import KosacError
from ..text import normalise
from ..tokens.spelling import CHAR_TAG, fold, is_tagged, split_entry
from ..tokens.tokenizer import Tokenizer

_INFLECTION = re.compile(r"/(?:E[A-Z]+|J[A-Z]+|VCP|XS[AV]|SF|SP|SE)$")
_EMOTICON = re.compile(r"(?!.*(?:[A-Za-z]{3}|[가-힣]))\S{1,12}")


def _emoticon(phrase: str, tokens: list[str], language: str) -> list[str]:
    """Pieces of an emoticon must not become entries. Kiwi cuts them unpredictably, so they are matched by letters."""
    if language == "ko":
        return [phrase + CHAR_TAG]
    return tokens if tokens == [phrase] else []


def phrase_tokens(phrases: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    """The tokens that stand for each ordinary phrase. Final endings are dropped, so that its inflections match."""
    clean = [normalise(phrase).strip() for phrase in phrases]
    analysed = tokenizer.tokenize(clean)
    results = []
    for row, phrase in enumerate(clean):
        tokens = analysed.of(row)
        if tokenizer.language == "ko" and is_tagged(phrase):
            tokens = [fold(token) for token in split_entry(phrase, "ko")]
        elif _EMOTICON.fullmatch(phrase) and not phrase.isalnum() and len(tokens) + len(phrase) > 2:
            tokens = _emoticon(phrase.lower(), tokens, tokenizer.language)
        elif tokenizer.language == "ko" and not all(_INFLECTION.search(token) for token in tokens):
            while _INFLECTION.search(tokens[-1]):
                tokens.pop()
        results.append(tokens)
    return results


def entries_for(phrases: Iterable[str], tokenizer: Tokenizer, *, as_words: bool = False) -> tuple[str, ...]:
    """The entries for typed phrases, or with `as_words` the proper nouns that they become in the dictionary."""
    typed = [phrase for phrase in phrases if phrase.strip()]
    if not typed:
        raise KosacError("Type a word or phrase first.")
    if as_words:
        return tuple(dict.fromkeys(f"{' '.join(normalise(phrase).split())}/NNP" for phrase in typed))
    found = phrase_tokens(typed, tokenizer)
    for phrase, tokens in zip(typed, found, strict=True):
        if not 1 <= len(tokens) <= limits.NGRAM:
            raise KosacError(
                "{phrase} has {size} morphemes or words, and an entry holds 1 to {most}.",
                phrase=phrase[:80],
                size=len(tokens),
                most=limits.NGRAM,
            )
    return tuple(dict.fromkeys(" ".join(tokens) for tokens in found))
