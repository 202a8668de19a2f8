"""What lessons work on: a few typed texts, a sample of a corpus, a short list of words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon, entries_for
from kosac_core.messages import N_, KosacError, Message, Progress, quiet
from kosac_core.reading import Corpus, as_array, text_hashes
from kosac_core.scoring import Scorer, prepare
from kosac_core.tokens import Examples, Tokenizer, Tokens, is_tokenized, tokenize_corpus

MOST_TEXTS, MOST_CHARS = 10_000, 2_000_000
FEWEST_TEXTS = 20
MOST_WORDS = 1000
_BATCH = 500
_samples: WeakKeyDictionary[Corpus, Examples] = WeakKeyDictionary()


def tokenize(texts: Iterable[str], language: str) -> Tokens:
    return Tokenizer(language).tokenize(prepare(texts))


def labelled(tokens: Tokens, labels: Sequence[str], language: str) -> Examples:
    y, names = pd.factorize(pd.Series(labels), sort=True)
    return Examples(tokens, y.astype(np.int8), tuple(names), text_hashes(tokens.texts), Tokenizer(language))


def sample(corpus: Corpus, *, progress: Progress = quiet) -> Examples:
    """The whole corpus, analysed, or a seeded random part of a large one.

    A part is kept in memory only: its tokens on disk would not be found when the corpus is deleted.
    """
    if corpus in _samples:
        return _samples[corpus]
    tokenizer = Tokenizer(corpus.language)
    rows = np.random.default_rng(0).permutation(len(corpus))[:MOST_TEXTS]
    rows = np.sort(rows[np.cumsum(corpus.texts.iloc[rows].str.len().to_numpy()) <= MOST_CHARS])
    if len(rows) == len(corpus):
        return tokenize_corpus(corpus, tokenizer, progress=progress)
    if is_tokenized(corpus, tokenizer):
        tokens = tokenize_corpus(corpus, tokenizer).tokens.take(rows)
    else:
        texts = as_array(corpus.texts).take(rows)
        batches, parts = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)], []
        for part in tokenizer.stream(batches):
            parts.append(part)
            progress(N_("Analysing the texts"), len(parts), len(batches))
        tokens = Tokens.join(parts)
    return _samples.setdefault(corpus, labelled(tokens, corpus.labels.iloc[rows].tolist(), corpus.language))


def sampling_notes(corpus: Corpus, examples: Examples) -> list[Message]:
    if len(examples) == len(corpus):
        return []
    return [
        Message(
            "This corpus is large, so the lesson uses a random sample: {used:,} of its {total:,} texts.",
            used=len(examples),
            total=len(corpus),
        )
    ]


def check_learnable(examples: Examples) -> None:
    """Every split must leave two labels and some words to learn from."""
    _, first = np.unique(examples.hashes, return_index=True)
    first = first[np.diff(examples.tokens.offsets)[first] > 0]
    if len(first) < FEWEST_TEXTS or (np.bincount(examples.y[first]) >= 5).sum() < 2:
        raise KosacError(
            "This lesson needs {least} different texts, with 5 or more under each of two labels. "
            "Choose a larger corpus.",
            least=FEWEST_TEXTS,
        )


def word_list(scores: Iterable[tuple[str, float]], language: str) -> Lexicon:
    """A lexicon of ordinary words with signed scores. Of two spellings of one entry, the later counts."""
    tokenizer = Tokenizer(language)
    weights = {entries_for([word], tokenizer)[0]: score for word, score in scores if word.strip()}
    table = np.column_stack([np.zeros(len(weights)), list(weights.values())])
    counts = np.zeros(table.shape, dtype=np.int64)
    return Lexicon(pa.array(list(weights), pa.string()), (NEG, POS), counts, table, kind="scored", tokenizer=tokenizer)


def signed_words(lexicon: Lexicon) -> Lexicon:
    """A lexicon's positive and negative entries. A learned one lists nearly every word, so it is cut down."""
    usable = ~lexicon.keys.letters & (lexicon.weight != 0)
    if lexicon.kind == "scored":
        return lexicon.take(np.flatnonzero(usable))
    is_polar = np.isin(lexicon.labels, (POS, NEG))[lexicon.evidence.argmax(axis=1)]
    rows = np.flatnonzero(usable & is_polar & lexicon.is_informative & (lexicon.keys.sizes == 1))
    usefulness = np.abs(lexicon.weight[rows]) * np.sqrt(lexicon.freq[rows] + 1)  # the very strongest words are rare
    rows = rows[np.argsort(-usefulness, kind="stable")[:MOST_WORDS]]
    return replace(lexicon.take(rows), bias=None, damped=False)


def sums(words: Lexicon, tokens: Tokens) -> np.ndarray:
    """For each text, the plain sum of its greedy matches' scores."""
    logits = Scorer(words, "greedy").score(tokens).logits
    return np.round(logits[:, words.labels.index(POS)] - logits[:, words.labels.index(NEG)], 9)


def lexicon_notes(lexicon: Lexicon, corpus: Corpus) -> list[Message]:
    notes = []
    if lexicon.kind != "scored":
        notes.append(
            Message("Only {limit:,} of this lexicon's words are used: strong, frequent ones.", limit=MOST_WORDS)
        )
    if corpus.name in lexicon.source.split(", "):
        notes.append(Message("The lexicon was learned from this corpus, so it looks better here than it is."))
    return notes
