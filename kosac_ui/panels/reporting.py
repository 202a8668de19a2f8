"""The report's download buttons."""

from .. import state
from ..downloads import offer
from ..language import _
from ..services.reproducing import Study
from .report import report_html


def report_buttons(study: Study) -> None:
    workspace, item = state.workspace(), state.current_item("lexicons")
    visitor = not state.owner()  # whose saved items the command line does not see

    def report(with_files: bool) -> str:
        workspace.check_unchanged(item)
        return report_html(study, with_files=with_files)

    tip = _("One HTML file with the figures, settings, edits and charts, and how to reproduce and cite them.")
    offer(_("Report"), lambda: report(visitor), study.name, ".html", help=tip)
    if study.needs_files:
        tip = _("A zip of the report, your lexicon and your corpus's texts, from which others get the same figures.")
        offer(_("Report with data"), lambda: study.archive(report(True)), study.name, ".zip", help=tip)
