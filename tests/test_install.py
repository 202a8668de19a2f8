"""The package, installed away from the checkout, does the whole job. Dependencies are borrowed, never downloaded."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, need
from driving import Server, User, chromium

pytestmark = pytest.mark.slow

SOURCES = ["kosac_core", "kosac_ui", "pages", "data", ".streamlit"]
ISOLATED = {"PYTHONPATH": "", "PYTHONUTF8": "1"}
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]


def run(*command, cwd):
    ran = subprocess.run(command, cwd=cwd, env={**os.environ, **ISOLATED}, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the working tree, so that what is tested need not be committed yet."""
    need(all(map(find_spec, ["pip", "hatchling", "hatch_requirements_txt"])), "pip or the build backend is missing")
    copy = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ROOT.iterdir():
        if file.is_file() and file.name != ".git":
            shutil.copy(file, copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, source, tmp_path_factory):
    """A new environment's folders. It sees this one's packages, but not the .pth files that lead to the checkout."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        run(sys.executable, "-m", "pip", "wheel", *OFFLINE, source, cwd=folder)
        (wanted,) = folder.glob("*.whl")
    else:
        need(shutil.which("git"), "git is not on PATH")
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Copy"]):
            run("git", *step, cwd=source)
        wanted = f"git+{source.as_uri()}"
    venv.create(folder / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    borrowed = [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)]
    (packages / "borrowed.pth").write_text("\n".join(borrowed), encoding="utf-8")
    run(scripts / "python", "-m", "pip", "install", "--ignore-installed", *OFFLINE, wanted, cwd=folder)
    return scripts, packages


def check_serving(browser, server):
    """A deep link opens with its navigation, on loopback only, and the browser is told to send no statistics."""
    with User(browser, server) as user:
        user.open("browse")
        user.see("entries in all", "Score a file")
        processes = [started := psutil.Process(server.process.pid), *started.children(recursive=True)]
        sockets = [each for process in processes for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert user.gathers_statistics is False


def test_only_the_two_packages_are_top_level(installed, tmp_path):
    scripts, packages = installed
    names = {path.name for path in packages.iterdir() if path.suffix not in (".pth", ".dist-info")}
    assert names == {"kosac_core", "kosac_ui"}
    found = run(scripts / "python", "-c", "import kosac_ui; print(kosac_ui.__file__)", cwd=tmp_path)
    assert Path(found.strip()).is_relative_to(packages)


def test_the_installed_command_builds_and_evaluates(installed, tmp_path):
    command = installed[0] / "kosac-explorer"
    run(command, "build", "sample-en", "-o", "mine.csv", cwd=tmp_path)
    figures = json.loads(run(command, "evaluate", "mine.csv", "sample-en", "--json", cwd=tmp_path))
    assert figures["rows"] == 400 and figures["accuracy"] > 0.8


def test_the_installed_command_serves(installed, browser, tmp_path):
    command = [installed[0] / "kosac-explorer", "--no-browser", "--port"]
    with Server(tmp_path, command, cwd=tmp_path, **ISOLATED) as server:
        check_serving(browser, server)


def test_streamlit_run_serves(browser, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"]
    with Server(tmp_path, command) as server:
        check_serving(browser, server)
