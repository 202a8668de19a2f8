"""Read back this product's own Excel export, with the labels and weights that were changed in Excel."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..formats.parquet import reporting_damage
from ..labels import NEG, NEU, POS, typed_label
from ..lexicon.base import Edit
from ..lexicon.editing import with_edits
from ..lexicon.exporting import WORKBOOK_VERSION
from ..lexicon.model import Lexicon
from ..limits import check_version
from ..messages import KosacError
from ..tokens.tokenizer import Tokenizer
from .word_lists import LABEL_WEIGHT, numbers_in

_LISTED_EDITS = 500  # more changes than this are applied without being listed one by one


def is_own_export(frame: pd.DataFrame) -> bool:
    return {"entry", "freq", "max.value", "max.prop", "weight"} <= set(frame)


def restore(lexicon: Lexicon, rows: pd.DataFrame, settings: str | None, name: str) -> Lexicon:
    """`lexicon` has the sheet's counts, and `rows` the sheet's row for each of its entries."""
    with reporting_damage(name):
        lexicon = _with_settings(lexicon, json.loads(settings), name) if settings else lexicon
        weights = numbers_in(rows["weight"]).to_numpy()
        if "exported" in rows:
            exported = rows["exported"].str.split(" ", expand=True).replace("", None).astype(float).to_numpy()
            old_labels, old_weights = exported[:, 0], exported[:, 1]
            if exported.shape[1] > 2:
                own = np.nan_to_num(exported[:, 3:]).reshape(lexicon.counts.shape)
                pinned = exported[:, 2] == 1
                kind = lexicon.kind if settings else "scored"
                lexicon = replace(lexicon, weights=own, pinned=pinned if pinned.any() else None, kind=kind)
        else:
            old_labels, old_weights = _implied_by_counts(lexicon, rows, weights)
    if (unreadable := np.isnan(weights) & (rows["weight"] != "")).any():
        raise KosacError("The weight of {entry} is not a number.", entry=rows["entry"][unreadable].iloc[0])
    relabelled = (rows["max.value"] != pd.Series(old_labels).map(dict(enumerate(lexicon.labels)))).to_numpy()
    relabelled = relabelled & (rows["max.value"] != "").to_numpy()
    reweighed = ~np.isnan(weights) & ~np.isclose(weights, old_weights, rtol=0, atol=1e-4)
    edits = [
        _edit(lexicon, row, rows["max.value"].iloc[row] if relabelled[row] else None, weights[row], reweighed[row])
        for row in np.flatnonzero(relabelled | reweighed).tolist()
    ]
    edited = with_edits(lexicon, edits)
    return edited if len(edits) <= _LISTED_EDITS else edited.take(np.arange(len(edited)))


def _with_settings(lexicon: Lexicon, settings: dict[str, Any], name: str) -> Lexicon:
    check_version(name, settings["format_version"], WORKBOOK_VERSION)
    width = len(lexicon.labels)
    return replace(
        lexicon,
        kind=str(settings["kind"]),
        damped=bool(settings["damped"]),
        threshold=float(settings["threshold"]),
        bias=None if settings["bias"] is None else np.array(settings["bias"], float).reshape(width),
        tokenizer=Tokenizer(**settings["tokenizer"]),
    )


def _implied_by_counts(lexicon: Lexicon, rows: pd.DataFrame, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels and weights as exported, for a sheet without the hidden column. Many other weights mean a fit."""
    written = rows["max.value"].map({label: n for n, label in enumerate(lexicon.labels)}).fillna(-1).to_numpy(int)
    tied = (written >= 0) & (lexicon.counts[np.arange(len(lexicon)), written] == lexicon.counts.max(axis=1))
    recounted = numbers_in(rows["freq"]).to_numpy() != lexicon.freq
    labels = np.where(tied | recounted, written, lexicon.max_value)
    differ = (np.abs(weights - lexicon.weight) > 0.01) & ~recounted
    changed = differ if differ.sum() <= max(1, len(lexicon) / 4) else np.zeros_like(differ)
    uncounted = lexicon.freq == 0
    return np.where(uncounted, np.nan, labels), np.where(changed | uncounted, lexicon.weight, weights)


def _edit(lexicon: Lexicon, row: int, typed: str | None, weight: float, reweighed: bool) -> Edit:
    """A new label keeps the size of the weight. A new weight alone gives the label by its sign."""
    entry = lexicon.entries[row].as_py()
    if typed is None:
        label = (POS if weight > 0 else NEG) if lexicon.poles else lexicon.labels[lexicon.evidence[row].argmax()]
        return Edit("set", (entry,), label, abs(float(weight)))
    label = next((label for label in lexicon.labels if label.casefold() == typed.casefold()), typed_label(typed))
    if label == NEU and label not in lexicon.labels:
        return Edit("remove", (entry,))
    if label not in lexicon.labels:
        raise KosacError(
            "{entry} has the label {label}, which is not one of {labels}.",
            entry=entry,
            label=typed,
            labels=", ".join(lexicon.labels),
        )
    size = LABEL_WEIGHT if np.isnan(weight) else abs(float(weight))
    return Edit("set", (entry,), label, size if reweighed and size else max(size, 1.0))
