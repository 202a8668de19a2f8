"""Take the manual's pictures: `python -m benchmarks.screenshots`. They show only the bundled lexicon and samples."""

import os
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from .browser import open_page
from .common import COMMAND, serving

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def _wait_until_idle(page: Page) -> None:
    page.wait_for_timeout(1000)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(1000)


def _shoot(page: Page, name: str, ready: str) -> None:
    """Save the window, in 256 colours, once the selector `ready` is on it."""
    page.locator(ready).first.wait_for()
    page.mouse.move(0, 0)
    _wait_until_idle(page)
    path = IMAGES / f"{name}.png"
    page.screenshot(path=path)
    with Image.open(path) as image:
        small = image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(path, optimize=True)


def _click(page: Page, name: str) -> None:
    _wait_until_idle(page)
    page.get_by_role("button", name=name).click()


def _tour(page: Page, address: str) -> None:
    for name, path, ready in [
        ("analyze", "", "mark"),
        ("analyze-ko", "?lang=ko", "mark"),
        ("tune", "tune", ".js-plotly-plot"),
        ("evaluate", "evaluate", ".review"),
        ("score", "score", "text=draws the most complaints"),
        ("browse", "browse", "tr.link"),
    ]:
        page.goto(f"{address}/{path}")
        _shoot(page, name, ready)
    page.get_by_role("textbox", name="Search").fill("최고")
    _wait_until_idle(page)
    page.locator("tr.link").first.click()
    _shoot(page, "entry", ".review")
    page.goto(f"{address}/build")
    _click(page, "Build lexicon")
    _shoot(page, "build", "text=is ready")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(KOSAC_HOME=folder, KOSAC_DATA=folder)  # no saved work, and no public data
        window = open_page(viewport={"width": 1366, "height": 860}, locale="en-US", color_scheme="light")
        with serving([*COMMAND, "--no-browser"]) as (address, _), window as page:
            page.set_default_timeout(120_000)
            _tour(page, address)


if __name__ == "__main__":
    main()
