"""Analyse a corpus once: its tokens are kept on disk, in parts, so an interrupted analysis resumes."""

import hashlib
import os
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from .. import limits
from ..corpus import Corpus, split_rows
from ..disk import atomic, folder_bytes, home
from ..messages import N_, KosacError
from ..progress import Progress, quiet
from .analyser import Analyser
from .tokens import Tokens, offsets_of

PART_CHARS = 150_000
_in_memory: WeakKeyDictionary[Corpus, tuple[Analyser, "Examples"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Examples:
    """Analysed, labelled texts. Text i has the label `labels[y[i]]` and the fingerprint `hashes[i]`."""

    tokens: Tokens
    y: np.ndarray
    labels: tuple[str, ...]
    hashes: np.ndarray
    analyser: Analyser

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.tokens.take(rows), self.y[rows], self.labels, self.hashes[rows], self.analyser)

    def split(self, *, share: float = 0.2, seed: int = 0) -> tuple["Examples", "Examples"]:
        train, held = split_rows(self.hashes, self.y, share=share, seed=seed)
        if not len(held):
            raise KosacError("There are too few different texts to hold some out for testing. Add more rows.")
        return self.take(train), self.take(held)


def cache_folder(texts: pd.Series, cache_dir: Path | None) -> Path:
    """The folder for everything derived from these texts. Removing it removes all trace of them."""
    digest = hashlib.sha256()
    for start in range(0, len(texts), 50_000):
        digest.update("\0".join([*texts.iloc[start : start + 50_000].tolist(), ""]).encode())
    return (cache_dir or home() / "cache") / digest.hexdigest()[:24]


def analyse(
    corpus: Corpus,
    analyser: Analyser | None = None,
    *,
    progress: Progress = quiet,
    preview: Callable[[Examples], None] | None = None,
) -> Examples:
    """The corpus as tokens. During a long analysis, `preview` is called once with a random part."""
    analyser = analyser or Analyser(corpus.language)
    held = _in_memory.get(corpus)
    if held and held[0] == analyser:
        return held[1]
    y, names = pd.factorize(corpus.labels, sort=True)
    y, labels = y.astype(np.int8), tuple(names)

    def glimpse(rows: np.ndarray, tokens: Tokens) -> None:
        if preview:
            preview(Examples(tokens, y[rows], labels, corpus.hashes[rows], analyser))

    tokens = tokenize_all(corpus.texts, analyser, corpus.cache_dir, progress=progress, glimpse=glimpse)
    examples = Examples(tokens, y, labels, corpus.hashes, analyser)
    _in_memory[corpus] = analyser, examples
    return examples


def is_analysed(corpus: Corpus, analyser: Analyser) -> bool:
    return corpus in _in_memory and _in_memory[corpus][0] == analyser


def tokenize_all(
    texts: pd.Series,
    analyser: Analyser,
    cache_dir: Path | None,
    *,
    progress: Progress = quiet,
    glimpse: Callable[[np.ndarray, Tokens], None] | None = None,
) -> Tokens:
    """Tokenise normalised texts through the cache. Each part is a seeded random sample of the distinct texts."""
    if not len(texts):
        return analyser.tokenize([])
    root = cache_folder(texts, cache_dir)
    folder = root / analyser.signature
    copies, distinct = pd.factorize(texts)
    order = np.random.RandomState(0).permutation(len(distinct))  # RandomState's stream never changes
    shuffled = distinct.to_numpy(dtype=object)[order]
    part_of = np.cumsum(distinct.str.len().to_numpy()[order]) // PART_CHARS
    batches = np.split(shuffled, np.flatnonzero(np.diff(part_of)) + 1)
    parts = [_read(folder / f"{number}.npz", batch) for number, batch in enumerate(batches)]
    missing = [number for number, part in enumerate(parts) if part is None]
    if missing:
        total = sum(len(batches[number]) for number in missing)
        done = 0
        progress(N_("Analysing the texts"), done, total)
        for number, tokens in zip(missing, analyser.stream([batches[n].tolist() for n in missing]), strict=True):
            parts[number] = tokens
            _write(folder / f"{number}.npz", tokens)
            done += len(tokens)
            progress(N_("Analysing the texts"), done, total)
            if glimpse and number == 3 and len(missing) > 8:
                sample = Tokens.join([part for part in parts[:4] if part is not None])
                glimpse(np.unique(copies, return_index=True)[1][order[: len(sample)]], sample)
        _trim(root)
    with suppress(OSError):
        os.utime(root)
    return Tokens.join([part for part in parts if part is not None]).take(np.argsort(order)[copies])


def _write(path: Path, tokens: Tokens) -> None:
    vocabulary = np.frombuffer("\0".join(tokens.vocabulary).encode(), dtype=np.uint8)
    table = np.stack([tokens.ids, tokens.starts, tokens.ends])
    with suppress(KosacError), atomic(path, durable=False) as file:  # without a cache the work is slower, not wrong
        small = table.astype(np.min_scalar_type(table.max(initial=0)))
        np.savez(file, vocabulary=vocabulary, table=small, lengths=np.diff(tokens.offsets).astype(np.int32))


def _read(path: Path, texts: np.ndarray) -> Tokens | None:
    """A stored part, or None if it is absent or damaged: the archive checks each array's CRC."""
    try:
        with path.open("rb") as file, np.load(file) as part:
            words, (ids, starts, ends), lengths = part["vocabulary"], part["table"].astype(np.int32), part["lengths"]
    except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None
    if len(lengths) != len(texts):
        return None
    vocabulary = np.array(words.tobytes().decode().split("\0") if len(words) else [], dtype=object)
    return Tokens(texts, vocabulary, ids, starts, ends, offsets_of(lengths))


def _trim(keep: Path) -> None:
    """Drop the least recently used corpora's tokens until the cache is within its bound."""
    with suppress(OSError):
        used = 0
        for folder in sorted(keep.parent.iterdir(), key=lambda path: (path != keep, -path.stat().st_mtime)):
            used += folder_bytes(folder)
            if used > limits.CACHE_BYTES and folder != keep:
                shutil.rmtree(folder, ignore_errors=True)
