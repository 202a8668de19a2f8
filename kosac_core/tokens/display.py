"""Entries as people write them."""

import re
import unicodedata
from functools import lru_cache

from .spelling import CHAR_TAG, FINALS, SPACE, is_tagged

_PREDICATES = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_ATTACHED = ("J", "E", "XS", "VCP", "Z_", "SF", "SP", "SE")


def _attach(left: str, right: str) -> str:
    """Join two morphemes, sliding a bare consonant under an open syllable: 나쁘 + ㄴ is 나쁜."""
    if left and right and "가" <= left[-1] <= "힣" and (ord(left[-1]) - 0xAC00) % 28 == 0:
        for code, letter in FINALS.items():
            if right[0] == letter:
                return left[:-1] + chr(ord(left[-1]) + code - 0x11A7) + right[1:]
    return left + right


_CONTRACTIONS = {
    "하었": "했",
    "하어": "해",
    "되었": "됐",
    "보었": "봤",
    "보어": "봐",
    "가었": "갔",
    "오었": "왔",
    "주어": "줘",
}


@lru_cache(maxsize=50_000)
def written_form(entry: str) -> str:
    """An entry roughly as people write it: `재미없/VA` is 재미없다, `안/MAG 좋/VA` is 안 좋다."""
    if entry.endswith(CHAR_TAG):
        return f"…{entry.removesuffix(CHAR_TAG).replace(SPACE, ' ')}…"
    if not is_tagged(entry):
        return entry
    words, tag = "", ""
    for form, tag in re.findall(r"(.+?)/([A-Z][A-Z0-9_]*)(?: |$)", entry, re.DOTALL):
        if not words:
            words = f"-{form}" if tag.startswith(("J", "E", "XS", "VCP")) else form
        elif not tag.startswith(_ATTACHED):
            words += f" {form}"
        elif tag.startswith("E") and words[-1] + form[0] in _CONTRACTIONS:
            words = words[:-1] + _CONTRACTIONS[words[-1] + form[0]] + form[1:]
        elif tag.startswith("E") and form[0] in "어었" and _is_bright(words[-1]):
            words += {"어": "아", "었": "았"}[form[0]] + form[1:]
        else:
            words = _attach(words, form)
    return words + "다" if tag in _PREDICATES else words


def _is_bright(syllable: str) -> bool:
    """A closed syllable in ㅏ or ㅗ takes 아 and 았, unless it is itself a past tense."""
    jamo = unicodedata.normalize("NFD", syllable)
    return len(jamo) == 3 and jamo[1] in "\u1161\u1169" and jamo[2] != "\u11bb"
