"""Time each feature through the command, Python and the page: `python -m benchmarks.features [SIZE ...]`.

The corpus is analysed once, and every feature is timed after that. 1,500,000 takes about half an hour.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page

import kosac_core as kosac
from kosac_core.evaluation import after_edits
from kosac_core.lexicon import Edit

from .browser import go, lap, open_page, section, wait_until_idle
from .common import COMMAND, bare_kiwi, header, made_corpus, measured, peak_memory, row, serving

SEEDS = "좋다,재미있다,최고,감동,훌륭하다", "나쁘다,지루하다,최악,실망,아깝다"
Report = Callable[[str, float], None]


def shop_file(folder: Path, size: int) -> tuple[Path, float]:
    """Labelled reviews with dates and products, and K for them. Past 150,000, K is scaled up from that many."""
    path, head = made_corpus(folder, size, long=False), folder / "head.tsv"
    frame, random = pd.read_csv(path, sep="\t", keep_default_na=False), np.random.default_rng(0)
    frame["date"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(365, size=size), "D")
    frame["product"] = random.choice([f"상품 {letter}" for letter in "ABCDEFGH"], size)
    frame.to_csv(path, sep="\t", index=False)
    frame[:150_000].to_csv(head, sep="\t", index=False)
    return path, bare_kiwi(head) * max(1, size / 150_000)


def commands(corpus: Path, folder: Path, report: Report) -> None:
    counted = folder / "counted.parquet"
    build: list[str | Path] = ["build", corpus, "--force", "-o", folder / "other.parquet"]
    seeds = ["--positive", SEEDS[0], "--negative", SEEDS[1]]
    steps: dict[str, list[str | Path]] = {
        "first build, tested": ["build", corpus, "--force", "-o", counted],
        "fit": [*build, "--fit", "--no-test"],
        "adapt": [*build, "--start-from", "reviews", "--no-test"],
        "adapt, tested": [*build, "--start-from", "reviews"],
        "seed words": ["expand", corpus, *seeds, "--force", "-o", folder / "seeds.parquet"],
        "topics": ["topics", "reviews", corpus, "--force", "-o", folder / "report.html"],
        "cross-validation": ["evaluate", counted, corpus, "--folds", "5"],
        "paired test": ["compare", counted, "reviews", corpus],
    }
    for name, arguments in steps.items():
        seconds, memory = measured([*COMMAND, *arguments])
        report(f"Command: {name} ({memory:.1f} GB)", seconds)


def python(path: Path, folder: Path, report: Report) -> None:
    corpus, counted = kosac.read_corpus(path), kosac.load_lexicon(folder / "counted.parquet")
    evaluation, edit = kosac.held_out_evaluation(counted, corpus), Edit("set", ("최고/NNG",), "NEG", 2.0)
    steps: dict[str, Callable[[], object]] = {
        "fit": lambda: kosac.build_lexicon(corpus, fit=True),
        "adapt": lambda: kosac.build_lexicon(corpus, start_from="reviews"),
        "seed words": lambda: kosac.expand_lexicon(corpus.texts, *(seeds.split(",") for seeds in SEEDS)),
        "topics": lambda: kosac.find_topics(corpus.texts).summary,
        "cross-validation": lambda: kosac.cross_validate(counted, corpus),
        "paired test": lambda: kosac.compare_lexicons(counted, "reviews", corpus).interval,
        "an edit and its accuracy": lambda: after_edits(evaluation, (edit,)).accuracy,
    }
    kosac.build_lexicon(kosac.Corpus(corpus.texts[:50], corpus.labels[:50]), start_from="reviews")  # imports
    for name, work in steps.items():
        began = time.perf_counter()
        work()
        report(f"Python: {name}", time.perf_counter() - began)


def pages(page: Page, address: str, corpus: Path, report: Report) -> None:
    def until(name: str, act: Callable[[], object], *texts: str) -> None:
        wait_until_idle(page)
        began = time.perf_counter()
        act()
        for text in texts:
            page.get_by_text(text).filter(visible=True).first.wait_for()
        report(f"Page: {name}", time.perf_counter() - began)

    def click(name: str) -> Callable[[], None]:
        return page.get_by_role("button", name=name).first.click

    def download(name: str) -> None:
        with page.expect_download():
            click(name)()

    def upload(path: Path) -> Callable[[], None]:
        return lambda: page.locator("input[type=file]").set_input_files(path)

    def analyse() -> None:
        section(page, "Seed words").click()
        page.get_by_text("Type about ten words").wait_for()
        wait_until_idle(page)
        page.get_by_test_id("stProgress").wait_for(state="detached")

    name = corpus.stem
    page.goto(f"{address}/build")
    until("upload", upload(corpus), "Use another file")
    until("adapt, tested", click("Build lexicon"), "is ready")
    until("Browse", click("Browse it"), "Rank by", "Seen")
    until("changed meanings", section(page, "Changed meanings").click, "changed from")
    until("Curate", section(page, "Curate").click, "Tick some rows", "Examples")
    page.locator("tr .quote").first.wait_for()
    page.locator("tbody input").first.click()
    until("an edit and its accuracy", click("Drop"), " fixed, ")
    wait_until_idle(page)
    page.locator("tbody input").first.click()
    report("Page: a second edit", lap(page, click("Drop"), "[data-testid=stMarkdown]") / 1000)

    page.goto(f"{address}/build?learn=counts&corpus={name}")
    until("counts, tested", click("Build lexicon"), " 2 is ready")
    until("Evaluate", click("See its mistakes"), "the most confident first")
    until("the report", lambda: download("Report"))
    start: Callable[[], None] = section(page, "Cross-validation").click
    if corpus.stat().st_size > 3e6:  # slow work waits for a click
        start()
        start = click("Run the cross-validation")
    until("cross-validation", start, "All folds together")
    pair = f"library?library=compare&compare=test&lexicon={name} 2&second=reviews&corpus={name}"
    until("paired test", lambda: page.goto(f"{address}/{pair}"), "The first minus")

    page.goto(f"{address}/score?lexicon=reviews")
    page.get_by_text("draws the most").first.wait_for()
    until("topics", upload(corpus), "Scoring the column", "Share of complaints")
    for title in "Over time", "By group", "Compare two", "Findings":
        report(f"Page: topics, {title}", lap(page, section(page, title).click, "th, .gtitle, .xtick") / 1000)
    until("the topics' report", lambda: download("Report"))

    plain = corpus.with_name("plain.tsv")
    pd.read_csv(corpus, sep="\t", keep_default_na=False)[["id", "document"]].to_csv(plain, sep="\t", index=False)
    go(page, "Build")
    until("upload without labels", upload(plain), "No labels?")
    until("the first text to label", click("Label a little"), "Saved so far")
    report("Page: a label", lap(page, lambda: page.keyboard.press("1"), ".text", "keydown") / 1000)
    until("analysing the texts for seed words", analyse)
    for side, seeds in zip(("Positive", "Negative"), SEEDS, strict=True):
        wait_until_idle(page)
        page.get_by_role("textbox", name=f"{side} seed words").fill(seeds)
        if side == "Positive":
            page.keyboard.press("Enter")
    until("seed words", lambda: page.keyboard.press("Enter"), ": candidates")
    report("Page: accepting a candidate", lap(page, click("Accept"), "strong") / 1000)


def main(sizes: list[str]) -> None:
    for size in map(int, sizes or ["1000", "150000"]):
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["KOSAC_HOME"], folder = temporary, Path(temporary)
            corpus, k = shop_file(folder, size)

            def report(name: str, seconds: float, k: float = k) -> None:
                row(name, f"{seconds:.2f} s", f"{seconds / k:.3f} K")

            header(f"{size:,} reviews: K = {k:.1f} s", "Time", "Ratio")
            commands(corpus, folder, report)
            python(corpus, folder, report)
            for stored in folder.glob("cache/*/held-out-*"):  # or the page would use the command's fit
                stored.unlink()
            with serving([*COMMAND, "--no-browser"]) as (address, server), peak_memory(server) as peak:
                with open_page() as page:
                    page.set_default_timeout(1000 * (30 + 2 * k))
                    pages(page, address, corpus, report)
                row("Page: the server's peak", f"{peak():.1f} GB", "")


if __name__ == "__main__":
    main(sys.argv[1:])
