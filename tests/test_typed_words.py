"""A typed word finds its uses however Kiwi reads them, and entries are shown in correct Korean."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import SentimentAnalyzer
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.phrases import entries_for, entries_to_edit, entries_with, find_words, phrase_tokens
from kosac_core.scoring.matching import word_matches
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.display import written_form
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.lessons.material import word_list

KOREAN = Tokenizer()


def cut(*texts):
    """Tokens from tagged morphemes. A + joins those that are written without a space."""
    forms, starts, ends, written = [], [], [], []
    for text in texts:
        line = ""
        for token, gap in re.findall(r"([^ +]+)([ +]?)", text):
            forms.append(token)
            starts.append(len(line))
            line += token.rpartition("/")[0]
            ends.append(len(line))
            line += gap.strip("+")
        written.append(line)
    lengths = [len(re.findall("[^ +]+", text)) for text in texts]
    return Tokens.from_lists(pa.array(written, pa.large_string()), forms, starts, ends, lengths)


def counted(*entries):
    return Lexicon(pa.array(entries), ("NEG", "POS"), np.tile([1, 9], (len(entries), 1)))


def matched(lexicon, text):
    return lexicon.entries.take(word_matches(lexicon, cut(text)).entry).to_pylist()


@pytest.mark.parametrize(
    ("word", "readings"),
    [
        ("훌륭하다", ["훌륭/XR+하/XSA+어요/EF", "훌륭하/VA+어요/EF", "훌륭/NNG+하/XSV", "훌륭/XR"]),
        ("깨끗하다", ["깨끗/XR+하/XSA", "깨끗하/VA", "깨끗/XR"]),
        ("대박", ["대박/NNG", "대박/IC", "대/XPN+박/NNG"]),
        ("무신사", ["무신사/NNP", "무/XPN+신사/NNG", "무신/NNG+사/NNG", "무/VV+시/EP+ㄴ/ETM+사/NNG"]),
        ("커버낫", ["커버/NNG+나/JC+ㅅ/Z_CODA", "커버/NNG+낫/VA"]),
        ("재미없다", ["재미없/VA", "재미/NNG 없/VA"]),
        ("좋아하다", ["좋아하/VV", "좋/VA+어/EC+하/VX"]),
        ("알림", ["알림/NNG", "알리/VV+ㅁ/ETN"]),
        ("A/S", ["A/SL+//SP+S/SL", "a/SL+//SP+s/SL"]),
    ],
)
def test_every_reading_of_a_word_is_one_use(word, readings):
    tokens = cut(*readings)
    start, _, _ = find_words([word], tokens, KOREAN)
    assert tokens.words.text[start].tolist() == list(range(len(readings)))


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("이상하다", "3/SN+개/NNB 이상/NNG"),
        ("자연스럽다", "자연/NNG+이/JKS"),
        ("이상", "맛/NNG+이/JKS 상하/VV"),
        ("사과", "사/NR+과/JC"),
        ("가다", "배/NNG+가/JKS"),
        ("기대", "기대/VV+어/EC"),
        ("알림", "알리/VV+어/EC 주/VX"),
        ("안/NNG", "안/MAG 좋/VA"),
        ("쓰/VA", "잘/MAG 쓰/VV"),
        ("대박", "한/MM 대/NNB 박/NNP"),
        ("배송", "배송비/NNG"),
    ],
)
def test_another_word_is_not_a_use(word, other):
    assert not len(find_words([word], cut(other), KOREAN)[0])


def test_a_word_does_not_reach_into_the_next_text():
    assert not len(find_words(["무신사"], cut("무/XPN", "신사/NNG", ""), KOREAN)[0])


@given(st.lists(st.sampled_from(["무/XPN", "신/NNG", "사/NNG", "무신/NNG", "신사/NNP", "무신사/NNP", "옷/NNG"])))
def test_a_name_is_found_wherever_tokens_spell_it(pieces):
    forms = [piece.rpartition("/")[0] for piece in pieces]
    runs = [(a, b) for a in range(len(forms)) for b in range(a, len(forms) + 1) if "".join(forms[a:b]) == "무신사"]
    start, stop, _ = find_words(["무신사/NNP"], cut("+".join(pieces)), KOREAN)
    assert list(zip(start, stop, strict=True)) == runs


def test_words_are_numbered_as_given_in_both_languages():
    tokens = Tokenizer("en").tokenize(["Great customer service, great!"])
    start, stop, word = find_words(["", "customer service", "GREAT"], tokens, Tokenizer("en"))
    assert (start.tolist(), stop.tolist(), word.tolist()) == ([0, 1, 3], [1, 3, 4], [2, 1, 2])


@pytest.mark.parametrize("text", ["연기가 훌륭해요", "훌륭하다", "정말 훌륭한 작품", "음악도 훌륭했습니다"])
def test_a_listed_word_scores_once(text):
    analysis = SentimentAnalyzer(word_list([("훌륭하다", 2)], "ko")).analyze(text)
    assert [match.label for match in analysis.matches] == ["POS"]


def test_two_listed_forms_of_one_word_do_not_both_count():
    lexicon = word_list([("실망", -1), ("실망스럽다", -2), ("신선/XR", 1), ("신선하/VA", 1)], "ko")
    assert matched(lexicon, "실망/NNG+스럽/XSA") == ["실망/NNG 스럽/XSA"]
    assert len(matched(lexicon, "신선하/VA")) == len(matched(lexicon, "신선/XR+하/XSA")) == 1


def test_counted_entries_match_exactly_until_they_are_edited():
    lexicon = counted("대박/NNG", "좋/VA")
    assert matched(lexicon, "대박/IC") == []
    assert matched(with_edits(lexicon, [Edit("set", ("대박/NNG",), "NEG")]), "대박/IC") == ["대박/NNG"]


def test_a_search_and_an_edit_find_every_entry_of_the_word():
    forms = ["깨끗/XR", "깨끗/XR 하/XSA", "깨끗하/VA"]
    lexicon = counted(*forms, "방/NNG 깨끗/XR", "깨끗이/MAG", "깨끗/CHAR")
    assert entries_with(lexicon, ["깨끗하다"]).tolist() == [True] * 4 + [False] * 2
    assert entries_with(lexicon, ["깨끗하다"], whole=True).tolist() == [True] * 3 + [False] * 3
    assert not entries_with(lexicon, ["", "없는말"]).any()
    assert set(entries_to_edit(lexicon, ["깨끗하다"])) == set(forms)
    assert entries_to_edit(lexicon, ["깨끗/XR"]) == ("깨끗/XR",)


@pytest.mark.parametrize(
    "tagged", ["나쁘다/Adjective", "나쁘/VA+다/EF", "나쁘/VA;ㄴ/ETM", "나빠요/VA+EF", "나쁘/paa", "나쁘/P+다/E"]
)
def test_other_analysers_tags_are_read(tagged):
    assert phrase_tokens([tagged], KOREAN) == [["나쁘/VA"]]


@pytest.mark.parametrize("name", ["클리오", "야놀자", "요기요", "처음처럼"])
def test_a_name_does_not_lose_what_looks_like_an_ending(name):
    assert written_form(entries_for([name], KOREAN)[0]) == name


def test_a_heart_is_one_entry_with_or_without_its_style_mark():
    assert entries_for(["❤️", "❤"], Tokenizer("en")) == ("❤",)
    assert entries_for(["❤️", "❤"], KOREAN) == ("❤/CHAR",)


def test_typed_words_find_their_uses_in_real_reviews(shared):
    from benchmarks.typed_words import oracle

    texts = pd.read_csv(shared / "apps/shopping-apps.csv")["review_content"].dropna()
    for listed in ("무신사", "깔끔하다", "대박", "고객센터"):
        word, sure, _ = oracle(listed)
        holding = [text for text in texts if sure.search(text)][:60]
        tokens = KOREAN.tokenize(holding)
        found = set(tokens.words.text[find_words([word], tokens, KOREAN)[0]])
        assert len(found) >= 0.95 * len(holding) > 0


@pytest.mark.parametrize(
    ("entry", "written"),
    [
        ("예쁘/VA 어요/EF", "예뻐요"),
        ("아깝/VA 은/ETM", "아까운"),
        ("좁/VA 은/ETM", "좁은"),
        ("힘들/VA ㄴ/ETM", "힘든"),
        ("나오/VV 어서/EC", "나와서"),
        ("낫/VA 어요/EF", "나아요"),
        ("웃/VV 어요/EF", "웃어요"),
        ("듣/VV 었/EP", "들었다"),
        ("그렇/VA ㄴ/ETM", "그런"),
        ("빠르/VA 어요/EF", "빨라요"),
        ("만족/NNG 스럽/XSA 어요/EF", "만족스러워요"),
        ("좋/VA 지/EC 않/VX", "좋지 않다"),
        ("좋/VA 어/EC 지/VX", "좋아지다"),
        ("ㄴ/ETM 영화/NNG", "-ㄴ 영화"),
        ("재/XPN 구매/NNG", "재구매"),
        ("10/SN 점/NNB", "10점"),
        ("😡/CHAR", "😡"),
        ("좋/ZZZ 다/EF", "좋다"),
    ],
)
def test_entries_are_written_in_correct_korean(entry, written):
    assert written_form(entry) == written


def test_showing_single_words_does_not_load_kiwi():
    code = (
        "import sys; from kosac_core.tokens.display import written_forms;"
        "written_forms(['\\uc88b/VA', 'a/SL \\uac00/JKS', 'good']); sys.exit('kiwipiepy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
