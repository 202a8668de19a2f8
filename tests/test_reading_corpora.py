"""Cells to a corpus: columns, labels, rows left out, several files and streaming."""

import gzip
import random
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import limits
from kosac_core.corpus import Corpus
from kosac_core.labels import mapping
from kosac_core.messages import KosacError
from kosac_core.reading import (
    Table,
    Upload,
    corpora,
    delimited,
    files,
    guess_layout,
    make_corpus,
    read_corpus,
    read_table,
    read_tables,
    records,
    stream_corpus,
)
from kosac_core.text import normalise
from kosac_ui.services.advice import advice

SUBJECTS = ["배송이", "품질이", "색이", "향이", "포장이", "가격이", "맛이", "크기가"]
VERDICTS = ["좋아요", "별로예요", "마음에 듭니다", "최악임", "그저 그렇네요", "굿", "아쉽다 ㅠㅠ", "최고!"]
KINDS = {
    "review": lambda r, n: f"{r.choice(SUBJECTS)} {r.choice(['', '너무 ', '좀 ', '진짜 '])}{r.choice(VERDICTS)}",
    "english": lambda r, n: f"{r.choice(['It is', 'This was', 'Not'])} {r.choice(['great', 'bad', 'fine'])} x{n}",
    "product": lambda r, n: f"[단독 특가] 프리미엄 수분 진정 시카 크림 대용량 기획 세트 {50 + n}ml 1+1 리필 증정",
    "film": lambda r, n: r.choice(
        ["반지의 제왕: 왕의 귀환 확장판", "지금 만나러 갑니다", "나는 내일, 어제의 너와 만난다"]
    ),
    "reply": lambda r, n: f"안녕하세요 고객{n}님, 소중한 후기 감사합니다. 앞으로도 더 좋은 상품으로 보답하겠습니다.",
    "plot": lambda r, n: f"평범한 회사원이 어느 날 갑자기 {n % 4}번째 세계로 떨어지며 벌어지는 이야기를 그린다.",
    "url": lambda r, n: f"https://shop.example/products/{r.getrandbits(90)}?ref=review",
    "uuid": lambda r, n: f"gp:AOqp{r.getrandbits(200):x}",
    "user": lambda r, n: f"user{n}****",
    "date": lambda r, n: f"2024년 {n % 12 + 1}월 {n % 28 + 1}일 오후 3:10",
    "index": lambda r, n: str(n + 1),
    "likes": lambda r, n: str(r.choice([0] * 12 + [1, 1, 1, 2, 2, 3, 5])),
    "price": lambda r, n: str(r.randrange(10, 90) * 100),
    "stars": lambda r, n: str(r.choice([1, 2, 3, 4, 5, 5, 5])),
    "ten": lambda r, n: str(r.randint(1, 10)),
    "binary": lambda r, n: str(r.randint(0, 1)),
    "flag": lambda r, n: r.choice(["True", "False"]),
    "polar": lambda r, n: r.choice(["긍정", "부정"]),
    "emotion": lambda r, n: r.choice(["행복", "슬픔", "분노"]),
    "shop": lambda r, n: r.choice(["coupang", "naver"]),
    "share": lambda r, n: f"{r.random():.4f}",
    "empty": lambda r, n: "",
}


def invented(spec, *, header=True):
    """A CSV from `name=kind` pairs."""
    r = random.Random(0)
    kinds = dict(part.split("=") for part in spec.split(", "))
    frame = pd.DataFrame({name: [KINDS[kind](r, n) for n in range(80)] for name, kind in kinds.items()})
    return Upload("a.csv", frame.to_csv(index=False, header=header).encode())


def labelled(values, column="label"):
    return Table(pd.DataFrame({"text": "정말 좋아요", column: values.split("|")}, dtype="str"))


@pytest.mark.parametrize(
    ("spec", "text", "label"),
    [
        (
            "번호=index, 상품명=product, 리뷰 내용=review, 판매자 답글=reply, 도움돼요=likes, 별점=stars",
            "리뷰 내용",
            "별점",
        ),
        ("reviewId=uuid, content=review, score=stars, thumbsUpCount=likes, replyContent=reply", "content", "score"),
        ("review_url=url, review_title=film, review_body=review, review_rating=stars", "review_body", "review_rating"),
        ("영화=film, 줄거리=plot, 한줄평=review, 공감=likes, 네티즌 평점=ten", "한줄평", "네티즌 평점"),
        ("작성자=user, 댓글=review, 좋아요=likes, 감정=emotion, 작성일=date", "댓글", "감정"),
        ("내용=review, 답변 내용=reply, 라벨=empty, 평점=stars", "내용", "평점"),
        ("내용=product, 고객의 소리=review, 긍/부정=binary", "고객의 소리", "긍/부정"),
        ("구매자평점=stars, 리뷰상세내용=review, 리뷰도움수=likes, 베스트리뷰=flag", "리뷰상세내용", "구매자평점"),
        ("상품=product, 리뷰=review, 맛 평점=stars, 배송 평점=stars, 총 평점=stars", "리뷰", "총 평점"),
        ("reviewText=english, summary=english, overall=stars, verified=flag, vote=likes", "reviewText", "overall"),
        ("text=english, airline_sentiment=polar, airline_sentiment_confidence=share", "text", "airline_sentiment"),
        ("review=review, sentiment_score=share, predicted_label=polar, label=binary", "review", "label"),
        ("review=english, voted_up=flag, votes_up=likes, steam_purchase=flag", "review", "voted_up"),
        ("A=product, B=url, C=review, D=reply, E=likes, F=polar", "C", "F"),
        ("매장=shop, 방문일=date, 한마디=review, 몇 개=stars, 기타=likes", "한마디", "몇 개"),
        ("Hotel_Name=film, Review=english, Average_Score=ten, Reviewer_Score=ten", "Review", "Reviewer_Score"),
        ("작성자=user, 작성자 리뷰=review, 별 개수=stars, 댓글 개수=likes", "작성자 리뷰", "별 개수"),
        ("리뷰=review, 평점=stars, 감정=polar", "리뷰", "감정"),
        ("id=index, 리뷰=review, 추천=polar", "리뷰", "추천"),
        ("후기=review, 결과=binary", "후기", "결과"),
        ("id=index, 문장=review, 카테고리=shop, 판정=polar", "문장", "판정"),
        ("리뷰=review, 리뷰 수=likes, 평균 평점=ten, 내 평점=stars", "리뷰", "내 평점"),
    ],
)
def test_columns_are_found(spec, text, label):
    corpus = read_corpus(invented(spec))
    assert (corpus.text_column, corpus.label_column) == (text, label)


@pytest.mark.parametrize("seed", range(8))
def test_columns_are_found_by_content_alone(seed):
    kinds = ["review", "stars", "product", "reply", "plot", "film", "url", "uuid", "date", "index", "likes", "price"]
    random.Random(seed).shuffle(kinds)
    corpus = read_corpus(invented(", ".join(f"{kind}={kind}" for kind in kinds), header=False))
    assert (kinds[int(corpus.text_column) - 1], kinds[int(corpus.label_column) - 1]) == ("review", "stars")
    assert len(corpus) + len(corpus.left_out) == 80


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("장점=review, 단점=review, 평점=stars", "text column: [장단]점, [장단]점"),
        ("리뷰=review, 맛 평점=stars, 배송 평점=stars", "label column: 맛 평점, 배송 평점"),
        ("리뷰=review, 쇼핑몰=shop", "label column: 쇼핑몰"),
        ("리뷰=review, 재구매=flag, 날짜=date, 상품명=product", "label column: 재구매"),
        ("text=review, is_negative=binary", "may mean negative"),
        ("id=index, 리뷰=review, 좋아요 수=likes, sentiment=empty", "no column of labels"),
        ("리뷰=review, 기타=likes", "no column of labels"),
        ("id=index, review=empty, label=binary", "text column"),
        ("리뷰=empty, 매장=shop, 평점=stars", "text column"),
        ("id=index, label=binary", "text column"),
    ],
)
def test_doubts_are_asked_about(spec, message):
    with pytest.raises(KosacError, match=message):
        read_corpus(invented(spec))


def test_columns_are_named_leniently():
    upload = invented("장점=review, Bad Points=review, 평점=stars")
    assert read_corpus(upload, text_column=" badpoints", label_column="3").text_column == "Bad Points"
    assert guess_layout(read_table(upload), text_column="1", labelled=False).label_column is None
    with pytest.raises(KosacError, match="no column 단점.*장점, Bad Points, 평점"):
        read_corpus(upload, text_column="단점")


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("label", "1|0|1.0|１|1.000E+00|NaN|", "POS NEG POS POS POS - -"),
        ("label", "1|0|" * 5 + "5", "POS NEG " * 5 + "-"),
        ("label", "-1|1", "NEG POS"),
        ("label", "-1|0|+1", "NEG NEU POS"),
        ("label", "긍정|부정|중립|매우 긍정|긍정(1)", "POS NEG NEU POS POS"),
        ("label", "pos| Positive|NEGATIVE|mixed", "POS POS NEG mixed"),
        ("label", "TRUE|FALSE", "POS NEG"),
        ("label", "만족|보통|불만족", "POS NEU NEG"),
        ("감정", "행복|슬픔|분노|만족|Joy|joy ", "행복 슬픔 분노 만족 Joy Joy"),
        ("label", "0|1|2", "0 1 2"),
        ("score", "0|1|2", "0 1 2"),
        ("label", "0|1|2|3|4|5", "0 1 2 3 4 5"),
        ("emotion", "1|2|3|4|5", "1 2 3 4 5"),
        ("label", "__label__1|__label__3|__label__5", "1 3 5"),
        ("label", "1|2|4|5", "NEG NEG POS POS"),
        ("평점", "1|2|2.5|3|3.5|4|4,5|5|평점", "NEG NEG - - - POS POS POS -"),
        ("평점", "1점|3점|5 점|별점 4|5점 만점에 2점", "NEG - POS POS NEG"),
        ("평점", "★☆☆☆☆|★★★☆☆|★★★★☆|⭐️⭐️⭐️⭐️⭐️", "NEG - POS POS"),
        ("rating", "1.0 out of 5 stars|4/5|4/10", "NEG POS NEG"),
        ("score", "1|4|5|8|9|10.0", "NEG NEG - - POS POS"),
        ("점수", "20점|40점|60점|80점|100점", "NEG NEG - POS POS"),
        ("score", "-2|-1|0|1|2", "NEG NEG - POS POS"),
        ("평점", "1|5|" * 20 + "99|-1", "NEG POS " * 20 + "- -"),
    ],
)
def test_labels(column, values, expected):
    layout = guess_layout(labelled(values, column))
    assert [layout.mapping[value] or "-" for value in values.split("|")] == expected.split()
    assert not layout.questions


def test_the_scale_and_the_middle_can_be_set():
    table = labelled("1|3|4|7", "rating")
    assert "out of 10" in str(guess_layout(table).questions[0])
    layout = guess_layout(table, scale=7, neutral=True)
    assert (list(layout.mapping.values()), layout.questions, layout.is_rating) == (
        ["NEG", "NEU", "NEU", "POS"],
        [],
        True,
    )


def test_own_labels_overrule_the_guess():
    upload = Upload("a.csv", "text,label\n좋다,2.0\n싫다,0\n글쎄,1\n".encode())
    assert read_corpus(upload, labels={"2": "POS", "0": "neg", "1": None}).labels.tolist() == ["POS", "NEG"]
    with pytest.raises(KosacError, match="no value 7"):
        read_corpus(upload, labels={"7": "POS"})


def test_every_unused_row_has_a_reason(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_CHARS", 20)
    rows = [
        f" {unicodedata.normalize('NFD', '좋다')} ＯＫ,5",
        " \u200b,1",
        "보통,3",
        "없음,",
        "text,rating",
        "ㅋ" * 21 + ",1",
    ]
    rows += ["None,1", "123,2", "NA,4", "몰라,모름", *["굿,5"] * 5]
    corpus = read_corpus(Upload("a.csv", "\n".join(["text,rating", *rows]).encode()))
    assert corpus.texts.tolist()[:4] == ["좋다 OK", "None", "123", "NA"]
    assert dict(zip(corpus.left_out["row"], corpus.left_out["reason"], strict=True)) == {
        2: corpora.NO_TEXT,
        3: mapping.MIDDLE,
        4: mapping.NO_LABEL,
        5: mapping.HEADER,
        6: corpora.TOO_LONG,
        10: mapping.UNUSED,
    }


@given(st.lists(st.text() | st.text("각←\u0338≮\u2001 \x85“♥"), max_size=5))
def test_texts_are_normalised_and_stripped(texts):
    table = Table(pd.DataFrame({"text": ["좋다", *texts], "label": "1"}, dtype="str"))
    expected = [clean for text in texts if (clean := normalise(text).strip())]
    assert make_corpus(table, guess_layout(table)).texts.tolist() == ["좋다", *expected]


def test_too_many_labels():
    table = labelled("|".join(f"class {number}" for number in range(limits.LABELS + 1)))
    with pytest.raises(KosacError, match="31 different labels"):
        make_corpus(table, guess_layout(table))


def test_advice():
    texts = [f"리뷰 {number}" for number in range(600)]
    assert advice(Corpus.from_texts(texts, ["POS", "NEG"] * 300)) == []
    assert "at least two labels" in str(advice(Corpus.from_texts(texts, ["POS"] * 600))[0])
    small = " ".join(map(str, advice(Corpus.from_texts("aabcdefghi", ["NEG"] + ["POS"] * 9))))
    assert all(part in small for part in ["only 10 texts", "90%", "earlier text: 1", "more than one label: 1"])


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["긍정리뷰.txt", "reviews_neg.txt"], ["POS", "POS", "NEG"]),
        (["rt-polarity.pos", "rt-polarity.neg"], ["POS", "POS", "NEG"]),
        (["행복.txt", unicodedata.normalize("NFD", "슬픔.txt")], ["행복", "행복", "슬픔"]),
        (["맛집.txt", "숙소.txt"], ["맛집", "맛집", "숙소"]),
        (["5점.txt", "1점.txt"], ["POS", "POS", "NEG"]),
    ],
)
def test_one_file_for_each_label(names, labels):
    uploads = [
        Upload(names[0], "좋아요\n싸고, 예뻐요\n".encode()),
        Upload(names[1], "리뷰\n별로예요\n".encode("cp949")),
    ]
    corpus = read_corpus(uploads)
    assert (corpus.texts.tolist(), corpus.labels.tolist()) == (["좋아요", "싸고, 예뻐요", "별로예요"], labels)


def test_labelled_files_are_joined_by_role():
    first, second = Upload("a.csv", "리뷰,평점\n좋아요,5\n".encode()), Upload("b.csv", "stars,text\n1,별로\n".encode())
    assert read_tables([first, second]).frame.to_dict("list") == {"리뷰": ["좋아요", "별로"], "평점": ["5", "1"]}
    with pytest.raises(KosacError, match="c.txt has none"):
        read_tables([first, Upload("c.txt", "별로예요".encode())])


def test_files_on_different_scales_are_not_mixed_in_silence():
    five = Upload("a.csv", "리뷰,평점\n좋아요,5\n괜찮아요,4\n별로,1\n".encode())
    ten = Upload("b.csv", "리뷰,평점\n좋아요,10\n별로,4\n".encode())
    with pytest.raises(KosacError, match="scale"):
        read_corpus([five, ten])
    assert read_corpus([five, ten], scale=10).label_counts == {"NEG": 3, "POS": 1}


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "utf-16.csv", "cp949.csv", "a.jsonl", "a.parquet"])
def test_streamed_pieces_equal_the_whole(tmp_path, monkeypatch, name):
    stars = sorted([*range(1, 11)] * 40)
    frame = pd.DataFrame({"text": [f"리뷰 {n},\n둘째 줄" * (n % 50 > 0) for n in range(400)], "rating": stars})
    data = frame.to_csv(index=False).encode(name[:-4] if name[0] != "a" else "utf-8")
    data = {
        "a.csv.gz": gzip.compress(data),
        "a.jsonl": frame.to_json(orient="records", lines=True).encode(),
        "a.parquet": frame.to_parquet(),
    }.get(name, data)
    (tmp_path / name).write_bytes(data)
    whole = read_corpus(tmp_path / name)
    monkeypatch.setattr(delimited, "PIECE_CHARS", 500)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 10)
    monkeypatch.setattr(delimited, "ROW_CHARS", 100)
    for module in records, files:
        monkeypatch.setattr(module, "PIECE_ROWS", 40)
    monkeypatch.setattr(files, "SAMPLE_BYTES", 1001)
    monkeypatch.setattr(limits, "ROWS", 100)
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    pieces = list(stream_corpus(tmp_path / name))
    assert len(pieces) > 3 and all(map(len, pieces))
    for part in "texts", "labels", "left_out":
        assert pd.concat([getattr(piece, part) for piece in pieces], ignore_index=True).equals(getattr(whole, part))


@pytest.mark.parametrize(
    ("name", "text", "label", "rows", "left_out", "labels"),
    [
        ("uploads/movies-cp949.csv", "document", "label", 161, 0, "NEG POS"),
        ("uploads/clothes-cp949-multiline.csv", "document", "label", 2800, 0, "NEG POS"),
        ("uploads/park-stars.csv", "content", "rating", 500, 43, "NEG POS"),
        ("uploads/park-stars.json", "content", "rating", 1237, 71, "NEG POS"),
        ("uploads/cosmetics-bom.csv", "review_content", "sentiment", 2000, 0, "NEG NEU POS"),
        ("uploads/shopping-headerless.txt", "2", "1", 300, 0, "NEG POS"),
        ("uploads/movies-empty-label-column.csv", "review", "score", 10_000, 3447, "NEG POS"),
        ("nsmc/ratings_test.txt", "document", "label", 50_000, 3, "NEG POS"),
        ("nsmc/rated.parquet", "review", "stars", 100_000, 41_534, "NEG POS"),
        ("sst2/train.tsv", "1", "2", 6920, 0, "NEG POS"),
        ("sst5/sst_train.txt", "2", "1", 8544, 0, "1 2 3 4 5"),
        ("sentineg/dev.tsv", "Text", "Label", 400, 0, "NEG POS"),
        ("shopping/naver_shopping.csv", "review", "label", 2500, 0, "NEG POS"),
    ],
)
def test_public_files_load_with_no_options(shared, name, text, label, rows, left_out, labels):
    corpus = read_corpus(shared / name)
    assert (corpus.text_column, corpus.label_column, list(corpus.label_counts)) == (text, label, labels.split())
    assert (len(corpus), len(corpus.left_out)) == (rows - left_out, left_out)
    assert corpus.language == ("en" if name.startswith("sst") else "ko")
