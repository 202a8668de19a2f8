"""The words whose meaning changed when a lexicon was adapted."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from kosac_core.lexicon import Lexicon
from kosac_core.stats import wilson

FEWEST_USES = 5  # of a word, to say that its meaning changed


def changed_words(lexicon: Lexicon) -> pd.DataFrame:
    """The words whose use in an adapted lexicon's corpus clearly departs from the starting lexicon, the clearest first.

    `before` and `after` are their weights. `change` is "reversed" or "weakened" where the corpus contradicts the
    starting lexicon, and "new" where that had next to nothing on the word.
    """
    start, base = lexicon.start, lexicon.base or lexicon
    if start is None or not (start.poles and base.poles):
        return pd.DataFrame(columns=["entry", "before", "after", "change", "freq", *lexicon.count_columns])
    words = base.take(np.flatnonzero((base.freq >= FEWEST_USES) & (base.keys.sizes == 1) & base.has_content))
    rows = pc.index_in(words.entries, value_set=start.entries).fill_null(-1).to_numpy()
    before, after = np.append(start.weight, 0)[rows], words.weight
    polar = words.counts[:, list(base.poles)]
    low, high = wilson(polar[:, 0], polar.sum(axis=1))
    usual = polar[:, 0].sum() / max(polar.sum(), 1)
    lean = np.select([low > usual, high < usual], [1, -1])
    slight = np.abs(before) < np.abs(after) / 3
    contradicted = (lean * before < 0) & (lean * (after - before) > 0)
    change = np.select(
        [slight & (lean * after > 0), contradicted & (lean * after > 0), contradicted],
        ["new", "reversed", "weakened"],
        "",
    )
    frame = words.to_frame()[["entry", "freq", *words.count_columns]].assign(before=before, after=after, change=change)
    return (
        frame.iloc[np.argsort(-np.abs(after - before) * np.log(words.freq), kind="stable")]
        .query("change != ''")
        .reset_index(drop=True)
    )
