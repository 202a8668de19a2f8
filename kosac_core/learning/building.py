"""From a corpus to a lexicon."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..corpus import Corpus
from ..importing.catalogue import load_lexicon
from ..lexicon.editing import with_edits
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..messages import N_, KosacError, Progress, quiet
from ..tokens.cache import Examples, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .adapting import adapt
from .counting import count
from .fitting import fit

_CHARACTER_NGRAMS = {"ko": (1, 2, 3, 4), "en": (3, 4, 5)}
_BLOCK_CHARS = 7_000_000  # a fit holds the matches of this much text at a time, in about 1 GB


def check_labels(labels: Iterable[str]) -> None:
    names = list(labels)
    if len(names) < 2:
        raise KosacError(
            "Every text has the label {label}. A lexicon learns by comparing labels, so add texts with another one.",
            label="".join(names),
        )


def check_entries(lexicon: Lexicon) -> Lexicon:
    if not len(lexicon):
        raise KosacError("No n-gram passes these settings. Lower min_freq or max.prop, allow more tags, or add texts.")
    return lexicon


def tokenizer_for(corpus: Corpus, start: Lexicon | None, *, quick: bool, words: Iterable[str]) -> Tokenizer:
    """The tokenizer of a build, which must match the starting lexicon's. Refuses a start that cannot be adapted."""
    if start is None:
        return Tokenizer(corpus.language, quick, tuple(words))
    if start.language != corpus.language:
        raise KosacError("The lexicon to start from is for another language than these texts. Choose another one.")
    if len(set(start.labels) & set(corpus.label_counts)) < 2:
        raise KosacError(
            "The corpus has the labels {theirs} and the lexicon has {ours}. Give the corpus the lexicon's labels.",
            theirs=", ".join(corpus.label_counts),
            ours=", ".join(start.labels),
        )
    return replace(start.tokenizer, quick=quick, words=(*start.tokenizer.words, *words))


def learn(
    examples: Examples,
    settings: Settings,
    *,
    start: Lexicon | None = None,
    progress: Progress = quiet,
) -> Lexicon:
    """Count, filter and, if the settings say so, fit.

    With `start`, the weights are always fitted, and then mixed with that lexicon's.
    """
    language = examples.tokenizer.language
    if start is not None:
        fitted = replace(settings, fit=True).resolved(len(examples), language)
        own = learn(examples, fitted, progress=progress)
        return adapt(start, examples, own, partial(learn, settings=fitted), progress)
    settings = settings.resolved(len(examples), language)
    progress(N_("Counting n-grams"), 0, 1)
    letters = _CHARACTER_NGRAMS[language] if settings.fit and settings.pos_tag == "all" else ()
    blocks = 1 + int(examples.tokens.characters.sum()) // _BLOCK_CHARS if settings.fit else 1
    least = max(settings.min_freq or 1, blocks)  # rarer n-grams would fill the memory, and seldom be kept
    lexicon = count(examples, settings.ngrams, least, letters=letters).filtered(settings)
    if not settings.fit or not len(lexicon):
        return lexicon
    return fit(lexicon, examples, blocks=blocks, progress=progress)


def record_start(lexicon: Lexicon, start: Lexicon | None, name: str) -> Lexicon:
    """Give a newly adapted lexicon the name and the edits of the one that it started from."""
    if start is None:
        return lexicon
    return with_edits(replace(lexicon, start_from=name, known_keys=lexicon.keys), start.edits)


def build_lexicon(
    corpus: Corpus,
    *,
    ngrams: Iterable[int] = (1, 2, 3),
    pos_tag: str | Iterable[str] | None = None,
    min_freq: int | None = None,
    max_value_threshold: float = 0.0,
    fit: bool = False,
    start_from: str | Path | Lexicon | None = None,
    quick: bool = False,
    words: Iterable[str] = (),
    progress: Progress = quiet,
) -> Lexicon:
    """Learn a lexicon from all of `corpus`, or adapt `start_from` to it. Settings left as None are chosen to suit."""
    tags = pos_tag if pos_tag is None or isinstance(pos_tag, str) else ",".join(pos_tag)
    settings = Settings(tuple(ngrams), min_freq, max_value_threshold, tags, fit)
    check_labels(corpus.label_counts)
    start = None if start_from is None else load_lexicon(start_from)
    examples = tokenize_corpus(corpus, tokenizer_for(corpus, start, quick=quick, words=words), progress=progress)
    lexicon = check_entries(learn(examples, settings, start=start, progress=progress))
    name = start_from.source if isinstance(start_from, Lexicon) else Path(start_from or "").name
    return record_start(replace(lexicon, source=corpus.name), start, name or "lexicon")
