"""From texts to tokens: both languages, quick analysis, the cache, and awkward texts."""

import hashlib
import random
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import ROOT
from handmade import sample, texts_of_words, tokens_of
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import Corpus, KosacError, SentimentAnalyzer, build_lexicon, limits, load_lexicon
from kosac_core.corpus import text_hashes
from kosac_core.tokens import arrays as tokens_module
from kosac_core.tokens import cache
from kosac_core.tokens import tokenizer as tokenizer_module
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.highlights import word_scores

TEXTS = pd.Series([f"review number {n % 150} is here" for n in range(200)], dtype="str")
ENGLISH = Tokenizer("en")


def rows(tokens):
    return [tokens.of(row) for row in range(len(tokens))]


def test_korean_has_one_spelling():
    assert Tokenizer().tokenize(["아까운 나쁜"]).of(0) == ["아깝/VA", "은/ETM", "나쁘/VA", "ㄴ/ETM"]


def test_english_keeps_contractions_and_emoticons():
    tokens = ENGLISH.tokenize(["The cat sat on the mat.", "Don’t GO :-) 😀"])
    assert rows(tokens) == [["the", "cat", "sat", "on", "the", "mat"], ["don't", "go", ":-)", "😀"]]


def test_english_needs_neither_kiwi_nor_the_interface():
    script = """
import sys
from kosac_core import SentimentAnalyzer, build_lexicon, evaluate, read_corpus, sweep
corpus = read_corpus("data/sample-en.tsv")
SentimentAnalyzer(build_lexicon(corpus)).analyze("not good"), evaluate("english", corpus), sweep(corpus)
assert not {"kiwipiepy", "streamlit", "plotly", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_quick_analysis_is_word_by_word_in_any_batches():
    batches = [["정말 좋아요  정말", ""], [], ["좋아요"], ["\u2003별로\x85 😀다 ", " 안 좋아요\n최고"]]
    tokens = cache.Tokens.join(Tokenizer(quick=True).stream([pa.array(each, pa.large_string()) for each in batches]))
    assert rows(tokens) == [sum(rows(Tokenizer().tokenize(text.split())), []) for text in sum(batches, [])]
    assert (tokens.starts[-1], tokens.ends[-1]) == (7, 9)


@given(texts_of_words, st.lists(st.integers(0, 7)), st.integers(1, 9))
def test_taking_texts_keeps_their_tokens_and_places(words, chosen, at_a_time):
    chosen = [row % len(words) for row in chosen]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens_module, "_COPIED_AT_ONCE", at_a_time)
        taken = tokens_of(words).take(np.array(chosen, dtype=int))
    expected = tokens_of([words[row] for row in chosen])
    assert (rows(taken), taken.texts, taken.ends.tolist()) == (rows(expected), expected.texts, expected.ends.tolist())


def test_places_far_into_a_long_text_survive_the_cache(tmp_path):
    texts = pd.Series(["short", "word " * 15_000 + "last"], dtype="str")
    for _ in range(2):
        tokens = cache.tokenize_all(texts, ENGLISH, tmp_path)
        assert (tokens.starts[-1], tokens.ends[-1]) == (75_000, 75_004)


def test_fingerprints_are_those_that_saved_lexicons_hold():
    spaces = [chr(code) for code in range(0x3100) if chr(code).isspace() or not chr(code).isprintable()]
    texts = [f"{space}좋 다{space}" for space in spaces]
    digests = [hashlib.blake2b(text.strip().encode(), digest_size=8).digest() for text in texts]
    assert text_hashes(pa.array(texts, pa.large_string())).tobytes() == b"".join(digests)


def test_a_lexicon_remembers_how_it_was_analysed(tmp_path):
    corpus = Corpus.from_texts(["짐캐리 최고", "오늘도맑음이 별로"], ["POS", "NEG"])
    build_lexicon(corpus, quick=True, words=[unicodedata.normalize("NFD", " 오늘도맑음"), ""]).save(
        tmp_path / "own.parquet"
    )
    lexicon = load_lexicon(tmp_path / "own.parquet")
    assert lexicon.tokenizer == Tokenizer("ko", True, ("오늘도맑음",))
    assert [match.entry for match in SentimentAnalyzer(lexicon).analyze("오늘도맑음").matches] == ["오늘도맑음/NNP"]


@pytest.fixture
def analysed(monkeypatch):
    """The texts that reach the English tokeniser, in small parts."""
    seen, tokenise = [], tokenizer_module._english
    monkeypatch.setattr(cache, "PART_CHARS", 300)
    monkeypatch.setattr(tokenizer_module, "_english", lambda texts: seen.extend(texts.to_pylist()) or tokenise(texts))
    return seen


def through_cache(folder, texts=TEXTS, **options):
    assert rows(cache.tokenize_all(texts, ENGLISH, folder, **options)) == [text.split() for text in texts]


def test_an_interrupted_analysis_resumes_and_no_text_is_analysed_twice(tmp_path, analysed):
    def interrupt(stage, done, total):
        if done > 60:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        through_cache(tmp_path, progress=interrupt)
    assert 60 < len(analysed) < 150
    through_cache(tmp_path)
    through_cache(tmp_path)
    assert sorted(analysed) == sorted(set(TEXTS))
    assert len(list(tmp_path.rglob("*.npz"))) == 1


def test_a_damaged_cache_is_rebuilt(tmp_path, analysed):
    through_cache(tmp_path)
    part = next(tmp_path.rglob("*.npz"))
    whole = part.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 0x21]) + whole[at + 1 :] for at in range(0, len(whole), 41)]
    for damaged in [b"", b"junk", whole[: len(whole) // 2], *flipped]:
        part.write_bytes(damaged)
        through_cache(tmp_path)


def test_another_kiwi_or_dictionary_never_shares_tokens(monkeypatch):
    signatures = {each.signature for each in (Tokenizer(), Tokenizer(quick=True), Tokenizer(words=("가",)), ENGLISH)}
    monkeypatch.setattr(tokenizer_module, "version", lambda package: "99")
    assert len(signatures | {Tokenizer().signature}) == 5


def test_a_corpus_keeps_its_cache_folder_from_release_to_release(tmp_path):
    digest = hashlib.sha256("".join(f"{text}\0" for text in TEXTS).encode()).hexdigest()
    assert cache.cache_folder(TEXTS, tmp_path).name == digest[:24]  # or deleting it would leave old tokens behind


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    through_cache(tmp_path)
    monkeypatch.setattr(limits, "CACHE_BYTES", 10)
    through_cache(tmp_path, TEXTS[:9])
    assert list(tmp_path.iterdir()) == [cache.cache_folder(TEXTS[:9], tmp_path)]


def test_a_preview_keeps_texts_with_their_labels(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "PART_CHARS", 1000)
    corpus, previews = Corpus(sample("en").texts, sample("en").labels, "en", cache_dir=tmp_path), []
    cache.tokenize_corpus(corpus, preview=previews.append)
    (part,) = previews
    assert set(zip(part.tokens.texts.to_pylist(), np.array(part.labels)[part.y], strict=True)) < set(
        zip(corpus.texts, corpus.labels, strict=True)
    )


AWKWARD = {
    "repeated": "보통" * 40_000,
    "laughter": "ㅋ" * 50_000,
    "unspaced": "".join(map(chr, random.Random(0).choices(range(0xAC00, 0xD7A4), k=100_000))),
    "negations": "안 좋지 않지만 " * 5_000,
    "accents": "e" + "\u0301\u0323" * 10_000,
    "dashes": "-" + "_" * 50_000,
    "surrogates": "좋다\ud800 \udfff",
    "invisible": "좋\x00다 \ufeff최고",
    "spaces": " \t\n\u3000",
    "empty": "",
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("lexicon", ["reviews", "english"])
def test_awkward_texts_are_explained(lexicon, name):
    analysis = SentimentAnalyzer(lexicon).analyze(AWKWARD[name])
    assert sum(part.contribution for part in word_scores(analysis)) == pytest.approx(analysis.margin - analysis.bias)


@pytest.mark.parametrize("quick", [False, True])
def test_awkward_texts_can_be_learned_from(quick, tmp_path):
    texts = [text[:2000] for text in AWKWARD.values()]
    lexicon = build_lexicon(Corpus.from_texts(texts, ["POS", "NEG"] * 5, language="ko"), fit=True, quick=quick)
    lexicon.save(tmp_path / "odd.csv")
    assert load_lexicon(tmp_path / "odd.csv").entries == lexicon.entries


def test_an_overlong_text_is_refused():
    with pytest.raises(KosacError, match="up to 100,000 characters"):
        SentimentAnalyzer("english").analyze("a" * (limits.TEXT_CHARS + 1))
