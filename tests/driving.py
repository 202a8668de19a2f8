"""A real server and a real browser, for tests that use the app as a person would."""

import copy
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from conftest import ROOT, need
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

# Seconds: far longer than anything takes on a busy machine, and only ever used up by a failure.
PATIENCE = int(os.environ.get("KOSAC_TEST_TIMEOUT", 240))
COMMAND = [sys.executable, "-m", "kosac_ui"]
expect.set_options(timeout=PATIENCE * 1000)

# True once the script has ended and the page has stood still for a moment.
_IDLE = """() => {
  if (!window.changedAt) {
    const watch = { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] }
    new MutationObserver(() => (window.changedAt = performance.now())).observe(document.body, watch)
    window.changedAt = performance.now()
  }
  const ends = animation => Number.isFinite(animation.effect.getComputedTiming().endTime)
  const busy = '[data-stale="true"], [data-testid="stSkeleton"], [data-testid="stAppSkeleton"]'
  const ended = document.querySelector('[data-test-script-state="notRunning"]') && !document.querySelector(busy)
  const moving = document.getAnimations().some(each => each.playState === "running" && ends(each))
  return ended && !moving && performance.now() - window.changedAt > 150
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`command` ends with the option that takes the port, or is a function from the port to the whole command."""

    def __init__(self, folder, command=(*COMMAND, "--no-browser", "--port"), cwd=ROOT, **variables):
        self.home, self.log, self.port, self.read = folder / "home", folder / "server.log", free_port(), 0
        self.url = f"http://127.0.0.1:{self.port}"
        defaults = {"KOSAC_HOME": str(self.home), "STREAMLIT_LOGGER_ENABLE_RICH": "false"}  # plain tracebacks
        self.environment = {**os.environ, **defaults, **variables}
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                command(self.port) if callable(command) else [*command, str(self.port)],
                cwd=cwd,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        self.__exit__()
        raise AssertionError(f"The server did not start:\n{self.news()}")

    def __exit__(self, *error):
        with suppress(psutil.NoSuchProcess):  # a launcher, such as a Windows venv's, runs the server as its child
            for child in psutil.Process(self.process.pid).children(recursive=True):
                child.kill()
        self.process.kill()
        self.process.wait()

    def news(self):
        """What it has logged since the last look."""
        logged = self.log.read_bytes()
        new, self.read = logged[self.read :], len(logged)
        return new.decode(errors="replace")


def find_browser():
    """Chromium, Chrome or Edge: on PATH, or where Windows and macOS install them."""
    names = ["chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge"]
    folders = filter(None, map(os.environ.get, ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]))
    programs = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"]
    windows = [Path(folder, program) for folder in folders for program in programs]
    macos = [f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Google Chrome", "Microsoft Edge", "Chromium")]
    return next(filter(None, map(shutil.which, [*names, *map(str, windows), *macos])), None)


@contextmanager
def chromium():
    path = find_browser()
    need(path, "Chromium, Chrome or Edge is not installed")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=path, args=flags, timeout=PATIENCE * 1000)
        yield browser
        browser.close()


class User:
    """One browser profile. Leaving it fails on any request off this computer, script error or server traceback."""

    def __init__(self, browser, server, locale="en-US", width=1366, **options):
        self.server, self.problems, self.gathers_statistics = server, [], None
        self.context = browser.new_context(viewport={"width": width, "height": 1400}, locale=locale, **options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), self._refuse)
        self._open_tab()

    def _open_tab(self):
        self.page, self._run = self.context.new_page(), "finished"
        self.page.on("pageerror", lambda error: self.problems.append(f"script error: {error}"))
        self.page.on("dialog", lambda dialog: (self.problems.append(f"alert: {dialog.message}"), dialog.dismiss()))
        self.page.on("websocket", self._check_socket)
        self.dialog = self.page.get_by_role("dialog").filter(has=self.page.get_by_role("button", name="Close"))

    def _refuse(self, route):
        self.problems.append(f"request to {route.request.url}")
        route.abort()

    def _check_socket(self, connection):
        if urlsplit(connection.url).hostname != "127.0.0.1":
            self.problems.append(f"connection to {connection.url}")
        connection.on("framesent", self._sent)
        connection.on("framereceived", self._received)

    def _sent(self, frame):
        """A page looks idle until the server answers, which on a busy machine can take seconds."""
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self._run = "requested"

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.gathers_statistics = message.new_session.config.gather_usage_stats
            self._run = "started" if self._run == "requested" else self._run
        elif message.HasField("script_finished") and self._run == "started":
            self._run = "started" if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN else "finished"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.context.close()
        logged = self.server.news()
        assert "Traceback" not in logged, logged
        assert not self.problems

    def wait_until_idle(self):
        """Until the server has answered the last action and the page stands still. Fails if it shows an exception."""
        deadline, answered = time.monotonic() + PATIENCE, False
        while not (answered and self._run == "finished"):
            assert time.monotonic() < deadline, f"The server never answered.\n{self.server.news()}"
            self.page.evaluate("window.changedAt &&= performance.now()")
            answered = self._run == "finished"
            self.page.wait_for_function(_IDLE, polling=50)
        assert not self.page.get_by_test_id("stException").count(), self.server.news()

    def second_tab(self):
        """Another tab of this visitor, still blank. It closes with this one."""
        tab = copy.copy(self)
        tab._open_tab()
        return tab

    def open(self, address=""):
        self.page.goto(f"{self.server.url}/{address}")
        self.page.locator("h1").first.wait_for()
        self.wait_until_idle()

    def reload(self):
        self.open(self.page.url.removeprefix(f"{self.server.url}/"))

    def back(self):
        self.page.go_back()
        self.page.locator("h1").first.wait_for()
        self.wait_until_idle()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).filter(visible=True).click()
        self.at(title)

    def at(self, title):
        expect(self.page.locator("h1")).to_have_text([title])
        self.wait_until_idle()

    def text(self, words):
        return self.page.get_by_text(words).filter(visible=True)

    def see(self, *texts):
        for words in texts:
            expect(self.text(words).first).to_be_visible()
        self.wait_until_idle()

    def miss(self, words):
        expect(self.text(words)).to_have_count(0)

    def button(self, name):
        """By its words, with or without an icon before or after them."""
        pattern = re.compile(rf"^([a-z_]+ (icon )?)?{re.escape(name)}( [a-z_]+)?$".replace("/", r"\/"))
        return self.page.get_by_role("button", name=pattern).last

    def click(self, name):
        self.button(name).click()
        self.wait_until_idle()

    def double_click(self, control, pause=0.15):
        """Two clicks on one spot, `pause` seconds apart. The second hits whatever is there by then."""
        control = self.button(control) if isinstance(control, str) else control
        control.click(trial=True)
        box = control.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(pause * 1000)
        self.wait_until_idle()

    def section(self, title):
        self.page.get_by_test_id("stButtonGroup").get_by_text(title).last.click()
        self.wait_until_idle()

    def select(self, label):
        named = self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
        return self.page.get_by_test_id("stSelectbox").filter(has=named).last.get_by_role("combobox")

    def choose(self, label, option):
        self.select(label).scroll_into_view_if_needed()
        self.wait_until_idle()  # an open list closes when the page moves, as it does while a section unfolds
        self.select(label).click()
        self.select(label).fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.chosen(label, option)
        self.wait_until_idle()

    def chosen(self, label, option):
        expect(self.select(label)).to_have_value(re.compile("^" + re.escape(option).replace("/", r"\/")))

    def fill(self, label, value):
        box = self.page.get_by_role("textbox", name=label).last
        box.fill(value)
        box.blur()
        self.wait_until_idle()

    def upload(self, *files):
        """Paths, or a name and its content."""
        if isinstance(files[0], str):
            content = files[1].encode() if isinstance(files[1], str) else files[1]
            files = [{"name": files[0], "mimeType": "application/octet-stream", "buffer": content}]
        self.page.locator("input[type=file]").last.set_input_files(list(files))

    def download(self, name):
        with self.page.expect_download() as coming:
            self.button(name).click()
        path = Path(self.server.home).parent / "downloaded" / coming.value.suggested_filename
        coming.value.save_as(path)
        return path

    def close_panel(self):
        self.dialog.get_by_role("button", name="Close").click()
        expect(self.dialog).to_have_count(0)
        self.wait_until_idle()

    def click_point(self, *, largest=False):
        """A real click on the first chart's first bar or marker. Plotly needs to see the pointer arrive."""
        plot = self.page.locator(".js-plotly-plot").first
        points, tips = plot.locator(".cartesianlayer .point"), plot.locator(".hovertext")
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:  # a chart may still move or be redrawn under the pointer
            self.page.mouse.move(0, 0)
            points.first.wait_for(state="attached")
            self.wait_until_idle()
            areas = points.evaluate_all("all => all.map(each => each.getBBox().width * each.getBBox().height)")
            point = points.nth(areas.index(max(areas)) if largest and areas else 0)
            plot.evaluate("chart => chart.scrollIntoView({ block: 'nearest' })")
            if box := point.bounding_box():
                self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
                self.wait_until_idle()
                if tips.count() and point.bounding_box() == box:
                    self.page.mouse.down()
                    self.page.mouse.up()
                    return
        raise AssertionError("The chart never answered to the pointer.")

    def build(self, name):
        self.fill("Name of the lexicon", name)
        self.click("Build lexicon")
        self.see(f"{name} is ready")

    def tab_to(self, control, key=None):
        """Press Tab until the control has the focus, and then the key."""
        control.wait_for()
        for _ in range(80):
            if control.evaluate("node => node.matches(':focus')"):
                if key:
                    self.page.keyboard.press(key)
                    self.wait_until_idle()
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}.")

    def type_in_cell(self, value, row):
        """In the last column of the last data grid, which is a canvas with 35 pixels to a row."""
        grid = self.page.get_by_test_id("stDataFrame").filter(visible=True).last
        grid.locator("canvas").first.wait_for()
        grid.scroll_into_view_if_needed()
        self.wait_until_idle()
        spot = {"x": grid.bounding_box()["width"] - 35, "y": 35 * (row + 1.5)}
        grid.hover(position=spot)
        self.wait_until_idle()
        grid.click(position=spot, delay=50)
        self.wait_until_idle()
        self.page.keyboard.press("Enter")
        box = self.page.locator(".gdg-input")
        box.fill(value)
        self.wait_until_idle()
        box.press("Enter")
