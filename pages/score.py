"""Score every row of a file, and see what drives the result."""

import streamlit as st

from kosac_core.catalogue import corpus_file
from kosac_core.reading import Upload
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.scored import ScoredFile, score_table
from kosac_ui import pickers, state, waiting
from kosac_ui.frame import heading
from kosac_ui.language import _
from kosac_ui.panels import scored, uploading
from kosac_ui.services.jobs import Job

with heading(_("Score a file"), _("Give every review a verdict, then see sentiment by product, branch or date.")):
    name = pickers.pick("lexicons", _("Lexicon"))
    with st.popover(_("Scoring"), icon=":material/settings:"):
        scoring, threshold = pickers.scoring(), pickers.threshold_slider()
lexicon = pickers.open_lexicon(name)

job = waiting.find("score")
if uploading.is_held("score"):
    with st.expander(_("File and columns")):
        table = uploading.held_table("score")
        guess = uploading.first_guess(table, "score", labelled=False)
        column = uploading.column_select(_("Text column"), table, guess.text_column, "score", "text") or ""
    if not column or not uploading.confirmed(guess.questions, "score"):
        st.stop()
elif job and "score-files" not in st.session_state:  # after a reload the job still has the file
    table, column = job.about[0].thing, job.about[1]
    st.button(
        _("Use another file"), type="tertiary", icon=":material/close:", on_click=uploading.hold, args=("score", [])
    )
else:
    waiting.forget("score")
    uploading.ask_for_files("score", _("Upload a file with a column of reviews. It needs no labels."))
    sample = corpus_file(f"sample-{lexicon.language}")
    if st.button(_("Try it on the sample reviews")):
        uploading.hold("score", [Upload(sample.name, sample.read_bytes())])
        st.rerun()
    st.stop()

st.caption(_("Scoring the column {column} of {name}.", column=column, name=table.name))
cache_dir = state.workspace().cache_dir


def work(job: Job) -> ScoredFile:
    scorer = Scorer(lexicon, scoring)
    done = score_table(scorer, table, column, threshold=threshold, cache_dir=cache_dir, progress=job.progress)
    done.drivers()  # the first call is slow, and is better spent here than after a click
    return done


result = waiting.computed(
    "score",
    (state.Same(table), column, state.Same(lexicon), scoring, threshold),
    work,
    heavy=len(table.frame) > 20_000,
)
if result:
    scored.show(result)
