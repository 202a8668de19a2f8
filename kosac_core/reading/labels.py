"""From the values in a label column to labels."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..corpus import NEG, NEU, POS
from ..messages import KosacError, Message
from ..text import normalise
from .names import key, role_of, words_of


def _words(positive: str, negative: str, neutral: str) -> dict[str, str]:
    return {
        word: label for label, words in ((POS, positive), (NEG, negative), (NEU, neutral)) for word in words.split()
    }


_POLAR = _words("pos positive 긍정 긍정적", "neg negative 부정 부정적", "neu neut neutral 중립 중립적")
_FLAGS = _words("true t yes y o 예 네 참", "false f no n x 아니오 아니요 거짓", "")
# Polar only in a column of their own kind: among emotions, 만족 is a class.
_LOOSE = _FLAGS | _words(
    "p good like liked fresh recommended satisfied up 긍 호 좋음 좋아요 좋다 만족 추천 호평 👍",
    "bad dislike disliked rotten notrecommended dissatisfied unsatisfied down "
    "부 불호 나쁨 나빠요 나쁘다 싫음 싫어요 별로 별로예요 불만 불만족 비추천 비추 혹평 👎",
    "average soso 중 보통 보통이에요 중간",
)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "<na>", "-", "?", ".", "#value!", "#ref!", "#div/0!"}
_DEGREE = re.compile(r"^(very|somewhat|slightly|strongly|extremely|매우|아주|약간|다소|대체로)")
_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d\d?)?"
_RATING = re.compile(
    rf"(?P<before>(?:별점|평점|점수|별|rated|rating|[★⭐])[\s:]*)?"
    r"(?:(?:총 ?)?(?P<of>\d{1,3}) ?[점개] ?(?:만점에|만점 중|중에?) ?)?"
    rf"(?P<value>{_NUMBER}) ?(?P<unit>점|개|%|stars?|points?|[★⭐])?"
    rf"(?: ?(?:/|out of|of) ?(?P<top>\d{{1,3}})(?:\.0)? ?(?:점|stars?)?)?"
)
_EMOTION = re.compile(
    "(?i)행복|기쁨|슬픔|분노|공포|놀람|혐오|불안|당황|상처|joy|happy|happiness|sad|sadness|anger|angry|fear|surprise|disgust"
    "|love"
)
_FASTTEXT = "__label__"
_REVERSED = re.compile("neg|bad|hate|toxic|spam|abus|complain|악플|악성|혐오|욕설|불만|(?<!긍)(?<!긍정)부정")


class Number(NamedTuple):
    value: float
    marked: bool = False
    top: int | None = None


class Labelling(NamedTuple):
    mapping: dict[str, str | None]
    questions: list[Message]
    is_rating: bool = False


def clean(raw: str) -> str:
    return " ".join(normalise(raw).split()).removeprefix(_FASTTEXT)


def is_missing(raw: str) -> bool:
    return clean(raw).lower() in _MISSING


def is_heading(raw: str, column: str) -> bool:
    """Whether the cell repeats its column's name, as where files were joined by hand."""
    return clean(raw) == column and not number_of(raw) and not is_label_word(raw)


def number_of(raw: str) -> Number | None:
    """A number, and whether it is marked as a rating: `4.5`, `5점`, `8/10`, `★★★★☆`."""
    text = clean(raw).lower().replace("\ufe0f", "").replace("−", "-").lstrip("'")
    if re.fullmatch("[★⭐☆½ ]{1,20}", text):
        return Number(text.count("★") + text.count("⭐") + text.count("½") / 2, True)
    if not (found := _RATING.fullmatch(text)):
        return None
    top = int(found["top"] or found["of"] or 0) or None
    return Number(float(found["value"].replace(",", ".")), bool(found["before"] or found["unit"] or top), top)


def polarity_of(raw: str, *, loose: bool = False) -> str | None:
    """POS, NEG or NEU for words such as `긍정`, ` Very positive` and `1 (긍정)`."""
    word = _DEGREE.sub("", key(clean(raw)).strip("0123456789") or clean(raw))
    return _POLAR.get(word) or (_LOOSE.get(word) if loose else None)


def is_flag(raw: str) -> bool:
    return key(raw) in _FLAGS


def is_label_word(raw: str) -> bool:
    """Whether a cell is plainly a label or a rating. A bare number is not."""
    if len(raw) > 40:
        return False
    if raw.startswith(_FASTTEXT):
        return True
    number = number_of(raw)
    return number.marked if number else bool(polarity_of(raw) or _EMOTION.fullmatch(clean(raw)))


def label_from_name(stem: str) -> str:
    """The label that a file or sheet is named after: `긍정` for `긍정리뷰`, else the whole name."""
    found = {word for word in words_of(re.sub("(긍정|부정|중립)", r" \1 ", stem)) if polarity_of(word)}
    return found.pop() if len(found) == 1 else stem


def map_labels(counts: Mapping[str, int], column: str, *, neutral: bool, scale: int | None) -> Labelling:
    """Label each raw value, given how often each occurs."""
    if scale is not None and scale < 1:
        raise KosacError("The rating scale is the highest possible rating, such as 5, 10 or 100.")
    present = {raw: count for raw, count in counts.items() if not is_missing(raw) and not is_heading(raw, column)}
    numbers = {raw: number for raw in present if (number := number_of(raw))}
    if numbers and sum(present[raw] for raw in numbers) >= 0.7 * sum(present.values()):
        found = _map_numbers(numbers, present, column, neutral, scale)
        if not found.is_rating:
            found.mapping.update({raw: polarity_of(raw) for raw in present if raw not in numbers})
    else:
        found = Labelling(_map_names(present), [])
    flags = not found.is_rating and all(raw in numbers or is_flag(raw) for raw in present)
    if flags and POS in found.mapping.values() and _REVERSED.search(key(column)) and not _both_sides(column):
        found.questions.append(
            Message(
                "In the column {column}, 1 or yes may mean negative. Confirm which value is POS and which is NEG.",
                column=column,
            )
        )
    order = sorted(counts, key=lambda raw: (raw not in numbers, numbers[raw].value if raw in numbers else 0, raw))
    return found._replace(mapping={raw: found.mapping.get(raw) for raw in order})


def _both_sides(column: str) -> bool:
    return bool(re.search("pos|긍", key(column)))


def _map_names(counts: Mapping[str, int]) -> dict[str, str | None]:
    polar = sum(count for raw, count in counts.items() if polarity_of(raw, loose=True))
    loose = polar >= 0.9 * sum(counts.values())
    spellings: dict[str, str] = {}
    mapping: dict[str, str | None] = {}
    for raw, _ in Counter(counts).most_common():
        name = spellings.setdefault(clean(raw).casefold(), clean(raw))
        mapping[raw] = polarity_of(raw, loose=loose) or name
    if {POS, NEG} & set(mapping.values()) and NEU not in mapping.values():
        digits = {raw: label for raw, name in mapping.items() if (label := {"1": POS, "0": NEG}.get(name or ""))}
        mapping |= digits
    return mapping


def _map_numbers(
    numbers: dict[str, Number], counts: Mapping[str, int], column: str, neutral: bool, scale: int | None
) -> Labelling:
    tally: Counter[float] = Counter()
    for raw, number in numbers.items():
        tally[number.value] += counts[raw]
    values, role = set(tally), role_of(column)
    marked = any(number.marked for number in numbers.values())
    if scale is None and not marked:
        if _are_polar(tally):
            names = {-1.0: NEG, 0.0: NEU if -1 in values else NEG, 1.0: POS}
            rare = values >= set(names) and tally[-1] < 0.02 * tally.total()
            question = Message(
                "In the column {column}, the rare value -1 may mean negative or unlabelled. "
                "Confirm the labels for -1, 0 and 1.",
                column=column,
            )
            return Labelling({raw: names.get(number.value) for raw, number in numbers.items()}, [question] * rare)
        if _are_codes(values, role) or any(raw.lstrip().startswith(_FASTTEXT) for raw in numbers):
            return Labelling({raw: f"{number.value:.12g}" for raw, number in numbers.items()}, [])

    low, high = _range(tally)
    middle = NEU if neutral else None
    if low < 0 and scale is None:
        signs = {raw: POS if n.value > 0 else NEG if n.value < 0 else middle for raw, n in numbers.items()}
        return Labelling(signs, [], True)
    top = scale or next((top for top in (5, 10, 100) if high <= top), 100)
    if scale is None and high <= 1 and not all(value.is_integer() for value in values):
        top = 1
    mapping = {raw: _rate(number.value, scale or number.top or top, middle) for raw, number in numbers.items()}
    stated = scale is not None or all(number.top for number in numbers.values())
    starred = any(re.search("[★⭐☆]", raw) for raw in numbers)
    question = Message(
        "The ratings in {column} run from {low:g} to {high:g}. Are they out of {top}? Confirm or set the scale.",
        column=column,
        low=low,
        high=high,
        top=top,
    )
    upper = sum(count for value, count in tally.items() if value > top / 2)
    clear = 0.7 * top < high <= top and (top <= 5 or upper > _slips(tally, 0.05))
    return Labelling(mapping, [question] * (not stated and not starred and not clear), True)


def _slips(tally: Counter[float], share: float) -> float:
    """How many rows may hold a total or a typing slip."""
    return max(tally.total() >= 8, share * tally.total())


def _are_polar(tally: Counter[float]) -> bool:
    others = [value for value in tally if value not in (-1, 0, 1)]
    slips = sum(tally[value] for value in others)
    return not others or (min(tally) <= 0 and not {-2, 2} & set(others) and slips <= _slips(tally, 0.001))


def _are_codes(values: set[float], role: str | None) -> bool:
    """Whether whole numbers name classes. Stars start at 1 and reach at least 4."""
    if not all(value.is_integer() and value >= 0 for value in values):
        return False
    top = max(values)
    if role == "rating":
        return 0 in values and top <= 2
    if role == "class" or top <= 3:
        return True
    if top <= 10:
        return top not in (5, 10) or (0 in values and (top == 5 or role == "label"))
    return role == "label" and top < 80


def _range(tally: Counter[float]) -> tuple[float, float]:
    """The lowest and highest rating, leaving aside a rare -1, 99 or typing slip outside the usual scale."""
    for top in (5, 10, 100):
        inside = [value for value in tally if 0 <= value <= top]
        near = any(top < value <= 2 * top for value in tally)
        if not near and sum(tally[value] for value in inside) >= tally.total() - _slips(tally, 0.05):
            return min(inside), max(inside)
    return min(tally), max(tally)


def _rate(value: float, top: int, middle: str | None) -> str | None:
    if not 0 <= value <= top:
        return None
    positive = {1: 0.6, 10: 9}.get(top, top * 4 / 5)
    return NEG if value <= top * 2 / 5 else POS if value >= positive else middle
