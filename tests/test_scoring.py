"""The matcher and the scorer against their plain definitions, and explanations that add up."""

import math
import unicodedata

import numpy as np
import pytest
from handmade import (
    counted,
    counted_grams,
    plain_matches,
    plain_probabilities,
    sample,
    sample_lexicon,
    scored,
    texts_of_words,
    tokens_of,
)
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import KosacError, SentimentAnalyzer, blend, load_lexicon
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.scoring import scorer as scorer_module
from kosac_core.scoring.grammar import NO_RULES
from kosac_core.scoring.matching import find_matches
from kosac_core.scoring.scorer import Scorer, tally
from kosac_core.text import normalise, original_positions
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.highlights import word_scores


def listed(matches, entries):
    starts = matches.start - matches.layer.offsets[matches.text]
    return sorted(zip(matches.text.tolist(), starts.tolist(), [entries[row] for row in matches.entry], strict=True))


@given(counted_grams, texts_of_words, st.booleans())
def test_the_matcher_finds_what_a_plain_one_does(counts, rows, greedy):
    (found,) = find_matches(counted(counts), tokens_of(rows), greedy=greedy)
    plain = [(n, *match) for n, row in enumerate(rows) for match in plain_matches(counts, row, greedy=greedy)]
    assert listed(found, list(counts)) == sorted(plain)


@given(st.sets(st.text("ab가😀␣", min_size=1, max_size=4), min_size=1), st.lists(st.text("aAb가😀 "), min_size=1))
def test_character_ngrams_match_anywhere_in_lower_case(runs, texts):
    runs = [tuple(run) for run in sorted(runs)]
    lexicon = scored({"".join(run) + "/CHAR": 1 for run in runs}, language="en")
    found = find_matches(lexicon, Tokenizer("en").tokenize(texts), greedy=False)[1]
    plain, has_spaces = [], any("␣" in run for run in runs)
    for number, text in enumerate(texts):
        places = [at for at, letter in enumerate(text) if has_spaces or letter != " "]
        shown = [text[at].lower().replace(" ", "␣") for at in places]
        plain += [(number, places[start], run) for start, run in plain_matches(runs, shown, greedy=False)]
    assert listed(found, runs) == sorted(plain)


@given(counted_grams, texts_of_words, st.booleans(), st.sampled_from([{}, {1: 0.5, 2: 2, 3: 0}]))
def test_scores_follow_the_definition(counts, rows, greedy, weights):
    scorer = Scorer(counted(counts), "greedy" if greedy else "multiscale", weights, NO_RULES)
    plain = [plain_probabilities(counts, r, greedy=greedy, weights=None if greedy else weights) for r in rows]
    scores = scorer.score(tokens_of(rows))
    assert scores.probabilities == pytest.approx(np.array(plain))
    assert scores.polarity == pytest.approx([positive - negative for negative, positive in plain])


def test_a_word_as_skewed_as_its_corpus_says_nothing():
    lexicon = counted({"영화/NNG": (10, 90), "싫/VA": (10, 0), "좋/VA": (0, 90)})
    assert Scorer(lexicon).score(tokens_of(["영화/NNG 영화/NNG"])).polarity == pytest.approx([0])


def test_tallies_are_greedy():
    lexicon = counted({"좋/VA": (1, 9), "안/MAG 좋/VA": (9, 1)})
    assert tally(lexicon, tokens_of(["안/MAG 좋/VA 좋/VA 좋/VA", ""])).tolist() == [[1, 2], [0, 0]]


def test_no_match_is_no_evidence_and_the_threshold_is_exclusive():
    analyzer = SentimentAnalyzer(scored({"good": 1}, language="en"))
    assert analyzer.predict_polarity_batch(["so so", "", None, "good"]) == [None, None, None, "POS"]
    assert analyzer.predict_polarity("so so", threshold=-0.5) is None
    assert analyzer.polarity_score("so so") == 0
    assert analyzer.predict_polarity("good", threshold=analyzer.polarity_score("good")) == "NEG"
    assert analyzer.predict_polarity_batch([]) == []


def test_misuse_is_explained():
    with pytest.raises(KosacError, match="multiscale or greedy"):
        SentimentAnalyzer("english", scoring="fast")
    with pytest.raises(KosacError, match="list of texts"):
        SentimentAnalyzer("english").predict("good")
    with pytest.raises(KosacError, match="no POS and NEG"):
        SentimentAnalyzer(counted({"good": (1, 2)}, ("joy", "fear"), language="en")).polarity_score("good")


def edited(lexicon):
    edits = [
        Edit("set", ("좋/VA", "안/MAG 되/VV"), "NEG", 3),
        Edit("exclude", ("배송/NNG",)),
        Edit("remove", ("없/VA",)),
    ]
    return with_edits(lexicon, edits)


KINDS = {
    "counted": sample_lexicon,
    "fitted": lambda: sample_lexicon(fit=True),
    "scored": lambda: scored({"좋/VA": 2, "나쁘/VA": -2, "없/VA": -1, "ㅠㅠ/CHAR": -1}),
    "blended": lambda: blend(sample_lexicon(), sample_lexicon(fit=True), 0.3),
    "edited": lambda: edited(sample_lexicon(fit=True)),
    "three labels": lambda: counted({"좋/VA": (1, 2, 9), "없/VA": (3, 9, 1)}, ("NEG", "NEU", "POS")),
    "bundled": lambda: load_lexicon("reviews"),
}
PIECES = [
    "안 ",
    "좋다 ",
    "좋지 않지만 ",
    "정말 ",
    "나쁘지 않아요",
    "배송",
    "없",
    "ㅠㅠ",
    "😀",
    " ",
    "\n",
    "Ａ",
    "한",
    "é",
]


@pytest.fixture(scope="module", params=KINDS)
def lexicon(request):
    return KINDS[request.param]()


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from(["greedy", "multiscale"]))
def test_contributions_and_bias_add_up_to_the_score(lexicon, text, scoring):
    analyzer = SentimentAnalyzer(lexicon, scoring=scoring, ngram_weights={2: 1.5})
    analysis = analyzer.analyze(text)
    first, second = (analysis.probabilities[side] for side in analysis.sides)
    odds = pytest.approx(math.log(first / second), abs=1e-9)
    assert analysis.bias + sum(match.contribution for match in analysis.matches) == odds
    assert analysis.bias + sum(stretch.contribution for stretch in word_scores(analysis)) == odds
    assert analysis.margin == odds
    assert analysis.score == pytest.approx(analyzer.polarity_score(text))
    assert all(0 <= match.start <= match.end <= len(text) for match in analysis.matches)


def test_white_space_is_no_evidence(lexicon):
    analyzer = SentimentAnalyzer(lexicon)
    assert analyzer.analyze(" \n").label is analyzer.predict_polarity("\u3000") is None
    assert analyzer.polarity_score("좋다\n") == analyzer.polarity_score("좋다")


def test_a_text_scores_the_same_alone_and_among_others(lexicon, monkeypatch):
    monkeypatch.setattr(scorer_module, "_PIECE", 300)
    tokens, scorer = Tokenizer().tokenize(sample().texts[:150].tolist()), Scorer(lexicon)
    alone = [scorer.score(tokens.take(np.array([row]))).logits[0] for row in range(len(tokens))]
    assert scorer.score(tokens).logits == pytest.approx(np.array(alone))


@pytest.mark.parametrize("before", ["", "😀👨‍👩‍👧 ", "ＡＢＣ　", "\ud800\x00\ufeff ", "e\u0301 İ "])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_spans_point_into_the_text_as_typed(before, form):
    text = unicodedata.normalize(form, f"{before}영화 😀 최고 ＷＯＷ")
    matches = (
        SentimentAnalyzer(scored({"영화/NNG": 1, "영화/NNP": 1, "최고/NNG": 1, "wow/CHAR": 1})).analyze(text).matches
    )
    assert [normalise(text[match.start : match.end]) for match in matches] == ["영화", "최고", "WOW"]


@given(st.text("a가\u1112\u1161\u11ab\u0301\u0323\u0344\u0958😀Ａ\u200b ", max_size=12))
def test_every_normalised_position_has_an_original(text):
    positions = original_positions(text)
    assert len(positions) == len(normalise(text)) + 1
    assert positions == sorted(positions)


def test_ngram_weights_reach_every_match_of_a_fitted_lexicon():
    text = "정말 재미없는 영화"
    assert SentimentAnalyzer("reviews", ngram_weights={1: 0, 2: 0, 3: 0}).predict_polarity(text) is None
    plain, doubled = (
        SentimentAnalyzer("reviews", ngram_weights=dict.fromkeys((1, 2, 3), n)).analyze(text) for n in (1, 2)
    )
    assert doubled.margin - doubled.bias == pytest.approx(2 * (plain.margin - plain.bias))


def test_a_stray_letter_is_no_evidence():
    assert SentimentAnalyzer("reviews").predict_polarity("qxjv") is None
