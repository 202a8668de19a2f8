"""What stands behind one entry: its neighbours in the lexicon, and the texts that hold it."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..analysis.cache import Examples
from ..analysis.spelling import LETTERS, SPACE, reading, split_entry
from ..lexicon.editing import holding
from ..lexicon.model import Lexicon
from ..scoring.matching import occurrences


def describe_rows(lexicon: Lexicon, rows: np.ndarray) -> pd.DataFrame:
    frame = lexicon.take(rows).to_frame().assign(weight=lexicon.weight[rows])
    frame.insert(0, "reading", [reading(entry) for entry in frame["entry"]])
    return frame


def related(lexicon: Lexicon, entry: str, most: int = 12) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The most frequent entries that contain this one, and the entries that it contains."""
    tokens = [] if entry.endswith(LETTERS) else split_entry(entry, lexicon.language)
    pieces = {" ".join(tokens[start:stop]) for stop in range(len(tokens) + 1) for start in range(stop)} - {entry}
    inside = pc.is_in(lexicon.entries, pa.array(pieces, pa.string())).to_numpy(zero_copy_only=False)
    longer = np.flatnonzero(holding(lexicon, [entry]) & (lexicon.keys.sizes > len(tokens)) & ~lexicon.keys.letters)
    longer = longer[np.argsort(-lexicon.freq[longer], kind="stable")[:most]]
    return describe_rows(lexicon, longer), describe_rows(lexicon, np.flatnonzero(inside))


def concordance(examples: Examples, entry: str) -> pd.DataFrame:
    """A row per occurrence, in corpus order: the text's `row` and `label`, and the entry's `start` and `end` in it."""
    tokens, language = examples.tokens, examples.analyser.language
    if entry.endswith(LETTERS):
        longest = max(entry.removesuffix(LETTERS).split(SPACE), key=len)
        rows = np.flatnonzero([longest in text.lower() for text in tokens.texts])
    else:
        ids = pd.Index(tokens.vocabulary, dtype=object).get_indexer(split_entry(entry, language))
        places = np.flatnonzero(tokens.ids == ids.max())  # later in the vocabulary is rarer, as a rule
        rows = pd.unique(np.searchsorted(tokens.offsets, places, side="right") - 1)
    candidates = tokens.take(rows)
    found = occurrences([entry], candidates, language)[-1]
    if found.letters:
        start, end = (edge - found.layer.offsets[found.text] for edge in (found.start, found.stop))
    else:
        start, end = candidates.starts[found.start], candidates.ends[found.stop - 1]
    labels = pd.Categorical.from_codes(examples.y[rows[found.text]], list(examples.labels))
    return pd.DataFrame({"row": rows[found.text], "label": labels, "start": start, "end": end})


def in_context(examples: Examples, lines: pd.DataFrame) -> pd.DataFrame:
    """Concordance lines with their text, cut into `before`, `match` and `after`."""
    cuts = zip(examples.tokens.texts[lines["row"].to_numpy()], lines["start"], lines["end"], strict=True)
    parts = [(text[:start], text[start:end], text[end:]) for text, start, end in cuts]
    return pd.DataFrame(parts, columns=["before", "match", "after"]).assign(label=lines["label"].astype(str).to_numpy())
