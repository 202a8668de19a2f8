"""One self-contained HTML file that says what a lexicon is, how well it does, and how to get the figures again."""

from collections.abc import Iterator

from kosac_core.evaluation import Evaluation, show_setting
from kosac_core.messages import N_, Message
from kosac_core.tokens import written_form

from ..charts.basic import FIGURE_NAMES, SETTING_NAMES, safe, side_bars
from ..charts.terms import term_map
from ..charts.tuning import threshold_chart
from ..documents import chart, document, table, tag
from ..language import translate
from ..palette import colour, marked, positive_first, signed
from ..services.browsing import Browser
from ..services.mistakes import has_threshold, threshold_curve
from ..services.reproducing import CITATION, Study, versions
from .figures import LABEL_COLUMNS, LABEL_MEANINGS, MEANINGS, baseline, between, figure_order, label_rows, percent
from .folds import FOLD_MEANINGS, fold_rows

_EDIT_NAMES = {
    "set": N_("Label set"),
    "accept": N_("Accepted"),
    "remove": N_("Removed"),
    "exclude": N_("Put on the stop list"),
    "word": N_("Added to the dictionary"),
}


def _figures(evaluation: Evaluation) -> Iterator[str]:
    intervals, labels = evaluation.intervals(), evaluation.scores.labels
    described = {name: (FIGURE_NAMES[name], MEANINGS[name]) for name in figure_order(evaluation.main_figure)}
    described["macro_f1"] = N_("Macro-F1"), N_("The mean of the labels' F1.")
    yield tag("h2", Message("Figures"))
    if evaluation.held_out is False:
        yield tag("strong", Message("These are not held-out figures."))
    yield from (tag("p", note) for note in [baseline(evaluation), *evaluation.notes])
    rows = (
        [Message(title), percent(getattr(evaluation, name)), between(*intervals[name]), Message(line)]
        for name, (title, line) in described.items()
    )
    yield table(["", "", Message("95% interval"), ""], rows)
    yield table([Message(column) for column in LABEL_COLUMNS], label_rows(evaluation))
    yield tag("p", Message(LABEL_MEANINGS))
    matrix = (
        [label, *(f"{count:,}" for count in row)]
        for label, row in zip(labels, evaluation.confusion, strict=True)
        if row.any()
    )
    yield table([Message("True ↓ Verdict →"), *labels, Message("no verdict")], matrix)


def _folds(study: Study) -> Iterator[str]:
    if study.folds:
        head, *rows = fold_rows(study.folds)
        yield tag("h2", Message("Cross-validation"))
        yield from (tag("p", note) for note in study.folds.notes)
        yield table(head, rows) + tag("p", Message(FOLD_MEANINGS))
        yield table([Message(column) for column in LABEL_COLUMNS], label_rows(study.folds))


def _lexicon(study: Study) -> Iterator[str]:
    lexicon, evaluation = study.lexicon, study.evaluation
    facts: list[tuple[object, object]] = [(Message("Entries"), f"{len(lexicon):,}")]
    facts += [(Message("Built from"), lexicon.source), (Message("Started from"), lexicon.start_from)]
    if settings := lexicon.settings:
        facts.append((Message("What was learned"), Message("Fitted weights") if settings.fit else Message("Counts")))
        facts += [(Message(title), show_setting(getattr(settings, name))) for name, title in SETTING_NAMES.items()]
    greedy = evaluation.scorer.scoring == "greedy"
    facts.append((Message("Matching"), Message("Greedy") if greedy else Message("Multi-scale")))
    if lexicon.poles:
        rule = Message("{threshold:g}: a text is POS when P(POS) − P(NEG) is above it", threshold=evaluation.threshold)
        facts.append((Message("Threshold"), rule))
    facts += [(Message("Edits"), f"{len(lexicon.edits):,}"), (Message("Credit"), translate(lexicon.credit))]
    yield tag("h2", Message("Lexicon")) + table([], (fact for fact in facts if fact[1]))


def _edits(study: Study) -> Iterator[str]:
    if not study.lexicon.edits:
        return
    rows = (
        [
            number,
            Message(_EDIT_NAMES[edit.action]),
            ", ".join(f"{written_form(entry)} ({entry})" for entry in edit.entries),
            *([edit.label, f"{edit.strength:g}"] if edit.action == "set" else ["", ""]),
        ]
        for number, edit in enumerate(study.lexicon.edits, 1)
    )
    yield tag("h2", Message("Edits"))
    yield table(["", Message("Kind of edit"), Message("Entry"), Message("Label"), Message("Strength")], rows)
    yield tag("p", Message("Edits chosen by looking at the test texts make the figures a little too good."))


def _corpus(study: Study) -> Iterator[str]:
    corpus = study.corpus
    facts = [
        (Message("Name"), corpus.name),
        (Message("Rows used"), f"{len(corpus):,}"),
        (Message("Rows left out"), f"{len(corpus.left_out):,}"),
        *((marked(label, list(corpus.label_counts)), f"{count:,}") for label, count in corpus.label_counts.items()),
        (Message("Checksum of the texts and labels"), study.evaluation.corpus_checksum),
    ]
    yield tag("h2", Message("Corpus")) + table([], facts)


def _entries(study: Study) -> Iterator[str]:
    lexicon, evaluation, labels = study.lexicon, study.evaluation, study.lexicon.labels
    browser = Browser(lexicon)
    view = browser.opening
    charts = [term_map(browser.term_map(view), labels, bool(lexicon.poles))] if lexicon.freq.any() else []
    if has_threshold(evaluation):
        charts.append(threshold_chart(threshold_curve(evaluation), evaluation.threshold))
    for label in [] if charts else labels[:2]:
        top = browser.entries(view, label, 15)[0]
        charts.append(side_bars(top["reading"], top["score"], [colour(label, labels)] * len(top), safe(label)))
    yield tag("h2", Message("Charts"))
    yield from map(chart, charts)
    yield tag("h2", Message("Top entries")) + '<div class="pair">'
    for label in positive_first(labels):
        top = browser.entries(view, label, 20)[0][["reading", "entry", "freq", "share", "weight"]]
        rows = (
            (word, entry, f"{freq:,}", percent(share) if freq else "", signed(weight))
            for word, entry, freq, share, weight in top.itertuples(index=False)
        )
        head = [Message("Entry"), "", Message("Seen"), Message("Under {label}", label=label), Message("Weight")]
        yield tag("div", tag("h3", marked(label, labels)), table(head, rows))
    yield "</div>"


def _reproduction(study: Study, with_files: bool) -> Iterator[str]:
    yield tag("h2", Message("To reproduce it"))
    if study.needs_files and with_files:
        yield tag("p", Message("Unpack the download “Report with data”, and open a terminal in its folder."))
    elif study.needs_files:
        yield tag("p", Message("Use the computer where they are saved. For another, download “Report with data”."))
    yield tag("p", Message("This prints the figures and the checksum again, in cmd, PowerShell or a POSIX shell:"))
    yield tag("pre", "\n".join(study.evaluate_commands(with_files=with_files)))
    if command := study.build_command(with_files=with_files):
        yield tag("p", Message("This learns the lexicon again, without its edits and threshold:"))
        yield tag("pre", command)
    yield tag("p", Message("If you start the app with python run.py, write that in place of kosac-explorer."))
    yield table([Message("Software"), Message("Version")], versions().items())
    yield tag("h2", Message("To cite it")) + tag("p", CITATION)


def report_html(study: Study, *, with_files: bool) -> str:
    """The commands name the files of `Study.archive`, or else the items that are saved on this computer."""
    parts = [
        tag("h1", Message("Lexicon report: {name}", name=study.name)),
        *_figures(study.evaluation),
        *_folds(study),
        *_lexicon(study),
        *_corpus(study),
        *_edits(study),
        *_entries(study),
        *_reproduction(study, with_files or not study.has_plain_names),
    ]
    return document(study.name, parts)
