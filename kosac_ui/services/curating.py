"""What a person has decided about entries. Every decision is an edit, so it can be undone and outlasts a rebuild."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.phrases import entries_to_edit

ACCEPTED, EDITED, STOPPED = "accepted", "edited", "stop list"


def statuses(edits: Sequence[Edit]) -> dict[str, str]:
    """The latest decision on each entry that is still in the lexicon. Accepting leaves an earlier decision in view."""
    found: dict[str, str] = {}
    for edit in edits:
        for entry in edit.entries:
            if edit.action == "accept":
                found.setdefault(entry, ACCEPTED)
            elif edit.action == "remove":
                found.pop(entry, None)
            elif edit.action != "word":
                found[entry] = EDITED if edit.action == "set" else STOPPED
    return found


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
