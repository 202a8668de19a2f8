"""Two or more lexicons together: added, blended or compared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..corpus import fingerprints
from ..messages import KosacError
from .model import Lexicon


def union_entries(lexicons: Sequence[Lexicon]) -> tuple[pa.Array, list[np.ndarray]]:
    """All the entries, and where each lexicon's rows are among them."""
    if len({lexicon.language for lexicon in lexicons}) > 1:
        raise KosacError("These lexicons are in different languages.")
    coded = pa.concat_arrays([lexicon.entries for lexicon in lexicons]).dictionary_encode()
    return coded.dictionary, np.split(coded.indices.to_numpy(), np.cumsum([len(each) for each in lexicons])[:-1])


def _origins(lexicons: Sequence[Lexicon]) -> dict[str, Any]:
    """The fields that say where a combined lexicon came from."""
    known = [lexicon.seen for lexicon in lexicons if lexicon.seen is not None]
    return {
        "credit": " ".join(dict.fromkeys(lexicon.credit for lexicon in lexicons if lexicon.credit)),
        "seen": fingerprints(*known) if known else None,
        "details": {"unrecorded_texts": True} if any(lexicon.has_unrecorded_texts for lexicon in lexicons) else {},
    }


def add_lexicons(lexicons: Sequence[Lexicon]) -> Lexicon:
    """Add counts. Parts built with `min_freq` 1 and no `max.prop` filter add up to exactly the whole."""
    if any(lexicon.weights is not None for lexicon in lexicons):
        raise KosacError("Only counted lexicons without edits can be added. Blend the others.")
    if len({lexicon.tokenizer for lexicon in lexicons}) > 1:
        raise KosacError("These lexicons differ in language, quick analysis or dictionary, so their counts do not add.")
    entries, places = union_entries(lexicons)
    labels = tuple(sorted({label for lexicon in lexicons for label in lexicon.labels}))
    counts = np.zeros((len(entries), len(labels)), dtype=np.int64)
    for lexicon, rows in zip(lexicons, places, strict=True):
        counts[rows[:, None], [labels.index(label) for label in lexicon.labels]] += lexicon.counts
    return Lexicon(entries, labels, counts, tokenizer=lexicons[0].tokenizer, **_origins(lexicons))


def blend(first: Lexicon, second: Lexicon, weight: float = 0.5) -> Lexicon:
    """Each entry weighs `weight` of its evidence in `first` plus the rest of its evidence in `second`.

    Only the labels that both have are kept. Counts are added, so they still say how often an entry was seen.
    """
    if not 0 <= weight <= 1:
        raise KosacError("A blend's weight must be from 0 to 1.")
    labels = tuple(label for label in first.labels if label in second.labels)
    if len(labels) < 2:
        raise KosacError("These lexicons share fewer than two labels, so they cannot be blended.")
    parts = [(lexicon, share) for lexicon, share in ((first, weight), (second, 1 - weight)) if share]
    entries, places = union_entries([lexicon for lexicon, _ in parts])
    counts, weights = np.zeros((len(entries), len(labels)), dtype=np.int64), np.zeros((len(entries), len(labels)))
    bias, pinned = np.zeros(len(labels)), np.zeros(len(entries), dtype=bool)
    for (lexicon, share), rows in zip(parts, places, strict=True):
        columns = [lexicon.labels.index(label) for label in labels]
        shared = replace(lexicon, labels=labels, counts=lexicon.counts[:, columns])
        counts[rows] += shared.counts
        weights[rows] += share * (shared.evidence if lexicon.weights is None else lexicon.weights[:, columns])
        bias += 0 if lexicon.bias is None else share * lexicon.bias[columns]
        pinned[rows] |= False if lexicon.pinned is None else lexicon.pinned
    main = max(parts, key=lambda part: part[1])[0]
    words = tuple(dict.fromkeys(first.tokenizer.words + second.tokenizer.words))
    blended = Lexicon(
        entries,
        labels,
        counts,
        weights,
        bias,
        kind="counted" if all(lexicon.kind == "counted" for lexicon, _ in parts) else "blended",
        tokenizer=replace(main.tokenizer, words=words),
        damped=any(lexicon.damped for lexicon, _ in parts),
        pinned=pinned if pinned.any() else None,
        **_origins([first, second]),
    )
    return blended.take(np.flatnonzero(counts.any(axis=1) | weights.any(axis=1) | pinned))
