"""What one cell of a label column says: a polarity, a number, or nothing."""

import re
import unicodedata
from typing import NamedTuple

from ..text import name_key, normalise, words_of

POS, NEU, NEG = "POS", "NEU", "NEG"
FASTTEXT = "__label__"

_POLAR = {POS: "pos|positive?|긍정적?", NEG: "neg|negative?|부정적?", NEU: "neut?|neutral|중립적?"}
_FLAGS = {POS: "true|t|yes|y|o|예|네|참", NEG: "false|f|no|n|x|아니[오요]|거짓"}
_ENDING = "(한다|함|하다|합니다|스럽다|스러움|이다|임|입니다|(한|하는|인)편(이다)?)?"
_AGREEMENT = {
    POS: f"그렇다|그렇습니다|그런편(이다)?|동의{_ENDING}|agree|likely",
    NEG: "(그렇|동의하)지않.{1,5}|아니다|아님|아닌편(이다)?|동의안함|비동의|disagree|unlikely",
}
_SATISFACTION = {
    POS: f"만족{_ENDING}|satisfied",
    NEG: f"불만족?{_ENDING}|만족(하|스럽)지않.{{1,5}}|(dis|un|not|notatall)satisfied",
    NEU: f"보통{_ENDING}|그저그렇다|그저그럼|neither[a-z]+nor[a-z]+",
}
# Polar only in a column of their own kind: among emotions, 좋음 is a class.
_OPINIONS = {
    POS: "p|good|liked?|fresh|recommended|up|best|excellent|긍|호|좋음|좋아요|좋다|추천|호평|최고|👍",
    NEG: "bad|disliked?|rotten|notrecommended|down|worst|poor|terrible"
    "|부|불호|나쁨|나빠요|나쁘다|싫음|싫어요|별로|별로예요|비추천?|혹평|최악|👎",
    NEU: "average|soso|fair|중|중간|보통이에요",
}
_STRONG = "very|strongly|extremely|completely|매우|아주|전혀"
_DEGREE = f"(?:{_STRONG}|somewhat|slightly|fairly|약간|다소|조금|대체로|별로)?"
_EMOTION = re.compile(
    "(?i)행복|기쁨|슬픔|분노|공포|놀람|혐오|불안|당황|상처|joy|happy|happiness|sad|sadness|anger|angry|fear|surprise|disgust"
    "|love"
)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "<na>", "-", "?", ".", "#value!", "#ref!", "#div/0!"}
_RATING = re.compile(
    r"(?P<before>(?:별점|별표|평점|점수|별|rated|rating|[★⭐])[\s:]*)?"
    r"(?:(?:총 ?)?(?P<of>\d{1,3}) ?[점개] ?(?:만점에|만점 중|중에?) ?)?"
    r"(?P<value>[-+]?(?:\d{1,12}(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d\d?)?) ?(?P<unit>점|개|%|stars?|points?|[★⭐])?"
    r"(?: ?(?:/|out of|of) ?(?P<top>\d{1,3})(?:\.0)? ?(?:점|stars?|bubbles)?)?(?:[을를] 받았습니다|입니다)?\.?"
)
_NUMBERING = re.compile(r"^\d+[점번]?|\d+점?$")
_STAR_BAR = re.compile(r"width ?: ?([\d.]+) ?% ?;?")  # a crawler saves the style of the bar that draws the stars


class Number(NamedTuple):
    """`marked` says that it is written as a rating, and `top` what it is out of."""

    value: float
    marked: bool = False
    top: int | None = None


def clean(raw: str) -> str:
    return " ".join(normalise(raw).split()).removeprefix(FASTTEXT)


def is_missing(raw: str) -> bool:
    return clean(raw).lower() in _MISSING


def is_heading(raw: str, column: str) -> bool:
    """Whether the cell repeats its column's name, as where files were joined by hand."""
    return clean(raw) == column and not number_of(raw) and not is_label_word(raw)


def number_of(raw: str) -> Number | None:
    """The number in `4.5`, `4,5`, `1,500`, `5점`, `8/10`, `★★★★☆` or `별표 5개 만점에 4개를 받았습니다.`"""
    text = re.sub("[−–]", "-", clean(raw).lower().replace("\ufe0f", "").lstrip("'"))
    if re.fullmatch("[★⭐☆½ ]{1,20}", text):
        return Number(text.count("★") + text.count("⭐") + text.count("½") / 2, True)
    text = _STAR_BAR.sub(r"\1/100", unicodedata.normalize("NFKC", text)).replace("out of five", "out of 5")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    if not (found := _RATING.fullmatch(text)):
        return None
    top = int(found["top"] or found["of"] or 0) or None
    return Number(float(found["value"].replace(",", ".")), bool(found["before"] or found["unit"] or top), top)


def _vocabulary(*tables: dict[str, str]) -> re.Pattern[str]:
    """A pattern for the words in these tables, with or without a degree. The group that matches names the label."""
    words = {label: "|".join(table[label] for table in tables if label in table) for label in (POS, NEG, NEU)}
    return re.compile(f"{_DEGREE}(?:" + "|".join(f"(?P<{label}>{each})" for label, each in words.items() if each) + ")")


_POLAR_WORD, _FLAG_WORD, _AGREEMENT_WORD = _vocabulary(_POLAR), _vocabulary(_FLAGS), _vocabulary(_AGREEMENT)
_LABEL_WORD = _vocabulary(_POLAR, _AGREEMENT, _SATISFACTION)
_ANY_WORD = _vocabulary(_POLAR, _FLAGS, _AGREEMENT, _SATISFACTION, _OPINIONS)


def _look_up(raw: str, vocabulary: re.Pattern[str]) -> str | None:
    """The label of a word, apart from any number beside it, as in `① 매우 만족`."""
    if len(raw) > 60:
        return None
    word = _NUMBERING.sub("", name_key(raw.removeprefix(FASTTEXT))) or raw.strip()
    return found.lastgroup if (found := vocabulary.fullmatch(word)) else None


def polarity_of(raw: str, *, loose: bool = False) -> str | None:
    """POS, NEG or NEU for words such as `긍정` and `Very positive`, or with `loose` also `만족`, `yes` and `good`."""
    return _look_up(raw, _ANY_WORD if loose else _POLAR_WORD)


def level_of(raw: str) -> int | None:
    """1 to 5 for the answers from `매우 불만족` to `매우 만족`."""
    side = {POS: 1, NEU: 0, NEG: -1}.get(polarity_of(raw, loose=True) or "")
    return None if side is None else 3 + side * (2 if re.search(f"{_STRONG}|notatall", name_key(raw)) else 1)


def is_flag(raw: str) -> bool:
    return bool(_look_up(raw, _FLAG_WORD))


def is_agreement(raw: str) -> bool:
    return bool(_look_up(raw, _AGREEMENT_WORD))


def is_label_word(raw: str) -> bool:
    """Whether a cell is plainly a label or a rating. A bare number is not."""
    if len(raw) > 40:
        return False
    if number := number_of(raw):
        return number.marked or raw.startswith(FASTTEXT)
    named = _look_up(raw, _LABEL_WORD) or _EMOTION.fullmatch(clean(raw))
    return bool(named) or raw.startswith(FASTTEXT)


def typed_label(typed: str) -> str:
    """The label that a person means: NEG for `neg` and `부정`, and any other name as it is."""
    name = clean(typed)
    return next((label for label, pattern in _POLAR.items() if re.fullmatch(pattern, name.lower())), name)


def label_in_name(name: str) -> str | None:
    """The one polarity that a file, sheet or column is named after, as in `긍정리뷰` and `NegScore`."""
    found = {polarity_of(word) for word in words_of(re.sub("(긍정|부정|중립)", r" \1 ", normalise(name)))} - {None}
    return found.pop() if len(found) == 1 else None
