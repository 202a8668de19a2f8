"""From a path or an upload to bytes, and from bytes to text."""

import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .. import limits
from ..messages import KosacError
from ..text import printable

GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


Source = str | Path | Upload


def file_name(source: Source) -> str:
    """The name to show: no folders, and Hangul composed."""
    name = source.name if isinstance(source, Upload) else str(source)
    return unicodedata.normalize("NFC", printable(re.split(r"[/\\]", name.rstrip("/\\"))[-1]))


def unpacked_name(source: Source) -> str:
    return re.sub(r"(?i)\.gz$", "", file_name(source))


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn failures to open or unpack a file into messages."""
    try:
        yield
    except FileNotFoundError:
        raise KosacError("There is no file {name}. Check its name and folder.", name=name) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise KosacError("{name} is damaged or incomplete. Save or download it again.", name=name) from None
    except OSError:
        raise KosacError(
            "{name} cannot be opened. Choose a file, not a folder, and close it if it is open in Excel.", name=name
        ) from None


def check_unpacked(name: str, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise KosacError(
            "{name} unpacks to more than {limit:,} MB. Split it into smaller files.",
            name=name,
            limit=limits.UNPACKED_BYTES // limits.MB,
        )


def read_bytes(source: Source) -> Upload:
    """The file's name and contents, unpacked if it is gzip."""
    name = file_name(source)
    with explained(name):
        if isinstance(source, Upload):
            data, size = source.data, len(source.data)
        else:
            with Path(source).open("rb") as file:
                size = Path(source).stat().st_size
                data = b"" if size > limits.FILE_BYTES else b"".join(_blocks(file, limits.FILE_BYTES))
        if max(size, len(data)) > limits.FILE_BYTES:
            raise KosacError(
                "{name} is larger than {limit:,} MB. Split it into smaller files.",
                name=name,
                limit=limits.FILE_BYTES // limits.MB,
            )
        if data.startswith(GZIP):
            # Measured first, so that refusing takes no memory.
            check_unpacked(name, sum(map(len, _blocks(gzip.GzipFile(fileobj=io.BytesIO(data)), limits.UNPACKED_BYTES))))
            data = gzip.decompress(data)
    return Upload(unpacked_name(source), data)


def _blocks(file: io.BufferedIOBase, limit: int) -> Iterator[bytes]:
    """The contents, stopping once past the limit."""
    while limit >= 0 and (block := file.read(16 * limits.MB)):
        limit -= len(block)
        yield block


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The default threshold would reject reviews full of ㅋㅋㅋ or ★ as noise.
    matches = from_bytes(
        data, cp_isolation=["utf_8", "cp949", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    )
    # A few accents or a minus sign in UTF-8 can pass for Hangul in CP949, and almost never the other way round.
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None:
        raise not_text()
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def not_text() -> KosacError:
    return KosacError(
        "This file is not text in UTF-8, CP949, UTF-16 or CP1252, or it is damaged. "
        "Open it in Excel and save it as .xlsx or CSV UTF-8."
    )
