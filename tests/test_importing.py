"""Lexicons from elsewhere, and anything else that is offered as one."""

import csv

import pandas as pd
import pytest
from handmade import counts_of, sample_lexicon, weights_of
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kosac_core import FEATURES, KosacError, SentimentAnalyzer, load_lexicon
from kosac_core.formats.sheets import excel_bytes
from kosac_core.importing.lexicons import import_lexicon, preview_import, unmatchable
from kosac_core.lexicon.exporting import export_bytes
from kosac_core.lexicon.phrases import entries_for
from kosac_core.reading import Upload
from kosac_core.tokens.display import written_form
from kosac_core.tokens.spelling import fold
from kosac_core.tokens.tokenizer import Tokenizer


def imported(text, name="words.csv", encoding="utf-8"):
    return import_lexicon(Upload(name, text.encode(encoding)))


@pytest.mark.parametrize("header", ["", "word,score\n", "단어,점수\n", "Begriff,Wert\n", "My words\n\nword,score\n"])
@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_words_with_scores(header, separator):
    lexicon = imported(f"{header}좋다,2\n재미있다,1.5\n지루하다,-1\n".replace(",", separator), encoding="cp949").lexicon
    assert list(weights_of(lexicon).values()) == [2, 1.5, -1]
    assert SentimentAnalyzer(lexicon).predict(["좋았어요", "재미있었어요", "지루한 영화"]) == ["POS", "POS", "NEG"]


@pytest.mark.parametrize("header", ["", "word,label\n", "단어,감정\n", "Begriff,sentiment\n"])
@pytest.mark.parametrize("names", [("positive", "negative"), ("긍정", "부정"), ("1", "0"), ("+1", "-1")])
@pytest.mark.parametrize("rows", ["good,{0}\nbad,{1}\nfine,{0}\n", "good,{0}\nbad,{1}\nawful,{1}\n"])
def test_words_with_labels(header, names, rows):
    lexicon = imported(header + rows.format(*names)).lexicon
    assert len(lexicon) == 3
    assert SentimentAnalyzer(lexicon).predict(["Good", "bad"]) == ["POS", "NEG"]


@pytest.mark.parametrize("text", ["label,word\npos,café\nneg,naïve\n", "2,café\n-2,naïve\n", "7,café,2\n3,naïve,-2\n"])
def test_the_words_need_not_come_first(text):
    assert weights_of(imported(text).lexicon) == {"café": 2, "naïve": -2}


def signs(lexicon):
    assert lexicon.labels == ("NEG", "POS")
    return {written_form(entry): (weight > 0) - (weight < 0) for entry, weight in weights_of(lexicon).items()}


NRC = "good\tjoy\t1\ngood\tnegative\t0\ngood\tpositive\t1\nawful\tanger\t1\nawful\tnegative\t1\nawful\tpositive\t0\n"


@pytest.mark.parametrize(
    "text",
    [
        "word,negative,positive\ngood,0,1\nawful,1,0\n",
        "단어,부정,긍정\ngood,0,1\nawful,1,0\ntable,0,0\n",
        "단어,긍정,부정\ngood,O,\nawful,,O\n",
        "단어,긍정,부정\ngood,O,X\nawful,X,O\n",
        "word,Positive,Negative\ngood,TRUE,FALSE\nawful,FALSE,TRUE\n",
        "Entry,Source,Positiv,Negativ\nGOOD#1,H4,Positiv,\nAWFUL,H4,,Negativ\n",
        "English (en),Positive,Negative,Anger,Joy\ngood,1,0,0,1\nawful,0,1,1,0\n",
        "term,POS,PosScore,NegScore\ngood,a,0.75,0\nawful,a,0.125,0.875\n",
        "word,pos,neg\ngood,120,7\nawful,3,80\n",
        "단어,긍정 빈도,부정 빈도,합계\ngood,120,7,127\nawful,3,80,83\n",
        NRC,
        "good\tnegative\t0\ngood\tpositive\t1\nawful\tanger\t1\nawful\tnegative\t1\n",
        "word,emotion,association\n" + NRC.replace("\t", ","),
        "word,sentiment\ngood,joy\ngood,positive\nawful,anger\nawful,fear\nawful,negative\n",
        "word,pos,sentiment\ngood,adj,positive\nawful,adj,negative\n",
        "good,ADJ,positive\nawful,ADJ,negative\n",
        "단어,품사,극성\ngood,형용사,1\nawful,형용사,-1\n",
        "단어,빈도,점수\ngood,120,2\nawful,80,-2\n",
        "ngram,freq,score\ngood,120,2\nawful,80,-2\n",
        "word,polarity,strength\ngood,positive,3\nawful,negative,5\n",
        "word,sentiment,score\ngood,positive,0.5\nawful,negative,-0.9\n",
        "word,freq,label\ngood,120,1\nawful,80,0\n",
        "positive,negative\ngood,awful\n",
        "Negative words,Positive words\nawful,good\n",
        "word,negative,positive\ngood,0,1\nawful,1,0\nTotal,1,1\n",
        "word,label,polarity,neg_score,pos_score\ngood,1,0.7,0.0001,0.0006\nawful,-1,-0.5,0.0003,0.0001\n",
        "good 3\nawful -3\n",
        "good/JJ,1\nawful_ADJ,-1\n",
        "# A list\n# by, someone\ngood\t1\nawful\t-1\n",
        '{"positive": ["good"], "negative": ["awful"]}',
        '{"good": 2, "awful": -2}',
    ],
)
def test_layouts_of_word_lists(text):
    assert signs(imported(text).lexicon) == {"good": 1, "awful": -1}


def test_words_under_their_labels():
    lexicon = imported("긍정,부정\n좋다,나쁘다\n최고,최악\n,싫다\n").lexicon
    assert signs(lexicon) == {"좋다": 1, "최고": 1, "나쁘다": -1, "최악": -1, "싫다": -1}
    assert imported("기쁨,슬픔\n웃다,울다\n").lexicon.labels == ("기쁨", "슬픔")


@pytest.mark.parametrize("text", [NRC, "word,positive,negative,joy,anger\ngood,1,0,1,0\nawful,0,1,0,1\n"])
def test_other_categories_come_on_request(text):
    lexicon = import_lexicon(Upload("nrc.txt", text.encode()), categories=["Joy", "anger"]).lexicon
    assert SentimentAnalyzer(lexicon).predict(["good", "awful"]) == ["joy", "anger"]
    with pytest.raises(KosacError, match="categories are: .*joy"):
        import_lexicon(Upload("nrc.txt", text.encode()), categories=["trust"])


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("물가/NNG;안정/NNG", "물가 안정이 기대된다"),
        ("좋다/Adjective", "정말 좋았어요"),
        ("좋다/VA", "정말 좋았어요"),
        ("좋/VA+다/EF", "정말 좋았어요"),
        ("사랑/Noun", "사랑이 넘쳐요"),
    ],
)
def test_other_analysers_words_match(word, text):
    lexicon = imported(f"word,score\n{word},1\n싫다,-1\n").lexicon
    assert (SentimentAnalyzer(lexicon).predict([text]), unmatchable(lexicon)) == (["POS"], [])


def test_entries_that_can_never_match_are_named():
    assert unmatchable(imported("ngram,NEG,POS\n좋/VA,1,5\n좋/VXA 다/EF,1,5\n").lexicon) == ["좋/VXA 다/EF"]
    assert len(unmatchable(imported("word,score\n좋다/adjektiv,1\n싫다,-1\n").lexicon)) == 1
    assert unmatchable(imported("ngram,NEG,POS\nit's fine,1,5\nwell-made,1,5\n").lexicon) == ["well-made"]


@pytest.mark.parametrize(
    "names", [("positive-words.txt", "negative-words.txt"), ("긍정어.csv", "부정어.csv"), ("POS.TXT", "NEG.TXT")]
)
@pytest.mark.parametrize(
    "above",
    [
        "",
        ";;;;;;\n; Opinion words, by someone; 2004\n;\n;;;;;;\n\n",
        "# Words\n#\n",
        "Sources\n-> https://example.org/\n\nWords : 2\n\n",
        "word\n",
    ],
)
def test_a_file_for_each_polarity(names, above):
    files = [
        Upload(name, (above + words).encode()) for name, words in zip(names, ["GOOD\nfine\n", "Awful\n"], strict=True)
    ]
    assert signs(import_lexicon(files).lexicon) == {"good": 1, "fine": 1, "awful": -1}
    assert signs(import_lexicon(files[1]).lexicon) == {"awful": -1}


def test_a_sheet_for_each_polarity():
    sheets = {
        "Documentation": pd.DataFrame(
            {"About these lists": ["They were made from annual reports, and are free to use."]}
        ),
        "Negative": pd.DataFrame({"ABANDON": ["AWFUL"], "2009": [2011]}),
        "Positive": pd.DataFrame({"ABLE": ["GOOD"]}),
    }
    lexicon = import_lexicon(Upload("lists.xlsx", excel_bytes(sheets))).lexicon
    assert signs(lexicon) == {"abandon": -1, "awful": -1, "able": 1, "good": 1}


def test_two_columns_that_could_be_the_label():
    upload = Upload(
        "a.csv", b"word,finance,general\ngain,positive,positive\nliability,positive,negative\nloss,negative,negative\n"
    )
    with pytest.raises(KosacError, match="label column: finance, general"):
        import_lexicon(upload)
    assert preview_import([upload]).choices.label_column == "finance"
    assert signs(import_lexicon(upload, label_column="general").lexicon)["liability"] == -1


def test_emoji_counts(shared):
    lexicon = import_lexicon(shared / "emoji" / "Emoji_Sentiment_Data_v1.0.csv").lexicon
    assert lexicon.labels == ("NEG", "NEU", "POS")
    assert SentimentAnalyzer(lexicon).predict(["배송 😍", "배송 😡"]) == ["POS", "NEG"]


def test_other_labels_stay_as_they_are():
    lexicon = imported("단어,감정\n기쁘다,행복\n울다,슬픔\n화나다,분노\n").lexicon
    assert SentimentAnalyzer(lexicon).predict(["기뻤다", "울었다"]) == ["행복", "슬픔"]


def test_lines_that_cannot_be_used_are_listed():
    result = imported("good\t2\nbad\t-2\nfine 1\nodd\tmuch\none two three four five six\t1\nGOOD\t4\n", "words.txt")
    assert weights_of(result.lexicon) == {"good": 3, "bad": -2, "fine": 1}
    assert result.unused[["row", "text"]].values.tolist() == [[4, "odd"], [5, "one two three four five six"]]


def test_spellings_fold_and_their_counts_add():
    text = "ngram,NEG,POS\n았/EP,1,2\n었/EP,3,4\n가*/JKS,1,0\n아깝/VA-I ᆫ/ETM,5,0\n좋/VA,-1,2\n"
    result = imported(text)
    assert counts_of(result.lexicon) == {"었/EP": (4, 6), "가/JKS": (1, 0), "아깝/VA ㄴ/ETM": (5, 0)}
    assert result.unused["text"].tolist() == ["좋/VA"]


@pytest.mark.parametrize(
    "text",
    [
        "NEG,POS,ngram\n1500,2,좋/VA\n3,4,싫/VA\n",
        "# Exported today\n# From: somewhere\nngram,NEG,POS\n좋/VA,1500,2\n싫/VA,3,4\n",
        "no,ngram,NEG,POS\n1,좋/VA,1500,2\n2,싫/VA,3,4\n",
        "ngram,,NEG,POS\n좋/VA,,1 500,２\n싫/VA,,3,4\n",
        ",ngram,NEG,POS\n0,좋/VA,1500,2\n1,싫/VA,3,4\n",
        'word,NEG,POS\n좋다,"1,500",2\n싫다,3,4\n끝,,\n',
        "reading,entry,ngram,NEG,POS,freq,max.prop,score\n좋다,좋/VA,1,1500,2,1502,1,1\n싫다,싫/VA,1,3,4,7,0.6,0.6\n",
    ],
)
def test_counts_as_a_spreadsheet_leaves_them(text):
    assert counts_of(imported(text).lexicon) == {"좋/VA": (1500, 2), "싫/VA": (3, 4)}


@pytest.mark.parametrize("cell", ["−2.5", "–2.5", "(2.5)", "-2,5", "－２.５"])
def test_negative_scores_as_people_write_them(cell):
    assert weights_of(imported(f"word\t\tscore\ngood\t\t1\nbad\t\t{cell}\n").lexicon) == {"good": 1, "bad": -2.5}


def test_the_2016_layout():
    text = "ngram,freq,NEG,None,POS,max.value,max.prop\n좋/VA;;/SP,3,0.333333,0,0.666667,POS,0.666667\n"
    lexicon = imported(text).lexicon
    assert (lexicon.labels, counts_of(lexicon)) == (("NEG", "None", "POS"), {"좋/VA ;/SP": (1, 0, 2)})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("good\nbad\n", "needs a column of words"),
        ("good,5\nbad,1\nfine,3\n", "No score is below zero"),
        ("word,pos,label\n,adj,positive\n,verb,negative\n", "needs a column of words"),
        ("", "no rows"),
    ],
)
def test_what_is_no_lexicon_is_explained(text, cause):
    with pytest.raises(KosacError, match=cause):
        imported(text)


@pytest.mark.parametrize("name", FEATURES)
def test_kosac_loses_no_count(shared, name):
    with (shared / "kosac" / f"{name}.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    lexicon = load_lexicon(name)
    assert lexicon.labels == tuple(header[1:])
    assert lexicon.counts.sum(axis=0).tolist() == [sum(int(row[n]) for row in rows) for n in range(1, len(header))]


def test_kosac_2016_loses_no_count(shared):
    path = shared / "kosac-2016" / "polarity.csv"
    result = import_lexicon(path)
    assert result.unused.empty
    assert result.lexicon.freq.sum() == pd.read_csv(path)["freq"].sum()


@pytest.mark.parametrize(("text", "entry"), [("아름다웠다", "아름답/VA"), ("어렵다", "어렵/VA"), ("좋았다", "었/EP")])
def test_kosac_is_found_in_the_analysers_spelling(shared, text, entry):
    analyses = SentimentAnalyzer("all").analyze(text)
    assert tuple(analyses) == FEATURES
    assert entry in [match.entry for match in analyses["polarity"].matches]


def test_the_blend(shared):
    lexicon = load_lexicon("polarity-blend")
    texts = ["이 영화 정말 재미있고 최고였다", "좋았다", "시간 낭비 최악의 영화 너무 지루하다", "별로였다"]
    assert SentimentAnalyzer(lexicon).predict_polarity_batch(texts) == ["POS", "POS", "NEG", "NEG"]
    assert lexicon.labels == ("NEG", "POS")
    assert "KOSAC, Seoul National University" in lexicon.credit


@pytest.mark.parametrize(
    ("path", "least", "texts"),
    [
        ("knu/SentiWord_Dict.txt", 9000, ["재미있었어요", "지루했다"]),
        ("knu/SentiWord_info.json", 9000, ["재미있었어요", "지루했다"]),
        ("afinn/AFINN-en-165.txt", 3300, ["Superb!", "it does not work"]),
        ("vader/vader_lexicon.txt", 7200, ["see you :)", "Horrible."]),
    ],
)
def test_published_word_lists(shared, path, least, texts):
    lexicon = import_lexicon(shared / path).lexicon
    assert len(lexicon) >= least
    assert SentimentAnalyzer(lexicon).predict(texts) == ["POS", "NEG"]


CELLS = [
    "ngram",
    "word",
    "entry",
    "freq",
    "max.prop",
    "POS",
    "NEG",
    "",
    " ",
    "0",
    "1",
    "-1",
    "0.5",
    "1e400",
    "nan",
    "inf",
]
CELLS += [
    "좋/VA",
    "/VA",
    "/CHAR",
    "a/CHAR",
    "/",
    "좋다",
    "good",
    ":)",
    '"',
    "'=",
    "\x1f",
    "\x00",
    "# Credit: x",
    "a  b",
]
tables = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(st.sampled_from(CELLS), min_size=width, max_size=width), min_size=1, max_size=5)
)
SOUND_ROWS = [["good", "1"], ["bad", "-1"]]
HEADS = ["", "ngram,NEG,POS\n", "word,score\nbad,-1\n", "ngram,freq,NEG,POS,max.prop\n", "word,label\n좋다,POS\n"]


@settings(max_examples=200)
@given(st.sampled_from(HEADS), tables)
@example("", SOUND_ROWS)
@example("ngram,NEG,POS\n", [["# Credit: x", "0", "0"]])
def test_any_table_gives_a_working_lexicon_or_a_message(head, rows):
    try:
        lexicon = imported(head + "\n".join(map(",".join, rows))).lexicon
    except KosacError as error:
        assert str(error).endswith(".") and rows != SOUND_ROWS
    else:
        assert len(lexicon) and lexicon.to_frame()["max.prop"].between(0, 1).all()
        assert -1 <= SentimentAnalyzer(lexicon).analyze("good 좋다 a :)").score <= 1


@given(tables)
def test_junk_below_a_sound_list_never_costs_its_words(rows):
    words = [f"sound{letter}" for letter in "abcdefghijkl"]
    sound = "word,score\n" + "".join(f"{word},{n - 6}\n" for n, word in enumerate(words))
    lexicon = imported(sound + "\n".join(map(",".join, rows))).lexicon
    assert [weights_of(lexicon)[word] for word in words] == list(range(-6, 6))


@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=3), st.booleans())
@example(0.5, b"", False)
def test_a_damaged_parquet_file_keeps_its_counts_or_is_refused(share, junk, near_the_end):
    data = export_bytes(sample_lexicon("en"), "parquet")
    at = len(data) - 1 - int(share * (900 if near_the_end else len(data)))
    damaged = data[:at] + junk + data[at + len(junk) :]
    try:
        lexicon = import_lexicon(Upload("x.parquet", damaged)).lexicon
    except KosacError:
        assert damaged != data
    else:
        assert counts_of(lexicon) == counts_of(sample_lexicon("en"))


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*CELLS, "*", "-I", "다", "\ud800", "\n", "ㅋ"]), max_size=5).map("".join))
@example("good")
@example("좋다")
def test_any_phrase_gives_entries_or_a_message(phrase):
    for language in ("ko", "en"):
        try:
            (entry,) = entries_for([phrase], Tokenizer(language))
        except KosacError:
            assert phrase not in CELLS or not phrase.isalnum(), "one plain word always makes an entry"
        else:
            assert written_form(entry).strip()


@given(st.text("아았가*ᆫ-", min_size=1, max_size=3), st.sampled_from(["EC", "VA-I", "JKS", "SW"]))
def test_folding_twice_changes_nothing(form, tag):
    assert fold(fold(f"{form}/{tag}")) == fold(f"{form}/{tag}")
