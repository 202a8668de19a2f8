"""The files of a workspace, whatever they hold: their names, versions, lock and quota."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args
from urllib.parse import unquote

from filelock import FileLock

from kosac_core import limits
from kosac_core.disk import atomic, folder_bytes, retry_if_locked
from kosac_core.formats import describe, reporting_damage
from kosac_core.importing import CORPORA, LEXICONS
from kosac_core.messages import KosacError
from kosac_core.text import printable

Collection = Literal["lexicons", "corpora", "topics", "scored", "labelling", "stoplists"]
NAMED: dict[Collection, tuple[str, ...]] = {"lexicons": LEXICONS, "corpora": CORPORA}
Version = tuple[int, int, int]  # inode, time and size, which tell whether a file has changed
RECORD_VERSION = 1
_COARSEST_TICK_NS = 2 * 10**9  # of file times, on FAT
_INVISIBLE = re.compile("[\x00-\x1f\x7f\u200b\ufeff\ufffe\uffff]")
_PREFIX = "k-"  # keeps a name such as CON or .. from meaning anything to the file system


@dataclass(frozen=True)
class Item:
    """A saved or built-in thing as it was when a page drew it. `version` is None if there was no such file."""

    collection: Collection
    name: str
    version: Version | None


def _tidy(name: str) -> str:
    """A saved name must always come through unchanged, or its file would not be found."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub(" ", printable(name)).split()))


def clean_name(name: str) -> str:
    name = _tidy(name)
    if not 1 <= len(name) <= limits.NAME_CHARS or len(name.encode()) > 3 * limits.NAME_CHARS:
        raise KosacError("Give it a name of 1 to {limit} characters.", limit=limits.NAME_CHARS)
    return name


def name_stem(wish: str) -> str:
    """A valid name from any text, with room left for a number."""
    name = _tidy(wish)
    return name.encode()[:160].decode(errors="ignore")[: limits.NAME_CHARS - 5].strip() or "untitled"


def _changed(name: str) -> KosacError:
    return KosacError(
        "Nothing was done: {name} has changed, perhaps in another tab. Look again, and repeat it if need be.", name=name
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise KosacError("Nothing is saved under the name {name} any more.", name=name) from None
    except OSError as error:
        raise KosacError("{name} cannot be read ({cause}).", name=name, cause=error.strerror) from error


@dataclass(frozen=True)
class Storage:
    """Several processes can share one: changes are made under a file lock, and every write is atomic."""

    root: Path
    quota: int | None = None

    @contextmanager
    def _lock(self) -> Iterator[None]:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            with FileLock(self.root / ".lock", is_singleton=True):
                yield
        except OSError as error:
            raise KosacError("The folder for saved work cannot be changed ({cause}).", cause=error.strerror) from error

    def _path(self, collection: Collection, name: str, suffix: str = ".parquet") -> Path:
        safe = "".join(f"%{ord(letter):02X}" if letter in '%/\\:*?"<>|' else letter for letter in clean_name(name))
        return self.root / collection / f"{_PREFIX}{safe}{suffix}"

    def names(self, collection: Collection) -> list[str]:
        paths = (self.root / collection).glob(f"{_PREFIX}*.parquet")
        return sorted(unquote(path.stem.removeprefix(_PREFIX)) for path in paths)

    def taken(self, collection: Collection, name: str) -> str | None:
        """The existing name that this one would collide with. Windows does not tell case apart."""
        wanted, existing = clean_name(name).casefold(), (*NAMED.get(collection, ()), *self.names(collection))
        return next((other for other in existing if other.casefold() == wanted), None)

    def free_name(self, collection: Collection, wish: str) -> str:
        stem = name_stem(wish)
        candidates = (stem if number == 1 else f"{stem} {number}" for number in range(1, 9999))
        return next(name for name in candidates if not self.taken(collection, name))

    def check_free(self, collection: Collection, name: str, *, overwrite: bool = False) -> str:
        """The name to write under."""
        other = self.taken(collection, name)
        if other in NAMED.get(collection, ()):
            raise KosacError("{name} is the name of something built in. Choose another name.", name=other)
        if other and not overwrite:
            raise KosacError("{name} already exists. Choose another name.", name=other)
        return other or clean_name(name)

    def item(self, collection: Collection, name: str) -> Item:
        """The present version."""
        try:
            stat = retry_if_locked(self._path(collection, name).stat)
        except (OSError, KosacError):
            return Item(collection, name, None)
        return Item(collection, name, (stat.st_ino, stat.st_mtime_ns, stat.st_size))

    def check_unchanged(self, item: Item) -> None:
        now = self.item(item.collection, item.name)
        if now.version is None and item.name not in NAMED.get(item.collection, ()):
            raise KosacError("Nothing was done: {name} has been renamed or deleted.", name=item.name)
        if now != item:
            raise _changed(item.name)

    def about(self, collection: Collection, name: str) -> dict[str, Any]:
        """What the file says of itself, without reading its rows."""
        path = self._path(collection, name)
        with _reading(name), retry_if_locked(lambda: path.open("rb")):  # so that a held file is not called damaged
            about = describe(path, name)
        if about is None:
            raise KosacError("{name} is not the kind of file that is needed here.", name=name)
        return about

    def _read(self, path: Path, name: str) -> bytes:
        with _reading(name):
            return retry_if_locked(path.read_bytes)

    def _remove_partial_files(self) -> None:
        """Call with the lock held: any that are there come from a process that was killed while it held it."""
        for collection in get_args(Collection):
            for leftover in (self.root / collection).glob(".*.partial"):
                with suppress(OSError):
                    leftover.unlink()

    def _write(self, path: Path, data: bytes) -> None:
        """Call with the lock held."""
        self._remove_partial_files()
        old = path.stat() if path.exists() else None
        replaced = old.st_size if old else 0
        if self.quota and len(data) > replaced and folder_bytes(self.root) - replaced + len(data) > self.quota:
            limit = self.quota // limits.MB
            raise KosacError("Your workspace is full ({limit} MB). Delete something first.", limit=limit)
        with atomic(path) as file:
            file.write(data)
        if old and path.stat().st_mtime_ns <= old.st_mtime_ns:  # each version needs a time of its own
            later = old.st_mtime_ns + _COARSEST_TICK_NS
            retry_if_locked(lambda: os.utime(path, ns=(later, later)))

    def record(self, collection: Collection, name: str) -> dict[str, Any]:
        """The small, changeable record that goes with a large table; empty if none was saved."""
        path = self._path(collection, name, ".json")
        if not path.exists():
            return {}
        with reporting_damage(name):
            saved = json.loads(self._read(path, name))
            limits.check_version(name, saved["format_version"], RECORD_VERSION)
            return saved["record"]

    def save_record(self, item: Item, record: dict[str, Any], *, over: dict[str, Any] | None = None) -> None:
        """`over` is the record as it was drawn: nothing is saved if it has changed since."""
        data = json.dumps({"format_version": RECORD_VERSION, "record": record}).encode()
        with self._lock():
            self.check_unchanged(item)
            if over is not None and over != self.record(item.collection, item.name):
                raise _changed(item.name)
            self._write(self._path(item.collection, item.name, ".json"), data)

    def _remove_record(self, collection: Collection, name: str) -> None:
        retry_if_locked(lambda: self._path(collection, name, ".json").unlink(missing_ok=True))

    def _move(self, collection: Collection, old: str, new: str) -> None:
        """The record is copied first, so that after a crash the table has it under either name."""
        self._remove_record(collection, new)
        if (record := self._path(collection, old, ".json")).exists():
            with atomic(self._path(collection, new, ".json")) as file:
                file.write(self._read(record, old))
        retry_if_locked(lambda: self._path(collection, old).rename(self._path(collection, new)))
        self._remove_record(collection, old)

    def rename(self, item: Item, name: str) -> str:
        collection, old, new = item.collection, item.name, clean_name(name)
        with self._lock():
            self.check_unchanged(item)
            if new == old:
                return new
            if self.taken(collection, new) == old:  # where case means nothing, a direct rename may do nothing
                old = self.free_name(collection, old)
                self._move(collection, item.name, old)
            self._move(collection, old, self.check_free(collection, new))
        return new

    def delete(self, item: Item) -> None:
        with self._lock():
            self.check_unchanged(item)
            retry_if_locked(self._path(item.collection, item.name).unlink)
            self._remove_record(item.collection, item.name)
            self._remove_partial_files()
