"""Topics in Python: which are suggested, where they are mentioned, and what is said of them."""

import numpy as np
import pandas as pd
import pytest
from handmade import scored, tokens_of
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import KosacError
from kosac_core.formats.sheets import table_bytes
from kosac_core.reading import Upload
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.mentions import TopicFinder, find_topics
from kosac_core.topics.sets import clean_topics, read_topics, topics_table
from kosac_core.topics.words import locate

KOREAN = scored({"빠르/VA": 2, "좋/VA": 2, "맛있/VA": 2, "느리/VA": -2, "비싸/VA": -2, "엉망/NNG": -2, "배송/NNG": 5})
ENGLISH = scored({"fast": 2, "great": 2, "slow": -2, "awful": -2, "delivery": 5}, language="en")


def verdicts(text, topics, lexicon=KOREAN):
    return find_topics([text], lexicon, topics).mentions[["topic", "predicted"]].to_numpy().tolist()


def test_each_clause_judges_its_own_topic():
    found = find_topics(["", "배송은 빨랐는데 포장이 엉망"], KOREAN, {"배송": ["배송"], "포장": ["포장"]}).mentions
    assert list(found) == ["row", "topic", "quote", "predicted", "polarity_score"]
    assert found.iloc[:, :4].to_numpy().tolist() == [
        [2, "배송", "배송은 빨랐는데", "POS"],
        [2, "포장", "포장이 엉망", "NEG"],
    ]


def test_a_topics_own_word_does_not_vote_unless_it_is_an_opinion():
    assert verdicts("배송이 느려요", {"배송": "배송"}) == [["배송", "NEG"]]
    assert verdicts("The delivery is slow", {"delivery": ""}, ENGLISH) == [["delivery", "NEG"]]
    assert verdicts("너무 비쌌어요", {"가격": "가격, 비싸다"}) == [["가격", "NEG"]]
    assert verdicts("맛있어요", {"맛": "맛"}) == [["맛", "POS"]]


def test_a_mention_without_an_opinion_borrows_only_from_its_sentence():
    assert verdicts("포장을 열었는데 엉망이에요", {"포장": "포장"}) == [["포장", "NEG"]]
    assert verdicts("포장을 열었어요. 색이 좋아요", {"포장": "포장"}) == [["포장", "NEU"]]


@pytest.mark.parametrize(
    ("word", "tokens", "span"),
    [
        ("고객센터", "고객/NNG 센터/NNG 가/JKS", (0, 2)),
        ("고객 센터", "그/MM 고객센터/NNP", (1, 2)),
        ("친절하다", "친절/NNG 하/XSA 다/EF", (0, 2)),
        ("친절하다", "친절하/VA 다/EF", (0, 1)),
        ("배송", "총알배송/NNP", (0, 1)),
        ("배송", "배송비/NNG", (0, 1)),
        ("Batteries", "the battery", (1, 2)),
        ("check-in", "at check in", (1, 3)),
        ("기장", "경기장/NNG", None),
        ("배", "배송/NNG", None),
        ("이", "배송/NNG 이/JKS", None),
    ],
)
def test_a_word_is_found_however_it_was_cut(word, tokens, span):
    found = locate(tokens_of([tokens]), [word])
    assert list(zip(found["start"], found["stop"], strict=True)) == ([span] if span else [])


@given(
    st.lists(st.lists(st.sampled_from("abc"), max_size=8), min_size=1, max_size=4),
    st.lists(st.text("abc", min_size=1, max_size=3), max_size=4, unique=True),
)
def test_words_are_located_as_a_plain_search_finds_them(rows, words):
    expected, first = [], 0
    for row in rows:
        text, at = "".join(row), 0
        while at < len(text):
            word = max((word for word in words if text.startswith(word, at)), key=len, default="")
            expected += [[first + at, first + at + len(word), words.index(word)]] if word else []
            at += len(word) or 1
        first += len(row)
    assert locate(tokens_of(rows), words).to_numpy().tolist() == expected


SETS = [{"a": ["delivery"]}, {"a": ["delivery", "box"]}, {"b": ["box"]}, {}, {"a": ["delivery"], "b": ["great"]}]


@given(st.lists(st.sampled_from(SETS), min_size=2, max_size=4))
def test_edits_give_what_a_fresh_start_gives(sets):
    texts = ["delivery box slow", "great box, awful delivery", "box", "nothing here", "", "fast delivery"]
    scorer, tokens = Scorer(ENGLISH), ENGLISH.tokenizer.tokenize(texts)
    finder = TopicFinder(scorer, tokens)
    for topics in sets:
        pd.testing.assert_frame_equal(finder.find(topics).found, TopicFinder(scorer, tokens).find(topics).found)


def test_suggestions_group_synonyms_keep_compounds_and_skip_filler():
    texts = [
        *["배송이 빨라요", "택배가 느려요", "배달은 좋았어요", "생각보다 좋은 것 같아요", "이 정도가 좋아요"],
        *["고객 센터가 엉망이에요", "필터 수명이 짧아요", "손잡이가 약해요", "너무 비싸요", "생각이 많아요"],
    ] * 4
    words = find_topics(texts, KOREAN).words
    assert set(words["배송"]) == {"배송", "택배", "배달"}
    assert words["가격"] == ["가격", "비싸다"]
    assert {"고객 센터", "필터 수명", "손잡이"} <= set(words)
    assert not {"것", "생각", "정도", "고객", "센터", "엉망"} & {word for each in words.values() for word in each}


def test_english_suggestions_are_things():
    texts = ["The zipper is awful", "Great zipper", "Shipping was slow", "The delivery was really fast", "I think so"]
    assert find_topics(texts * 3, ENGLISH).words == {"delivery": ["delivery", "shipping"], "zipper": ["zipper"]}


def test_summary_pairs_and_quotes():
    texts = ["배송이 느려요"] * 3 + [
        "배송이 느리네요",
        "느린 배송",
        "배송이 안 좋아요",
        "배송이 빨라요",
        "배송은 월요일",
    ]
    topics = find_topics(texts, KOREAN, {"배송": "배송", "포장": "포장"})
    counts = topics.summary[["topic", "mentions", "praise", "complaints", "neutral"]].to_numpy().tolist()
    assert counts == [["배송", 8, 1, 6, 1], ["포장", 0, 0, 0, 0]]
    assert topics.summary.loc[0, ["low", "high"]].tolist() == pytest.approx([0.4093, 0.9285], abs=1e-4)
    assert topics.pairs("배송", "NEG") == {"느리다": 5, "안 좋다": 1}
    assert topics.quotes("배송", "NEG") == ["배송이 느려요", "배송이 안 좋아요"]
    assert (topics.pairs("포장"), topics.quotes("포장")) == ({}, [])


@pytest.mark.parametrize("texts", [[], [""], [None, np.nan], ["👍"], ["좋아요"]])
def test_texts_with_nothing_to_find(texts):
    topics = find_topics(texts, KOREAN)
    assert (len(topics.summary), len(topics.mentions)) == (0, 0)


def test_the_wrong_lexicon_is_refused():
    with pytest.raises(KosacError, match="English"):
        find_topics(["The delivery was far too slow"], KOREAN)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_set_of_topics_comes_back_from_its_table(suffix):
    topics = {"=1+1": ["배송", "고객 센터"], "2024": ["-ish", "a/s"]}
    assert read_topics(Upload(f"t{suffix}", table_bytes(topics_table(topics), suffix))) == topics


def test_topics_as_people_type_them():
    typed = 'Topic,Words\n배송,"배송,  택배,"\n배송,배달\n포장,\n'
    assert read_topics(Upload("t.csv", typed.encode("cp949"))) == {"배송": ["배송", "택배", "배달"], "포장": ["포장"]}
    unquoted = b"topic,words\nprice,price,cost,cheap\nsize,size\n"
    assert read_topics(Upload("t.csv", unquoted)) == {"price": ["price", "cost", "cheap"], "size": ["size"]}
    with pytest.raises(KosacError, match="columns topic and words"):
        read_topics(Upload("t.csv", b"a,b\n1,2\n"))
    with pytest.raises(KosacError, match="a name"):
        clean_topics({" ": ["x"]})


def test_with_the_bundled_lexicon_a_fact_is_neutral_and_a_mixed_review_is_split():
    topics = {"배송": "배송", "포장": "포장"}
    assert verdicts("배송은 화요일에 받았어요. 정말 최악이에요", topics, "reviews") == [["배송", "NEU"]]
    assert verdicts("배송은 빨랐는데 포장이 엉망", topics, "reviews") == [["배송", "POS"], ["포장", "NEG"]]
