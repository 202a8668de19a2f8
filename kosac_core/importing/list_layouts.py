"""What the columns of a lexicon file mean: counts, a column per label, scores, labels, or only the file's name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from ..formats.sheets import unguard
from ..labels import NEG, NEU, POS, map_labels, typed_label
from ..labels.values import is_flag, is_label_word, label_in_name, polarity_of
from ..lexicon.settings import TAG_NAMES
from ..messages import KosacError, Message
from ..reading import Table
from ..reading.layout import find_column, listed
from ..reading.names import role_of
from .word_lists import (
    LABEL_WEIGHT,
    NO_LABEL,
    NOT_A_SCORE,
    OTHER_CATEGORY,
    WordList,
    choose_categories,
    clean_cells,
    from_counts,
    from_labels,
    from_scores,
    numbers_in,
    sample_of,
    share_of,
)

_DERIVED = {"ngram", "freq", "max.value", "max.prop", "weight", "reading", "score", "found", "rank", "exported"}
_PART_OF_SPEECH = re.compile(
    rf"(?i)adj(ective)?|adv(erb)?|noun|verb|anypos|[anrv]|jj[rs]?|nns?|rb|vb[a-z]?|.{{1,3}}사|어근|{'|'.join(TAG_NAMES)}"
)
_SPREAD = re.compile(r"(?i)std|\bsd\b|deviation|variance|편차|rank|순위")
_STRENGTH = re.compile("(?i)strength|intensity|weight|강도|가중치")


def _word_column(frame: pd.DataFrame, numbers: pd.DataFrame) -> str | None:
    def rank(name: str) -> tuple[bool, ...]:
        is_other = max(share_of(frame[name], is_label_word), share_of(frame[name], _PART_OF_SPEECH.fullmatch)) > 0.8
        varied = frame[name].nunique() > len(frame) / 20
        return name not in numbers, name.lower() in ("entry", "ngram"), role_of(name) == "entry", not is_other, varied

    best = max(frame.columns, key=rank, default=None)
    if best is None or role_of(best) == "entry" or frame.shape[1] == 1:
        return best
    return None if best in numbers or share_of(frame[best], _PART_OF_SPEECH.fullmatch) == 1 else best


def _has_scores(numbers: pd.DataFrame) -> bool:
    """Whether a column is named as a score, and has negative ones."""
    named = [name for name in numbers if role_of(name) in ("rating", "label") and not label_in_name(name)]
    return bool((numbers[named] < 0).any(axis=None))


def _count_table(table: Table, frame: pd.DataFrame, numbers: pd.DataFrame, words: str) -> WordList | None:
    """kosac-lexicon's layout and ours: `ngram` or `entry`, then a count per label."""
    after = frame.columns[frame.columns.get_loc(words) + 1 :]
    derived = _DERIVED if "max.prop" in frame else ()
    columns = [name for name in numbers if (name in after or polarity_of(name)) and name not in derived]
    if words.lower() not in ("ngram", "entry") or len(columns) < 2 or _has_scores(numbers[columns]):
        return None
    counts = numbers[columns]
    if derived and "freq" in numbers and "weight" not in frame and (counts.sum(axis=1) < 1.1).all():
        counts = counts.mul(numbers["freq"].clip(lower=1), axis=0).round()  # KOSAC's 2016 layout has shares
    headings = unguard(pd.Series([table.headings.get(name, name) for name in columns], dtype="str"))
    labels = [heading.strip().removesuffix(" (label)") for heading in headings]
    polar = [label if label == "NEUT" else typed_label(label) for label in labels]  # NEUT is KOSAC's own
    labels = polar if {POS, NEG} <= set(polar) and len(set(polar)) == len(polar) else labels
    return from_counts(frame[words], frame[columns], counts.set_axis(labels, axis=1))


def _words_under_labels(frame: pd.DataFrame, words: str, wanted: Sequence[str] | None) -> WordList | None:
    """`긍정,부정`, with the words listed below each."""
    named = {name: label_in_name(name) or name for name in frame if label_in_name(name) or is_label_word(name)}
    if words not in named or len(set(named.values())) < 2:
        return None
    choices = choose_categories(named.values(), wanted, named.values())
    cells = frame[[name for name in named if named[name] in choices.chosen_categories]].stack()
    cells = cells[cells != ""].reset_index(level=1, name="word")
    return replace(from_labels(cells["word"], cells["level_1"].map(named)), choices=choices)


def _column_per_label(
    frame: pd.DataFrame, numbers: pd.DataFrame, words: str, wanted: Sequence[str] | None
) -> WordList | None:
    """`word,negative,positive`, with counts, shares, 0 and 1, or a mark such as O."""
    columns: dict[str, str] = {}
    for name in frame.columns.drop(words):
        is_marks = frame[name].nunique() <= 2 and not share_of(frame[name], _PART_OF_SPEECH.fullmatch) > 0.8
        is_category = label_in_name(name) or is_label_word(name) or name in numbers and numbers[name].isin([0, 1]).all()
        if is_category and (name in numbers or is_marks):
            columns.setdefault(label_in_name(name) or name, name)
    polar = [label for label in columns if label in (POS, NEG, NEU)]
    if _has_scores(numbers) or not ({POS, NEG} <= set(polar) or sum(map(is_label_word, columns)) > 1 and not polar):
        return None
    choices = choose_categories(columns, wanted, polar or columns)
    cells = pd.DataFrame({label: frame[columns[label]] for label in sorted(choices.chosen_categories)})
    values = cells.apply(lambda column: numbers.get(columns[column.name], _marks(column))).mask(cells == "", 0)
    if values.max(axis=None) > 1 and (values.fillna(0) % 1 == 0).all(axis=None):
        found = from_counts(frame[words], cells, values)
        return replace(found, reasons=np.where(values.any(axis=1), found.reasons, NO_LABEL), choices=choices)
    reasons = np.select([values.isna().any(axis=1), ~values.any(axis=1)], [NOT_A_SCORE, NO_LABEL], "")
    return WordList(frame[words], LABEL_WEIGHT * values.abs(), reasons, choices=choices)


def _marks(cells: pd.Series) -> pd.Series:
    """1 for a mark. An X is one unless the column also has another, such as O."""
    kinds = set(cells) - {""}
    return cells.isin([kind for kind in kinds if len(kinds) == 1 or polarity_of(kind, loose=True) != NEG]).astype(float)


def _polar_columns(frame: pd.DataFrame, numbers: pd.DataFrame) -> list[str]:
    """The columns that tell positive from negative, likeliest first, without those that agree with the first."""
    sides = {name: np.sign(numbers[name]) for name in numbers if name in frame and numbers[name].min() < 0}
    for name in frame.columns.drop(numbers.columns, errors="ignore"):
        labels = frame[name].map(map_labels(frame[name].value_counts().head(100).to_dict(), name).mapping)
        if labels.isin([POS, NEG]).mean() > 0.1 and (role_of(name) or not share_of(frame[name], is_flag) > 0.5):
            sides[name] = labels.map({POS: 1, NEG: -1})
    if not sides:
        flags = [name for name in numbers if name in frame and set(numbers[name].dropna()) == {0, 1}]
        return [] if any(share_of(cells, is_label_word) > 0.3 for _, cells in frame.items()) else flags
    best, *others = sorted(sides, key=lambda name: (name not in numbers, role_of(name) not in ("rating", "label")))
    return [best, *(name for name in others if (sides[name] * sides[best] < 0).mean() > 0.02)]


def _class_columns(frame: pd.DataFrame, numbers: pd.DataFrame) -> list[str]:
    """The other columns that could say what the words mean."""
    emotions = [name for name in frame if share_of(frame[name], is_label_word) > 0.3]
    named = [name for name in frame if role_of(name) in ("label", "rating", "class")]
    return emotions or named or [name for name in frame if name not in numbers] or list(frame)[:1]


def _strengths(numbers: pd.DataFrame) -> pd.Series | float:
    """The weights in a column of unsigned scores, or of NRC's 0 and 1, that stands beside the labels."""
    for name, values in numbers.abs().items():
        if role_of(name) in ("count", "other") or _SPREAD.search(name):
            continue
        if values.max() <= 1:
            return LABEL_WEIGHT * values.fillna(1)
        if role_of(name) == "rating" or _STRENGTH.search(name):
            return values.fillna(LABEL_WEIGHT)
    return LABEL_WEIGHT


def _label_column(words: pd.Series, cells: pd.Series, numbers: pd.DataFrame, wanted: Sequence[str] | None) -> WordList:
    column = str(cells.name)
    if column in numbers and numbers[column].min() < 0:
        return from_scores(words, cells)
    if column in numbers and set(numbers[column].dropna()) != {0, 1}:
        raise KosacError(
            "No score is below zero, so it is unclear which words are negative. Give those negative scores."
        )
    labelling = map_labels(cells.value_counts().head(1000).to_dict(), column, neutral=True)
    labels = cells.map(labelling.mapping)
    available, polar = sorted(set(labels.dropna())), labels.isin([POS, NEG, NEU])
    # A long list, as NRC's is, has a line for each of a word's categories, of which two are its polarity.
    is_long = {POS, NEG} <= set(available) and words[labels.notna() & ~polar].isin(words[polar]).any()
    choices = choose_categories(available, wanted, sorted(set(labels[polar])) if is_long else available)
    chosen = labels.isin(choices.chosen_categories)
    strengths = pd.Series(LABEL_WEIGHT if column in numbers else _strengths(numbers), words.index)
    found = from_labels(words, labels.where(chosen), strengths.mask((labels == NEU) & (not is_long), LABEL_WEIGHT))
    reasons = np.where(labels.notna() & ~chosen, OTHER_CATEGORY, found.reasons)
    return replace(found, reasons=reasons, choices=replace(choices, questions=labelling.questions))


def _one_label(frame: pd.DataFrame, numbers: pd.DataFrame, words: str, label: str) -> WordList:
    """A list that is named after its label. Without a header, a line may hold several words."""
    if numbers.empty and all(name.isdecimal() for name in frame):
        listed_words = frame.stack().droplevel(1).str.split(r"(?<=\w\w),\s*|(?<=[가-힣]),\s*").explode().astype("str")
        listed_words = listed_words[listed_words != ""]
        return from_labels(listed_words, pd.Series(label, listed_words.index))
    return from_labels(frame[words], pd.Series(label, frame.index), _strengths(numbers))


def _no_list(name: str) -> KosacError:
    return KosacError(
        "{name} needs a column of words and at least one of counts, scores or labels. "
        "For a plain list of words, put its label in its name, as in positive.txt or 부정.txt.",
        name=name,
    )


def read_word_list(
    table: Table,
    name: str,
    *,
    alone: bool = True,
    word_column: str | None = None,
    label_column: str | None = None,
    categories: Sequence[str] | None = None,
) -> WordList:
    """`name` is the file's or sheet's. Unless the list is `alone`, any name can be its label."""
    frame = clean_cells(table)
    numeric = [column for column, cells in frame.items() if numbers_in(sample_of(cells)).notna().mean() >= 0.5]
    numbers = pd.DataFrame({column: numbers_in(frame[column]) for column in numeric}, frame.index)
    words = find_column(Table(frame), word_column) if word_column else _word_column(frame, numbers)
    if words is None:
        raise _no_list(name)
    numbers = numbers.drop(columns=words, errors="ignore")
    tags = [column for column in frame.columns.drop(words) if share_of(frame[column], _PART_OF_SPEECH.fullmatch) > 0.8]
    unrelated = [column for column in numbers if role_of(column) in ("count", "other") or _SPREAD.search(column)]
    others = frame.drop(columns=[words, *tags, *unrelated])
    own_label = label_in_name(name) or (None if alone else PurePath(name).stem)

    columns = [find_column(Table(frame), label_column)] if label_column else []
    found = None
    if not label_column:
        found = (
            _count_table(table, frame, numbers, words)
            or _words_under_labels(frame.drop(columns=numeric), words, categories)
            or _column_per_label(frame, numbers, words, categories)
        )
    if found is None:
        columns = columns or _polar_columns(others, numbers) or ([] if own_label else _class_columns(others, numbers))
        if columns:
            found = _label_column(frame[words], frame[columns[0]], numbers, categories)
        elif own_label:
            found = _one_label(frame.drop(columns=tags), numbers, words, own_label)
        else:
            raise _no_list(name)
    question = Message("Which column holds the labels? Choose the label column: {columns}.", columns=listed(columns))
    questions = found.choices.questions + ([question] if len(columns) > 1 else [])
    choices = replace(found.choices, columns=list(frame), word_column=words, label_column=next(iter(columns), None))
    return replace(found, choices=replace(choices, questions=questions))
