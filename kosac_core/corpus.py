"""Labelled texts, and the seeded splits made from them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from .messages import Message
from .text import guess_language, normalise

POS, NEU, NEG = "POS", "NEU", "NEG"
LEFT_OUT_COLUMNS = ["row", "text", "label", "reason"]


def text_hashes(texts: pd.Series) -> np.ndarray:
    """A 64-bit fingerprint of each text, the same on every machine."""
    digests = b"".join(hashlib.blake2b(text.strip().encode(), digest_size=8).digest() for text in texts.tolist())
    return np.frombuffer(digests, dtype="<u8")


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

    @classmethod
    def from_texts(cls, texts: Iterable[str], labels: Iterable[str], *, language: str | None = None) -> "Corpus":
        clean = pd.Series([normalise(text) for text in texts], dtype="str")
        return cls(clean, pd.Series(list(labels), dtype="str"), language or guess_language(clean) or "ko")

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def label_counts(self) -> dict[str, int]:
        return {str(label): int(count) for label, count in sorted(self.labels.value_counts().items())}

    @cached_property
    def hashes(self) -> np.ndarray:
        return text_hashes(self.texts)

    @cached_property
    def duplicates(self) -> int:
        """Rows that repeat an earlier row's text."""
        return len(self) - len(pd.unique(self.hashes))

    @cached_property
    def conflicts(self) -> int:
        """Distinct texts that occur under more than one label."""
        pairs = pd.DataFrame({"text": self.hashes, "label": self.labels}).drop_duplicates()
        return int(pairs["text"][pairs["text"].duplicated()].nunique())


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
