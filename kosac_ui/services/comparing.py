"""Where two lexicons agree and disagree."""

import numpy as np
import pandas as pd

from kosac_core.lexicon.combining import union_entries
from kosac_core.lexicon.model import Lexicon


def compare(first: Lexicon, second: Lexicon) -> pd.DataFrame:
    """Every entry of words in either, with its label, frequency and weight in each; `flips` marks real disagreement."""
    entries, places = union_entries([first, second])
    frame = pd.DataFrame({"entry": pd.Series(entries, dtype="str")})
    letters, clear = np.zeros(len(entries), dtype=bool), np.zeros(len(entries), dtype=int)
    for side, lexicon, rows in zip("ab", (first, second), places, strict=True):
        leaning = np.array(lexicon.labels, dtype=object)[lexicon.evidence.argmax(axis=1)]
        frame[f"label_{side}"] = pd.Series(leaning, index=rows, dtype="str")
        frame[f"freq_{side}"] = pd.Series(lexicon.freq, index=rows, dtype="Int64")
        frame[f"weight_{side}"] = pd.Series(lexicon.weight, index=rows)
        letters[rows] |= lexicon.keys.letters
        clear[rows] += (np.ptp(lexicon.evidence, axis=1) > 0.4) & ((lexicon.freq >= 5) | (lexicon.freq == 0))
    comparable = frame["label_a"].isin(second.labels) & frame["label_b"].isin(first.labels)
    frame["flips"] = (clear == 2) & comparable & (frame["label_a"] != frame["label_b"])
    frame["strength"] = frame[["weight_a", "weight_b"]].abs().min(axis=1) * np.log(
        frame[["freq_a", "freq_b"]].min(axis=1).astype(float) + 2
    )
    return frame[~letters].sort_values("strength", ascending=False).drop(columns="strength")
