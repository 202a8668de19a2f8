"""One written form for every text, whichever keyboard or file it came from."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

_ODD = re.compile("[\x00-\x08\x0b-\x1f\x7f\xa0\u200b\u2028\u2029\u3000\ufeff\ufffe\uffff\uff01-\uff5e]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LATIN = re.compile("[A-Za-z]")


def printable(text: str) -> str:
    """Replace lone surrogates, which no file or page can hold."""
    return _SURROGATE.sub("\ufffd", text)


def _narrow(found: re.Match[str]) -> str:
    code = ord(found[0])
    return chr(code - 0xFEE0) if 0xFF01 <= code <= 0xFF5E else " "


def normalise(text: str) -> str:
    """Compose Hangul, narrow full-width letters and blank out invisible characters."""
    return unicodedata.normalize("NFC", _ODD.sub(_narrow, printable(text)))


def original_positions(text: str) -> list[int]:
    """For each position in `normalise(text)`, and its end, the position in `text`."""
    if unicodedata.is_normalized("NFC", text) and len(normalise(text)) == len(text):
        return list(range(len(text) + 1))
    positions: list[int] = []
    start = 0
    for end in range(1, len(text) + 1):
        following = text[end : end + 1]
        if following and unicodedata.combining(unicodedata.normalize("NFD", following)[0]):
            continue
        cluster = normalise(text[start:end])
        if normalise(cluster + following) != cluster + normalise(following):
            continue
        positions += [min(start + step, end - 1) for step in range(len(cluster))]
        start = end
    return [*positions, len(text)]


def guess_language(texts: Iterable[str]) -> str | None:
    """ "ko" or "en" by script, or None where there are no letters. A Hangul syllable counts as four Latin letters."""
    sample = normalise(" ".join(text[:300] for text in islice(texts, 2000)))
    hangul, latin = len(_HANGUL.findall(sample)), len(_LATIN.findall(sample))
    if not hangul and not latin:
        return None
    return "ko" if 4 * hangul >= latin else "en"
