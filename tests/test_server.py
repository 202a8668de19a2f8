"""Who counts as the owner, and the cookie that names a visitor's workspace."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie

import pytest
from starlette.datastructures import Headers
from starlette.responses import Response

from kosac_ui.server import COOKIE, SECRET, VisitorCookie, is_owner

LOCAL = {"host": "localhost:8501", "origin": "http://localhost:8501"}


@pytest.fixture(autouse=True)
def unshared(monkeypatch):
    monkeypatch.delenv("KOSAC_SHARED", raising=False)


@pytest.mark.parametrize(
    ("address", "headers", "owner"),
    [
        ("127.0.0.1", LOCAL, True),
        ("localhost", {"host": "127.0.0.1:8501", "origin": "http://127.0.0.1:8501"}, True),
        ("::1", {"host": "[::1]:8501", "origin": "http://[::1]:8501"}, True),
        ("0.0.0.0", LOCAL, False),
        (None, LOCAL, False),
        ("127.0.0.1", {}, False),
        ("127.0.0.1", {"host": "localhost:8501"}, False),
        ("127.0.0.1", LOCAL | {"origin": "null"}, False),
        ("127.0.0.1", LOCAL | {"origin": "https://class.example"}, False),
        ("127.0.0.1", LOCAL | {"origin": "http://localhost:9000"}, False),
        ("127.0.0.1", LOCAL | {"origin": "http://localhost.class.example:8501"}, False),
        ("127.0.0.1", LOCAL | {"host": "class.example:8501"}, False),
        ("127.0.0.1", LOCAL | {"host": "localhost:port"}, False),
        ("127.0.0.1", LOCAL | {"host": "[::1"}, False),
        ("127.0.0.1", LOCAL | {"x-forwarded-for": "127.0.0.1"}, False),
        ("127.0.0.1", LOCAL | {"forwarded": "for=127.0.0.1"}, False),
        ("127.0.0.1", LOCAL | {"via": "1.1 proxy"}, False),
    ],
)
def test_only_a_local_browser_on_a_local_server_is_the_owner(address, headers, owner):
    assert is_owner(address, 8501, Headers(headers)) is owner


def test_a_shared_server_has_no_owner(monkeypatch):
    monkeypatch.setenv("KOSAC_SHARED", "1")
    assert not is_owner("127.0.0.1", 8501, LOCAL)


def answer(path="/", kind="text/html", cookie=""):
    """The headers of an answer that has passed through the middleware."""
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "path": path, "headers": [(b"cookie", cookie.encode())]}
    with ThreadPoolExecutor(1) as thread:  # a browser test may hold this thread's event loop
        thread.submit(asyncio.run, VisitorCookie(Response(media_type=kind))(scope, None, send)).result()
    return Headers(raw=sent[0]["headers"])


@pytest.mark.parametrize(("path", "kind"), [("/", "text/html"), ("/_stcore/host-config", "application/json")])
def test_each_new_browser_gets_its_own_secret(path, kind):
    first, second = (SimpleCookie(answer(path, kind)["set-cookie"])[COOKIE] for _ in range(2))
    assert SECRET.fullmatch(first.value) and first.value != second.value
    assert first["httponly"] and first["samesite"] == "Lax"
    assert answer(path, kind)["cache-control"] == "no-store"


def test_a_secret_is_kept_and_a_malformed_one_replaced():
    assert "set-cookie" not in answer(cookie=f"{COOKIE}={'a' * 43}")
    assert "set-cookie" in answer(cookie=f"{COOKIE}=../short")


def test_files_that_a_proxy_may_cache_carry_no_secret():
    assert "set-cookie" not in answer("/static/index.js", "text/javascript")
