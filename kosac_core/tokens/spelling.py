"""How tokens and entries are written: one spelling for Kiwi's output, KOSAC's files and what people type."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

CHAR_TAG = "/CHAR"
"""The tag of an entry that is a run of letters, found anywhere in the lower-cased text."""
SPACE = "␣"
TAG = r"/[A-Z][A-Z0-9_]*(?:-[IR])?"
_BREAK = "\x1f"  # never in a normalised text
FINALS = {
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


def fold(token: str) -> str:
    """`아깝/VA-I` to `아깝/VA`, `ᆫ/ETM` to `ㄴ/ETM`, `았/EP` to `었/EP`, `가*/JKS` to `가/JKS`."""
    form, _, tag = token.rpartition("/")
    tag = tag.partition("-")[0]
    form = form.translate(FINALS)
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
