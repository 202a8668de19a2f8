"""Fitted weights, and lexicon features in scikit-learn."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from handmade import counts_of, sample, sample_lexicon, scored
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import FeatureUnion, make_pipeline

from kosac_core import Corpus, KosacError, LexiconFeatures, SentimentAnalyzer, build_lexicon, evaluate
from kosac_core.learning import building


def noisy(sizes, seed):
    """Each text has a cue word, which is its own label's four times in five."""
    rng, names = random.Random(seed), list(sizes)
    labels = [label for label, size in sizes.items() for _ in range(size)]
    cues = [label if rng.random() < 0.8 else rng.choice([n for n in names if n != label]) for label in labels]
    texts = [" ".join([cue, *(f"w{rng.randrange(60)}" for _ in range(5))]) for cue in cues]
    return Corpus.from_texts(texts, labels, language="en")


@pytest.mark.parametrize(
    "sizes",
    [
        {"NEG": 1000, "POS": 1000},
        {"NEG": 200, "POS": 2000},
        {"NEG": 300, "NEU": 300, "POS": 1500},
        {"anger": 500, "fear": 500, "joy": 500, "shame": 500},
    ],
)
@pytest.mark.parametrize("block_chars", [10**7, 30_000])
def test_fitting_is_accurate_and_calibrated_whatever_the_labels(sizes, block_chars, monkeypatch):
    monkeypatch.setattr(building, "_BLOCK_CHARS", block_chars)
    result = evaluate(build_lexicon(noisy(sizes, 0), fit=True), noisy(dict.fromkeys(sizes, 400), 1))
    assert result.per_label()["recall"].min() > 0.65
    assert result.scores.probabilities.max(axis=1).mean() == pytest.approx(result.accuracy, abs=0.15)


@pytest.mark.parametrize(
    "rows",
    [
        {"good": "POS", "bad": "NEG"},
        {"good": "POS", "good one": "POS", "good too": "POS", "bad": "NEG"},
        {"good": "a", "bad": "b", "fine": "c"},
    ],
)
def test_a_tiny_corpus_can_be_fitted(rows):
    lexicon = build_lexicon(Corpus.from_texts(rows, rows.values()), fit=True)
    assert SentimentAnalyzer(lexicon).predict(rows) == list(rows.values())


def test_a_label_with_fewer_texts_than_there_are_blocks_can_be_fitted(monkeypatch):
    monkeypatch.setattr(building, "_BLOCK_CHARS", 3000)
    lexicon = build_lexicon(noisy({"NEG": 300, "NEU": 1, "POS": 300}, 0), fit=True)
    assert SentimentAnalyzer(lexicon).predict(["NEG w1", "POS w1"]) == ["NEG", "POS"]


def test_a_label_seen_only_on_a_repeated_text_can_be_fitted():
    texts = [f"text {n}" for n in range(10)]
    lexicon = build_lexicon(Corpus.from_texts([*texts, *texts], ["POS"] * 10 + ["NEG"] * 10), fit=True)
    assert np.isfinite(lexicon.weights).all()


def test_fitting_keeps_the_counts_and_repeats_exactly():
    fitted = sample_lexicon("en", fit=True)
    assert counts_of(sample_lexicon("en")).items() <= counts_of(fitted).items()
    assert build_lexicon(sample("en"), fit=True) == fitted


def test_features_have_names_and_survive_pickling():
    features = LexiconFeatures(scored({"good": 1, "bad": -1}, language="en")).fit([])
    features = pickle.loads(pickle.dumps(features)).set_output(transform="pandas")
    frame = features.transform(pd.DataFrame({"text": ["not good at all", None]}))
    assert list(frame) == ["p_NEG", "p_POS", "count_NEG", "count_POS", "coverage", "negations"]
    assert frame.iloc[:, 2:].values.tolist() == [[0, 1, 0.25, 1], [0, 0, 0, 0]]
    assert frame["p_NEG"][0] > frame["p_NEG"][1] == 0.5


def test_an_error_can_cross_from_a_worker_process():
    assert str(pickle.loads(pickle.dumps(KosacError("No {name}.", name="{x}")))) == "No {x}."


def test_features_in_parallel_cross_validation():
    union = FeatureUnion([("lexicon", LexiconFeatures("english")), ("words", CountVectorizer())])
    model, corpus = make_pipeline(union, LogisticRegression()), sample("en")
    assert cross_val_score(model, corpus.texts, corpus.labels, cv=3, n_jobs=2, error_score="raise").mean() > 0.7
    assert "lexicon__coverage" in union.fit(corpus.texts).get_feature_names_out()
