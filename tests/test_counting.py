"""Counting and filtering n-grams, whole or in parts."""

import numpy as np
import pytest
from handmade import counted, counts_of, examples_of, part_of, plain_counts, sample, texts_of_words
from hypothesis import given
from hypothesis import strategies as st

from kosac_core import Corpus, KosacError, add_lexicons, build_lexicon
from kosac_core.learning.building import learn
from kosac_core.learning.counting import count, count_with_part
from kosac_core.lexicon.settings import Settings
from kosac_ui.services import streaming
from kosac_ui.services.streaming import build_streaming

THIRDS = slice(200), slice(200, 400), slice(400, None)


@given(texts_of_words, st.sets(st.integers(1, 5), min_size=1), st.integers(1, 3))
def test_counts_are_those_of_a_counter(rows, lengths, least):
    y = [number % 3 for number in range(len(rows))]
    lexicon = count(examples_of(rows, y, ("a", "b", "c")), sorted(lengths), least, letters=(1, 2, 4))
    letters = ["".join(token.rpartition("/")[0] for token in row).replace(" ", "") for row in rows]
    words, runs = plain_counts(rows, y, lengths, 3), plain_counts(letters, y, (1, 2, 4), 3)
    expected = {" ".join(gram): counts for gram, counts in words.items() if sum(counts) >= least}
    expected |= {"".join(run) + "/CHAR": counts for run, counts in runs.items() if sum(counts) >= 3}
    assert counts_of(lexicon) == expected


@given(texts_of_words, st.integers(1, 3), st.sampled_from([0, 0.7]), st.sampled_from(["content", "all"]))
def test_one_count_gives_the_whole_and_a_part(rows, least, share, tags):
    examples, settings = examples_of(rows, [n % 2 for n in range(len(rows))]), Settings((1, 2), least, share, tags)
    some = np.flatnonzero(np.arange(len(rows)) % 3 != 1)
    for joint, alone in zip(count_with_part(examples, some, settings), (examples, examples.take(some)), strict=True):
        assert counts_of(joint) == counts_of(learn(alone, settings))
        assert joint.seen.tolist() == sorted(set(alone.hashes.tolist()))


def test_filters_are_inclusive_and_one_content_word_is_enough():
    examples = examples_of(["좋/VA 다/EF"] * 10 + ["싫/VA"] * 9, [1] * 7 + [0] * 12)
    assert counts_of(learn(examples, Settings((1, 2), 10, 0.7))) == {"좋/VA": (3, 7), "좋/VA 다/EF": (3, 7)}
    assert counts_of(learn(examples, Settings((1, 2), 9, 0.71))) == {"싫/VA": (9, 0)}
    assert counts_of(learn(examples, Settings((1,), 1, 0, "ef"))) == {"다/EF": (3, 7)}


def test_the_columns():
    row = counted({"짐 캐리/NNP 좋/VA": (1, 3)}).to_frame().iloc[0].to_dict()
    assert list(row) == ["entry", "ngram", "NEG", "POS", "freq", "max.value", "max.prop"]
    assert list(row.values()) == ["짐 캐리/NNP 좋/VA", 2, 1, 3, 4, "POS", 0.75]


def test_lexicons_of_parts_add_up_to_the_whole():
    parts = [build_lexicon(part_of(sample(), rows), min_freq=1) for rows in THIRDS]
    assert counts_of(add_lexicons(parts)) == counts_of(build_lexicon(sample(), min_freq=1))


@pytest.mark.parametrize("options", [{}, {"min_freq": 3, "max_value_threshold": 0.7, "pos_tag": "all"}])
@pytest.mark.parametrize("piece_chars", [1, 10**6])
def test_streaming_gives_the_whole_even_when_a_piece_has_one_label(options, piece_chars, monkeypatch):
    monkeypatch.setattr(streaming, "_PIECE_CHARS", piece_chars)
    corpus = sample()
    pieces = [part_of(corpus, corpus.labels == label) for label in ("POS", "NEG")]
    streamed, whole = build_streaming(pieces, Settings(**options)), build_lexicon(corpus, **options)
    assert counts_of(streamed) == counts_of(whole)
    assert (streamed.settings, streamed.seen.tolist()) == (whole.settings, whole.seen.tolist())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ngrams": [6]}, "from 1 to 5"),
        ({"ngrams": []}, "from 1 to 5"),
        ({"min_freq": 0}, "1 or more"),
        ({"max_value_threshold": 70}, "from 0 to 1"),
        ({"pos_tag": "NNG,XYZ"}, "Unknown tags: XYZ"),
        ({"min_freq": 10_000}, "No n-gram passes"),
        ({"min_freq": 10_000, "fit": True, "pos_tag": "content"}, "No n-gram passes"),
    ],
)
def test_settings_that_cannot_work_are_explained(options, cause):
    with pytest.raises(KosacError, match=cause):
        build_lexicon(sample(), **options)


def test_one_label_is_explained():
    with pytest.raises(KosacError, match="Every text has the label POS"):
        build_lexicon(Corpus.from_texts(["good", "fine"], ["POS", "POS"]))
