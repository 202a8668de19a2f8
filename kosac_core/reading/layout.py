"""Which column holds the texts, which the labels, and what each label value means."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..messages import KosacError, Message
from .columns import PROSE, SURE, WORDS, label_score, text_score
from .labels import map_labels
from .names import match_name, role_of
from .table import Table

CLOSE = 0.5
MAX_VALUES = 50_000


@dataclass(frozen=True)
class Layout:
    """`mapping` takes a raw cell to its label, or to None to leave the row out. `questions` need confirming."""

    text_column: str
    label_column: str | None = None
    mapping: dict[str, str | None] = field(default_factory=dict)
    questions: list[Message] = field(default_factory=list)
    is_rating: bool = False


def listed(names: list[str], most: int = 20) -> str:
    return ", ".join(name[:60] for name in names[:most]) + (", …" if len(names) > most else "")


def _find(table: Table, wanted: str) -> str:
    names = list(table.frame.columns)
    if found := match_name(wanted, names):
        return found
    raise KosacError(
        "There is no column {column}. Choose one of these, by name or number: {columns}.",
        column=wanted,
        columns=listed(names),
    )


def _sample(frame: pd.DataFrame, size: int) -> pd.DataFrame:
    """Rows from all over the table, since files are often sorted."""
    if len(frame) <= size:
        return frame
    return frame.take(np.sort(np.random.default_rng(0).choice(len(frame), size, replace=False)))


def _leaders(scores: dict[str, float]) -> list[str]:
    ranked = sorted(scores, key=lambda name: -scores[name])
    return [name for name in ranked if scores[name] >= scores[ranked[0]] - CLOSE]


def _distinct(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Drop the columns that only repeat the first."""
    return names[:1] + [name for name in names[1:] if not frame[name].equals(frame[names[0]])]


def _guess_text(table: Table, taken: str | None) -> tuple[str, list[Message]]:
    frame = table.frame
    sample = _sample(frame, max(30, min(300, 6000 // frame.shape[1])))
    scores = {name: text_score(name, sample[name].tolist()) for name in frame.columns if name != taken}
    if not scores:
        raise KosacError("The texts and the labels must be in different columns.")
    best = _distinct(frame, _leaders(scores))
    rivals = [name for name in scores if name != best[0] and (scores[name] > WORDS or role_of(name) == "text")]
    sure = scores[best[0]] >= PROSE or (scores[best[0]] > WORDS and not rivals) or len(scores) == 1
    if len(best) == 1 and (sure or role_of(best[0]) in ("text", "entry")):
        return best[0], []
    choices = best if len(best) > 1 else list(scores)
    return best[0], [
        Message("Which column holds the texts? Choose the text column: {columns}.", columns=listed(choices))
    ]


def _guess_label(table: Table, text_column: str) -> tuple[str | None, list[Message]]:
    frame = table.frame
    sample = _sample(frame, max(100, min(2000, 20_000 // frame.shape[1])))
    counts: dict[str, Counter[str]] = {}
    for name in frame.columns.drop(text_column):
        cells = frame[name] if role_of(name) in ("label", "rating") else sample[name]
        counts[name] = Counter()
        for raw, count in cells.value_counts().head(2000).items():
            counts[name][str(raw)[:100]] += count

    def score(names: list[str], alone: bool) -> dict[str, float]:
        scores = {name: label_score(name, counts[name], alone=alone, named=table.has_header) for name in names}
        return {name: value for name, value in scores.items() if value}

    scores = score(list(counts), False)
    if not scores:
        return None, []
    if len(scores) == 1 and (len(counts) <= 2 or role_of(next(iter(scores))) in ("label", "rating")):
        scores = score(list(scores), True)
    best = _distinct(frame, _leaders(scores))
    if scores[best[0]] >= SURE and (len(best) == 1 or _agree(sample, best)):
        return best[0], []
    choices = listed(sorted(scores, key=lambda name: -scores[name]))
    return best[0], [Message("Which column holds the labels? Choose the label column: {columns}.", columns=choices)]


def _agree(sample: pd.DataFrame, names: list[str]) -> bool:
    """Whether the columns sort the rows into the same classes, as a label and its code do."""
    return all(sample[name].nunique() == len(sample[names].drop_duplicates()) for name in names)


def count_values(cells: pd.Series) -> Counter[str]:
    counts = cells.value_counts()
    check_values(str(cells.name), len(counts))
    return Counter(dict(zip(counts.index.tolist(), counts.tolist(), strict=True)))


def check_values(column: str, count: int) -> None:
    if count > MAX_VALUES:
        raise KosacError(
            "The column {column} has too many different values to hold labels. Choose another label column.",
            column=column,
        )


def guess_columns(table: Table, text_column: str | None, label_column: str | None, *, labelled: bool = True) -> Layout:
    label = _find(table, label_column) if label_column and labelled else None
    text, questions = (_find(table, text_column), []) if text_column else _guess_text(table, label)
    if text == label:
        raise KosacError("The texts and the labels must be in different columns.")
    if labelled and label is None:
        label, doubts = _guess_label(table, text)
        questions += doubts
    return Layout(text, label, {}, questions)


def with_labels(table: Table, layout: Layout, counts: Counter[str], *, neutral: bool, scale: int | None) -> Layout:
    found = map_labels(counts, layout.label_column or "", neutral=neutral, scale=scale)
    questions = layout.questions + found.questions
    if table.mixed_scales and found.is_rating and scale is None:
        questions.append(
            Message("The files seem to use different rating scales. Read them separately, or set the scale they share.")
        )
    return Layout(layout.text_column, layout.label_column, found.mapping, questions, found.is_rating)


def guess_layout(
    table: Table,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    neutral: bool = False,
    scale: int | None = None,
    labelled: bool = True,
) -> Layout:
    """Guess whatever is not given. `neutral` keeps the middle of a rating as NEU, and `scale` is its top."""
    layout = guess_columns(table, text_column, label_column, labelled=labelled)
    if layout.label_column is None:
        return layout
    return with_labels(table, layout, count_values(table.frame[layout.label_column]), neutral=neutral, scale=scale)
