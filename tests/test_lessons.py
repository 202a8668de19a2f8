import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import lessons as sanity
from kosac_core.corpus import Corpus
from kosac_core.importing.catalogue import named_corpus, named_lexicon
from kosac_core.messages import KosacError
from kosac_ui.services.lessons import ablation, curves, failures, material, probabilities, summing, vocabulary
from kosac_ui.services.lessons.material import labelled, sample, signed_words, tokenize, word_list

LANGUAGES = ["en", "ko"]
FOUR_WORDS = word_list(summing.WORDS["en"].items(), "en")


@pytest.fixture(scope="module")
def reviews():
    return sample(named_corpus("sample-en"))


def sizes(tokens):
    counted = vocabulary.vocabulary(tokens)
    return counted.tokens, counted.types


def token_lists(examples):
    return pd.Series([examples.tokens.of(row) for row in range(len(examples))])


def test_the_cat_has_six_tokens_and_five_types_once_lower_cased():
    tokens = tokenize(["The cat sat on the mat."], "en")
    assert sizes(tokens) == (6, 5)
    assert sizes(vocabulary.as_written(tokens)) == (6, 6)
    assert list(vocabulary.ngrams(tokens, 2, "en").index) == ["the cat", "cat sat", "sat on", "on the", "the mat"]


def test_morphemes_find_repeats_that_korean_spacing_hides():
    tokens = tokenize([vocabulary.SENTENCES["ko"]], "ko")
    assert sizes(vocabulary.by_spaces(tokens)) == (6, 6)
    assert sizes(tokens) == (12, 7)
    assert vocabulary.ngrams(tokens, 1, "ko")["고양이/NNG"] == 2


def test_growth_and_ranks_can_be_counted_by_eye():
    counted = vocabulary.vocabulary(tokenize(["a b b", "c b a"], "en"))
    assert counted.growth["types"].tolist() == [0, 1, 2, 2, 3, 3, 3]
    assert counted.ranks.to_numpy().tolist() == [[1, "b", 3], [2, "a", 2], [3, "c", 1]]
    assert counted.once == 1


@pytest.mark.parametrize("text", ["", "  ", "?!", "one"])
def test_a_sentence_with_next_to_no_words_breaks_nothing(text):
    tokens = tokenize([text], "en")
    assert sizes(vocabulary.as_written(tokens)) == sizes(tokens)
    assert vocabulary.ngrams(tokens, 3, "en").empty
    assert summing.running_sum(FOUR_WORDS, text).label == "NEU"
    assert len(curves.replaced(FOUR_WORDS, tokens).ids) == len(tokens.ids)
    assert not probabilities.work_through(probabilities.counted_lexicon("en"), text.replace("one", "")).logs.size


@given(st.lists(st.sampled_from(["good", "great", "terrible", "awful", "film", "uncharacteristically", "not"])))
def test_the_running_sum_is_the_plain_sum(words):
    result = summing.running_sum(FOUR_WORDS, " ".join(words))
    totals = np.cumsum([summing.WORDS["en"].get(word, 0) for word in words]).tolist()
    assert [(step.word, step.total) for step in result.steps] == list(zip(words, totals, strict=True))
    assert result.label == {1: "POS", 0: "NEU", -1: "NEG"}[np.sign(totals[-1] if totals else 0)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_opening_sum_uses_three_of_the_four_words(language):
    result = summing.running_sum(word_list(summing.WORDS[language].items(), language), summing.SENTENCES[language])
    assert [step.score for step in result.steps if step.score] == [2, 1, -2]


def test_a_word_in_the_table_is_found_however_kiwi_reads_it():
    assert summing.running_sum(word_list(summing.WORDS["ko"].items(), "ko"), "연기가 훌륭해요").total == 2


def test_an_edited_table_may_be_empty_or_repeat_a_word():
    assert summing.running_sum(word_list([(" ", 1)], "en"), "good").label == "NEU"
    assert summing.running_sum(word_list([("good", 1), ("Good", -2)], "en"), "good").total == -2


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("failure", "before", "after"),
    [
        ("context", [1], ["NEG"]),
        ("unseen", [0], ["NEG"]),
        ("domain", [-2], ["POS"]),
        ("weights", [-1, -1], ["NEG", "POS"]),
    ],
)
def test_each_switch_fixes_its_failure(language, failure, before, after):
    texts = failures.SENTENCES[failure][language]
    assert [failures.method(failure, language, fixed=False).apply(text).total for text in texts] == before
    assert [failures.method(failure, language, fixed=True).apply(text).label for text in texts] == after


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("scoring", ["greedy", "multiscale"])
def test_the_arithmetic_on_the_page_gives_the_scorers_answer(language, scoring):
    work = probabilities.work_through(
        probabilities.counted_lexicon(language), probabilities.SENTENCES[language], scoring
    )
    freq = work.counts.sum(axis=1, keepdims=True)
    assert len(freq) > 2
    assert work.max_prop == pytest.approx((work.counts / freq).max(axis=1))
    assert work.smoothed == pytest.approx((work.counts + 1) / (freq + 2))
    assert softmax(work.logs.sum(axis=0)) == pytest.approx(list(work.analysis.probabilities.values()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_skew_hurts_raw_counts_and_the_correction_helps(language):
    curve = probabilities.skew_curve(language)
    assert curve.loc[0.9, "raw"] < curve.loc[0.5, "raw"] - 0.15
    assert curve.loc[0.9, "corrected"] > curve.loc[0.9, "raw"] + 0.05


def test_a_matched_phrase_becomes_one_marker():
    words = word_list([("good", 1), ("no good", -1)], "en")
    tokens = curves.replaced(words, tokenize(["No good at all", "", "a good film"], "en"))
    expected = [["<NEGATIVE_WORD>", "at", "all"], [], ["a", "<POSITIVE_WORD>", "film"]]
    assert [tokens.of(row) for row in range(3)] == expected


def test_the_last_point_of_a_curve_is_scikit_learns_naive_bayes(reviews):
    texts = token_lists(reviews)
    model = make_pipeline(CountVectorizer(analyzer=list), MultinomialNB()).fit(texts[:300], reviews.y[:300])
    mean = curves.learning_curves(reviews, FOUR_WORDS, seeds=1, test_from=300).mean
    assert mean.loc[300, "bayes"] == pytest.approx(model.score(texts[300:], reviews.y[300:]))


@pytest.mark.parametrize(
    ("lead", "texts"), [([1, 1, 1], 0), ([1, 1, -1], None), ([-1, 1, 2], 10**1.5), ([1, -1, 1], 10**2.5)]
)
def test_a_crossing_is_the_last_one(lead, texts):
    assert curves.crossing(pd.Series(lead, [10, 100, 1000])) == pytest.approx(texts)


@pytest.mark.parametrize(("language", "name"), [("en", "english"), ("ko", "reviews")])
def test_on_the_samples_the_lexicon_gives_a_head_start(language, name):
    examples = sample(named_corpus(f"sample-{language}"))
    mean = curves.learning_curves(examples, signed_words(named_lexicon(name))).mean
    assert mean["lexicon"].iloc[0] > mean["bayes"].iloc[0] < mean["replaced"].iloc[0]
    assert mean["bayes"].iloc[-1] > mean["bayes"].iloc[0] + 0.1


def test_naive_bayes_overtakes_half_of_the_bundled_words(reviews):
    mean = curves.learning_curves(reviews, curves.part_of(named_lexicon("english"), 0.5)).mean
    assert curves.crossing(mean["bayes"] - mean["lexicon"]) > mean.index[0]


@pytest.mark.parametrize(
    ("labels", "methods", "note"),
    [(["ANGRY", "NEG", "POS"], 3, "left out: 134"), (["app", "film", "hotel"], 2, "no curve")],
)
def test_other_labels_are_used_or_explained(reviews, labels, methods, note):
    examples = labelled(reviews.tokens, np.resize(labels, len(reviews)), "en")
    result = curves.learning_curves(examples, FOUR_WORDS, seeds=2)
    assert result.mean.shape[1] == methods
    assert note in str(result.notes[0])
    table = ablation.feature_table(examples.tokens, FOUR_WORDS, ablation.FEATURES)
    assert len(ablation.compare(examples, table).after) == len(reviews)


@pytest.mark.parametrize("texts", [["good", "awful"] * 50, ["!" * size for size in range(1, 101)]])
def test_a_corpus_with_too_little_to_learn_from_says_so(texts):
    examples = labelled(tokenize(texts, "en"), ["POS", "NEG"] * 50, "en")
    with pytest.raises(KosacError, match="20 different texts"):
        curves.learning_curves(examples, FOUR_WORDS)
    with pytest.raises(KosacError, match="20 different texts"):
        ablation.compare(examples, ablation.feature_table(examples.tokens, FOUR_WORDS, ["length"]))


def test_a_large_corpus_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(material, "MOST_TEXTS", 30)
    corpus = Corpus.from_texts([f"text {'ab'[n % 2]} {n}" for n in range(100)], ["a", "b"] * 50)
    examples = sample(corpus)
    assert [tokens[1] for tokens in token_lists(examples)] == [examples.labels[y] for y in examples.y]
    assert "30 of its 100" in str(material.sampling_notes(corpus, examples)[0])


def test_the_table_of_features_and_the_matrix():
    tokens = tokenize(["not good good", "a pointless film"], "en")
    table = ablation.feature_table(tokens, FOUR_WORDS, ablation.FEATURES)
    assert table.to_numpy() == pytest.approx(np.array([[1, 3, 11 / 3, 2], [0, 3, 14 / 3, 0]]))
    assert ablation.feature_table(tokens, FOUR_WORDS, ["negation"], less=True)["negation"].tolist() == [1, 1]
    words, matrix = ablation.design_matrix(tokens, table[["negation", "lexicon"]])
    assert words == ["a", "film", "good", "not", "pointless"]
    assert matrix.tolist() == [[0, 0, 1, 1, 0, 1, 1], [1, 1, 0, 0, 1, 0, -1]]


def test_korean_negators_set_the_flag():
    tokens = tokenize(["좋은 영화", "안 좋은 영화", "좋지 않다"], "ko")
    assert ablation.feature_table(tokens, word_list([], "ko"), ["negation"])["negation"].tolist() == [0, 1, 1]


def test_folds_are_stratified_and_keep_identical_texts_together(reviews):
    folds = ablation.assign_folds(reviews.take(np.tile(np.arange(len(reviews)), 2)), seed=1).reshape(2, -1)
    assert (folds[0] == folds[1]).all()
    assert np.ptp(pd.crosstab(folds[0], reviews.y).to_numpy()) <= 1


def test_cross_validation_agrees_with_a_plain_pipeline_and_finds_a_real_effect(reviews):
    result = ablation.compare(reviews, pd.DataFrame({"lexicon": reviews.y}))
    texts, held = token_lists(reviews), ablation.assign_folds(reviews, 0) == 0
    model = make_pipeline(CountVectorizer(analyzer=list, binary=True), LinearSVC(dual=False))
    predicted = model.fit(texts[~held], reviews.y[~held]).predict(texts[held])
    assert (result.before[held] == (predicted == reviews.y[held])).all()
    assert result.after.all()
    assert result.p_value < 0.001


@given(st.integers(0, 1500), st.integers(0, 1500))
def test_the_paired_test_is_scipys_exact_test(gained, lost):
    expected = binomtest(gained, gained + lost).pvalue if gained + lost else 1
    assert ablation.mcnemar(gained, lost) == pytest.approx(expected)


def test_summing_word_lists_on_sst2(shared):
    assert sanity.summing("afinn") == pytest.approx((0.54, 0.23), abs=0.01)
    assert sanity.summing("vader")[0] == pytest.approx(0.59, abs=0.01)


def test_replacing_words_helps_with_little_data_and_hurts_with_much(shared):
    mean = sanity.bayes_against_vader().mean[["bayes", "replaced"]]
    assert mean.loc[200].tolist() == pytest.approx([0.62, 0.64], abs=0.015)
    assert mean.iloc[-1].tolist() == pytest.approx([0.82, 0.80], abs=0.005)
    assert 200 < curves.crossing(mean["bayes"] - mean["replaced"]) < 5000


def test_the_negation_flag_is_noise_on_sst5(shared):
    flag = sanity.negation_flag()
    assert flag.before.mean() > 0.34
    assert flag.after.mean() == pytest.approx(flag.before.mean(), abs=0.003)
    assert flag.p_value > 0.05


@pytest.mark.parametrize(("language", "lexicon"), [("en", "english"), ("ko", "reviews")])
def test_the_replaced_example_shows_both_markers(language, lexicon):
    tokens = tokenize([curves.SENTENCES[language]], language)
    assert set(curves.MARKERS.values()) <= set(curves.replaced(signed_words(named_lexicon(lexicon)), tokens).of(0))
