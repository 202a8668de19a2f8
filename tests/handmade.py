"""Tokens and lexicons built by hand, and the plain definitions that the fast code is held to."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

from kosac_core import Corpus, Lexicon, build_lexicon, read_corpus
from kosac_core.corpus import text_hashes
from kosac_core.disk import BUNDLED
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.cache import Examples
from kosac_core.tokens.tokenizer import Tokenizer

WORDS = ["좋/VA", "싫/VA", "영화/NNG", "안/MAG", "다/EF", ";/SP", "1/2/W_SERIAL", "짐 캐리/NNP"]
texts_of_words = st.lists(st.lists(st.sampled_from(WORDS), max_size=12), min_size=1, max_size=8)
grams = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(tuple)
counted_grams = st.dictionaries(grams, st.tuples(st.integers(0, 50), st.integers(1, 9)), min_size=1, max_size=30)


def tokens_of(rows):
    """Each row is a list of tokens, or a string of them. Its text is their forms, spaced."""
    rows = [row.split() if isinstance(row, str) else row for row in rows]
    texts, starts, ends = [], [], []
    for row in rows:
        text = ""
        for token in row:
            starts.append(len(text))
            text += token.rpartition("/")[0] or token
            ends.append(len(text))
            text += " "
        texts.append(text.rstrip())
    flat = [token for row in rows for token in row]
    return Tokens.from_lists(pa.array(texts, pa.large_string()), flat, starts, ends, [len(row) for row in rows])


def examples_of(rows, y, labels=("NEG", "POS")):
    tokens = tokens_of(rows)
    return Examples(tokens, np.array(y, dtype=np.int8), labels, text_hashes(tokens.texts), Tokenizer())


def counted(counts, labels=("NEG", "POS"), *, language="ko", **fields):
    entries = pa.array([key if isinstance(key, str) else " ".join(key) for key in counts], pa.string())
    table = np.array(list(counts.values()), dtype=np.int64).reshape(-1, len(labels))
    return Lexicon(entries, tuple(labels), table, tokenizer=Tokenizer(language), **fields)


def scored(scores, *, language="ko"):
    weights = np.array([[0.0, score] for score in scores.values()])
    return counted(dict.fromkeys(scores, (0, 0)), language=language, weights=weights, kind="scored")


def counts_of(lexicon):
    return dict(zip(lexicon.entries.to_pylist(), map(tuple, lexicon.counts.tolist()), strict=True))


def weights_of(lexicon):
    return dict(zip(lexicon.entries.to_pylist(), lexicon.weight.tolist(), strict=True))


def plain_grams(symbols, lengths):
    return [(start, tuple(symbols[start : start + n])) for n in lengths for start in range(len(symbols) - n + 1)]


def plain_counts(rows, y, lengths, width):
    tallies = [Counter() for _ in range(width)]
    for row, label in zip(rows, y, strict=True):
        tallies[label].update(gram for _, gram in plain_grams(row, lengths))
    return {gram: tuple(tally[gram] for tally in tallies) for gram in sum(tallies, Counter())}


def plain_matches(entries, row, *, greedy):
    found = [(start, gram) for start, gram in plain_grams(row, range(1, 6)) if gram in entries]
    if not greedy:
        return found
    chosen, reached = [], 0
    for start, gram in sorted(found, key=lambda match: (match[0], -len(match[1]))):
        if start >= reached:
            chosen.append((start, gram))
            reached = start + len(gram)
    return chosen


def plain_probabilities(counts, row, *, greedy, weights=None):
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    skews = [1 if not total else total * len(totals) / sum(totals) for total in totals]
    logs = [0.0] * len(totals)
    for _, gram in plain_matches(counts, row, greedy=greedy):
        smoothed = [count / skew + 1 for count, skew in zip(counts[gram], skews, strict=True)]
        share = 0.1 if not greedy and set(gram) <= {"다/EF", ";/SP"} else 1
        for label, value in enumerate(smoothed):
            logs[label] += share * (weights or {}).get(len(gram), 1) * math.log(value / sum(smoothed))
    return [math.exp(log) / sum(map(math.exp, logs)) for log in logs]


@cache
def sample(language="ko"):
    return read_corpus(BUNDLED / f"sample-{language}.tsv")


@cache
def sample_lexicon(language="ko", *, fit=False):
    return build_lexicon(sample(language), fit=fit)


def part_of(corpus, rows):
    return Corpus.from_texts(corpus.texts[rows], corpus.labels[rows], language=corpus.language)
