"""Choosing a lexicon, a corpus or a way of scoring, and fetching what is not yet on this computer."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from kosac_core.importing import accept, fetch, files_needed, local_copy, public_files
from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Message
from kosac_core.reading import Corpus

from . import address, state
from .language import _, md, plain, translate
from .notices import callback, explained, notify
from .services.workspace import Collection, Item

DESCRIPTIONS = {
    "reviews": N_("Korean reviews, fitted"),
    "english": N_("small English word list"),
    "polarity-blend": N_("KOSAC blended with reviews"),
    "polarity": N_("KOSAC"),
    "intensity": N_("KOSAC"),
    "expressive-type": N_("KOSAC"),
    "nested-order": N_("KOSAC"),
    "subjectivity-polarity": N_("KOSAC"),
    "subjectivity-type": N_("KOSAC"),
    "knu": N_("Korean word list"),
    "afinn": N_("English word list"),
    "vader": N_("English word list"),
    "sample-ko": N_("600 model-written reviews"),
    "sample-en": N_("400 model-written reviews"),
    "nsmc-train": N_("150,000 film reviews"),
    "nsmc-test": N_("50,000 film reviews"),
    "shopping": N_("2,500 shopping reviews"),
    "sentineg-train": N_("product reviews"),
    "sentineg-dev": N_("product reviews"),
    "sst2-train": N_("English film sentences"),
    "sst2-dev": N_("English film sentences"),
    "sst2-test": N_("English film sentences"),
    "sst5-train": N_("English, five classes"),
}


def titles(names: Sequence[str]) -> Any:
    """A `format_func` that adds what a built-in name stands for."""
    shown = {name: f"{name} · {translate(DESCRIPTIONS[name])}" if name in DESCRIPTIONS else name for name in names}
    return lambda name: shown.get(name, name)


def pick(collection: Collection, label: str, *, key: str = "", width: Any = 300) -> str:
    """A select box on the current lexicon or corpus."""
    names, chosen = state.choices(collection), state.current(collection)
    title = titles(names)
    missing = {} if chosen in names else {chosen: plain("{name} (missing)", name=chosen)}
    names = [*missing, *names]
    shown = address.bound(state.PARAMETERS[collection], state.DEFAULTS[collection], names, place=key)
    return st.selectbox(label, names, format_func=lambda name: missing.get(name) or title(name), width=width, **shown)


def _stop_unless_available(collection: Collection, name: str) -> None:
    if name not in state.choices(collection):
        st.warning(
            _("{name} is not in your Library. It may have been renamed or deleted. Choose another.", name=name[:80]),
            icon=":material/search_off:",
        )
        if name == state.current(collection):
            default = state.DEFAULTS[collection]
            st.button(_("Use {name}", name=default), on_click=state.choose, args=(collection, default))
        st.stop()
    if not ensure_downloaded([name]):
        st.stop()


def ensure_downloaded(names: Sequence[str], *, key: str = "") -> bool:
    """Whether these names' public files are here. If not, offers to download them or to take them by upload."""
    missing = [file for name in names for file in files_needed(name) if not local_copy(file)]
    if not missing:
        return True
    with st.container(border=True):
        st.markdown(_("This needs public data that is not on this computer yet."))
        st.caption(md(public_files()[missing[0]].credit))
        if st.button(_("Download"), icon=":material/cloud_download:", type="primary", key=f"fetch-{missing[0]}{key}"):
            with explained(), st.spinner(_("Downloading…")):
                for file in missing:
                    fetch(file)
                st.rerun()
        links = ", ".join(f"[{md(public_files()[file].path)}]({public_files()[file].url})" for file in missing)
        label = _("No internet here? Get these on another computer, and upload them:") + f" {links}"
        uploads = st.file_uploader(label, accept_multiple_files=True, key=f"accept-{names[0]}{key}")
        for upload in uploads:
            with explained():
                accept(upload.getvalue(), upload.name)
        if any(map(local_copy, missing)):
            st.rerun()
    return False


def open_lexicon(name: str) -> Lexicon:
    _stop_unless_available("lexicons", name)
    return state.workspace().lexicon(name)


def match_sample(lexicon: Lexicon) -> None:
    """On a change to a lexicon of the other language, a sample corpus gives way to the sample in that language."""
    before = st.session_state.get("lexicon-language", "ko")
    st.session_state["lexicon-language"] = lexicon.language
    if state.current("corpora") == f"sample-{before}":
        state.choose("corpora", f"sample-{lexicon.language}")


def open_corpus(name: str) -> Corpus:
    _stop_unless_available("corpora", name)
    return state.workspace().corpus(name)


def scoring() -> str:
    names = {"multiscale": _("Multi-scale"), "greedy": _("Greedy")}
    tip = _("Multi-scale adds up every overlapping match. Greedy takes only the longest, left to right, with no rules.")
    shown = address.bound("scoring", state.SCORINGS[0], state.SCORINGS)
    st.segmented_control(_("Matching"), list(names), format_func=names.__getitem__, required=True, help=tip, **shown)
    return state.scoring()


def follow(item: Item, saved: Item) -> None:
    """After a change to a built-in lexicon, go on with the copy that holds it."""
    if saved.name != item.name:
        state.choose("lexicons", saved.name)
        notify(Message("Built-in lexicons never change, so this is saved in your own copy, {name}.", name=saved.name))


def save_threshold(item: Item, threshold: float) -> None:
    """Save the threshold with the lexicon. A slider may report twice before it is drawn again."""
    before, after = st.session_state.get("threshold-saved", (None, None))
    latest = after if item == before else item
    saved = state.workspace().set_threshold(latest, round(threshold, 4))
    st.session_state["threshold-saved"] = item, saved
    follow(latest, saved)


def threshold_slider() -> float:
    """The current lexicon's threshold, which is saved with it."""
    item, key = state.current_item("lexicons"), "threshold-slider"
    if st.session_state.get("threshold-saved", (None,))[0] == item:  # back on the built-in lexicon
        del st.session_state["threshold-saved"]
    if item.name not in state.choices("lexicons") or not all(map(local_copy, files_needed(item.name))):
        return 0.0
    lexicon = state.workspace().lexicon(item.name)
    st.session_state[key] = float(lexicon.threshold)
    tip = _("A text is POS when its polarity score is above this. It is saved with the lexicon, and holds everywhere.")
    save = callback(lambda: save_threshold(item, st.session_state[key]))
    st.slider(_("Threshold"), -0.99, 0.99, step=0.01, help=tip, key=key, on_change=save, disabled=not lexicon.poles)
    return lexicon.threshold


def scoring_note(lexicon: Lexicon) -> None:
    """Beside any figure: what it rests on that is not the default."""
    greedy = state.scoring() == "greedy"
    if not (lexicon.threshold or greedy):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if lexicon.threshold:
            said = _("Threshold {threshold:+.2f}, saved with this lexicon", threshold=lexicon.threshold)
            st.badge(said, icon=":material/tune:", color="orange")
        if greedy:
            st.badge(_("Greedy matching, without rules"), icon=":material/tune:", color="orange")
