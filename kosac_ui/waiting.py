"""Jobs as a page sees them: started once, watched with a progress bar, and found again after a reload."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from kosac_core.corpus import Corpus
from kosac_core.tokens.cache import Examples, is_tokenized, tokenize_corpus
from kosac_core.tokens.tokenizer import Tokenizer

from . import state
from .language import _, say, translate
from .server import jobs
from .services.jobs import Job


def _unique() -> int:
    """A page and the entry panel over it may both show one job, and each needs its own buttons."""
    st.session_state["job-views"] = st.session_state.get("job-views", 0) + 1
    return st.session_state["job-views"]


def is_heavy(*corpora: Corpus | None) -> bool:
    return sum(int(corpus.texts.str.len().sum()) for corpus in corpora if corpus is not None) > 1_000_000


def find(key: str) -> Job | None:
    return jobs.get((state.workspace().root, key))


def forget(key: str) -> None:
    jobs.forget((state.workspace().root, key))


def start(key: str, work: Callable[[Job], Any], *, heavy: bool, about: Any = None) -> Job:
    """`work` runs outside the page, so it must not call Streamlit."""
    return jobs.start((state.workspace().root, key), work, heavy=heavy, about=about)


@st.fragment(run_every=0.5)
def _watch(job: Job, extra: Callable[[Job], None] | None, place: int) -> None:
    if not job.active:
        st.rerun()
    if job.state == "queued":
        words = _("Waiting for its turn: number {place} in the queue.", place=max(jobs.ahead_of(job), 1))
    elif (left := job.seconds_left()) is None:
        words = f"{translate(job.stage)}…"
    else:
        words = f"{translate(job.stage)}… " + _("about {seconds:,.0f} s left", seconds=max(left, 1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(job.done / job.total, 1.0), words)
        st.button(_("Cancel"), key=f"cancel-{place}", on_click=job.cancel)
    if extra:
        extra(job)


def outcome(job: Job | None, *, extra: Callable[[Job], None] | None = None, patience: float = 0.0) -> Any:
    """The job's result; or None, having drawn its progress or what became of it."""
    if job is None:
        return None
    if not job.ended.wait(patience):
        _watch(job, extra, _unique())
        return None
    if job.error:
        st.error(say(job.error), icon=":material/error:")
    elif job.state == "cancelled":
        st.info(_("Cancelled. What was already analysed is kept, so the next try is quicker."))
    return job.result


def computed(key: str, signature: Any, work: Callable[[Job], Any], *, heavy: bool) -> Any:
    """The result for this signature, starting the work if need be. None while it is not there."""
    job, patience = find(key), 0.0
    if job is None or job.about != signature:
        job, patience = start(key, work, heavy=heavy, about=signature), 1.0
    result = outcome(job, patience=patience)
    if job.state in ("cancelled", "failed"):
        st.button(_("Try again"), key=f"again-{_unique()}", on_click=forget, args=(key,))
    return result


def analysed(corpus: Corpus, tokenizer: Tokenizer) -> Examples | None:
    if is_tokenized(corpus, tokenizer):
        return tokenize_corpus(corpus, tokenizer)
    signature = state.Same(corpus), tokenizer
    return computed(
        "analyse",
        signature,
        lambda job: tokenize_corpus(corpus, tokenizer, progress=job.progress),
        heavy=is_heavy(corpus),
    )


def stop_using(corpus_name: str) -> None:
    """End the jobs that read a corpus, so that none writes its tokens to disk again after it is deleted."""
    for key, job in jobs.listed():
        parts = job.about if isinstance(job.about, tuple) else ()
        names = [job.about, *(getattr(getattr(part, "thing", None), "name", None) for part in parts)]
        if key[0] == state.workspace().root and job.active and corpus_name in names:
            jobs.forget(key)
            job.ended.wait(10)
