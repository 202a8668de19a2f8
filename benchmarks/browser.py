"""Chromium, and how the benchmarks act and keep time in it."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

_FLAGS = ["--disable-background-networking", "--disable-component-update"]
# Timed inside the page, from the input event to the first frame in which the watched text differs.
_WATCH = """([selector, event]) => {
  const all = root => [...root.querySelectorAll('*')].flatMap(node => node.shadowRoot ? [node.shadowRoot] : [])
  const read = () => [document, ...all(document)].flatMap(root => [...root.querySelectorAll(selector)])
    .map(node => node.textContent).join()
  const before = read()
  window.lap = new Promise((done, fail) => addEventListener(event, () => {
    setTimeout(fail, 60000, `${selector} never changed`)
    const began = performance.now()
    const look = () => read() !== before ? done(performance.now() - began) : requestAnimationFrame(look)
    look()
  }, {once: true, capture: true}))
}"""


@contextmanager
def open_page(**options: Any) -> Iterator[Page]:
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS).new_page(**options)


def wait_until_idle(page: Page) -> None:
    page.wait_for_timeout(400)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(400)


def lap(page: Page, act: Callable[[], object], selector: str, event: str = "click") -> float:
    wait_until_idle(page)
    page.evaluate(_WATCH, [selector, event])
    act()
    return page.evaluate("window.lap")


def go(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).filter(visible=True).click()


def section(page: Page, name: str) -> Locator:
    return page.get_by_test_id("stButtonGroup").get_by_text(name)
