"""Entries as words: those that a search finds, those that are forms of one word, and those too common to inform."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core.lexicon import Lexicon, entries_with
from kosac_core.text import normalise

_KOREAN_COMMON = {
    "VV": "하 되 있 나 들 보 오 가 주 받 쓰 사 알 모르 그러 이러 대하 위하 싶 맞 시키 나오",
    "VA": "있 없 같 그렇 이렇 저렇 어떻",
    "MAG": "안 못 잘 좀 조금 더 덜 다 너무 넘 정말 진짜 아주 매우 완전 가장 제일 많이 "
    "그냥 다시 또 왜 이제 아직 바로 꼭 딱",
    "NNG": "때 말 전 후 앞 뒤 정도 부분 경우 생각 지금 이번 다음 처음 사람 곳 일",
}
_ENGLISH_COMMON = """
    a an the this that these those some any each every all both other such i me my we us our you your he him his she
    her it its they them their who what which when where how there here be is am are was were been being do does
    did doing have has had will would can could shall should may might must of in on at to for from by with without
    about as into than among through over up out off and or but if so because while not no n't s too very really just
    only more most less much even also rather like one"""
_COMMON_WORDS = {
    "ko": pa.array([f"{form}/{tag}" for tag, forms in _KOREAN_COMMON.items() for form in forms.split()]),
    "en": pa.array(_ENGLISH_COMMON.split()),
}


def common_words(lexicon: Lexicon) -> pa.Array:
    """What Browse opens without: its language's function words, and any that the lexicon lists as one genre's own."""
    return pa.concat_arrays(
        [_COMMON_WORDS[lexicon.language], pa.array(lexicon.details.get("genre_words", []), pa.string())]
    )


"""Light verbs, negators, adverbs of degree and the like. They lean only through the words beside them."""

_TO_DICTIONARY_FORM = [
    (r"(?: [^ ]+/(?:E[A-Z]+|J[A-Z]+|VCP|S[FPEO]))+$", ""),  # endings, particles and punctuation
    (r"/[A-Z]+ 하/XS[AV]$", "하/VA"),  # 깨끗/XR 하/XSA is 깨끗하/VA
    (r"([^ /]{2})하/V[AV]$", r"\1/XR"),  # and that is 깨끗/XR; but 편하다 is no form of 편
    (r"/V[AVX]$", "다"),
    (r"/(?:NN[GP]|XR|MAG|IC|VA|VV)( |$)", r"\1"),
]


def dictionary_forms(entries: pa.Array) -> pa.Array:
    """A key that forms of one word share: 먹먹/XR, 먹먹하/VA and 먹먹/XR 하/XSA ㄴ/ETM all give 먹먹."""
    for pattern, replacement in _TO_DICTIONARY_FORM:
        entries = pc.replace_substring_regex(entries, pattern, replacement)
    return entries


def search_entries(lexicon: Lexicon, search: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows that hold the typed word in any analysis or its characters, and the rows that are that very word."""
    typed = normalise(search).strip()[:200]
    literal = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", typed)
    pattern = f"{literal}[^ ]*/" if lexicon.language == "ko" and "/" not in typed else literal
    found = pc.match_substring_regex(lexicon.entries, pattern, ignore_case=True).to_numpy(zero_copy_only=False)
    rows = np.flatnonzero(found | entries_with(lexicon, [typed]))
    return rows, rows[entries_with(lexicon.take(rows), [typed], whole=True)]
