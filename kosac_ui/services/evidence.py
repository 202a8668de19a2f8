"""What stands behind an entry: its relatives in the lexicon, words of similar meaning, and the texts that hold it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core.lexicon import CONTENT, Lexicon, find_words, holding
from kosac_core.scoring import occurrences, rows_to_search
from kosac_core.tokens import CHAR_TAG, Examples, Tokens, similar_words, split_entry, written_form

from .words import dictionary_forms

_PIECE = 1_000_000  # tokens matched at a time for examples, which the first piece usually has
_EXAMPLE_PIECES = 10


@dataclass(frozen=True, eq=False)
class Texts:
    """Analysed texts to quote from. Text i is tagged `labels[codes[i]]`, and untagged where its code is -1."""

    name: str
    tokens: Tokens
    labels: tuple[str, ...] = ()
    codes: np.ndarray | None = None

    @classmethod
    def of(cls, name: str, examples: Examples) -> "Texts":
        return cls(name, examples.tokens, examples.labels, examples.y)

    @property
    def tag_checksum(self) -> int:
        return 0 if self.codes is None else hash(self.codes.tobytes())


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


def _word_rows(lexicon: Lexicon) -> pd.Series:
    """The row of each single word by its dictionary form, the most frequent first."""
    rows = np.flatnonzero((lexicon.keys.sizes == 1) & ~lexicon.keys.letters)
    rows = rows[np.argsort(-lexicon.freq[rows], kind="stable")]
    return pd.Series(rows, dictionary_forms(lexicon.entries.take(rows)).to_pylist())


def other_forms(lexicon: Lexicon, entry: str) -> pd.DataFrame:
    """The single words that are this word under another tag: 훌륭/XR for 훌륭하/VA."""
    words = _word_rows(lexicon)
    rows = words[words.index == dictionary_forms(pa.array([entry]))[0].as_py()].to_numpy()
    return describe_rows(lexicon, rows[rows != lexicon.find(entry)])


def similar_entries(lexicon: Lexicon, entry: str, most: int = 15) -> pd.DataFrame:
    """Words of similar meaning, nearest first: `entry`, `reading`, `similarity`, and `weight` unless it is missing.

    A word that the lexicon holds under another tag is given as that entry. A phrase has no similar words.
    """
    content = [token for token in split_entry(entry, "ko") if token.rpartition("/")[2] in (*CONTENT, "IC")]
    nearest = similar_words(content[0], 2 * most) if len(content) == 1 else {}
    forms = dictionary_forms(pa.array([*content[:1], *nearest], pa.string())).to_pylist()
    words, shown, found = _word_rows(lexicon), set(forms[:1]), []
    for (token, similarity), form in zip(nearest.items(), forms[1:], strict=True):
        if form not in shown:
            shown.add(form)
            rows = words[words.index == form].tolist()
            held, weight = (lexicon.entries[rows[0]].as_py(), lexicon.weight[rows[0]]) if rows else (token, np.nan)
            found.append((held, written_form(held), similarity, weight))
    return pd.DataFrame(found[:most], columns=["entry", "reading", "similarity", "weight"])


def _token_uses(tokens: Tokens, start: np.ndarray, stop: np.ndarray, entry: np.ndarray) -> np.ndarray:
    rows = np.searchsorted(tokens.offsets, start, side="right") - 1
    return np.array([entry, rows, tokens.starts[start], tokens.ends[stop - 1]], dtype=np.int32)


def _counted_uses(lexicon: Lexicon, entries: list[str], tokens: Tokens) -> np.ndarray:
    """The uses that a build counts: those with these very tags."""
    found = occurrences(entries, tokens, lexicon.language)[0]
    return _token_uses(tokens, found.start, found.stop, found.entry)


def _typed_uses(lexicon: Lexicon, entries: list[str], tokens: Tokens) -> np.ndarray:
    """An entry from an edit or a word list is found however it is tagged, as in scoring."""
    return _token_uses(tokens, *find_words(entries, tokens, lexicon.tokenizer))


def _character_uses(lexicon: Lexicon, entries: list[str], tokens: Tokens) -> np.ndarray:
    rows = rows_to_search(entries, tokens, lexicon.language)
    found = occurrences(entries, tokens.take(rows), lexicon.language)[-1]
    before = found.layer.offsets[found.text]
    return np.array([found.entry, rows[found.text], found.start - before, found.stop - before], dtype=np.int32)


def _uses(lexicon: Lexicon, entries: Sequence[str], tokens: Tokens, size: int) -> Iterator[np.ndarray]:
    """Piece by piece, a column per use: the entry's number, the text's row, and the start and end in that text."""
    numbers_of = defaultdict(list)
    for number, entry in enumerate(entries):
        row = lexicon.find(entry)
        finder = _typed_uses if row is not None and lexicon.is_stated[row] else _counted_uses
        numbers_of[_character_uses if entry.endswith(CHAR_TAG) else finder].append(number)
    done = 0
    for piece in tokens.pieces(size):
        parts = []
        for finder, numbers in numbers_of.items():
            uses = finder(lexicon, [entries[number] for number in numbers], piece)
            uses[0], uses[1] = np.take(numbers, uses[0]), uses[1] + done
            parts.append(uses)
        yield np.hstack(parts)
        done += len(piece)


def _lines(texts: Texts, uses: np.ndarray) -> pd.DataFrame:
    _entries, rows, starts, ends = uses
    codes = np.full(len(rows), -1) if texts.codes is None else np.maximum(texts.codes[rows], -1)
    labels = pd.Categorical.from_codes(codes, list(texts.labels))
    return pd.DataFrame({"row": rows, "label": labels, "start": starts, "end": ends})


def concordance(lexicon: Lexicon, texts: Texts, entry: str) -> pd.DataFrame:
    """A row per use, in the texts' order: the text's `row` and `label`, and the entry's `start` and `end` in it."""
    return _lines(texts, np.hstack(list(_uses(lexicon, [entry], texts.tokens, 4 * _PIECE))))


def examples_of(lexicon: Lexicon, texts: Texts, entries: Sequence[str], most: int = 2) -> list[pd.DataFrame]:
    """For each entry a few lines `in_context`, spread over its texts. Of a large corpus only the start is read."""
    parts = []
    for part in islice(_uses(lexicon, entries, texts.tokens, _PIECE), _EXAMPLE_PIECES):
        parts.append(part)
        if (np.bincount(np.hstack(parts)[0], minlength=len(entries)) >= most).all():
            break
    uses, examples = np.hstack(parts), []
    for number in range(len(entries)):
        own = uses[:, uses[0] == number]
        firsts = np.unique(own[1], return_index=True)[1]
        spread = [part[len(part) // 2] for part in np.array_split(firsts, most) if len(part)]
        examples.append(in_context(texts, _lines(texts, own[:, spread])))
    return examples


def in_context(texts: Texts, lines: pd.DataFrame) -> pd.DataFrame:
    """Concordance lines with their text, cut into `before`, `match` and `after`. A missing `label` is empty."""
    whole = texts.tokens.texts.take(lines["row"].to_numpy()).to_pylist()
    labels = np.array([*texts.labels, ""])[lines["label"].cat.codes].tolist()
    cuts = zip(whole, lines["start"], lines["end"], labels, strict=True)
    parts = [(text[:start], text[start:end], text[end:], label) for text, start, end, label in cuts]
    return pd.DataFrame(parts, columns=["before", "match", "after", "label"])
