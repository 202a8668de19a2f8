"""The texts that `reviews` learns from, and those that are kept back to measure it."""

import csv

import numpy as np
import pandas as pd

from kosac_core.disk import BUNDLED
from kosac_core.importing import fetch, named_corpus
from kosac_core.labels import NEG, NEU, POS
from kosac_core.reading import as_array, text_hashes
from kosac_core.text import normalise

from .vocabulary import so_so_phrases

# SimKoR has no column of stars. Each file is 20 equal blocks of rows, whose two texts have these.
_SIMKOR_STARS = "11 22 44 55 12 12 14 14 15 15 24 24 25 25 45 45 15 15 24 24"
_SEMEVAL_LABELS = {"긍정": POS, "부정": NEG, "중립": NEU}
_KLUE_FACTS = ("policy", "wikinews", "wikipedia", "wikitree", "paraKQC")


def _frame(texts: pd.Series, labels: object) -> pd.DataFrame:
    return pd.DataFrame({"text": texts.map(normalise).str.strip().to_numpy(), "label": labels})


def _named(name: str) -> pd.DataFrame:
    corpus = named_corpus(name)
    return _frame(corpus.texts, corpus.labels.to_numpy())


def _simkor(name: str) -> pd.DataFrame:
    pairs = pd.read_csv(fetch(name), sep="\t", header=None, keep_default_na=False)
    blocks = np.array([list(map(int, stars)) for stars in _SIMKOR_STARS.split()])
    stars = blocks[np.arange(len(pairs)) * len(blocks) // len(pairs)]
    return pd.concat([_frame(pairs[side], np.where(stars[:, side] > 3, POS, NEG)) for side in (0, 1)])


def _shopping() -> pd.DataFrame:
    rated = pd.read_csv(fetch("shopping-stars"))
    parts = [_frame(rated["reviews"], np.where(rated["target"] > 3, POS, NEG)), _named("shopping")]
    return pd.concat([*parts, *(_simkor(f"simkor-{part}") for part in ("train", "valid", "test"))])


def _games() -> pd.DataFrame:
    reviews = pd.read_csv(fetch("steam"), sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    return _frame(reviews["document"], np.where(reviews["label"] == 1, POS, NEG))


def _restaurants() -> pd.DataFrame:
    """The sentences whose topics all have the same label."""
    rows = pd.concat([pd.read_csv(fetch(f"kor-semeval-{part}")) for part in ("train", "test")])
    labels = rows[rows["label"] != "없음"].groupby("original_sentence")["label"]
    agreed = labels.first()[labels.nunique() == 1].map(_SEMEVAL_LABELS).dropna()
    return _frame(agreed.index.to_series(), agreed.to_numpy())


def _facts() -> pd.DataFrame:
    parts = []
    for name, columns in {"klue-nli": ("premise", "hypothesis"), "klue-sts": ("sentence1", "sentence2")}.items():
        rows = pd.read_json(fetch(name))
        parts += [rows[column][rows["source"].str.startswith(_KLUE_FACTS)] for column in columns]
    return _frame(pd.concat(parts), NEU)


def _written(name: str, label: str | None = None) -> pd.DataFrame:
    rows = pd.read_csv(BUNDLED / name, sep="\t", quoting=csv.QUOTE_NONE)
    return _frame(rows["text"], label or rows["label"].to_numpy())


def all_texts() -> pd.DataFrame:
    """`text`, `label`, `domain`, and `fold` from 0 to 9. Fold 0 is never learned from."""
    domains = {
        "films": _named("nsmc-train"),
        "shopping": _shopping(),
        "games": _games(),
        "restaurants": _restaurants(),
        "products": _named("sentineg-train"),
        "facts": _facts(),
        "everyday": _written("everyday-ko.tsv"),
        "opinion-free": _written("opinion-free-ko.tsv", NEU),
        "so-so": _frame(so_so_phrases().to_series(), NEU),
    }
    texts = pd.concat(domains, names=["domain"]).reset_index("domain")
    texts = texts[texts["text"] != ""].drop_duplicates(["domain", "text", "label"]).reset_index(drop=True)
    folds = (text_hashes(as_array(texts["text"])) % 10).astype(int)
    has_own_test_file = texts["domain"].isin(["films", "products", "everyday"])
    always_learned = (has_own_test_file & (folds == 0)) | (texts["domain"] == "so-so")
    return texts.assign(fold=np.where(always_learned, 9, folds))
