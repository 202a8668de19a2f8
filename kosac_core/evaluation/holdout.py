"""Honest figures for a lexicon on its own corpus: one built alike from some of the texts is tested on the rest."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from ..corpus import Corpus, fingerprints, split_rows
from ..importing.parquet import read_lexicon
from ..learning.building import check_entries, check_labels, learn
from ..learning.counting import count_with_part
from ..lexicon.base import Edit
from ..lexicon.editing import with_edits, with_threshold
from ..lexicon.model import Lexicon
from ..lexicon.parquet import write_lexicon
from ..lexicon.settings import Settings
from ..messages import N_, KosacError, Message, Progress, quiet
from ..scoring.matching import rows_to_search, word_matches
from ..scoring.scorer import Scorer, in_pieces
from ..tokens.cache import Examples, cache_folder, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .figures import Evaluation
from .measuring import UNRECORDED, Testable, evaluate_examples, examples_for, of_corpus, scorer_for, text_count


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a lexicon is learned: its settings, and the lexicon that it starts from, if any."""

    settings: Settings
    start: Lexicon | None = None

    @property
    def held_out(self) -> bool | None:
        """None if the starting lexicon may have seen any text."""
        return None if self.start is not None and self.start.has_unrecorded_texts else True

    def learn(self, examples: Examples, progress: Progress = quiet) -> Lexicon:
        return learn(examples, self.settings, start=self.start, progress=progress)

    def digest(self, examples: Examples, seed: int) -> str:
        """Stands for all that a held-out lexicon depends on, the order of the texts included."""
        digest = hashlib.sha256(repr((self.settings, examples.tokenizer.signature, examples.labels, seed)).encode())
        arrays: list[np.ndarray | None] = [examples.hashes, examples.y]
        if self.start is not None:
            arrays += [self.start.keys.keys, self.start.evidence, self.start.bias, self.start.seen]
        for array in arrays:
            digest.update(b"" if array is None else array.tobytes())
        return digest.hexdigest()[:16]


def own_recipe(lexicon: Lexicon, examples: Examples) -> Recipe | None:
    """How to build the lexicon again, if it came from exactly these texts with exactly these labels."""
    base = lexicon.base or lexicon
    if base.settings is None:
        return None
    own = base.corpus_checksum == examples.checksum if base.corpus_checksum else _counts_agree(base, examples)
    return Recipe(base.settings, base.start) if own else None


def _counts_agree(lexicon: Lexicon, examples: Examples) -> bool:
    """For a lexicon that records no checksum: whether it saw just these texts, and they give it its counts again.

    Another version of the tokenizer changes how often a few entries occur. Other labels leave that as it is, and
    move the counts between labels.
    """
    if lexicon.seen is None or lexicon.labels != examples.labels:
        return False
    if not np.array_equal(lexicon.seen, fingerprints(examples.hashes)):
        return False
    counts, first = np.zeros(lexicon.counts.size, dtype=np.int64), 0
    for matches, size in in_pieces(lambda piece: (word_matches(lexicon, piece), len(piece)), examples.tokens):
        np.add.at(counts, matches.entry * len(lexicon.labels) + examples.y[first + matches.text], 1)
        first += size
    words = ~lexicon.keys.letters
    recounted, stored = counts.reshape(lexicon.counts.shape)[words], lexicon.counts[words]
    same_total = recounted.sum(axis=1) == stored.sum(axis=1)
    moved = same_total & (recounted != stored).any(axis=1)
    return same_total.sum() >= 0.8 * len(stored) and moved.sum() <= 0.002 * len(stored)


def unseen_by_start(recipe: Recipe, examples: Examples, rows: np.ndarray) -> tuple[np.ndarray, list[Message]]:
    """Of these rows, those that the starting lexicon has not learned from, and a note on the others."""
    warnings = [] if recipe.held_out else [UNRECORDED]
    if recipe.start is None or recipe.start.seen is None:
        return rows, warnings
    seen = pd.Index(examples.hashes[rows]).isin(recipe.start.seen)
    note = Message("Left out: {texts} that the starting lexicon was built from.", texts=text_count(seen.sum()))
    return rows[~seen], [note, *warnings] if seen.any() else warnings


def rebuilt_scorer(scorer: Scorer, part: Lexicon) -> Scorer:
    """The scorer's rules, weights, edits and threshold, on a lexicon that was learned from part of the texts."""
    return replace(scorer, lexicon=with_edits(with_threshold(part, scorer.lexicon.threshold), scorer.lexicon.edits))


def _stored_fit(recipe: Recipe, train: Examples, path: Path, progress: Progress) -> Lexicon:
    """A fit takes long, so it is kept beside the corpus's tokens."""
    with suppress(KosacError, OSError):
        return read_lexicon(path.read_bytes(), path.name)
    part = recipe.learn(train, lambda _, done, total: progress(N_("Testing on held-out texts"), done, total))
    with suppress(KosacError):
        write_lexicon(replace(part, start=None), path)
    return part


@cached(
    LRUCache(3), lambda recipe, examples, seed, *_: (recipe.digest(examples, seed), recipe.held_out), threading.Lock()
)
def _test_on_fifth(
    recipe: Recipe, examples: Examples, seed: int, corpus: Corpus, progress: Progress, part: Lexicon | None = None
) -> Evaluation | None:
    """None if no fair test text is left. The latest results are kept, so that Evaluate need not repeat Build."""
    train, held = split_rows(examples.hashes, examples.y, seed=seed)
    tested, notes = unseen_by_start(recipe, examples, held)
    if not len(tested):
        return None
    if part is None and recipe.settings.fit:
        path = cache_folder(corpus.texts, corpus.cache_dir) / f"held-out-{recipe.digest(examples, seed)}.parquet"
        part = _stored_fit(recipe, examples.take(train), path, progress)
    scorer, test = Scorer(recipe.learn(examples.take(train)) if part is None else part), examples.take(tested)
    note = Message(
        "The lexicon has learned from this whole corpus. So these figures are for a held-out lexicon: one built the "
        "same way from {train}, and tested on the other {held:,}.",
        train=text_count(len(train)),
        held=len(held),
    )
    skipped = len(held) - len(tested)
    return Evaluation(
        scorer,
        test,
        scorer.score(test.tokens),
        held_out=recipe.held_out,
        skipped=skipped,
        notes=[note, *notes],
        seed=seed,
    )


def held_out_evaluation(
    lexicon: Testable,
    corpus: Corpus,
    *,
    scoring: str | None = None,
    threshold: float | None = None,
    seed: int = 0,
    progress: Progress = quiet,
) -> Evaluation:
    """As `evaluate`, but on the lexicon's own corpus one built alike from four fifths is tested on the rest."""
    scorer = scorer_for(lexicon, scoring, threshold)
    examples = examples_for(scorer.lexicon, corpus, progress)
    progress(N_("Testing on held-out texts"), 0, 1)
    recipe = own_recipe(scorer.lexicon, examples)
    tested = _test_on_fifth(recipe, examples, check_seed(seed), corpus, progress) if recipe else None
    if tested is None:
        return of_corpus(evaluate_examples(scorer, examples), corpus, examples)
    rebuilt = rebuilt_scorer(scorer, tested.scorer.lexicon)
    if (scorer.scoring, scorer.rules, scorer.ngram_weights) == (tested.scorer.scoring, tested.scorer.rules, {}):
        scores = after_edits(tested, scorer.lexicon.edits).scores
    else:
        scores = rebuilt.score(tested.examples.tokens)
    tested = replace(tested, scorer=rebuilt, scores=scores, threshold=scorer.lexicon.threshold)
    return of_corpus(tested, corpus, examples)


def check_seed(seed: int) -> int:
    if seed < 0:
        raise KosacError("The seed must be a whole number, 0 or more.")
    return seed


def after_edits(evaluation: Evaluation, edits: tuple[Edit, ...]) -> Evaluation:
    """The same evaluation with exactly these edits. Only the texts that hold a changed entry are scored again."""
    tested = evaluation.scorer.lexicon
    if tested.edits == edits:
        return evaluation
    scorer = replace(evaluation.scorer, lexicon=with_edits(tested, edits))
    shorter = min(len(tested.edits), len(edits))
    same = next((number for number in range(shorter) if tested.edits[number] != edits[number]), shorter)
    changed = list({entry for edit in (*tested.edits[same:], *edits[same:]) for entry in edit.entries})
    tokens = evaluation.examples.tokens
    rows = rows_to_search(changed, tokens, tested.language)
    return replace(evaluation, scorer=scorer, scores=evaluation.scores.with_rows(rows, scorer.score(tokens.take(rows))))


def build_and_test(
    corpus: Corpus,
    settings: Settings,
    tokenizer: Tokenizer,
    *,
    start: Lexicon | None = None,
    progress: Progress = quiet,
    preview: Callable[[Lexicon], None] | None = None,
) -> tuple[Lexicon, Evaluation | None]:
    """A lexicon from the whole corpus, and its held-out figures unless the corpus is too small to split."""
    check_labels(corpus.label_counts)

    def show_preview(part: Examples) -> None:
        if preview:
            preview(learn(part, Settings((1,), pos_tag=settings.pos_tag)))

    examples = tokenize_corpus(corpus, tokenizer, progress=progress, preview=show_preview)
    if start is not None:
        settings = replace(settings, fit=True)
    recipe = Recipe(settings.resolved(len(corpus), corpus.language), start)
    train, held = split_rows(examples.hashes, examples.y)
    if recipe.settings.fit:
        whole, part = recipe.learn(examples, progress), None
    else:
        progress(N_("Counting n-grams"), 0, 1)
        whole, part = count_with_part(examples, train, recipe.settings)
    whole = check_entries(replace(whole, source=corpus.name))
    if len(corpus) - corpus.duplicates < 10 + len(examples.labels) or not len(held):
        return whole, None
    progress(N_("Testing on held-out texts"), 0, 1)
    tested = _test_on_fifth(recipe, examples, 0, corpus, progress, part) or evaluate_examples(Scorer(whole), examples)
    return whole, of_corpus(tested, corpus, examples)
