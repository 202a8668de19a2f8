"""Honest figures for a lexicon on its own corpus: a twin, built alike from four fifths, is tested on the rest."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..corpus import Corpus, split_rows
from ..learning.building import check_entries, check_labels, learn
from ..learning.counting import count_with_part
from ..lexicon.base import Edit
from ..lexicon.editing import with_edits
from ..lexicon.loading import read_lexicon
from ..lexicon.model import Lexicon
from ..lexicon.parquet import write_lexicon
from ..lexicon.settings import Settings
from ..messages import N_, KosacError, Message
from ..progress import Progress, quiet
from ..scoring.matching import occurrences
from ..scoring.scorer import Scorer, Scores
from ..tokens.cache import Examples, cache_folder, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .measuring import Evaluation, check_language, evaluate_examples, seen_rows

_last_tested: WeakKeyDictionary[Examples, Evaluation] = WeakKeyDictionary()  # so that Evaluate need not repeat Build


def _twin(settings: Settings, corpus: Corpus, train: Examples, progress: Progress) -> Lexicon:
    if not settings.fit:
        return learn(train, settings)
    recipe = repr((settings, train.tokenizer.signature, train.labels)).encode() + train.y.tobytes()
    path = cache_folder(corpus.texts, corpus.cache_dir) / f"twin-{hashlib.sha256(recipe).hexdigest()[:16]}.parquet"
    with suppress(KosacError, OSError):
        return read_lexicon(path.read_bytes(), path.name)
    twin = learn(
        train, settings, progress=lambda _, done, total: progress(N_("Testing on held-out texts"), done, total)
    )
    with suppress(KosacError):
        write_lexicon(twin, path)
    return twin


def held_out_evaluation(
    lexicon: Lexicon, corpus: Corpus, *, scoring: str = "multiscale", progress: Progress = quiet
) -> Evaluation:
    """Evaluate on texts that were not learned from, through a twin if the corpus is the lexicon's own."""
    check_language(lexicon, corpus.language)
    examples = tokenize_corpus(corpus, lexicon.tokenizer, progress=progress)
    progress(N_("Testing on held-out texts"), 0, 1)
    if lexicon.settings is None or not seen_rows(lexicon, examples).all():
        return evaluate_examples(Scorer(lexicon, scoring), examples, skipped=len(corpus.left_out))
    tested = _last_tested.get(examples)
    if tested is None or tested.scorer.lexicon.settings != lexicon.settings:
        train, held = examples.split()
        tested = _test_twin(_twin(lexicon.settings, corpus, train, progress), examples, held)
    if scoring != tested.scorer.scoring:
        scorer = Scorer(tested.scorer.lexicon, scoring)
        tested = replace(tested, scorer=scorer, scores=scorer.score(tested.examples.tokens))
    return after_edits(tested, lexicon.edits)


def _test_twin(twin: Lexicon, whole: Examples, held: Examples) -> Evaluation:
    note = Message(
        "The lexicon was built from this corpus. So these figures are for a twin, built the same way from "
        "{train:,} texts and tested on the other {held:,}.",
        train=len(whole) - len(held),
        held=len(held),
    )
    tested = _last_tested[whole] = Evaluation(Scorer(twin), held, Scorer(twin).score(held.tokens), notes=[note])
    return tested


def after_edits(evaluation: Evaluation, edits: tuple[Edit, ...]) -> Evaluation:
    """The same evaluation with exactly these edits. Only the texts that hold an edited entry are scored again."""
    tested = evaluation.scorer.lexicon
    if tested.edits == edits:
        return evaluation
    scorer = replace(evaluation.scorer, lexicon=with_edits(tested, edits))
    touched = list({entry for edit in (*tested.edits, *edits) for entry in edit.entries})
    tokens, old = evaluation.examples.tokens, evaluation.scores
    rows = np.unique(np.concatenate([found.text for found in occurrences(touched, tokens, tested.language)]))
    new, logits, matches = scorer.score(tokens.take(rows)), old.logits.copy(), old.matches.copy()
    logits[rows], matches[rows] = new.logits, new.matches
    return replace(evaluation, scorer=scorer, scores=Scores(old.labels, old.poles, logits, matches))


def on_shared_texts(first: Evaluation, second: Evaluation) -> list[Evaluation]:
    """Both evaluations cut to the texts that both were tested on, so that their figures can be compared."""

    def keys(each: Evaluation) -> np.ndarray:
        return each.examples.hashes + each.examples.y.astype(np.uint64)

    pair = []
    for each, other in ((first, second), (second, first)):
        rows = np.flatnonzero(pd.Index(keys(each)).isin(keys(other)))
        if not len(rows):
            raise KosacError("No text of this corpus is a fair test for both lexicons. Choose another corpus.")
        scores = replace(each.scores, logits=each.scores.logits[rows], matches=each.scores.matches[rows])
        pair.append(replace(each, examples=each.examples.take(rows), scores=scores))
    return pair


def build_and_test(
    corpus: Corpus,
    settings: Settings,
    tokenizer: Tokenizer,
    *,
    progress: Progress = quiet,
    preview: Callable[[Lexicon], None] | None = None,
) -> tuple[Lexicon, Evaluation | None]:
    """A lexicon from the whole corpus, and its twin's figures unless the corpus is too small to split."""
    check_labels(corpus.label_counts)

    def glimpse(part: Examples) -> None:
        if preview:
            preview(learn(part, Settings((1,), pos_tag=settings.pos_tag)))

    examples = tokenize_corpus(corpus, tokenizer, progress=progress, preview=glimpse)
    settings = settings.resolved(len(corpus), corpus.language)
    train, held = split_rows(examples.hashes, examples.y)
    if len(corpus) - corpus.duplicates < 10 + len(examples.labels) or not len(held):
        return check_entries(replace(learn(examples, settings, progress=progress), source=corpus.name)), None
    if settings.fit:
        whole = learn(examples, settings, progress=progress)
        twin = _twin(settings, corpus, examples.take(train), progress)
    else:
        progress(N_("Counting n-grams"), 0, 1)
        whole, twin = count_with_part(examples, train, settings)
    progress(N_("Testing on held-out texts"), 0, 1)
    return check_entries(replace(whole, source=corpus.name)), _test_twin(twin, examples, examples.take(held))
