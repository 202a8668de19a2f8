"""Save, then load: the same lexicon, in every format."""

import csv
import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from handmade import counted, counts_of, sample_lexicon, scored, weights_of
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import KosacError, load_lexicon
from kosac_core.formats.sheets import csv_bytes, guard, unguard
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.exporting import SUFFIXES, export_bytes, losses
from kosac_core.lexicon.importing import import_lexicon
from kosac_core.reading import Upload
from kosac_core.tokens.tokenizer import Tokenizer, kiwi

ODD = [";/SP", ",/SP", '"/SSO', "'/SSO", "//SP", "1/2/W_SERIAL", "짐 캐리/NNP", "=1+1/SW", "-_-/SW", "@home/W_MENTION"]
ODD += ["#/SW", "*/SW", "NA/SL", "좋/VA", "\\/SW", "ㄴ/ETM", "Good/SL"]
CHAR_TAG = ["␣좋/CHAR", "=/CHAR", '",/CHAR', "'-/CHAR", "12/CHAR", "#␣/CHAR"]
LABELS = [
    "None",
    "0",
    "1",
    "-1",
    "freq",
    "ngram",
    "entry",
    "weight",
    "max.prop",
    "NA",
    "=1+1",
    "긍정",
    "a,b",
    "pos",
    "POS",
]
COUNT_FORMATS = ["parquet", "csv", "excel"]
entries = st.lists(st.sampled_from(ODD), min_size=1, max_size=3).map(" ".join) | st.sampled_from(CHAR_TAG)


def again(lexicon, format):
    imported = import_lexicon(Upload("saved" + SUFFIXES[format], export_bytes(lexicon, format)))
    assert imported.unused.empty
    return imported.lexicon


@pytest.mark.parametrize("format", COUNT_FORMATS)
@given(
    st.lists(entries, unique=True), st.lists(st.sampled_from(LABELS), min_size=2, max_size=3, unique=True), st.data()
)
def test_counts_come_back(format, entries, labels, data):
    counts = st.tuples(st.integers(1, 2000), *[st.integers(0, 2)] * (len(labels) - 1))
    lexicon = counted({entry: data.draw(counts) for entry in [*entries, "끝/NNG"]}, labels)
    back = again(lexicon, format)
    assert (back.labels, back.language, counts_of(back)) == (lexicon.labels, "ko", counts_of(lexicon))
    assert back == lexicon


@pytest.mark.parametrize("format", COUNT_FORMATS)
def test_counts_of_one_are_not_taken_for_shares(format):
    assert counts_of(again(counted({"끝/NNG": (1, 1)}, ("max.prop", "freq")), format)) == {"끝/NNG": (1, 1)}


@given(st.dictionaries(entries, st.integers(-300, 300).map(lambda score: score / 100)))
def test_a_word_list_comes_back(scores):
    scores |= {"끝/NNG": -1.5}
    assert weights_of(again(scored(scores), "words")) == pytest.approx(scores)


@pytest.mark.parametrize("format", [*COUNT_FORMATS, "words"])
@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("fit", [False, True])
def test_a_built_lexicon_keeps_its_entries_and_credit(format, language, fit):
    lexicon = replace(sample_lexicon(language, fit=fit), credit='Someone, "somewhere"; CC BY-SA 4.0.')
    back = again(lexicon, format)
    assert (back.entries, back.language, back.credit) == (lexicon.entries, language, lexicon.credit)
    assert format == "words" or (back.counts == lexicon.counts).all()


@pytest.mark.parametrize("format", [*COUNT_FORMATS, "words"])
def test_odd_english_entries_come_back(format):
    words = ["-_-", "=)", ":/", "nan", "null", "007", "10 10", "don't", "word", "😀", "good :)", "<3"]
    lexicon = counted({word: (n, 5) for n, word in enumerate(words)}, language="en")
    assert again(lexicon, format).entries.to_pylist() == words


def test_parquet_loses_nothing(tmp_path):
    base = replace(sample_lexicon(fit=True), tokenizer=Tokenizer("ko", True, ("짐캐리",)))
    lexicon = with_edits(base, [Edit("set", ("새말/NNG",), "POS", 2.5), Edit("remove", ("좋/VA",))])
    assert lexicon.save(tmp_path / "all.parquet") == []
    back = load_lexicon(tmp_path / "all.parquet")
    for name in ("labels", "kind", "tokenizer", "settings", "damped", "source", "edits", "base", "entries"):
        assert getattr(back, name) == getattr(lexicon, name)
    for name in ("counts", "weights", "bias", "seen", "pinned"):
        assert np.array_equal(getattr(back, name), getattr(lexicon, name))


def test_what_a_format_drops_is_said():
    assert losses(sample_lexicon(), "csv") == []
    assert "weights are dropped" in str(losses(sample_lexicon(fit=True), "csv"))
    assert "undo list" in str(losses(with_edits(sample_lexicon(), [Edit("remove", ("좋/VA",))]), "excel"))


def test_csv_opens_in_excel_with_korean_and_without_formulas():
    data = csv_bytes(pd.DataFrame({"=cmd": ["=1+1", "-_-", "@home", " +1", "-3", "한글"], "n": -1}))
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=cmd", "'=1+1", "'-_-", "'@home", "' +1", "-3", "한글"]


def test_excel_holds_no_formula():
    book = zipfile.ZipFile(io.BytesIO(export_bytes(counted({"=1+1/SW": (1, 2)}, ("=A1", "{=B1}")), "excel")))
    assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


@given(st.lists(st.text("'=-+@ \t1.a", max_size=5)))
def test_the_formula_guard_can_be_undone(cells):
    assert unguard(guard(pd.Series(cells, dtype="str"))).tolist() == cells


def test_kiwi_reads_the_dictionary(tmp_path):
    lexicon = counted({"영화/NNG": (1, 2), "좋/VA": (1, 2), "다/EF": (1, 1), "안/MAG 좋/VA": (2, 1)}, credit="Someone")
    lexicon.save(tmp_path / "words.dict")
    assert (tmp_path / "words.dict").read_text("utf-8") == "# Credit: Someone\n영화\tNNG\n좋\tVA\n"
    kiwi(("짐캐리",)).load_user_dictionary(str(tmp_path / "words.dict"))


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(KosacError, match=r"\.parquet, \.csv"):
        sample_lexicon().save(tmp_path / "lexicon.doc")
    assert not list(tmp_path.iterdir())
