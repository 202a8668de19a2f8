"""Topics: how often a mention gets the right verdict, and how long topics, filters and edits take.

python -m benchmarks.topics [accuracy | speed]
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.importing.catalogue import load_lexicon
from kosac_core.reading import Table, read_table
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.mentions import TopicFinder
from kosac_core.topics.scored import ScoredFile, score_table
from kosac_ui.services import topic_edits
from kosac_ui.services.analysed_file import AnalysedFile
from kosac_ui.services.findings import findings
from kosac_ui.services.study import Filters, Study
from kosac_ui.services.topic_figures import star_costs
from kosac_ui.services.topic_tables import quotes

from .common import DATA, TRAIN, bare_kiwi, header, row


def labelled_mentions() -> pd.DataFrame:
    """`text`, `topic` and `label` (1, 0 or -1). Texts with an even `number` were used in development."""
    lines = (DATA / "topics/food_review_Train.xml.seg").read_text(encoding="utf-8").split("\n")
    frame = pd.DataFrame({"marked": lines[0:-1:3], "topic": lines[1::3], "label": list(map(int, lines[2::3]))})
    frame["text"] = [text.replace("$T$", topic) for text, topic in zip(frame["marked"], frame["topic"], strict=True)]
    return frame.assign(number=pd.factorize(frame["text"])[0])


def balanced(labels: pd.Series, verdicts: pd.Series) -> float:
    return float((labels == verdicts).groupby(labels).mean().mean())


def accuracy() -> None:
    """A topic that a review mentions several times gets the verdict of most of them."""
    header("Half", "Mentions", "Found", "By score", "By verdict, NEU wrong", "Left NEU", "Whole review's verdict")
    mentions = labelled_mentions()
    for half, gold in mentions.groupby(mentions["number"] % 2):
        gold = gold[gold["label"] != 0].reset_index(drop=True)
        scored = score_table(Scorer(load_lexicon("reviews")), Table(gold[["text"]]), "text")
        found = (
            TopicFinder(scored.scorer, scored.tokens).find({topic: [topic] for topic in gold["topic"].unique()}).found
        )
        found = found[found["topic"].to_numpy() == gold["topic"].to_numpy()[found["text"]]]
        score = found.groupby("text")["polarity_score"].sum()
        votes = found["predicted"].cat.codes.sub(1).groupby(found["text"])
        verdict, labels = np.sign(votes.sum().where(votes.sum() != 0, score * votes.any())), gold["label"][score.index]
        whole = balanced(gold["label"], pd.Series(np.sign(scored.scores.polarity)))
        figures = balanced(labels, np.sign(score)), balanced(labels, verdict), (verdict == 0).mean(), whole
        name = "test" if half else "development"
        row(name, len(gold), f"{len(score) / len(gold):.3f}", *(f"{figure:.3f}" for figure in figures))


def _large_file() -> ScoredFile:
    """NSMC train with made-up dates, stars and a thousand products."""
    scored = score_table(Scorer(load_lexicon("reviews")), read_table(TRAIN), "document")
    tokens, random = scored.tokens, np.random.default_rng(0)
    cells = {
        "date": pd.date_range("2024-01-01", periods=730).strftime("%Y-%m-%d"),
        "stars": pd.Index(list("12345")),
        "product": pd.Index([f"product {number}" for number in range(1000)]),
    }
    columns = {name: values[random.integers(len(values), size=len(tokens))] for name, values in cells.items()}
    table = Table(pd.DataFrame({"document": pd.Series(tokens.texts, dtype="str"), **columns}))
    return replace(scored, table=table)


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def _first_screen(study: Study, filters: Filters) -> tuple[Any, ...]:
    """All that Findings computes."""
    selection = study.select(filters)
    top = selection.narrowed(topic=selection.summary["topic"].iloc[0], verdict="NEG")
    return selection.shares, findings(selection), star_costs(selection), quotes(top, 7)


def _steps() -> dict[str, float]:
    analysed, seconds = AnalysedFile(_large_file(), "reviews"), {}
    topics, seconds["Suggest topics and judge their mentions"] = _timed(lambda: analysed.topics(None))
    study, seconds["Find mixed texts, and read the other columns"] = _timed(
        lambda: (analysed.verdicts, Study(analysed, topics, analysed.usual_columns))[1]
    )
    first, second = topics.summary["topic"][:2]
    screens = {
        "First screen": Filters(),
        "Filter by a word": Filters(words="영화"),
        "Filter by topic, verdict and stars": Filters(topic=first, verdict="NEG", stars=(1.0,)),
    }
    for name, filters in screens.items():
        seconds[name] = _timed(partial(_first_screen, study, filters))[1]
    edits = {
        "Merge two topics": topic_edits.merge(topics.words, first, second),
        "Add a topic": topic_edits.put(topics.words, "평점", "평점, 별점"),
        "Drop the largest topic": topic_edits.drop(topics.words, first),
    }

    def edit(words: dict[str, list[str]]) -> None:
        _first_screen(replace(study, topics=analysed.topics(words)), Filters())

    for name, words in edits.items():
        seconds[name] = _timed(partial(edit, words))[1]
    return seconds


def speed() -> None:
    seconds, bare = _steps(), bare_kiwi(TRAIN)
    header("At 150,000 reviews", "Seconds", "K")
    for name, taken in seconds.items():
        row(name, f"{taken:.2f}", f"{taken / bare:.3f}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["accuracy", "speed"]:
        {"accuracy": accuracy, "speed": speed}[part]()
