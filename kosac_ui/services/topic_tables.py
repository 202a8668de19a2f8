"""A selection as things to read and tables to download: quotes in their context, mentions, and rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kosac_core.labels import NEG, NEU, POS
from kosac_core.tokens import written_forms
from kosac_core.topics import SURE, ScoredFile, Topics

from .study import Selection

_CONTEXT = 40  # characters on either side of a clause
_LONGEST_CLAUSE = 160
_REASONS = 5
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Quote:
    """A clause, between what the text says `before` and `after` it. `source` gives its stars, date and group."""

    row: int
    verdict: str
    before: str
    clause: str
    after: str
    source: list[str]
    sure: bool


def _source(selection: Selection, row: int) -> list[str]:
    stars, dates, groups = selection.study.stars, selection.study.dates, selection.study.groups
    return [
        *([f"★{stars[row]:g}"] if stars is not None and pd.notna(stars[row]) else []),
        *([f"{dates[row]:%Y-%m-%d}"] if dates is not None and pd.notna(dates[row]) else []),
        *([groups[row]] if groups is not None else []),
    ]


def _weighed_by_stars(selection: Selection) -> Topics:
    """A complaint is a safer quote in a one-star review than in a five-star one. Its verdict stays as it is."""
    topics, stars = selection.topics, selection.study.stars
    if stars is None or not stars.max() > stars.min():
        return topics
    rating = (2 * (stars.to_numpy()[topics.found["text"]] - stars.min()) / (stars.max() - stars.min())) - 1
    agreement = np.nan_to_num(rating) * (topics.found["predicted"].cat.codes - 1)
    return replace(topics, found=topics.found.assign(clarity=topics.found["clarity"] + 0.25 * agreement))


def quotes(selection: Selection, most: int) -> list[Quote]:
    """The sure and typical first, and no near-repeats."""
    tokens, listed = selection.topics.tokens, []
    for mention in _weighed_by_stars(selection).typical(most).found.itertuples():
        text, word = tokens.text(mention.text), int(tokens.starts[mention.start])
        start = max(int(tokens.clauses.start[mention.clause]), word - _LONGEST_CLAUSE // 2)
        end = min(int(tokens.clauses.end[mention.clause]), start + _LONGEST_CLAUSE)
        before, after = text[:start], text[end:]
        if len(before) > _CONTEXT:
            before = "… " + before[-_CONTEXT:].split(maxsplit=1)[-1] if before[-_CONTEXT:].strip() else "… "
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rsplit(maxsplit=1)[0] + " …" if after[:_CONTEXT].strip() else " …"
        source = _source(selection, mention.text)
        sure = mention.predicted == NEU or mention.clarity >= SURE
        listed.append(Quote(mention.text, mention.predicted, before, text[start:end], after, source, sure))
    return listed


def first_quotes(listed: list[Quote], most: int) -> list[Quote]:
    """Those to show unasked: the sure ones, or without any the best of the rest."""
    return [quote for quote in listed if quote.sure][:most] or listed[:1]


def _joined(rows: pd.Series, words: pd.Series, size: int) -> pd.Series:
    """Each row's words with commas between them. Adding strings is far quicker than a join for each row."""
    return (words.astype(object) + ", ").groupby(rows).sum().astype("str").str[:-2].reindex(range(size))


def verdict_words(scored: ScoredFile, rows: np.ndarray) -> pd.Series:
    """For each of these rows, the entries that pull hardest toward its verdict."""
    scorer, verdicts, parts = scored.scorer, scored.scores.decide(), []
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        chosen = rows[first : first + _ROWS_AT_ONCE]
        matches = scorer.by_text(scored.tokens.take(chosen))
        added = scorer.contributions(matches["entry"].to_numpy(), matches["factor"].to_numpy())
        verdict = verdicts[chosen][matches["text"]]
        pull = added[np.arange(len(added)), verdict] - added.mean(axis=1)
        matches = matches.assign(pull=pull)[(verdict >= 0) & scorer.lexicon.is_informative[matches["entry"]]]
        matches = matches[matches["pull"] > 0.2 * matches.groupby("text")["pull"].transform("max").clip(lower=0)]
        top = (
            matches.sort_values("pull", ascending=False)
            .drop_duplicates(["text", "entry"])
            .groupby("text")
            .head(_REASONS)
        )
        codes, entries = pd.factorize(top["entry"])
        written = np.array(written_forms(scorer.lexicon.entries.take(entries.to_numpy()).to_pylist()), dtype=object)
        top = top.assign(word=np.where(top["factor"] < 0, "¬", "").astype(object) + written[codes])
        top = top.drop_duplicates(["text", "word"])
        parts.append(_joined(top["text"], top["word"], len(chosen)))
    return pd.concat(parts, ignore_index=True) if parts else pd.Series([], dtype="str")


def rows_table(selection: Selection, *, typed: bool, explained: bool = False) -> pd.DataFrame:
    """The selected rows with their results. `explained` adds their topics and the words behind each verdict."""
    scored, rows = selection.study.scored, np.flatnonzero(selection.rows)
    more: dict[str, object] = {}
    if explained:
        found = selection.study.topics.found.drop_duplicates(["text", "topic", "predicted"])
        for column, verdict in (("praise", POS), ("complaints", NEG), ("other_topics", NEU)):
            chosen = found[found["predicted"] == verdict]
            more[column] = _joined(chosen["text"], chosen["topic"], len(scored.tokens))
        more = {"mixed": scored.mixed, **more, "verdict_words": verdict_words(scored, rows).set_axis(rows)}
    return scored.results(typed=typed, **more).iloc[rows]


def mentions_table(selection: Selection, *, typed: bool) -> pd.DataFrame:
    """A row per mention, followed by the file's own cells of its row."""
    mentions = selection.topics.mentions
    cells = selection.study.scored.table.original(typed=typed).iloc[mentions["row"] - 1]
    return pd.concat([mentions, cells.reset_index(drop=True)], axis=1)
