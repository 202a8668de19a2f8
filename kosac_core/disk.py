"""Where files live, and the one way they are written."""

import errno
import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from platformdirs import user_data_path

from .messages import KosacError, Message

_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"  # wheel, or checkout
_PAUSES = (0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.5)  # seconds between attempts
_STALE_SECONDS = 3600
T = TypeVar("T")


def home() -> Path:
    return Path(os.environ.get("KOSAC_HOME") or user_data_path("kosac-explorer", appauthor=False))


def retry_if_locked(action: Callable[[], T]) -> T:
    """Read, rename or delete a file. Windows refuses while an antivirus or another tab holds it, so wait a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _remove_stale_partials(folder: Path) -> None:
    """Those left by a process that was killed while it wrote."""
    for partial in folder.glob(f".{'[0-9a-f]' * 16}.partial"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _STALE_SECONDS:
                partial.unlink()


def _remedy(error: OSError) -> Message:
    if error.errno in (errno.ENAMETOOLONG, errno.ENOENT, errno.EINVAL):  # Windows reports a bad name as the last two
        return Message("Its name or path may be too long, or hold a character that is not allowed.")
    if isinstance(error, PermissionError) and error.filename2:  # only the rename was refused
        return Message("Close it if it is open in Excel or another program.")
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EEXIST, errno.ENOTDIR):
        return Message("Its folder must be one that you may write in.")
    return Message("Check that the disk has room.")


@contextmanager
def atomic(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path` and rename, so that a crash or a full disk leaves the old file or the whole new one."""
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_stale_partials(path.parent)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            retry_if_locked(lambda: partial.replace(path))
        finally:
            with suppress(OSError):
                partial.unlink()
    except OSError as error:
        cause = error.strerror or str(error)
        raise KosacError(
            "Could not write {name} ({cause}). {remedy}", name=path.name, cause=cause, remedy=_remedy(error)
        ) from error


def folder_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                total += Path(parent, name).stat().st_size
            except OSError:  # another process has just renamed or deleted it
                continue
    return total
