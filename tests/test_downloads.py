"""Public data, fetched from a server on loopback."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kosac_core import KosacError, downloads
from kosac_core.downloads import Download, accept, fetch, local_copy

DATA = b"good\t2\nbad\t-2\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/hang-up":
            return
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(DATA)))
        self.end_headers()
        self.wfile.write({"/words": DATA, "/cut": DATA[:3]}.get(self.path, DATA.upper()))


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.delenv("KOSAC_DATA")
    monkeypatch.setenv("KOSAC_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, address = 0, f"http://127.0.0.1:{server.server_port}"
        item = Download("lexicon", "en", "lists/words.txt", "", hashlib.sha256(DATA).hexdigest(), "")
        names = "words", "changed", "missing", "cut", "hang-up"
        monkeypatch.setattr(downloads, "downloads", lambda: {n: replace(item, url=f"{address}/{n}") for n in names})
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_fetched_once(server):
    assert [fetch("words").read_bytes() for _ in range(2)] == [DATA, DATA]
    assert server.requests == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("changed", "not the expected file"),
        ("missing", "get it from http"),
        ("cut", "get it from http"),
        ("hang-up", "get it from http"),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(server, tmp_path, name, cause):
    with pytest.raises(KosacError, match=cause):
        fetch(name)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_upload_stands_in_for_the_download(server, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSAC_DATA", str(tmp_path / "empty"))
    with pytest.raises(KosacError, match="KOSAC_DATA folder has no lists/words.txt"):
        fetch("words")
    with pytest.raises(KosacError, match="not one of the published files"):
        accept(DATA + b"\n", "words.txt")
    assert fetch(accept(DATA, "renamed.txt")).read_bytes() == DATA
    assert server.requests == 0


def test_the_catalogue_pins_the_public_files(shared):
    for name, item in downloads.downloads().items():
        assert hashlib.sha256(local_copy(name).read_bytes()).hexdigest() == item.sha256
