"""Entries as rows of a table, and a table whose rows can be ticked and edited together."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from kosac_core.lexicon import Edit, Lexicon, usual_strength
from kosac_core.messages import N_, KosacError
from kosac_core.tokens import written_form

from .. import state
from ..language import plain, translate
from ..notices import explained
from ..palette import marked, positive_first
from ..parts import draw
from ..services.curating import ACCEPTED, EDITED, STOPPED
from . import edits

_BADGES = {ACCEPTED: N_("accepted"), EDITED: N_("edited"), STOPPED: N_("stop list")}
_FORMS_NAMED = 3


def entry_row(record: Mapping[Any, Any], statuses: Mapping[str, str], cells: Sequence[str]) -> dict[str, Any]:
    """An entry as people read it, with its tagged form and the word's other forms beside it."""
    entry, reading, forms = record["entry"], record["reading"], record.get("forms", [])
    named = [form if written_form(form) == reading else written_form(form) for form in forms[:_FORMS_NAMED]]
    also = f"+ {', '.join(dict.fromkeys(named))}{' …' * (len(forms) > _FORMS_NAMED)}" if forms else ""
    return {
        "entry": entry,
        "forms": forms,
        "name": reading,
        "badge": translate(_BADGES[statuses[entry]]) if entry in statuses else None,
        "aside": " ".join(filter(None, [entry != reading and entry, also])),
        "cells": list(cells),
    }


def _action(kind: str, label: str | None, name: str, key: str | None, tip: str) -> dict[str, Any]:
    return {"id": [kind, label], "name": name, "key": key, "tip": tip}


def label_actions(lexicon: Lexicon) -> list[dict[str, Any]]:
    tip = plain("Give them this label, with the weight of a strong word.")
    return [
        _action("set", label, plain("Set to {label}", label=marked(label, lexicon.labels)), str(number), tip)
        if number < 10
        else _action("set", label, marked(label, lexicon.labels), None, tip)
        for number, label in enumerate(positive_first(lexicon.labels), 1)
    ]


def curating_actions(lexicon: Lexicon, label: str) -> list[dict[str, Any]]:
    """For entries that are listed under `label`."""
    return [
        _action("accept", label or None, plain("Accept"), "A", plain("Mark them as checked. No score changes.")),
        *label_actions(lexicon),
        _action("remove", None, plain("Drop"), "D", plain("Remove these entries. Phrases that hold them stay.")),
        _action(
            "exclude",
            None,
            plain("Add to stop list"),
            "S",
            plain("They and every phrase that holds them stop counting."),
        ),
    ]


def tick_table(
    key: str, lexicon: Lexicon, columns: Sequence[str], rows: list[dict[str, Any]], actions: list[dict[str, Any]]
) -> None:
    """Rows made by `entry_row`. An action makes one edit, to the ticked entries with all their forms."""
    item = state.current_item("lexicons")
    listed = str(hash((item, *((row["entry"], *row["forms"]) for row in rows))))
    words = {
        "all": plain("Tick all on this page"),
        "none": plain("Tick some rows"),
        "ticked": plain("{number} ticked", number="#"),
        "unquoted": plain("Not in this corpus"),
    }
    problems = st.container()
    picked = draw("ticks", key, script="ticks", list=listed, columns=columns, rows=rows, actions=actions, words=words)
    if picked.get("action") not in [action["id"] for action in actions]:
        return
    with problems, explained():
        if picked["list"] != listed:
            raise KosacError("Nothing was done: the list changed after you ticked it. Tick the rows again.")
        ticked = [row for number, row in enumerate(rows) if number in picked["rows"]]
        entries = tuple(entry for row in ticked for entry in (row["entry"], *row["forms"]))
        kind, label = picked["action"]
        edits.add(item, Edit(kind, entries, label, min(usual_strength(lexicon), 20.0) if kind == "set" else 1.0))
        st.rerun()
