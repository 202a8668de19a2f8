"""The lexicon: entries, their counts per label, and the weight each adds to a score."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..labels import NEG, POS
from ..stats import correct_skew
from ..tokens.tokenizer import Tokenizer
from .keys import Keys
from .settings import CONTENT, GRAMMATICAL, Settings, parse_tags, tag_pattern
from .variants import Variants

_OWN_COLUMNS = {"entry", "ngram", "freq", "max.value", "max.prop", "weight", "reading", "score", "found", "rank"}
_SCORING_FIELDS = ("labels", "kind", "tokenizer", "damped", "threshold", "temperature")
_SCORING_ARRAYS = ("counts", "evidence", "bias", "pinned")


def softmax(logits: np.ndarray) -> np.ndarray:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Edit:
    """`remove` drops entries, `set` gives them a label and strength, `exclude` silences them and all they touch.

    `word` adds them to the tokenizer's dictionary, and `accept` only marks them as checked.
    """

    action: str
    entries: tuple[str, ...]
    label: str | None = None
    strength: float = 1.0


@dataclass(frozen=True, eq=False)
class BaseLexicon:
    """Immutable. `counts` and `weights` have a row per entry and a column per label.

    kind             "counted", or how `weights` arose: "fitted", "scored" (an imported word list) or "blended"
    damped           matches weigh less in long texts, as they did when the weights were fitted
    seen             sorted fingerprints of the texts it was built from, where known
    corpus_checksum  of the texts and labels that it was built from, where known
    start_from       the name of the lexicon that it was adapted from
    start            that lexicon itself, so that the build can be repeated without it
    details          further facts about the build, as JSON can hold them
    base             the lexicon before `edits`
    pinned           entries set by an edit: they silence the other matches that they overlap
    threshold        the polarity score above which a text is POS
    temperature      divides every match in multi-scale scoring, which changes the certainty but not the verdict
    """

    entries: pa.Array
    labels: tuple[str, ...]
    counts: np.ndarray
    weights: np.ndarray | None = None
    bias: np.ndarray | None = None
    kind: str = "counted"
    tokenizer: Tokenizer = Tokenizer()
    settings: Settings | None = None
    damped: bool = False
    source: str = ""
    credit: str = ""
    seen: np.ndarray | None = None
    edits: tuple[Edit, ...] = ()
    base: "BaseLexicon | None" = None
    pinned: np.ndarray | None = None
    threshold: float = 0.0
    temperature: float = 1.0
    corpus_checksum: str = ""
    start_from: str = ""
    start: "BaseLexicon | None" = None
    details: dict[str, Any] = field(default_factory=dict)
    known_keys: Keys | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<Lexicon: {len(self):,} {self.kind} entries, labels {', '.join(self.labels)}>"

    def __eq__(self, other: object) -> bool:
        """Equal lexicons have the same entries and counts, and score every text alike."""
        return (
            isinstance(other, BaseLexicon)
            and all(getattr(self, name) == getattr(other, name) for name in _SCORING_FIELDS)
            and self.entries.equals(other.entries)
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in _SCORING_ARRAYS)
        )

    def __hash__(self) -> int:
        return hash((len(self), self.labels))

    @property
    def language(self) -> str:
        return self.tokenizer.language

    @property
    def has_unrecorded_texts(self) -> bool:
        """Whether it, or a part of it, was counted from texts that `seen` lacks, as a table imported from CSV was."""
        if self.details.get("unrecorded_texts") or self.start is not None and self.start.has_unrecorded_texts:
            return True
        return self.seen is None and not self.credit and bool(self.freq.any())

    @cached_property
    def poles(self) -> tuple[int, int] | None:
        """The columns of POS and NEG, if the lexicon has both."""
        return (self.labels.index(POS), self.labels.index(NEG)) if {POS, NEG} <= set(self.labels) else None

    @cached_property
    def keys(self) -> Keys:
        return self.known_keys or Keys.of(self.entries, self.language)

    @cached_property
    def lengths(self) -> list[int]:
        """The n-gram lengths that it holds."""
        return np.flatnonzero(np.bincount(self.keys.sizes[~self.keys.letters])).tolist()

    @cached_property
    def freq(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @cached_property
    def evidence(self) -> np.ndarray:
        """What one match adds to each label's logit, centred on zero."""
        logs = self.weights
        if logs is None:  # the shares' common denominator cancels in the softmax
            logs = np.log(correct_skew(self.counts, self.counts.sum(axis=0)))
        return logs - logs.mean(axis=1, keepdims=True, dtype=np.float64)

    @cached_property
    def unfitted(self) -> Self:
        """The same entries weighed by their counts, except those that an edit or an import decides."""
        weights = np.where(self.is_stated[:, None], self.evidence, replace(self, weights=None).evidence)
        return replace(self, weights=weights, bias=None, damped=False, known_keys=self.keys)

    @cached_property
    def is_stated(self) -> np.ndarray:
        """Whether an edit or a word list, and not counts, says what each entry means."""
        return self.freq == 0 if self.pinned is None else (self.freq == 0) | self.pinned

    @cached_property
    def is_typed(self) -> np.ndarray:
        """Whether a person wrote each entry, in an edit or a word list."""
        listed = (self.freq == 0) & (self.kind in ("scored", "blended"))
        return listed if self.pinned is None else listed | self.pinned

    @cached_property
    def variants(self) -> Variants | None:
        """The other ways to cut and tag the Korean entries that a person typed."""
        typed = self.is_typed & ~self.keys.letters
        return Variants.of(self.entries, typed) if self.language == "ko" and typed.any() else None

    @cached_property
    def _shares(self) -> np.ndarray:
        """Each label's share of an entry's counts, or of its weight where an import or an edit decides."""
        shares = self.counts / np.maximum(self.freq, 1)[:, None]
        shares[self.is_stated] = softmax(self.evidence[self.is_stated])
        return shares

    @cached_property
    def max_value(self) -> np.ndarray:
        return self._shares.argmax(axis=1)

    @cached_property
    def max_prop(self) -> np.ndarray:
        return self._shares.max(axis=1)

    @cached_property
    def weight(self) -> np.ndarray:
        """One number per entry: POS minus NEG, or without those labels the pull toward its strongest label."""
        if self.poles:
            return self.evidence[:, self.poles[0]] - self.evidence[:, self.poles[1]]
        return self.evidence.max(axis=1)

    @cached_property
    def has_content(self) -> np.ndarray:
        if self.language == "en":
            return ~self.keys.letters
        return pc.match_substring_regex(self.entries, tag_pattern(CONTENT)).to_numpy(zero_copy_only=False)

    @cached_property
    def is_grammatical(self) -> np.ndarray:
        """Whether each entry is nothing but endings, particles and punctuation."""
        if self.language == "en":
            return np.zeros(len(self), dtype=bool)
        only = pc.match_substring_regex(self.entries, f"^(?:[^ ]+/(?:{GRAMMATICAL})(?: |$))+$")
        return only.to_numpy(zero_copy_only=False)

    @cached_property
    def is_informative(self) -> np.ndarray:
        """Whether an entry is worth naming as a reason: it reads as a phrase, and its counts back its weight.

        A fit also gives weight to fragments such as -이 좋다 only to correct their neighbours.
        """
        shares = softmax(replace(self, weights=None).evidence)[np.arange(len(self)), self.evidence.argmax(axis=1)]
        fragment = pc.match_substring_regex(self.entries, "^[^ ]+/(?:[JE]|XS|VCP|S[FPEO])")
        whole = self.has_content & ~fragment.to_numpy(zero_copy_only=False)
        return whole & (self.is_stated | (shares > 1.25 / len(self.labels)))

    @cached_property
    def count_columns(self) -> list[str]:
        """The labels as column names, kept apart from the other columns and from each other, whatever their case."""
        taken, columns = set(_OWN_COLUMNS), []
        for label in self.labels:
            while label.lower() in taken:
                label += " (label)"
            taken.add(label.lower())
            columns.append(label)
        return columns

    def find(self, entry: str) -> int | None:
        row = pc.index(self.entries, entry).as_py()
        return None if row < 0 else row

    def take(self, rows: np.ndarray) -> Self:
        """The entries in `rows`, as a lexicon with no history of edits."""
        keys = self.__dict__.get("keys") or self.known_keys
        return replace(
            self,
            entries=self.entries.take(rows),
            counts=self.counts[rows],
            weights=None if self.weights is None else self.weights[rows],
            pinned=None if self.pinned is None else self.pinned[rows],
            known_keys=keys.take(rows) if keys else None,
            base=None,
            edits=(),
        )

    def filtered(self, settings: Settings) -> Self:
        """Keep the entries that resolved `settings` allow."""
        keep = (self.freq >= (settings.min_freq or 1)) & (np.isin(self.keys.sizes, settings.ngrams) | self.keys.letters)
        keep &= self.counts.max(axis=1) >= (settings.max_value_threshold - 1e-12) * self.freq
        if tags := parse_tags(settings.pos_tag or "all"):
            keep &= pc.match_substring_regex(self.entries, tag_pattern(tags)).to_numpy(zero_copy_only=False)
        return replace(self.take(np.flatnonzero(keep)), settings=settings)

    def to_frame(self) -> pd.DataFrame:
        """`entry`, `ngram`, a count per label, `freq`, `max.value`, `max.prop`, and `weight` if it has its own."""
        columns = {
            "entry": pd.Series(self.entries, dtype="str"),
            "ngram": self.keys.sizes,
            **dict(zip(self.count_columns, self.counts.T, strict=True)),
            "freq": self.freq,
            "max.value": pd.Series(pa.array(self.labels, pa.string()).take(self.max_value), dtype="str"),
            "max.prop": self.max_prop,
        }
        return pd.DataFrame(columns if self.weights is None else {**columns, "weight": self.weight})
