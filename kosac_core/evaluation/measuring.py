"""Test a lexicon on labelled texts, leaving out those that it has seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..classifier import SentimentAnalyzer
from ..corpus import Corpus
from ..importing.catalogue import load_lexicon
from ..lexicon.editing import with_threshold
from ..lexicon.model import Lexicon
from ..messages import KosacError, Message, Plural, Progress, quiet
from ..scoring.explaining import language_notes
from ..scoring.scorer import Scorer
from ..tokens.cache import Examples, tokenize_corpus
from .figures import Evaluation

Testable = str | Path | Lexicon | SentimentAnalyzer
UNRECORDED = Message(
    "This lexicon, or a part of it, does not record its corpus. If it was built from these texts, "
    "the figures flatter it."
)


def text_count(count: int) -> Plural:
    return Plural("{count:,} text", "{count:,} texts", count=count)


def seen_rows(fingerprints: np.ndarray | None, examples: Examples) -> np.ndarray:
    """The texts that are among a lexicon's training texts.

    Unrelated corpora share short reviews such as 좋아요 by chance. They are taken to overlap only when more than one
    in fifty of the longer texts is shared too.
    """
    seen = pd.Index(examples.hashes).isin([] if fingerprints is None else fingerprints)
    long = examples.tokens.characters >= 15
    return seen if seen.mean() > 0.5 or seen[long].sum() > long.sum() / 50 else np.zeros(len(seen), dtype=bool)


def evaluate_examples(scorer: Scorer, examples: Examples) -> Evaluation:
    """Evaluate on the texts whose label the lexicon knows and, if there are any, that it was not built from."""
    lexicon, notes = scorer.lexicon, []
    usable = np.isin(examples.labels, lexicon.labels)[examples.y]
    if not usable.any():
        raise KosacError(
            "The corpus has the labels {theirs} and the lexicon has {ours}. Give the corpus the lexicon's labels.",
            theirs=", ".join(examples.labels),
            ours=", ".join(lexicon.labels),
        )
    if not usable.all():
        notes.append(
            Message("Left out: {texts} with a label that the lexicon lacks.", texts=text_count((~usable).sum()))
        )
    seen = seen_rows(lexicon.seen, examples) & usable
    held_out = None if lexicon.seen is None else bool((usable & ~seen).any())
    if held_out is False:
        notes.append(
            Message("The lexicon has learned from all these texts, so the figures do not tell how it does on new ones.")
        )
    elif seen.any():
        notes.append(Message("Left out: {texts} that the lexicon was built from.", texts=text_count(seen.sum())))
        usable &= ~seen
    if held_out is not False and lexicon.has_unrecorded_texts:
        held_out = None
        notes.append(UNRECORDED)
    tested = examples if usable.all() else examples.take(np.flatnonzero(usable))
    skipped = len(examples) - len(tested)
    return Evaluation(scorer, tested, scorer.score(tested.tokens), lexicon.threshold, held_out, skipped, notes)


def check_language(lexicon: Lexicon, language: str | None) -> None:
    for note in language_notes(lexicon.language, language):
        raise KosacError("{note}", note=note)


def scorer_for(lexicon: Testable, scoring: str | None = None, threshold: float | None = None) -> Scorer:
    """An analyzer's scorer with its rules and weights, or the usual one. What is left as None stays as it is."""
    scorer = lexicon.scorer if isinstance(lexicon, SentimentAnalyzer) else Scorer(load_lexicon(lexicon))
    if threshold is not None and threshold != scorer.lexicon.threshold:
        if not -1 <= threshold <= 1:
            raise KosacError("The threshold is a polarity score, from -1 to 1.")
        scorer = replace(scorer, lexicon=with_threshold(scorer.lexicon, threshold))
    return scorer if scoring in (None, scorer.scoring) else replace(scorer, scoring=scoring)


def examples_for(lexicon: Lexicon, corpus: Corpus, progress: Progress) -> Examples:
    check_language(lexicon, corpus.language)
    return tokenize_corpus(corpus, lexicon.tokenizer, progress=progress)


def of_corpus(evaluation: Evaluation, corpus: Corpus, examples: Examples) -> Evaluation:
    """The evaluation with its corpus's checksum, and with the file's unused rows among the skipped."""
    return replace(evaluation, skipped=evaluation.skipped + len(corpus.left_out), corpus_checksum=examples.checksum)


def evaluate(
    lexicon: Testable,
    corpus: Corpus,
    *,
    scoring: str | None = None,
    threshold: float | None = None,
    progress: Progress = quiet,
) -> Evaluation:
    """Measure a lexicon, or a `SentimentAnalyzer` with its rules and weights. The threshold is the lexicon's."""
    scorer = scorer_for(lexicon, scoring, threshold)
    examples = examples_for(scorer.lexicon, corpus, progress)
    return of_corpus(evaluate_examples(scorer, examples), corpus, examples)
