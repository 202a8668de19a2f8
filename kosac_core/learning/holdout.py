"""Honest figures for a lexicon on its own corpus: a twin, built alike from four fifths, is tested on the rest."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ..analysis.analyser import Analyser
from ..analysis.cache import Examples, analyse, cache_folder
from ..corpus import Corpus
from ..lexicon.editing import with_edits
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..messages import N_, KosacError, Message
from ..progress import Progress, quiet
from ..scoring.matching import occurrences
from ..scoring.scorer import Scorer, Scores
from ..storage.parquet import read_lexicon, write_lexicon
from .building import check_entries, check_labels, learn
from .evaluation import Evaluation, assess, check_language, seen_rows


def _twin(settings: Settings, corpus: Corpus, train: Examples, progress: Progress) -> Lexicon:
    if not settings.fit:
        return learn(train, settings)
    recipe = repr((settings, train.analyser.signature, train.labels)).encode() + train.y.tobytes()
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
    examples = analyse(corpus, lexicon.analyser, progress=progress)
    progress(N_("Testing on held-out texts"), 0, 1)
    if lexicon.settings is None or not seen_rows(lexicon, examples).all():
        return assess(Scorer(lexicon, scoring), examples, skipped=len(corpus.left_out))
    return after_edits(_test_twin(lexicon.settings, corpus, examples, scoring, progress), lexicon)


def _test_twin(settings: Settings, corpus: Corpus, examples: Examples, scoring: str, progress: Progress) -> Evaluation:
    train, held = examples.split()
    twin = Scorer(_twin(settings, corpus, train, progress), scoring)
    note = Message(
        "The lexicon was built from this corpus. So these figures are for a twin, built the same way from "
        "{train:,} texts and tested on the other {held:,}.",
        train=len(train),
        held=len(held),
    )
    return Evaluation(twin, held, twin.score(held.tokens), notes=[note])


def after_edits(evaluation: Evaluation, lexicon: Lexicon) -> Evaluation:
    """The same evaluation with `lexicon`'s edits. Only the texts that hold an edited entry are scored again."""
    tested = evaluation.scorer.lexicon
    if tested.edits == lexicon.edits:
        return evaluation
    scorer = replace(evaluation.scorer, lexicon=with_edits(tested, lexicon.edits))
    touched = list({entry for edit in (*tested.edits, *lexicon.edits) for entry in edit.entries})
    tokens, old = evaluation.examples.tokens, evaluation.scores
    rows = np.unique(np.concatenate([found.text for found in occurrences(touched, tokens, lexicon.language)]))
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
    analyser: Analyser,
    *,
    progress: Progress = quiet,
    preview: Callable[[Lexicon], None] | None = None,
) -> tuple[Lexicon, Evaluation | None]:
    """A lexicon from the whole corpus, and its twin's figures unless the corpus is too small to split."""
    check_labels(corpus.label_counts)

    def glimpse(part: Examples) -> None:
        if preview:
            preview(learn(part, Settings((1,), pos_tag=settings.pos_tag)))

    examples = analyse(corpus, analyser, progress=progress, preview=glimpse)
    settings = settings.resolved(len(corpus), corpus.language)
    testable = len(corpus) - corpus.duplicates >= 10 + len(examples.labels)
    # Two counts can run side by side. A fit already uses two threads, and too much memory to run twice.
    with ThreadPoolExecutor(1 if settings.fit or len(examples.tokens.ids) > 10_000_000 else 2) as pool:
        whole = pool.submit(learn, examples, settings, progress=progress)
        twin = pool.submit(_test_twin, settings, corpus, examples, "multiscale", progress) if testable else None
    return check_entries(replace(whole.result(), source=corpus.name)), twin.result() if twin else None
