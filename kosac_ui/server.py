"""Starting the server, and telling its owner from its visitors."""

import os
import re
import secrets
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .services.jobs import Jobs

COOKIE = "kosac_visitor"
SECRET = re.compile(r"[\w-]{43}")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_FORWARDING = ("forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto")
jobs = Jobs()


def is_owner(address: str | None, port: int, headers: Mapping[str, str]) -> bool:
    """Only a browser that opened this very port as localhost, on a server that listens nowhere else.

    A proxy may rewrite Host to the loopback address, but it passes on the browser's Origin.
    """
    if os.environ.get("KOSAC_SHARED") or address not in _LOOPBACK or any(name in headers for name in _FORWARDING):
        return False
    try:
        places = urlsplit(f"//{headers.get('host', '')}"), urlsplit(headers.get("origin", ""))
        return all(place.hostname in _LOOPBACK and (place.port or 80) == port for place in places)
    except ValueError:
        return False


class VisitorCookie:
    """Gives each browser a secret, which names its private workspace if it turns out to be a visitor."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Only on answers that no proxy may cache, or two visitors could be handed one secret.
                if "text/html" in headers.get("content-type", "") or scope["path"].endswith("host-config"):
                    headers["cache-control"] = "no-store"
                    cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        new = scope["type"] == "http" and not SECRET.fullmatch(HTTPConnection(scope).cookies.get(COOKIE, ""))
        await self.app(scope, receive, with_cookie if new else send)


middleware = [Middleware(VisitorCookie)]


def _preload_and_clean_up(stopping: threading.Event) -> None:
    """Load what the first screen needs while the browser opens; then clear out expired visitors from time to time."""
    from kosac_core.importing import named_lexicon
    from kosac_core.tokens import kiwi

    from .services.workspace import remove_expired_visitors

    threading.Thread(target=lambda: named_lexicon("reviews").keys, daemon=True).start()
    kiwi()
    remove_expired_visitors()
    while not stopping.wait(600):
        remove_expired_visitors()


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    stopping = threading.Event()
    threading.Thread(target=_preload_and_clean_up, args=(stopping,), daemon=True).start()
    if not st.get_option("server.headless"):  # Streamlit opens a browser for a script, but not for an st.App
        host = st.get_option("server.address")
        address = f"http://{'localhost' if host in (*_LOOPBACK, '0.0.0.0', '::', None) else host}"
        threading.Timer(0.2, webbrowser.open, [f"{address}:{st.get_option('server.port')}"]).start()
    yield
    stopping.set()
    jobs.cancel_all()


def serve(*, host: str, port: int | None, browser: bool, shared: bool) -> None:
    from streamlit.web import cli

    if shared:
        os.environ["KOSAC_SHARED"] = "1"
    package = Path(__file__).parent
    site = package / "site" if (package / "site").is_dir() else package.parent  # wheel, or checkout
    options = [f"--server.address={host}", f"--server.headless={not browser}", "--browser.gatherUsageStats=false"]
    cli.main(["run", str(site / "app.py"), *options, *([f"--server.port={port}"] if port else [])])
