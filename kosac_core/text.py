"""One written form for every text, whichever keyboard or file it came from."""

import html
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

_LT, _GT = "(?:<|&lt;)", "(?:>|&gt;)"
_ATTRIBUTES = r"""(?: +[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))* */?"""
# Named tags only, since reviews put titles in angle brackets. A joiner between emoji is part of the emoji.
_ODD = re.compile(
    rf"(?P<line_break>{_LT}/?(?:br|BR|p|P|div|li){_ATTRIBUTES}{_GT})"
    rf"|(?P<tag>{_LT}/?(?:a|b|i|u|em|strong|span|font|img){_ATTRIBUTES}{_GT})"
    r"|&(?:amp;)*(?P<entity>#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});"
    r"|(?P<invisible>[\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<=\w)\u200d|\u200d(?=\w))"
    r"|(?P<wide>[\uff01-\uff5e])|[\x00-\x08\x0b-\x1f\x7f\xa0\u2028\u2029\u3000\ufffe\uffff]"
)
_MAY_BE_ODD = re.compile("[&<\x00-\x08\x0b-\x1f\x7f-\xad\u200b-\u200f\u2028-\u2069\u3000\ud800-\udfff\ufeff-\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_LATIN = re.compile("[A-Za-z]")


def printable(text: str) -> str:
    """Replace lone surrogates, which no file or page can hold."""
    return _SURROGATE.sub("\ufffd", text)


def _replacement(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "line_break":
            return "\n"
        case "tag" | "invisible":
            return ""
        case "entity":
            character = html.unescape(f"&{found['entity']};")
            return _ODD.sub(_replacement, character) if len(character) <= 1 else found[0]
        case "wide":
            return chr(ord(found[0]) - 0xFEE0)
    return " "


def normalise(text: str) -> str:
    """Compose Hangul, narrow full-width letters, read a crawl's HTML as text and drop invisible characters."""
    if _MAY_BE_ODD.search(text):
        text = _ODD.sub(_replacement, printable(text))
    return unicodedata.normalize("NFC", text)


def original_positions(text: str) -> list[int]:
    """For each position in `normalise(text)`, and its end, the position in `text`."""
    text = printable(text)
    before: list[int] = []
    done = 0
    for found in _ODD.finditer(text):
        before += range(done, found.start() + len(_replacement(found)))
        done = found.end()
    before += range(done, len(text) + 1)
    return [before[position] for position in _uncomposed_positions(_ODD.sub(_replacement, text))]


def _uncomposed_positions(text: str) -> Iterable[int]:
    """For each position in the text once composed, and its end, the position in `text`."""
    if unicodedata.is_normalized("NFC", text):
        return range(len(text) + 1)
    positions: list[int] = []
    start = 0
    for end in range(1, len(text) + 1):
        following = text[end : end + 1]
        if following and unicodedata.combining(unicodedata.normalize("NFD", following)[0]):
            continue
        cluster = unicodedata.normalize("NFC", text[start:end])
        if unicodedata.normalize("NFC", cluster + following) != cluster + unicodedata.normalize("NFC", following):
            continue
        positions += [min(start + step, end - 1) for step in range(len(cluster))]
        start = end
    return [*positions, len(text)]


def name_key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", normalise(name)).casefold())


def words_of(name: str) -> list[str]:
    """The words of a name such as `reviewText_2`, in lower case."""
    return re.findall(r"[a-z]+|[가-힣]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalise(name)).lower())


def unique_names(cells: Iterable[str]) -> list[str]:
    """Column names from a header row: a blank becomes the column's number, a repeat gains one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = base = " ".join(normalise(cell).split()) or str(number)
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def guess_language(texts: Iterable[str]) -> str | None:
    """ "ko" or "en" by script, or None where there are no letters. A Hangul syllable counts as four Latin letters."""
    sample = normalise(" ".join(text[:300] for text in islice(texts, 2000)))
    hangul, latin = len(_HANGUL.findall(sample)), len(_LATIN.findall(sample))
    if not hangul and not latin:
        return None
    return "ko" if 4 * hangul >= latin else "en"
