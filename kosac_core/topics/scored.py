"""A whole file, scored: its results, and sentiment by group, over time and by entry."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from kosac_ui.services.evidence import describe_rows

from .. import limits
from ..evaluation.measuring import check_language
from ..formats.sheets import EXCEL_CELL, EXCEL_ROWS
from ..messages import N_, Message
from ..progress import Progress, quiet
from ..reading import Table, clean_texts
from ..scoring.scorer import Scorer, Scores
from ..text import guess_language
from ..tokens.arrays import Tokens
from ..tokens.cache import tokenize_all

_YEAR_FIRST = r"^\s*(\d{4}|\d{2}(?=\.))\s*[-./년]\s*(\d{1,2})\s*[-./월]\s*(\d{1,2})(?:\D|$)"
_COMPACT = r"^\s*(\d{4})(\d\d)(\d\d)(\D|$)"


def parse_dates(cells: pd.Series) -> pd.Series:
    """Dates written year first (2025-07-20, 2025.7.20., 25.07.20, 2025년 7월 20일). Others are left missing."""
    codes, distinct = pd.factorize(cells)
    written = pd.Series(distinct, dtype="str").str.replace(_COMPACT, r"\1-\2-\3 ", regex=True)
    parts = written.str.extract(_YEAR_FIRST).astype(float)
    year = parts[0].where(parts[0] >= 100, parts[0] + 2000)
    days = pd.to_datetime(
        {"year": year.where(year.between(1900, 2100)), "month": parts[1], "day": parts[2]}, errors="coerce"
    )
    return pd.Series(days.to_numpy()[codes], index=cells.index)


@dataclass(frozen=True, eq=False)
class ScoredFile:
    table: Table
    text_column: str
    scorer: Scorer
    tokens: Tokens
    scores: Scores
    threshold: float
    notes: list[Message]

    @cached_property
    def predicted(self) -> pd.Series:
        return pd.Series(self.scores.names(self.threshold), dtype="str")

    @cached_property
    def polarity(self) -> np.ndarray:
        return self.scores.polarity

    def results(self, *, typed: bool = False) -> pd.DataFrame:
        """Every row and column of the file, in order, then the results. `typed` keeps Excel's and Parquet's types."""
        frame = (self.table.typed if typed and self.table.typed is not None else self.table.frame).reset_index(
            drop=True
        )
        added = {"predicted": self.predicted, "polarity_score": self.polarity.round(6), "matches": self.scores.matches}
        for name, values in added.items():
            while name in frame:
                name += "_new"
            frame[name] = values
        return frame

    @cached_property
    def fits_excel(self) -> bool:
        longest = max(cells.str.len().max() for _, cells in self.table.frame.items())
        return bool(len(self.tokens) < EXCEL_ROWS and longest <= EXCEL_CELL)

    @cached_property
    def date_columns(self) -> list[str]:
        head = self.table.frame.drop(columns=self.text_column).iloc[:: max(1, len(self.tokens) // 500)]
        return [str(name) for name, cells in head.items() if parse_dates(cells[cells != ""]).notna().mean() > 0.8]

    @cached_property
    def group_columns(self) -> list[str]:
        """The other columns, with those that make a handful of groups first."""
        frame = self.table.frame.drop(columns=[self.text_column, *self.date_columns])
        sizes = {str(name): cells.nunique() for name, cells in frame.items()}
        return sorted(sizes, key=lambda name: (sizes[name] < 2, sizes[name] > len(frame) / 2, sizes[name] > 30))

    def groups(self, column: str) -> pd.Series:
        """Each row's group: its cell, or for a date column the day, month or year, whichever suits the span."""
        cells = self.table.frame[column].reset_index(drop=True)
        if column not in self.date_columns:
            return cells.str.strip()
        dates = parse_dates(cells)
        days = (dates.max() - dates.min()).days
        unit = "D" if days <= 92 else "M" if days <= 366 * 5 else "Y"
        periods = np.datetime_as_string(dates.to_numpy().astype(f"datetime64[{unit}]"))
        return pd.Series(periods, dtype="str").mask(dates.isna(), "")

    def by_group(self, groups: pd.Series) -> pd.DataFrame:
        """Per group, largest first: its rows, how many got each label, and the mean score of those with a match."""
        score = pd.Series(self.polarity).where(self.scores.matches > 0).groupby(groups)
        frame = pd.DataFrame({"texts": score.size(), "score": score.mean(), "error": 1.96 * score.sem()})
        for number, label in enumerate(self.scores.labels):
            frame[f"label_{number}"] = (self.predicted == label).groupby(groups).sum()
        return frame.rename_axis("group").reset_index().sort_values("texts", ascending=False, kind="stable")

    @cached_property
    def _pulls(self) -> pd.DataFrame:
        matches = self.scorer.by_text(self.tokens)
        return matches.assign(pull=self.scorer.lexicon.weight[matches["entry"]] * matches["factor"])

    def _mean_pull(self, rows: np.ndarray) -> np.ndarray:
        pulls = self._pulls
        weights = pulls["pull"].to_numpy() * rows[pulls["text"].to_numpy()]
        return np.bincount(pulls["entry"], weights, len(self.scorer.lexicon)) / max(rows.sum(), 1)

    def drivers(
        self, rows: np.ndarray | None = None, against: np.ndarray | None = None, most: int = 12
    ) -> pd.DataFrame:
        """The entries that add and take away most log-odds per text in `rows`, or most more than in `against`.

        Entries with no content word are passed over: that 다 is frequent tells an analyst nothing.
        """
        lexicon = self.scorer.lexicon
        pull = self._mean_pull(np.ones(len(self.tokens), dtype=bool) if rows is None else rows)
        pull = (pull if against is None else pull - self._mean_pull(against)) * lexicon.is_informative
        order = np.argsort(-pull, kind="stable")
        chosen = np.concatenate([order[:most][pull[order[:most]] > 0], order[-most:][pull[order[-most:]] < 0]])
        return describe_rows(lexicon, chosen).assign(pull=pull[chosen])

    def rows_with(self, entry: str) -> np.ndarray:
        holds = np.zeros(len(self.tokens), dtype=bool)
        holds[self._pulls["text"][self._pulls["entry"] == self.scorer.lexicon.find(entry)]] = True
        return holds


def score_table(
    scorer: Scorer,
    table: Table,
    text_column: str,
    *,
    threshold: float = 0.0,
    cache_dir: Path | None = None,
    progress: Progress = quiet,
) -> ScoredFile:
    """Score every row. An empty or overlong text keeps its row, with no verdict."""
    cells = table.frame[text_column]
    overlong = cells.str.len() > limits.TEXT_CHARS
    texts = clean_texts(cells.mask(overlong, ""))
    check_language(scorer.lexicon, guess_language(texts))
    tokens = tokenize_all(texts, scorer.lexicon.tokenizer, cache_dir, progress=progress)
    progress(N_("Scoring"), 0, 1)
    notes = list(table.notes)
    if empty := int((texts == "").sum() - overlong.sum()):
        notes.append(Message("Rows with no text, and so no verdict: {rows:,}.", rows=empty))
    if overlong.any():
        notes.append(
            Message(
                "Texts over {limit:,} characters, which get no verdict: {rows:,}.",
                rows=overlong.sum(),
                limit=limits.TEXT_CHARS,
            )
        )
    return ScoredFile(table, text_column, scorer, tokens, scorer.score(tokens), threshold, notes)
