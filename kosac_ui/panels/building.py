"""The parts of Build: its settings, the job, and what the job ends with."""

from dataclasses import dataclass

import streamlit as st

from kosac_core import limits
from kosac_core.analysis.analyser import Analyser
from kosac_core.corpus import Corpus
from kosac_core.exploring.browsing import Browser, opening_view
from kosac_core.jobs import Job
from kosac_core.learning.building import check_labels
from kosac_core.learning.evaluation import Evaluation
from kosac_core.learning.holdout import after_edits, build_and_test
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.settings import Settings
from kosac_core.messages import N_, KosacError

from .. import state, waiting
from ..frame import explained
from ..language import _, md, plain, worded
from ..palette import marked, positive_first
from ..parts import scroll_to_top
from .browsing import tag_select
from .figures import headline, lexicon_download
from .uploading import is_held

QUICK_FROM = 20_000


@dataclass
class Built:
    name: str
    lexicon: Lexicon
    evaluation: Evaluation | None
    words: dict[str, list[str]]
    shown: bool = False


def settings_form(corpus: Corpus) -> tuple[Settings, bool]:
    """The settings, and whether to analyse quickly."""
    kinds = {False: _("Counts"), True: _("Counts and fitted weights")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tip = _("Fitted weights are a few points more accurate and take longer. Counts alone are easier to explain.")
        fit = st.segmented_control(
            _("What to learn"),
            list(kinds),
            default=False,
            required=True,
            format_func=kinds.__getitem__,
            help=tip,
            key=worded("fit"),
            persist_state="session",
        )
        usual = Settings(fit=bool(fit)).resolved(len(corpus), corpus.language)
        tip = _("How many morphemes or words an entry may have.")
        ngrams = st.pills(
            _("N-grams"),
            range(1, limits.NGRAM + 1),
            selection_mode="multi",
            default=usual.ngrams,
            help=tip,
            key="ngrams",
            persist_state="session",
        )
        tip = _("Leave out n-grams seen fewer times than this.")
        min_freq = st.number_input(
            "min_freq",
            1,
            None,
            usual.min_freq,
            key=f"min-freq-{usual.min_freq}",
            help=tip,
            width=130,
            persist_state="session",
        )
        tip = _("Leave out n-grams whose commonest label has a smaller share than this.")
        min_prop = st.number_input(
            "max.prop ≥", 0.0, 1.0, 0.0, 0.05, key="min-prop", help=tip, width=130, persist_state="session"
        )
        tags = "all"
        if corpus.language == "ko":
            sets = {
                "content": plain("Content words"),
                "content+ic": plain("Content words and interjections"),
                "all": plain("All"),
                "": plain("Choose tags…"),
            }
            tip = _(
                "An n-gram is kept if at least one of its morphemes has such a tag. "
                "Content words are NNG, NNP, VV, VA, XR and MAG."
            )
            tags = st.selectbox(
                _("Tags"),
                list(sets),
                list(sets).index(str(usual.pos_tag)),
                sets.__getitem__,
                worded(f"tag-set-{fit}"),
                tip,
                width=250,
                persist_state="session",
            )
    tags = tags or ",".join(tag_select(_("Tags"), ["NNG", "VA"], "build-tags")) or "all"
    tip = _(
        "Analyses each distinct word once, out of context. "
        "Tags are a little rougher; the lexicon remembers this and matches the same way."
    )
    quick = (
        corpus.language == "ko"
        and len(corpus) >= QUICK_FROM
        and st.toggle(_("Quick analysis, for large files"), key="quick", help=tip, persist_state="session")
    )
    return Settings(tuple(ngrams), min_freq, min_prop, tags, bool(fit)), quick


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
    if old is None or old.language != corpus.language or not (old.edits or old.analyser.words):
        return name, replace, None
    return name, replace, old if st.checkbox(_("Keep the edits of {name}", name=earlier), True) else None


def _top_words(lexicon: Lexicon) -> dict[str, list[str]]:
    browser, view = Browser(lexicon), opening_view(lexicon)
    return {
        label: browser.entries(view, label, 10)[0]["reading"].tolist() for label in positive_first(lexicon.labels)[:6]
    }


def start_build(
    corpus: Corpus,
    settings: Settings,
    name: str,
    *,
    quick: bool = False,
    replace: bool = False,
    keep: Lexicon | None = None,
) -> None:
    workspace = state.workspace()
    check_labels(corpus.label_counts)
    workspace.check_free("lexicons", name, overwrite=replace)
    analyser = Analyser(corpus.language, quick, keep.analyser.words if keep else ())

    def work(job: Job) -> Built:
        def preview(part: Lexicon) -> None:
            job.preview = _top_words(part)

        lexicon, evaluation = build_and_test(corpus, settings, analyser, progress=job.progress, preview=preview)
        if keep:
            lexicon = with_edits(lexicon, keep.edits)
            evaluation = evaluation and after_edits(evaluation, keep.edits)
        job.progress(N_("Saving"), 1, 1)
        taken = not replace and workspace.taken("lexicons", name)  # by another tab, in the meantime
        saved = workspace.save_lexicon(
            workspace.free_name("lexicons", name) if taken else name, lexicon, overwrite=replace
        )
        return Built(
            saved,
            lexicon,
            evaluation,
            _top_words(lexicon.take((lexicon.keys.sizes == lexicon.lengths[0]).nonzero()[0])),
        )

    waiting.start("build", work, heavy=waiting.is_heavy(corpus), about=corpus.name)
    st.session_state["just-started"] = True
    st.session_state["builds"] = st.session_state.get("builds", 0) + 1


def _word_lines(words: dict[str, list[str]]) -> None:
    st.markdown(
        "  \n".join(
            f"**{md(marked(label, sorted(words)))}** {md(', '.join(listed))}" for label, listed in words.items()
        )
    )


def _preview(job: Job) -> None:
    if job.preview:
        st.caption(_("Preview, from a random part of the corpus. The final entries will differ."))
        _word_lines(job.preview)


def build_outcome() -> bool:
    """Shows the last build, wherever it has got to. Returns whether it is still going."""
    job = waiting.find("build")
    if job is None or (job.result and job.result.name not in state.workspace().names("lexicons")):
        return False
    if job.result and job.result.shown and is_held("corpus"):  # the next file needs the room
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


def _result(built: Built) -> None:
    if not built.shown:
        built.shown = True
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
