"""Analyse a corpus once, and keep its tokens on disk.

The distinct texts are analysed in a seeded random order and stored part by part, so that the first parts are a fair
preview and an interrupted analysis resumes. At the end one file replaces the parts.
"""

import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..corpus import Corpus, as_array, split_rows
from ..disk import atomic, folder_bytes, home
from ..messages import N_, KosacError, Progress, quiet
from .arrays import PER_TOKEN, Tokens
from .tokenizer import Tokenizer

PART_CHARS = 150_000
_PREVIEW_PARTS = 4
_ARRAYS = (*PER_TOKEN, "offsets")
_in_memory: WeakKeyDictionary[Corpus, tuple[Tokenizer, "Examples"]] = WeakKeyDictionary()
_loaded: WeakValueDictionary[Path, Tokens] = WeakValueDictionary()  # a corpus and a scored file of the same texts share


@dataclass(frozen=True, eq=False)
class Examples:
    """Analysed, labelled texts. Text i has the label `labels[y[i]]` and the fingerprint `hashes[i]`."""

    tokens: Tokens
    y: np.ndarray
    labels: tuple[str, ...]
    hashes: np.ndarray
    tokenizer: Tokenizer

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def checksum(self) -> str:
        """A SHA-256 of the texts with their labels, in whatever order the rows are."""
        digest = hashlib.sha256()
        for label in sorted(self.labels):
            hashes = np.sort(self.hashes[self.y == self.labels.index(label)])
            digest.update(f"{label}\0{len(hashes)}\0".encode() + hashes.tobytes())
        return digest.hexdigest()

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.tokens.take(rows), self.y[rows], self.labels, self.hashes[rows], self.tokenizer)

    def split(self, *, share: float = 0.2, seed: int = 0) -> tuple["Examples", "Examples"]:
        train, held = split_rows(self.hashes, self.y, share=share, seed=seed)
        if not len(held):
            raise KosacError("There are too few different texts to hold some out for testing. Add more rows.")
        return self.take(train), self.take(held)


def cache_folder(texts: pd.Series, cache_dir: Path | None) -> Path:
    """The folder for everything derived from these texts. Removing it removes all trace of them."""
    digest, array = hashlib.sha256(), as_array(texts)
    end, nothing = (pa.scalar(text, pa.large_string()) for text in ("\0", ""))
    for start in range(0, len(array), 50_000):
        ended = pc.binary_join_element_wise(array.slice(start, 50_000), end, nothing)
        digest.update(ended.buffers()[2][: pc.sum(pc.binary_length(ended)).as_py()])
    return (cache_dir or home() / "cache") / digest.hexdigest()[:24]


def tokenize_corpus(
    corpus: Corpus,
    tokenizer: Tokenizer | None = None,
    *,
    progress: Progress = quiet,
    preview: Callable[[Examples], None] | None = None,
) -> Examples:
    """The corpus as tokens. During a long analysis, `preview` is called once with a random part."""
    tokenizer = tokenizer or Tokenizer(corpus.language)
    held = _in_memory.get(corpus)
    if held and held[0] == tokenizer:
        return held[1]
    y, names = pd.factorize(corpus.labels, sort=True)
    y, labels = y.astype(np.int8), tuple(names)

    def show_sample(rows: np.ndarray, tokens: Tokens) -> None:
        if preview:
            preview(Examples(tokens, y[rows], labels, corpus.hashes[rows], tokenizer))

    tokens = tokenize_all(corpus.texts, tokenizer, corpus.cache_dir, progress=progress, show_sample=show_sample)
    examples = Examples(tokens, y, labels, corpus.hashes, tokenizer)
    _in_memory[corpus] = tokenizer, examples
    return examples


def is_tokenized(corpus: Corpus, tokenizer: Tokenizer) -> bool:
    return corpus in _in_memory and _in_memory[corpus][0] == tokenizer


def tokenize_all(
    texts: pd.Series,
    tokenizer: Tokenizer,
    cache_dir: Path | None,
    *,
    progress: Progress = quiet,
    show_sample: Callable[[np.ndarray, Tokens], None] | None = None,
) -> Tokens:
    """Tokenise normalised texts through the cache. `show_sample` is called once with some rows and their tokens."""
    array = as_array(texts)
    if not len(array):
        return tokenizer.tokenize([])
    root = cache_folder(texts, cache_dir)
    whole, unfinished = root / f"{tokenizer.signature}.npz", root / tokenizer.signature
    tokens = (_loaded.get(whole) if whole.exists() else None) or _read(whole, array)
    if tokens is None:
        copies = array.dictionary_encode().indices.to_numpy()
        order = np.random.RandomState(0).permutation(copies.max() + 1)  # RandomState's stream never changes
        rows = np.unique(copies, return_index=True)[1][order]

        def sampled(part: Tokens) -> None:
            if show_sample:
                show_sample(rows[: len(part)], part)

        shuffled = Tokens.join(_parts(array.take(rows), tokenizer, unfinished, progress, sampled))
        tokens = replace(shuffled.take(np.argsort(order)[copies]), texts=array)
        if _write(whole, tokens):
            shutil.rmtree(unfinished, ignore_errors=True)
        _trim(root)
    _loaded[whole] = tokens
    with suppress(OSError):
        os.utime(root)
    return tokens


def _parts(
    texts: pa.LargeStringArray,
    tokenizer: Tokenizer,
    folder: Path,
    progress: Progress,
    show_sample: Callable[[Tokens], None],
) -> Iterator[Tokens]:
    """The tokens in parts, going on from those that an interrupted analysis left in `folder`."""
    cuts = np.flatnonzero(np.diff(np.cumsum(pc.utf8_length(texts).to_numpy()) // PART_CHARS)) + 1
    batches = [texts[first:last] for first, last in pairwise([0, *cuts, len(texts)])]
    kept = 0
    while kept < len(batches) and (part := _read(folder / f"{kept}.npz", batches[kept])) is not None:
        kept += 1
        yield part
    done, total, first = 0, sum(map(len, batches[kept:])), []
    progress(N_("Analysing the texts"), done, total)
    for number, part in enumerate(tokenizer.stream(batches[kept:]), kept):
        if number < len(batches) - 1:
            _write(folder / f"{number}.npz", part)
        done += len(part)
        progress(N_("Analysing the texts"), done, total)
        if not kept and number < _PREVIEW_PARTS < len(batches) / 2:
            first.append(part)
            if len(first) == _PREVIEW_PARTS:
                show_sample(Tokens.join(first))
        yield part


def _write(path: Path, tokens: Tokens) -> bool:
    """Whether it could be stored. Without a cache the work is slower, not wrong."""
    words = np.frombuffer("\0".join(tokens.vocabulary).encode(), dtype=np.uint8)
    try:
        with atomic(path, durable=False) as file:
            np.savez(file, words=words, **{name: getattr(tokens, name) for name in _ARRAYS})
    except KosacError:
        return False
    return True


def _read(path: Path, texts: pa.LargeStringArray) -> Tokens | None:
    """Stored tokens, or None if they are absent or damaged: the archive checks each array's CRC."""
    try:
        with zipfile.ZipFile(path) as archive:  # `read` checks a member whole before NumPy parses its header
            arrays = {name: np.load(io.BytesIO(archive.read(f"{name}.npy"))) for name in ("words", *_ARRAYS)}
    except Exception:  # a damaged directory can raise nearly anything
        return None
    words = arrays.pop("words").tobytes().decode()
    if len(arrays["offsets"]) != len(texts) + 1:
        return None
    return Tokens(texts, np.array(words.split("\0") if words else [], dtype=object), **arrays)


def _trim(keep: Path) -> None:
    """Drop the least recently used corpora's tokens until the cache is within its bound."""
    with suppress(OSError):
        used = 0
        for folder in sorted(keep.parent.iterdir(), key=lambda path: (path != keep, -path.stat().st_mtime)):
            used += folder_bytes(folder)
            if used > limits.CACHE_BYTES and folder != keep:
                shutil.rmtree(folder, ignore_errors=True)
