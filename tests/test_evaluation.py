"""Figures, their honesty, the mistakes behind them, and sweeps."""

import numpy as np
import pytest
from handmade import part_of, sample, sample_lexicon, scored
from scipy import stats
from sklearn import metrics

from kosac_core import Corpus, KosacError, SentimentAnalyzer, build_lexicon, evaluate, sweep
from kosac_core.evaluation.holdout import build_and_test, held_out_evaluation
from kosac_core.evaluation.tuning import best_settings, grid, learning_curve, settings_of
from kosac_core.lexicon.settings import Settings
from kosac_core.tokens.cache import tokenize_corpus
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.mistakes import cell_rows, misleading_entries, threshold_curve, uncovered_words
from kosac_ui.services.takeaways import takeaways


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("threshold", [0, 0.3])
def test_figures_agree_with_scikit_learn(threshold):
    lexicon, test = build_lexicon(part_of(sample(), slice(100)), ngrams=[2]), part_of(sample(), slice(100, None))
    result = evaluate(lexicon, test, threshold=threshold)
    truth = test.labels.to_numpy(dtype=str)
    said = np.array([label or "none" for label in SentimentAnalyzer(lexicon).predict(test.texts, threshold)])
    covered = result.scores.matches > 0
    assert 0 < result.coverage == covered.mean() < 1
    assert result.accuracy == pytest.approx(metrics.accuracy_score(truth, said))
    assert result.accuracy_covered == pytest.approx(metrics.accuracy_score(truth[covered], said[covered]))
    assert result.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, said))
    assert (result.confusion == metrics.confusion_matrix(truth, said, labels=["NEG", "POS", "none"])[:2]).all()
    precision, recall, *_ = metrics.precision_recall_fscore_support(truth, said, labels=["NEG", "POS"])
    assert pytest.approx(np.array([precision, recall])) == result.per_label()[["precision", "recall"]].to_numpy().T
    interval = stats.binomtest(int((truth == said).sum()), len(truth)).proportion_ci(method="wilson")
    assert result.intervals()["accuracy"] == pytest.approx(tuple(interval))
    point = threshold_curve(result).set_index("threshold").loc[threshold]
    assert (point["precision"], point["recall"]) == pytest.approx((precision[1], recall[1]))


def test_a_split_is_seeded_and_stratified_and_keeps_copies_together():
    texts = [f"text {n % 100}" for n in range(300)]
    examples = tokenize_corpus(Corpus.from_texts(texts, ["NEG" if n % 10 == 0 else "POS" for n in range(300)]))
    train, held = examples.split()
    assert not set(train.tokens.texts) & set(held.tokens.texts)
    assert np.bincount(held.y).tolist() == [6, 54]
    assert held.tokens.texts.tolist() == examples.split()[1].tokens.texts.tolist()


def test_training_texts_are_never_called_held_out():
    own = evaluate(sample_lexicon(), sample())
    assert own.held_out is False
    assert "flatter" in str(own.notes)
    half = evaluate(build_lexicon(part_of(sample(), slice(300))), sample())
    assert (half.held_out, half.rows, half.skipped) == (True, len(sample()) - 300, 300)


@pytest.mark.parametrize("fit", [False, True])
def test_a_lexicon_is_tested_on_its_own_corpus_through_a_twin(fit):
    first, second = (held_out_evaluation(sample_lexicon(fit=fit), sample()) for _ in range(2))
    assert not np.isin(first.examples.hashes, first.scorer.lexicon.seen).any()
    assert 0.6 < first.accuracy == second.accuracy < evaluate(sample_lexicon(fit=fit), sample()).accuracy


def test_a_tiny_corpus_builds_without_figures():
    lexicon, figures = build_and_test(Corpus.from_texts(["good", "bad"], ["POS", "NEG"]), Settings(), Tokenizer("en"))
    assert (len(lexicon), figures) == (2, None)


def test_a_corpus_that_does_not_suit_is_explained():
    with pytest.raises(KosacError, match="looks English"):
        evaluate(sample_lexicon(), sample("en"))
    with pytest.raises(KosacError, match="has the labels fear, joy"):
        evaluate("english", Corpus.from_texts(["good", "bad"], ["joy", "fear"]))


def test_mistakes_lead_to_their_entries_and_to_uncovered_words():
    texts = ["sick", "sick sick moves", "good moves", "meh moves", "so so"]
    corpus = Corpus.from_texts(texts, ["POS", "POS", "POS", "NEG", "NEU"])
    result = evaluate(scored({"sick": -1, "good": 1}, language="en"), corpus)
    assert (result.rows, result.skipped, result.majority) == (4, 1, 0.75)
    assert (cell_rows(result, 1, 0).tolist(), cell_rows(result, 0, -1).tolist()) == ([1, 0], [3])
    assert misleading_entries(result)[["entry", "mistakes"]].values.tolist() == [["sick", 2]]
    assert uncovered_words(result)[["entry", "freq"]].values.tolist() == [["moves", 3], ["meh", 1]]
    longer = evaluate(scored({"sick": -1, "good moves": 1}, language="en"), corpus)
    assert uncovered_words(longer)[["entry", "freq"]].values.tolist() == [["moves", 2], ["meh", 1]]


@pytest.mark.parametrize("word", ["good", "unseen"])
def test_no_mistakes_and_no_matches_are_fine(word):
    result = evaluate(scored({word: 1}, language="en"), Corpus.from_texts(["good"], ["POS"]))
    assert misleading_entries(result).empty
    assert len(uncovered_words(result)) == (word == "unseen")
    assert np.isfinite(list(result.intervals().values())).all()


def test_each_row_of_a_sweep_is_what_its_settings_build():
    train, test = part_of(sample(), slice(450)), part_of(sample(), slice(450, None))
    table = sweep(train, test)
    for row in table.to_dict("records"):
        result = evaluate(build_lexicon(train, **vars(settings_of(row))), test)
        assert (row["entries"], row["accuracy"]) == (result.entries, result.accuracy)
    assert table["base"].sum() == 1
    assert table[table["best_trade_off"]]["accuracy"].max() == table["accuracy"].max()
    assert "may be chance" in str(takeaways(table)[-1])


def test_sweeps_refuse_training_texts_and_too_many_rows():
    with pytest.raises(KosacError, match="only training texts"):
        sweep(sample(), sample())
    with pytest.raises(KosacError, match="the limit is 60"):
        sweep(sample(), knobs={"min_freq": range(1, 100)})


@pytest.mark.parametrize("size", [12, 400])
def test_the_other_searches(size):
    corpus = part_of(sample("en"), slice(size))
    assert len(grid(corpus, None, {"min_freq": [1, 999], "ngrams": [(1,), (5,)]}, scoring="greedy")) == 4
    assert learning_curve(corpus, None, scoring="multiscale", fit=True)["texts"].is_monotonic_increasing
    assert len(best_settings(corpus, None, scoring="multiscale")) == 2
    assert takeaways(sweep(corpus, fit=True))
