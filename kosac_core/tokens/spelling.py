"""How tokens and entries are written: one spelling for Kiwi's output, KOSAC's files and what people type."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

CHAR_TAG = "/CHAR"
"""The tag of an entry that is a character n-gram, found anywhere in the lower-cased text."""
SPACE = "␣"
TAG = r"/[A-Z][A-Z0-9_]*(?:-[IR])?"
NEGATING_PREFIXES = [f"{form}/{tag}" for form in "불비무미노" for tag in ("XPN", "NNG", "NNP", "MM")] + [
    "부/XPN",
    "몰/XPN",
]
"""Kiwi tags these prefixes in several ways."""
_BREAK = "\x1f"  # never in a normalised text
_PREFIXED = re.compile("[불비무미노부몰][가-힣]{2,}/(?:NNG|XR)$")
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


def has_negating_prefix(vocabulary: np.ndarray) -> np.ndarray:
    """Whether each token looks like a prefix joined to a stem of two or more syllables."""
    return np.array([_PREFIXED.match(token) is not None for token in vocabulary], dtype=bool)


def has_split_prefixes(entries: pa.Array) -> bool:
    """Whether these entries were counted with 불친절 cut into 불 and 친절, as KOSAC's were."""
    return bool(pc.any(pc.match_substring_regex(entries, "(?:^| )[불비무미부]/XPN [^ ]+/(?:NNG|XR)|^불/XPN$")).as_py())


def split_entries(entries: pa.Array, language: str) -> pa.ListArray:
    """Each entry's tokens. A Korean form may hold a space, so only a space after a tag divides."""
    if language == "en":
        return pc.split_pattern(entries, " ")
    return pc.split_pattern(pc.replace_substring_regex(entries, f"({TAG}) ", rf"\1{_BREAK}"), _BREAK)


def split_entry(entry: str, language: str) -> list[str]:
    return split_entries(pa.array([entry], pa.string()), language)[0].as_py()


def is_tagged(entry: str) -> bool:
    return re.search(f".{TAG}$", entry, re.DOTALL) is not None
