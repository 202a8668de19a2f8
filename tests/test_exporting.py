"""Save, then load: the same lexicon, in every format."""

import csv
import errno
import io
import tempfile
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from handmade import counted, counts_of, sample, sample_lexicon, scored, weights_of
from hypothesis import given
from hypothesis import strategies as st
from kiwipiepy import Kiwi

from kosac_core import KosacError, SentimentAnalyzer, load_lexicon
from kosac_core.formats.sheets import csv_bytes, excel_bytes, fits_excel, guard, unguard
from kosac_core.importing.lexicons import import_lexicon
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits, with_threshold
from kosac_core.lexicon.exporting import SUFFIXES, export_bytes, losses
from kosac_core.reading import Upload
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.exports import format_changes
from kosac_ui.services.workspace import Workspace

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
    assert losses(sample_lexicon(), "csv") == losses(sample_lexicon(fit=True), "excel") == []
    assert "weights are dropped" in str(losses(sample_lexicon(fit=True), "csv"))
    assert "undo list" in str(losses(with_edits(sample_lexicon(), [Edit("remove", ("좋/VA",))]), "csv"))
    assert "from 0.3 to 0" in str(losses(with_threshold(sample_lexicon(), 0.3), "csv"))
    assert "Dropped: NEU" in str(losses(counted({"좋/VA": (1, 2, 3)}, ("NEG", "NEU", "POS")), "words"))


def verdicts(lexicon):
    return SentimentAnalyzer(lexicon).predict(sample().texts.tolist())


def tuned(**options):
    return with_threshold(with_edits(sample_lexicon(**options), [Edit("set", ("배송/NNG",), "NEG", 3)]), 0.4)


@pytest.mark.parametrize("format", ["parquet", "excel"])
@pytest.mark.parametrize("fit", [False, True])
def test_the_lossless_formats_give_the_same_scores_back(format, fit):
    lexicon, back = tuned(fit=fit), again(tuned(fit=fit), format)
    tokens = lexicon.tokenizer.tokenize(sample().texts.tolist())
    assert Scorer(back).score(tokens).logits == pytest.approx(Scorer(lexicon).score(tokens).logits, abs=1e-5)
    assert verdicts(back) == verdicts(lexicon)


@pytest.mark.parametrize("format", ["csv", "words"])
def test_the_stated_number_of_changed_verdicts_is_that_of_a_real_round_trip(format):
    lexicon = tuned(fit=True)
    changed = sum(a != b for a, b in zip(verdicts(lexicon), verdicts(again(lexicon, format)), strict=True))
    assert changed > 0
    assert f"changes {changed} of 600 verdicts" in str(format_changes(lexicon, format, Workspace.owner())[0])


def changed_in_excel(lexicon, change, *, hidden=True):
    """The export, after `change` has had its way with the rows, by entry. Without `hidden`, as version 1.1 wrote it."""
    sheets = pd.read_excel(io.BytesIO(export_bytes(lexicon, "excel")), sheet_name=None, engine="calamine")
    rows = sheets["lexicon"].set_index("entry").astype(object)
    change(rows)
    sheets["lexicon"] = rows.reset_index()[::-1]
    data = excel_bytes(sheets if hidden else {"lexicon": sheets["lexicon"].drop(columns="exported")})
    return import_lexicon(Upload("changed.xlsx", data)).lexicon


@pytest.mark.parametrize(("fit", "hidden"), [(False, True), (True, True), (False, False)])
def test_changes_made_in_excel_are_kept(fit, hidden):
    def change(rows):
        rows.loc["좋/VA", "max.value"] = "부정"
        rows.loc["배송/NNG", "weight"] = -4.5
        rows.loc["꿀맛", "max.value"] = "pos"

    before = weights_of(sample_lexicon(fit=fit))
    back = changed_in_excel(sample_lexicon(fit=fit), change, hidden=hidden)
    after = weights_of(back)
    assert (after.pop("좋/VA") < 0 < before.pop("좋/VA"), after.pop("배송/NNG"), after.pop("꿀맛/NNG")) == (
        True,
        -4.5,
        2,
    )
    assert after == pytest.approx({entry: before[entry] for entry in after}, abs=1e-5)
    assert len(back.edits) == 3
    assert SentimentAnalyzer(back).predict(["좋아요", "꿀맛"]) == ["NEG", "POS"]


@pytest.mark.parametrize("hidden", [False, True])
def test_counts_changed_in_excel_are_kept(hidden):
    def change(rows):
        rows.loc["좋/VA", "NEG"] = 90

    back = changed_in_excel(counted({"좋/VA": (1, 9), "싫/VA": (900, 1), "최고/NNG": (1, 900)}), change, hidden=hidden)
    assert counts_of(back)["좋/VA"] == (90, 9) and weights_of(back)["좋/VA"] < 0 and not back.edits


@pytest.mark.parametrize(
    ("column", "cell", "cause"), [("max.value", "NGE", "label NGE"), ("weight", "much", "not a number")]
)
def test_a_change_that_cannot_be_read_is_refused(column, cell, cause):
    def change(rows):
        rows.loc["좋/VA", column] = cell

    with pytest.raises(KosacError, match=cause):
        changed_in_excel(counted({"좋/VA": (1, 9), "싫/VA": (9, 1)}), change)


def test_workbooks_of_format_version_1_open():
    lexicon = load_lexicon(ROOT / "tests" / "fixtures" / "lexicon-v1.xlsx")
    assert weights_of(lexicon) == {"좋/VA": 1.5, "싫/VA": -2}
    assert (lexicon.threshold, lexicon.bias.tolist(), lexicon.damped, lexicon.credit) == (
        0.2,
        [0, 0.5],
        True,
        "Someone",
    )


def test_a_kiwi_dictionary_is_not_imported():
    data = export_bytes(sample_lexicon(), "kiwi")
    with pytest.raises(KosacError, match="Kiwi user dictionary"):
        import_lexicon(Upload("words.dict", data))
    with pytest.raises(KosacError, match="counts, scores or labels"):
        import_lexicon(Upload("words.txt", data))


def test_excel_counts_an_emoji_as_two_characters():
    assert fits_excel(pd.DataFrame({"text": ["가" * 20_000, "😀" * 16_000, None]}))
    frame = pd.DataFrame({"text": ["😀" * 20_000]})
    assert not fits_excel(frame)
    with pytest.raises(KosacError, match="at most 32,767"):
        excel_bytes({"a": frame})


def test_no_room_for_temporary_files(monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "mkstemp", full)
    with pytest.raises(KosacError, match="temporary files.*No space left"):
        export_bytes(sample_lexicon("en"), "excel")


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
    Kiwi(load_multi_dict=False).load_user_dictionary(str(tmp_path / "words.dict"))


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(KosacError, match=r"\.parquet, \.csv"):
        sample_lexicon().save(tmp_path / "lexicon.doc")
    assert not list(tmp_path.iterdir())
