"""Read the lexicons that people already have: tables of counts, and lists of words with scores or labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..formats.parquet import describe
from ..labels import NEG, NEU, POS
from ..lexicon.exporting import CREDIT_MARK
from ..lexicon.model import Lexicon
from ..lexicon.phrases import phrase_tokens
from ..lexicon.settings import TAG_NAMES
from ..messages import N_, KosacError, Message
from ..reading import Source, Table, Upload, read_bytes, read_table
from ..reading.merge import read_parts
from ..text import guess_language, normalise
from ..tokens.spelling import CHAR_TAG, TAG, fold, has_split_prefixes, split_entries
from ..tokens.tokenizer import Tokenizer
from .list_layouts import read_word_list
from .parquet import read_lexicon
from .word_lists import Choices, WordList, clean_cells
from .workbook import is_own_export, restore

TOO_LONG = N_("it is longer than five morphemes or words")
NO_WORD = N_("it holds no word or known emoticon")
COMMENT = N_("it is a comment")

_KIWI_TAG = f"/(?:{'|'.join(TAG_NAMES)})(?:-[IR])?"
_ENGLISH_TAG = r"(?i)(\w)(?:[/_|](?:jj[rs]?|nnp?s?|rb[rs]?|vb[a-z]?|adj|adv|noun|verb)|#(?:[anrv]|\d+))\b"


@dataclass(frozen=True, eq=False)
class Imported:
    """`unused` lists the lines that gave no entry: `row`, `text` and `reason`.

    `choices` and `table` are those of the first file.
    """

    lexicon: Lexicon
    unused: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "text", "reason"]))
    choices: Choices = Choices()
    table: Table | None = None
    notes: list[Message] = field(default_factory=list)


def import_lexicon(source: Source | Sequence[Source], **options: Any) -> Imported:
    """A lexicon from one file, or from a file for each label. Raises the question if its layout is ambiguous."""
    imported = preview_import([source] if isinstance(source, str | Path | Upload) else source, **options)
    if imported.choices.questions:
        raise KosacError(imported.choices.questions[0])
    return imported


def preview_import(
    sources: Sequence[Source],
    *,
    word_column: str | None = None,
    label_column: str | None = None,
    categories: Sequence[str] | None = None,
    language: str | None = None,
    **file_options: Any,
) -> Imported:
    """The likeliest reading, with any questions in `choices`. `file_options` are `sheet`, `header` and `encoding`."""
    uploads = [read_bytes(source) for source in sources]
    for upload in uploads:
        if upload.name.lower().endswith(".dict"):
            raise KosacError(
                "{name} is a Kiwi user dictionary, with words but no labels. Import another format of the lexicon.",
                name=upload.name,
            )
        if upload.data.startswith(b"PAR1") and len(uploads) == 1 and describe(upload.data, upload.name):
            return Imported(read_lexicon(upload.data, upload.name))
    parts = read_parts(uploads, comments=True, **file_options)
    name, table = parts[0]
    if "lexicon" in table.sheets and table.sheet != "lexicon" and not file_options.get("sheet"):
        parts[0] = name, table = name, read_table(uploads[0], sheet="lexicon")
    own = len(parts) == 1 and is_own_export(table.frame) and not label_column
    chosen: dict[str, Any] = {"word_column": word_column, "label_column": label_column, "categories": categories}
    lists = [
        read_word_list(_with_new_rows(part) if own else part, title, alone=len(parts) == 1, **chosen)
        for title, part in parts
    ]
    lines = _join(lists)

    entries, reasons, tokenizer = _entries(lines, language)
    used = reasons == ""
    if not used.any() or lines.values.shape[1] < 2:
        raise KosacError(
            "{name} is not a lexicon that can be read. "
            "It needs ngram and a count per label, or words with scores or labels.",
            name=name,
        )
    credits = lines.words.str.startswith(CREDIT_MARK).to_numpy()
    credit = _side_sheet(uploads[0], table, "credit") or " ".join(lines.words[credits].str.removeprefix(CREDIT_MARK))
    lexicon = replace(_gather(entries[used], lines.values[used], lines.counted), tokenizer=tokenizer, credit=credit)
    if own and lines.counted:
        rows = clean_cells(table)[used].groupby(entries[used], sort=False).last().reset_index(drop=True)
        lexicon = restore(lexicon, rows, _side_sheet(uploads[0], table, "settings"), name)
    unused = pd.DataFrame({"row": lines.words.index, "text": lines.words.array, "reason": reasons})[~used & ~credits]
    notes = [] if own else [note for _, part in parts for note in part.notes]
    return Imported(lexicon, unused, lines.choices, replace(table, sheet=None) if len(parts) > 1 else table, notes)


def _side_sheet(upload: Upload, table: Table, sheet: str) -> str | None:
    """What our workbook keeps in the one cell of a further sheet."""
    return read_table(upload, sheet=sheet, header=False).frame.iloc[-1, 0] if sheet in table.sheets else None


def _with_new_rows(table: Table) -> Table:
    """Our own sheet, in which a row that was added in Excel may have only a word and a label or weight."""
    frame = table.frame
    counts = frame.columns[frame.columns.get_loc("entry") + 1 : frame.columns.get_loc("freq")]
    entries = frame["entry"].mask(frame["entry"] == "", frame.get("reading", ""))
    stated = (frame["max.value"] != "") | (frame["weight"] != "")
    zeros = {name: frame[name].mask(stated & (frame[name] == ""), "0") for name in counts}
    return replace(table, frame=frame.assign(entry=entries, **zeros))


def _join(lists: list[WordList]) -> WordList:
    if len({each.counted for each in lists}) > 1:
        raise KosacError("A table of counts cannot be imported together with a word list. Import them separately.")
    values = pd.concat([each.values for each in lists])
    if not lists[0].counted:
        poles = {POS, NEG} if set(values) <= {POS, NEG, NEU} else set()
        values = values.reindex(columns=sorted({*values, *poles}))
    questions = [question for each in lists for question in each.choices.questions]
    words, reasons = pd.concat([each.words for each in lists]), np.concatenate([each.reasons for each in lists])
    return WordList(words, values, reasons, lists[0].counted, replace(lists[0].choices, questions=questions))


def _gather(entries: np.ndarray, values: pd.DataFrame, counted: bool) -> Lexicon:
    """Lines that come to one entry have their counts added, or their weights averaged."""
    groups = values.groupby(entries, sort=False)
    merged = (groups.sum() if counted else groups.mean()).fillna(0)
    names, labels, numbers = pa.array(merged.index.tolist(), pa.string()), tuple(merged.columns), merged.to_numpy(float)
    if counted:
        return Lexicon(names, labels, numbers.astype(np.int64))
    return Lexicon(names, labels, np.zeros(numbers.shape, np.int64), numbers, kind="scored")


def _language(words: pd.Series) -> str:
    if words.str.contains(f".{_KIWI_TAG}$").mean() > 0.2 and not words.str.contains(r"/(?:JJ|NN|RB|VB)$").any():
        return "ko"
    return guess_language(words[:: 1 + len(words) // 2000].str.replace(r"/[A-Za-z]+", "", regex=True)) or "ko"


def _entries(lines: WordList, language: str | None) -> tuple[np.ndarray, np.ndarray, Tokenizer]:
    """Each line's entry in the one spelling, any reason why it cannot be one, and the tokenizer that finds them."""
    words = lines.words.reset_index(drop=True)
    comments = words.str.match(r"[#;]+ |[#;]{2,}$") & ~words.str.contains(f"{TAG}$")
    reasons = np.select([comments, words.str.len() > limits.TEXT_CHARS], [COMMENT, TOO_LONG], lines.reasons).astype(
        object
    )
    language = language or _language(words[reasons == ""])
    if language == "ko":
        words = words.str.replace(f"({TAG});(.)", r"\1 \2", regex=True)
        words = words.str.replace(r"([가-힣])다(/V[AVX](?:-[IR])?(?: |$))", r"\1\2", regex=True)  # 좋다/VA is 좋/VA
        ready = words.str.contains(f".{TAG if lines.counted else _KIWI_TAG}$") & ~words.str.contains(rf"{TAG}\+")
    else:
        words = words.str.replace(_ENGLISH_TAG, r"\1", regex=True)
        ready = pd.Series(lines.counted, words.index)
    letters = words.str.endswith(CHAR_TAG)
    split_prefixes = language == "ko" and has_split_prefixes(pa.array(words[ready], pa.string()))
    tokenizer = Tokenizer(language, split_prefixes=split_prefixes)
    if (plain := ~ready & ~letters & (reasons == "")).any():
        words[plain] = [" ".join(tokens) for tokens in phrase_tokens(words[plain].tolist(), tokenizer)]

    tokens = split_entries(pa.array(words.tolist(), pa.string()), language)
    coded = tokens.flatten().dictionary_encode()
    spelled = pa.array([_spell(token, language) for token in coded.dictionary.to_pylist()], pa.string())
    entries = pc.binary_join(pa.ListArray.from_arrays(tokens.offsets, spelled.take(coded.indices)), " ")
    too_long = pc.list_value_length(tokens).to_numpy() > limits.NGRAM
    too_long |= (words.str.endswith(CHAR_TAG) & (words.str.len() > 12 + len(CHAR_TAG))).to_numpy()
    reasons = np.select([reasons != "", words.isin(["", CHAR_TAG]), too_long], [reasons, NO_WORD, TOO_LONG], "")
    return entries.to_numpy(zero_copy_only=False), reasons, tokenizer


def _spell(token: str, language: str) -> str:
    if token.endswith(CHAR_TAG):
        return token
    return fold(normalise(token)) if language == "ko" and re.search(f"{TAG}$", token) else normalise(token).lower()


def unmatchable(lexicon: Lexicon) -> list[str]:
    """The entries that no text can hold: those with a tag that Kiwi never gives, or that the tokenizer would cut up."""
    entries = pd.Series(lexicon.entries, dtype="str")[~lexicon.keys.letters]
    if lexicon.language == "ko":
        tags = entries.str.replace(f"{_KIWI_TAG}( |$)", " ", regex=True)
        unread_tag = entries.str.contains("[가-힣]/[A-Z]+ //SP [a-z]+/SL$") & lexicon.is_stated[entries.index]
        return entries[tags.str.contains(f"{TAG}(?: |$)") | unread_tag].tolist()
    odd = entries[~entries.str.fullmatch("[a-z ]+")].tolist()
    tokens = lexicon.tokenizer.tokenize(odd)
    return [entry for row, entry in enumerate(odd) if " ".join(tokens.of(row)) != entry]
