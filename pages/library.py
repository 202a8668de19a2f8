"""Saved lexicons and corpora: export, rename, delete, import, blend and compare."""

from kosac_ui.frame import heading, sections
from kosac_ui.language import _
from kosac_ui.panels import combining, importing, library

heading(_("Library"), _("Your lexicons and corpora: bring them in, take them out, and set them side by side."))
titles = {
    "lexicons": _("Lexicons"),
    "corpora": _("Corpora"),
    "other": _("Other files"),
    "import": _("Import"),
    "blend": _("Blend"),
    "compare": _("Compare"),
}
{
    "lexicons": library.lexicons,
    "corpora": library.corpora,
    "other": library.other_files,
    "import": importing.importing,
    "blend": combining.blending,
    "compare": combining.comparing,
}[sections("library", titles)]()
