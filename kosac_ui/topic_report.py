"""Something to hand in: a selection's findings, topics, trends and quotes, as an HTML page and as a workbook."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from kosac_core.formats import EXCEL_ROWS, excel_bytes, fits_excel
from kosac_core.labels import NEG, POS
from kosac_core.messages import N_, Message, Plural
from kosac_core.stats import wilson

from .charts.topics import heat_map, mention_kinds, mentions_chart, trend_chart
from .documents import Markup, chart, document, table, tag
from .language import plain, say_plain, translate
from .palette import colour
from .services.findings import Finding, findings
from .services.periods import FEW_TEXTS, period_name, suitable_period
from .services.study import Selection
from .services.topic_figures import CrossTable, by_group, by_period, star_costs, trend
from .services.topic_tables import Quote, first_quotes, quotes, rows_table
from .topic_wording import complaint_share, describe, explanations, quote_source, star_cost, trend_title, verdict_name

_QUOTES = 4
_HEAT_ROWS = 24
_STYLE = (
    "".join(
        f"mark.{verdict} {{ color: inherit; background: {colour(verdict)}33; }}" for verdict in ("POS", "NEG", "NEU")
    )
    + "h3 { margin: 2rem 0 0; } h4, h3 + p { margin: 0.4rem 0; } li { margin: 0.3rem 0; }"
    + "section { break-inside: avoid; }"
)
_HEADINGS = {
    "topic": N_("Topic"),
    "words": N_("Words"),
    "mentions": N_("Mentions"),
    "praise": N_("Praise"),
    "complaints": N_("Complaints"),
    "neutral": N_("Neutral"),
    "share_complaints": N_("Complaints (%)"),
    "low": N_("95% interval from"),
    "high": N_("95% interval to"),
    "stars_lost": N_("Stars lost"),
    "stars_error": N_("Stars lost ±"),
    "said_in_complaints": N_("Said in complaints"),
    "said_in_praise": N_("Said in praise"),
    "period": N_("Period"),
    "group": N_("Group"),
    "texts": N_("Texts"),
    "positive": N_("Positive"),
    "negative": N_("Negative"),
    "share_negative": N_("Negative (%)"),
    "mentioning": N_("Texts that mention it"),
    "praising": N_("Texts that praise it"),
    "complaining": N_("Texts that complain of it"),
    "share_complaining": N_("Complaining texts (%)"),
    "predicted": N_("Verdict"),
    "quote": N_("Quote"),
    "context": N_("In context"),
    "row": N_("Row"),
}


@dataclass(frozen=True)
class _Contents:
    """`period` is None where the one that suits the dates is wanted."""

    selection: Selection
    chosen_period: str | None

    @cached_property
    def period(self) -> str | None:
        dates = self.selection.study.dates
        if dates is None or dates[self.selection.scope].isna().all():
            return None
        return self.chosen_period or suitable_period(dates.where(self.selection.scope))

    @cached_property
    def costs(self) -> pd.DataFrame:
        return star_costs(self.selection)

    def findings(self) -> list[Finding]:
        selection, size = self.selection, int(self.selection.rows.sum())
        shares = [
            f"{verdict_name(name, selection.study)} {count / max(size, 1):.1%}"
            for name, count in selection.shares.items()
        ]
        opening = Plural(
            "{count:,} text: {shares}.", "{count:,} texts: {shares}.", count=size, shares=", ".join(shares)
        )
        return [Finding(opening), *findings(selection)]

    def remarks(self) -> list[Message]:
        """What the figures rest on."""
        study, scored = self.selection.study, self.selection.study.scored
        remarks = [Message("Scoring the column {column} of {name}.", column=scored.text_column, name=scored.table.name)]
        remarks.append(
            Message(
                "Lexicon: {lexicon}. Matching: {scoring}. Threshold: {threshold:+.2f}.",
                lexicon=study.analysed.lexicon_name,
                scoring=scored.scorer.scoring,
                threshold=scored.scores.threshold,
            )
        )
        if filters := describe(self.selection.filters, study):
            remarks.append(Message("Showing only: {filters}", filters=filters))
        return [*remarks, *scored.notes, *study.date_notes()]

    def topics(self) -> Iterator[tuple[dict, dict[str, tuple[dict[str, int], list[Quote]]]]]:
        """Each topic's summary row, and for each verdict that it has, what is said and some quotes."""
        for row in self.selection.summary.to_dict("records"):
            chosen = {
                verdict: self.selection.narrowed(topic=row["topic"], verdict=verdict)
                for verdict, (column, _title) in mention_kinds().items()
                if row[column] and (verdict in (NEG, POS) or row[column] == row["mentions"])
            }
            yield (
                row,
                {
                    verdict: (each.topics.pairs(row["topic"], most=5), first_quotes(quotes(each, _QUOTES), _QUOTES))
                    for verdict, each in chosen.items()
                },
            )


def _pairs(topic: str, said: dict[str, int]) -> str:
    return ", ".join(f"{topic} + {word} ({count:,})" for word, count in said.items())


def _quoted(quote: Quote) -> Markup:
    source = quote_source(quote)
    return tag(
        "li", quote.before, tag("mark", quote.clause, class_=quote.verdict), quote.after, " ", tag("small", source)
    )


def _html_topics(contents: _Contents, anchors: dict[str, str]) -> Iterator[str]:
    summary, kinds, rows = contents.selection.summary, mention_kinds(), []
    for row in summary.to_dict("records"):
        figures = [complaint_share(row), *[star_cost(contents.costs, row["topic"])] * bool(len(contents.costs))]
        rows.append(
            [
                tag("a", row["topic"], href=f"#{anchors[row['topic']]}"),
                *(f"{row[column]:,}" for column in ("mentions", *(column for column, _title in kinds.values()))),
                *(tag("span", figure, " ", tag("small", interval)) for figure, interval in figures),
            ]
        )
    titles = [title for _column, title in kinds.values()]
    head = [plain("Topic"), plain("Mentions"), *titles, plain("Share of complaints"), plain("Stars lost")]
    yield tag("h2", plain("Topics"))
    yield chart(mentions_chart(summary))
    yield table(head[: len(rows[0])], rows)
    yield tag("p", tag("small", " ".join(explanations(with_costs=bool(len(contents.costs))))))


def _html_shares(contents: _Contents) -> Iterator[str]:
    selection = contents.selection
    verdict = selection.filters.verdict if selection.filters.topic and selection.filters.verdict else NEG
    caption = tag("p", plain("The share of texts on each topic: {kind}", kind=mention_kinds()[verdict][1]))
    if contents.period:
        followed, periods = selection.filters.verdict or NEG, by_period(selection, contents.period, verdict)
        periods = periods.take(np.flatnonzero(periods.texts >= FEW_TEXTS)[-_HEAT_ROWS:])
        yield tag("h2", plain("Over time"))
        yield chart(
            trend_chart(trend(selection, contents.period, followed), trend_title(selection, followed), colour(followed))
        )
        said = plain(
            "The upright lines are 95% intervals. A period of fewer than {few} texts has no point.", few=FEW_TEXTS
        )
        yield tag("p", tag("small", said))
        if periods.counts.size:
            yield caption + chart(heat_map(periods, list(map(period_name, periods.parts)), verdict))
    if selection.study.groups is not None:
        groups = by_group(selection, verdict)
        groups = groups.take(np.flatnonzero(groups.texts >= FEW_TEXTS)[:_HEAT_ROWS])
        if groups.counts.size:
            yield tag("h2", plain("By group")) + caption + chart(heat_map(groups, groups.parts.tolist(), verdict))


def _html_body(contents: _Contents, title: str) -> Iterator[str]:
    anchors = {topic: f"topic-{number}" for number, topic in enumerate(contents.selection.summary["topic"])}
    yield tag("h1", title)
    yield tag("p", tag("small", " ".join(map(say_plain, contents.remarks()))))
    yield tag("h2", plain("Findings"))
    lines = []
    for finding in contents.findings():
        anchor = anchors.get(finding.behind.get("topic", ""))
        lines.append(
            tag("li", finding.sentence, " ", tag("a", plain("Read the quotes"), href=f"#{anchor}") if anchor else "")
        )
    yield tag("ul", *lines)
    if anchors:
        yield from _html_topics(contents, anchors)
    yield from _html_shares(contents)
    yield tag("h2", plain("Quotes")) if anchors else ""
    for row, verdicts in contents.topics():
        topic, kinds = row["topic"], mention_kinds()
        sides = [
            tag(
                "div",
                tag("h4", f"{kinds[verdict][1]} {row[kinds[verdict][0]]:,}"),
                tag("small", _pairs(topic, said)),
                tag("ul", *map(_quoted, quoted)),
            )
            for verdict, (said, quoted) in verdicts.items()
        ]
        words = tag("p", tag("small", ", ".join(row["words"])))
        yield tag("section", tag("h3", topic, id=anchors[topic]), words, tag("div", *sides, class_="pair"))


def report_html(selection: Selection, period: str | None = None) -> str:
    title = plain("Praise and complaints in {name}", name=selection.study.scored.table.name)
    return document(title, _html_body(_Contents(selection, period), title), _STYLE)


def _long_table(tables: dict[str, CrossTable], part: str, names: list[str]) -> pd.DataFrame:
    """A row per period or group and topic, as a pivot table wants it. The counts are of texts."""
    any_mention = tables["mentioning"]
    rows, columns = np.nonzero(any_mention.counts)
    texts, complaining = any_mention.texts[rows], tables["complaining"].counts[rows, columns]
    low, high = wilson(complaining, texts)
    keys = {part: np.array(names, dtype=object)[rows], "topic": np.array(any_mention.topics, dtype=object)[columns]}
    counts = {name: each.counts[rows, columns] for name, each in tables.items()}
    shares = {"share_complaining": complaining / texts, "low": low.clip(0), "high": high.clip(max=1)}
    return pd.DataFrame({**keys, "texts": texts, **counts, **shares})


def _share_sheets(contents: _Contents) -> Iterator[tuple[str, pd.DataFrame]]:
    selection, verdicts = contents.selection, {"mentioning": None, "praising": POS, "complaining": NEG}
    if period := contents.period:
        course = trend(selection, period, NEG).rename(columns={"count": "negative", "share": "share_negative"})
        names = list(map(period_name, course["period"]))
        course.insert(2, "positive", trend(selection, period, POS)["count"])
        yield plain("Over time"), course.assign(period=names)
        tables = {name: by_period(selection, period, verdict) for name, verdict in verdicts.items()}
        yield plain("Topics over time"), _long_table(tables, "period", names)
    if selection.study.groups is not None:
        tables = {name: by_group(selection, verdict) for name, verdict in verdicts.items()}
        yield plain("Topics by group"), _long_table(tables, "group", tables["mentioning"].parts.tolist())


def _readable(frame: pd.DataFrame) -> pd.DataFrame:
    """Headings in words, and shares as percentages."""
    shares = {name: 100 * frame[name].astype(float) for name in frame.filter(regex="^share_|^low$|^high$")}
    return (
        frame.assign(**shares)
        .round(2)
        .rename(columns=lambda name: translate(_HEADINGS[name]) if name in _HEADINGS else name)
    )


def workbook_bytes(selection: Selection, period: str | None = None) -> bytes:
    """Rows beyond what a sheet holds go on to the next, and a text longer than a cell holds is cut."""
    contents, topics, quoted = _Contents(selection, period), [], []
    for row, verdicts in contents.topics():
        topic, share = row["topic"], row["complaints"] / row["mentions"] if row["mentions"] else None
        counts = {name: row[name] for name in ("mentions", "praise", "complaints", "neutral")}
        said = {
            f"said_in_{mention_kinds()[verdict][0]}": _pairs(topic, verdicts[verdict][0]) if verdict in verdicts else ""
            for verdict in (NEG, POS)
        }
        costs = {"stars_lost": contents.costs["cost"].get(topic), "stars_error": contents.costs["error"].get(topic)}
        figures = {
            "share_complaints": share,
            "low": row["low"],
            "high": row["high"],
            **(costs if len(contents.costs) else {}),
        }
        topics.append({"topic": topic, "words": ", ".join(row["words"]), **counts, **figures, **said})
        quoted += [
            (topic, verdict, quote.clause, quote.before + quote.clause + quote.after, quote.row + 1)
            for verdict, (_said, listed) in verdicts.items()
            for quote in listed
        ]
    sentences = [*(finding.sentence for finding in contents.findings()), *contents.remarks()]
    sheets = {
        plain("Findings"): pd.DataFrame(
            {plain("Findings"): [*map(say_plain, sentences), *explanations(with_costs=bool(len(contents.costs)))]}
        ),
        plain("Topics"): pd.DataFrame(topics, columns=None if topics else ["topic", "words"]),
        **dict(_share_sheets(contents)),
        plain("Quotes"): pd.DataFrame(quoted, columns=["topic", "predicted", "quote", "context", "row"]),
    }
    sheets = {title: _readable(frame) for title, frame in sheets.items()}
    for title, frame in (
        (plain("Scored rows"), rows_table(selection, typed=True, explained=True)),
        (plain("Mentions"), selection.topics.mentions),
    ):
        if not fits_excel(frame[: EXCEL_ROWS - 1]) or len(frame) >= EXCEL_ROWS:
            frame = frame.map(
                lambda cell: cell[:16_000] + "…" if isinstance(cell, str) and len(cell) > 16_000 else cell
            )
        for number, first in enumerate(range(0, max(len(frame), 1), EXCEL_ROWS - 1), 1):
            sheets[title if number == 1 else f"{title} {number}"] = frame[first : first + EXCEL_ROWS - 1]
    return excel_bytes(sheets)
