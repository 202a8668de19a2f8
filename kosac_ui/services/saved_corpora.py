"""A corpus as the workspace stores it."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from kosac_core.formats import parquet_bytes, read_parquet, reporting_damage
from kosac_core.reading import LEFT_OUT_COLUMNS, Corpus


def corpus_bytes(corpus: Corpus) -> bytes:
    """The used rows, then the rows left out, which alone have a reason."""
    frame = pd.concat([pd.DataFrame({"text": corpus.texts, "label": corpus.labels}), corpus.left_out])
    types = {"row": "Int64", "text": "str", "label": "str", "reason": "str"}
    about = {
        "content": "corpus",
        "rows": len(corpus),
        "labels": corpus.label_counts,
        **{name: getattr(corpus, name) for name in ("language", "text_column", "label_column")},
    }
    return parquet_bytes(pa.Table.from_pandas(frame[LEFT_OUT_COLUMNS].astype(types), preserve_index=False), about)


def read_saved_corpus(data: bytes, name: str, cache_dir: Path | None) -> Corpus:
    table, about = read_parquet(data, name, "corpus")
    with reporting_damage(name):
        used, left_out = table.slice(0, about["rows"]).to_pandas(), table.slice(about["rows"]).to_pandas()
        columns = about["text_column"], about["label_column"]
        return Corpus(used["text"], used["label"], about["language"], name, *columns, left_out, cache_dir)
