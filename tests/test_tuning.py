"""Sweeps and the other searches for settings."""

import pandas as pd
import pytest
from handmade import part_of, sample

from kosac_core import KosacError, build_lexicon, evaluate, sweep
from kosac_core.evaluation.tuning import best_trade_offs
from kosac_ui.services.takeaways import takeaways
from kosac_ui.services.tuning import best_settings, grid, learning_curve, settings_of


def skewed(negatives):
    corpus = sample("en")
    return part_of(corpus, (corpus.labels == "POS") | ((corpus.labels == "NEG").cumsum() <= negatives))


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


def test_skewed_texts_are_ranked_by_balanced_accuracy():
    table = sweep(skewed(30))
    assert (table["ranked_by"] == "balanced_accuracy").all()
    assert (table["baseline"] == 0.5).all()
    assert (table["accuracy"][table["best_trade_off"]] > table["majority"][0]).all()
    assert "ranked by balanced accuracy" in str(takeaways(table)[0])


def test_no_star_for_what_loses_to_the_commonest_label():
    table = pd.DataFrame(
        {
            "entries": [10, 20, 30, 40, 50],
            "balanced_accuracy": [0.45, 0.6, 0.7, 0.65, 0.75],
            "accuracy": [0.9, 0.8, 0.88, 0.95, 0.89],
        }
    ).assign(ranked_by="balanced_accuracy", baseline=0.5, majority=0.87)
    assert best_trade_offs(table).sort_index().tolist() == [False, False, True, False, True]


def test_every_point_of_a_learning_curve_is_tested_on_the_same_unseen_texts():
    train, test = part_of(sample("en"), slice(300)), part_of(sample("en"), slice(200, None))
    table = learning_curve(train, test, scoring="multiscale")
    assert (set(table["rows"]), set(table["skipped"])) == ({100}, {100})


def test_a_fitted_learning_curve_has_the_rare_label_from_its_first_point():
    assert len(learning_curve(skewed(3), None, scoring="multiscale", fit=True)) == 7
