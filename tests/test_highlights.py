"""What Analyze makes of an analysis: its words, their entries, the sum on screen, and pasted lines."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from kosac_core import SentimentAnalyzer, load_lexicon
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import KosacError
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.highlights import lit_parts, lit_rows
from kosac_ui.panels.analysis import EXAMPLES
from kosac_ui.services.highlights import evidence_shares, toward_verdict, word_scores
from kosac_ui.services.lessons.material import word_list
from kosac_ui.services.lines import MOST_LINES, score_lines, split_lines

ENGLISH = load_lexicon("english")


def lit(lexicon, text):
    analysis = SentimentAnalyzer(lexicon).analyze(text)
    return [part for part in lit_parts(lexicon, analysis, word_scores(analysis)) if "colour" in part]


def weighted(weights, language="ko", labels=("NEG", "POS")):
    table = np.array(list(weights.values()), dtype=float)
    counts = np.ones(table.shape, dtype=int)
    return Lexicon(pa.array(list(weights)), labels, counts, table, kind="fitted", tokenizer=Tokenizer(language))


def test_a_long_english_word_is_never_cut():
    text = "Uncharacteristically disappointing"
    assert [part["text"] for part in lit(ENGLISH, text)] == ["disappointing"]
    assert len(word_scores(SentimentAnalyzer(ENGLISH).analyze(text))) == 2
    by_characters = weighted({"disapp/CHAR": [1, 0], "so": [0, 0]}, "en")
    assert lit(by_characters, "so disappointing")[-1]["text"] == "disappointing"


def test_unspaced_korean_is_cut_between_words():
    text = "이렇게지루한영화는정말처음본다최악"
    words = word_scores(SentimentAnalyzer(word_list([("지루하다", -1), ("처음", 1)], "ko")).analyze(text))
    assert "".join(text[word.start : word.end] for word in words) == text
    assert any(text.startswith("처음", word.start) for word in words)


def test_a_click_opens_the_word_itself():
    lexicon = weighted({"들/XSN 연기/NNG": [0, 3], "연기/NNG": [0, 0.1], "연기/NNG 가/JKS": [0, 2], "가/JKS": [0, 1]})
    assert lit(lexicon, "배우들 연기가 좋다")[-1]["entry"] == "연기/NNG"


def test_only_the_flipped_word_gets_the_line():
    lexicon = weighted({"마감/NNG": [0, 0.2], "마감/NNG 이/JKS 좋/VA": [0, 1], "좋/VA": [0, 2], "않/VX": [0.1, 0]})
    assert [part["text"] for part in lit(lexicon, "마감이 좋지 않아요") if part["flipped"]] == ["좋"]


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_examples_show_what_their_names_say(language):
    lexicon = load_lexicon({"ko": "reviews", "en": "english"}[language])
    analysis = SentimentAnalyzer(lexicon).analyze(EXAMPLES[language]["Mixed feelings"])
    assert analysis.mixed
    rows = lit_rows(lexicon, analysis, word_scores(analysis), [clause.start for clause in analysis.clauses[1:]])
    assert " ".join("".join(part["text"] for part in row) for row in rows) == analysis.text
    assert any(part["flipped"] for part in lit(lexicon, EXAMPLES[language]["Negation"]))


def test_the_example_without_an_opinion_is_not_lit_like_one():
    parts = lit(load_lexicon("reviews"), EXAMPLES["ko"]["No opinion"])
    assert parts
    assert not any(part["sign"] for part in parts)


def test_a_neutral_verdict_is_a_sum_that_can_be_checked():
    weights = {"arrived": [0, 2, 0], "tuesday": [0, 1, 0.5], "nice": [0, 0, 1]}
    lexicon = replace(weighted(weights, "en", ("NEG", "NEU", "POS")), bias=np.array([0, 0.25, 0]))
    analysis = toward_verdict(SentimentAnalyzer(lexicon).analyze("Arrived Tuesday. Nice"), lexicon)
    assert (analysis.label, analysis.sides) == ("NEU", ("NEU", "POS"))
    assert [word.contribution for word in word_scores(analysis)] == pytest.approx([2, 0.5, -1])
    assert [clause.contribution for clause in analysis.clauses] == pytest.approx([2.5, -1])
    assert analysis.margin == pytest.approx(np.log(analysis.probabilities["NEU"] / analysis.probabilities["POS"]))
    fact = lit(lexicon, "Arrived")[0]
    assert fact["shade"] <= 0.25
    assert fact["sign"] is None


def test_many_entries_seen_once_do_not_add_up_to_a_certainty():
    words = [f"w{number}" for number in range(20)]
    counts = np.array([[0, 1]] * 20 + [[20, 0]])
    lexicon = Lexicon(pa.array([*words, "other"]), ("NEG", "POS"), counts, tokenizer=Tokenizer("en"))
    analysis = SentimentAnalyzer(lexicon).analyze(" ".join(words))
    assert analysis.probabilities["POS"] > 0.999
    assert evidence_shares(analysis)["POS"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("pasted", "lines"),
    [
        ("a\r\n\r\nb\r\n", ["a", "", "b"]),
        ('a\n"two\nlines, ""quoted"""\nb', ["a", 'two\nlines, "quoted"', "b"]),
        ('"Best" they said\nb', ['"Best" they said', "b"]),
        ('"never closed\nb', ['"never closed', "b"]),
    ],
)
def test_lines_are_read_as_excel_copies_cells(pasted, lines):
    assert split_lines(pasted) == lines


def test_each_line_is_scored_as_it_would_be_alone():
    lines = ["Lovely staff", "", "Great food but a terrible room", "Arrived on Tuesday", "정말 좋아요"]
    scored = score_lines(Scorer(ENGLISH), lines)
    assert scored.table["predicted"].fillna("").tolist() == [
        label or "" for label in SentimentAnalyzer(ENGLISH).predict(lines)
    ]
    assert scored.table["polarity_score"].isna().tolist() == [False, True, False, True, True]
    assert scored.groups.to_dict() == {0: "POS", 2: "mixed", 3: "", 4: ""}
    assert scored.in_other_language == 1
    with pytest.raises(KosacError, match="Score a file"):
        score_lines(Scorer(ENGLISH), ["good"] * (MOST_LINES + 1))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("no issues", "POS"),
        ("No complaints", "POS"),
        ("refund service", None),
        ("It doesn't work", "NEG"),
        ("❤️", "POS"),
    ],
)
def test_the_english_list_scores_opinions_and_not_things(text, label):
    assert SentimentAnalyzer(ENGLISH).analyze(text).label == label
