"""The words for topics' figures, which the page, the report and the workbook share. All are plain text."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from kosac_core.labels import NEG, NEU, POS

from .charts.topics import mention_kinds
from .language import plain
from .parts import verdict_title
from .services.analysed_file import MIXED, NO_VERDICT
from .services.study import Filters, Selection, Study
from .services.topic_figures import SIGNIFICANT
from .services.topic_tables import Quote


def verdict_options(study: Study, topic: str | None) -> list[str]:
    return [NEG, POS, NEU] if topic else list(study.analysed.verdict_counts)


def verdict_name(verdict: str, study: Study, *, of_topic: bool = False) -> str:
    if of_topic:
        return mention_kinds()[verdict][1]
    own = {MIXED: "◐ " + plain("Mixed"), NO_VERDICT: "○ " + plain("No verdict")}
    return own.get(verdict) or verdict_title(verdict, study.scored.scores.labels)


def describe(filters: Filters, study: Study) -> str:
    """Such as "로그인 · ▼ Complaints · ★1 · 2025-12-01 – 2025-12-31"."""
    said = [
        " + ".join(filter(None, [filters.topic, filters.said])),
        filters.verdict and verdict_name(filters.verdict, study, of_topic=bool(filters.topic)),
        filters.text_verdict and verdict_name(filters.text_verdict, study),
        filters.words and f"“{filters.words}”",
        " ".join(f"★{stars:g}" for stars in filters.stars),
        (filters.since or filters.until) and f"{filters.since or ''} – {filters.until or ''}".strip(),
        ", ".join(filters.groups),
        filters.outside and plain("all but {groups}", groups=", ".join(filters.outside)),
    ]
    return " · ".join(str(part) for part in said if part)


def quote_source(quote: Quote) -> str:
    warning = [] if quote.sure else [plain("verdict uncertain")]
    return " · ".join([plain("row {row:,}", row=quote.row + 1), *quote.source, *warning])


def trend_title(selection: Selection, verdict: str | None) -> str:
    topic = selection.filters.topic
    kind = verdict_name(verdict, selection.study, of_topic=bool(topic)) if verdict else plain("Mentions")
    return f"{topic} · {kind}" if topic else kind


def complaint_share(row: Mapping[str, Any]) -> tuple[str, str]:
    """A summary row's share of complaints, and its interval."""
    if not row["mentions"]:
        return "", ""
    return f"{row['complaints'] / row['mentions']:.0%}", f"{100 * row['low']:.0f}–{100 * row['high']:.0f}"


def star_cost(costs: pd.DataFrame, topic: str) -> tuple[str, str]:
    return (f"{costs['cost'][topic]:z.1f}", f"±{costs['error'][topic]:.1f}") if topic in costs.index else ("", "")


def explanations(*, with_costs: bool) -> list[str]:
    lines = [plain("A mention is a clause that names the topic. The small figures are 95% intervals.")]
    cost = plain("Stars lost: how much lower a text with this complaint is rated, other complaints being equal.")
    return lines + [cost] * with_costs


def gap_name(row: Any, study: Study) -> str:
    return f"{row.topic or plain('All texts')} · {verdict_name(row.verdict, study, of_topic=bool(row.topic))}"


def gap_verdict(p: float) -> str:
    figure = "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"
    return plain("unlikely, {p}", p=figure) if p < SIGNIFICANT else plain("could be, {p}", p=figure)
