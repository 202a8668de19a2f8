"""The package, installed away from the checkout, does the whole job. Dependencies are borrowed, never downloaded."""

import json
import os
import runpy
import shutil
import site
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from conftest import ROOT, need
from driving import Server, User

pytestmark = pytest.mark.slow

SOURCES = ["kosac_core", "kosac_ui", "pages", "data", ".streamlit"]
ISOLATED = {"PYTHONPATH": ""}
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]


def run(*command, cwd, **variables):
    environment = {**os.environ, **ISOLATED, "PYTHONIOENCODING": "utf-8", **variables}
    ran = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def borrowing_environment(folder, **variables):
    """A new environment's folders. It sees this one's packages, but not the .pth files that lead to the checkout."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder.parent, **variables)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    borrowed = [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)]
    (packages / "borrowed.pth").write_text(f"import sys; sys.path += {borrowed!a}", encoding="ascii")
    return scripts, packages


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
    scripts, packages = borrowing_environment(folder / "env")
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


@pytest.fixture(scope="module")
def korean_system(tmp_path_factory):
    """Variables under which Python's own encoding is CP949, and a Hangul folder name as such a system spells it."""
    variables = {"PYTHONUTF8": "0", "PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # 0 is on
    if sys.platform != "linux":  # a process cannot choose its encoding there
        return variables, "바탕 화면"
    need(Path("/usr/share/i18n/charmaps/CP949.gz").exists(), "the locales package is not installed")
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-c", "-f", "CP949", "-i", "ko_KR", locales / "ko_KR.CP949"], capture_output=True)
    variables |= {"LOCPATH": str(locales), "LC_ALL": "ko_KR.CP949"}
    assert "949" in run(sys.executable, "-c", "import locale; print(locale.getencoding())", cwd=locales, **variables)
    return variables, os.fsdecode("바탕 화면".encode("cp949"))


def test_run_py_works_in_a_hangul_folder_and_repairs_its_environment(source, korean_system, tmp_path):
    variables, desktop = korean_system
    folder = shutil.copytree(source, tmp_path / desktop / "kosac", ignore=shutil.ignore_patterns(".git"))
    scripts, packages = borrowing_environment(folder / ".venv", **variables)

    def start(folder):
        assert "Usage" in run(sys.executable, folder / "run.py", "--help", cwd=tmp_path, **variables)

    start(folder)
    assert "Usage" in run(scripts / "python", "-m", "kosac_ui", "--help", cwd=tmp_path, **variables)

    (link,) = packages.glob("*kosac*.pth")
    link.write_text(str(tmp_path / "바탕 화면" / "kosac"), encoding="utf-8")  # as pip leaves it
    if sys.platform == "linux" and sys.version_info < (3, 12):
        with pytest.raises(AssertionError, match="Fatal Python error"):
            run(scripts / "python", "-c", "pass", cwd=tmp_path, **variables)
    start(folder)
    start(folder.rename(tmp_path / "moved"))


def test_run_py_replaces_an_environment_whose_python_is_gone(source, tmp_path):
    for name in ("run.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(source / name, tmp_path)
    scripts, packages = borrowing_environment(tmp_path / ".venv")
    for program in scripts.glob("python*"):
        program.unlink()
    with pytest.raises(AssertionError, match="The installation failed"):  # pip is there, but has no index to ask
        run(sys.executable, "run.py", cwd=tmp_path, PIP_NO_INDEX="1")
    assert not (packages / "borrowed.pth").exists()
    assert run(scripts / "python", "-m", "pip", "--version", cwd=tmp_path).startswith("pip ")


def test_a_second_set_up_leaves_the_first_alone(tmp_path):
    for name in ("run.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    with (tmp_path / ".setup.lock").open("a", encoding="ascii") as file:
        runpy.run_path(str(ROOT / "run.py"))["lock"](file)
        with pytest.raises(AssertionError, match="already running in another window"):
            run(sys.executable, "run.py", cwd=tmp_path, PIP_NO_INDEX="1")
    assert not (tmp_path / ".venv").exists()
