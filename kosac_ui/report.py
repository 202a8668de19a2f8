"""One self-contained HTML file that says what a lexicon is, how well it does, and how to make it again."""

import html
import shlex
from collections.abc import Callable, Iterable, Sequence

from kosac_core.corpus import Corpus
from kosac_core.evaluation.measuring import Evaluation
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import Message

from .charts.basic import FIGURE_NAMES, safe, side_bars
from .charts.terms import term_map
from .charts.tuning import threshold_chart
from .language import language, speaking, translate
from .palette import colour, marked, positive_first
from .panels.figures import MEANINGS
from .services.browsing import Browser, opening_view
from .services.mistakes import threshold_curve

_STYLE = """
body { font: 16px/1.55 system-ui, "Malgun Gothic", sans-serif; color: #1c2530; word-break: keep-all;
       max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; margin: 0.5rem 0; }
th, td { padding: 0.25rem 1.2rem 0.25rem 0; text-align: left; border-bottom: 1px solid #dde2e6; }
pre { background: #f3f5f6; padding: 0.8rem; white-space: pre-wrap; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(22rem, 1fr)); gap: 0 2rem; }
"""


def _tag(name: str, text: object) -> str:
    return f"<{name}>{html.escape(text.render(translate) if isinstance(text, Message) else str(text))}</{name}>"


def _table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(_tag("th", cell) for cell in head), *("".join(_tag("td", cell) for cell in row) for row in rows)]
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _commands(name: str, lexicon: Lexicon, corpus: Corpus, evaluation: Evaluation) -> str:
    """With the names that things are saved under, which the command line also knows."""
    commands = []
    if lexicon.settings:
        options = lexicon.settings.options() + ["--quick"] * lexicon.tokenizer.quick
        options += [part for word in lexicon.tokenizer.words for part in ("--word", word)]
        commands.append(["build", lexicon.source, "-o", "lexicon.parquet", *options])
    scoring = ["--scoring", evaluation.scorer.scoring, "--threshold", f"{evaluation.threshold:g}"]
    commands.append(["evaluate", name, corpus.name, "--held-out", *scoring])
    return "\n".join(shlex.join(["kosac-explorer", *command]) for command in commands)


def _body(name: str, lexicon: Lexicon, corpus: Corpus, evaluation: Evaluation) -> Iterable[str]:
    labels, intervals = evaluation.scores.labels, evaluation.intervals()
    yield _tag("h1", Message("Lexicon report: {name}", name=name))
    yield _tag("p", Message("{entries:,} entries and {edits} edits.", entries=len(lexicon), edits=len(lexicon.edits)))
    if lexicon.source:
        yield _tag("p", Message("Built from {source}.", source=lexicon.source))
    if lexicon.settings:
        yield _table([Message("Setting"), ""], vars(lexicon.settings).items())
    yield _tag("h2", Message("Corpus"))
    yield _tag(
        "p",
        Message(
            "{name}: {used:,} rows used, {left:,} left out.",
            name=corpus.name,
            used=len(corpus),
            left=len(corpus.left_out),
        ),
    )
    yield _table(
        [Message("Label"), Message("Texts")], ((label, f"{count:,}") for label, count in corpus.label_counts.items())
    )
    yield _tag("h2", Message("Figures"))
    yield from (_tag("p", note) for note in evaluation.notes)
    yield _table(
        ["", "", Message("95% interval"), ""],
        (
            [
                Message(FIGURE_NAMES[figure]),
                f"{getattr(evaluation, figure):.1%}",
                "{:.1%} – {:.1%}".format(*intervals[figure]),
                Message(meaning),
            ]
            for figure, meaning in MEANINGS.items()
        ),
    )
    yield _tag(
        "p",
        Message(
            "Tested on {rows:,} texts. Always answering with the commonest label would get {majority:.1%}.",
            rows=evaluation.rows,
            majority=evaluation.majority,
        ),
    )
    matrix = (
        [label, *(f"{count:,}" for count in row)]
        for label, row in zip(labels, evaluation.confusion, strict=True)
        if row.any()
    )
    yield _table([Message("True ↓ Verdict →"), *labels, Message("no verdict")], matrix)
    browser, view = Browser(lexicon), opening_view(lexicon)
    figures = [term_map(browser.term_map(view), labels, bool(lexicon.poles))] if lexicon.freq.any() else []
    if lexicon.poles:
        figures.append(threshold_chart(threshold_curve(evaluation), evaluation.threshold))
    for label in [] if figures else labels[:2]:
        top = browser.entries(view, label, 15)[0]
        figures.append(side_bars(top["reading"], top["score"], [colour(label, labels)] * len(top), safe(label)))
    for number, figure in enumerate(figures):
        yield figure.update_layout(template="plotly_white").to_html(
            full_html=False, include_plotlyjs=not number, config={"displaylogo": False}
        )
    yield _tag("h2", Message("Top entries")) + '<div class="pair">'
    for label in positive_first(labels):
        top = browser.entries(view, label, 20)[0][["reading", "entry", "freq", "max.prop"]].itertuples(index=False)
        rows = ((word, entry, f"{freq:,}", f"{share:.1%}") for word, entry, freq, share in top)
        table = _table([Message("Entry"), "", Message("Seen"), "max.prop"], rows)
        yield f"<div>{_tag('h3', marked(label, labels))}{table}</div>"
    yield "</div>" + _tag("h2", Message("To reproduce it"))
    yield _tag("pre", _commands(name, lexicon, corpus, evaluation)) + _tag("p", lexicon.credit)


def report_html(name: str, lexicon: Lexicon, corpus: Corpus, evaluation: Evaluation) -> Callable[[], str]:
    """A function that writes the report when it is asked for, in the language of the moment."""
    code = language()

    def write() -> str:
        with speaking(code):
            body = "\n".join(_body(name, lexicon, corpus, evaluation))
        head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width">{_tag("title", name)}'
        return (
            f'<!doctype html><html lang="{code}"><head>{head}<style>{_STYLE}</style></head><body>{body}</body></html>'
        )

    return write
