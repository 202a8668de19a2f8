"""Open a lexicon from its lossless file."""

import numpy as np

from ..formats.parquet import read_parquet, reporting_damage
from ..lexicon.base import Edit
from ..lexicon.editing import with_edits
from ..lexicon.model import Lexicon
from ..lexicon.parquet import PLAIN_FIELDS
from ..lexicon.settings import Settings
from ..tokens.tokenizer import Tokenizer


def read_lexicon(data: bytes, name: str) -> Lexicon:
    table, about = read_parquet(data, name, "lexicon")
    with reporting_damage(name):
        width = range(len(about["labels"]))

        def matrix(prefix: str) -> np.ndarray:
            return np.column_stack([table[f"{prefix}_{n}"].to_numpy() for n in width])

        seen = table["seen"][0].as_py() if len(table) else None
        tokenizer = {"split_prefixes": about["analyser"]["language"] == "ko", **about["analyser"]}  # as in version 1
        base = Lexicon(
            table["entry"].combine_chunks(),
            tuple(about["labels"]),
            matrix("count"),
            matrix("weight") if "weight_0" in table.column_names else None,
            None if about["bias"] is None else np.array(about["bias"]),
            tokenizer=Tokenizer(**tokenizer),
            settings=about["settings"] and Settings(**about["settings"]),
            seen=None if seen is None else np.frombuffer(seen, dtype="<u8"),
            start=read_lexicon(table["start"][0].as_py(), name) if "start" in table.column_names else None,
            pinned=table["pinned"].to_numpy() if "pinned" in table.column_names else None,
            threshold=about.get("threshold", 0.0),
            **{name: about[name] for name in PLAIN_FIELDS if name in about},
        )
        return with_edits(base, [Edit(**{**edit, "entries": tuple(edit["entries"])}) for edit in about["edits"]])
