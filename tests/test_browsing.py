"""Ranked views, search, curating, and the evidence behind an entry."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from handmade import counted, sample, sample_lexicon, scored, tokens_of
from scipy import stats

from kosac_core import Corpus, build_lexicon, load_lexicon
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.tokens.cache import tokenize_corpus
from kosac_ui.panels.browsing import labels_to_show
from kosac_ui.services import evidence
from kosac_ui.services.browsing import NO_LABEL, Browser, View, opening_view
from kosac_ui.services.curating import stop_words_for, without_stop_words
from kosac_ui.services.evidence import Texts, concordance, examples_of, in_context, related, similar_entries
from kosac_ui.services.own_corpus import own_corpus
from kosac_ui.services.rankings import RANKINGS
from kosac_ui.services.words import dictionary_forms
from kosac_ui.services.workspace import Workspace

COUNTS = {
    "재미없/VA": (40, 2),
    "재미없/VA 다/EF": (9, 0),
    "최악/NNG": (30, 0),
    "영화/NNG": (100, 300),
    "최고/NNG": (3, 90),
    "좋/VA": (20, 150),
    "안/MAG 좋/VA": (12, 3),
    "(/SSO": (1, 5),
}
BROWSER = Browser(counted(COUNTS))
EDITS = Edit("accept", ("최악/NNG",), "NEG"), Edit("set", ("영화/NNG", "새말/NNG"), "NEG"), Edit("exclude", ("안/MAG",))
EDITED = Browser(with_edits(BROWSER.lexicon, EDITS))


def shown(label=None, **filters):
    return BROWSER.entries(View(**filters), label, 100)[0]["entry"].tolist()


def log_odds(own, other, own_total, other_total):
    """Monroe, Colaresi and Quinn's z-score."""
    prior, all_priors = 0.02 * (own + other), 0.02 * (own_total + other_total)
    first, second = (
        (n + prior) / (total + all_priors - n - prior) for n, total in ((own, own_total), (other, other_total))
    )
    return math.log(first / second) / math.sqrt(1 / (own + prior) + 1 / (other + prior))


def weight(k, o, ks, os):
    return math.log((k * (ks + os) / (2 * ks) + 1) / (o * (ks + os) / (2 * os) + 1))


ORACLES = {
    "impact": lambda k, *rest: weight(k, *rest) * k ** (1 / 3),
    "max.prop": lambda k, o, *_: k / (k + o),
    "lower bound": lambda k, o, *_: stats.binomtest(k, k + o).proportion_ci(method="wilson").low,
    "log-odds": log_odds,
    "G²": lambda k, o, *totals: 2 * (k + o) * stats.entropy([k, o], totals),
    "weight": weight,
}


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(("label", "order"), [("NEG", 1), ("POS", -1)])
def test_rankings_agree_with_their_formulas(ranking, label, order):
    frame, found = BROWSER.entries(View(ranking), label, 100)
    totals = np.sum(list(COUNTS.values()), axis=0)[::order]
    expected = [ORACLES[ranking](*COUNTS[entry][::order], *totals) for entry in frame["entry"]]
    assert found == 4
    assert frame["score"].abs().tolist() == pytest.approx(expected, rel=1e-5)
    assert frame["score"].abs().is_monotonic_decreasing


def test_ties_go_by_frequency_and_filters_are_inclusive():
    assert shown("NEG")[:2] == ["최악/NNG", "재미없/VA 다/EF"]
    assert shown("NEG", ngrams=(2,), min_freq=15, min_prop=0.8) == ["안/MAG 좋/VA"]
    assert shown(tags=("MAG", "EF")) == ["안/MAG 좋/VA", "재미없/VA 다/EF"]
    page, found = BROWSER.entries(View(), "NEG", 2, 2)
    assert (page["entry"].tolist(), found) == (shown("NEG")[2:], 4)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("재미없다", "재미없/VA"),
        ("재미", "재미없/VA"),
        ("안 좋아요", "안/MAG 좋/VA"),
        ("좋/VA", "좋/VA"),
        ("(", "(/SSO"),
    ],
)
def test_search_finds_entries_from_ordinary_words(typed, first):
    assert shown(search=typed)[0] == first


@pytest.mark.parametrize("typed", ["'; DROP TABLE lexicon; --", "\\", "[a-", "$limit", "\ud800", "가" * 5000])
def test_search_text_is_only_text(typed):
    assert shown(search=typed) == []


@pytest.mark.parametrize("labels", [("None", "0"), ("freq", "FREQ"), ('a"b', "it's"), ("$limit", "{k}"), ("$x", "?")])
def test_any_labels_can_be_browsed(labels):
    browser = Browser(counted(COUNTS, labels))
    for ranking in RANKINGS:
        assert browser.entries(View(ranking), labels[0], 10)[1] == 4
    assert len(browser.term_map(View())) == len(COUNTS)


@pytest.mark.parametrize(
    "make", [sample_lexicon, lambda: sample_lexicon("en", fit=True), lambda: scored({"좋/VA": 1, "싫/VA": -1})]
)
def test_every_kind_of_lexicon_opens_on_both_labels(make):
    browser, view = Browser(make()), opening_view(make())
    assert all(browser.entries(view, label, 25)[1] for label in ("NEG", "POS"))
    assert browser.term_map(view)["lean"].between(-1, 1).all()


def test_related_entries():
    assert related(BROWSER.lexicon, "좋/VA")[0]["entry"].tolist() == ["안/MAG 좋/VA"]
    assert related(BROWSER.lexicon, "안/MAG 좋/VA")[1]["entry"].tolist() == ["좋/VA"]


def test_a_concordance_has_a_line_for_every_count():
    lexicon, texts = sample_lexicon(fit=True), Texts.of("sample", tokenize_corpus(sample()))
    for row in range(0, len(lexicon), 97):
        lines = concordance(lexicon, texts, lexicon.entries[row].as_py())
        assert lines["label"].value_counts(sort=False).tolist() == lexicon.counts[row].tolist()
    assert set(in_context(texts, concordance(lexicon, texts, "배송/NNG"))["match"]) == {"배송"}
    assert in_context(texts, concordance(lexicon, texts, "없는말/NNG")).empty


@pytest.mark.parametrize("piece", [3, 1000])
def test_examples_are_of_different_texts_and_a_typed_entry_is_found_under_any_tag(monkeypatch, piece):
    monkeypatch.setattr(evidence, "_PIECE", piece)
    tokens = tokens_of(["좋/VA 좋/VA", "대박/IC 영화/NNG", "영화/NNG 안/MAG 좋/VA", "대박/NNG"])
    texts = Texts("file", tokens, ("NEG", "POS"), np.array([1, -1, 0, 1]))
    lexicon = with_edits(BROWSER.lexicon, [Edit("set", ("대박/NNG",), "POS")])
    found = examples_of(lexicon, texts, ["대박/NNG", "최악/NNG", "좋/VA"])
    assert [lines[["before", "match", "label"]].values.tolist() for lines in found] == [
        [["", "대박", ""], ["", "대박", "POS"]],
        [],
        [["", "좋", "POS"], ["영화 안 ", "좋", "NEG"]],
    ]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_search_finds_every_entry_once_even_an_evenly_split_one(ranking):
    counts = {"옛날/NNG": (7, 7), "옛날/NNG 영화/NNG": (1, 5), "옛날/NNG 맛/NNG": (5, 1)}
    added = [Edit("set", ("옛날/NNG 식/NNB",), "NEG")]
    browser = Browser(with_edits(counted(counts), added))
    view = replace(browser.defaults("옛날"), ranking=ranking)
    found = {label: set(browser.entries(view, label, 9)[0]["entry"]) for label in ("NEG", "POS", NO_LABEL)}
    assert found == {"NEG": {"옛날/NNG 맛/NNG", "옛날/NNG 식/NNB"}, "POS": {"옛날/NNG 영화/NNG"}, "": {"옛날/NNG"}}


def test_a_search_puts_the_word_itself_in_sight_and_finds_emoji():
    weights = {"배송/NNG": 0, "배송/NNG 빠르/VA": 1, "배송/NNG 늦/VA": -1, "🥰/CHAR": 2}
    browser, labels = Browser(scored(weights)), ["POS", "NEG", NO_LABEL]
    assert labels_to_show(browser, browser.defaults("배송"), labels) == [NO_LABEL, "POS", "NEG"]
    assert labels_to_show(browser, browser.defaults("늦다"), labels) == ["POS", "NEG"]
    assert browser.entries(browser.defaults("🥰"), "POS", 9)[0]["entry"].tolist() == ["🥰/CHAR"]


def test_a_search_finds_a_word_in_all_its_analyses_and_shows_them_together():
    forms = ["깨끗/XR", "깨끗하/VA", "깨끗/XR 하/XSA", "깨끗/XR 하/XSA ㄴ/ETM"]
    counts = {"방/NNG 깨끗/XR": (0, 90), **dict.fromkeys(forms, (1, 9)), "더럽/VA": (130, 0)}
    browser = Browser(counted(counts))
    frame, found = browser.entries(browser.defaults("깨끗하다"), "POS", 9)
    assert (found, frame["entry"].tolist()[1:]) == (5, ["방/NNG 깨끗/XR"])
    assert {frame["entry"][0], *frame["forms"][0]} == set(forms)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("먹먹/XR", "먹먹하/VA ㄴ/ETM", True),
        ("대박/NNG 이/VCP 다/EF", "대박/IC", True),
        ("안/MAG 좋/VA", "안/MAG 좋/VA 어요/EF", True),
        ("편/NNG", "편하/VA", False),
        ("보/NNG", "보/VV", False),
        ("좋/VA", "안/MAG 좋/VA", False),
        ("다/EF", "어요/EF", False),
    ],
)
def test_forms_of_one_word(first, second, same):
    assert (len(dictionary_forms(pa.array([first, second])).unique()) == 1) == same


def test_pages_of_grouped_forms_hold_every_entry_once():
    rng = np.random.default_rng(0)
    counts = {f"낱말{n // 2}/{('XR', 'NNG')[n % 2]}": (1, int(rng.integers(2, 60))) for n in range(2600)}
    browser, view = Browser(counted(counts)), View(grouped=True)
    pages = [browser.entries(view, "POS", 500, start)[0] for start in range(0, browser.listing(view, "POS").lines, 500)]
    frame = pd.concat(pages)
    assert frame["score"].is_monotonic_decreasing
    assert len(frame) < len(counts)
    assert sorted([*frame["entry"], *frame["forms"].explode().dropna()]) == sorted(counts)


def test_a_row_shows_its_own_labels_share_and_the_sign_of_its_weight():
    browser = Browser(counted({"환불/NNG": (4, 6), "좋/VA": (6, 84)}))
    row = browser.entries(View("log-odds"), "NEG", 9)[0].iloc[0]
    assert (row["entry"], row["share"], row["max.value"]) == ("환불/NNG", 0.4, "POS")
    assert (BROWSER.entries(View("weight"), "NEG", 9)[0]["score"] < 0).all()


def test_the_opening_view_prefers_frequent_strong_words_and_hides_common_ones():
    filler = {f"낱말{n}/NNG": (5, 5) for n in range(20)}
    counts = {"하/VV": (900, 100), "안/MAG": (300, 9), "전기세/NNG": (9, 0), "나쁘/VA": (200, 15), "좋/VA": (50, 1335)}
    browser = Browser(counted(counts | filler))
    assert browser.entries(browser.opening, "NEG", 9)[0]["entry"].tolist() == ["나쁘/VA", "전기세/NNG"]
    assert browser.entries(browser.defaults("하다"), "NEG", 9)[0]["entry"].tolist() == ["하/VV"]


def test_the_bundled_lexicon_opens_on_everyday_praise_and_complaint():
    browser = Browser(load_lexicon("reviews"))
    first = {label: set(browser.entries(browser.opening, label, 25)[0]["reading"]) for label in ("POS", "NEG")}
    assert {"좋다", "최고", "만족", "맛있다"} <= first["POS"]
    assert {"최악", "불편", "실망", "불량"} <= first["NEG"]
    assert not {"노잼", "꿀잼", "졸작", "수작", "막장"} & (first["POS"] | first["NEG"])


def test_ranking_by_max_prop_leaves_out_rare_entries():
    browser = Browser(counted({f"낱말{n}/NNG": (n // 9, n) for n in range(1, 101)}))
    assert (browser.defaults("").min_freq, browser.defaults("", "max.prop").min_freq) == (2, 80)
    assert browser.defaults("낱말", "max.prop").min_freq == 0


def test_an_adapted_lexicon_opens_on_its_own_corpus_and_shows_what_changed():
    start = scored({"무겁/VA": -2, "좋/VA": 2, "별로/MAG": -2, "명작/NNG": 3})
    sentences = {"아령 {}개가 무거워서 좋아요": "POS", "아령 {}개가 가벼워서 별로예요": "NEG"}
    rows = [(sentence.format(n), label) for sentence, label in sentences.items() for n in range(40)]
    browser = Browser(build_lexicon(Corpus.from_texts(*zip(*rows, strict=True)), start_from=start))
    opening = browser.entries(browser.opening, "POS", 25)[0]["entry"].tolist()
    assert "좋/VA" in opening
    assert "명작/NNG" not in opening
    assert browser.entries(browser.defaults("명작"), "POS", 1)[0]["entry"].tolist() == ["명작/NNG"]
    changed = browser.changed_words(browser.defaults("무겁다"))
    assert changed[["reading", "before"]].values.tolist() == [["무겁다", -2]]
    assert changed["after"].item() > -2


def test_edits_leave_the_opening_view_alone_and_can_be_filtered_by():
    assert EDITED.opening == BROWSER.opening
    listed = {checked: set(EDITED.entries(View(checked=checked), None, 99)[0]["entry"]) for checked in (True, False)}
    assert listed[True] == {"최악/NNG", "영화/NNG", "새말/NNG"}
    assert listed[False] == {"재미없/VA", "재미없/VA 다/EF", "최고/NNG", "좋/VA", "(/SSO"}
    assert EDITED.entries(EDITED.defaults("안/MAG"), NO_LABEL, 9)[0]["entry"].tolist() == ["안/MAG"]
    download = EDITED.whole_view(View(checked=True), ["POS", "NEG"]).set_index("entry")
    assert download["edit_status"].to_dict() == {"최악/NNG": "accepted", "영화/NNG": "edited", "새말/NNG": "edited"}


def test_an_accepted_entry_that_a_rebuild_turns_around_is_unchecked_again():
    accepted = [Edit("accept", ("좋/VA", "최고/NNG"), "POS")]
    rebuilt = with_edits(counted(COUNTS | {"최고/NNG": (90, 3)}), accepted)
    assert Browser(rebuilt).statuses == {"좋/VA": "accepted"}


def test_a_typed_stop_word_stops_all_its_analyses():
    lexicon = counted(dict.fromkeys(["깨끗/XR", "깨끗하/VA", "깨끗/XR 하/XSA", "방/NNG 깨끗하/VA", "방/NNG"], (1, 9)))
    stopped = stop_words_for(lexicon, ["깨끗하다"])
    assert sorted(stopped) == ["깨끗/XR", "깨끗하/VA"]
    browser = Browser(with_edits(lexicon, [Edit("exclude", stopped)]))
    assert browser.entries(View(), None, 9)[0]["entry"].tolist() == ["방/NNG"]


def test_a_word_taken_off_the_stop_list_counts_again():
    edits = (Edit("exclude", ("안/MAG", "영화/NNG")), Edit("remove", ("안/MAG",)), Edit("exclude", ("안/MAG",)))
    assert without_stop_words(edits, ["안/MAG"]) == (Edit("exclude", ("영화/NNG",)), edits[1])
    assert with_edits(BROWSER.lexicon, without_stop_words(edits, ["안/MAG"])).find("안/MAG 좋/VA") is not None


def test_the_term_map_is_corrected_for_skew_as_weights_are():
    points = BROWSER.term_map(View()).set_index("entry").loc[list(COUNTS)]
    assert points["lean"].tolist() == pytest.approx(np.tanh(BROWSER.lexicon.weight / 2))
    assert set(BROWSER.term_map(View(), ["NEG"])["label"]) == {"NEG"}
    assert BROWSER.term_map(View(search="없는말")).empty


def test_similar_words_have_their_weights_or_none():
    words = similar_entries(scored({"좋/VA": 2, "괜찮/VA": 1}), "좋/VA").set_index("entry")
    assert words["weight"].dropna().to_dict() == {"괜찮/VA": 1}
    assert len(words) > 5
    assert words["similarity"].is_monotonic_decreasing
    assert similar_entries(BROWSER.lexicon, "안/MAG 좋/VA").empty


def test_a_lexicons_own_corpus_is_known_by_its_texts(tmp_path):
    workspace, rows = Workspace(tmp_path), list(zip(sample().texts, sample().labels, strict=True))
    mine, other = (Corpus.from_texts(*zip(*part, strict=True)) for part in (rows[:40], rows[40:90]))
    lexicon = build_lexicon(workspace.corpus(workspace.save_corpus("mine", mine)))
    assert own_corpus(workspace, lexicon) == "mine"
    workspace.rename(workspace.item("corpora", "mine"), "renamed")
    workspace.save_corpus("mine", other)
    assert own_corpus(workspace, lexicon) == "renamed"
    workspace.delete(workspace.item("corpora", "renamed"))
    assert own_corpus(workspace, lexicon) is None


def test_on_the_term_map_an_entry_lies_on_the_side_of_its_label():
    browser = Browser(sample_lexicon("en", fit=True))
    points = browser.term_map(browser.opening)
    assert (points["lean"][points["label"] == "POS"] > 0).all() and (points["lean"][points["label"] == "NEG"] < 0).all()
