"""What a file says at a glance: the shares of its verdicts, its findings, and the table of its topics."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from kosac_core.formats import fits_excel, table_bytes
from kosac_core.labels import NEG, POS

from ... import address, parts, state
from ...charts.topics import mention_kinds, mentions_chart
from ...downloads import offer
from ...language import _, plain, say_plain
from ...palette import ACCENT, MUTED, colour
from ...services.analysed_file import MIXED
from ...services.findings import findings
from ...services.periods import PERIODS
from ...services.study import Selection
from ...services.topic_figures import star_costs
from ...services.topic_tables import rows_table
from ...topic_report import report_html, workbook_bytes
from ...topic_wording import complaint_share, describe, explanations, star_cost, verdict_name
from .quotes import Reader, as_pick


def totals(selection: Selection) -> None:
    """A click on a share opens its texts."""
    study, size = selection.study, int(selection.rows.sum())
    reader = Reader(selection, "texts")
    rows = [reader.cell(plain("Texts"), {}, figure=f"{size:,}", colour=ACCENT)]
    for verdict, count in selection.shares.items():
        tint = MUTED if verdict == MIXED else colour(verdict, study.scored.scores.labels)
        figures = {"figure": f"{count / max(size, 1):.1%}", "aside": f"{count:,}", "colour": tint}
        rows.append(reader.cell(verdict_name(verdict, study), {"text_verdict": verdict}, **figures))
    picked = parts.draw("chips", "score-totals", script="topics", rows=rows, large=True)
    if isinstance(picked.get("pick"), dict):
        reader.choose(picked["pick"])
        address.put("scored", "texts")
        st.rerun()


def downloads(selection: Selection) -> None:
    scored = selection.study.scored
    name, fits = (
        scored.table.name,
        state.remember("score-fits", state.Same(scored), lambda: fits_excel(scored.table.frame)),
    )

    def rows(suffix: str) -> bytes:
        return table_bytes(rows_table(selection, typed=suffix == ".xlsx"), suffix)

    if scored.scores.poles:
        period = address.get("period", None, PERIODS)
        tip = _("One page with the findings, topics, trends and quotes. It opens in any browser, offline.")
        offer(_("Report"), partial(report_html, selection, period), f"{name} report", ".html", help=tip, type="primary")
        tip = _("The same in Excel, and every row with its topics and the words behind its verdict.")
        offer(_("Workbook"), partial(workbook_bytes, selection, period), f"{name} report", ".xlsx", help=tip)
    with st.popover(_("Scored rows"), icon=":material/table:"):
        st.caption(_("Every row and column, with predicted, polarity_score and matches added."))
        if not selection.rows.all():
            st.warning(_("Showing only: {filters}", filters=describe(selection.filters, selection.study)))
        for title, suffix in [("Excel", ".xlsx")] * fits + [("CSV", ".csv")]:
            offer(_("Download {format}", format=title), partial(rows, suffix), f"{name} scored", suffix)


def as_chart(key: str, name: str, drawn: Callable[[], Any]) -> None:
    """A table's chart, folded away, for whoever wants a picture to save."""
    folded = st.expander(_("As a chart, to save as a picture"), key=f"as-chart-{key}", on_change="rerun")
    if folded.open:
        with folded:
            parts.chart(drawn(), f"score-chart-{key}", name=name)


def topics_table(reader: Reader) -> None:
    selection = reader.selection
    costs = state.remember("score-costs", state.Same(selection), lambda: star_costs(selection))
    kinds, largest, rows = mention_kinds(), max(selection.summary["mentions"].max(), 1), []
    for row in selection.summary.to_dict("records"):
        topic = row["topic"]
        complaints = {"topic": topic, "verdict": NEG}
        bars = [{"value": row[column], "colour": colour(verdict)} for verdict, (column, _title) in kinds.items()]
        share, interval = complaint_share(row)
        cells = [
            reader.cell(topic, {"topic": topic}, name=f"{topic}: {', '.join(row['words'])}"),
            {"bar": {"width": row["mentions"] / largest, "parts": bars}},
            {
                "text": f"{row['mentions']:,}",
                "pick": {"topic": topic},
                "name": f"{topic}: {plain('Mentions')} {row['mentions']:,}",
            },
            *(
                reader.cell(
                    f"{row[column]:,}", {"topic": topic, "verdict": verdict}, name=f"{topic}: {title} {row[column]:,}"
                )
                for verdict, (column, title) in kinds.items()
            ),
            {"text": share, "aside": interval, "pick": complaints},
        ]
        if len(costs):
            cost, error = star_cost(costs, topic)
            unsure = not cost or costs["cost"][topic] <= costs["error"][topic]
            cells.append({"text": cost, "aside": error, "pick": complaints if cost else None, "faint": bool(unsure)})
        rows.append(cells)
    titles = [title for _column, title in kinds.values()]
    columns = [plain("Topic"), "", plain("Mentions"), *titles, plain("Share of complaints"), plain("Stars lost")]
    reader.draw("numbers", "topics", columns=columns[: len(rows[0])], rows=rows)
    st.caption(" ".join(explanations(with_costs=bool(len(costs)))))


def _first_pick(selection: Selection) -> dict[str, Any]:
    summary = selection.summary
    column, verdict = ("complaints", NEG) if summary["complaints"].any() else ("praise", POS)
    top = summary.loc[summary[column].idxmax()]
    return {
        "topic": top["topic"],
        "verdict": verdict if top[column] else selection.filters.verdict if selection.filters.topic else None,
    }


def show_findings(reader: Reader) -> None:
    selection = reader.selection
    if not selection.summary["mentions"].any():
        st.info(_("None of these texts mentions a topic. Add your own under Edit topics."))
        reader.start_with({})
        reader.show()
        return
    reader.start_with(_first_pick(selection))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        found = state.remember("score-findings", state.Same(selection), lambda: findings(selection))
        rows = [reader.cell(say_plain(finding.sentence), as_pick(finding.behind) or None) for finding in found]
        reader.draw("findings", "findings", rows=rows, open=plain("Quotes"))
        topics_table(reader)
        as_chart("mentions", plain("Topics"), lambda: mentions_chart(selection.summary))
    with right:
        reader.show()


def show_texts(reader: Reader) -> None:
    reader.start_with({})
    reader.show()
