"""Each label's top entries, side by side; the term map; the SQL behind the view."""

import streamlit as st

from kosac_ui import pickers
from kosac_ui.frame import heading, sections
from kosac_ui.language import _
from kosac_ui.panels import browsing

with heading(_("Browse"), _("The entries that say the most for each label. Click one to see its evidence.")):
    name = pickers.pick("lexicons", _("Lexicon"))
browser = browsing.browser_of(name, pickers.open_lexicon(name))
view, labels = browsing.filters(browser, name)
section = sections("view", {"table": _("Top entries"), "chart": _("Chart"), "map": _("Term map"), "sql": "SQL"})
if not labels:
    st.info(_("Choose at least one label under Filters."))
elif section == "table":
    browsing.tables(browser, view, labels)
elif section == "chart":
    browsing.top_chart(browser, view, labels)
elif section == "map":
    browsing.term_map(browser, view, labels)
else:
    browsing.sql_box(browser, view, labels[0])
