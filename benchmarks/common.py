"""What the speed benchmarks share: corpora of any size, a measured subprocess, and a running app."""

import os
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

DATA = Path(os.environ.setdefault("KOSAC_DATA", str(Path("../shared/data").resolve())))
TRAIN, TEST = DATA / "nsmc/ratings_train.txt", DATA / "nsmc/ratings_test.txt"
COMMAND = [sys.executable, "-m", "kosac_ui"]
_BARE_KIWI = """
import csv, sys
from kiwipiepy import Kiwi
rows = csv.reader(open(sys.argv[1], encoding="utf-8", newline=""), delimiter="\\t")
for tokens in Kiwi(num_workers=-1).tokenize(row[1] for row in rows):
    pass
"""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def made_corpus(folder: Path, size: int, *, long: bool) -> Path:
    """Distinct reviews spliced from NSMC's of one label: two halves for a short one, and eight for a long one."""
    source = pd.read_csv(TRAIN, sep="\t", keep_default_na=False)
    random, parts = np.random.default_rng(0), []
    for label, texts in source.groupby("label")["document"]:
        words = [text.split() for text in texts if text.count(" ") > 1]
        heads = np.array([" ".join(each[: len(each) // 2]) for each in words], dtype=object)
        tails = np.array([" ".join(each[len(each) // 2 :]) for each in words], dtype=object)
        halves = [random.choice(side, size * 11 // 20) for side in (heads, tails) * (4 if long else 1)]
        parts.append(pd.DataFrame({"document": map(" ".join, zip(*halves, strict=True)), "label": label}))
    path = folder / f"made-{size}.tsv"
    corpus = pd.concat(parts).drop_duplicates("document").sample(size, random_state=0).reset_index(drop=True)
    corpus.to_csv(path, sep="\t", index_label="id")
    return path


@contextmanager
def peak_memory(process: psutil.Process) -> Iterator[Callable[[], float]]:
    """Watch a process. The function gives its largest size so far, in GB."""
    sizes, ended = [0], threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while not ended.wait(0.02):
                sizes[0] = max(sizes[0], process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield lambda: sizes[0] / 1e9
    finally:
        ended.set()


def measured(command: Sequence[str | Path]) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        with peak_memory(psutil.Process(process.pid)) as peak:
            if process.wait():
                raise RuntimeError(f"Failed: {command}")
        return time.perf_counter() - began, peak()


def bare_kiwi(corpus: Path) -> float:
    """K: one pass over the corpus on all cores, loading included."""
    return measured([sys.executable, "-c", _BARE_KIWI, corpus])[0]


@contextmanager
def serving(command: list[str], port_option: str = "--port") -> Iterator[tuple[str, psutil.Popen]]:
    """A server on a free loopback port, and its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with psutil.Popen([*command, f"{port_option}={port}"], stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(1200):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()
