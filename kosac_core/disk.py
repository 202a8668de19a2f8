"""Where files live, and the one way they are written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path

from .messages import KosacError

_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"  # wheel, or checkout


def home() -> Path:
    return Path(os.environ.get("KOSAC_HOME") or user_data_path("kosac-explorer", appauthor=False))


@contextmanager
def atomic(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path` and rename, so that a crash or a full disk leaves the old file or the whole new one."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise KosacError(
            "Could not write {name} ({cause}). Check that the disk has room and that the file is not open in Excel.",
            name=path.name,
            cause=error.strerror or str(error),
        ) from error


def folder_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                total += Path(parent, name).stat().st_size
            except FileNotFoundError:  # another process has just renamed it
                continue
    return total
