"""A user's saved lexicons, corpora and other tables: one Parquet file each, named after what the user called it."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd
import pyarrow as pa
from cachetools import LRUCache

from kosac_core import limits
from kosac_core.disk import home
from kosac_core.formats import parquet_bytes, read_parquet
from kosac_core.importing import CORPORA, LEXICONS, named_corpus, named_lexicon, read_lexicon
from kosac_core.lexicon import Edit, Lexicon, lexicon_bytes, with_changes_of, with_edits, with_threshold
from kosac_core.messages import KosacError
from kosac_core.reading import Corpus
from kosac_core.tokens import cache_folder
from kosac_core.topics import texts_to_score

from .saved_corpora import corpus_bytes, read_saved_corpus
from .storage import NAMED, Collection, Item, Storage, name_stem

__all__ = ["NAMED", "Collection", "Item", "SavedTable", "Workspace", "remove_expired_visitors"]
T = TypeVar("T")

# What is in use anywhere is found again, so that it stays one object. The latest version of each recent file is
# kept even when unused: five large ones, or hundreds of small ones.
_in_use: WeakValueDictionary[tuple[Path, Item], Any] = WeakValueDictionary()
_recent: LRUCache[Path, tuple[int, Any]] = LRUCache(500, getsizeof=lambda kept: min(1 + kept[0] // 100_000, 100))
_cache_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class SavedTable:
    """Any saved thing other than a lexicon or a corpus: its rows, and a description that JSON can hold."""

    frame: pd.DataFrame
    about: dict[str, Any]


class Workspace(Storage):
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

    def _cache(self, item: Item, content: T) -> T:
        if item.version:
            with _cache_lock:
                _in_use[self.root, item] = content
                _recent[self._path(item.collection, item.name)] = item.version[2], content
        return content

    def _uncache(self, item: Item) -> None:
        with _cache_lock:
            _recent.pop(self._path(item.collection, item.name), None)

    def _load(self, collection: Collection, name: str, parse: Callable[[bytes], T]) -> T:
        item = self.item(collection, name)
        content = _in_use.get((self.root, item))
        return self._cache(item, parse(self._read(self._path(collection, name), name)) if content is None else content)

    def lexicon(self, name: str) -> Lexicon:
        if name in LEXICONS:
            return named_lexicon(name)
        return self._load("lexicons", name, lambda data: read_lexicon(data, name))

    def corpus(self, name: str) -> Corpus:
        if name in CORPORA:
            return named_corpus(name)
        return self._load("corpora", name, lambda data: read_saved_corpus(data, name, self.cache_dir))

    def table(self, collection: Collection, name: str) -> SavedTable:
        def parse(data: bytes) -> SavedTable:
            table, about = read_parquet(data, name, collection)
            return SavedTable(table.to_pandas(), about)

        return self._load(collection, name, parse)

    def _save(self, collection: Collection, name: str, content: Any, data: bytes, overwrite: bool) -> Item:
        with self._lock():
            name = self.check_free(collection, name, overwrite=overwrite)
            if not overwrite:
                self._remove_record(collection, name)  # left by a crash in the middle of a rename or delete
            self._write(self._path(collection, name), data)
            item = self.item(collection, name)
        self._cache(item, replace(content, name=name, cache_dir=self.cache_dir) if collection == "corpora" else content)
        return item

    def save_lexicon(self, name: str, lexicon: Lexicon, *, overwrite: bool = False) -> str:
        return self._save("lexicons", name, lexicon, lexicon_bytes(lexicon), overwrite).name

    def save_corpus(self, name: str, corpus: Corpus) -> str:
        return self._save("corpora", name, corpus, corpus_bytes(corpus), False).name

    def save_table(
        self, collection: Collection, name: str, frame: pd.DataFrame, about: dict[str, Any], *, over: Item | None = None
    ) -> Item:
        """Save under a new name, or `over` an unchanged item. `about["text_column"]` names texts that get analysed."""
        frame, about = frame.reset_index(drop=True), {**about, "content": collection, "rows": len(frame)}
        data = parquet_bytes(pa.Table.from_pandas(frame, preserve_index=False), about)
        with self._lock():
            if over:
                self.check_unchanged(over)
            return self._save(collection, over.name if over else name, SavedTable(frame, about), data, bool(over))

    def keep_corpus(self, name: str, corpus: Corpus) -> str:
        """Save under a free name, unless the very same corpus is already saved."""
        with self._lock():
            for saved in self.names("corpora"):
                with suppress(KosacError):
                    if saved.startswith(name_stem(name)) and self.about("corpora", saved)["rows"] == len(corpus):
                        other = self.corpus(saved)
                        same_rows = other.texts.equals(corpus.texts) and other.labels.equals(corpus.labels)
                        if same_rows and other.language == corpus.language:
                            return saved
            return self.save_corpus(self.free_name("corpora", name), corpus)

    def change_lexicon(self, name: str, change: Callable[[Lexicon], Lexicon]) -> str:
        """Save `change` of the latest version. A built-in lexicon is left alone, and the result is a copy."""
        with self._lock():
            target = self.free_name("lexicons", f"{name} (edited)") if name in LEXICONS else name
            return self.save_lexicon(target, change(self.lexicon(name)), overwrite=True)

    def replace_lexicon(self, item: Item, lexicon: Lexicon) -> Item:
        with self._lock():
            self.check_unchanged(item)
            return self.item("lexicons", self.change_lexicon(item.name, lambda _old: lexicon))

    def _amend(self, item: Item, change: Callable[[Lexicon], Lexicon]) -> Item:
        """For a change of edits or threshold, which leaves the stored rows as they are."""
        with self._lock():
            self.check_unchanged(item)
            changed = change(self.lexicon(item.name))
            if item.name in LEXICONS:
                return self.replace_lexicon(item, changed)
            data = with_changes_of(changed, self._read(self._path("lexicons", item.name), item.name))
            return self._save("lexicons", item.name, changed, data, True)

    def set_edits(self, item: Item, edits: Sequence[Edit]) -> Item:
        return self._amend(item, lambda lexicon: with_edits(lexicon, edits))

    def set_threshold(self, item: Item, threshold: float) -> Item:
        return self._amend(item, lambda lexicon: with_threshold(lexicon, threshold))

    def rename(self, item: Item, name: str) -> str:
        self._uncache(item)
        return super().rename(item, name)

    def _token_folder(self, item: Item) -> Path | None:
        if item.collection == "lexicons":
            return None
        try:
            if item.collection == "corpora":
                return cache_folder(self.corpus(item.name).texts, self.cache_dir)
            saved = self.table(item.collection, item.name)
        except KosacError:  # unreadable, so its tokens cannot be told from the others
            return self.cache_dir
        if not (column := saved.about.get("text_column")):
            return None
        texts = saved.frame[column]
        return cache_folder(texts_to_score(texts) if item.collection == "scored" else texts, self.cache_dir)

    def delete(self, item: Item) -> None:
        """Deleting texts also removes their tokens, from which they could be put together again."""
        with self._lock():
            self.check_unchanged(item)
            if tokens := self._token_folder(item):
                shutil.rmtree(tokens, ignore_errors=True)
            self._uncache(item)
            super().delete(item)


def remove_expired_visitors() -> None:
    for root in (home() / "visitors").glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - root.stat().st_mtime > limits.VISITOR_HOURS * 3600:
                shutil.rmtree(root, ignore_errors=True)
