"""Where two lexicons agree and disagree."""

import numpy as np
import pandas as pd

from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon, union_entries

_FRAGMENT_SHARE = 0.1  # sinks entries whose weight only corrects their neighbours'


def compare(first: Lexicon, second: Lexicon) -> pd.DataFrame:
    """Every entry of words in either, with its label, frequency and weight in each, the strongest in both first.

    `flips` marks those that favour POS in one and NEG in the other or, without those labels, two different labels
    that both lexicons have. An entry that favours none has no label.
    """
    entries, places = union_entries([first, second])
    frame = pd.DataFrame({"entry": pd.Series(entries, dtype="str")})
    letters, strength = np.zeros(len(entries), dtype=bool), np.zeros((2, len(entries)))
    for number, (side, lexicon, rows) in enumerate(zip("ab", (first, second), places, strict=True)):
        spread = np.ptp(lexicon.evidence, axis=1)
        favoured = np.where(spread > 1e-9, lexicon.evidence.argmax(axis=1), -1)
        frame[f"label_{side}"] = pd.Series(np.array([*lexicon.labels, None])[favoured], index=rows, dtype="str")
        frame[f"freq_{side}"] = pd.Series(lexicon.freq, index=rows, dtype="Int64")
        frame[f"weight_{side}"] = pd.Series(lexicon.weight, index=rows)
        letters[rows] |= lexicon.keys.letters
        # Fitted weights are far smaller than counted ones, so each is measured against its own lexicon's.
        backed = (np.abs(lexicon.weight) if lexicon.poles else spread) * np.log(lexicon.freq + 2)
        strength[number, rows] = backed / max(np.quantile(backed, 0.99) if len(backed) else 0, 1e-9)
        strength[number, rows[~lexicon.is_informative]] *= _FRAGMENT_SHARE
    opposed = (POS, NEG) if first.poles and second.poles else set(first.labels) & set(second.labels)
    frame["flips"] = frame[["label_a", "label_b"]].isin(opposed).all(axis=1) & (frame["label_a"] != frame["label_b"])
    order = np.argsort(-strength.min(axis=0), kind="stable")
    return frame.iloc[order[~letters[order]]]
