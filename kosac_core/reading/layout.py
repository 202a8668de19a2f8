"""Which column holds the texts, which the labels, and what each label value means."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .. import limits
from ..labels import Labelling, map_labels
from ..messages import KosacError, Message
from ..text import guess_language
from .columns import PROSE, SURE, WORDS, label_score, prose_score, text_score
from .names import match_name, role_of
from .table import Table, filled

CLOSE = 0.5


@dataclass(frozen=True, kw_only=True)
class Layout(Labelling):
    """The two columns, with the labels for the values of the second."""

    text_column: str
    label_column: str | None = None


def listed(names: list[str], most: int = 20) -> str:
    return ", ".join(name[:60] for name in names[:most]) + (", …" if len(names) > most else "")


def find_column(table: Table, wanted: str) -> str:
    names = list(table.frame.columns)
    if found := match_name(str(wanted), names):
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


def _leaders(frame: pd.DataFrame, scores: dict[str, float], rivals: Iterable[str] = ()) -> list[str]:
    """The best column, then the rivals and those that score nearly as well, unless they only repeat it."""
    best, *others = sorted(scores, key=lambda name: -scores[name])
    close = [name for name in others if name in rivals or scores[name] >= scores[best] - CLOSE]
    return [best, *(name for name in close if not frame[name].equals(frame[best]))]


def _is_free_text(name: str, sample: list[str], prose: float) -> bool:
    varied = len(set(filled(sample))) > max(2, len(sample) / 10)
    return varied and prose >= 2 * PROSE and role_of(name) in ("text", "answer", None)


def _guess_text(table: Table, taken: str | None, language: str | None) -> tuple[str, list[Message]]:
    sample = _sample(table.frame, max(30, min(300, 6000 // table.frame.shape[1])))
    cells = {name: sample[name].tolist() for name in sample.columns if name != taken}
    if not cells:
        raise KosacError("The texts and the labels must be in different columns.")
    scores = {name: text_score(name, cells[name]) for name in cells}
    prose = {name: prose_score(cells[name]) for name in cells}
    has_review = any(role_of(name) == "text" and prose[name] >= PROSE for name in cells)
    replies = [name for name in cells if role_of(name) == "answer" and has_review]  # then an answer is the seller's
    scores |= {name: scores[name] - 5 for name in replies}
    free_text = [name for name in cells if name not in replies and _is_free_text(name, cells[name], prose[name])]
    best = _leaders(table.frame, scores, free_text)
    if len(best) > 1 and language:
        best = [name for name in best if guess_language(cells[name]) == language] or best
    rivals = [name for name in scores if name != best[0] and (scores[name] > WORDS or role_of(name) == "text")]
    sure = scores[best[0]] >= PROSE or (scores[best[0]] > WORDS and not rivals) or len(scores) == 1
    if len(best) == 1 and (sure or role_of(best[0]) in ("text", "entry", "answer")):
        return best[0], []
    choices = listed(best if len(best) > 1 else list(scores))
    return best[0], [Message("Which column holds the texts? Choose the text column: {columns}.", columns=choices)]


def _label_scores(table: Table, text_column: str) -> dict[str, float]:
    """The score of each column that could hold the labels, best first."""
    sample = _sample(table.frame, max(100, min(2000, 20_000 // table.frame.shape[1])))
    counts: dict[str, Counter[str]] = {}
    for name in sample.columns.drop(text_column):
        cells = table.frame[name] if role_of(name) in ("label", "rating") else sample[name]
        counts[name] = Counter(cells.str[:100].value_counts().head(2000).to_dict())

    def score(names: Iterable[str], alone: bool) -> dict[str, float]:
        scores = {name: label_score(name, counts[name], alone=alone, named=table.has_header) for name in names}
        return {name: scores[name] for name in sorted(scores, key=lambda name: -scores[name]) if scores[name]}

    scores = score(counts, False)
    if len(scores) == 1 and (len(counts) <= 2 or role_of(next(iter(scores))) in ("label", "rating")):
        return score(scores, True)
    return scores


def _guess_label(table: Table, text_column: str) -> tuple[str | None, list[Message]]:
    if not (scores := _label_scores(table, text_column)):
        return None, []
    best, sample = _leaders(table.frame, scores), _sample(table.frame, 2000)
    same_classes = all(sample[name].nunique() == len(sample[best].drop_duplicates()) for name in best)
    if scores[best[0]] >= SURE and same_classes:
        return best[0], []
    choices = listed(list(scores))
    return best[0], [Message("Which column holds the labels? Choose the label column: {columns}.", columns=choices)]


def count_values(pieces: Iterable[pd.Series]) -> Counter[str]:
    """How often each value of a label column occurs."""
    counts: Counter[str] = Counter()
    for cells in pieces:
        counts.update(cells.value_counts().head(limits.MAX_VALUES + 1).to_dict())
        if len(counts) > limits.MAX_VALUES:
            raise KosacError(
                "The column {column} has too many different values to hold labels. Choose another label column.",
                column=str(cells.name),
            )
    return counts


def guess_columns(
    table: Table,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    labelled: bool = True,
    language: str | None = None,
) -> Layout:
    """The columns alone. `language` decides between a Korean and an English column of texts."""
    label = find_column(table, label_column) if label_column and labelled else None
    text, questions = (find_column(table, text_column), []) if text_column else _guess_text(table, label, language)
    if text == label:
        raise KosacError("The texts and the labels must be in different columns.")
    if labelled and label is None:
        label, doubts = _guess_label(table, text)
        questions += doubts
    return Layout(text_column=text, label_column=label, questions=questions)


def with_labels(table: Table, layout: Layout, counts: Counter[str], *, neutral: bool, scale: int | None) -> Layout:
    column = layout.label_column or ""
    found = map_labels(counts, column, role_of(column), neutral=neutral, scale=scale)
    questions = layout.questions + found.questions
    if table.mixed_scales and found.is_rating and scale is None:
        questions.append(
            Message("The files seem to use different rating scales. Read them separately, or set the scale they share.")
        )
    return replace(replace(layout, **vars(found)), questions=questions)


def guess_layout(
    table: Table,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    neutral: bool = False,
    scale: int | None = None,
    labelled: bool = True,
    language: str | None = None,
) -> Layout:
    """Guess whatever is not given. `neutral` keeps the middle of a rating as NEU, and `scale` is its top."""
    layout = guess_columns(table, text_column, label_column, labelled=labelled, language=language)
    if layout.label_column is None:
        return layout
    return with_labels(table, layout, count_values([table.frame[layout.label_column]]), neutral=neutral, scale=scale)


def read_ratings(table: Table, text_column: str, column: str | None = None) -> pd.Series | None:
    """The table's ratings as numbers on which higher is better, with the top of their scale in `attrs["top"]`."""
    scores = {find_column(table, column): SURE} if column else _label_scores(table, text_column)
    for name in [name for name, score in scores.items() if score >= SURE]:
        counts = table.frame[name].value_counts().head(limits.MAX_VALUES).to_dict()
        found = map_labels(counts, name, "rating" if column else role_of(name))
        if found.is_rating:
            ratings = table.frame[name].map(found.ratings).astype(float)
            ratings.attrs["top"] = found.top
            return ratings
    return None
