"""A whole file, scored: every row as it came, with its verdict."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from .. import limits
from ..importing.catalogue import load_lexicon
from ..lexicon.editing import with_threshold
from ..lexicon.model import Lexicon
from ..messages import N_, KosacError, Message, Progress, quiet
from ..reading import Source, Table, clean_texts, guess_layout, read_table
from ..scoring.explaining import language_notes
from ..scoring.scorer import Scorer, Scores, find_mixed, in_other_language, in_pieces
from ..tokens.arrays import Tokens
from ..tokens.cache import tokenize_all


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`foreign` marks the texts in the other language, which have no verdict."""

    table: Table
    text_column: str
    scorer: Scorer
    tokens: Tokens
    scores: Scores
    foreign: np.ndarray
    notes: list[Message]

    @cached_property
    def mixed(self) -> np.ndarray:
        """Whether each text both praises and complains."""
        parts = in_pieces(lambda piece: find_mixed(piece, self.scorer.score_clauses(piece)), self.tokens)
        return np.concatenate(list(parts))

    def results(self, *, typed: bool = True, **more: object) -> pd.DataFrame:
        """Every row and column of the file, then the results and any `more`. With no verdict, the score is empty."""
        frame, predicted = self.table.original(typed=typed), pd.Series(self.scores.names(), dtype="str")
        polarity = pd.Series(self.scores.polarity.round(6)).mask(predicted.isna())
        added = {"predicted": predicted, "polarity_score": polarity, "matches": self.scores.matches, **more}
        for name, values in added.items():
            while name in frame:
                name += "_new"
            frame[name] = values
        return frame


def texts_to_score(cells: pd.Series) -> pd.Series:
    """An overlong text is scored as an empty one."""
    return clean_texts(cells.mask(cells.str.len() > limits.TEXT_CHARS, ""))


def check_readable(foreign: np.ndarray, tokens: Tokens, language: str) -> None:
    """Refuse texts of which nearly all are in the other language: that is the wrong lexicon, not a few stray rows."""
    if foreign.sum() > 0.8 * np.count_nonzero(tokens.characters):
        raise KosacError(language_notes(language, "en" if language == "ko" else "ko")[0])


def score_table(
    scorer: Scorer,
    table: Table,
    text_column: str,
    *,
    cache_dir: Path | None = None,
    progress: Progress = quiet,
) -> ScoredFile:
    """Score every row. An empty, overlong or foreign text keeps its row, with no verdict."""
    cells, lexicon = table.frame[text_column], scorer.lexicon
    tokens = tokenize_all(texts_to_score(cells), lexicon.tokenizer, cache_dir, progress=progress)
    progress(N_("Scoring"), 0, 1)
    notes, foreign = list(table.notes), in_other_language(tokens, lexicon.language)
    overlong = int((cells.str.len() > limits.TEXT_CHARS).sum())
    if empty := int((tokens.characters == 0).sum()) - overlong:
        notes.append(Message("Rows with no text, and so no verdict: {rows:,}.", rows=empty))
    if overlong:
        limit = limits.TEXT_CHARS
        notes.append(
            Message("Texts over {limit:,} characters, which get no verdict: {rows:,}.", rows=overlong, limit=limit)
        )
    if foreign.any():
        notes.append(
            Message("Texts in another language than the lexicon's, and so no verdict: {rows:,}.", rows=foreign.sum())
        )
    return ScoredFile(table, text_column, scorer, tokens, scorer.score(tokens), foreign, notes)


def score_file(
    source: Source | pd.DataFrame,
    lexicon: str | Path | Lexicon = "reviews",
    *,
    text_column: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    scoring: str = "multiscale",
    threshold: float | None = None,
) -> pd.DataFrame:
    """A file's or DataFrame's rows with `predicted`, `polarity_score` and `matches`. `attrs["notes"]` has remarks."""
    lexicon = load_lexicon(lexicon)
    scorer = Scorer(lexicon if threshold is None else with_threshold(lexicon, threshold), scoring)
    table = read_table(source, sheet=sheet, header=header, encoding=encoding)
    layout = guess_layout(table, text_column=text_column, labelled=False, language=scorer.lexicon.language)
    if layout.questions:
        raise KosacError(layout.questions[0])
    scored = score_table(scorer, table, layout.text_column)
    check_readable(scored.foreign, scored.tokens, scorer.lexicon.language)
    results = scored.results()
    if isinstance(source, pd.DataFrame) and len(source) == len(results):
        results.index = source.index
    results.attrs["notes"] = [str(note) for note in scored.notes]
    return results
