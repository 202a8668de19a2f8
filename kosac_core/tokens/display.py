"""Entries as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .spelling import CHAR_TAG, FINALS, SPACE, is_tagged
from .tokenizer import kiwi

_MORPHEME = re.compile(r"(.+?)/([A-Z][A-Z0-9_]*)(?: |$)", re.DOTALL)
_PREDICATES = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_BOUND = ("J", "E", "XS", "VCP", "Z_")
_PUNCTUATION = ("SF", "SP", "SE", "SO", "SSC")
_AS_FINALS = {letter: chr(code) for code, letter in FINALS.items()}
_MAY_BE_IRREGULAR = tuple(_AS_FINALS[letter] for letter in "ㄷㅂㅅㅎ")


def with_final(syllable: str, consonant: str) -> str:
    """나 and ㄴ make 난. A syllable that is closed already stays as it is."""
    joined = unicodedata.normalize("NFC", syllable + _AS_FINALS.get(consonant, consonant))
    return joined if len(joined) == 1 else syllable + consonant


@lru_cache(maxsize=10_000)
def _conjugation(stem: str, tag: str) -> str:
    """The mark that entries do not keep: `-I` for an irregular stem (아깝다, 아까워), `-R` for 좁다 (좁아)."""
    if not unicodedata.normalize("NFD", stem).endswith(_MAY_BE_IRREGULAR):
        return ""
    for word in (stem, "자연" + stem if tag == "XSA" else stem[-2:]):
        for analysis, _score in kiwi().analyze(word + "다", top_n=3):
            stems = [token for token in analysis if token.tag.startswith(_PREDICATES) and token.form[-1] == stem[-1]]
            if stems:
                return "-I" if stems[-1].tag.endswith("-I") else "-R"
    return ""


def _inflect(morphemes: list[tuple[str, str]]) -> str:
    """One word from its stem and endings."""
    spelled: list[tuple[str, str, bool]] = []
    for form, tag in morphemes:
        if tag.startswith(_BOUND) and spelled:
            form = _AS_FINALS.get(form[0], form[0]) + form[1:]
        spelled.append((form, tag + _conjugation(form, tag) if tag in ("VV", "VA", "VX", "XSA") else tag, False))
    try:
        return kiwi().join(spelled).translate(FINALS)
    except ValueError:  # an imported lexicon may have tags that Kiwi lacks
        return "".join(form for form, _tag in morphemes)


def _is_attached(left: tuple[str, str], right: tuple[str, str]) -> bool:
    if right[1] == "VX":
        return left == ("어", "EC") and right[0] in ("지", "하")
    counted = left[1] == "SN" and right[1] in ("NNB", "NNG", "NR", "SL", "SW")
    return right[1].startswith(_BOUND + _PUNCTUATION) or left[1] in ("XPN", "SSO", "Z_SIOT") or counted


def _word(morphemes: list[tuple[str, str]]) -> str:
    """Only conjugation needs Kiwi: particles and suffixes are already spelled as they are written."""
    if any(tag.startswith(("E", "Z_")) or form[0] in _AS_FINALS for form, tag in morphemes[1:]):
        return _inflect(morphemes)
    written = "".join(form for form, _tag in morphemes)
    return (
        {"나가": "내가", "저가": "제가", "너가": "네가"}.get(written, written) if morphemes[0][1] == "NP" else written
    )


@lru_cache(maxsize=50_000)
def written_form(entry: str) -> str:
    """An entry as people write it: `재미없/VA` is 재미없다, `예쁘/VA 어요/EF` is 예뻐요, `이/JKS 좋/VA` is -이 좋다."""
    if entry.endswith(CHAR_TAG):
        run = entry.removesuffix(CHAR_TAG)
        return f"…{run.replace(SPACE, ' ')}…" if re.search(rf"\w|{SPACE}", run) else run
    if not is_tagged(entry):
        return entry
    words: list[list[tuple[str, str]]] = []
    for morpheme in _MORPHEME.findall(entry):
        if words and _is_attached(words[-1][-1], morpheme):
            words[-1].append(morpheme)
        else:
            words.append([morpheme])
    if not words:
        return entry
    first, last = words[0][0][1], words[-1][-1][1]
    written = " ".join(map(_word, words))
    return "-" * first.startswith(_BOUND) + written + "다" * (last in (*_PREDICATES, "EP"))


def written_forms(entries: Iterable[str]) -> list[str]:
    return [written_form(entry) for entry in entries]
