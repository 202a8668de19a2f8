"""Surveys and crawls: which column is the answer, which end of a scale is good, dates, and DataFrames."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import Corpus, KosacError, read_corpus
from kosac_core.labels import typed_label
from kosac_core.reading import Upload, clean_texts, date_orders, guess_layout, parse_dates, read_ratings, read_table
from kosac_core.text import normalise, original_positions

ANSWERS = ["다시는 안 갑니다", "좀 불친절했어요", "그냥 그랬어요", "깨끗하고 좋았어요", "정말 최고였습니다!"]
ENGLISH = ["I will not go again.", "It was a bit rude.", "It was okay.", "It was clean and nice.", "This is the best!"]


def survey(columns):
    return Upload("survey.csv", pd.DataFrame(columns).to_csv(index=False).encode())


def text_column(columns, **options):
    layout = guess_layout(read_table(survey(columns)), labelled=False, **options)
    return None if layout.questions else layout.text_column


@pytest.mark.parametrize(
    ("question", "answer"), [("문항", "답변"), ("question", "response"), ("질문 내용", "응답 내용"), ("Q", "A")]
)
def test_the_answer_is_scored_and_not_the_repeated_question(question, answer):
    assert text_column({question: "서비스를 이용하면서 어떤 점이 좋았나요?", answer: ANSWERS}) == answer


def test_beside_a_review_an_answer_is_the_sellers():
    assert text_column({"리뷰": ANSWERS, "답변": [f"네, {n}일에 확인했습니다." for n in range(5)]}) == "리뷰"


@pytest.mark.parametrize(
    "names", [("review", "translated"), ("리뷰", "기타 의견"), ("text_ko", "text_en"), ("답변1", "답변2")]
)
def test_two_columns_of_free_text_are_asked_about_unless_the_language_decides(names):
    columns = dict(zip(names, [ANSWERS, ENGLISH], strict=True))
    assert [text_column(columns, language=language) for language in (None, "ko", "en")] == [None, *names]


@pytest.mark.parametrize("stamp", ["2024. 3. 5 오후 2:22:33", "2024/03/05 2:22:33 오후 GMT+9", None])
@pytest.mark.parametrize("ratings", ["1|2|3|4|5", "매우 불만족|불만족|보통|만족|매우 만족"])
@pytest.mark.parametrize(
    "questions",
    [
        ("서비스에 얼마나 만족하십니까?", "그 이유를 적어주세요"),
        ("1. 이용 시간에 대해 전반적으로 만족하시나요?", "2. 개선할 점이 있다면 자유롭게 작성해 주세요."),
        ("How satisfied were you with your visit?", "Why did you give that score?"),
    ],
)
def test_a_header_of_questions(stamp, ratings, questions):
    columns = dict(zip(questions, [ratings.split("|"), ANSWERS], strict=True))
    corpus = read_corpus(survey({"타임스탬프": stamp, **columns} if stamp else columns))
    assert (corpus.label_column, corpus.text_column) == questions
    assert (corpus.labels.tolist(), len(corpus.left_out)) == (["NEG", "NEG", "POS", "POS"], 1)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("만족도(1=매우만족 5=매우불만족)", "5|4|3|2|1"),
        ("만족도(1=매우불만족, 5=매우만족)", "1|2|3|4|5"),
        ("Q3. 만족도 [매우 만족=1 ~ 매우 불만족=5]", "5|4|3|2|1"),
        ("만족도 (1점: 매우 좋음 / 5점: 매우 나쁨)", "5|4|3|2|1"),
        ("만족도 (①매우만족 ⑤매우불만족)", "5|4|3|2|1"),
        ("만족도(1=매우 그렇다 5=전혀 그렇지 않다)", "5|4|3|2|1"),
        ("Rating (1 = best, 7 = worst)", "7|6|4|2|1"),
        ("만족도", "5 (매우 불만족)|4|3|2|1 (매우 만족)"),
        ("만족도", "⑤ 매우 불만족|④ 불만족|③ 보통|② 만족|① 매우 만족"),
        ("만족도", "매우 불만족(1점)|불만족(2점)|보통(3점)|만족(4점)|매우 만족(5점)"),
        ("만족도", "①|②|③|④|⑤"),
        ("만족/불만족", "1|2|3|4|5"),
        ("직원이 친절하다", "전혀 그렇지 않다|그렇지 않다|보통이다|그렇다|매우 그렇다"),
        ("q1", "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree"),
        ("별점", "|".join(f"별표 5개 만점에 {n}개를 받았습니다." for n in range(1, 6))),
        ("aria", "|".join(f"Rated {n} stars out of five stars" for n in range(1, 6))),
        ("style", "|".join(f"width: {n}%;" for n in range(20, 101, 20))),
    ],
)
def test_scales_from_worst_to_best(column, values):
    upload = survey({"의견": ANSWERS, column: values.split("|")})
    assert read_corpus(upload).labels.tolist() == ["NEG", "NEG", "POS", "POS"]
    assert read_corpus(upload, neutral=True).labels[2] == "NEU"
    ratings = read_ratings(read_table(upload), "의견")
    assert ratings.name == column and (ratings.diff()[1:] > 0).all() and ratings.max() == ratings.attrs["top"]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("불만족도", "5|4|3|2|1"),
        ("만족도(낮을수록 좋음)", "5|4|3|2|1"),
        ("만족도(1=매우만족)", "5|4|3|2|1"),
        ("만족도(1=높음 5=낮음)", "5|4|3|2|1"),
        ("dissatisfaction", "5|4|3|2|1"),
        ("얼마나 불편하셨습니까?", "5|4|3|2|1"),
        ("이용이 불편했다", "매우 그렇다|그렇다|보통이다|그렇지 않다|전혀 그렇지 않다"),
    ],
)
def test_a_scale_of_something_bad_is_asked_about(column, values):
    upload = survey({"의견": ANSWERS, column: values.split("|")})
    with pytest.raises(KosacError, match="high rating may mean negative"):
        read_corpus(upload)
    assert [guess_layout(read_table(upload)).mapping[value] for value in values.split("|")[::4]] == ["NEG", "POS"]


@pytest.mark.parametrize(
    ("column", "codes"), [("label(0=긍정, 1=부정)", [1, 0]), ("감성 (1 긍정 2 중립 3 부정)", [3, 1])]
)
def test_codes_that_the_header_explains(column, codes):
    assert read_corpus(survey({"의견": ANSWERS[::4], column: codes})).labels.tolist() == ["NEG", "POS"]


def test_labels_are_no_ratings():
    assert read_ratings(read_table(survey({"의견": ANSWERS, "label": [0, 0, 1, 1, 1]})), "의견") is None


@pytest.mark.parametrize(
    ("typed", "label"), [("neg", "NEG"), (" 부정 ", "NEG"), ("Neutral", "NEU"), ("매우 긍정", "매우 긍정")]
)
def test_typed_labels(typed, label):
    assert typed_label(typed) == label
    assert read_corpus(survey({"의견": ANSWERS[::4], "label": [0, 1]}), labels={"0": typed}).labels[0] == label


@pytest.mark.parametrize(
    ("crawled", "text"),
    [
        ("불\u200b만\u2060족\ufeff", "불만족"),
        ("It&#39;s &quot;ok&quot; &amp;amp; cheap&nbsp;too", 'It\'s "ok" & cheap too'),
        ('좋아요<br>또<BR/>살게요&lt;br /&gt;<b class="x">굿</b>', "좋아요\n또\n살게요\n굿"),
        ("<괴물>보다 <I am Sam>이 낫다 >_< R&D; <3 👨\u200d👩", "<괴물>보다 <I am Sam>이 낫다 >_< R&D; <3 👨\u200d👩"),
    ],
)
def test_what_a_crawl_leaves_in_a_text(crawled, text):
    assert normalise(crawled) == clean_texts(pd.Series([crawled]))[0] == text


@given(
    st.lists(st.sampled_from(["좋", "Z", "\u200b", "&#39;", "<br>", "</b>", "&", "\u1112\u1161", "Ａ"])).map("".join)
)
def test_positions_lead_back_to_the_text_as_typed(text):
    positions, clean = original_positions(text), normalise(text)
    assert len(positions) == len(clean) + 1
    assert [positions[at] for at, letter in enumerate(clean) if letter in "좋Z"] == [
        at for at, letter in enumerate(text) if letter in "좋Z"
    ]


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("2025-07|2025년 8월|2025.9.", "2025-07-01 2025-08-01 2025-09-01"),
        ("202507|202512", "2025-07-01 2025-12-01"),
        ("240305|241231", "2024-03-05 2024-12-31"),
        ("24년 3월 5일|2024년 3월 6일 오후 3시 10분|2024. 3. 7. (목)", "2024-03-05 2024-03-06 2024-03-07"),
        ("20240305142233|20240306|2024-03-07T14:22:33.120+09:00", "2024-03-05 2024-03-06 2024-03-07"),
        ("2024/03/05 2:22:33 오후 GMT+9|2024. 3. 6 오후 2:22:33", "2024-03-05 2024-03-06"),
        ("07/20/2025|03/04/2025 2:22 PM", "2025-07-20 2025-03-04"),
        ("20/07/2025|03/04/2025", "2025-07-20 2025-04-03"),
        (
            "Mar 5, 2024|6th March 2024|Thu Mar 07 14:22:33 +0000 2024|8-Mar-24",
            "2024-03-05 2024-03-06 2024-03-07 2024-03-08",
        ),
        ("45356|45357.5", "2024-03-05 2024-03-06"),
        ("99.12.31|00.01.01", "1999-12-31 2000-01-01"),
        ("|".join(f"25/07/{day}" for day in range(13, 21)), " ".join(f"2025-07-{day}" for day in range(13, 21))),
        ("|".join(f"{day}.03.24" for day in range(13, 21)), " ".join(f"2024-03-{day}" for day in range(13, 21))),
    ],
)
def test_dates(written, days):
    cells = pd.Series([*written.split("|"), ""], name="작성일")
    assert parse_dates(cells).dt.strftime("%Y-%m-%d").fillna("").tolist() == [*days.split(), ""]


def test_an_ambiguous_order_is_asked_about():
    cells = pd.Series(["05.03.24", "06.03.24"], name="date")
    assert set(date_orders(cells)) == {"YMD", "MDY", "DMY"}
    with pytest.raises(KosacError, match="dates in date can be read in several orders"):
        parse_dates(cells)
    assert parse_dates(cells, "dmy")[0] == pd.Timestamp("2024-03-05")


@pytest.mark.parametrize(
    "written", ["4.5|3.5", "129000|35000", "2023|2024", "010-1234-5678", "좋아요|3일 전", "8.1.2", ""]
)
def test_other_columns_are_no_dates(written):
    assert date_orders(pd.Series(written.split("|"))) == []


def test_a_dataframe_is_read_as_its_file_is():
    frame = pd.DataFrame(
        {"id": range(6), "리뷰": [*ANSWERS, None], "평점": [1, 2, 3, None, 5, 5]}, index=list("fedcba")
    )
    corpus, saved = read_corpus(frame), read_corpus(survey(frame))
    assert (corpus.texts.tolist(), corpus.labels.tolist()) == (saved.texts.tolist(), ["NEG", "NEG", "POS"])
    assert corpus.left_out.equals(saved.left_out)


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["부정", "긍정"], [1.0, 5.0], ["neg", "Positive"]])
def test_labels_in_a_list_are_read_as_a_files_are(labels):
    assert Corpus.from_texts(ANSWERS[::4], labels).labels.tolist() == ["NEG", "POS"]


def test_lists_of_texts_and_labels_are_accounted_for():
    corpus = Corpus.from_texts(ANSWERS, [1, None, 3, 4, 5])
    assert (corpus.texts.tolist(), corpus.left_out["row"].tolist()) == ([ANSWERS[0], *ANSWERS[3:]], [2, 3])
    with pytest.raises(KosacError, match="Texts: 5. Labels: 2"):
        Corpus.from_texts(ANSWERS, [1, 0])
