"""The parts of Build: the lexicon's name, the job, and what the job ends with."""

from weakref import WeakSet

import streamlit as st

from kosac_core import limits
from kosac_core.corpus import Corpus
from kosac_core.lexicon.model import Lexicon
from kosac_core.messages import KosacError

from .. import state, waiting
from ..frame import explained
from ..language import _, md
from ..palette import marked, positive_first
from ..parts import scroll_to_top
from ..services.builds import BuildRequest, BuildResult, Words
from ..services.jobs import Job
from .exporting import lexicon_download
from .figures import headline
from .uploading import is_held

_shown: WeakSet[BuildResult] = WeakSet()


def name_form(corpus: Corpus) -> tuple[str, bool, Lexicon | None]:
    """The new lexicon's name, whether it may replace one, and the lexicon whose edits it keeps."""
    workspace = state.workspace()
    name = st.text_input(
        _("Name of the lexicon"),
        key=f"lexicon-name-{st.session_state.get('builds', 0)}",
        placeholder=workspace.free_name("lexicons", corpus.name),
        max_chars=limits.NAME_CHARS,
        width=320,
        live=True,
        persist_state="session",
    )
    name = name.strip() or workspace.free_name("lexicons", corpus.name)
    saved, existing = workspace.names("lexicons"), workspace.taken("lexicons", name)
    replace = existing in saved and st.checkbox(_("Replace {name}", name=existing), key=f"replace-{existing}")
    earlier = existing if replace and existing else state.current("lexicons")
    try:
        old = workspace.lexicon(earlier) if earlier in saved else None
    except KosacError:  # a damaged lexicon must not stand in the way of building a new one
        old = None
    if old is None or old.language != corpus.language or not (old.edits or old.tokenizer.words):
        return name, replace, None
    return name, replace, old if st.checkbox(_("Keep the edits of {name}", name=earlier), True) else None


def start_build(order: BuildRequest) -> None:
    def work(job: Job) -> BuildResult:
        return order.run(job.progress, lambda words: setattr(job, "preview", words))

    waiting.start("build", work, heavy=waiting.is_heavy(order.corpus), about=order.corpus.name)
    st.session_state["just-started"] = True
    st.session_state["builds"] = st.session_state.get("builds", 0) + 1


def _word_lines(words: Words) -> None:
    labels = list(words)
    lines = [f"**{md(marked(label, labels))}** {md(', '.join(words[label]))}" for label in positive_first(labels)[:6]]
    st.markdown("  \n".join(lines))


def _preview(job: Job) -> None:
    if job.preview:
        st.caption(_("Preview, from a random part of the corpus. The final entries will differ."))
        _word_lines(job.preview)


def build_outcome() -> bool:
    """Shows the last build, wherever it has got to. Returns whether it is still going."""
    job = waiting.find("build")
    if job is None or (job.result and job.result.name not in state.workspace().names("lexicons")):
        return False
    if job.result in _shown and is_held("corpus"):  # the next file needs the room
        return False
    just_started = st.session_state.pop("just-started", False)
    job.ended.wait(1.5 if just_started else 0)
    active = job.active
    with st.container(border=True):
        if active:
            st.subheader(_("Building from {name}", name=job.about), anchor=False)
            st.caption(_("You can change page or reload; the build goes on."))
        if built := waiting.outcome(job, extra=_preview):
            _result(built)
    if just_started:
        scroll_to_top()
    return active


def _result(built: BuildResult) -> None:
    if built not in _shown:
        _shown.add(built)
        state.choose("lexicons", built.name)
        state.keep_in_address()
    st.subheader(_("{name} is ready: {entries:,} entries", name=built.name, entries=len(built.lexicon)), anchor=False)
    _word_lines(built.words)
    if built.evaluation:
        headline(built.evaluation)
    else:
        st.caption(_("The corpus is too small to hold texts out, so there are no accuracy figures."))
    left, right = st.columns(2, vertical_alignment="bottom")
    with left, explained():
        lexicon_download(built.lexicon, built.name, "built")
    with right.container(horizontal=True):
        onward = {
            "browse": _("Browse it"),
            "analyze": _("Try a review"),
            "evaluate": _("See its mistakes"),
            "tune": _("Tune"),
        }
        for page, label in onward.items():
            if st.button(label, key=f"onward-{page}", type="primary" if page == "browse" else "secondary"):
                state.choose("lexicons", built.name)
                st.switch_page(f"pages/{page}.py")
