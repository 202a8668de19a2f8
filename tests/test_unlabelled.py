"""Without labels: seed words, and labelling a little."""

import shutil

import pandas as pd
import pytest
from conftest import ROOT
from handmade import sample, weights_of
from test_commands import run  # noqa: F401

from kosac_core import KosacError, evaluate, load_lexicon
from kosac_core.learning.expanding import expand_lexicon, seed_entries
from kosac_core.messages import quiet
from kosac_core.reading import read_table
from kosac_core.tokens.similar import similar_words
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.unlabelled import Unlabelled, save_texts
from kosac_ui.services.workspace import Workspace

POSITIVE, NEGATIVE = "좋다,맛있다,친절하다,만족,최고,추천", "별로,실망,최악,불편하다,아깝다,비싸다"
COMPANY = ["good and crisp phone", "crisp and snappy phone", "bad and laggy phone", "laggy and flimsy phone"] * 10


def test_similar_words_are_spelled_as_entries():
    assert {"하락/NNG", "급등/NNG"} <= set(similar_words("상승/NNG"))
    assert "어렵/VA" in similar_words("쉽/VA")
    assert [similar_words(word) for word in ("노잼/NNG", "쀍쀍/NNG", "good", "안/MAG 좋/VA")] == [{}] * 4


def test_company_spreads_from_word_to_word_and_spares_the_topic():
    weights = weights_of(expand_lexicon(COMPANY, ["good"], ["bad"]))
    assert weights["good"] > weights["crisp"] > 0 > weights["laggy"] > weights["bad"]
    assert weights["snappy"] > 0 > weights["flimsy"]
    assert abs(weights.get("phone", 0)) < 0.05
    assert "and" not in weights


def test_a_negated_seed_speaks_for_the_other_side():
    texts = ["good, crisp", "bad, laggy", "flimsy, not good"] * 10
    assert weights_of(expand_lexicon(texts, ["good"], ["bad"]))["flimsy"] < 0


def test_similar_words_need_no_company():
    texts = [f"{word}." for word in ("훌륭하다", "근사하다", "끔찍하다", "불쾌하다", "멋지다", "나쁘다")] * 2
    weights = weights_of(expand_lexicon(texts, "멋지다,아름답다,뛰어나다", "나쁘다,괴롭다,역겹다"))
    by_stem = {entry[:2]: weight for entry, weight in weights.items()}
    assert min(by_stem["훌륭"], by_stem["근사"]) > 0 > max(by_stem["끔찍"], by_stem["불쾌"])


def test_seeds_label_the_sample():
    lexicon = expand_lexicon(sample().texts, POSITIVE, NEGATIVE)
    assert evaluate(lexicon, sample()).balanced_accuracy > 0.68


def test_a_rejected_word_is_out_and_passes_nothing_on():
    weights = weights_of(expand_lexicon(COMPANY, ["good"], ["bad"], reject=["crisp"]))
    assert "crisp" not in weights
    assert weights.get("snappy", 0) < weights_of(expand_lexicon(COMPANY, ["good"], ["bad"]))["snappy"]


@pytest.mark.parametrize(
    ("positive", "negative", "cause"),
    [
        ([], ["bad"], "at least one"),
        (["good"], [" "], "at least one"),
        (["good"], ["Good"], "both"),
        (["x"], ["y"], "None"),
    ],
)
def test_useless_seeds_are_refused(positive, negative, cause):
    with pytest.raises(KosacError, match=cause):
        expand_lexicon(COMPANY, positive, negative)


def test_seeds_may_be_typed_without_commas():
    english = Tokenizer("en")
    assert seed_entries("good fast cheap", english) == ("good", "fast", "cheap")
    assert seed_entries("well made", english) == ("well made",)
    assert seed_entries("very well made, fast,", english) == ("very well made", "fast")


def test_the_command_accounts_for_rows_and_seeds(run):  # noqa: F811
    pd.DataFrame({"id": range(41), "review": [*COMPANY, ""]}).to_csv("plain.csv", index=False)
    said = run("expand plain.csv --positive good,splendid --negative bad -o seeds.parquet").err
    assert "40 texts used from the column review, 1 empty" in said
    assert "POS candidates: crisp" in said
    assert "Not in these texts: splendid." in said
    assert weights_of(load_lexicon("seeds.parquet")) == weights_of(expand_lexicon(COMPANY, "good,splendid", "bad"))


@pytest.fixture
def opened(tmp_path):
    workspace, table = Workspace(tmp_path), read_table(pd.DataFrame({"text": [*sample().texts, "", sample().texts[0]]}))
    name = save_texts(workspace, table, "text", None)
    assert save_texts(workspace, table, "text", None) == name
    return lambda: Unlabelled.open(workspace, name)


def test_texts_are_distinct_shuffled_and_accounted_for(opened):
    texts = opened()
    assert sorted(texts.texts) == sorted(set(sample().texts))
    assert texts.texts.tolist()[:20] != sample().texts.tolist()[:20]
    assert texts.about["file_rows"] == len(sample()) + 2


def test_a_stale_tab_cannot_overwrite_labels_but_can_type_seeds(opened):
    stale = opened()
    opened().save("labels", ["POS"])
    with pytest.raises(KosacError, match="Nothing was done"):
        stale.save("labels", ["NEG"])
    stale.save("positive", "좋다")
    assert opened().record == {"labels": ["POS"], "positive": "좋다"}


def test_accuracy_is_measured_on_every_fourth_text_only(opened):
    truth = dict(zip(sample().texts, sample().labels, strict=True))
    opened().save("labels", [None, *(truth[text] for text in opened().texts[1:85])])
    tested = opened().test_labels(80).first
    assert set(tested.examples.tokens.texts.to_pylist()) == set(opened().texts[4:80:4])
    assert not set(tested.examples.hashes) & set(tested.scorer.lexicon.seen)
    assert len(opened().corpus()) == 84


def test_decisions_rerank_the_candidates(opened):
    opened().save("positive", POSITIVE)
    opened().save("negative", NEGATIVE)
    before = opened().suggest(quiet).candidates
    accepted, rejected = before[1][0].entry, before[-1][0].entry
    assert all(len(candidate.examples) for side in before.values() for candidate in side)
    opened().save("decisions", [[accepted, 1], [rejected, 0]])
    assert not {accepted, rejected} & {
        each.entry for side in opened().suggest(quiet).candidates.values() for each in side
    }
    weights = weights_of(opened().save_seed_lexicon(quiet).lexicon)
    assert (weights[accepted], rejected in weights) == (weights["좋/VA"], False)


def test_work_saved_in_the_first_format_opens(tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "labelling-v1", tmp_path, dirs_exist_ok=True)
    texts = Unlabelled.open(Workspace(tmp_path), "phones")
    assert texts.labelled().to_numpy().tolist() == [["good and crisp", "POS"], ["bad and laggy", "NEG"]]
    assert texts.seeds() == (("good", "crisp"), ("bad",), ("phone",))
