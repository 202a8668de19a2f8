"""Bytes to cells: formats, encodings, quoting, headers and limits."""

import csv
import datetime
import gzip
import io
import json
import re
import zipfile
from decimal import Decimal

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from kosac_core import limits
from kosac_core.formats.sheets import table_bytes
from kosac_core.messages import KosacError
from kosac_core.reading import Upload, delimited, read_bytes, read_corpus, read_table
from kosac_core.reading.files import guess_encoding

HEADER = ["리뷰", "평점"]
ROWS = [
    ["배송도 빠르고, 품질도 좋아요", "5"],
    ['이게 "정품"인가요; 실망', "1"],
    ["첫 줄\n\n둘째 줄, 끝", "4"],
    ["NA", "2"],
    ["00123", "5"],
    ["", "3"],
    ["쉼표로 끝나요, ", "1"],
]


def written(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def table_of(text, name="reviews.csv", **options):
    return read_table(Upload(name, text.encode()), **options)


def cells(table):
    return table.frame.to_numpy().tolist()


def workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return Upload("리뷰.xlsx", out.getvalue())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("separator", ",\t;|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_encodings_separators_and_line_ends(encoding, separator, end):
    text = written([HEADER, *ROWS], delimiter=separator).replace("\r\n", end)
    table = read_table(Upload("리뷰.csv", text.encode(encoding)))
    assert (list(table.frame), cells(table), table.name, table.notes) == (HEADER, ROWS, "리뷰", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("text", ["", "좋다", "굿,1", "ㅋ" * 50_000, "ㅋㅋㅋㅋ,1\nㅠㅠ,0", "★★★★☆,good", "똠방각하 뷁"])
def test_short_and_noisy_korean_decodes(text, encoding):
    data = text.encode(encoding)
    assert data.decode(guess_encoding(data)).lstrip("\ufeff") == text


def test_accents_in_utf_8_are_not_taken_for_hangul():
    assert cells(table_of("word,label\nRoë Fäbé Voçtôdô,1\n")) == [["Roë Fäbé Voçtôdô", "1"]]


@pytest.mark.parametrize("text", ["It’s", "It’s lovely… truly “first class”"])
def test_english_from_korean_excel_decodes(text):
    assert cells(read_table(Upload("a.csv", f"text,label\n{text},1\n".encode("cp949")))) == [[text, "1"]]


def test_english_from_western_excel_is_read_on_request():
    text = "It’s a lovely café – truly “first class”"
    upload = Upload("a.csv", f"text,label\n{text},1\n".encode("cp1252"))
    with pytest.raises(KosacError, match="Western.*--encoding.*cp1252"):
        read_table(upload)
    assert cells(read_table(upload, encoding="cp1252")) == [[text, "1"]]


@pytest.mark.parametrize(
    ("encoding", "text", "damage"),
    [
        ("cp949", "배송이 빨라요", lambda data: data.replace("요,1\n9".encode("cp949"), b"\xbf,1\n9")),
        ("utf-8", "배송이 빨라요", lambda data: data.replace(b"\x94,1\n9", b",1\n9")),
        ("cp949", "It’s fine.", lambda data: data.replace(b",1\n9", b"\xa1,1\n9")),
        ("utf-8", "It’s fine", lambda data: data.replace(b",1\n9", b"\xe9,1\n9")),
    ],
)
def test_one_damaged_byte_is_refused_with_the_way_out(encoding, text, damage):
    upload = Upload(
        "a.csv", damage("".join(["id,text,label\n", *(f"{n},{text},1\n" for n in range(20))]).encode(encoding))
    )
    with pytest.raises(KosacError, match="cut a character in half.*--encoding"):
        read_table(upload)
    table = read_table(upload, encoding=encoding)
    assert (table.frame["text"] == text).sum() == 19
    assert (set(table.frame["label"]), [note.values["count"] for note in table.notes]) == ({"1"}, [1])


def test_a_chosen_encoding():
    data = written([HEADER, ["똠방각하 좋아요", "5"]]).encode("cp949")
    assert cells(read_table(Upload("a.csv", data), encoding="EUC-KR")) == [["똠방각하 좋아요", "5"]]
    assert cells(read_table(Upload("a.txt", "良い".encode("shift_jis")), encoding="shift_jis")) == [["良い"]]
    for encoding, cause in {"utf-8": "not text in utf-8", "klingon": "no encoding", "hex": "no encoding"}.items():
        with pytest.raises(KosacError, match=cause):
            read_table(Upload("a.csv", data), encoding=encoding)


@given(st.lists(st.text('가나a ,;"\n\t1', max_size=12), min_size=1, max_size=8), st.sampled_from(",\t;"), st.booleans())
def test_whatever_a_csv_writer_writes_comes_back(texts, separator, quote_all):
    rows = [[str(number), text, "pos"] for number, text in enumerate(texts)]
    text = written([["id", "text", "label"], *rows], delimiter=separator, quoting=int(quote_all))
    assert cells(table_of(text)) == rows


@given(st.lists(st.text('가a ,"\n\r\ufeff\0', max_size=12), min_size=5, max_size=20), st.integers(1, 40))
def test_a_row_may_straddle_the_pieces_in_which_a_file_is_read(texts, piece):
    rows = [[str(number), text, "pos"] for number, text in enumerate(["좋다"] * 30 + texts)]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"HEAD_ROWS": 3, "PIECE_CHARS": piece, "ROW_CHARS": 50}.items():
            patch.setattr(delimited, name, value)
        table = table_of(written([["id", "text", "label"], *rows]))
    assert (cells(table), table.notes) == (rows, [])


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("label_first", [False, True])
@pytest.mark.parametrize(
    "texts",
    [
        ['"최고의 영화', "그저 그래요", "별로예요"],
        ['"최고의 영화', "그저 그래요", '화면이 27"'],
        ['"최고의 영화', '화면이 27"', "별로예요"],
        ['"최고"라는 말뿐', '그는 "별로"래요', '"'],
    ],
)
def test_a_stray_quote_swallows_nothing(texts, label_first, separator):
    rows = [["text", "label"], ["좋아요", "1"], *([text, "0"] for text in texts), ["재밌어요", "1"]]
    rows = [row[::-1] for row in rows] if label_first else rows
    assert cells(table_of("\n".join(map(separator.join, rows)))) == rows[1:]


def test_a_space_after_each_separator():
    assert cells(table_of('label, text\n1, "good, very\nmuch"\n0, "bad"\n')) == [
        ["1", "good, very\nmuch"],
        ["0", "bad"],
    ]


def test_unquoted_commas_go_back_into_the_text():
    table = table_of("id,text,label\n1,좋고, 싸고, 빠르다,1\n2,느리고, 비싸다,0\n3,별로,0\n4,라벨 없음\n")
    assert table.frame["text"].tolist() == ["좋고, 싸고, 빠르다", "느리고, 비싸다", "별로", "라벨 없음"]
    assert [note.values["count"] for note in table.notes] == [1, 2]


@pytest.mark.parametrize(
    "lines",
    [
        ["좋아요", "배송이 빠르고, 싸요", "별로"],
        ["싸고, 좋아요", "느리고, 비싸요", "예쁘고, 튼튼해요"],
        ["싸고,좋아요", "느리고,비싸요", "예쁘고,튼튼해요"],
        ["가격이 10,000원이라 좋아요", "5,000원이면 싸네요"],
        ['"인생 영화', "그냥 그래요", '최고예요"'],
        ["[무료배송] 좋아요", "리뷰 보고 샀어요", "별로;;"],
        ["Great", "Not worth it, really", "I liked this one"],
        ["좋은 내용"],
        ['"인생 영화"', '"""최고"""', "그냥 그래요"],
        ["이게 맞나요?", "좋아요", "별로"],
        ["재밌어요", "연기, 내용", "지루하다", "음악이 좋고, 배우도 좋다", "최고"],
    ],
)
def test_one_text_to_a_line(lines):
    table = table_of("\n".join(lines), "reviews.txt")
    assert (cells(table), table.has_header) == ([[line] for line in lines], False)


def test_pasted_cells_keep_their_line_breaks():
    assert cells(table_of('리뷰\n"첫 줄\n둘째 줄"\n좋아요, 정말\n', "pasted.txt")) == [
        ["첫 줄\n둘째 줄"],
        ["좋아요, 정말"],
    ]


@pytest.mark.parametrize(
    "above",
    [
        "고객 리뷰 모음\n\n",
        "고객 리뷰 모음,\n,\n",
        "리뷰\n작성일:,2024-01-05\n건수:,7\n\n",
        "sep=,\n",
        "# exported, by hand\n",
    ],
)
def test_titles_above_the_header(above):
    table = table_of(above + written([HEADER, *ROWS]))
    assert (list(table.frame), cells(table)) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("고객의 소리,결과\n좋아요,1\n별로,0\n", ["고객의 소리", "결과"], 2),
        ("리뷰 좋아요,1\n별로,0\n", ["1", "2"], 2),
        ("내용,1\n별로,0\n", ["1", "2"], 2),
        ("좋아요,긍정\n별로,부정\n", ["1", "2"], 2),
        ("좋아요,\n별로예요,0\n최고예요,1\n", ["1", "2"], 3),
        ("깜짝이야,놀람\n너무 슬퍼요,슬픔\n눈물이 나요,슬픔\n기분 좋다,행복\n정말 기뻐요,행복\n", ["1", "2"], 5),
        (",0,1\n0,좋아요,1\n1,별로,0\n", ["1", "0", "1 (2)"], 2),
        ("1,review,label\n0,좋아요,1\n1,별로,0\n", ["1", "review", "label"], 2),
        ("종류,원고\n__label__1,good one\n__label__2,bad one\n", ["종류", "원고"], 2),
        ("text,text,\n좋아요,별로,1\n", ["text", "text (2)", "3"], 1),
        ('"text" "label"\n'.replace(" ", "\t") + "1\t좋다\t1\n2\t싫다\t0\n3\t굿\t1\n", ["1", "text", "label"], 3),
        ("__label__1 good, really good\n__label__0 bad, so bad\n", ["1", "2"], 2),
    ],
)
def test_header_or_data(text, columns, rows):
    table = table_of(text)
    assert (list(table.frame), len(table.frame)) == (columns, rows)


def test_the_header_guess_can_be_overruled():
    assert len(table_of("text,label\n좋다,1\n", header=False).frame) == 2
    assert list(table_of("좋다,1\n싫다,0\n", header=True).frame) == ["좋다", "1"]


@pytest.mark.parametrize("header", [["ngram", "NEG", "POS"], ["ngram", "0", "1"], ["ngram", "None", "긍정"]])
def test_lexicon_entries_come_through_exactly(header):
    rows = [[entry, "1", "20"] for entry in ['"/SSO', '"/SSO 좋/VA', ",/SP", ";/SP", '좋/VA "/SSC', "|/SW"]]
    for text in written([header, *rows]), "\n".join(map(",".join, [header, *rows])):
        table = table_of(text)
        assert (list(table.frame), cells(table)) == (header, rows)


@pytest.mark.parametrize(
    "name", ["knu/SentiWord_Dict.txt", "afinn/AFINN-en-165.txt", "vader/vader_lexicon.txt", "kosac/nested-order.csv"]
)
def test_public_lexicons_come_through_exactly(shared, name):
    with (shared / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="," if name.endswith(".csv") else "\t"))
    rows = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    assert cells(read_table(shared / name)) == rows[name.endswith(".csv") :]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "lines", "wrapped", "lists"])
def test_json_layouts(orient):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    text = {
        "lines": lambda: frame.to_json(orient="records", lines=True),
        "wrapped": lambda: json.dumps({"total": 7, "result": {"items": frame.to_dict("records")}}),
        "lists": lambda: json.dumps(frame.to_dict("list")),
    }.get(orient, lambda: frame.to_json(orient=orient))()
    assert table_of(text, "reviews.json").frame[HEADER].to_numpy().tolist() == ROWS


def test_json_cells_stay_as_written():
    text = '{"id": 12345678901234567890, "a": {"b": 1.50}, "t": "\\ud800"}\n{"t": null, "new": true, "n": [1, 2]}'
    assert table_of(text, "a.jsonl").frame.to_dict("list") == {
        "id": ["12345678901234567890", ""],
        "a.b": ["1.5", ""],
        "t": ["\ufffd", ""],
        "new": ["", "TRUE"],
        "n": ["", "1, 2"],
    }


REVIEWS = [{"text": "배송이 빨라서 좋아요", "rating": 5}, {"text": "금방 고장났어요 ㅠㅠ", "rating": 1}]
PRODUCTS = [{"name": "크림", "rating": 4.5, "reviews": REVIEWS}, {"name": "비누", "rating": 3.5, "reviews": REVIEWS}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(PRODUCTS),
        json.dumps({"total": 2, "data": {"products": PRODUCTS}}),
        json.dumps({product["name"]: product for product in PRODUCTS}),
        json.dumps([{"category": "화장품", "items": PRODUCTS}]),
        json.dumps([{**product, "images": [{"url": "a.png"}] * 3} for product in PRODUCTS]),
        "\n".join(map(json.dumps, PRODUCTS)),
        json.dumps(
            [{"name": name, "content": f"{name}의 새 기준입니다.", "comments": REVIEWS} for name in ("크림", "비누")]
        ),
    ],
)
def test_reviews_under_products_get_a_row_each(text):
    frame = table_of(text, "shop.json").frame
    assert frame["name"].tolist() == ["크림", "크림", "비누", "비누"]
    assert read_corpus(Upload("shop.json", text.encode()), text_column="text").labels.tolist() == ["POS", "NEG"] * 2


def test_a_reviews_own_lists_stay_in_its_row():
    reviews = [
        {**review, "tags": ["선물", "재구매"], "comments": [{"text": "저도 그랬어요!"}] * 2} for review in REVIEWS
    ]
    assert json.loads(table_bytes(table_of(json.dumps(reviews), "a.json").original(), ".json")) == reviews


@pytest.mark.parametrize("suffix", [".json", ".jsonl"])
def test_json_values_come_back_with_their_types(suffix):
    rows = [
        {"id": 12345678901234567891, "text": "좋다", "n": 0.1234567890123456, "ok": True, "tags": [1, 2], "zip": "007"},
        {"id": None, "text": "싫다", "n": 2, "ok": None, "tags": [], "zip": None},
    ]
    written = table_bytes(table_of(json.dumps(rows), "a.json").original(), suffix).decode()
    assert repr(json.loads(written) if suffix == ".json" else [*map(json.loads, written.splitlines())]) == repr(rows)


def test_a_csv_comes_back_with_its_headings_and_numbers():
    text = ",text,text,n,zip,card,version\r\n0,좋다,a,4.5,007,1234567890123456,1.10\r\n1,싫다,b,,123,1,1.1\r\n"
    assert table_bytes(table_of(text).original(typed=False), ".csv").decode("utf-8-sig") == text
    book = CalamineWorkbook.from_filelike(io.BytesIO(table_bytes(table_of(text).original(), ".xlsx")))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        ["", "text", "text", "n", "zip", "card", "version"],
        [0, "좋다", "a", 4.5, "007", "1234567890123456", "1.10"],
        [1, "싫다", "b", "", "123", "1", "1.1"],
    ]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".json", ".parquet"])
def test_any_parquet_column_can_be_written_again(suffix):
    day = datetime.datetime(2024, 3, 5, 14, 22)
    columns = {"text": ["좋다", None], "tags": [["a", "b"], None], "user": [{"age": 3}, None], "raw": [b"\xff", None]}
    columns |= {"at": [day, None], "took": [datetime.timedelta(1), None], "price": [Decimal("1.50"), None]}
    table = read_table(Upload("a.parquet", pd.DataFrame(columns).to_parquet()))
    back = read_table(Upload("a" + suffix, table_bytes(table.original(), suffix))).frame.iloc[0]
    assert (back["text"], re.findall("[ab]", back["tags"]), float(back["price"])) == ("좋다", ["a", "b"], 1.5)


def test_merged_label_cells_label_every_row():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "3월 고객 의견")
        sheet.write_row("B3", ["감성", "리뷰"])
        sheet.write_column("C4", ["좋아요", "최고예요", "별로예요", "최악이에요", "글쎄요"])
        sheet.merge_range("B4:B5", "긍정")
        sheet.merge_range("B6:B7", "부정")
    corpus = read_corpus(Upload("a.xlsx", out.getvalue()))
    assert (corpus.labels.tolist(), len(corpus.left_out)) == (["POS", "POS", "NEG", "NEG"], 1)


@pytest.mark.parametrize("number", [1e300, -1e300, 1e12, 3e6, -7e5])
@pytest.mark.parametrize("format", ["yyyy-mm-dd", "[h]:mm:ss"])
def test_an_absurd_date_is_read_or_named_as_the_cause(number, format):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["리뷰", "좋아요"])
        sheet.write("B1", "날짜")
        sheet.write_number("B2", number, book.add_format({"num_format": format}))
    try:
        table = read_table(Upload("a.xlsx", out.getvalue()))
    except KosacError as error:
        assert "formatted as a date" in str(error)
    else:
        assert table.frame["리뷰"].tolist() == ["좋아요"] and table_bytes(table.original(), ".xlsx")


def test_excel_picks_the_sheet_with_the_reviews_and_keeps_types():
    day = datetime.date(2024, 1, 5)
    rows = [["1월 리뷰"], [], ["번호", "날짜", *HEADER], ["007", day, "좋아요", 5], [], ["008", day, 123, 4.5]]
    upload = workbook({"안내": [["이 파일은 1월의 고객 리뷰를 모은 것입니다."]], "자료": rows, "빈 시트": []})
    table = read_table(upload)
    assert (table.sheet, table.sheets) == ("자료", ["안내", "자료", "빈 시트"])
    assert cells(table) == [["007", "2024-01-05", "좋아요", "5"], ["008", "2024-01-05", "123", "4.5"]]
    assert table.typed.iloc[0].tolist() == ["007", day, "좋아요", 5]
    assert len(table.notes) == 3
    assert read_table(upload, sheet="1").sheet == "안내"
    with pytest.raises(KosacError, match="안내, 자료"):
        read_table(upload, sheet="2월")


def test_one_sheet_for_each_label():
    corpus = read_corpus(workbook({"긍정": [["리뷰"], ["좋아요"], ["최고예요"]], "부정": [["리뷰"], ["별로예요"]]}))
    assert corpus.label_counts == {"NEG": 1, "POS": 2}


def test_parquet_keeps_types():
    frame = pd.DataFrame({"id": pd.array([2**60, None], "Int64"), "text": ["좋다", None], "tags": [["a"], []]})
    table = read_table(Upload("a.parquet.gz", gzip.compress(frame.to_parquet())))
    assert (table.name, cells(table)) == ("a", [[str(2**60), "좋다", "a"], ["", "", ""]])
    assert table.typed["id"][0] == 2**60


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"", "no rows"),
        ("a.csv", b" \n\n", "no rows"),
        ("a.csv", b"text,label\n", "no rows"),
        ("a.json", b"[]", "no rows"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        ("a.csv", bytes(range(32)) * 9, "not a table"),
        ("a.csv", bytes(range(256)), "not text"),
        ("a.xls", b"<html><table><tr><td>1", "web page"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.csv.gz", gzip.compress(b"text,label\n" * 99)[:-9], "damaged"),
        ("a.json", b'[{"a": 1},\n{"a": ', "line 2"),
        ("a.jsonl", b'{"a": 1}\n{"a": 2}\n{"a"\n', "line 3"),
        ("a.json", b"[" * 100_000, "not valid JSON"),
        ("a.csv", b"1," * 5000, "columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_say_why(name, data, message):
    with pytest.raises(KosacError, match=message):
        read_table(Upload(name, data))


def test_messages_show_no_folders(tmp_path):
    for path in tmp_path / "missing.csv", tmp_path:
        with pytest.raises(KosacError, match=path.name) as caught:
            read_bytes(path)
        assert str(path.parent) not in str(caught.value)


@pytest.mark.parametrize(
    ("limit", "upload", "message"),
    [
        ("FILE_BYTES", Upload("a.csv", b"a" * 101), "larger than"),
        ("UNPACKED_BYTES", Upload("a.gz", gzip.compress(b"a" * 101)), "unpacks"),
        ("UNPACKED_BYTES", workbook({"a": ROWS}), "unpacks"),
        ("ROWS", Upload("a.csv", b"good,1\n" * 101), "100 rows"),
        ("ROWS", Upload("a.parquet", pd.DataFrame({"text": ["a"] * 101}).to_parquet()), "100 rows"),
    ],
)
def test_limits(monkeypatch, limit, upload, message):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(KosacError, match=message):
        read_table(upload)


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "리뷰")
        sheet.write(1_000_000, 900, "끝")
    assert zipfile.is_zipfile(out)
    with pytest.raises(KosacError, match="spans more than"):
        read_table(Upload("a.xlsx", out.getvalue()))


PIECES = ["text", "label", "좋아요", "1", "0", "5점", "★", '"', ",", "\t", ";", "\n", "\r", " ", "\x00", "\ufeff", "-"]
JSON = st.recursive(
    st.none() | st.integers(0, 5) | st.sampled_from(PIECES),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*PIECES[:5], "pos"]), inner, max_size=3)
    ),
    max_leaves=12,
)


@given(st.binary(max_size=60) | (st.lists(st.sampled_from(PIECES)).map("".join) | JSON.map(json.dumps)).map(str.encode))
def test_any_bytes_are_read_or_refused(data):
    for name in "a.csv", "a.json":
        try:
            corpus = read_corpus(Upload(name, data))
        except KosacError:
            continue
        assert len(corpus) + len(corpus.left_out) == len(read_table(Upload(name, data)).frame)
