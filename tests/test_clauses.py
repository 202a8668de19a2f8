"""Clauses: where they begin, what stays inside them, and their verdicts."""

import numpy as np
import pytest
from handmade import counted, counts_of, sample, scored

from kosac_core import Corpus, SentimentAnalyzer, build_lexicon
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.cache import tokenize_corpus
from kosac_core.tokens.tokenizer import Tokenizer

KOREAN = scored(
    {"좋/VA": 2, "빠르/VA": 2, "엉망/NNG": -2, "최악/NNG": -3, "소음/NNG": -2, "이익/NNG": 2, "친절/NNG": 2}
)
ENGLISH = scored({"issues": -1, "complaints": -1, "great": 2, "excellent": 2, "😡": -2}, language="en")


@pytest.mark.parametrize(
    ("language", "cut"),
    [
        ("ko", "배송은 빨랐는데 |포장이 엉망"),
        ("ko", "서비스 최악 |절대 안 가요"),
        ("ko", "품질 최고\n\n|후회 없음"),
        ("ko", "맛있어요^^ |또 시킬게요. |근데 양이 적고 |비싸요"),
        ("ko", "사고 싶지\n않아요"),
        ("ko", "색상, 크기 모두 마음에 들어요"),
        ("ko", "배송만 빠르면 좋겠어요"),
        ("en", "Cheap, |fast. |Rated 4.5 overall |but the lid broke"),
        ("en", "No complaints\n|Excellent service"),
    ],
)
def test_edges(language, cut):
    text = cut.replace("|", "")
    clauses = Tokenizer(language).tokenize([text]).clauses
    found = [text[start:end] for start, end in zip(clauses.start, clauses.end, strict=True)]
    assert found == [part.strip().rstrip(",." if language == "en" else "") for part in cut.split("|")]


def test_clauses_survive_the_cache_and_taking_rows():
    rows = np.array([7, 3, 599])
    taken, direct = tokenize_corpus(sample()).tokens.take(rows), Tokenizer().tokenize(sample().texts[rows].tolist())
    assert taken.edges.tolist() == direct.edges.tolist()
    assert taken.clauses.text.tolist() == direct.clauses.text.tolist()


@pytest.mark.parametrize(
    ("lexicon", "text", "label"),
    [
        (KOREAN, "서비스 최악\n절대 안 가요", "NEG"),
        (KOREAN, "서비스 최악 절대 안 가요", "NEG"),
        (KOREAN, "소음이 많이 줄었어요", "POS"),
        (KOREAN, "소음이 줄지 않았어요", "NEG"),
        (KOREAN, "이익이 크게 감소했다", "NEG"),
        (KOREAN, "직원이 불친절해요", None),
        (ENGLISH, "No complaints\nExcellent service", "POS"),
        (ENGLISH, "no issues works great", "POS"),
        (ENGLISH, "no refund 😡", "NEG"),
        (ENGLISH, "fewer complaints", "POS"),
    ],
)
def test_rules_stop_at_edges(lexicon, text, label):
    assert SentimentAnalyzer(lexicon).predict_polarity(text) == label


def test_only_a_phrase_that_a_person_wrote_joins_two_clauses():
    entry, text = "싸/VA 고/EC 좋/VA", "싸고 좋아요"
    assert SentimentAnalyzer(counted({entry: (1, 9), "싫/VA": (9, 1)})).analyze(text).matches == []
    assert SentimentAnalyzer(scored({entry: 1})).predict_polarity_batch([text, "싸고\n좋아요"]) == ["POS", None]


def test_no_ngram_is_counted_across_a_line_break_and_no_stem_for_its_negation():
    corpus = Corpus.from_texts(["품질 최고\n친절", "직원 불친절"], ["POS", "NEG"])
    counts = counts_of(build_lexicon(corpus, ngrams=[1, 2]))
    assert (counts["친절/NNG"], counts["불친절/NNG"]) == ((0, 1), (1, 0))
    assert "최고/NNG 친절/NNG" not in counts


@pytest.mark.parametrize("word", ["불만족", "비추천", "비위생", "무성의", "미배송", "노친절", "부정확"])
def test_a_negating_prefix_is_one_token_with_its_stem(word):
    tokens = Tokenizer().tokenize(["", f"정말 {word}", word])
    assert [tokens.of(row) for row in range(3)] == [[], ["정말/MAG", f"{word}/NNG"], [f"{word}/NNG"]]
    assert (tokens.starts[1], tokens.ends[1]) == (3, 6)
    assert not SentimentAnalyzer(scored({f"{word[1:]}/CHAR": 1})).analyze(word).matches


def test_a_mixed_review_is_taken_apart():
    analysis = SentimentAnalyzer(KOREAN).analyze("배송은 빨랐는데 포장이 엉망. 어제 받았어요")
    assert [(analysis.text[each.start : each.end], each.label) for each in analysis.clauses] == [
        ("배송은 빨랐는데", "POS"),
        ("포장이 엉망.", "NEG"),
        ("어제 받았어요", None),
    ]
    assert [each.contribution for each in analysis.clauses] == pytest.approx([1.4, -2, 0])
    assert analysis.mixed
    assert not SentimentAnalyzer(KOREAN).analyze("배송도 빠르고 품질도 좋아요").mixed


def test_the_clauses_shares_add_up_to_the_margin():
    for text in sample().texts[::40]:
        analysis = SentimentAnalyzer().analyze(f"  {text}")
        assert sum(each.contribution for each in analysis.clauses) + analysis.bias == pytest.approx(analysis.margin)


def test_a_silent_word_votes_only_with_another():
    tokens = Tokenizer().tokenize(["소음이 크다", "소음"])
    silent = tokens.vocabulary[tokens.ids] == "소음/NNG"
    lexicon = scored({"소음/NNG": -5, "소음/NNG 이/JKS": -5, "소음/CHAR": -5, "소음/NNG 이/JKS 크/VA": -1})
    assert Scorer(lexicon).score_clauses(tokens, silent).matches.tolist() == [1, 0]


def test_a_text_in_the_other_language_gets_no_verdict():
    texts = ["The room was dirty and the staff were rude", "Apple AirPods Pro 좋아요"]
    assert SentimentAnalyzer().predict(texts) == [None, "POS"]
    assert "English" in str(SentimentAnalyzer().analyze(texts[0]).notes[0])
    assert SentimentAnalyzer(ENGLISH).predict(["배송이 great 하지 않아요", "great 김치 here"]) == [None, "POS"]
