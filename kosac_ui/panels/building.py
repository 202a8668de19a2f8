"""The parts of Build: the lexicon's name, the button, the job, and the card that the job ends with."""

from collections.abc import Callable
from weakref import WeakSet

import streamlit as st

from kosac_core import limits
from kosac_core.evaluation import BUNDLED_LEXICONS, Comparison
from kosac_core.lexicon import Lexicon
from kosac_core.reading import Corpus

from .. import state, waiting
from ..language import _, md, n_, say
from ..notices import explained
from ..palette import marked, positive_first
from ..parts import scroll_to_top
from ..services.builds import BuildRequest, BuildResult, Words, is_same_build, readable_lexicon
from ..services.bundled import was_learned_from
from ..services.jobs import Job
from . import uploading
from .exporting import download_lexicon
from .figures import headline
from .settings import settings_form

_shown: WeakSet[BuildResult] = WeakSet()


def builds_started() -> int:
    """Part of the keys of the form, so that each build starts from a fresh name and a fresh button."""
    return st.session_state.get("builds", 0)


def _name_form(corpus: Corpus) -> tuple[str, bool]:
    """The new lexicon's name, and whether it may replace one."""
    workspace = state.workspace()
    free = workspace.free_name("lexicons", corpus.name)
    typed = st.text_input(
        _("Name of the lexicon"),
        key=f"lexicon-name-{builds_started()}",
        placeholder=free,
        max_chars=limits.NAME_CHARS,
        width=320,
        live=True,
        persist_state="session",
    )
    name = typed.strip() or free
    existing = workspace.taken("lexicons", name)
    if existing is None or existing not in workspace.names("lexicons"):
        return name, False
    return existing, st.checkbox(_("Replace {name}", name=existing), key=f"replace-{existing}-{builds_started()}")


def _edits_to_keep(corpus: Corpus, replaced: str, start_from: str) -> str:
    """The lexicon whose edits to carry over. Ticked only for the one being replaced, or one built from these texts."""
    name = replaced or state.current("lexicons")
    old = readable_lexicon(state.workspace(), name)
    if old is None or old.language != corpus.language or not (old.edits or old.tokenizer.words):
        return ""
    if name == start_from:  # a starting lexicon always brings its edits
        return name
    related = bool(replaced) or was_learned_from(old, corpus)
    keep = st.checkbox(_("Keep the edits of {name}", name=name), related, key=f"keep-{name}-{corpus.name}-{related}")
    return name if keep else ""


def build_form(corpus: Corpus, *, uploaded: bool, busy: bool) -> None:
    """The settings and the buttons. A click builds from the corpus that was on show, or not at all."""
    workspace, item = state.workspace(), None if uploaded else state.current_item("corpora")
    drawn_for, st.session_state["build-corpus"] = st.session_state.get("build-corpus"), item
    settings, quick, start_from = settings_form(corpus)
    name, replace = _name_form(corpus)
    keep = _edits_to_keep(corpus, name if replace else "", start_from)
    with st.container(horizontal=True):
        build = st.button(
            _("Build lexicon"),
            key=f"build-{builds_started()}",
            type="primary",
            icon=":material/construction:",
            disabled=busy,
        )
        save = uploaded and st.button(_("Only save the corpus"), help=_("For a test file, to use on Tune or Evaluate."))
    if not (build or save):
        return
    with explained():
        if uploaded:
            state.choose("corpora", workspace.keep_corpus(corpus.name, corpus))
        elif item and drawn_for and drawn_for.name == item.name:
            workspace.check_unchanged(drawn_for)
        if build:
            saved = workspace.corpus(state.current("corpora"))
            start_build(BuildRequest(workspace, saved, settings, name, quick, replace, keep, start_from))
        uploading.hold("corpus", [])
        st.rerun()


def start_job(source: str, inputs: object, work: Callable[[Job], BuildResult], *, heavy: bool = False) -> None:
    """Start any work that ends with a card. `source` names the texts, so that deleting them ends it with a notice."""
    waiting.start("build", work, heavy=heavy, about=(source, inputs))
    st.session_state["just-started"] = True
    st.session_state["builds"] = builds_started() + 1


def start_build(request: BuildRequest) -> None:
    def work(job: Job) -> BuildResult:
        return request.run(job.progress, lambda words: setattr(job, "preview", words))

    inputs = request.name, request.settings, request.quick, request.keep_edits_of, request.start_from
    start_job(request.corpus.name, inputs, work, heavy=waiting.is_heavy(request.corpus))


def _word_lines(words: Words) -> None:
    labels = list(words)
    lines = [f"**{md(marked(label, labels))}** {md(', '.join(words[label]))}" for label in positive_first(labels)[:6]]
    st.markdown("  \n".join(lines))


def _preview(job: Job) -> None:
    if job.preview:
        st.caption(_("Preview, from a random part of the corpus. The final entries will differ."))
        _word_lines(job.preview)


def _saved_version(built: BuildResult) -> Lexicon | None:
    """The built lexicon with its later edits; None once it has been renamed, deleted or replaced."""
    saved = readable_lexicon(state.workspace(), built.name)
    return saved if saved is not None and is_same_build(saved, built.lexicon) else None


def build_outcome(*, moved_on: bool) -> bool:
    """Shows the last build, wherever it has got to, and returns whether it is still going.

    Once the user has seen the card and `moved_on` to other texts, those get the room.
    """
    job = waiting.find("build")
    if job is None or (job.result and _saved_version(job.result) is None):
        return False
    if job.result in _shown and moved_on:
        return False
    just_started = st.session_state.pop("just-started", False)
    job.ended.wait(1.5 if just_started else 0)
    active = job.active
    with st.container(border=True):
        if active:
            st.subheader(_("Building from {name}", name=job.about[0]), anchor=False)
            st.caption(_("You can change page or reload; the build goes on."))
        if built := waiting.outcome(job, extra=_preview):
            _card(built)
    if just_started:
        scroll_to_top()
    return active


def show_comparison(comparison: Comparison, name: str) -> None:
    """A lexicon's figure beside the bundled one's: a warning whenever it is lower."""
    bundled = BUNDLED_LEXICONS[comparison.second.scorer.lexicon.language]
    said, lexicon = say(comparison.summary(name, bundled)), comparison.first.scorer.lexicon
    if comparison.difference >= 0:
        (st.success if comparison.winner == 0 else st.info)(said, icon=":material/compare_arrows:")
        return
    if lexicon.start is None and lexicon.settings is not None:
        said += " " + _("Build again with “Start from a lexicon” to keep what {name} knows.", name=bundled)
    worse = _("It did worse than the bundled lexicon.")
    st.warning(f"**{worse}** {said}", icon=":material/warning:")


def _origin(lexicon: Lexicon) -> str:
    if lexicon.start is None:
        return _("Learned from {corpus}.", corpus=lexicon.source)
    return _(
        "Adapted to {corpus}. {share:.0%} of the mix is the lexicon “{start}”, and the rest is from your labels.",
        start=lexicon.start_from,
        corpus=lexicon.source,
        share=lexicon.details["adapted"]["start_share"],
    )


def _figures(built: BuildResult) -> None:
    if built.comparison:
        show_comparison(built.comparison, built.name)
    if built.evaluation:
        headline(built.evaluation, built.lexicon.source)
        if not built.comparison:
            st.caption(
                _("There is no fair comparison with the bundled lexicon: it has other labels, or has seen these texts.")
            )
    elif "seeds" in built.lexicon.details:
        st.caption(
            _("Without labels its accuracy is unknown. Label a few dozen texts below, and save again to see it.")
        )
    else:
        st.caption(_("The corpus is too small to hold texts out, so there are no accuracy figures."))


def _card(built: BuildResult) -> None:
    if built not in _shown:
        _shown.add(built)
        state.choose("lexicons", built.name)
        state.keep_in_address()
    saved = _saved_version(built) or built.lexicon
    ready = n_(
        "{name} is ready: {count:,} entry", "{name} is ready: {count:,} entries", count=len(saved), name=built.name
    )
    st.subheader(ready, anchor=False)
    st.caption(_origin(built.lexicon))
    _word_lines(built.words)
    _figures(built)
    if (saved.edits, saved.threshold) != (built.lexicon.edits, built.lexicon.threshold):
        st.caption(_("It has been changed since. The download has those changes; these figures do not."))
    left, right = st.columns(2, vertical_alignment="bottom")
    with left, explained():
        download_lexicon(built.name, "built")
    onward = {"browse": _("Browse it"), "analyze": _("Try a review")}
    if built.lexicon.settings:
        onward |= {"evaluate": _("See its mistakes"), "tune": _("Tune")}
    with right.container(horizontal=True):
        for page, label in onward.items():
            if st.button(label, key=f"onward-{page}", type="primary" if page == "browse" else "secondary"):
                state.choose("lexicons", built.name)
                if built.lexicon.settings and built.lexicon.source in state.choices("corpora"):
                    state.choose("corpora", built.lexicon.source)
                st.switch_page(f"pages/{page}.py")
