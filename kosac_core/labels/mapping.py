"""From all the values of a label column to labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..messages import N_, KosacError, Message
from ..text import name_key
from .values import (
    FASTTEXT,
    NEG,
    NEU,
    POS,
    Number,
    clean,
    is_agreement,
    is_flag,
    is_heading,
    is_missing,
    level_of,
    number_of,
    polarity_of,
)

HEADER = N_("The row repeats the header")
NO_LABEL = N_("The label is empty")
MIDDLE = N_("The rating is in the middle of the scale")
UNUSED = N_("The label is not one of those in use")

_COMPLAINT = re.compile(
    "neg|bad|hate|toxic|spam|abus|complain|(dis|un)satisf|difficult|frustrat"
    "|악플|악성|혐오|욕설|불만|불편|불쾌|불친절|실망|스트레스|부정"
)
_PRAISE = re.compile("pos|긍|(?<!불)만족|(?<!dis)(?<!un)satisf")
_LOW_IS_GOOD = re.compile(
    r"낮을수록.{0,4}(좋|만족|긍정)|lowerisbetter|1점?(매우)?높[음다]|역코딩|역문항|reverse|(?<=[가-힣])1점?(매우)?(만족|좋)(?!도)"
)
_OPPOSITE: dict[str | None, str] = {POS: NEG, NEG: POS}


@dataclass(frozen=True)
class Labelling:
    """`mapping` takes a raw value to its label, or to None to leave the row out. `questions` need confirming.

    For a column of ratings, `ratings` has each value as a number up to `top`, on which higher is better.
    """

    mapping: dict[str, str | None] = field(default_factory=dict)
    questions: list[Message] = field(default_factory=list)
    ratings: dict[str, float] = field(default_factory=dict)
    top: float | None = None
    notes: list[Message] = field(default_factory=list)

    @property
    def is_rating(self) -> bool:
        return bool(self.ratings)

    def reason(self, raw: str, column: str = "") -> str:
        """Why a row with this value has no label."""
        if is_missing(raw):
            return NO_LABEL
        return HEADER if is_heading(raw, column) else MIDDLE if raw in self.ratings else UNUSED


def map_labels(
    counts: Mapping[str, int],
    column: str = "label",
    role: str | None = "label",
    *,
    neutral: bool = False,
    scale: int | None = None,
) -> Labelling:
    """Label each raw value, given how often each occurs. `role` is what the column's name suggests it holds."""
    if scale is not None and scale < 1:
        raise KosacError("The rating scale is the highest possible rating, such as 5, 10 or 100.")
    present = {raw: count for raw, count in counts.items() if not is_missing(raw) and not is_heading(raw, column)}
    numbers = _numbers(present)
    legend = _legend(column) or _legend(" ".join(raw for raw in numbers if not number_of(raw)))
    if not numbers or sum(present[raw] for raw in numbers) < 0.7 * sum(present.values()):
        found = Labelling(_map_names(present))
    elif not any(map(number_of, numbers)):  # answers in words say for themselves which end is good
        found = _map_ratings(numbers, present, column, neutral, 5, reverse=_is_complaint(column, present))
    elif legend and max(legend) <= 3 and all(number.value in legend for number in numbers.values()):
        found = Labelling({raw: legend[number.value] for raw, number in numbers.items()})
    elif not scale and max(legend, default=0) <= 3 and (codes := _map_codes(numbers, present, column, role)):
        found = codes
    else:
        stated_top = int(max(legend)) if legend and max(legend) >= max(n.value for n in numbers.values()) else None
        reverse = legend[max(legend)] == NEG if legend else _is_complaint(column, present)
        found = _map_ratings(numbers, present, column, neutral, scale or stated_top, reverse=reverse)
    if not legend and POS in found.mapping.values() and _is_complaint(column, present):
        found = _ask_direction(found, column)
    order = sorted(counts, key=lambda raw: (raw not in numbers, numbers[raw].value if raw in numbers else 0, raw))
    return replace(found, mapping={raw: found.mapping.get(raw) for raw in order})


def _numbers(counts: Mapping[str, int]) -> dict[str, Number]:
    """The values that are numbers, or the steps of a scale in words."""
    numbers = {raw: number for raw in counts if (number := number_of(raw))}
    levels = {raw: level for raw in counts if raw not in numbers and (level := level_of(raw))}
    if numbers:  # a survey may name only the ends: "1 (매우 불만족)", "2", "3"
        return numbers | {raw: Number(float(digits[0])) for raw in levels if (digits := re.search(r"\d+", raw))}
    graded = any(level in (1, 5) and not polarity_of(raw) for raw, level in levels.items())
    return {raw: Number(level) for raw, level in levels.items()} if graded else {}


def _legend(text: str) -> dict[float, str]:
    """What numbers stand for, according to `만족도(1=매우만족 5=매우불만족)` or `bad: 0, good: 1`."""
    parts = re.split(r"(\d+)\s*점?", unicodedata.normalize("NFKC", text[:1000]))
    number_first = [re.split(r"[,/~;]", part.lstrip("=:)(.- "))[0].partition(")")[0] for part in parts[2::2]]
    word_first = [re.split(r"[,/~;(\[]", part.rstrip("=:( "))[-1] for part in parts[:-1:2]]
    for words in number_first, word_first:
        pairs = zip(parts[1::2], words, strict=True)
        legend = {
            float(n): label for n, word in pairs if not is_flag(word) and (label := polarity_of(word, loose=True))
        }
        agrees_with_complaint = any(map(is_agreement, words)) and _COMPLAINT.search(parts[0].lower())
        if {POS, NEG} <= set(legend.values()) and not agrees_with_complaint:
            return legend
    return {}


def _is_complaint(column: str, counts: Mapping[str, int]) -> bool:
    """Whether the column's name makes more of it worse, in values that say only how much."""
    name = name_key(column)
    said_so = _LOW_IS_GOOD.search(name) and "0" not in counts
    if not said_so and (not _COMPLAINT.search(name) or _PRAISE.search(name)):
        return False
    return not any(
        polarity_of(raw, loose=True) in _OPPOSITE and not (is_flag(raw) or is_agreement(raw)) for raw in counts
    )


def _ask_direction(found: Labelling, column: str) -> Labelling:
    if found.is_rating:
        question = Message(
            "In the column {column}, a high rating may mean negative. Confirm which ratings are POS and which are NEG.",
            column=column,
        )
        return replace(found, questions=[*found.questions, question], notes=[])
    question = Message(
        "In the column {column}, 1 or yes may mean negative. Confirm which value is POS and which is NEG.",
        column=column,
    )
    return Labelling({raw: _OPPOSITE.get(label, label) for raw, label in found.mapping.items()}, [question])


def _map_names(counts: Mapping[str, int]) -> dict[str, str | None]:
    polar = sum(count for raw, count in counts.items() if polarity_of(raw, loose=True))
    loose = polar >= 0.9 * sum(counts.values())
    spellings: dict[str, str] = {}
    mapping: dict[str, str | None] = {}
    for raw, _ in Counter(counts).most_common():
        name = spellings.setdefault(clean(raw).casefold(), clean(raw))
        mapping[raw] = polarity_of(raw, loose=loose) or name
    if {POS, NEG} & set(mapping.values()) and NEU not in mapping.values():
        mapping |= {raw: label for raw, name in mapping.items() if (label := {"1": POS, "0": NEG}.get(name or ""))}
    return mapping


def _tally(numbers: dict[str, Number], counts: Mapping[str, int]) -> Counter[float]:
    tally: Counter[float] = Counter()
    for raw, number in numbers.items():
        tally[number.value] += counts[raw]
    return tally


def _outliers_allowed(tally: Counter[float], share: float) -> float:
    """How many rows may hold a total or a typing error."""
    return max(tally.total() >= 8, share * tally.total())


def _map_codes(
    numbers: dict[str, Number], counts: Mapping[str, int], column: str, role: str | None
) -> Labelling | None:
    """Numbers that stand for polarities or classes. None if they are ratings."""
    if any(number.marked for number in numbers.values()):
        return None
    tally = _tally(numbers, counts)
    words = {raw: polarity_of(raw) for raw in counts if raw not in numbers}
    others = set(tally) - {-1, 0, 1}
    are_outliers = sum(tally[value] for value in others) <= _outliers_allowed(tally, 0.001) and not {-2, 2} & others
    if not others or (min(tally) <= 0 and are_outliers):
        names = {-1.0: NEG, 0.0: NEU if -1 in tally else NEG, 1.0: POS}
        rare = set(tally) >= set(names) and tally[-1] < 0.02 * tally.total()
        question = Message(
            "In the column {column}, the rare value -1 may mean negative or unlabelled. "
            "Confirm the labels for -1, 0 and 1.",
            column=column,
        )
        return Labelling(words | {raw: names.get(n.value) for raw, n in numbers.items()}, [question] if rare else [])
    if _are_classes(set(tally), role) or any(raw.lstrip().startswith(FASTTEXT) for raw in numbers):
        return Labelling(words | {raw: f"{number.value:.12g}" for raw, number in numbers.items()})
    return None


def _are_classes(values: set[float], role: str | None) -> bool:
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
    """The lowest and highest rating, leaving aside a rare -1, 99 or typing error outside the usual scale."""
    for top in (5, 10, 100):
        inside = [value for value in tally if 0 <= value <= top]
        near = any(top < value <= 2 * top for value in tally)
        if not near and sum(tally[value] for value in inside) >= tally.total() - _outliers_allowed(tally, 0.05):
            return min(inside), max(inside)
    return min(tally), max(tally)


def _map_ratings(
    numbers: dict[str, Number],
    counts: Mapping[str, int],
    column: str,
    neutral: bool,
    scale: int | None,
    *,
    reverse: bool,
) -> Labelling:
    tally = _tally(numbers, counts)
    low, high = _range(tally)
    middle = NEU if neutral else None
    notes = [Message("In the column {column}, low ratings are read as POS.", column=column)] if reverse else []
    if low < 0 and scale is None:
        signed = {raw: -number.value if reverse else number.value for raw, number in numbers.items()}
        signs = {raw: POS if value > 0 else NEG if value < 0 else middle for raw, value in signed.items()}
        return Labelling(signs, [], signed, max(-low, high), notes)

    shares = high <= 1 and not all(float(value).is_integer() for value in tally)
    stated = [number.top for number in numbers.values() if number.top]
    top = scale or min(stated, default=1 if shares else 5 if high <= 5 else 10 if high <= 10 else 100)
    bottom = 1 if low >= 1 and top <= 10 else 0
    rescaled = {raw: n.value * top / (scale or n.top or top) for raw, n in numbers.items()}
    ratings = {raw: top + bottom - value if reverse else value for raw, value in rescaled.items() if 0 <= value <= top}
    positive = {1: 0.6, 10: 9}.get(top, top * 4 / 5)
    mapping = {raw: NEG if n <= top * 2 / 5 else POS if n >= positive else middle for raw, n in ratings.items()}

    upper = sum(count for value, count in tally.items() if value > top / 2)
    fills_scale = 0.7 * top < high <= top and (top <= 5 or upper > _outliers_allowed(tally, 0.05))
    clear = scale or len(stated) == len(numbers) or fills_scale or any(re.search("[★⭐☆]", raw) for raw in numbers)
    question = Message(
        "The ratings in {column} run from {low:g} to {high:g}. Are they out of {top}? Confirm or set the scale.",
        column=column,
        low=low,
        high=high,
        top=top,
    )
    return Labelling(mapping, [] if clear else [question], ratings, top, notes)
