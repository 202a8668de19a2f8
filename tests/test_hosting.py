"""A class behind nginx, set up with the very command and configuration that docs/hosting.md gives."""

import copy
import re
import shutil
from contextlib import contextmanager

import pytest
from conftest import ROOT, need
from driving import COMMAND, Server, User
from screens import REVIEWS, SAMPLE

from kosac_core import load_lexicon

pytestmark = pytest.mark.slow

MANUAL = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8").partition("## Behind a proxy")[2]
OPTIONS = re.search(r"```sh\nkosac-explorer (.*)\n```", MANUAL)[1]
LOCATION = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]


@contextmanager
def behind_nginx(folder, options):
    """The app, with the proxy's address in place of its own."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    need(nginx, "nginx is not installed")
    prefix = folder / "nginx"
    prefix.mkdir()

    def start_nginx(port):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (prefix / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
            f"http {{ access_log off; {''.join(f'{kind}_temp_path {kind}; ' for kind in kinds)}\n"
            f"server {{ listen 127.0.0.1:{port};\n{LOCATION.replace('8501', str(app.port))} }} }}",
            encoding="utf-8",
        )
        return [nginx, "-p", prefix, "-c", "nginx.conf", "-e", "stderr"]

    with (
        Server(folder, lambda port: [*COMMAND, *options.replace("8501", str(port)).split()]) as app,
        Server(prefix, start_nginx) as proxy,
    ):
        proxied = copy.copy(app)
        proxied.url = proxy.url
        yield proxied


def upload_and_build(user, file_name, content, name):
    user.open("build")
    user.upload(file_name, content)
    user.see("Use another file", "rows used")
    user.build(name)
    return load_lexicon(user.download("Download lexicon"))


def test_two_visitors_each_keep_their_own_work(browser, tmp_path):
    large = SAMPLE[["text", "label"]][:200].assign(order_number="0" * 8000).to_csv(index=False)
    assert len(large) > 2**20  # nginx's own limit on an upload
    with behind_nginx(tmp_path, OPTIONS) as server, User(browser, server) as first, User(browser, server) as second:
        smaller = upload_and_build(first, "first-file.csv", large, "homework")
        larger = upload_and_build(second, "second-file.csv", REVIEWS, "homework")
        assert len(smaller) < len(larger)
        for user, own, other, lexicon in ((first, "first", "second", smaller), (second, "second", "first", larger)):
            tab = user.second_tab()
            tab.open("browse?lexicon=homework")
            tab.see(f"{len(lexicon):,} entries in all")
            tab.open("library")
            tab.section("Corpora")
            tab.see(f"{own}-file")
            tab.miss(f"{other}-file")
    assert len(list(server.home.glob("visitors/*/lexicons/*.parquet"))) == 2
    assert not list(server.home.glob("*/*.parquet"))


def test_the_proxy_hides_the_owners_work_even_without_the_shared_option(browser, tmp_path):
    with behind_nginx(tmp_path, OPTIONS.replace("--shared", "")) as server, User(browser, server) as visitor:
        shutil.copytree(ROOT / "tests" / "fixtures" / "workspace-v1", server.home, dirs_exist_ok=True)
        direct = copy.copy(server)
        direct.url = f"http://127.0.0.1:{server.port}"
        with User(browser, direct) as owner:
            for user in (owner, visitor):
                user.open("library")
                user.section("Corpora")
            owner.see("cafe")
        visitor.see("Nothing yet")
        visitor.miss("cafe")
