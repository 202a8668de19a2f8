"""The bundled lexicon on texts that it has not seen: `python -m benchmarks.reviews [LEXICON]`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from kosac_core import Corpus, Lexicon, SentimentAnalyzer, evaluate, load_lexicon, read_corpus
from kosac_ui.services.reviews.sources import all_texts

from .common import DATA, header, row

_MARKS = {"P": "POS", "N": "NEG", "0": "NEU"}


def stays() -> pd.DataFrame:
    """KLUE's sentences from reviews of lodgings, with the labels in stays-labels.txt."""
    nli, sts = (pd.read_json(DATA / f"klue/klue-{name}-v1.1_dev.json") for name in ("nli", "sts"))
    texts = pd.concat([nli["premise"][nli["source"] == "airbnb"], sts["sentence1"][sts["source"].str.match("airbnb")]])
    lines = Path(__file__).with_name("stays-labels.txt").read_text(encoding="utf-8").splitlines()
    marks = "".join(line for line in lines if not line.startswith("#")).replace(" ", "")
    return pd.DataFrame({"text": texts.drop_duplicates().tolist(), "label": map(_MARKS.get, marks)}).dropna()


def food() -> pd.DataFrame:
    """The restaurant reviews whose mentions all praise, or all complain."""
    lines = (DATA / "topics/food_review_Train.xml.seg").read_text(encoding="utf-8").splitlines()
    texts = [text.replace("$T$", word) for text, word in zip(lines[::3], lines[1::3], strict=True)]
    labels = pd.Series(lines[2::3]).str.strip().groupby(texts)
    agreed = labels.first()[labels.nunique() == 1].map({"1": "POS", "-1": "NEG"}).dropna()
    return pd.DataFrame({"text": agreed.index, "label": agreed.to_numpy()})


def test_sets() -> dict[str, pd.DataFrame]:
    def read(path: str, **options: str) -> pd.DataFrame:
        corpus = read_corpus(DATA / path, **options)  # type: ignore[arg-type]
        return pd.DataFrame({"text": corpus.texts, "label": corpus.labels})

    kept_back = all_texts().query("fold == 0")
    return {
        "NSMC test": read("nsmc/ratings_test.txt"),
        **{f"{domain}, fold 0": rows for domain, rows in kept_back.groupby("domain")},
        "apps": read("apps/shopping-apps.csv"),
        "food": food(),
        "parks": read("uploads/park-stars.json"),
        "clothes": read("uploads/clothes-cp949-multiline.csv"),
        "cosmetics": read("uploads/cosmetics-bom.csv", label_column="rating"),
        "stays": stays(),
    }


def main(lexicon: Lexicon) -> None:
    header("Texts", "With an opinion", "Balanced accuracy", "Called NEU", "Without one", "Given no polar verdict")
    for name, texts in test_sets().items():
        polar, neutral = texts[texts["label"] != "NEU"], texts["text"][texts["label"] == "NEU"]
        cells: list[object] = ["", "", "", "", ""]
        if len(polar):
            result = evaluate(lexicon, Corpus.from_texts(polar["text"], polar["label"]))
            called_neutral = np.mean(np.array(result.scores.names()) == "NEU")
            cells[:3] = f"{result.rows:,}", f"{result.balanced_accuracy:.1%}", f"{called_neutral:.1%}"
        if len(neutral):
            verdicts = SentimentAnalyzer(lexicon).predict(neutral)
            cells[3:] = len(neutral), f"{np.mean([verdict in ('NEU', None) for verdict in verdicts]):.1%}"
        row(name, *cells)


if __name__ == "__main__":
    main(load_lexicon(sys.argv[1] if sys.argv[1:] else "reviews"))
