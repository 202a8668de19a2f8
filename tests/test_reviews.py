"""The bundled lexicon's answers, on sentences that it has not learned from. They are model-written."""

from collections import Counter

import numpy as np
import pytest

from kosac_core import FEATURES, SentimentAnalyzer, load_lexicon, read_corpus
from kosac_core.disk import BUNDLED
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import usual_strength, with_edits


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("서비스 최악\n절대 안 가요", "NEG"),
        ("서비스 최악 절대 안 가요", "NEG"),
        ("품질 최고\n\n후회 없음", "POS"),
        ("소음이 줄었어요", "POS"),
        ("영업손실이 감소했다", "POS"),
        ("직원이 불친절해요", "NEG"),
        ("서울은 대한민국의 수도이다", "NEU"),
        ("감독은 봉준호이고 상영 시간은 132분이다", "NEU"),
        ("아직 안 써봤어요", "NEU"),
        ("그냥 그래요", "NEU"),
        ("😡", "NEG"),
        ("👎🏻", "NEG"),
        ("❤️", "POS"),
        ("🫶", "POS"),
    ],
)
def test_verdicts(text, label):
    assert SentimentAnalyzer().predict([text]) == [label]


@pytest.mark.parametrize("text", ["뷰", "가격", "여자 감독", "흑인 배우", "배송", "영화", "게임"])
def test_things_and_people_are_no_opinion(text):
    analysis = SentimentAnalyzer().analyze(text)
    assert analysis.label == "NEU"
    assert abs(analysis.score) < 0.15
    assert all(abs(match.contribution) < 0.1 for match in analysis.matches if not match.letters)


def test_predict_polarity_never_answers_neu():
    assert SentimentAnalyzer().predict_polarity("서울은 대한민국의 수도이다") in ("POS", "NEG")


def test_a_conceded_clause_keeps_its_own_verdict():
    analysis = SentimentAnalyzer().analyze("뷰는 좋았지만 방이 너무 시끄러웠어요")
    assert ([clause.label for clause in analysis.clauses], analysis.mixed) == (["POS", "NEG"], True)


def test_a_word_set_by_an_edit_is_an_opinion():
    lexicon = load_lexicon("reviews")
    edited = with_edits(lexicon, [Edit("set", ("서울/NNP",), "NEG", usual_strength(lexicon))])
    assert SentimentAnalyzer(edited).predict(["서울에 있어요"]) == ["NEG"]


def test_it_is_small_enough_to_bundle():
    assert (BUNDLED / "reviews.parquet").stat().st_size < 10_000_000


@pytest.fixture(scope="module")
def complaints(shared):
    corpus = read_corpus(shared / "shopping" / "naver_shopping.csv")
    return corpus.texts[corpus.labels == "NEG"][:300].tolist()


@pytest.mark.parametrize("feature", FEATURES)
def test_a_kosac_feature_gives_several_answers_and_little_certainty(feature, complaints):
    analyzer = SentimentAnalyzer(feature)
    scores = analyzer.scorer.score(analyzer.lexicon.tokenizer.tokenize(complaints))
    assert Counter(scores.names()).most_common(1)[0][1] < 220
    assert np.median(scores.probabilities.max(axis=1)) < 0.7


def test_kosac_polarity_follows_words_and_survives_csv(complaints, tmp_path):
    assert SentimentAnalyzer("polarity").predict(["아름다웠다"]) == ["POS"]
    load_lexicon("polarity").save(tmp_path / "polarity.csv")
    assert SentimentAnalyzer(tmp_path / "polarity.csv").predict(complaints) == SentimentAnalyzer("polarity").predict(
        complaints
    )
