"""How much a column looks like the texts, or like their labels. Contents count as well as the name."""

import math
import re
from collections import Counter
from collections.abc import Callable

from .. import limits
from ..labels.values import clean, is_flag, is_heading, is_label_word, is_missing, number_of, polarity_of
from ..text import normalise
from .names import is_known, role_of

SURE = 3.0
PROSE = 1.5
WORDS = -3.0

_MACHINE = re.compile(r"(?i)(https?://|www\.)\S+|\S+@\S+|[\W\d_]*|(?=\S*[\d*_])[!-~]+|[\[{]['\"{].*[\]}]|\S*\*{2,}\S*")
_DATE = re.compile(r"\d{2,4} ?[-./년] ?\d{1,2} ?[-./월] ?\d{1,2}.{0,20}|\d+ ?(분|시간|일|주|달|개월|년) 전")
_SPOKEN = re.compile(
    r"[가-힣](요|다|죠|네|음|함|임|듯|는데|지만|어서|아서)(?![가-힣])|[ㄱ-ㅣ]|[!?~]|\.\.|[가-힣a-z]\.$"
    r"|\b(?:I|it|is|was|not|very|this|but|my|so|too|the|and|you|that)\b"
)
_PRODUCT = re.compile(r"(?i)^\[|\d ?(ml|g|kg|l|cm|mm|gb|oz|pack|개입?|매|종|팩|세트|인치)\b|1\+1|무료배송|정품")
_REPLY = re.compile(
    r"(?i)고객님|(리뷰|후기|의견|이용|구매|주문|방문).{0,12}감사|죄송합니다|노력하겠|보답하|드리겠습니다"
    r"|thanks?( you)? for|we(?:'re| are) (?:so )?(?:sorry|glad)|we apologi|we appreciate|dear (?:customer|guest)"
)
_TEXT_PRIOR = {"text": 3.0, "answer": 2.0, "entry": 1.0, None: 0.0, "title": -1.5}


def _share(cells: list[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(cell)) for cell in cells) / len(cells)


def text_score(name: str, sample: list[str]) -> float:
    """Above PROSE for reviews under any name. Names and replies score less, and numbers and codes below WORDS."""
    role = role_of(name)
    return prose_score(sample) + _TEXT_PRIOR.get(role, -3.0) + 0.75 * (role == "text" and is_known(name))


def prose_score(sample: list[str]) -> float:
    """How much the cells read as what many different people wrote."""
    cells = [normalise(cell[:300]).strip() for cell in sample if cell.strip()]
    if not cells:
        return -math.inf
    machine = _share(cells, lambda cell: _MACHINE.fullmatch(cell) or _DATE.fullmatch(cell) or is_label_word(cell))
    length = sum(min(len(cell), 40) for cell in cells) / len(cells) / 40
    spoken, variety = _share(cells, _SPOKEN.search), len(set(cells)) / len(cells)
    bulk = length + 2 * variety + 0.5 * _share(cells, lambda cell: " " in cell)
    boilerplate = 1.5 * length * (1 - variety) + 2 * _share(cells, _PRODUCT.search) + 4 * _share(cells, _REPLY.search)
    content = 3 * spoken + (0.4 + 0.6 * spoken) * bulk - boilerplate
    return content - 8 * machine - 1.5 * (1 - len(cells) / len(sample))


def label_score(name: str, counts: Counter[str], *, alone: bool, named: bool) -> float:
    """0 for a column that cannot hold the labels, SURE or more for one that needs no confirming.

    `alone` says that nothing else in the table could, and `named` that the table has a header.
    """
    role = role_of(name)
    values = {raw: count for raw, count in counts.items() if not is_missing(raw) and not is_heading(raw, name)}
    total = sum(values.values())
    if not total:
        return 0

    def mostly(test: Callable[[str], object]) -> bool:
        return sum(count for raw, count in values.items() if test(raw)) >= 0.8 * total

    opinions = mostly(lambda raw: polarity_of(raw, loose=True) and not is_flag(raw))
    if role in ("count", "other", "reply", "question") and not opinions:
        return 0
    if re.search("(?i)emotion|감정", name) and role == "class":
        role = "label"
    kinds = len({clean(raw).casefold() for raw in values})
    plain = alone or not named
    if mostly(lambda raw: is_label_word(raw) and not number_of(raw) or raw.startswith("__label__")):
        content = 4.5
    elif mostly(lambda raw: number_of(raw) or is_label_word(raw)) and any(map(number_of, values)):
        content = _number_score(values, role, plain)
    elif kinds > limits.LABELS and role != "label" or not mostly(lambda raw: len(raw) <= limits.NAME_CHARS):
        content = 0
    elif mostly(lambda raw: polarity_of(raw, loose=True)):
        content = 3.0 if plain or not mostly(is_flag) else 1.0
    elif role == "label" or role == "class" and re.search("(?i)class|클래스", name):
        content = 2.0
    else:
        content = 0 if kinds == 1 or kinds > max(2, total / 2) else 3.0 if alone and (role or not named) else 0.5
    if not content:
        return 0
    prior = {"label": 4.0, "rating": 3.0, "class": 1.0}.get(role or "", 0.0)
    exact = is_known(name) or re.search("(?i)overall|total|전체|종합|총", name)
    derived = re.search("(?i)pred|예측|avg|average|mean|평균", name)
    score = content + prior + 0.75 * bool(prior and exact) - 3 * bool(derived) - 2.5 * (kinds == 1 and not alone)
    return max(0.1, score - (4 * (1 - total / counts.total()) if total < counts.total() / 2 and not alone else 0))


def _number_score(values: dict[str, int], role: str | None, plain: bool) -> float:
    tally: Counter[float] = Counter()
    marked = False
    for raw, count in values.items():
        if number := number_of(raw):
            tally[number.value] += count
            marked |= number.marked and (bool(number.top) or not raw.rstrip().endswith(("개", "%")))
    total, low, high = tally.total(), min(tally), max(tally)
    if sum(count for value, count in tally.items() if abs(value) <= 100) < 0.9 * total:
        return 0
    if marked and role != "rating":
        return 3.5
    whole = all(value.is_integer() for value in tally)
    if role in ("label", "rating"):
        return 2.0 if marked or whole or len(tally) <= 20 else 1.0
    serial = whole and len(tally) == total > 2 and (high - low == total - 1 and role != "class" or total > 10)
    like_counts = low == 0 and high > 2 and tally[0] == max(tally.values()) and tally[high] < tally[0] / 5
    if serial or like_counts or (high > 10 and any(value % 10 for value in tally)):
        return 0.5 if role == "class" and not serial else 0
    if len(tally) > 20:
        return 0.5
    familiar = set(tally) <= {-1, 0, 1} or (low > 0 and high in (5, 10, 100))
    if plain:
        return 3.75 if familiar else 3.0
    # Counts and quantities thin out towards their top. Ratings do not.
    like_stars = familiar and high > 1 and sum(tally[value] for value in tally if value > 0.6 * high) >= total / 4
    return 3.0 if like_stars and total >= 10 else 2.0 if familiar or role == "class" else 1.0
