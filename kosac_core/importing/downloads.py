"""Public data: fetched once, checked against its SHA-256, or taken from the folder named in KOSAC_DATA."""

import hashlib
import os
import ssl
import tomllib
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

import certifi

from ..disk import BUNDLED, atomic, home
from ..messages import KosacError, Message

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Download:
    content: str
    language: str
    path: str
    url: str
    sha256: str
    credit: str


@cache
def public_files() -> dict[str, Download]:
    listed = tomllib.loads((BUNDLED / "downloads.toml").read_text(encoding="utf-8"))
    return {name: Download(**fields) for name, fields in listed.items()}


def local_copy(name: str) -> Path | None:
    folders = [Path(os.environ["KOSAC_DATA"])] if os.environ.get("KOSAC_DATA") else []
    paths = (folder / public_files()[name].path for folder in [*folders, home() / "downloads"])
    return next((path for path in paths if path.is_file()), None)


def _cause(error: Exception) -> Message:
    match error:
        case HTTPError(code=status):
            return Message("the site answered with error {status}", status=status)
        case URLError(reason=Exception() as reason):
            return _cause(reason)
        case TimeoutError():
            return Message("no answer came for {seconds} seconds", seconds=TIMEOUT_SECONDS)
        case ssl.SSLCertVerificationError():
            return Message("the site's certificate is not trusted, so check this computer's date and ask about a proxy")
        case ssl.SSLError():
            return Message("a secure connection could not be made, perhaps because of a firewall or proxy")
        case HTTPException() | ConnectionResetError() | ConnectionAbortedError():
            return Message("the connection was cut before the end")
    return Message("the site cannot be reached from this computer")


def _download(item: Download) -> bytes:
    context = ssl.create_default_context()  # the system's certificates, which include a company proxy's
    context.load_verify_locations(certifi.where())  # Python on macOS has none of its own
    try:
        with urlopen(item.url, timeout=TIMEOUT_SECONDS, context=context) as response:
            data = response.read()
    except (OSError, HTTPException) as error:
        cause = _cause(error)
    else:
        if hashlib.sha256(data).hexdigest() == item.sha256:
            return data
        cause = Message("what arrived is not the expected file, and was discarded")
    raise KosacError(
        "Could not download {file}: {cause}. Try again, or get it from {url} in a browser and upload it here.",
        file=Path(item.path).name,
        cause=cause,
        url=item.url,
    )


def fetch(name: str) -> Path:
    item = public_files()[name]
    if path := local_copy(name):
        return path
    path = home() / "downloads" / item.path
    if os.environ.get("KOSAC_DATA"):
        raise KosacError(
            "The KOSAC_DATA folder has no {file}. Get it from {url} and upload it, or put it there.",
            file=item.path,
            url=item.url,
        )
    with atomic(path) as file:
        file.write(_download(item))
    return path


def accept(data: bytes, file_name: str) -> str:
    """Keep an uploaded copy of a public file in place of its download. Returns its name in the catalogue."""
    digest = hashlib.sha256(data).hexdigest()
    for name, item in public_files().items():
        if item.sha256 == digest:
            with atomic(home() / "downloads" / item.path) as file:
                file.write(data)
            return name
    raise KosacError("{name} is not one of the published files. Upload it exactly as downloaded.", name=file_name)
