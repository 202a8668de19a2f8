"""A user's saved corpora and lexicons: one Parquet file each, named after what the user called it."""

import hashlib
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import unquote
from weakref import WeakValueDictionary

import pandas as pd
import pyarrow as pa
from cachetools import LRUCache
from filelock import FileLock

from kosac_core import limits
from kosac_core.catalogue import CORPORA, LEXICONS, named_corpus, named_lexicon
from kosac_core.corpus import Corpus
from kosac_core.disk import atomic, folder_bytes, home
from kosac_core.formats.parquet import describe, parquet_bytes, read_parquet, reporting_damage
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits, with_threshold
from kosac_core.lexicon.loading import read_lexicon
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.parquet import lexicon_bytes
from kosac_core.messages import KosacError
from kosac_core.text import normalise
from kosac_core.tokens.cache import cache_folder

from .saved_corpora import corpus_bytes, read_saved_corpus

Collection = Literal["lexicons", "corpora", "topics", "scored", "labelling", "stoplists"]
NAMED: dict[Collection, tuple[str, ...]] = {"lexicons": LEXICONS, "corpora": CORPORA}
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


def _changed(name: str) -> KosacError:
    return KosacError(
        "Nothing was done: {name} has changed, perhaps in another tab. Look again, and repeat it if need be.", name=name
    )


def _stem(wish: str) -> str:
    """A valid name from any text, with room left for a number."""
    name = " ".join(normalise(wish).split())
    return name.encode()[:160].decode(errors="ignore")[: limits.NAME_CHARS - 5].strip() or "untitled"


@dataclass(frozen=True)
class Item:
    """A saved or built-in thing as it was when a page drew it. `version` is None if there was no such file."""

    collection: Collection
    name: str
    version: _Stamp | None


@dataclass(frozen=True, eq=False)
class SavedTable:
    """Any saved thing other than a lexicon or a corpus: its rows, and a description that JSON can hold."""

    frame: pd.DataFrame
    about: dict[str, Any]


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
            (other for other in (*NAMED.get(collection, ()), *self.names(collection)) if other.casefold() == wanted),
            None,
        )

    def free_name(self, collection: Collection, wish: str) -> str:
        stem = _stem(wish)
        return next(
            name for n in range(1, 9999) if not self.taken(collection, name := stem if n == 1 else f"{stem} {n}")
        )

    def item(self, collection: Collection, name: str) -> Item:
        """The present version. Take it before reading the thing, so that it is never newer than what is shown."""
        try:
            return Item(collection, name, _stamp(self._path(collection, name)))
        except (OSError, KosacError):
            return Item(collection, name, None)

    def check_unchanged(self, item: Item) -> None:
        now = self.item(item.collection, item.name)
        if now.version is None and item.name not in NAMED.get(item.collection, ()):
            raise KosacError("Nothing was done: {name} has been renamed or deleted.", name=item.name)
        if now != item:
            raise _changed(item.name)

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
        if collection == "lexicons":
            return _keep(path, stamp, read_lexicon(data, name))
        if collection == "corpora":
            return _keep(path, stamp, read_saved_corpus(data, name, self.cache_dir))
        table, about = read_parquet(data, name, collection)
        return _keep(path, stamp, SavedTable(table.to_pandas(), about))

    def table(self, collection: Collection, name: str) -> SavedTable:
        return self._load(collection, name)

    def lexicon(self, name: str) -> Lexicon:
        return named_lexicon(name) if name in LEXICONS else self._load("lexicons", name)

    def corpus(self, name: str) -> Corpus:
        return named_corpus(name) if name in CORPORA else self._load("corpora", name)

    def check_free(self, collection: Collection, name: str, *, overwrite: bool = False) -> str:
        """The name to write under."""
        other = self.taken(collection, name)
        if other in NAMED.get(collection, ()):
            raise KosacError("{name} is the name of something built in. Choose another name.", name=other)
        if other and not overwrite:
            raise KosacError("{name} already exists. Choose another name.", name=other)
        return other or clean_name(name)

    def _write(self, path: Path, data: bytes) -> None:
        """Call with the lock held."""
        for leftover in self.root.glob("*/.*.partial"):  # from a process that was killed while it held the lock
            if leftover.parent.name in get_args(Collection):
                leftover.unlink()
        if self.quota and folder_bytes(self.root) + len(data) > self.quota:
            limit = self.quota // limits.MB
            raise KosacError("Your workspace is full ({limit} MB). Delete something first.", limit=limit)
        with atomic(path) as file:
            file.write(data)

    def _save(self, collection: Collection, name: str, item: Any, data: bytes, overwrite: bool) -> str:
        with self._lock():
            name = self.check_free(collection, name, overwrite=overwrite)
            path = self._path(collection, name)
            self._write(path, data)
            item = replace(item, name=name, cache_dir=self.cache_dir) if collection == "corpora" else item
            _keep(path, _stamp(path), item)
        return name

    def save_lexicon(self, name: str, lexicon: Lexicon, *, overwrite: bool = False) -> str:
        return self._save("lexicons", name, lexicon, lexicon_bytes(lexicon), overwrite)

    def save_corpus(self, name: str, corpus: Corpus) -> str:
        return self._save("corpora", name, corpus, corpus_bytes(corpus), False)

    def save_table(
        self, collection: Collection, name: str, frame: pd.DataFrame, about: dict[str, Any], *, over: Item | None = None
    ) -> Item:
        """Save under a new name, or `over` an unchanged item. `about["text_column"]` names texts that get analysed."""
        frame, about = frame.reset_index(drop=True), {**about, "content": collection, "rows": len(frame)}
        data = parquet_bytes(pa.Table.from_pandas(frame, preserve_index=False), about)
        with self._lock():
            if over:
                self.check_unchanged(over)
            name = self._save(collection, over.name if over else name, SavedTable(frame, about), data, bool(over))
            return self.item(collection, name)

    def _record_path(self, collection: Collection, name: str) -> Path:
        return self._path(collection, name).with_suffix(".json")

    def record(self, collection: Collection, name: str) -> dict[str, Any]:
        """The small, changeable record that goes with a large table; empty if none was saved."""
        path = self._record_path(collection, name)
        with reporting_damage(name):
            return json.loads(path.read_bytes())["record"] if path.exists() else {}

    def save_record(self, item: Item, record: dict[str, Any], *, over: dict[str, Any] | None = None) -> None:
        """`over` is the record as it was drawn: nothing is saved if it has changed since."""
        data = json.dumps({"format_version": 1, "record": record}).encode()
        with self._lock():
            self.check_unchanged(item)
            if over is not None and over != self.record(item.collection, item.name):
                raise _changed(item.name)
            self._write(self._record_path(item.collection, item.name), data)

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

    def _change(self, item: Item, change: Callable[[Lexicon], Lexicon]) -> Item:
        with self._lock():
            self.check_unchanged(item)
            return self.item("lexicons", self.change_lexicon(item.name, change))

    def set_edits(self, item: Item, edits: Sequence[Edit]) -> Item:
        return self._change(item, lambda lexicon: with_edits(lexicon, edits))

    def set_threshold(self, item: Item, threshold: float) -> Item:
        return self._change(item, lambda lexicon: with_threshold(lexicon, threshold))

    def replace_lexicon(self, item: Item, lexicon: Lexicon) -> Item:
        return self._change(item, lambda _old: lexicon)

    def rename(self, item: Item, name: str) -> str:
        with self._lock():
            self.check_unchanged(item)
            if self.taken(item.collection, name) != item.name:
                self.check_free(item.collection, name)
            self._path(item.collection, item.name).rename(self._path(item.collection, name))
            with suppress(FileNotFoundError):
                self._record_path(item.collection, item.name).rename(self._record_path(item.collection, name))
        return clean_name(name)

    def _token_folder(self, item: Item) -> Path | None:
        try:
            if item.collection == "corpora":
                return cache_folder(self.corpus(item.name).texts, self.cache_dir)
            column = self.about(item.collection, item.name).get("text_column")
            return (
                cache_folder(self.table(item.collection, item.name).frame[column], self.cache_dir) if column else None
            )
        except KosacError:  # unreadable, so its tokens cannot be told from the others
            return None if item.collection == "lexicons" else self.cache_dir

    def delete(self, item: Item) -> None:
        """Deleting texts also removes their tokens, from which they could be put together again."""
        path = self._path(item.collection, item.name)
        with self._lock():
            self.check_unchanged(item)
            if tokens := self._token_folder(item):
                shutil.rmtree(tokens, ignore_errors=True)
            self._record_path(item.collection, item.name).unlink(missing_ok=True)
            path.unlink()
            with _keeping:
                _recent.pop(path, None)


def remove_expired_visitors() -> None:
    for root in (home() / "visitors").glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - root.stat().st_mtime > limits.VISITOR_HOURS * 3600:
                shutil.rmtree(root, ignore_errors=True)
