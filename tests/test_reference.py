"""The published figures, on the public corpora."""

import numpy as np
import pytest
from handmade import part_of

from kosac_core import SentimentAnalyzer, build_lexicon, evaluate, read_corpus, sweep
from kosac_core.evaluation.measuring import evaluate_examples
from kosac_core.learning.building import learn
from kosac_core.lexicon.settings import Settings
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.cache import tokenize_corpus
from kosac_ui.services.browsing import Browser, opening_view

pytestmark = pytest.mark.slow

REFERENCE = [
    ("ngrams", "1", 11_643, 97.6, 81.2, 83.2),
    ("ngrams", "1,2", 57_601, 97.6, 82.8, 84.9),
    ("ngrams", "1,2,3", 107_249, 97.6, 83.6, 85.7),
    ("min_freq", "3", 196_938, 97.7, 83.6, 85.6),
    ("min_freq", "20", 24_808, 97.2, 82.8, 85.2),
    ("max_value_threshold", "0.7", 63_197, 94.7, 81.9, 86.5),
    ("max_value_threshold", "0.8", 48_407, 89.1, 78.3, 87.8),
    ("pos_tag", "content+ic", 108_103, 98.0, 84.0, 85.8),
    ("pos_tag", "all", 130_485, 99.5, 86.0, 86.4),
]


@pytest.fixture(scope="module")
def train(shared):
    return read_corpus(shared / "nsmc" / "ratings_train.txt")


@pytest.fixture(scope="module")
def held(shared):
    return read_corpus(shared / "nsmc" / "ratings_test.txt")


@pytest.fixture(scope="module")
def lexicon(train):
    return build_lexicon(train)


def skewed(corpus, ratio):
    """All the positive texts, and one negative text for every `ratio` of them."""
    examples = tokenize_corpus(corpus)
    positive, negative = np.flatnonzero(examples.y == 1), np.flatnonzero(examples.y == 0)
    return examples.take(np.concatenate([positive, negative[: len(positive) // ratio]]))


def first_page(lexicon, label):
    return {entry.split("/")[0] for entry in Browser(lexicon).entries(opening_view(lexicon), label, 25)[0]["entry"]}


def test_the_sweep_gives_the_reference_table(train, held):
    table = sweep(train, held, scoring="greedy")
    for row, (knob, setting, entries, *figures) in zip(table.itertuples(), REFERENCE, strict=True):
        assert (row.knob, row.setting) == (knob, setting)
        assert row.entries == pytest.approx(entries, rel=0.03)
        assert [100 * row.coverage, 100 * row.accuracy, 100 * row.accuracy_covered] == pytest.approx(figures, abs=0.4)


@pytest.mark.parametrize("scoring", ["greedy", "multiscale"])
def test_clear_sentences_are_nearly_certain(lexicon, scoring):
    analyzer = SentimentAnalyzer(lexicon, scoring=scoring)
    assert analyzer.analyze("이 영화 정말 최고였다 여운이 남는다").probabilities["POS"] > 0.99
    assert analyzer.analyze("시간 낭비 최악의 영화 너무 지루하다").probabilities["NEG"] > 0.99


def test_the_rules_do_not_make_counts_less_accurate(lexicon, held):
    plain = SentimentAnalyzer(lexicon, negation=False, contrast=False, intensifiers=False).scorer
    assert evaluate(lexicon, held).accuracy >= evaluate_examples(plain, tokenize_corpus(held)).accuracy


def test_browse_opens_on_informative_words(lexicon):
    assert {"최악", "노잼", "낭비", "졸작"} <= first_page(lexicon, "NEG")
    assert {"최고", "감동", "여운"} <= {word.removesuffix("하") for word in first_page(lexicon, "POS")}


def test_browse_opens_on_informative_words_when_nine_in_ten_are_positive(train):
    lexicon = learn(skewed(train, 9), Settings())
    assert {"최악", "쓰레기", "아깝"} <= first_page(lexicon, "NEG")
    assert {"최고", "재밌", "감동"} <= first_page(lexicon, "POS")


@pytest.mark.parametrize(("scoring", "fit"), [("greedy", False), ("multiscale", False), ("multiscale", True)])
def test_ten_to_one_skew_is_corrected(train, held, scoring, fit):
    lexicon = learn(skewed(train, 10), Settings(fit=fit))
    assert evaluate_examples(Scorer(lexicon, scoring), tokenize_corpus(held)).balanced_accuracy >= 0.78


def test_fitted_weights_on_nsmc(train, held):
    assert evaluate(build_lexicon(train, fit=True), held).accuracy >= 0.88


def test_the_bundled_lexicon_on_nsmc(held):
    result = evaluate("reviews", held)
    assert result.held_out
    assert result.accuracy >= 0.875


def test_a_part_of_the_training_file_is_not_held_out(lexicon, train):
    assert evaluate(lexicon, part_of(train, slice(300))).held_out is False


def test_the_blend_on_a_domain_that_neither_part_has_seen(shared):
    assert evaluate("polarity-blend", read_corpus(shared / "uploads" / "park-stars.json")).balanced_accuracy >= 0.82


def test_fitted_weights_on_sst2(shared):
    lexicon = build_lexicon(read_corpus(shared / "sst2" / "train.tsv"), fit=True)
    assert evaluate(lexicon, read_corpus(shared / "sst2" / "test.tsv")).accuracy >= 0.81


@pytest.mark.parametrize(("name", "floor"), [("afinn", 0.53), ("vader", 0.58)])
def test_word_lists_on_sst2(shared, name, floor):
    assert evaluate(name, read_corpus(shared / "sst2" / "test.tsv")).accuracy >= floor
