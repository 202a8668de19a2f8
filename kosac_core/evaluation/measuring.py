"""How well a lexicon labels texts, and whether it has seen them before."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..catalogue import load_lexicon
from ..corpus import Corpus
from ..lexicon.model import Lexicon
from ..messages import KosacError, Message
from ..progress import Progress, quiet
from ..scoring.explaining import language_notes
from ..scoring.scorer import Scorer, Scores
from ..stats import wilson
from ..tokens.cache import Examples, tokenize_corpus

FIGURES = ("coverage", "accuracy", "accuracy_covered", "balanced_accuracy")


def seen_rows(lexicon: Lexicon, examples: Examples) -> np.ndarray:
    """The texts that the lexicon was built from.

    Unrelated corpora share short reviews such as 좋아요 by chance. They are taken to overlap only when more than one
    in fifty of the longer texts is shared too.
    """
    seen = pd.Index(examples.hashes).isin(lexicon.seen if lexicon.seen is not None else [])
    long = examples.tokens.characters >= 15
    return seen if seen.mean() > 0.5 or seen[long].sum() > long.sum() / 50 else np.zeros(len(seen), dtype=bool)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Shares run from 0 to 1. `held_out` is None where the lexicon does not record what it was built from."""

    scorer: Scorer
    examples: Examples
    scores: Scores
    threshold: float = 0.0
    held_out: bool | None = True
    skipped: int = 0
    notes: list[Message] = field(default_factory=list)

    @cached_property
    def truth(self) -> np.ndarray:
        """Each text's label, as a column of the lexicon."""
        return pd.Index(self.scores.labels).get_indexer(self.examples.labels)[self.examples.y]

    @cached_property
    def predicted(self) -> np.ndarray:
        """A verdict is chosen among the labels that the corpus uses, if it uses at least two."""
        among = np.isin(self.scores.labels, self.examples.labels)
        return self.scores.decide(self.threshold, among if among.sum() > 1 else None)

    @cached_property
    def right(self) -> np.ndarray:
        return self.predicted == self.truth

    @cached_property
    def confusion(self) -> np.ndarray:
        """True labels down, verdicts across, and a last column for no verdict."""
        width = len(self.scores.labels) + 1
        cells = self.truth * width + self.predicted % width
        return np.bincount(cells, minlength=(width - 1) * width).reshape(-1, width)

    @property
    def entries(self) -> int:
        return len(self.scorer.lexicon)

    @property
    def rows(self) -> int:
        return len(self.examples)

    @property
    def coverage(self) -> float:
        return float((self.scores.matches > 0).mean())

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def accuracy_covered(self) -> float:
        return self.accuracy / self.coverage if self.coverage else 0.0

    @property
    def balanced_accuracy(self) -> float:
        return float(self.per_label()["recall"].mean())

    @property
    def majority(self) -> float:
        """The accuracy of always answering with the commonest label."""
        return float(np.bincount(self.truth).max() / self.rows)

    def per_label(self) -> pd.DataFrame:
        hits, true, said = self.confusion.diagonal(), self.confusion.sum(axis=1), self.confusion.sum(axis=0)[:-1]
        precision, recall = hits / np.where(said, said, np.nan), hits / np.maximum(true, 1)
        frame = pd.DataFrame({"label": self.scores.labels, "texts": true, "precision": precision, "recall": recall})
        return frame[true > 0]

    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals: Wilson's, and for balanced accuracy the recalls' Wilson intervals combined in quadrature."""
        right, covered = self.right.sum(), (self.scores.matches > 0).sum()
        labels = self.per_label()
        bounds = wilson(labels["recall"] * labels["texts"], labels["texts"])
        below, above = (np.sqrt(((bound - labels["recall"]) ** 2).sum()) / len(labels) for bound in bounds)
        return {
            "coverage": wilson(covered, self.rows),
            "accuracy": wilson(right, self.rows),
            "accuracy_covered": wilson(right, covered),
            "balanced_accuracy": (self.balanced_accuracy - below, self.balanced_accuracy + above),
        }

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("entries", "rows", "skipped", *FIGURES, "held_out")}


def evaluate_examples(scorer: Scorer, examples: Examples, *, threshold: float = 0.0, skipped: int = 0) -> Evaluation:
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
        notes.append(Message("Left out: {rows:,} texts with a label that the lexicon lacks.", rows=(~usable).sum()))
    seen = seen_rows(lexicon, examples) & usable
    held_out = None if lexicon.seen is None else bool((usable & ~seen).any())
    if held_out is False:
        notes.append(Message("The lexicon was built from these very texts, so these figures flatter it."))
    elif seen.any():
        notes.append(Message("Left out: {rows:,} texts that the lexicon was built from.", rows=seen.sum()))
        usable &= ~seen
    elif held_out is None and lexicon.kind == "counted" and not lexicon.raw:
        notes.append(
            Message(
                "This lexicon does not record its corpus. If it was built from these texts, the figures flatter it."
            )
        )
    tested = examples if usable.all() else examples.take(np.flatnonzero(usable))
    skipped += len(examples) - len(tested)
    return Evaluation(scorer, tested, scorer.score(tested.tokens), threshold, held_out, skipped, notes)


def check_language(lexicon: Lexicon, language: str | None) -> None:
    for note in language_notes(lexicon.language, language):
        raise KosacError("{note}", note=note)


def evaluate(
    lexicon: str | Path | Lexicon,
    corpus: Corpus,
    *,
    scoring: str = "multiscale",
    threshold: float = 0.0,
    progress: Progress = quiet,
) -> Evaluation:
    scorer = Scorer(load_lexicon(lexicon), scoring)
    check_language(scorer.lexicon, corpus.language)
    examples = tokenize_corpus(corpus, scorer.lexicon.tokenizer, progress=progress)
    return evaluate_examples(scorer, examples, threshold=threshold, skipped=len(corpus.left_out))
