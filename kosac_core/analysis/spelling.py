"""How tokens and entries are written: one spelling for Kiwi's output, KOSAC's files and what people type."""

import re
import unicodedata
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

LETTERS = "/CHAR"
"""The tag of an entry that is a run of letters, found anywhere in the lower-cased text."""
SPACE = "␣"
TAG = r"/[A-Z][A-Z0-9_]*(?:-[IR])?"
_BREAK = "\x1f"  # never in a normalised text
_FINALS = {
    code: unicodedata.lookup(unicodedata.name(chr(code)).replace("JONGSEONG", "LETTER"))
    for code in range(0x11A8, 0x11C3)
}
_ENDINGS = {"아": "어", "여": "어", "았": "었", "였": "었"}
_RETAGGED = {  # words that KOSAC tags one way and Kiwi another
    ("XR", "NNG"): "현란 일관 냉정 의아 철저",
    ("XR", "MAG"): "꼼꼼 캄캄",
    ("NNG", "XR"): "심각 과중 분명 비아냥",
    ("NNG", "NNP"): "중국",
    ("VA", "VV"): "여물",
    ("VV", "VA"): "없",
}
_VARIANTS = {"내/NP": "나/NP", "네/NP": "너/NP", "제/NP": "저/NP"} | {
    f"{form}/{theirs}": f"{form}/{ours}" for (theirs, ours), forms in _RETAGGED.items() for form in forms.split()
}
_PREDICATES = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_ATTACHED = ("J", "E", "XS", "VCP", "Z_", "SF", "SP", "SE")


def fold(token: str) -> str:
    """`아깝/VA-I` to `아깝/VA`, `ᆫ/ETM` to `ㄴ/ETM`, `았/EP` to `었/EP`, `가*/JKS` to `가/JKS`."""
    form, _, tag = token.rpartition("/")
    tag = tag.partition("-")[0]
    form = form.translate(_FINALS)
    if form.endswith("*") and not tag.startswith(("S", "W", "CHAR")) and "ㄱ" <= form[-2:-1] <= "힣":
        form = form[:-1]
    if tag.startswith("E"):
        form = _ENDINGS.get(form[:1], form[:1]) + form[1:]
    token = f"{form}/{tag}"
    return _VARIANTS.get(token, token)


def split_entries(entries: pa.Array, language: str) -> pa.ListArray:
    """Each entry's tokens. A Korean form may hold a space, so only a space after a tag divides."""
    if language == "en":
        return pc.split_pattern(entries, " ")
    return pc.split_pattern(pc.replace_substring_regex(entries, f"({TAG}) ", rf"\1{_BREAK}"), _BREAK)


def split_entry(entry: str, language: str) -> list[str]:
    return split_entries(pa.array([entry], pa.string()), language)[0].as_py()


def is_tagged(entry: str) -> bool:
    return re.search(f".{TAG}$", entry, re.DOTALL) is not None


def _attach(left: str, right: str) -> str:
    """Join two morphemes, sliding a bare consonant under an open syllable: 나쁘 + ㄴ is 나쁜."""
    if left and right and "가" <= left[-1] <= "힣" and (ord(left[-1]) - 0xAC00) % 28 == 0:
        for code, letter in _FINALS.items():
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
def reading(entry: str) -> str:
    """An entry roughly as people write it: `재미없/VA` is 재미없다, `안/MAG 좋/VA` is 안 좋다."""
    if entry.endswith(LETTERS):
        return f"…{entry.removesuffix(LETTERS).replace(SPACE, ' ')}…"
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
