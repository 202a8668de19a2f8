"""From a corpus to a lexicon."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..corpus import Corpus
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..messages import N_, KosacError
from ..progress import Progress, quiet
from ..tokens.cache import Examples, tokenize_corpus
from ..tokens.tokenizer import Tokenizer
from .counting import count

_LETTER_RUNS = {"ko": (1, 2, 3, 4), "en": (3, 4, 5)}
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


def learn(
    examples: Examples, settings: Settings, *, importance: np.ndarray | None = None, progress: Progress = quiet
) -> Lexicon:
    """Count, filter and, if the settings say so, fit. `importance` makes some texts weigh more in the fit."""
    language = examples.tokenizer.language
    settings = settings.resolved(len(examples), language)
    progress(N_("Counting n-grams"), 0, 1)
    letters = _LETTER_RUNS[language] if settings.fit and settings.pos_tag == "all" else ()
    blocks = 1 + int(examples.tokens.characters.sum()) // _BLOCK_CHARS if settings.fit else 1
    least = max(settings.min_freq or 1, blocks)  # rarer n-grams would fill the memory, and seldom be kept
    lexicon = count(examples, settings.ngrams, least, letters=letters).filtered(settings)
    if not settings.fit or not len(lexicon):
        return lexicon
    from .fitting import fit

    return fit(lexicon, examples, blocks=blocks, importance=importance, progress=progress)


def build_lexicon(
    corpus: Corpus,
    *,
    ngrams: Iterable[int] = (1, 2, 3),
    pos_tag: str | Iterable[str] | None = None,
    min_freq: int | None = None,
    max_value_threshold: float = 0.0,
    fit: bool = False,
    quick: bool = False,
    words: Iterable[str] = (),
    progress: Progress = quiet,
) -> Lexicon:
    """Learn a lexicon from all of `corpus`. Settings left as None are chosen to suit it."""
    tags = pos_tag if pos_tag is None or isinstance(pos_tag, str) else ",".join(pos_tag)
    settings = Settings(tuple(ngrams), min_freq, max_value_threshold, tags, fit)
    check_labels(corpus.label_counts)
    examples = tokenize_corpus(corpus, Tokenizer(corpus.language, quick, tuple(words)), progress=progress)
    return check_entries(replace(learn(examples, settings, progress=progress), source=corpus.name))
