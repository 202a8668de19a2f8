"""Jobs as a page sees them: started once, watched with a progress bar, and found again after a reload."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from kosac_core.messages import Message
from kosac_core.reading import Corpus
from kosac_core.tokens import Examples, Tokenizer, is_tokenized, tokenize_corpus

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


class _Tab:
    """Stands for one browser tab among a job's watchers, for as long as its session lasts."""


def _tab() -> _Tab:
    return st.session_state.setdefault("tab", _Tab())


def listed(key: str) -> list[Job]:
    """The workspace's jobs of one kind, from any tab, the oldest first."""
    full_key = state.workspace().root, key
    return [job for job in jobs.listed() if job.key == full_key]


def _watched(key: str) -> list[Job]:
    return [job for job in listed(key) if _tab() in job.watchers]


def find(key: str, about: Any = None) -> Job | None:
    """The job with these inputs. Without any: this tab's latest job of the kind, or else the workspace's."""
    if about is not None:
        return jobs.find((state.workspace().root, key), about)
    return next(reversed(_watched(key) or listed(key)), None)


def forget(key: str, *, but: Job | None = None) -> None:
    """Give up this tab's jobs of one kind. Those that another tab shows go on."""
    for job in _watched(key):
        if job is not but:
            jobs.release(job, _tab())


def start(key: str, work: Callable[[Job], Any], *, heavy: bool, about: Any = None) -> Job:
    """`work` runs outside the page, so it must not call Streamlit. `about` holds all that its result depends on."""
    job = jobs.start((state.workspace().root, key), work, heavy=heavy, about=about)
    job.watchers.add(_tab())
    return job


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
    job, patience = find(key, signature), 0.0
    forget(key, but=job)
    if job is None:
        job, patience = start(key, work, heavy=heavy, about=signature), 1.0
    job.watchers.add(_tab())
    result = outcome(job, patience=patience)
    if job.state in ("cancelled", "failed"):
        st.button(_("Try again"), key=f"again-{_unique()}", on_click=jobs.forget, args=(job,))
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


def using(name: str) -> list[Job]:
    """The unfinished jobs that have this corpus among their inputs, by name or as a `Same`."""

    def names(about: Any) -> list[Any]:
        parts = about if isinstance(about, tuple) else (about,)
        return [getattr(part.thing, "name", None) if isinstance(part, state.Same) else part for part in parts]

    root = state.workspace().root
    return [job for job in jobs.listed() if job.key[0] == root and job.active and name in names(job.about)]


def stop_using(name: str) -> None:
    """End the jobs that read a corpus, so that none writes its tokens to disk again after it is deleted."""
    for job in using(name):
        job.cancel(Message("This was stopped, because {name} was deleted.", name=name))
        job.ended.wait(10)
