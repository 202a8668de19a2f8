import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("KOSAC_DATA") or ROOT.parent / "shared" / "data").resolve()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def need(present, reason):
    """Skip with the reason, except in CI, where nothing may skip."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def pytest_collection_modifyitems(items):
    """On a busy machine a click can miss a control that is still moving, so a browser test gets a second run."""
    for item in items:
        if "browser" in item.fixturenames and item.config.pluginmanager.hasplugin("rerunfailures"):
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keep saved work out of the real user folder, and public data off the network."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KOSAC_HOME", str(folder))
        patch.setenv("KOSAC_DATA", str(SHARED))
        yield folder


@pytest.fixture(scope="session")
def shared():
    need((SHARED / "nsmc").is_dir(), "the public data is not in ../shared/data or KOSAC_DATA")
    return SHARED


@pytest.fixture(scope="module")
def browser():
    from driving import chromium

    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """Its visitors each start with an empty workspace."""
    from driving import COMMAND, Server

    with Server(tmp_path_factory.mktemp("server"), [*COMMAND, "--no-browser", "--shared", "--port"]) as started:
        yield started


@pytest.fixture
def user(browser, server):
    from driving import User

    with User(browser, server) as visitor:
        yield visitor
