"""The lines of a lexicon file in one shape, whatever its layout: a word, and a count or weight for each label."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .. import limits
from ..formats.sheets import unguard
from ..labels import NEG, POS, typed_label
from ..labels.values import number_of
from ..messages import N_, KosacError, Message
from ..reading import Table
from ..reading.layout import listed

LABEL_WEIGHT = 2.0
"""What a word with a label and no score adds to that label."""
NOT_A_COUNT = N_("a count is not a whole number of 0 or more")
NOT_A_SCORE = N_("the score is not a number")
NO_LABEL = N_("it has no label")
OTHER_CATEGORY = N_("its category is not among those chosen")

_TOTAL = re.compile("(?i)(grand )?total|sum|합계|총계|총합|계")
_WORD_AND_SCORE = r"^(.+?) +([+-]?\d+(?:\.\d+)?)$"


@dataclass(frozen=True)
class Choices:
    """How a list was read, and what else could be chosen. `label_column` is None where no one column holds labels."""

    columns: list[str] = field(default_factory=list)
    word_column: str | None = None
    label_column: str | None = None
    categories: list[str] = field(default_factory=list)
    chosen_categories: list[str] = field(default_factory=list)
    questions: list[Message] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class WordList:
    """Per word, indexed by its row in the file: a count or weight under each label, and any reason not to use it.

    A weight is NaN under the labels that the line says nothing about.
    """

    words: pd.Series
    values: pd.DataFrame
    reasons: np.ndarray
    counted: bool = False
    choices: Choices = Choices()


def numbers_in(cells: pd.Series) -> pd.Series:
    """The cells as the reader takes numbers, and also an accountant's (2.5). NaN for the others."""
    codes, distinct = pd.factorize(cells)
    written = pd.Series(distinct).str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    numbers = pd.to_numeric(written, errors="coerce").astype(float)
    odd = numbers.isna() & written.str.contains("[0-9０-９]")
    numbers[odd] = [number.value if (number := number_of(cell)) else np.nan for cell in written[odd]]
    return pd.Series(numbers.where(numbers.abs() < 1e15).to_numpy()[codes], cells.index)


def sample_of(cells: pd.Series) -> pd.Series:
    filled = cells[cells != ""]
    return filled.iloc[:: 1 + len(filled) // 300]


def share_of(cells: pd.Series, test: Callable[[str], object]) -> float:
    sample = sample_of(cells)
    return sum(bool(test(cell)) for cell in sample) / max(1, len(sample))


def _is_total(frame: pd.DataFrame) -> bool:
    """Whether the last row adds up the others."""
    if not any(map(_TOTAL.fullmatch, frame.iloc[-1])):
        return False
    numbers = frame.apply(numbers_in)
    return bool(np.isclose(numbers[:-1].sum(), numbers.iloc[-1]).any())


def clean_cells(table: Table) -> pd.DataFrame:
    """The columns that hold anything, stripped and without the formula guard, indexed by row from 1."""
    frame = table.frame.apply(lambda cells: unguard(cells).str.strip())
    frame = frame.set_axis(range(1, len(frame) + 1)).loc[:, (frame != "").any().to_numpy()]
    if len(frame) > 2 and _is_total(frame):
        frame = frame[:-1]
    if frame.shape[1] == 1 and share_of(frame.iloc[:, 0], re.compile(_WORD_AND_SCORE).match) > 0.8:
        parts = frame.iloc[:, 0].str.extract(_WORD_AND_SCORE)
        return pd.DataFrame({"1": parts[0].fillna(frame.iloc[:, 0]), "2": parts[1].fillna("")})
    return frame


def choose_categories(available: Iterable[str], wanted: Sequence[str] | None, default: Iterable[str]) -> Choices:
    by_name = {name.casefold(): name for name in available}
    typed = [typed_label(name).casefold() for name in wanted or ()]
    if not set(typed) <= set(by_name):
        raise KosacError("The list's categories are: {categories}.", categories=listed(list(by_name.values())))
    chosen = [by_name[name] for name in typed] or list(dict.fromkeys(default))
    return Choices(categories=list(by_name.values()), chosen_categories=chosen)


def from_counts(words: pd.Series, cells: pd.DataFrame, counts: pd.DataFrame) -> WordList:
    if not counts.columns.is_unique or counts.shape[1] > limits.LABELS:
        raise KosacError("A lexicon needs 2 to {limit} count columns with different names.", limit=limits.LABELS)
    counts = counts.mask((cells == "").to_numpy(), 0)
    whole = ((counts >= 0) & (counts % 1 == 0)).all(axis=1) & (cells != "").any(axis=1)
    return WordList(words, counts, np.where(whole, "", NOT_A_COUNT), counted=True)


def from_labels(words: pd.Series, labels: pd.Series, weights: pd.Series | float = LABEL_WEIGHT) -> WordList:
    names = sorted(set(labels.dropna()))
    if len(names) > limits.LABELS:
        raise KosacError(
            "The list has more than {limit} labels. Choose the column that holds scores or labels.", limit=limits.LABELS
        )
    values = pd.DataFrame({name: np.where(labels == name, weights, np.nan) for name in names}, words.index)
    return WordList(words, values, np.where(values.sum(axis=1) > 0, "", NO_LABEL))


def from_scores(words: pd.Series, cells: pd.Series) -> WordList:
    run_on = words[cells == ""].str.extract(_WORD_AND_SCORE).reindex(words.index)  # a space where the tab should be
    scores = numbers_in(run_on[1].fillna(cells))
    values = pd.DataFrame({NEG: 0.0, POS: scores})
    return WordList(run_on[0].fillna(words), values, np.where(scores.isna(), NOT_A_SCORE, ""))
