"""A lexicon in the formats that other programs read, with an account of what each leaves out."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..disk import atomic
from ..formats.sheets import csv_bytes, excel_bytes, guard
from ..messages import KosacError, Message
from ..tokens.display import written_form
from ..tokens.spelling import split_entries
from .base import BaseLexicon
from .parquet import lexicon_bytes

SUFFIXES = {"parquet": ".parquet", "csv": ".csv", "excel": ".xlsx", "words": ".tsv", "kiwi": ".dict"}
CREDIT_MARK = "# Credit: "
"""Begins the last row of a CSV or word list that must carry a credit. Its counts are zero."""


def losses(lexicon: BaseLexicon, format: str) -> list[Message]:
    """What a reader of this format will not get."""
    if format == "parquet":
        return []
    if format == "kiwi":
        return [Message("A Kiwi dictionary holds only the single content words, with no counts, weights or edits.")]
    said = []
    if format == "words":
        said.append(Message("A word list holds one score per entry and no counts, so its scores differ a little."))
    elif lexicon.kind != "counted" or (lexicon.base or lexicon).weights is not None:
        said.append(Message("Read back, this format gives counts only: the weights are dropped. Parquet keeps them."))
    if lexicon.edits:
        said.append(
            Message("Removed entries stay out, but other edits and the undo list are dropped. Parquet keeps them.")
        )
    if lexicon.tokenizer.quick or lexicon.tokenizer.words:
        said.append(Message("Quick analysis and added dictionary words are dropped. Parquet keeps them."))
    return said


def _with_credit(frame: pd.DataFrame, credit: str) -> pd.DataFrame:
    last = pd.DataFrame([[CREDIT_MARK + credit, *[0] * (frame.shape[1] - 1)]], columns=frame.columns)
    return pd.concat([frame, last], ignore_index=True) if credit else frame


def _counts(lexicon: BaseLexicon) -> pd.DataFrame:
    """kosac-lexicon's layout. An entry that has only a weight gets one count for its label."""
    counts = lexicon.counts.copy()
    uncounted = np.flatnonzero((lexicon.freq == 0) & lexicon.evidence.any(axis=1))
    counts[uncounted, lexicon.max_value[uncounted]] = 1
    # A column called max.prop would mark the file as one with derived columns.
    frame = pd.DataFrame(counts, columns=lexicon.count_columns if "max.prop" in lexicon.labels else lexicon.labels)
    frame.insert(0, "ngram", pd.Series(lexicon.entries, dtype="str"), allow_duplicates=True)
    return frame


def _kiwi_lines(lexicon: BaseLexicon) -> bytes:
    if lexicon.language != "ko":
        raise KosacError("A Kiwi dictionary can be made only from a Korean lexicon.")
    morphemes = split_entries(lexicon.entries.filter(lexicon.keys.sizes == 1), "ko").flatten().to_pylist()
    pairs = [token.rpartition("/")[::2] for token in morphemes] + [(word, "NNP") for word in lexicon.tokenizer.words]
    lines = [
        f"{form}\t{tag}" for form, tag in pairs if tag in ("NNG", "NNP", "VV", "VA", "XR", "MAG") and form.isalnum()
    ]
    return "\n".join([CREDIT_MARK + lexicon.credit] * bool(lexicon.credit) + [*dict.fromkeys(lines), ""]).encode()


def export_bytes(lexicon: BaseLexicon, format: str) -> bytes:
    match format:
        case "parquet":
            return lexicon_bytes(lexicon)
        case "csv":
            return csv_bytes(_with_credit(_counts(lexicon), lexicon.credit))
        case "excel":
            frame = lexicon.to_frame().assign(weight=lexicon.weight)
            frame[lexicon.count_columns] = _counts(lexicon).iloc[:, 1:].to_numpy()
            frame["reading"] = frame["entry"].map(written_form)
            entries = frame["entry"]  # a cell of text never runs, but reading back removes what looks like a guard
            frame["entry"] = entries.mask(entries.str.startswith("'"), guard(entries))
            return excel_bytes(
                {"lexicon": frame} | ({"credit": pd.DataFrame({"credit": [lexicon.credit]})} if lexicon.credit else {})
            )
        case "words":
            if not lexicon.poles:
                raise KosacError("A word-and-score list needs a lexicon with the labels POS and NEG.")
            words = pd.DataFrame({"word": pd.Series(lexicon.entries, dtype="str"), "score": lexicon.weight.round(4)})
            return csv_bytes(_with_credit(words, lexicon.credit), separator="\t")
        case "kiwi":
            return _kiwi_lines(lexicon)
    raise KosacError("The format must be one of {formats}.", formats=", ".join(SUFFIXES))


def format_of(path: Path) -> str:
    for format, suffix in SUFFIXES.items():
        if path.suffix.lower() == suffix:
            return format
    raise KosacError("End the lexicon's file name with one of {endings}.", endings=", ".join(SUFFIXES.values()))


def save_lexicon(lexicon: BaseLexicon, path: Path, *, format: str | None = None) -> list[Message]:
    format = format or format_of(path)
    data = export_bytes(lexicon, format)
    with atomic(path) as file:
        file.write(data)
    return losses(lexicon, format)
