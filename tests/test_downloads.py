"""Public data, fetched from servers on loopback."""

import hashlib
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import need

from kosac_core import KosacError
from kosac_core.importing import downloads
from kosac_core.importing.downloads import Download, accept, fetch, local_copy

DATA = b"good\t2\nbad\t-2\n"


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        if not isinstance(self.request, ssl.SSLSocket) and self.request.recv(1, socket.MSG_PEEK) != b"G":
            self.request.recv(65536)
            self.wfile.write(b"HTTP/1.0 403 Blocked by the firewall\r\n\r\n")  # in answer to a TLS greeting
        else:
            super().handle()

    def do_GET(self):
        self.server.requests += 1
        if self.path not in ("/hang-up", "/silent"):
            self.send_response({"/missing": 404, "/moved": 302}.get(self.path, 200))
            self.send_header("Location", "/words")
            self.send_header("Content-Length", str(len(DATA)))
            self.end_headers()
            self.wfile.write({"/words": DATA, "/cut": DATA[:3], "/stalled": DATA[:3]}.get(self.path, DATA.upper()))
        if self.path in ("/silent", "/stalled"):
            self.rfile.read()  # until the client gives up


@contextmanager
def serving(context=None):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = 0, f"127.0.0.1:{server.server_port}"
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def publish(monkeypatch, tmp_path):
    """Makes `words` the only public file, at a given address."""
    monkeypatch.delenv("KOSAC_DATA")
    monkeypatch.setenv("KOSAC_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def at(url):
        item = Download("lexicon", "en", "lists/words.txt", url, hashlib.sha256(DATA).hexdigest(), "")
        monkeypatch.setattr(downloads, "public_files", lambda: {"words": item})

    return at


@pytest.fixture
def server(publish):
    with serving() as started:
        publish(f"http://{started.address}/words")
        yield started


def check_failure(tmp_path, cause):
    with pytest.raises(KosacError, match=f"Could not download words.txt: .*{cause}.* get it from http"):
        fetch("words")
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]


def test_a_file_is_fetched_once(server):
    assert [fetch("words").read_bytes() for _ in range(2)] == [DATA, DATA]
    assert server.requests == 1


def test_a_redirect_is_followed(server, publish):
    publish(f"http://{server.address}/moved")
    assert fetch("words").read_bytes() == DATA


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://{}/changed", "not the expected file"),
        ("http://{}/missing", "error 404"),
        ("http://{}/cut", "connection was cut"),
        ("http://{}/hang-up", "connection was cut"),
        ("http://{}/silent", "no answer came"),
        ("http://{}/stalled", "no answer came"),
        ("https://{}/words", "secure connection"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(server, publish, tmp_path, monkeypatch, url, cause):
    if cause == "no answer came":
        monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.2)
    publish(url.format(server.address))
    check_failure(tmp_path, cause)
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 60)
    publish(f"http://{server.address}/words")
    assert fetch("words").read_bytes() == DATA


def test_a_site_that_is_down_is_said_to_be_out_of_reach(publish, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        publish(f"http://127.0.0.1:{not_listening.getsockname()[1]}/words")
        check_failure(tmp_path, "cannot be reached")


def test_a_certificate_is_refused_until_the_system_trusts_it(publish, tmp_path, monkeypatch):
    need(shutil.which("openssl"), "openssl is not on PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with serving(context) as server:
        publish(f"https://{server.address}/words")
        check_failure(tmp_path, "certificate is not trusted")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fetch("words").read_bytes() == DATA


def test_an_unwritable_folder_is_not_blamed_on_the_network(server, tmp_path):
    (tmp_path / "home").touch()  # a file where the folder should be, since permissions do not stop root
    with pytest.raises(KosacError, match="Could not write words.txt .* folder must be one that you may write in"):
        fetch("words")
    assert server.requests == 0


def test_an_upload_stands_in_for_the_download(server, tmp_path, monkeypatch):
    monkeypatch.setenv("KOSAC_DATA", str(tmp_path / "empty"))
    with pytest.raises(KosacError, match="KOSAC_DATA folder has no lists/words.txt"):
        fetch("words")
    with pytest.raises(KosacError, match="not one of the published files"):
        accept(DATA + b"\n", "words.txt")
    assert fetch(accept(DATA, "renamed.txt")).read_bytes() == DATA
    assert server.requests == 0


def test_the_catalogue_pins_the_public_files(shared):
    for name, item in downloads.public_files().items():
        assert hashlib.sha256(local_copy(name).read_bytes()).hexdigest() == item.sha256
