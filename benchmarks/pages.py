"""Time the pages in a real browser, from the user's action to the change on screen."""

import shutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from .browser import go, lap, open_page, section, wait_until_idle
from .common import COMMAND, TEST, peak_memory, row, serving

_EMPTY = """
import streamlit as st
@st.fragment
def part():
    st.session_state.n = st.session_state.get("n", 0) + st.button("Go")
    st.text(st.session_state.n)
part()
"""


def _builds(page: Page, address: str, corpus: Path, k: float) -> None:
    def since(began: float, name: str, text: str) -> None:
        page.get_by_text(text).filter(visible=True).first.wait_for()
        seconds = time.perf_counter() - began
        row(f"Page: {name}", f"{seconds:.2f} s", f"{seconds / k:.2f} K", "")

    def click(name: str) -> float:
        wait_until_idle(page)
        page.get_by_role("button", name=name).click()
        return time.perf_counter()

    page.goto(f"{address}/build?learn=counts")
    wait_until_idle(page)
    page.locator("input[type=file]").set_input_files(corpus)
    since(time.perf_counter(), "upload and preview", "Use another file")
    began = click("Build lexicon")
    if k > 15:
        since(began, "first entries of a build, as a preview", "Preview, from")
    since(began, "first build, with held-out figures", "is ready")
    page.get_by_text("More settings").first.click()
    page.get_by_role("spinbutton", name="min_freq").fill("4")
    page.keyboard.press("Enter")
    since(click("Build lexicon"), "rebuild, with held-out figures", " 2 is ready")
    go(page, "Tune")
    since(click("Run the sweep") if k > 8 else time.perf_counter(), "sweep", "What it shows")
    go(page, "Evaluate")
    since(time.perf_counter(), "Evaluate, after a build", "the most confident first")
    go(page, "Score a file")
    page.get_by_text("draws the most").first.wait_for()
    wait_until_idle(page)
    page.locator("input[type=file]").set_input_files(TEST)
    since(time.perf_counter(), "verdicts and topics of NSMC test, not yet analysed", "50,000")
    go(page, "Library")
    section(page, "Compare").first.wait_for()
    wait_until_idle(page)
    section(page, "Compare").first.click()
    wait_until_idle(page)
    page.get_by_role("combobox", name="Second lexicon").click()
    page.get_by_role("option", name="Korean reviews, fitted").click()
    since(time.perf_counter(), "compare with `reviews`", "Opposite labels")
    go(page, "Learn")
    for lesson, text in (("5", "Lines are means"), ("6", "cross-validation, with")):
        wait_until_idle(page)
        section(page, f"{lesson} · ").click()
        since(time.perf_counter(), f"lesson {lesson} on the corpus", text)


def _clicks(page: Page, report: Callable[[str, list[float]], None]) -> None:
    go(page, "Browse")
    page.locator("tr.link").first.wait_for()
    wait_until_idle(page)
    if (onward := page.get_by_test_id("stPaginationNext")).count():
        report("Browse, next page", [lap(page, onward.click, "tr.link")])
    laps = []
    for ranking in ("Lower bound", "Log-odds", "G²"):
        box = page.get_by_role("combobox", name="Rank by")
        box.scroll_into_view_if_needed()
        wait_until_idle(page)  # scrolling closes an open list
        box.click()
        laps.append(lap(page, page.get_by_role("option", name=ranking).click, "tr.link", "pointerdown"))
    report("Browse, another ranking", laps)
    laps = []
    for number in range(3):
        laps.append(lap(page, page.locator("tr.link").nth(number).click, ".review"))
        wait_until_idle(page)
        page.keyboard.press("Escape")
    report("an entry, with its concordance", laps)
    report("term map", [lap(page, section(page, "Term map").click, ".annotation-text")])
    section(page, "Top entries").click()
    page.get_by_role("textbox", name="Search").click()
    words = [partial(page.keyboard.insert_text, word) for word in ("재미", "없다")]
    report("Browse, a search", [lap(page, word, "tr.link, caption", "input") for word in words])
    go(page, "Evaluate")
    cells = page.locator(".grid button")
    cells.first.wait_for()
    report("a cell of the confusion matrix", [lap(page, cells.nth(n).click, ".review") for n in (0, -2, 0)])
    report("what to fix", [lap(page, section(page, "What to fix").click, "tr.link")])
    page.locator("tr.link").first.click()
    section(page, "Edit").last.wait_for()
    wait_until_idle(page)
    section(page, "Edit").last.click()
    report(
        "an edit and its new accuracy",
        [lap(page, page.get_by_role("button", name="Set label").click, "[role=dialog] strong")],
    )


def measure(corpus: Path, folder: Path, k: float) -> None:
    shutil.rmtree(folder / "cache", ignore_errors=True)
    (folder / "empty.py").write_text(_EMPTY)
    empty = [sys.executable, "-m", "streamlit", "run", str(folder / "empty.py"), "--server.headless=true"]
    with open_page() as page:
        page.set_default_timeout(1000 * (15 + 1.5 * k))
        with serving([*empty, "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"], "--server.port") as (
            address,
            _,
        ):
            page.goto(address)
            page.get_by_test_id("stText").wait_for()
            floor = statistics.median(
                lap(page, page.get_by_role("button", name="Go").click, "[data-testid=stText]") for _ in range(7)
            )
        row("Page: an empty fragment's round trip", f"{floor:.0f} ms", "", "")

        def report(name: str, laps: list[float]) -> None:
            row(f"Page: {name}", f"{statistics.median(laps):.0f} ms", f"{statistics.median(laps) - floor:+.0f} ms", "")

        began = time.perf_counter()
        with serving([*COMMAND, "--no-browser"]) as (address, server), peak_memory(server) as peak:
            page.goto(address)
            page.locator("mark").first.wait_for()
            row("Page: start of the command to the first highlight", f"{time.perf_counter() - began:.2f} s", "", "")
            page.locator("textarea").click()
            keys = [lap(page, partial(page.keyboard.insert_text, key), ".review", "input") for key in "정말재미없어요"]
            report("keystroke to new highlights", keys)
            _builds(page, address, corpus, k)
            _clicks(page, report)
            row("Page: the server, through all of this", "", "", f"{peak():.2f} GB")
