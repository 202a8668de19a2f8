"""Read the lexicons that people already have: tables of counts, and lists of words with scores or labels."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..corpus import NEG, POS
from ..formats.parquet import describe
from ..formats.sheets import unguard
from ..messages import N_, KosacError
from ..reading import Source, Table, Upload, guess_layout, read_bytes, read_table
from ..text import guess_language, normalise
from ..tokens.spelling import CHAR_TAG, TAG, fold, split_entries
from ..tokens.tokenizer import Tokenizer
from .exporting import CREDIT_MARK
from .loading import read_lexicon
from .model import Lexicon
from .phrases import phrase_tokens

_DERIVED = {"ngram", "freq", "max.value", "max.prop", "weight", "reading", "score"}
_WORD_HEADERS = ("entry", "ngram", "word", "words", "term", "token", "단어", "어휘", "표현")
_NUMBER_FORMS = {"[−–]": "-", r"^\(([\d.,]+)\)$": r"-\1", r"^([+-]?\d+),(\d{1,2})$": r"\1.\2", r"[, ](\d{3})": r"\1"}
_POLES = dict.fromkeys(("pos", "positive", "긍정"), POS) | dict.fromkeys(("neg", "negative", "부정"), NEG)
_LABEL_WEIGHT = 2.0  # what a word with a label and no score adds to that label


@dataclass(frozen=True, eq=False)
class Imported:
    """`unused` lists the lines that gave no entry: `row`, `text` and `reason`."""

    lexicon: Lexicon
    unused: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["row", "text", "reason"]))


def import_lexicon(source: Source) -> Imported:
    upload = read_bytes(source)
    if upload.data.startswith(b"PAR1") and describe(upload.data, upload.name):
        return Imported(read_lexicon(upload.data, upload.name))
    frame, credit = _cells(upload)
    names = [name.strip().lower() for name in frame.columns]
    counted = (names[0] in ("ngram", "entry") or {POS, NEG} <= set(frame)) and len(_count_columns(frame)) > 1
    texts, values, labels, reasons = _counts(frame) if counted else _scores(frame)
    entries, tokenizer = _entries(texts, reasons, plain=not counted)
    used = (reasons == "").to_numpy()
    if not used.any() or len(labels) < 2:
        raise KosacError(
            "{name} is not a lexicon that can be read. "
            "It needs ngram and a count per label, or words with scores or labels.",
            name=upload.name,
        )
    coded = entries.filter(used).dictionary_encode()
    rows, summed = coded.indices.to_numpy(), np.zeros((len(coded.dictionary), len(labels)))
    np.add.at(summed, rows, values[used])
    lexicon = Lexicon(coded.dictionary, labels, summed.astype(np.int64), tokenizer=tokenizer, credit=credit)
    if not counted:  # spellings that come to one entry are averaged
        weights = summed / np.bincount(rows)[:, None]
        lexicon = replace(lexicon, counts=np.zeros_like(lexicon.counts), weights=weights, kind="scored")
    unused = pd.DataFrame({"row": frame.index + 1, "text": texts, "reason": reasons})[~used]
    return Imported(lexicon, unused)


def _cells(upload: Upload) -> tuple[pd.DataFrame, str]:
    """The table under its header, with the words first, and any credit that an export put in it."""
    table = read_table(upload, header=False)
    if "lexicon" in table.sheets and table.sheet != "lexicon":
        table = read_table(upload, header=False, sheet="lexicon")
    frame = table.frame.apply(unguard)
    if not table.has_header:
        body = frame.iloc[(frame[:20] != "").sum(axis=1).gt(1).argmax() :]  # below any titles
        names = [cell.strip().lower() for cell in body.iloc[0]]
        if (not names[0] or set(names) & set(_WORD_HEADERS)) and _is_header(body):
            frame = body.iloc[1:].set_axis(body.iloc[0].tolist(), axis=1).reset_index(drop=True)
        elif _is_header(frame):
            frame = read_table(upload, sheet=table.sheet).frame.apply(unguard)
    frame = _words_first(frame.loc[:, (frame != "").any().to_numpy()])
    if frame.shape[1] < 2 or frame.empty:
        raise KosacError(
            "{name} needs a column of words and at least one of counts, scores or labels.", name=upload.name
        )
    marked = frame.iloc[:, 0].str.startswith(CREDIT_MARK)
    credit = " ".join(frame.iloc[:, 0][marked].str.removeprefix(CREDIT_MARK))
    if "credit" in table.sheets:
        credit = read_table(upload, sheet="credit", header=True).frame.iloc[0, 0]
    return frame[~marked], credit


def _words_first(frame: pd.DataFrame) -> pd.DataFrame:
    """The columns without any row numbers, and with the one that the header names for words in front."""
    names = [str(name).strip().lower() for name in frame.columns]
    if not names or names[0] in _WORD_HEADERS:
        return frame
    order = [names.index(name) for name in _WORD_HEADERS if name in names][:1]
    first = _numbers(frame.iloc[:, 0])
    numbered = len(names) > 2 and first.notna().all() and (not order or not names[0] or (first.diff()[1:] > 0).all())
    return frame.iloc[:, order + [n for n in range(int(numbered), len(names)) if n not in order]]


def _is_header(frame: pd.DataFrame) -> bool:
    """A first row is data if its second cell is a score, or a label that recurs below."""
    if frame.iloc[0, 0].strip().lower() in ("ngram", "entry") or frame.shape[1] < 2:
        return True
    second = frame.iloc[:, 1]
    return bool(_numbers(second[:1]).isna().all() and (second == second.iloc[0]).sum() == 1)


def _numbers(cells: pd.Series) -> pd.Series:
    plain = cells.str.normalize("NFKC").str.strip()
    for written, meant in _NUMBER_FORMS.items():
        plain = plain.str.replace(written, meant, regex=True)
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    return numbers.where(numbers.abs() < 1e15)


def _count_columns(frame: pd.DataFrame) -> list[int]:
    names = [str(name) for name in frame.columns]
    derived = _DERIVED if "max.prop" in names else set()
    return [
        n for n, name in enumerate(names) if n and name not in derived and _numbers(frame.iloc[:50, n]).notna().any()
    ]


def _counts(frame: pd.DataFrame) -> tuple[pd.Series, np.ndarray, tuple[str, ...], pd.Series]:
    columns, texts = _count_columns(frame), frame.iloc[:, 0]
    labels = tuple(str(frame.columns[n]).strip().removesuffix(" (label)") for n in columns)
    polar = tuple(_POLES.get(label.lower(), label) for label in labels)
    labels = polar if {POS, NEG} <= set(polar) and len(set(polar)) == len(polar) else labels
    if len(labels) > limits.LABELS or len(set(labels)) < len(labels):
        raise KosacError("A lexicon needs 2 to {limit} count columns with different names.", limit=limits.LABELS)
    values = np.column_stack([_numbers(frame.iloc[:, n].replace("", "0")) for n in columns])
    if list(frame.columns).count("freq") == 1 and "max.prop" in frame and (np.nansum(values, axis=1) < 1.1).all():
        # KOSAC's 2016 layout: shares of `freq`, and semicolons between morphemes.
        values = (values * np.maximum(_numbers(frame["freq"]).to_numpy(), 1)[:, None]).round()
        texts = texts.str.replace(f"({TAG});", r"\1 ", regex=True)
    whole = ((values >= 0) & (values == values.round())).all(axis=1)
    whole &= (frame.iloc[:, columns] != "").any(axis=1).to_numpy()
    reasons = pd.Series(np.where(whole, "", N_("a count is not a whole number of 0 or more")), index=frame.index)
    return texts, values, labels, reasons


def _scores(frame: pd.DataFrame) -> tuple[pd.Series, np.ndarray, tuple[str, ...], pd.Series]:
    numeric = [n for n in range(frame.shape[1]) if _numbers(frame.iloc[:, n]).notna().mean() > 0.5]
    if numeric[:1] == [0]:
        frame, numeric = frame.iloc[:, [1, 0]], [1]
    texts, cells = frame.iloc[:, 0], frame.iloc[:, numeric[0] if numeric else 1]
    if numeric and _numbers(cells).min() < 0:
        run_on = texts.str.extract(r"^(.+?) +([+-]?\d+(?:\.\d+)?)$")  # a space where the tab should be
        mend = (cells == "") & run_on[0].notna()
        texts, scores = texts.mask(mend, run_on[0]), _numbers(cells.mask(mend, run_on[1]))
        reasons = np.where(scores.isna(), N_("the score is not a number"), "")
        return (
            texts,
            np.column_stack([np.zeros(len(scores)), scores]),
            (NEG, POS),
            pd.Series(reasons, index=frame.index),
        )
    if numeric and set(_numbers(cells).dropna()) != {0, 1}:
        raise KosacError(
            "No score is below zero, so it is unclear which words are negative. Give those negative scores."
        )
    layout = guess_layout(
        Table(pd.DataFrame({"word": texts, "label": cells})), text_column="word", label_column="label"
    )
    named = cells.map(layout.mapping)
    labels = tuple(sorted(set(named.dropna())))
    labels = (NEG, POS) if set(labels) < {NEG, POS} else labels
    if len(labels) > limits.LABELS:
        raise KosacError(
            "The second column has more than {limit} labels. It should hold scores or labels.", limit=limits.LABELS
        )
    values = _LABEL_WEIGHT * (named.to_numpy(dtype=object)[:, None] == np.array(labels, dtype=object))
    return texts, values, labels, pd.Series(np.where(named.isna(), N_("it has no label"), ""), index=frame.index)


def _entries(texts: pd.Series, reasons: pd.Series, *, plain: bool) -> tuple[pa.Array, Tokenizer]:
    """Each line's entry in the one spelling. Adds to `reasons` for the lines that cannot be one."""
    texts = texts.str.strip()
    tagged = texts.str.contains(f".{TAG}$") & ~texts.str.endswith(CHAR_TAG)
    language = "ko" if tagged.mean() > 0.2 else guess_language(texts) or "en"
    tokenizer = Tokenizer(language)
    ready = tagged | texts.str.endswith(CHAR_TAG) | (language == "en" and not plain)
    reasons[texts.str.len() > limits.TEXT_CHARS] = N_("it is longer than five morphemes or words")
    todo = ~ready & (reasons == "")
    if todo.any():
        texts[todo] = [" ".join(tokens) for tokens in phrase_tokens(texts[todo].tolist(), tokenizer)]
    words = split_entries(pa.array(texts.tolist(), pa.string()), language)
    coded = words.flatten().dictionary_encode()
    spelled = [_spell(token, language) for token in coded.dictionary.to_pylist()]
    words = pa.ListArray.from_arrays(words.offsets, pa.array(spelled, pa.string()).take(coded.indices))
    reasons[pc.list_value_length(words).to_numpy() > limits.NGRAM] = N_("it is longer than five morphemes or words")
    reasons[(texts == "") | (texts == CHAR_TAG)] = N_("it holds no word or known emoticon")
    reasons[texts.str.endswith(CHAR_TAG) & (texts.str.len() > 12 + len(CHAR_TAG))] = N_(
        "it is longer than five morphemes or words"
    )
    return pc.binary_join(words, " "), tokenizer


def _spell(token: str, language: str) -> str:
    if token.endswith(CHAR_TAG):
        return token
    return fold(normalise(token)) if language == "ko" and re.search(f"{TAG}$", token) else normalise(token).lower()
