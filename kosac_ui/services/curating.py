"""What a person has decided about entries. Every decision is an edit, so it can be undone and outlasts a rebuild."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kosac_core.lexicon import Edit, Lexicon, entries_to_edit

from .rankings import RANKINGS, label_totals, listed_under

ACCEPTED, EDITED, STOPPED = "accepted", "edited", "stop list"


def statuses(lexicon: Lexicon) -> dict[str, str]:
    """The latest decision on each entry. Accepting leaves an earlier relabelling in view."""
    accepted: dict[str, str | None] = {}
    changed: dict[str, str] = {}
    for edit in lexicon.edits:
        for entry in edit.entries:
            if edit.action == "accept":
                accepted[entry] = edit.label
            elif edit.action == "remove":
                changed.pop(entry, None)
            elif edit.action != "word":
                changed[entry] = EDITED if edit.action == "set" else STOPPED
    return dict.fromkeys(_still_accepted(lexicon, accepted), ACCEPTED) | changed


def _still_accepted(lexicon: Lexicon, accepted: dict[str, str | None]) -> list[str]:
    """A rebuild may turn an entry around. Then no ranking lists it under its accepted label, and it needs checking."""
    if not accepted:
        return []
    rows = np.flatnonzero(pc.is_in(lexicon.entries, pa.array(list(accepted), pa.string())))
    names, totals = np.array([*lexicon.labels, None]), label_totals(lexicon)
    labels = [names[listed_under(lexicon, totals, rows, ranking)] for ranking in RANKINGS]
    entries = lexicon.entries.take(rows).to_pylist()
    return [entry for entry, *listed in zip(entries, *labels, strict=True) if accepted[entry] in listed]


def stop_words_for(lexicon: Lexicon, typed: Sequence[str]) -> tuple[str, ...]:
    """The typed words under every tag that the lexicon has for them. 배송/NNG already stops 배송/NNG 하/XSV."""
    entries = dict.fromkeys(entries_to_edit(lexicon, typed))
    return tuple(entry for entry in entries if " " not in entry or entry.partition(" ")[0] not in entries)


def without_stop_words(edits: Sequence[Edit], entries: Collection[str]) -> tuple[Edit, ...]:
    """The edits as if these entries had never been put on the stop list."""
    kept = (
        replace(edit, entries=tuple(entry for entry in edit.entries if entry not in entries))
        if edit.action == "exclude"
        else edit
        for edit in edits
    )
    return tuple(edit for edit in kept if edit.entries)
