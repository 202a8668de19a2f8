"""A corpus too large for memory, in pieces."""

import codecs
import gzip
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .. import limits
from ..corpus import Corpus
from .corpora import check_layout, nothing_usable, settle, sort_rows
from .files import WORKBOOK, no_rows, read_table, read_text, stack
from .layout import check_values, count_values, guess_columns
from .parquet import PARQUET, read_parquet
from .source import GZIP, explained, file_name, unpacked_name
from .table import Table

SAMPLE_BYTES = 8 * limits.MB
HEAD_PIECES = 3


def _pieces(path: Path, sheet: str | None, header: bool | None) -> Iterator[Table]:
    name = unpacked_name(path)
    with explained(file_name(path)), path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP) else raw
        sample = file.read(SAMPLE_BYTES)
        file.seek(0)
        if sample.startswith(WORKBOOK):
            yield read_table(path, sheet=sheet, header=header)
        elif sample.startswith(PARQUET):
            yield from read_parquet(file, name, limited=False)
        else:
            if len(sample) == SAMPLE_BYTES:
                # End on a whole character.
                end = b"\n\x00" if sample.startswith(codecs.BOM_UTF16_LE) else b"\n"
                sample = sample[: max(sample.rfind(end), sample.rfind(end.replace(b"\n", b"\r"))) + len(end)]
            if len(sample) < 2:
                yield read_table(path, header=header)
                return
            yield from read_text(file, sample, name, header, whole=lambda: read_table(path, header=header))


def stream_corpus(
    path: str | Path,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Mapping[str, str | None] | None = None,
    neutral: bool = False,
    scale: int | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    language: str | None = None,
) -> Iterator[Corpus]:
    """Pieces that together equal `read_corpus`, with no limit on size or rows. None of them is empty.

    The columns are guessed from the head. The label values are counted in a pass of their own, since the head of a
    sorted file does not show the scale.
    """

    def pieces() -> Iterator[Table]:
        return (table for table in _pieces(Path(path), sheet, header) if len(table.frame))

    first = list(islice(pieces(), HEAD_PIECES))
    if not first:
        raise no_rows(file_name(path))
    head = replace(first[0], frame=stack([table.frame for table in first]))
    layout = guess_columns(head, text_column, label_column)
    column = check_layout(head, layout)

    def complete() -> Iterator[Table]:
        for table in pieces():
            missing = {name: "" for name in (layout.text_column, column) if name not in table.frame}
            yield replace(table, frame=table.frame.assign(**missing))

    counts: Counter[str] = Counter()
    for table in complete():
        counts += count_values(table.frame[column])
        check_values(column, len(counts))
    settled = settle(head, layout, counts, labels, neutral, scale)

    held: Corpus | None = None
    row = 1
    for table in complete():
        corpus = sort_rows(table, settled, language, row)
        row += len(table.frame)
        language = corpus.language if len(corpus) else language
        if held is not None and len(held) and len(corpus):
            yield held
        elif held is not None:
            corpus = replace(corpus if len(corpus) else held, left_out=stack([held.left_out, corpus.left_out]))
        held = corpus
    if held is None or not len(held):
        raise nothing_usable(head.name, settled, Counter([] if held is None else held.left_out["reason"].tolist()))
    yield held
