"""Pasted lines, each scored as a review of its own."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kosac_core.messages import KosacError
from kosac_core.scoring import Scorer, find_mixed, in_other_language, prepare
from kosac_core.tokens import Tokens

MOST_LINES = 2000


def split_lines(text: str) -> list[str]:
    """Every line, blank ones too. Excel copies a cell that holds a line break in quotes, and that is one line."""
    text = text.replace("\r\n", "\n").rstrip()
    if text.startswith('"') or '\n"' in text or '\t"' in text:
        with suppress(csv.Error):
            return ["\t".join(cells) for cells in csv.reader(io.StringIO(text), delimiter="\t", strict=True)]
    return text.split("\n")


@dataclass(frozen=True, eq=False)
class ScoredLines:
    """`table` has a row for every line, so that it can be pasted back beside the column that the lines came from."""

    tokens: Tokens
    table: pd.DataFrame
    in_other_language: int

    @property
    def groups(self) -> pd.Series:
        """For each line that is not blank: its label, "mixed", or "" if it has no verdict."""
        written = self.table[self.table["text"].str.strip() != ""]
        return written["predicted"].fillna("").mask(written["mixed"], "mixed")


def score_lines(scorer: Scorer, lines: list[str]) -> ScoredLines:
    if len(lines) > MOST_LINES:
        raise KosacError("Up to {limit:,} lines can be pasted here. For more, use Score a file.", limit=MOST_LINES)
    tokens = scorer.lexicon.tokenizer.tokenize(prepare(lines))
    scores = scorer.score(tokens)
    has_score = (scores.decide() >= 0) & (scores.poles is not None)
    columns = {
        "line": np.arange(len(lines)) + 1,
        "text": lines,
        "predicted": pd.Series(scores.names(), dtype="str"),
        "polarity_score": np.where(has_score, scores.polarity.round(4), np.nan),
        "mixed": find_mixed(tokens, scorer.score_clauses(tokens)),
    }
    return ScoredLines(tokens, pd.DataFrame(columns), int(in_other_language(tokens, scorer.lexicon.language).sum()))
