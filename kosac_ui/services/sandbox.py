"""Run a user's SQL on a lexicon: one SELECT, in a process of its own that is stopped when it passes a limit."""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import feather

from kosac_core import limits
from kosac_core.messages import KosacError

_slots = threading.Semaphore(2)
_WORKER = Path(__file__).with_name("sandbox_worker.py")
_REFUSED = 3  # the worker's exit code for SQL that it will not run
_START_SECONDS = 120


def run_sql(table: pa.Table, sql: str) -> tuple[pd.DataFrame, bool]:
    """The result, and whether it was cut at the row limit. An error's note, if it has one, is DuckDB's own message."""
    with _slots, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        feather.write_feather(table, folder / "lexicon", compression="uncompressed")
        (folder / "query").write_text(sql, encoding="utf-8", errors="replace")
        command = [sys.executable, "-P", str(_WORKER), name, str(limits.SQL_ROWS + 1)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as worker:
            try:
                _watch(worker, folder / "started")
            finally:
                _stop(worker)
        if worker.returncode == _REFUSED:
            raise _refused()
        if (folder / "error").exists():
            kind, said = json.loads((folder / "error").read_text(encoding="utf-8"))
            error = _with_hint(kind, said, sql, table.column_names)
            error.add_note(said[:600])
            raise error
        if worker.returncode or (folder / "result").stat().st_size > 50 * limits.MB:
            raise _too_large()
        result = feather.read_table(pa.BufferReader((folder / "result").read_bytes()))
    try:
        return result.slice(0, limits.SQL_ROWS).to_pandas(), len(result) > limits.SQL_ROWS
    except (pa.ArrowException, ValueError, OverflowError) as cause:
        raise KosacError("The result holds a value that cannot be shown. Cast it to VARCHAR.") from cause


def _refused() -> KosacError:
    return KosacError("Write one SELECT that reads only the table lexicon. Files and settings are out of reach.")


def _too_large() -> KosacError:
    return KosacError("The query needs too much memory. Ask for less.")


def _with_hint(kind: str, said: str, sql: str, columns: list[str]) -> KosacError:
    """What to change, for the mistakes that newcomers make. `kind` names DuckDB's exception."""
    if kind == "OutOfMemoryException":
        return _too_large()
    if kind == "PermissionException":
        return _refused()
    if re.search("[‘’“”`]", sql):
        return KosacError("Use straight quotes: 'POS' for a text, and \"max.prop\" for a column.")
    if dotted := re.search(r'(?<!")\bmax\.(?:prop|value)\b', sql, re.IGNORECASE):
        return KosacError('Write "{column}" in double quotes, because its name has a dot.', column=dotted[0])
    if kind == "CatalogException" and "Table with name" in said:
        return KosacError("There is one table, and its name is lexicon. Write FROM lexicon.")
    if kind == "CatalogException":
        return KosacError("There is no function or type of that name. Check its spelling.")
    if kind == "BinderException" and (missing := re.search('Referenced column "(.*?)"', said)):
        return KosacError(
            "There is no column called {name}. A text goes in single quotes, as in 'POS'. The columns are {columns}.",
            name=missing[1],
            columns=", ".join(columns),
        )
    if kind == "BinderException" and "GROUP BY" in said:
        return KosacError("A column beside count() or sum() must also be named after GROUP BY.")
    if kind == "ParserException":
        return KosacError("This cannot be read as SQL. Check the spelling, commas, brackets and quotes.")
    return KosacError("The query failed. Check that it compares numbers with numbers, and texts with texts.")


def _processes(worker: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """On Windows the interpreter is a child of a launcher."""
    process = psutil.Process(worker.pid)
    return [*process.children(), process]


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.Error):
        children = _processes(worker)[:-1] if worker.poll() is None else []
        for child in children:
            child.kill()
        psutil.wait_procs(children, timeout=5)  # until then they hold the folder's files
    worker.kill()


def _watch(worker: subprocess.Popen[bytes], started: Path) -> None:
    """The query's time runs from when the worker, with Python and the lexicon loaded, writes `started`."""
    deadline, running = time.monotonic() + _START_SECONDS, False
    while worker.poll() is None:
        if not running and started.exists():
            deadline, running = time.monotonic() + limits.SQL_SECONDS, True
        if time.monotonic() > deadline:
            if not running:
                raise KosacError("The computer is too busy to start the query. Try again in a moment.")
            raise KosacError("The query took more than {seconds} seconds and was stopped.", seconds=limits.SQL_SECONDS)
        with suppress(psutil.Error):
            if sum(each.memory_info().rss for each in _processes(worker)) > limits.SQL_BYTES:
                raise _too_large()
        time.sleep(0.02)
