"""Labelled reviews by field. The bundled lexicons have learned from none of them but the restaurants."""

import pandas as pd

from kosac_core.corpus import Corpus
from kosac_core.labels import NEG, POS
from kosac_core.reading import read_corpus

from .common import DATA


def _distinct(texts: pd.Series, labels: pd.Series) -> Corpus:
    """Each text once, without those that have no label or more than one."""
    frame = pd.DataFrame({"text": texts, "label": labels}).drop_duplicates().drop_duplicates("text", keep=False)
    frame = frame[frame["label"].isin([POS, NEG])]
    return Corpus.from_texts(frame["text"], frame["label"])


def _delivery() -> Corpus:
    lines = (DATA / "topics/food_review_Train.xml.seg").read_text(encoding="utf-8").splitlines()
    texts = [text.replace("$T$", word) for text, word in zip(lines[::3], lines[1::3], strict=True)]
    return _distinct(pd.Series(texts), pd.Series(lines[2::3]).str.strip().map({"1": POS, "-1": NEG}))


def _restaurants() -> Corpus:
    rows = pd.concat(map(pd.read_csv, sorted((DATA / "kor-semeval").glob("*.csv"))), ignore_index=True)
    rows = rows[rows["label"] != "없음"]
    return _distinct(rows["original_sentence"], rows["label"].map({"긍정": POS, "부정": NEG}))


_FILES = {
    "apps": ("apps/shopping-apps.csv", "rating"),
    "clothes": ("uploads/clothes-cp949-multiline.csv", "label"),
    "cosmetics": ("uploads/cosmetics-bom.csv", "rating"),
    "parks": ("uploads/park-stars.json", "rating"),
    "english films": ("sst2/train.tsv", None),
}


def field(name: str) -> Corpus:
    if name in _FILES:
        path, label_column = _FILES[name]
        corpus = read_corpus(DATA / path, label_column=label_column)
        return _distinct(corpus.texts, corpus.labels)
    return {"delivery": _delivery, "restaurants": _restaurants}[name]()
