"""Negation, contrast and intensifiers."""

from pathlib import Path

import pandas as pd
import pytest
from handmade import counted, scored, tokens_of

from kosac_core import Rules, SentimentAnalyzer
from kosac_core.scoring.explaining import explain
from kosac_core.scoring.scorer import Scorer
from kosac_ui.services.highlights import word_scores

KOREAN = scored({"좋/VA": 2, "나쁘/VA": -2, "재미/NNG": 2, "추천/NNG": 2})
ENGLISH = scored({"good": 2, "bad": -2}, language="en")


def analysed(tagged, lexicon=KOREAN, **options):
    tokens = tokens_of([tagged])
    return explain(Scorer(lexicon, **options), tokens.text(0), tokens=tokens)


@pytest.mark.parametrize(
    ("tagged", "negator", "label"),
    [
        ("안/MAG 좋/VA 다/EF", "안", "NEG"),
        ("좋/VA 지/EC 않/VX 다/EF", "않", "NEG"),
        ("좋/VA 지/EC 는/JX 못하/VX 다/EF", "못하", "NEG"),
        ("추천/NNG 하/XSV 지/EC 말/VX 어라/EF", "말", "NEG"),
        ("추천/NNG 못/MAG 하/VV 어요/EF", "못", "NEG"),
        ("재미/NNG 가/JKS 없/VA 다/EF", "없", "NEG"),
        ("좋/VA 은/ETM 것/NNB 은/JX 아니/VCN 다/EF", "아니", "NEG"),
        ("나쁘/VA 지/EC 않/VX 다/EF", "않", "POS"),
    ],
)
def test_negation_flips_and_names_its_word(tagged, negator, label):
    analysis = analysed(tagged)
    assert (analysis.label, analysis.matches[0].rules) == (label, (("flipped", negator),))
    assert analysed(tagged, rules=Rules(negation=False)).label not in (label, None)
    assert analysed(tagged, scoring="greedy").matches[0].factor == 1


@pytest.mark.parametrize(
    "tagged",
    [
        "안/MAG 좋/VA 지/EC 않/VX 다/EF",
        "재미/NNG 가/JKS 없/VA 지/EC 는/JX 않/VX 다/EF",
        "좋/VA 지/EC 않/VX 은/ETM 것/NNB 은/JX 아니/VCN 다/EF",
        "좋/VA 을/ETM 수/NNB 밖에/JX 없/VA 다/EF",
        "안/MAG 보/VV 었/EP 다/EF ./SF 좋/VA 다/EF",
        "좋/VA 고/EC 비싸/VA 지/EC 않/VX 다/EF",
    ],
)
def test_double_negation_and_other_clauses_stay_positive(tagged):
    assert analysed(tagged).label == "POS"


@pytest.mark.parametrize("entry", ["안/MAG 좋/VA", "좋/VA 지/EC 않/VX"])
def test_an_entry_that_holds_its_negator_is_never_flipped(entry):
    for lexicon in scored({"좋/VA": 2, entry: -2}), counted({"좋/VA": (1, 20), entry: (20, 1)}):
        matches = {match.entry: match for match in analysed(f"{entry} 다/EF", lexicon).matches}
        assert (matches[entry].factor, matches[entry].rules) == (1, ())
        assert matches["좋/VA"].factor < 0


def test_a_negator_does_not_reach_the_next_text():
    assert Scorer(KOREAN).score(tokens_of(["안/MAG", "좋/VA", "지/EC 않/VX"])).names() == [None, "POS", None]


@pytest.mark.parametrize("ending", ["지만/EC", "은데/EC"])
def test_the_clause_before_a_contrast_weighs_less(ending):
    tagged = f"좋/VA {ending} 나쁘/VA 다/EF"
    first, second = analysed(tagged).matches
    assert 0 < first.factor < second.factor == 1
    assert first.rules[0][0] == "lessened"
    assert analysed(tagged, rules=Rules(contrast=False)).margin == 0


def test_an_intensifier_weighs_more():
    (match,) = analysed("정말/MAG 좋/VA 다/EF").matches
    assert match.factor > 1
    assert match.rules == (("boosted", "정말"),)
    assert analysed("정말/MAG 좋/VA 다/EF", rules=Rules(intensifiers=False)).matches[0].factor == 1


def test_labels_without_an_opposite_are_not_flipped():
    assert analysed("안/MAG 좋/VA", counted({"좋/VA": (1, 9), "싫/VA": (9, 1)}, ("분노", "행복"))).label == "행복"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("This film is not good", "NEG"),
        ("It isn’t very good", "NEG"),
        ("Never bad", "POS"),
        ("Not only good", "POS"),
        ("No, good", "POS"),
        ("Good but bad", "NEG"),
        ("Really good, bad", "POS"),
    ],
)
def test_english(text, label):
    assert SentimentAnalyzer(ENGLISH).predict_polarity(text) == label


def test_a_word_and_its_negator_are_one_stretch():
    text = "영화는 안 좋다"
    assert [text[s.start : s.end] for s in word_scores(SentimentAnalyzer(KOREAN).analyze(text))] == [
        "영화는",
        "안 좋다",
    ]


def test_the_bundled_lexicon_on_minimal_pairs():
    pairs = pd.read_csv(Path(__file__).parent / "fixtures" / "negation-dev.tsv", sep="\t")
    analyzer = SentimentAnalyzer("reviews")
    for side in ("plain", "changed"):
        assert (pairs[f"{side}_label"] == analyzer.predict_polarity_batch(pairs[side])).mean() >= 0.85


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("이 영화는 안 좋다", "NEG"),
        ("이 영화 정말 최고였다 여운이 남는다", "POS"),
        ("시간 낭비 최악의 영화 너무 지루하다", "NEG"),
    ],
)
def test_the_bundled_lexicon_on_examples(text, label):
    assert SentimentAnalyzer().predict_polarity(text) == label
