"""The library as Python users meet it, and the files that it has saved."""

import html
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from handmade import counted, sample, sample_lexicon, scored

import kosac_core
from kosac_core import SentimentAnalyzer, load_lexicon
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits, with_threshold
from kosac_core.lexicon.parquet import lexicon_bytes, with_changes_of
from kosac_core.tokens import cache
from kosac_core.tokens.tokenizer import Tokenizer

FIXTURES = Path(__file__).parent / "fixtures"


def test_every_public_name_is_listed_typed_and_loaded_only_when_used():
    source = Path(kosac_core.__file__).read_text(encoding="utf-8")
    assert set(re.findall(r"import \w+ as (\w+)", source)) == set(kosac_core.__all__) <= set(dir(kosac_core))
    assert all(getattr(kosac_core, name) is not None for name in kosac_core.__all__)
    assert Path(kosac_core.__file__).with_name("py.typed").exists()
    code = "import sys, kosac_ui.cli; sys.exit(bool({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert subprocess.call([sys.executable, "-c", code], cwd=FIXTURES.parents[1]) == 0


@pytest.mark.parametrize(
    "change",
    [{"bias": np.array([0, 1.0])}, {"threshold": 0.2}, {"damped": True}, {"tokenizer": Tokenizer(quick=True)}],
    ids=lambda change: next(iter(change)),
)
def test_lexicons_that_score_differently_are_not_equal(change):
    lexicon = counted({"좋/VA": (1, 9), "싫/VA": (9, 1)})
    assert lexicon == replace(lexicon, source="elsewhere")
    assert lexicon != replace(lexicon, **change)


def test_a_notebook_shows_highlights_and_keeps_text_as_text():
    text = "<b>good</b> & bad"
    shown = SentimentAnalyzer(scored({"good": 2, "bad": -1}, language="en")).analyze(text)._repr_html_()
    assert re.findall(r'title="([^"]+)"[^>]*>([^<\s]+)', shown) == [
        ("+2.00", html.escape("<b>good</b>")),
        ("+0.00", "&amp;"),
        ("-1.00", "bad"),
    ]


@pytest.mark.parametrize("words", [1, 3000])
def test_rewriting_the_footer_gives_the_same_lexicon_as_saving_it_whole(words, tmp_path):
    edits = [Edit("set", tuple(f"낱말{n}/NNG" for n in range(words)), "NEG", 2.0)]
    edited = with_threshold(with_edits(sample_lexicon(), edits), 0.3)
    data = with_changes_of(edited, lexicon_bytes(sample_lexicon()))
    for lexicon, saved in (edited, data), (sample_lexicon(), with_changes_of(sample_lexicon(), data)):
        (tmp_path / "saved.parquet").write_bytes(saved)
        assert load_lexicon(tmp_path / "saved.parquet") == lexicon
        assert pq.read_table(tmp_path / "saved.parquet").num_rows == len(sample_lexicon())


def test_any_flipped_bit_in_the_cache_costs_only_another_analysis(tmp_path):
    texts, tokenizer = sample("en").texts[:5], Tokenizer("en")
    expected = cache.tokenize_all(texts, tokenizer, tmp_path)
    (path,) = tmp_path.glob("*/*.npz")
    intact = path.read_bytes()
    for at in np.random.default_rng(0).choice(len(intact), 300, replace=False):
        damaged = bytearray(intact)
        damaged[at] ^= 1 << at % 8
        path.write_bytes(damaged)
        again = cache.tokenize_all(texts, tokenizer, tmp_path)
        assert [again.of(row) for row in range(5)] == [expected.of(row) for row in range(5)]
        assert (again.starts.tolist(), again.edges.tolist()) == (expected.starts.tolist(), expected.edges.tolist())


def test_a_lexicon_of_format_1_still_matches_its_split_prefixes_and_spaced_characters():
    lexicon = load_lexicon(FIXTURES / "prefixes-v1.parquet")
    entries = {match.entry for match in SentimentAnalyzer(lexicon).analyze("직원이 불친절해요").matches}
    assert {"불/XPN 친절/NNG", "불/XPN", "이␣불/CHAR"} <= entries
    assert SentimentAnalyzer(lexicon).predict(["직원이 불친절해요", "직원이 친절해요"]) == ["NEG", "POS"]


def test_a_lexicon_of_format_2_opens_whole():
    lexicon = load_lexicon(FIXTURES / "adapted-v2.parquet")
    assert (lexicon.threshold, lexicon.start_from, len(lexicon.corpus_checksum)) == (0.25, "start.tsv", 64)
    assert lexicon.edits == (Edit("set", ("커버낫/NNP",), "POS", 2.0),)
    assert lexicon.start.entries.to_pylist() == ["좋/VA", "나쁘/VA"]
    assert SentimentAnalyzer(lexicon).predict(["직원이 불친절해요", "직원이 친절해요"]) == ["NEG", "POS"]
