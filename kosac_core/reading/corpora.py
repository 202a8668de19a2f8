"""From a table and its layout to a corpus, with every unused row accounted for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..corpus import LEFT_OUT_COLUMNS, Corpus
from ..labels.values import clean, number_of, typed_label
from ..messages import N_, KosacError, Message
from ..text import guess_language, normalise
from .files import Source, Upload, read_pieces, read_table
from .layout import Layout, count_values, guess_columns, listed, with_labels
from .merge import read_tables
from .table import Table, stack

NO_TEXT = N_("The text is empty")
TOO_LONG = N_("The text is too long")

# Texts that `normalise` or stripping might change.
_UNUSUAL = "[^\t\n -~가-힣ㄱ-ㅣ‘-‧·←-⇿■-⛿]|^[\t\n ]|[\t\n ]$|&[#a-zA-Z]|<[/a-zA-Z]"


def clean_texts(cells: pd.Series) -> pd.Series:
    """Each cell normalised and stripped."""
    unusual = cells.str.contains(_UNUSUAL)
    if unusual.any():
        cells = cells.copy()
        cells[unusual] = [normalise(text).strip() for text in cells[unusual].tolist()]
    return cells


def _label_column(table: Table, layout: Layout) -> str:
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


def _sort_rows(table: Table, layout: Layout, language: str | None, first_row: int = 1) -> Corpus:
    """Sort the rows into the used and the left out. There may be none of either."""
    label_column = _label_column(table, layout)
    cells, raw = table.frame[layout.text_column], table.frame[label_column]
    texts = clean_texts(cells)
    codes, values = pd.factorize(raw)
    names = [layout.mapping.get(value) or None for value in values]
    lengths = texts.str.len().to_numpy()
    used = np.array([name is not None for name in names], dtype=bool)[codes]
    used &= (lengths > 0) & (lengths <= limits.TEXT_CHARS)

    out = np.flatnonzero(~used)
    why = np.array([layout.reason(value, label_column) for value in values], dtype=str)
    reasons = np.select([lengths[out] == 0, lengths[out] > limits.TEXT_CHARS], [NO_TEXT, TOO_LONG], why[codes[out]])
    columns = [out + first_row, cells.array[out], raw.array[out], pd.array(reasons, dtype="str")]
    left_out = pd.DataFrame(dict(zip(LEFT_OUT_COLUMNS, columns, strict=True)))

    texts = (texts[used] if len(out) else texts).reset_index(drop=True)
    labels = pd.Series(pd.array(names, dtype="str").take(codes[used]))
    language = language or guess_language(texts.head(2000).tolist()) or "ko"
    notes = (*table.notes, *layout.notes)
    return Corpus(texts, labels, language, table.name, layout.text_column, label_column, left_out, notes=notes)


def _nothing_usable(name: str, layout: Layout, left_out: pd.DataFrame) -> KosacError:
    return KosacError(
        "No row of {name} can be used. The commonest reason: {reason}. "
        "Check the text column ({text}), the label column ({label}) and the labels.",
        name=name,
        reason=Message(next(iter(left_out["reason"].mode()), NO_TEXT)),
        text=layout.text_column,
        label=layout.label_column,
    )


def make_corpus(table: Table, layout: Layout, *, language: str | None = None) -> Corpus:
    """The usable rows. The others are in `left_out`, numbered from 1 among the table's rows."""
    corpus = _sort_rows(table, layout, language)
    if not len(corpus):
        raise _nothing_usable(table.name, layout, corpus.left_out)
    return corpus


def _same_value(raw: str, given: str) -> bool:
    first, second = number_of(raw), number_of(given)
    return first.value == second.value if first and second else clean(raw).casefold() == clean(given).casefold()


def _with_own_labels(columns: Layout, guess: Layout, labels: Mapping[str, str | None] | None) -> Layout:
    """Put the user's labels over the guessed ones, and refuse to go on while a question is open."""
    if columns.questions:
        raise KosacError(columns.questions[0])
    if guess.questions and not labels:
        guessed = listed([f"{clean(raw)}={label or ''}" for raw, label in guess.mapping.items() if clean(raw)])
        raise KosacError(
            "{question} Answer with --labels or --scale. The guess is --labels {labels}",
            question=guess.questions[0],
            labels=guessed.replace(", ", ","),
        )
    mapping = dict(guess.mapping)
    for given, label in (labels or {}).items():
        matches = [raw for raw in mapping if _same_value(raw, str(given))]
        if not matches and not (guess.is_rating and number_of(str(given))):
            raise KosacError(
                "The column {column} has no value {value}. Its values are: {values}.",
                column=guess.label_column,
                value=given,
                values=listed([clean(raw) for raw in mapping]),
            )
        mapping |= dict.fromkeys(matches, typed_label(label or "") or None)
    return replace(guess, mapping=mapping, questions=[])


def read_corpus(
    source: Source | Sequence[Source] | pd.DataFrame,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Mapping[str, str | None] | None = None,
    neutral: bool = False,
    scale: int | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> Corpus:
    """Read a file, several, or a DataFrame. `labels` renames values, or leaves them out with None."""
    if isinstance(source, pd.DataFrame):
        table = read_table(source)
    else:
        sources = [source] if isinstance(source, str | Path | Upload) else source
        table = read_tables(sources, sheet=sheet, header=header, encoding=encoding)
    columns = guess_columns(table, text_column, label_column, language=language)
    counts = count_values([table.frame[_label_column(table, columns)]])
    layout = _with_own_labels(columns, with_labels(table, columns, counts, neutral=neutral, scale=scale), labels)
    return make_corpus(table, layout, language=language)


def stream_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Mapping[str, str | None] | None = None,
    neutral: bool = False,
    scale: int | None = None,
    language: str | None = None,
    **options: Any,
) -> Iterator[Corpus]:
    """Pieces that together equal `read_corpus`, with no limit on size or rows. None of them is empty.

    The columns are guessed from the head. The label values are counted in a pass of their own, since the head of a
    sorted file does not show the scale.
    """

    def pieces(*needed: str) -> Iterator[Table]:
        for table in read_pieces(path, limited=False, **options):
            if len(table.frame):
                yield replace(
                    table, frame=table.frame.assign(**{name: "" for name in needed if name not in table.frame})
                )

    first = list(islice(pieces(), 3))
    head = replace(first[0], frame=stack([table.frame for table in first]))
    columns = guess_columns(head, text_column, label_column, language=language)
    column = _label_column(head, columns)
    counts = count_values(table.frame[column] for table in pieces(column))
    layout = _with_own_labels(columns, with_labels(head, columns, counts, neutral=neutral, scale=scale), labels)

    held, row = _sort_rows(replace(head, frame=head.frame[:0]), layout, language), 1
    for table in pieces(layout.text_column, column):
        corpus = _sort_rows(table, layout, language, row)
        row += len(table.frame)
        language = corpus.language if len(corpus) else language
        if len(held) and len(corpus):
            yield held
        elif len(held) or len(held.left_out):
            corpus = replace(corpus if len(corpus) else held, left_out=stack([held.left_out, corpus.left_out]))
        held = corpus
    if not len(held):
        raise _nothing_usable(head.name, layout, held.left_out)
    yield held
