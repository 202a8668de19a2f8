"""Figures, their honesty, and the mistakes behind them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from handmade import counted, part_of, sample, sample_lexicon, scored
from scipy import stats
from sklearn import metrics

from kosac_core import Corpus, KosacError, SentimentAnalyzer, add_lexicons, blend, build_lexicon, evaluate
from kosac_core.evaluation.comparing import against_bundled, compare_evaluations, compare_lexicons
from kosac_core.evaluation.folds import cross_validate, fold_numbers
from kosac_core.evaluation.holdout import build_and_test, held_out_evaluation
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits, with_threshold
from kosac_core.lexicon.settings import Settings
from kosac_core.tokens.cache import tokenize_corpus
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.comparing import compare
from kosac_ui.services.mistakes import cell_rows, misleading_entries, threshold_curve, uncovered_words

SWAP = {"POS": "NEG", "NEG": "POS"}


def relabelled(corpus, labels):
    return Corpus.from_texts(corpus.texts, labels, language=corpus.language)


def three_labels():
    """The English sample, with every fifth text called neutral."""
    return relabelled(sample("en"), ["NEU" if n % 5 == 0 else label for n, label in enumerate(sample("en").labels)])


def verdicts(result):
    return np.array([*result.scores.labels, "none"])[result.predicted]


def truths(result):
    return np.array(result.scores.labels)[result.truth]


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
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, said, labels=["NEG", "POS"])
    assert pytest.approx(np.array([precision, recall, f1])) == result.per_label().iloc[:, 2:].to_numpy().T
    assert result.macro_f1 == pytest.approx(metrics.f1_score(truth, said, labels=["NEG", "POS"], average="macro"))
    interval = stats.binomtest(int((truth == said).sum()), len(truth)).proportion_ci(method="wilson")
    assert result.intervals()["accuracy"] == pytest.approx(tuple(interval))
    point = threshold_curve(result).set_index("threshold").loc[threshold]
    assert (point["precision"], point["recall"]) == pytest.approx((precision[1], recall[1]))


def test_the_macro_f1_interval_is_that_of_resampling_the_texts():
    result = evaluate("english", sample("en"))
    truth, said, random = result.truth, result.predicted, np.random.default_rng(5)
    draws = [random.integers(result.rows, size=result.rows) for _ in range(300)]
    resampled = [metrics.f1_score(truth[rows], said[rows], labels=np.unique(truth), average="macro") for rows in draws]
    assert result.intervals()["macro_f1"] == pytest.approx(np.quantile(resampled, [0.025, 0.975]), abs=0.01)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_the_threshold_curve_counts_neutral_texts_and_verdicts():
    result = held_out_evaluation(build_lexicon(three_labels()), three_labels())
    assert "NEU" in verdicts(result)
    for point in threshold_curve(result).iloc[9::10].itertuples():
        truth, said = truths(result), verdicts(replace(result, threshold=point.threshold))
        expected = metrics.precision_recall_fscore_support(truth == "POS", said == "POS", average="binary")[:2]
        assert (point.precision, point.recall) == pytest.approx(expected)
        assert point.balanced == pytest.approx(metrics.balanced_accuracy_score(truth, said))


def test_the_threshold_is_the_lexicons_unless_one_is_given():
    plain, moved = sample_lexicon("en"), with_threshold(sample_lexicon("en"), 0.9)
    for measure in (evaluate, held_out_evaluation, cross_validate):
        own = measure(moved, sample("en"))
        assert own.to_dict() == measure(plain, sample("en"), threshold=0.9).to_dict()
        assert own.threshold == 0.9
        assert (
            own.accuracy != measure(moved, sample("en"), threshold=0).accuracy == measure(plain, sample("en")).accuracy
        )


def test_under_a_threshold_the_surest_mistake_is_the_furthest_from_it():
    lexicon = with_threshold(scored({"great": 1.5, "fine": 0.2, "poor": -0.5}, language="en"), 0.8)
    result = evaluate(lexicon, Corpus.from_texts(["great", "poor", "fine", "poor one"], ["POS"] * 3 + ["NEG"]))
    assert cell_rows(result, 1, 0).tolist() == [1, 2, 0]


@pytest.mark.parametrize("options", [{"negation": False}, {"ngram_weights": {1: 0.0}}, {"scoring": "greedy"}])
def test_an_analyzer_is_evaluated_with_its_rules_and_weights(options):
    texts = ["not good", "good moves", "bad", "not bad", "very good moves"]
    corpus = Corpus.from_texts(texts, ["NEG", "NEG", "NEG", "POS", "NEG"])
    lexicon = scored({"good": 3, "bad": -2, "good moves": -1}, language="en")
    analyzer = SentimentAnalyzer(lexicon, **options)
    expected = [label or "none" for label in analyzer.predict(texts)]
    assert verdicts(evaluate(analyzer, corpus)).tolist() == expected != verdicts(evaluate(lexicon, corpus)).tolist()


def test_the_json_is_strict_even_for_a_verdict_never_given():
    result = evaluate(scored({"good": 1}, language="en"), Corpus.from_texts(["good", "good grief"], ["POS", "NEG"]))
    printed = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert printed["per_label"]["NEG"] == {"texts": 1, "precision": None, "recall": 0, "f1": 0}
    assert all(low <= printed[name] <= high for name, (low, high) in printed["intervals"].items())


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
    assert "learned from all these texts" in str(own.notes)
    half = evaluate(build_lexicon(part_of(sample(), slice(300))), sample())
    assert (half.held_out, half.rows, half.skipped) == (True, len(sample()) - 300, 300)


@pytest.mark.parametrize("fit", [False, True])
def test_a_lexicon_is_tested_on_its_own_corpus_through_a_held_out_one(fit):
    first, second = (held_out_evaluation(sample_lexicon(fit=fit), sample()) for _ in range(2))
    assert not np.isin(first.examples.hashes, first.scorer.lexicon.seen).any()
    assert 0.6 < first.accuracy == second.accuracy < evaluate(sample_lexicon(fit=fit), sample()).accuracy


@pytest.mark.parametrize("checksum", [True, False], ids=["recorded", "saved by 1.1.0"])
def test_only_the_very_corpus_and_labels_get_a_held_out_lexicon(checksum):
    own = sample("en")
    lexicon = sample_lexicon("en") if checksum else replace(sample_lexicon("en"), corpus_checksum="")
    assert held_out_evaluation(lexicon, own).rows == len(own) // 5
    assert held_out_evaluation(lexicon, part_of(own, slice(None, None, -1))).rows == len(own) // 5
    one_changed = relabelled(own, [SWAP[own.labels[0]], *own.labels[1:]])
    for other in (part_of(own, slice(100)), relabelled(own, own.labels.map(SWAP)), one_changed):
        result = held_out_evaluation(lexicon, other)
        assert (result.held_out, result.seed, result.rows) == (False, None, len(other))
        assert result.accuracy == evaluate(lexicon, other).accuracy


def test_folds_are_seeded_and_stratified_and_keep_copies_together():
    texts = [f"text {n % 100}" for n in range(300)]
    examples = tokenize_corpus(Corpus.from_texts(texts, ["NEG" if n % 10 == 0 else "POS" for n in range(300)]))
    numbers = fold_numbers(examples, 5, 3)
    assert (numbers.reshape(3, 100) == numbers[:100]).all()
    assert [np.bincount(examples.y[numbers == fold]).tolist() for fold in range(5)] == [[6, 54]] * 5
    assert (fold_numbers(examples.take(np.arange(300)[::-1]), 5, 3)[::-1] == numbers).all()
    assert (fold_numbers(examples, 5, 4) != numbers).any()
    with pytest.raises(KosacError, match="NEG has 10"):
        fold_numbers(examples, 11, 0)
    with pytest.raises(KosacError, match="from 2 to 20 folds"):
        fold_numbers(examples, 1, 0)


@pytest.mark.parametrize("options", [{"ngrams": [1]}, {"fit": True}, {"start_from": "english"}])
def test_cross_validation_is_building_and_predicting_fold_by_fold(options):
    corpus, edits = part_of(sample("en"), slice(150)), [Edit("set", ("the",), "NEG", 3.0)]
    result = cross_validate(with_edits(build_lexicon(corpus, min_freq=2, **options), edits), corpus, folds=3, seed=7)
    numbers, expected = fold_numbers(tokenize_corpus(corpus), 3, 7), np.empty(len(corpus), dtype=object)
    for fold in range(3):
        lexicon = with_edits(build_lexicon(part_of(corpus, numbers != fold), min_freq=2, **options), edits)
        expected[numbers == fold] = SentimentAnalyzer(lexicon).predict_polarity_batch(corpus.texts[numbers == fold])
    assert verdicts(result).tolist() == [label or "none" for label in expected]
    right = expected == corpus.labels
    assert result.folds["accuracy"].tolist() == pytest.approx([right[numbers == fold].mean() for fold in range(3)])


def test_cross_validation_needs_the_lexicons_own_corpus():
    for lexicon in ("english", sample_lexicon("en")):
        with pytest.raises(KosacError, match="not built from exactly these texts"):
            cross_validate(lexicon, part_of(sample("en"), slice(100)))


def test_held_out_figures_leave_out_what_the_starting_lexicon_has_seen():
    corpus = part_of(sample("en"), slice(200))
    start = build_lexicon(part_of(corpus, slice(100)))
    lexicon, built = build_and_test(corpus, Settings(), Tokenizer("en"), start=start)
    folded = cross_validate(lexicon, corpus, folds=2)
    assert built.to_dict() == held_out_evaluation(lexicon, corpus).to_dict()
    assert (built.rows + built.skipped, folded.rows, folded.skipped) == (40, 100, 100)
    assert not any(np.isin(each.examples.hashes, start.seen).any() for each in (built, folded))
    assert build_and_test(corpus, Settings(), Tokenizer("en"), start=lexicon)[1].held_out is False


def paired(outcomes):
    """Two lexicons and a corpus, from {(label, the first is right, the second is right): texts}."""
    rows = [key for key, texts in outcomes.items() for _ in range(texts)]
    words = ["w" + "".join("abcdefghij"[int(digit)] for digit in str(n)) for n in range(len(rows))]
    signs = [[1 if (row[0] == "POS") == row[side] else -1 for row in rows] for side in (1, 2)]
    lexicons = [scored(dict(zip(words, each, strict=True)), language="en") for each in signs]
    return *lexicons, Corpus.from_texts(words, [row[0] for row in rows], language="en")


@pytest.mark.parametrize(("wins", "losses", "winner"), [(15, 4, 0), (5, 9, None), (1, 9, 1), (0, 0, None)])
def test_accuracies_are_compared_by_mcnemars_test(wins, losses, winner):
    both = {("POS", True, True): 40, ("NEG", True, True): 40, ("NEG", False, False): 5}
    result = compare_lexicons(*paired({**both, ("POS", True, False): wins, ("NEG", False, True): losses}))
    assert (result.figure, result.winner) == ("accuracy", winner)
    assert result.difference == pytest.approx((wins - losses) / (85 + wins + losses))
    assert result.p_value == pytest.approx(stats.binomtest(wins, wins + losses).pvalue if wins else 1)
    assert result.interval[0] < result.difference < result.interval[1]
    assert (result.interval[0] < 0 < result.interval[1]) == (winner is None)


def test_on_skewed_texts_the_paired_test_is_of_balanced_accuracy():
    outcomes = {("POS", True, True): 80, ("POS", False, True): 9, ("NEG", True, False): 5, ("NEG", True, True): 6}
    result = compare_lexicons(*paired(outcomes))
    assert result.first.accuracy < result.second.accuracy
    assert (result.figure, result.difference) == ("balanced_accuracy", pytest.approx((5 / 11 - 9 / 89) / 2))
    weights = np.array([-1 / 89] * 9 + [1 / 11] * 5)
    exact = stats.permutation_test((weights,), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True)
    assert result.p_value == pytest.approx(exact.pvalue, abs=0.008)


def test_lexicons_with_swapped_labels_are_never_called_alike():
    own = sample("en")
    swapped = build_lexicon(relabelled(own, own.labels.map(SWAP)))
    for corpus in (own, part_of(own, slice(100))):
        result = compare_lexicons(sample_lexicon("en"), swapped, corpus)
        assert result.difference > 0.5
        assert (result.winner, "no fair test" in str(result.summary("a", "b"))) == (None, True)


def test_a_neutral_label_that_only_one_lexicon_has_does_not_count_against_it():
    corpus = Corpus.from_texts(["good", "bad", "so so"], ["POS", "NEG", "NEU"])
    three = counted({"good": (0, 9, 3), "bad": (3, 9, 0), "so": (9, 0, 9)}, ("NEG", "NEU", "POS"), language="en")
    result = compare_lexicons(three, scored({"good": 1, "bad": -1}, language="en"), corpus)
    assert (result.first.rows, result.first.accuracy, result.second.accuracy) == (2, 1, 1)


def test_a_build_is_set_beside_the_bundled_lexicon_on_the_same_texts():
    _, built = build_and_test(sample("en"), Settings(), Tokenizer("en"))
    result = against_bundled(built)
    held = Corpus.from_texts(built.examples.tokens.texts.to_pylist(), truths(built))
    assert (result.first.accuracy, result.second.accuracy) == (built.accuracy, evaluate("english", held).accuracy)
    moods = relabelled(sample("en"), sample("en").labels.map({"POS": "joy", "NEG": "fear"}))
    assert against_bundled(build_and_test(moods, Settings(), Tokenizer("en"))[1]) is None


def test_opposite_labels_have_no_cut_off():
    small = scored({"good": 0.01, "bad": -0.3, "fine": 0.2, "meh": 0.1}, language="en")
    other = counted({"good": (9, 0), "bad": (0, 2), "fine": (0, 7), "meh": (3, 3)}, language="en")
    table = compare(small, other)
    assert table["entry"][table["flips"]].tolist() == ["bad", "good"]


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


def test_counts_without_a_record_of_their_texts_are_never_called_held_out():
    corpus = sample("en")
    imported = replace(sample_lexicon("en"), seen=None, corpus_checksum="", settings=None)
    other = build_lexicon(Corpus.from_texts(["good fun", "bad fun"], ["POS", "NEG"], language="en"))
    adapted = build_lexicon(corpus, start_from=imported)
    results = [evaluate(each, corpus) for each in (imported, blend(imported, other), add_lexicons([other, imported]))]
    for result in *results, held_out_evaluation(adapted, corpus), cross_validate(adapted, corpus, folds=2):
        assert result.held_out is None and "does not record its corpus" in str(result.notes[-1])
    assert evaluate(blend(other, scored({"fine": 1}, language="en")), corpus).held_out is True


@pytest.mark.parametrize("order", [1, -1])
def test_a_comparison_is_that_of_each_lexicons_own_evaluation(order):
    corpus, pair = sample("en"), [sample_lexicon("en"), scored({"good": 1, "bad": -1}, language="en")][::order]
    separately = compare_evaluations(*(held_out_evaluation(lexicon, corpus) for lexicon in pair))
    together = compare_lexicons(*pair, corpus)
    assert (together.p_value, together.first.rows) == (separately.p_value, separately.first.rows)
    for name in "accuracy", "coverage", "held_out":
        assert [getattr(each, name) for each in (together.first, together.second)] == [
            getattr(each, name) for each in (separately.first, separately.second)
        ]


def test_equal_figures_are_not_called_a_gap():
    result = compare_lexicons(
        *paired({("POS", True, False): 3, ("NEG", False, True): 3, ("POS", True, True): 5, ("NEG", True, True): 5})
    )
    assert str(result.summary("a", "b")).endswith("There is no gap on these texts.")
