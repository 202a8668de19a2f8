"""What stands behind one entry: its neighbours in the lexicon, and the texts that hold it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core.lexicon.editing import holding
from kosac_core.lexicon.model import Lexicon
from kosac_core.scoring.matching import occurrences
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.cache import Examples
from kosac_core.tokens.display import written_form
from kosac_core.tokens.spelling import CHAR_TAG, SPACE, split_entry


@dataclass(frozen=True, eq=False)
class Texts:
    """Analysed texts to quote from. Text i is tagged `labels[codes[i]]`, and untagged where its code is -1."""

    name: str
    tokens: Tokens
    labels: tuple[str, ...] = ()
    codes: np.ndarray | None = None


def describe_rows(lexicon: Lexicon, rows: np.ndarray) -> pd.DataFrame:
    frame = lexicon.take(rows).to_frame().assign(weight=lexicon.weight[rows])
    frame.insert(0, "reading", [written_form(entry) for entry in frame["entry"]])
    return frame


def related(lexicon: Lexicon, entry: str, most: int = 12) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most frequent entries that contain this one, and the entries that it contains."""
    tokens = [] if entry.endswith(CHAR_TAG) else split_entry(entry, lexicon.language)
    pieces = {" ".join(tokens[start:stop]) for stop in range(len(tokens) + 1) for start in range(stop)} - {entry}
    inside = pc.is_in(lexicon.entries, pa.array(pieces, pa.string())).to_numpy(zero_copy_only=False)
    longer = np.flatnonzero(holding(lexicon, [entry]) & (lexicon.keys.sizes > len(tokens)) & ~lexicon.keys.letters)
    longer = longer[np.argsort(-lexicon.freq[longer], kind="stable")[:most]]
    return describe_rows(lexicon, longer), describe_rows(lexicon, np.flatnonzero(inside))


def _word_lines(tokens: Tokens, words: list[str]) -> tuple[np.ndarray, ...]:
    ids = pd.Index(tokens.vocabulary, dtype=object).get_indexer(words)
    rarest = int(ids.argmax())  # later in the vocabulary is rarer, as a rule
    first = np.flatnonzero(tokens.ids[rarest:] == ids[rarest])
    rows = np.searchsorted(tokens.offsets, first, side="right") - 1
    holds = first + len(ids) <= tokens.offsets[rows + 1]
    for step, wanted in enumerate(ids):
        holds &= tokens.ids.take(first + step, mode="clip") == wanted
    return rows[holds], tokens.starts[first[holds]], tokens.ends[first[holds] + len(ids) - 1]


def _letter_lines(tokens: Tokens, entry: str, language: str) -> tuple[np.ndarray, ...]:
    longest = max(entry.removesuffix(CHAR_TAG).split(SPACE), key=len)
    rows = np.flatnonzero(pc.match_substring(tokens.texts, longest, ignore_case=longest != longest.upper()))
    lines, done = [], 0
    for piece in tokens.take(rows).pieces(100_000):
        found = occurrences([entry], piece, language)[-1]
        before = found.layer.offsets[found.text]
        lines.append((rows[done + found.text], found.start - before, found.stop - before))
        done += len(piece)
    return tuple(map(np.concatenate, zip(*lines, strict=True)))


def concordance(examples: Examples, entry: str) -> pd.DataFrame:
    """A row per occurrence, in corpus order: the text's `row` and `label`, and the entry's `start` and `end` in it."""
    tokens, language = examples.tokens, examples.tokenizer.language
    if entry.endswith(CHAR_TAG):
        rows, start, end = _letter_lines(tokens, entry, language)
    else:
        rows, start, end = _word_lines(tokens, split_entry(entry, language))
    labels = pd.Categorical.from_codes(examples.y[rows], list(examples.labels))
    return pd.DataFrame({"row": rows, "label": labels, "start": start, "end": end})


def in_context(examples: Examples, lines: pd.DataFrame) -> pd.DataFrame:
    """Concordance lines with their text, cut into `before`, `match` and `after`."""
    texts = examples.tokens.texts.take(lines["row"].to_numpy()).to_pylist()
    cuts = zip(texts, lines["start"], lines["end"], strict=True)
    parts = [(text[:start], text[start:end], text[end:]) for text, start, end in cuts]
    return pd.DataFrame(parts, columns=["before", "match", "after"]).assign(label=lines["label"].astype(str).to_numpy())
