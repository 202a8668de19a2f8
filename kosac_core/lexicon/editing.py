"""Edits: kept as a list beside the unedited lexicon, so that they can be undone and applied to a rebuild."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..labels import NEG, NEU, POS
from ..tokens.spelling import CHAR_TAG
from .base import Edit
from .keys import Keys
from .model import Lexicon


def holding(lexicon: Lexicon, entries: Iterable[str]) -> np.ndarray:
    """Whether each of the lexicon's entries contains any of these."""
    pattern = "|".join(re.sub(r"([^\w\s]|_)", lambda found: f"\\x{{{ord(found[0]):x}}}", entry) for entry in entries)
    return pc.match_substring_regex(lexicon.entries, f"(?:^| )(?:{pattern})(?: |$)").to_numpy(zero_copy_only=False)


def _weights_of(edit: Edit, labels: Sequence[str]) -> list[float]:
    """A word that is set to POS or NEG is an opinion, so it also counts against NEU."""
    against = NEU if edit.label in (POS, NEG) else None
    return [edit.strength * ((label == edit.label) - (label == against)) for label in labels]


def with_edits(lexicon: Lexicon, edits: Sequence[Edit]) -> Lexicon:
    """The unedited lexicon with exactly these edits. Labels that it lacks are passed over."""
    base = lexicon.base or lexicon
    if base.threshold != lexicon.threshold:
        base = replace(base, threshold=lexicon.threshold, known_keys=base.keys)
    if not edits:
        return base
    words = [entry.removesuffix("/NNP") for edit in edits if edit.action == "word" for entry in edit.entries]
    usable = [edit for edit in edits if edit.action not in ("word", "accept") and edit.label in (None, *base.labels)]
    latest = {entry: edit for edit in usable for entry in edit.entries}
    named = pa.array(list(latest), pa.string())
    rows = np.full(len(named), -1)
    found = pc.index_in(base.entries, value_set=named).fill_null(-1).to_numpy()
    rows[found[found >= 0]] = np.flatnonzero(found >= 0)
    new = named.filter(rows < 0)
    rows[rows < 0] = len(base) + np.arange(len(new))
    blank = np.zeros((len(new), len(base.labels)), dtype=base.counts.dtype)
    weights = np.concatenate([base.evidence, blank])
    keep, pinned = np.ones(len(weights), dtype=bool), np.zeros(len(weights), dtype=bool)
    if base.pinned is not None:
        pinned[: len(base)] = base.pinned
    if excluded := [entry for entry, edit in latest.items() if edit.action == "exclude"]:
        keep[: len(base)] = ~holding(base, excluded)
    for row, (entry, edit) in zip(rows, latest.items(), strict=True):
        keep[row], pinned[row] = edit.action != "remove", not entry.endswith(CHAR_TAG)
        weights[row] = _weights_of(edit, base.labels)
    grown = replace(
        base,
        entries=pa.concat_arrays([base.entries, new]),
        counts=np.concatenate([base.counts, blank]),
        weights=weights,
        pinned=pinned,
        tokenizer=replace(base.tokenizer, words=tuple(dict.fromkeys([*base.tokenizer.words, *words]))),
        known_keys=None,
    )
    keys = base.keys.edited(Keys.of(new, base.language), keep)
    return replace(grown.take(np.flatnonzero(keep)), base=base, edits=tuple(edits), known_keys=keys)


def with_threshold(lexicon: Lexicon, threshold: float) -> Lexicon:
    """The same lexicon and edits, calling a text POS above another polarity score."""
    return replace(lexicon, threshold=threshold, known_keys=lexicon.keys)


def set_by_edits(lexicon: Lexicon) -> set[str]:
    """The entries whose label and weight come from an edit."""
    return {entry for edit in lexicon.edits if edit.action == "set" for entry in edit.entries}


def usual_strength(lexicon: Lexicon) -> float:
    """The weight of a clearly polar word in this lexicon: a sensible size for an entry that is set by hand."""
    base = lexicon.base or lexicon
    strengths = np.abs(base.weight) if base.poles else np.ptp(base.evidence, axis=1)
    words = strengths[(base.keys.sizes == 1) & ~base.keys.letters]
    least = (
        2.5 if base.keys.letters.any() and base.damped else 1.0
    )  # there a word shares its weight with its characters
    return max(least, round(float(np.quantile(words, 0.99)), 1)) if len(words) else 2.0
