"""Public data: fetched once, checked against its SHA-256, or taken from the folder named in KOSAC_DATA."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .disk import BUNDLED, atomic, home
from .messages import KosacError


@dataclass(frozen=True)
class Download:
    content: str
    language: str
    path: str
    url: str
    sha256: str
    credit: str


@cache
def downloads() -> dict[str, Download]:
    listed = tomllib.loads((BUNDLED / "downloads.toml").read_text(encoding="utf-8"))
    return {name: Download(**fields) for name, fields in listed.items()}


def local_copy(name: str) -> Path | None:
    folders = [Path(os.environ["KOSAC_DATA"])] if os.environ.get("KOSAC_DATA") else []
    paths = (folder / downloads()[name].path for folder in [*folders, home() / "downloads"])
    return next((path for path in paths if path.is_file()), None)


def fetch(name: str) -> Path:
    item = downloads()[name]
    if path := local_copy(name):
        return path
    path = home() / "downloads" / item.path
    if os.environ.get("KOSAC_DATA"):
        raise KosacError(
            "The KOSAC_DATA folder has no {file}. Get it from {url} and upload it, or put it there.",
            file=item.path,
            url=item.url,
        )
    import pooch

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(
            item.url, f"sha256:{item.sha256}", path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=15)
        )
    except ValueError as error:
        raise KosacError(
            "The download of {file} is not the expected file, and was discarded.", file=path.name
        ) from error
    except OSError as error:
        raise KosacError(
            "Could not download {file}. On a computer with internet, get it from {url} and upload it here.",
            file=path.name,
            url=item.url,
        ) from error
    return path


def accept(data: bytes, file_name: str) -> str:
    """Keep an uploaded copy of a public file in place of its download. Returns its name in the catalogue."""
    digest = hashlib.sha256(data).hexdigest()
    for name, item in downloads().items():
        if item.sha256 == digest:
            with atomic(home() / "downloads" / item.path) as file:
                file.write(data)
            return name
    raise KosacError("{name} is not one of the published files. Upload it exactly as downloaded.", name=file_name)
