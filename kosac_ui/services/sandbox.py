"""Run a user's SQL on a lexicon: one SELECT, in a process of its own that is stopped when it passes a limit."""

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


def run_sql(table: pa.Table, sql: str) -> tuple[pd.DataFrame, bool]:
    """The result, and whether it was cut at the row limit."""
    with _slots, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        feather.write_feather(table, folder / "lexicon", compression="uncompressed")
        (folder / "query").write_text(sql, encoding="utf-8", errors="replace")
        command = [sys.executable, "-P", str(_WORKER), name, str(limits.SQL_ROWS + 1)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as worker:
            try:
                _watch(worker)
            finally:
                worker.kill()
        if worker.returncode == _REFUSED:
            raise KosacError("Write one SELECT that reads only the table lexicon. Files and settings are out of reach.")
        if (folder / "error").exists():
            raise KosacError("DuckDB says: {error}", error=(folder / "error").read_text(encoding="utf-8")[:600])
        if worker.returncode or (folder / "result").stat().st_size > 50 * limits.MB:
            raise KosacError("The query needs too much memory. Ask for less.")
        result = feather.read_table(pa.BufferReader((folder / "result").read_bytes()))
    try:
        return result.slice(0, limits.SQL_ROWS).to_pandas(), len(result) > limits.SQL_ROWS
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise KosacError("The result holds a value that cannot be shown. Cast it to VARCHAR.") from error


def _watch(worker: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + limits.SQL_SECONDS
    while worker.poll() is None:
        if time.monotonic() > deadline:
            raise KosacError("The query took more than {seconds} seconds and was stopped.", seconds=limits.SQL_SECONDS)
        with suppress(psutil.Error):
            process = psutil.Process(worker.pid)  # on Windows the interpreter is a child of a launcher
            if sum(each.memory_info().rss for each in [process, *process.children()]) > limits.SQL_BYTES:
                raise KosacError("The query needs too much memory. Ask for less.")
        time.sleep(0.02)
