"""A lexicon in the formats that other programs read, with an account of what each leaves out."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from ..disk import atomic
from ..formats.sheets import csv_bytes, guard, workbook, write_sheet
from ..labels import NEG, POS
from ..messages import KosacError, Message
from ..tokens.display import written_forms
from ..tokens.spelling import has_split_prefixes, split_entries
from ..tokens.tokenizer import Tokenizer
from .base import BaseLexicon
from .parquet import lexicon_bytes

L = TypeVar("L", bound=BaseLexicon)

SUFFIXES = {"parquet": ".parquet", "csv": ".csv", "excel": ".xlsx", "words": ".tsv", "kiwi": ".dict"}
WORKBOOK_VERSION = 1
CREDIT_MARK = "# Credit: "
"""Begins the last row of a CSV or word list that must carry a credit. Its counts are zero."""


def losses(lexicon: BaseLexicon, format: str) -> list[Message]:
    """What a reader of this format will not get."""
    if format == "parquet":
        return []
    if format == "kiwi":
        return [Message("A Kiwi dictionary only teaches Kiwi the words. It has no labels, and cannot be imported.")]
    if format == "excel":
        return [Message("Edits keep their effect, but can no longer be undone.")] if lexicon.edits else []
    said = []
    if format == "words":
        if lexicon.kind != "scored":
            said.append(Message("A word list holds one score per entry, and no counts."))
        if others := [label for label in lexicon.labels if label not in (POS, NEG)]:
            said.append(Message("Only POS and NEG are kept. Dropped: {labels}.", labels=", ".join(others)))
        if lexicon.damped or lexicon.bias is not None:
            said.append(Message("The fit's bias and its allowance for a text's length are dropped."))
    elif lexicon.kind != "counted" or (lexicon.base or lexicon).weights is not None:
        said.append(Message("This format holds counts only: the weights are dropped."))
    if lexicon.threshold:
        said.append(Message("The threshold goes back from {threshold:g} to 0.", threshold=lexicon.threshold))
    if lexicon.edits and format == "csv":
        said.append(Message("Removed entries stay out, but other edits and the undo list are dropped."))
    elif lexicon.edits:
        said.append(Message("Edited entries keep their scores, but no longer overrule others, and cannot be undone."))
    if lexicon.tokenizer.quick or lexicon.tokenizer.words:
        said.append(Message("Quick analysis and added dictionary words are dropped."))
    return said


def as_read_back(lexicon: L, format: str) -> L:
    """The lexicon that importing its CSV or word list would give, without writing the file."""
    tokenizer = Tokenizer(lexicon.language, split_prefixes=has_split_prefixes(lexicon.entries))
    plain = type(lexicon)(
        lexicon.entries, lexicon.labels, _counts(lexicon), tokenizer=tokenizer, known_keys=lexicon.keys
    )
    if format == "csv":
        return plain
    weights = np.column_stack([np.zeros(len(lexicon)), lexicon.weight.round(4)])
    return replace(plain, labels=(NEG, POS), counts=np.zeros(weights.shape, int), weights=weights, kind="scored")


def _with_credit(frame: pd.DataFrame, credit: str) -> pd.DataFrame:
    last = pd.DataFrame([[CREDIT_MARK + credit, *[0] * (frame.shape[1] - 1)]], columns=frame.columns)
    return pd.concat([frame, last], ignore_index=True) if credit else frame


def _counts(lexicon: BaseLexicon) -> np.ndarray:
    """The counts, with one for its label where an entry has only a weight."""
    counts = lexicon.counts.copy()
    uncounted = np.flatnonzero((lexicon.freq == 0) & lexicon.evidence.any(axis=1))
    counts[uncounted, lexicon.max_value[uncounted]] = 1
    return counts


def _count_table(lexicon: BaseLexicon) -> pd.DataFrame:
    """kosac-lexicon's layout. A column called max.prop would mark the file as one with derived columns."""
    names = lexicon.count_columns if "max.prop" in lexicon.labels else lexicon.labels
    frame = pd.DataFrame(_counts(lexicon), columns=names)
    frame.insert(0, "ngram", pd.Series(lexicon.entries, dtype="str"), allow_duplicates=True)
    return frame


def _workbook(lexicon: BaseLexicon) -> bytes:
    """The hidden column `exported` has each row's label and weight as written, so that changes to them can be told.

    Where the lexicon has weights of its own, they follow there, after a 1 for an entry that was edited.
    """
    frame = lexicon.to_frame().assign(weight=lexicon.weight.round(4))
    exported = [lexicon.max_value, frame["weight"]]
    if lexicon.weights is not None:
        exported += [np.zeros(len(lexicon)) if lexicon.pinned is None else lexicon.pinned, *lexicon.weights.T]
    pattern = " ".join(["%.9g"] * len(exported))
    frame["exported"] = [pattern % tuple(row) for row in np.column_stack(exported).tolist()]
    frame["reading"] = written_forms(frame["entry"].tolist())
    entries = frame["entry"]  # a cell of text never runs, but reading back removes what looks like a guard
    frame["entry"] = entries.mask(entries.str.startswith("'"), guard(entries))
    settings = {name: getattr(lexicon, name) for name in ("kind", "damped", "threshold")}
    settings |= {"format_version": WORKBOOK_VERSION, "labels": lexicon.labels, "tokenizer": asdict(lexicon.tokenizer)}
    settings["bias"] = None if lexicon.bias is None else lexicon.bias.tolist()
    with workbook() as (book, buffer):
        sheet, hidden = write_sheet(book, "lexicon", frame), frame.columns.get_loc("exported")
        sheet.set_column(hidden, hidden, options={"hidden": True})
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
        if lexicon.credit:
            write_sheet(book, "credit", pd.DataFrame({"credit": [lexicon.credit]}))
        write_sheet(book, "settings", pd.DataFrame({"settings": [json.dumps(settings, ensure_ascii=False)]})).hide()
    return buffer.getvalue()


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
            return csv_bytes(_with_credit(_count_table(lexicon), lexicon.credit))
        case "excel":
            return _workbook(lexicon)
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
