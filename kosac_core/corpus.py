"""Labelled texts, and the seeded splits made from them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .labels import map_labels
from .messages import KosacError, Message
from .text import guess_language, normalise

LEFT_OUT_COLUMNS = ["row", "text", "label", "reason"]


def as_array(texts: pd.Series) -> pa.LargeStringArray:
    """The texts in one block of memory, from which a few can be taken quickly. No copy if they are in one already."""
    array = pa.array(texts, pa.large_string())
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def text_hashes(texts: pa.LargeStringArray) -> np.ndarray:
    """A 64-bit fingerprint of each text, the same on every machine."""
    digests = bytearray()
    for start in range(0, len(texts), 10_000):
        encoded = pc.utf8_trim_whitespace(texts.slice(start, 10_000)).cast(pa.large_binary())
        digests += b"".join([blake2b(text, digest_size=8).digest() for text in encoded.to_numpy(zero_copy_only=False)])
    return np.frombuffer(digests, dtype="<u8")


def fingerprints(*hashes: np.ndarray) -> np.ndarray:
    """Each of these fingerprints once, in order: how a lexicon records the texts that it was built from."""
    ordered = np.sort(np.concatenate(hashes))
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))


@dataclass(frozen=True, eq=False)
class Corpus:
    """`texts` (normalised, never blank) and `labels` are string Series of one length, indexed from 0.

    `left_out` holds the file's other rows, each with its reason as a catalogue message. `notes` account for
    what was never a row: titles, blank lines and other sheets.
    """

    texts: pd.Series
    labels: pd.Series
    language: str = "ko"
    name: str = "corpus"
    text_column: str = "text"
    label_column: str = "label"
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=LEFT_OUT_COLUMNS))
    cache_dir: Path | None = None
    notes: tuple[Message, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "texts", pd.Series(as_array(self.texts), dtype="str"))  # its tokens will share these

    @classmethod
    def from_texts(cls, texts: Iterable[str], labels: Iterable[Any], *, language: str | None = None) -> "Corpus":
        """Labels are read as a file's are: 1 and 0 are POS and NEG, and middle ratings are left out."""
        clean = pd.Series(["" if pd.isna(text) else normalise(str(text)) for text in texts], dtype="str")
        values = pd.Series(["" if pd.isna(label) else str(label) for label in labels], dtype="str")
        if len(clean) != len(values):
            raise KosacError(
                "Each text needs one label. Texts: {texts:,}. Labels: {labels:,}.", texts=len(clean), labels=len(values)
            )
        labelling = map_labels(Counter(values.tolist()))
        if labelling.questions:
            raise KosacError(
                "{question} To do so, pass a DataFrame to read_corpus with labels or scale.",
                question=labelling.questions[0],
            )
        names = values.map(labelling.mapping).astype("str")
        used = names.notna()
        left_out = pd.DataFrame({"row": clean.index + 1, "text": clean, "label": values})[~used].reset_index(drop=True)
        return cls(
            clean[used],
            names[used].reset_index(drop=True),
            language or guess_language(clean) or "ko",
            left_out=left_out.assign(reason=left_out["label"].map(labelling.reason)),
        )

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def label_counts(self) -> dict[str, int]:
        return {str(label): int(count) for label, count in sorted(self.labels.value_counts().items())}

    @cached_property
    def hashes(self) -> np.ndarray:
        return text_hashes(as_array(self.texts))

    @cached_property
    def duplicates(self) -> int:
        """Rows that repeat an earlier row's text."""
        return len(self) - len(fingerprints(self.hashes))

    @cached_property
    def conflicts(self) -> int:
        """Distinct texts that occur under more than one label."""
        labels, names = pd.factorize(self.labels)
        each = np.sort(np.concatenate([fingerprints(self.hashes[labels == n]) for n in range(len(names) or 1)]))
        return len(fingerprints(each[1:][each[1:] == each[:-1]]))


def split_rows(hashes: np.ndarray, labels: np.ndarray, *, share: float = 0.2, seed: int = 0) -> tuple[np.ndarray, ...]:
    """Row numbers to train on and to hold out: stratified, seeded, with identical texts on one side."""
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    group_labels = labels[first]
    held = np.zeros(len(first), dtype=bool)
    random = np.random.default_rng(seed)
    for label in np.unique(group_labels):
        groups = random.permutation(np.flatnonzero(group_labels == label))
        held[groups[: min(max(1, round(share * len(groups))), len(groups) - 1)]] = True
    return np.flatnonzero(~held[group]), np.flatnonzero(held[group])
