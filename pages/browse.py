"""Each label's top entries, side by side; checking them; charts; the SQL behind the view."""

import streamlit as st

from kosac_ui import pickers
from kosac_ui.frame import heading, sections
from kosac_ui.language import _
from kosac_ui.panels import browsing
from kosac_ui.panels.curating import curate
from kosac_ui.panels.filters import filters, nothing_fits
from kosac_ui.panels.querying import sql_box

with heading(_("Browse"), _("The entries that say the most for each label. Click one to see its evidence.")):
    name = pickers.pick("lexicons", _("Lexicon"))
browser = browsing.browser_of(name, pickers.open_lexicon(name))
controls = st.container()
adapted = {"changed": _("Changed meanings")} if browser.lexicon.start is not None else {}
titles = {"table": _("Top entries"), **adapted, "curate": _("Curate"), "chart": _("Chart"), "map": _("Term map")}
section = sections("view", {**titles, "sql": "SQL"})
with controls:
    view, labels = filters(browser, changes=section == "changed")
filled = browsing.labels_to_show(browser, view, labels)
if section == "changed":
    browsing.changed_meanings(browser, view)
elif not labels:
    st.info(_("Choose at least one label under Filters."))
elif section == "sql":
    sql_box(browser, view, labels[0])
elif section == "curate":
    curate(browser, view, filled or labels)
elif not filled:
    nothing_fits(browser, view)
elif section == "table":
    browsing.tables(browser, view, filled)
elif section == "chart":
    browsing.top_charts(browser, view, filled)
else:
    browsing.term_map(browser, view, filled)
