"""From a table and its layout to a corpus, with every unused row accounted for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from .. import limits
from ..corpus import LEFT_OUT_COLUMNS, Corpus
from ..messages import N_, KosacError, Message
from ..text import guess_language, normalise
from .labels import clean, is_heading, is_missing, number_of, polarity_of
from .layout import Layout, count_values, guess_columns, listed, with_labels
from .merge import read_tables
from .source import Source, Upload
from .table import Table

NO_TEXT = N_("The text is empty")
TOO_LONG = N_("The text is too long")
HEADER = N_("The row repeats the header")
NO_LABEL = N_("The label is empty")
MIDDLE = N_("The rating is in the middle of the scale")
UNUSED = N_("The label is not one of those in use")

FEW_TEXTS = 500
FEW_PER_LABEL = 30
SKEWED = 0.8

# Texts that `normalise` or stripping might change.
_UNUSUAL = "[^\t\n -~가-힣ㄱ-ㅣ‘-‧·←-⇿■-⛿]|^[\t\n ]|[\t\n ]$"


def clean_texts(cells: pd.Series) -> pd.Series:
    """Each cell normalised and stripped."""
    unusual = cells.str.contains(_UNUSUAL)
    if unusual.any():
        cells = cells.copy()
        cells[unusual] = [normalise(text).strip() for text in cells[unusual].tolist()]
    return cells


def _reasons(values: list[str], layout: Layout) -> list[str]:
    """Why a row with each of these label values would be left out."""
    used = [number.value for raw, label in layout.mapping.items() if label and (number := number_of(raw))]
    low, high = min([0, *used]), 2 * max([2, *used])

    def reason(raw: str) -> str:
        if is_missing(raw):
            return NO_LABEL
        if is_heading(raw, layout.label_column or ""):
            return HEADER
        number = number_of(raw)
        return MIDDLE if layout.is_rating and number and low <= number.value <= high else UNUSED

    return [reason(raw) for raw in values]


def check_layout(table: Table, layout: Layout) -> str:
    """The label column, once it is clear that there is one with few enough labels."""
    if layout.label_column is None:
        raise KosacError(
            "{name} has no column of labels or ratings. Its columns are: {columns}. "
            "Choose the label column, add one, or give one file for each label.",
            name=table.name,
            columns=listed(list(table.frame.columns)),
        )
    labels = set(filter(None, layout.mapping.values()))
    if len(labels) > limits.LABELS:
        raise KosacError(
            "The column {column} has {count:,} different labels, and the limit is {limit}. "
            "Choose another label column or merge some labels.",
            column=layout.label_column,
            count=len(labels),
            limit=limits.LABELS,
        )
    return layout.label_column


def sort_rows(table: Table, layout: Layout, language: str | None, first_row: int = 1) -> Corpus:
    """Sort the rows into the used and the left out. There may be none of either."""
    label_column = check_layout(table, layout)
    cells, raw = table.frame[layout.text_column], table.frame[label_column]
    texts = clean_texts(cells)
    codes, values = pd.factorize(raw)
    names = [layout.mapping.get(value) or None for value in values]
    lengths = texts.str.len().to_numpy()
    used = np.array([name is not None for name in names], dtype=bool)[codes]
    used &= (lengths > 0) & (lengths <= limits.TEXT_CHARS)

    out = np.flatnonzero(~used)
    why = np.array(_reasons(values.tolist(), layout))
    reasons = np.select([lengths[out] == 0, lengths[out] > limits.TEXT_CHARS], [NO_TEXT, TOO_LONG], why[codes[out]])
    columns = [out + first_row, cells.array[out], raw.array[out], pd.array(reasons, dtype="str")]
    left_out = pd.DataFrame(dict(zip(LEFT_OUT_COLUMNS, columns, strict=True)))

    texts = (texts[used] if len(out) else texts).reset_index(drop=True)
    labels = pd.Series(pd.array(names, dtype="str").take(codes[used]))
    language = language or guess_language(texts.head(2000).tolist()) or "ko"
    return Corpus(
        texts, labels, language, table.name, layout.text_column, label_column, left_out, None, tuple(table.notes)
    )


def nothing_usable(name: str, layout: Layout, reasons: Counter[str]) -> KosacError:
    return KosacError(
        "No row of {name} can be used. The commonest reason: {reason}. "
        "Check the text column ({text}), the label column ({label}) and the labels.",
        name=name,
        reason=Message(max(reasons, key=reasons.__getitem__, default=NO_TEXT)),
        text=layout.text_column,
        label=layout.label_column,
    )


def make_corpus(table: Table, layout: Layout, *, language: str | None = None) -> Corpus:
    """The usable rows. The others are in `left_out`, numbered from 1 among the table's rows."""
    corpus = sort_rows(table, layout, language)
    if not len(corpus):
        raise nothing_usable(table.name, layout, Counter(corpus.left_out["reason"].tolist()))
    return corpus


def settle(
    table: Table,
    layout: Layout,
    counts: Counter[str],
    labels: Mapping[str, str | None] | None,
    neutral: bool,
    scale: int | None,
) -> Layout:
    """Add the labels, the user's own over the guessed ones, and refuse to go on while a question is open."""
    guess = with_labels(table, layout, counts, neutral=neutral, scale=scale)
    if questions := (layout if labels else guess).questions:
        raise KosacError("{question}", question=questions[0])
    mapping = dict(guess.mapping)
    for given, label in (labels or {}).items():
        matches = [raw for raw in counts if _same_value(raw, given)]
        if not matches and not (guess.is_rating and number_of(given)):
            raise KosacError(
                "The column {column} has no value {value}. Its values are: {values}.",
                column=layout.label_column,
                value=given,
                values=listed([clean(raw) for raw in guess.mapping]),
            )
        name = clean(label or "")
        mapping |= dict.fromkeys(matches, (polarity_of(name) if name.isascii() else None) or name or None)
    return replace(guess, mapping=mapping, questions=[])


def _same_value(raw: str, given: str) -> bool:
    first, second = number_of(raw), number_of(given)
    return first.value == second.value if first and second else clean(raw).casefold() == clean(given).casefold()


def read_corpus(
    source: Source | Sequence[Source],
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Mapping[str, str | None] | None = None,
    neutral: bool = False,
    scale: int | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    language: str | None = None,
) -> Corpus:
    """Read one file or several. `labels` renames values, or leaves them out with None; the rest are guessed."""
    table = read_tables([source] if isinstance(source, str | Path | Upload) else source, sheet=sheet, header=header)
    layout = guess_columns(table, text_column, label_column)
    counts = count_values(table.frame[check_layout(table, layout)])
    return make_corpus(table, settle(table, layout, counts, labels, neutral, scale), language=language)


def advice(corpus: Corpus) -> list[Message]:
    """What about this corpus will weaken a lexicon built from it."""
    counts = corpus.label_counts
    largest, smallest = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
    share = counts[largest] / len(corpus)
    notes = {
        Message(
            "Every text has the label {label}. A lexicon needs at least two labels to tell apart: "
            "check the label column, or add texts with another label.",
            label=largest,
        ): len(counts) == 1,
        Message(
            "With only {count:,} texts, the lexicon will be small and its accuracy uncertain. "
            "A few thousand texts work much better.",
            count=len(corpus),
        ): len(corpus) < FEW_TEXTS,
        Message(
            "The label {label} has only {count:,} texts, too few to learn much from. Add more, or leave it out.",
            label=smallest,
            count=counts[smallest],
        ): len(corpus) >= FEW_TEXTS and counts[smallest] < FEW_PER_LABEL,
        Message(
            "{share:.0%} of the texts are {label}. Judge results by balanced accuracy, not by accuracy.",
            share=share,
            label=largest,
        ): len(counts) > 1 and share >= SKEWED,
        Message(
            "Rows that repeat an earlier text: {count:,}. They are kept, and each one counts.",
            count=corpus.duplicates,
        ): corpus.duplicates > 0,
        Message(
            "Texts that occur with more than one label: {count:,}. They are kept under each.", count=corpus.conflicts
        ): corpus.conflicts > 0,
    }
    return [note for note, applies in notes.items() if applies]
