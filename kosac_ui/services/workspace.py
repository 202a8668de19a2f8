"""A user's saved corpora and lexicons: one Parquet file each, named after what the user called it."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote
from weakref import WeakValueDictionary

from cachetools import LRUCache
from filelock import FileLock

from kosac_core import limits
from kosac_core.catalogue import CORPORA, LEXICONS, named_corpus, named_lexicon
from kosac_core.corpus import Corpus
from kosac_core.disk import atomic, folder_bytes, home
from kosac_core.formats.parquet import describe
from kosac_core.lexicon.loading import read_lexicon
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.parquet import lexicon_bytes
from kosac_core.messages import KosacError
from kosac_core.text import normalise
from kosac_core.tokens.cache import cache_folder

from .saved_corpora import corpus_bytes, read_saved_corpus

Collection = Literal["lexicons", "corpora"]
NAMED = {"lexicons": LEXICONS, "corpora": CORPORA}
_PREFIX = "k-"  # keeps a name such as CON or .. from meaning anything to the file system
_Stamp = tuple[int, int, int]  # inode, time and size, which tell whether a file has changed

# What is in use anywhere is found again, so that it stays one object. The latest version of each recent file is
# kept even when unused: five large ones, or hundreds of small ones.
_in_use: WeakValueDictionary[tuple[Path, _Stamp], Any] = WeakValueDictionary()
_recent: LRUCache[Path, tuple[int, Any]] = LRUCache(500, getsizeof=lambda kept: min(1 + kept[0] // 100_000, 100))
_keeping = threading.Lock()


def _stamp(path: Path) -> _Stamp:
    stat = path.stat()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def _keep(path: Path, stamp: _Stamp, item: Any) -> Any:
    with _keeping:
        _in_use[path, stamp], _recent[path] = item, (stamp[2], item)
    return item


def clean_name(name: str) -> str:
    name = " ".join(normalise(name).split())
    if not 1 <= len(name) <= limits.NAME_CHARS or len(name.encode()) > 3 * limits.NAME_CHARS:
        raise KosacError("Give it a name of 1 to {limit} characters.", limit=limits.NAME_CHARS)
    return name


def _stem(wish: str) -> str:
    """A valid name from any text, with room left for a number."""
    name = " ".join(normalise(wish).split())
    return name.encode()[:160].decode(errors="ignore")[: limits.NAME_CHARS - 5].strip() or "untitled"


@dataclass(frozen=True)
class Workspace:
    """Several processes can share one: changes are made under a file lock, and every write is atomic."""

    root: Path
    quota: int | None = None

    @classmethod
    def owner(cls) -> "Workspace":
        return cls(home())

    @classmethod
    def visitor(cls, secret: str) -> "Workspace":
        """A private workspace, which lasts until it has been unused for a day."""
        root = home() / "visitors" / hashlib.sha256(secret.encode()).hexdigest()[:32]
        with suppress(FileNotFoundError):
            os.utime(root)
        return cls(root, limits.VISITOR_BYTES)

    @property
    def cache_dir(self) -> Path:
        return self.root / "cache"

    @contextmanager
    def _lock(self) -> Iterator[None]:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            with FileLock(self.root / ".lock", is_singleton=True):
                yield
        except OSError as error:
            raise KosacError("The folder for saved work cannot be changed ({cause}).", cause=error.strerror) from error

    def _path(self, collection: Collection, name: str) -> Path:
        safe = "".join(f"%{ord(letter):02X}" if letter in '%/\\:*?"<>|' else letter for letter in clean_name(name))
        return self.root / collection / f"{_PREFIX}{safe}.parquet"

    def names(self, collection: Collection) -> list[str]:
        return sorted(
            unquote(path.stem.removeprefix(_PREFIX)) for path in (self.root / collection).glob(f"{_PREFIX}*.parquet")
        )

    def taken(self, collection: Collection, name: str) -> str | None:
        """The existing name that this one would collide with. Windows does not tell case apart."""
        wanted = clean_name(name).casefold()
        return next(
            (other for other in (*NAMED[collection], *self.names(collection)) if other.casefold() == wanted), None
        )

    def free_name(self, collection: Collection, wish: str) -> str:
        stem = _stem(wish)
        return next(
            name for n in range(1, 9999) if not self.taken(collection, name := stem if n == 1 else f"{stem} {n}")
        )

    def about(self, collection: Collection, name: str) -> dict[str, Any]:
        return describe(self._path(collection, name), name) or {}

    def _load(self, collection: Collection, name: str) -> Any:
        path = self._path(collection, name)
        try:
            stamp = _stamp(path)
            if (item := _in_use.get((path, stamp))) is not None:
                return _keep(path, stamp, item)
            data = path.read_bytes()
        except FileNotFoundError:
            raise KosacError("Nothing is saved under the name {name} any more.", name=name) from None
        item = read_lexicon(data, name) if collection == "lexicons" else read_saved_corpus(data, name, self.cache_dir)
        return _keep(path, stamp, item)

    def lexicon(self, name: str) -> Lexicon:
        return named_lexicon(name) if name in LEXICONS else self._load("lexicons", name)

    def corpus(self, name: str) -> Corpus:
        return named_corpus(name) if name in CORPORA else self._load("corpora", name)

    def check_free(self, collection: Collection, name: str, *, overwrite: bool = False) -> str:
        """The name to write under."""
        other = self.taken(collection, name)
        if other in NAMED[collection]:
            raise KosacError("{name} is the name of something built in. Choose another name.", name=other)
        if other and not overwrite:
            raise KosacError("{name} already exists. Choose another name.", name=other)
        return other or clean_name(name)

    def _save(self, collection: Collection, name: str, item: Any, data: bytes, overwrite: bool) -> str:
        with self._lock():
            name = self.check_free(collection, name, overwrite=overwrite)
            if self.quota and folder_bytes(self.root) + len(data) > self.quota:
                raise KosacError(
                    "Your workspace is full ({limit} MB). Delete something first.", limit=self.quota // limits.MB
                )
            path = self._path(collection, name)
            for leftover in path.parent.glob(".*.partial"):  # from a process that was killed while it held the lock
                leftover.unlink()
            with atomic(path) as file:
                file.write(data)
            item = replace(item, name=name, cache_dir=self.cache_dir) if collection == "corpora" else item
            _keep(path, _stamp(path), item)
        return name

    def save_lexicon(self, name: str, lexicon: Lexicon, *, overwrite: bool = False) -> str:
        return self._save("lexicons", name, lexicon, lexicon_bytes(lexicon), overwrite)

    def save_corpus(self, name: str, corpus: Corpus) -> str:
        return self._save("corpora", name, corpus, corpus_bytes(corpus), False)

    def keep_corpus(self, name: str, corpus: Corpus) -> str:
        """Save under a free name, unless the very same corpus is already saved."""
        for saved in self.names("corpora"):
            with suppress(KosacError):
                if self.about("corpora", saved)["labels"] == corpus.label_counts and saved.startswith(_stem(name)):
                    other = self.corpus(saved)
                    if (
                        other.texts.equals(corpus.texts)
                        and other.labels.equals(corpus.labels)
                        and other.language == corpus.language
                    ):
                        return saved
        with self._lock():
            return self.save_corpus(self.free_name("corpora", name), corpus)

    def change_lexicon(self, name: str, change: Callable[[Lexicon], Lexicon]) -> str:
        """Save `change` of the latest version. A built-in lexicon is left alone, and the result is a copy."""
        with self._lock():
            target = self.free_name("lexicons", f"{name} (edited)") if name in LEXICONS else name
            return self.save_lexicon(target, change(self.lexicon(name)), overwrite=True)

    def rename(self, collection: Collection, old: str, new: str) -> str:
        with self._lock():
            if self.taken(collection, new) != old:
                self.check_free(collection, new)
            if old not in self.names(collection):
                raise KosacError("Nothing is saved under the name {name} any more.", name=old)
            self._path(collection, old).rename(self._path(collection, new))
        return clean_name(new)

    def delete(self, collection: Collection, name: str) -> None:
        """Deleting a corpus also removes its tokens, from which its text could be put together again."""
        with self._lock():
            if collection == "corpora" and name in self.names(collection):
                try:
                    traces = cache_folder(self.corpus(name).texts, self.cache_dir)
                except KosacError:  # unreadable, so its tokens cannot be told from the others
                    traces = self.cache_dir
                shutil.rmtree(traces, ignore_errors=True)
            self._path(collection, name).unlink(missing_ok=True)
            with _keeping:
                _recent.pop(self._path(collection, name), None)


def remove_expired_visitors() -> None:
    for root in (home() / "visitors").glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - root.stat().st_mtime > limits.VISITOR_HOURS * 3600:
                shutil.rmtree(root, ignore_errors=True)
