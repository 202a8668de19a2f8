"""Every use of Streamlit's Python internals. Check this module when raising Streamlit's version."""

from collections.abc import Callable, Iterable
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def runtime() -> Any:
    """The running server, with which a component must be registered once."""
    return Runtime.instance()


def _context() -> Any:
    return get_script_run_ctx()


def is_back_or_forward() -> bool:
    """Whether the browser's Back or Forward button caused this run."""
    return _context().is_history_navigation


def release_uploads(files: Iterable[Any]) -> None:
    """Streamlit would keep every upload in memory until the session ends."""
    for file in files:
        _context().uploaded_file_mgr.remove_file(_context().session_id, file.file_id)


def page_refresher() -> Callable[[], None]:
    """A function that any thread can call to draw this tab's page again."""
    session_id = _context().session_id

    def refresh() -> None:
        if found := runtime()._session_mgr.get_active_session_info(session_id):
            session = found.session
            session._event_loop.call_soon_threadsafe(session.request_rerun, session._client_state)

    return refresh
