"""Saving while another program holds the file, and what a killed process leaves behind."""

import os
import time
from pathlib import Path

import pytest

from kosac_core import KosacError, disk
from kosac_core.disk import atomic, retry_if_locked


def save(path, data):
    with atomic(path) as file:
        file.write(data)


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file, and a handle on it that stops it being replaced. Only Windows does that unaided."""
    path, replace = tmp_path / "리뷰.csv", Path.replace
    path.write_bytes(b"old")

    def replace_unless_open(source, target):
        if not handle.closed:
            raise PermissionError(13, "Access is denied", source, None, target)
        return replace(source, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    with path.open("rb") as handle:
        yield path, handle


def test_a_save_waits_for_a_program_that_holds_the_file(held, monkeypatch):
    path, handle = held
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: handle.close())
    save(path, b"new")
    assert path.read_bytes() == b"new" and list(path.parent.iterdir()) == [path]


def test_a_file_that_stays_held_is_named_and_kept(held, monkeypatch):
    path, _ = held
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: None)
    with pytest.raises(KosacError, match="Could not write 리뷰.csv .* open in Excel"):
        save(path, b"new")
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_other_errors_are_not_retried(tmp_path, monkeypatch):
    monkeypatch.setattr(disk.time, "sleep", pytest.fail)
    with pytest.raises(FileNotFoundError):
        retry_if_locked((tmp_path / "missing").read_bytes)


def test_a_save_clears_only_our_own_old_partial_files(tmp_path):
    stale, in_progress, foreign = (tmp_path / f".{stem}.partial" for stem in ("0a" * 8, "1b" * 8, "thesis"))
    for path in (stale, in_progress, foreign):
        path.touch()
    for path in (stale, foreign):
        os.utime(path, (time.time() - 86400,) * 2)
    save(tmp_path / "saved", b"")
    assert set(tmp_path.iterdir()) == {in_progress, foreign, tmp_path / "saved"}


def test_a_full_disk_is_named_and_the_old_file_kept(tmp_path):
    save(tmp_path / "saved", b"old")
    with pytest.raises(KosacError, match=r"No space left.* disk has room"), atomic(tmp_path / "saved"):
        raise OSError(28, "No space left on device")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_name_that_the_system_refuses_is_not_blamed_on_excel(tmp_path):
    with pytest.raises(KosacError, match="name or path may be too long"):
        save(tmp_path / ("x" * 300), b"")
    assert not list(tmp_path.iterdir())
