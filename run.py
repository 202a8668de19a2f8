"""Set everything up in .venv, then start the app (`python run.py`) or run the tests (`python run.py test`).

Other arguments go to `kosac-explorer`. Only the standard library is needed here.
"""

from __future__ import annotations  # so that an old Python gets as far as the message about its version

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def runs(*arguments: str) -> bool:
    return PYTHON.exists() and subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0


def link_by_relative_path() -> None:
    """Keep this folder's name out of the editable install's .pth file.

    The file is written in UTF-8, and Python before 3.13 reads it in the system's encoding. On Korean Windows, a folder
    name in Hangul then stops the environment's Python from starting at all. A relative path also survives a move.
    """
    for packages in ("Lib/site-packages", "lib/*/site-packages"):
        for link in ENVIRONMENT.glob(f"{packages}/*kosac_explorer.pth"):
            relative = os.path.relpath(ROOT, link.parent).encode("ascii")
            if link.read_bytes() != relative:
                link.write_bytes(relative)


def lock(file: IO[str]) -> None:
    """Held until the file is closed or the process ends. Two runs of pip in one environment break each other."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("The set-up is already running in another window. Wait for it there.")


def ensure_installed(extras: str) -> None:
    """Install once, and again whenever the list of dependencies changes or the environment stops working."""
    link_by_relative_path()
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")))
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted.hexdigest() and runs("-c", "pass"):
        return
    with (ROOT / ".setup.lock").open("a", encoding="ascii") as file:
        lock(file)
        install(extras)
        for each in {stamp, ENVIRONMENT / "installed"}:  # the tests' set-up includes the app's
            each.write_text(wanted.hexdigest(), encoding="ascii")


def install(extras: str) -> None:
    if not runs("-c", "pass"):  # not there yet, or the Python that it was made from is gone
        venv.create(ENVIRONMENT, clear=True)
    print("Setting up .venv. The first time takes a few minutes.", file=sys.stderr)
    if not runs("-m", "pip", "--version") and not runs("-m", "ensurepip"):
        sys.exit("This Python cannot set up pip. On Debian or Ubuntu, install the package python3-venv.")
    failed = subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT)
    link_by_relative_path()
    if failed:
        sys.exit("The installation failed: see pip's message above. It needs an internet connection.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("KOSAC Explorer needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        ensure_installed("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    ensure_installed("")
    return subprocess.call([PYTHON, "-m", "kosac_ui", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
