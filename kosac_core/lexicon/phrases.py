"""From words as people type them to entries, and to their uses in texts and lexicons."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..messages import KosacError
from ..text import normalise
from ..tokens.arrays import Tokens
from ..tokens.display import with_final
from ..tokens.spelling import CHAR_TAG, fold, is_tagged, split_entries, split_entry
from ..tokens.tokenizer import Tokenizer, kiwi
from .base import BaseLexicon
from .keys import Keys, word_keys
from .variants import Kind, Variants, kind_of, word_stops

_INFLECTION = re.compile(r"/(?:E[A-Z]+|J[A-Z]+|VCP|SF|SP|SE)$")
_USUAL_ENDING = re.compile(
    r"[다요어ㄴ은는ㄹ을게고지네죠기ㅁ음서데만면며던니까나라록듯이]/E[A-Z]+$"
    r"|^(?:[이가은는을를도의에로와과나]|으로|이나|하고)/J[A-Z]+$|/(?:EP|VCP)$"
)
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
_EMOTICON = re.compile(r"(?!.*(?:[A-Za-z]{3}|[A-Za-z]/[A-Za-z]|[가-힣]))\S{1,12}")
_ONE_WORD = re.compile(r"\w*[가-힣]\w*")
_LIGHT_VERBS = ("하/XSA", "하/XSV")
_OTHER_NOUNS = ("이상", "고소", "부정", "수상", "유치", "상당", "무리", "비상", "고상", "무사", "무지", "인자", "단정")
"""Without 하다 these are other words: 이상하다 is "strange", and 이상 "more than"."""

_OKT_TAGS = "Noun|Verb|Adjective|Adverb|Determiner|Exclamation|Josa|Eomi|PreEomi|Conjunction|Modifier|VerbPrefix|Suffix"
_FOREIGN_TAG = re.compile(
    rf"/(?:{_OKT_TAGS}|Alpha|Number|Foreign|KoreanParticle|Punctuation)\b"  # Okt: 좋다/Adjective
    r"|[가-힣ㄱ-ㅎ]/(?:[npmjex][a-z]{1,3}|[NPMJEX]|ii|I)\b"  # Hannanum: 좋/paa
    r"|/[A-Z]{2,6}[+;][^ +;/]+/[A-Z]"  # Komoran: 좋/VA+다/EF
    r"|/[A-Z]{2,3}\+[A-Z]{2,3}\b"  # MeCab: 예뻐요/VA+EF
)
_AFTER_BARE_STEM = re.compile(r"(?<=[가-힣])(?=/(?:p[a-z]{1,3}|P|V[VA])$)")
_BEFORE_BOUND_FORM = re.compile(r"[ +;](?=[^ +;/]+/(?:Josa|Eomi|PreEomi|Suffix|[JEje]|XS|xs|X\b|VCP))")
_ANY_TAG = re.compile(r"/[A-Za-z]+(?:\+[A-Z]{2,3}(?![^ +;]))*[+;]?")


def _without_foreign_tags(phrase: str) -> str:
    """The plain words of a phrase that another analyser tagged. It cuts differently, so Kiwi must read them again."""
    if not _FOREIGN_TAG.search(phrase):
        return phrase
    phrase = _ANY_TAG.sub("", _BEFORE_BOUND_FORM.sub("", _AFTER_BARE_STEM.sub("다", phrase)))
    return re.sub(r"([가-힣])([ㄴㄹㅁㅂㅆ])", lambda found: with_final(*found.groups()), phrase)


def _emoticon(phrase: str, tokens: list[str], language: str) -> list[str]:
    """Pieces of an emoticon must not become entries. Kiwi cuts them unpredictably, so they are matched by letters."""
    if language == "ko":
        return [phrase + CHAR_TAG]
    return tokens if tokens == [phrase] else []


def _stem(phrase: str, tokens: list[str]) -> list[str]:
    """A Korean phrase's tokens without their final endings. A name that Kiwi cut up is made whole."""
    if all(_INFLECTION.search(token) for token in tokens):
        return tokens
    stem = list(tokens)
    while _INFLECTION.search(stem[-1]):
        stem.pop()
    if _ONE_WORD.fullmatch(phrase) and _is_misread_noun(phrase, tokens, stem):
        return [f"{phrase}/NNG"]
    if len(stem) > 1 and stem[-1] in _LIGHT_VERBS:
        root = stem[-2].rpartition("/")[0]
        if stem[-2].endswith(("/XR", "/NNG")) and len(root) > 1 and root not in _OTHER_NOUNS:
            stem.pop()
    return stem


def _is_misread_noun(phrase: str, tokens: list[str], stem: list[str]) -> bool:
    """Whether Kiwi's reading of one typed word is not to be trusted: 대박 as 대 and 박, 알림 as a form of 알리다,
    or the brand 클리오 as one of 크다."""
    if stem == tokens:
        return len(tokens) > 1 and kind_of(stem[-1]) is not Kind.PREDICATE
    if stem[-1].endswith("/VV") and tokens[-1].startswith("ㅁ/") and len(phrase) > 1:
        readings = [reading for reading, _score in kiwi().analyze(phrase, top_n=3)]
        return any(len(each) == 1 and each[0].tag == "NNG" and not each[0].oov for each in readings)
    is_unusual = len(phrase) > 2 and not _USUAL_ENDING.search(tokens[-1])
    return is_unusual or (stem[0].endswith(("/IC", "/NP")) and not phrase.endswith("다"))


def phrase_tokens(phrases: Sequence[str], tokenizer: Tokenizer) -> list[list[str]]:
    """The tokens that stand for each ordinary phrase. Final endings are dropped, so that its inflections match."""
    korean = tokenizer.language == "ko"
    clean = [normalise(phrase).strip().removesuffix("\ufe0f") for phrase in phrases]  # ❤️ is ❤ and a style mark
    clean = [_without_foreign_tags(phrase) for phrase in clean] if korean else clean
    tagged = [korean and is_tagged(phrase) and not re.search("/[A-Z]$", phrase) for phrase in clean]  # not A/S
    plain = [phrase for phrase, ready in zip(clean, tagged, strict=True) if not ready]
    analysed = map(tokenizer.tokenize(plain).of, range(len(plain))) if plain else iter(())
    results = []
    for phrase, ready in zip(clean, tagged, strict=True):
        if ready:
            results.append([fold(token) for token in split_entry(phrase, "ko")])
            continue
        tokens = next(analysed)
        is_emoticon = _EMOTICON.fullmatch(phrase) and not phrase.isalnum() and len(tokens) + len(phrase) > 2
        if is_emoticon or _EMOJI.fullmatch(phrase):
            tokens = _emoticon(phrase.lower(), tokens, tokenizer.language)
        elif korean:
            tokens = _stem(phrase, tokens)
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


def _find(phrases: list[list[str]], tokens: Tokens, language: str) -> tuple[np.ndarray, ...]:
    numbers: dict[str, int] = {}
    for number, phrase in enumerate(phrases):
        if phrase:
            numbers.setdefault(" ".join(phrase), number)
    entries, layer = pa.array(list(numbers), pa.string()), tokens.words
    found = Keys.of(entries, language).find(layer, tokens.per_token(word_keys), letters=False)
    if language == "ko":
        found = Variants.of(entries, np.ones(len(entries), dtype=bool)).add_to(found, tokens, layer)
    start, stop, entry = found
    order = np.argsort(start, kind="stable")
    return start[order], stop[order], np.array(list(numbers.values()), dtype=int)[entry[order]]


def find_words(words: Sequence[str], tokens: Tokens, tokenizer: Tokenizer) -> tuple[np.ndarray, ...]:
    """Each use of a typed word or entry, in reading order: its start and stop among the tokens, and which word it is.

    Of two words that are spelled alike, such as 친절 and 친절하다, a use goes to one.
    """
    return _find(phrase_tokens(words, tokenizer), tokens, tokenizer.language)


def _as_texts(entries: pa.Array, language: str) -> Tokens:
    split = split_entries(entries, language)
    coded, offsets = split.flatten().dictionary_encode(), split.offsets.to_numpy()
    vocabulary, nowhere = coded.dictionary.to_numpy(zero_copy_only=False), np.zeros(offsets[-1])
    return Tokens.unsplit(entries, vocabulary, coded.indices.to_numpy(), nowhere, nowhere, offsets)


def entries_with(lexicon: BaseLexicon, words: Sequence[str], *, whole: bool = False) -> np.ndarray:
    """Whether each entry holds one of the typed words, or with `whole` is one, however Kiwi tagged it."""
    phrases = [phrase for phrase in phrase_tokens(words, lexicon.tokenizer) if phrase]
    typed = pa.array([" ".join(phrase) for phrase in phrases], lexicon.entries.type)
    result = pc.is_in(lexicon.entries, typed).to_numpy(zero_copy_only=False)
    if not phrases:
        return result
    beginnings = "|".join({f"\\x{{{ord(phrase[0][0]):x}}}" for phrase in phrases})
    pattern = f"^(?:{beginnings})" if whole else f"(?:^| )(?:{beginnings})"
    likely = pc.match_substring_regex(lexicon.entries, pattern, ignore_case=True).to_numpy(zero_copy_only=False)
    rows = np.flatnonzero(likely & ~lexicon.keys.letters)
    tokens = _as_texts(lexicon.entries.take(rows), lexicon.language)
    start, stop, _ = _find(phrases, tokens, lexicon.language)
    holder = tokens.words.text[start]
    if whole:
        holder = holder[(start == tokens.offsets[holder]) & (word_stops(tokens, stop) == tokens.offsets[holder + 1])]
    result[rows[holder]] = True
    return result


def entries_to_edit(lexicon: BaseLexicon, phrases: Sequence[str]) -> tuple[str, ...]:
    """The entries for typed phrases, and the lexicon's own for the same words. A tagged entry means only itself."""
    plain = [phrase for phrase in phrases if not is_tagged(phrase.strip())]
    typed = entries_for(phrases, lexicon.tokenizer)
    return tuple(dict.fromkeys([*typed, *lexicon.entries.filter(entries_with(lexicon, plain, whole=True)).to_pylist()]))
