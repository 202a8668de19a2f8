"""The app's entry point: `streamlit run app.py`."""

import streamlit as st

from kosac_ui.server import lifespan, middleware


def main() -> None:
    from kosac_ui.frame import run
    from kosac_ui.language import _
    from kosac_ui.panels.entry import show_open_entry

    pages = [
        st.Page("pages/analyze.py", title=_("Analyze"), icon=":material/ink_highlighter:", default=True),
        st.Page("pages/score.py", title=_("Score a file"), icon=":material/table_chart:"),
        st.Page("pages/build.py", title=_("Build"), icon=":material/construction:"),
        st.Page("pages/browse.py", title=_("Browse"), icon=":material/menu_book:"),
        st.Page("pages/evaluate.py", title=_("Evaluate"), icon=":material/fact_check:"),
        st.Page("pages/tune.py", title=_("Tune"), icon=":material/tune:"),
        st.Page("pages/library.py", title=_("Library"), icon=":material/folder_open:"),
        st.Page("pages/learn.py", title=_("Learn"), icon=":material/school:"),
    ]
    run(pages, show_open_entry)


# A callable, not a script: otherwise a deep link on a fresh server would run the page without this frame.
app = st.App(main, lifespan=lifespan, middleware=middleware)
