"""Time the commands, the Python calls and the pages: `python -m benchmarks.speed [CORPUS ...]`.

A corpus is `nsmc`, or a number of distinct reviews such as `1000`, or `1000-long`. `all` runs every size.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from kosac_core import limits

from . import pages
from .common import COMMAND, TEST, TRAIN, bare_kiwi, header, made_corpus, measured, row

ALL = ["nsmc", "1000", "1000-long", "150000", "150000-long", "1500000", "1500000-long"]


def commands(corpus: Path, folder: Path, k: float) -> None:
    def timed(name: str, *arguments: str | Path, cold: bool = False) -> None:
        if cold:
            shutil.rmtree(folder / "cache", ignore_errors=True)
        seconds, memory = measured([*COMMAND, *arguments])
        row(f"Command: {name}", f"{seconds:.2f} s", f"{seconds / k:.2f} K", f"{memory:.2f} GB")

    def build(name: str) -> list[str | Path]:
        return ["build", corpus, "--no-test", "--force", "-o", folder / f"{name}.parquet"]

    timed("`--help`", "--help")
    score: list[str | Path] = ["score", "reviews", corpus, "--force", "-o", folder / "scored.csv"]
    timed("first build, `--quick`", *build("quick"), "--quick", cold=True)
    if k < 60:
        timed("score, not yet analysed", *score, cold=True)
    timed("first build", *build("first"), cold=True)
    timed("rebuild with other settings", *build("other"), "--ngrams", "1,2", "--pos", "all")
    timed("evaluate a new test file", "evaluate", folder / "first.parquet", TEST)
    timed("export as CSV", "convert", folder / "first.parquet", "-o", folder / "first.csv")
    timed("import that CSV", "convert", folder / "first.csv", "-o", folder / "imported.parquet")
    timed("add two lexicons", "add", folder / "first.parquet", folder / "other.parquet", "-o", folder / "sum.parquet")
    if corpus.stat().st_size < limits.FILE_BYTES:
        timed("inspect", "inspect", corpus)
        if corpus == TRAIN:  # its empty rows are scored too, so its tokens are not those of the build
            measured([*COMMAND, *score])
        timed("score, once analysed", *score)
        timed("`--fit`, once analysed", *build("fitted"), "--fit")
        test = ["--test", str(TEST)] if corpus == TRAIN else []
        timed("sweep, once analysed", "sweep", corpus, *test, "--scoring", "greedy")


def python(path: Path, k: float) -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    from kosac_core import (
        SentimentAnalyzer,
        build_lexicon,
        load_lexicon,
        read_corpus,
        sweep,
    )
    from kosac_core.evaluation.holdout import after_edits, held_out_evaluation
    from kosac_core.lexicon.base import Edit
    from kosac_core.lexicon.combining import blend
    from kosac_core.tokens.cache import tokenize_corpus
    from kosac_ui.services.comparing import compare

    def timed(name: str, work: Callable[[], object], times: int = 1) -> None:
        laps = []
        for _ in range(times):
            began = time.perf_counter()
            work()
            laps.append(time.perf_counter() - began)
        seconds = statistics.median(laps)
        row(
            f"Python: {name}",
            *([f"{1000 * seconds:.1f} ms", ""] if times > 1 else [f"{seconds:.2f} s", f"{seconds / k:.3f} K"]),
            "",
        )

    corpus, test = read_corpus(path), read_corpus(TEST)
    timed("load `reviews`", lambda: load_lexicon("reviews").keys)
    timed("load the cached tokens", lambda: tokenize_corpus(corpus))
    timed("rebuild", lambda: build_lexicon(corpus))
    examples, lexicon = tokenize_corpus(corpus), build_lexicon(corpus)
    if len(examples.tokens.ids) < 5e6:  # it would need many minutes and gigabytes for more
        documents = [examples.tokens.of(number) for number in range(len(corpus))]
        counter = CountVectorizer(tokenizer=list, preprocessor=list, token_pattern=None, ngram_range=(1, 3), min_df=5)
        timed("CountVectorizer on the same tokens", lambda: counter.fit_transform(documents))
        del documents[:]
    timed("sweep", lambda: sweep(corpus, test if path == TRAIN else None, scoring="greedy"))
    timed("fit", lambda: build_lexicon(corpus, fit=True))
    timed("blend with `reviews`", lambda: blend(lexicon, load_lexicon("reviews")))
    timed("compare with `reviews`", lambda: compare(lexicon, load_lexicon("reviews")))
    classifier, texts = SentimentAnalyzer("reviews"), iter(test.texts)
    timed("score one review with `reviews`", lambda: classifier.polarity_score(next(texts)), 300)
    timed("explain one review", lambda: classifier.analyze(next(texts)), 300)
    evaluation, edit = held_out_evaluation(lexicon, corpus), Edit("set", ("최고/NNG",), "NEG", 2.0)
    timed("an edit and its new accuracy", lambda: after_edits(evaluation, (edit,)).accuracy, 3)


def main(names: list[str]) -> None:
    for name in ALL if names == ["all"] else names or ["nsmc"]:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            os.environ["KOSAC_HOME"] = temporary
            size, _, long = name.partition("-")
            corpus = TRAIN if name == "nsmc" else made_corpus(folder, int(size), long=bool(long))
            k = bare_kiwi(corpus)
            header(f"{name}: K = {k:.1f} s", "Time", "Ratio", "Peak memory")
            commands(corpus, folder, k)
            if corpus.stat().st_size < limits.FILE_BYTES:  # larger files are for the command line, which streams them
                python(corpus, k)
                pages.measure(corpus, folder, k)


if __name__ == "__main__":
    main(sys.argv[1:])
