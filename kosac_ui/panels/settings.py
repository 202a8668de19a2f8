"""The settings of a build: their names in plain words, and Build's form for them."""

from typing import Any

import streamlit as st

from kosac_core import limits
from kosac_core.evaluation import BUNDLED_LEXICONS
from kosac_core.lexicon import TAG_NAMES, Settings
from kosac_core.messages import N_
from kosac_core.reading import Corpus

from .. import address, pickers, state
from ..charts.basic import SETTING_NAMES
from ..language import _, language_key, plain, translate
from ..services.bundled import suits_bundled

QUICK_FROM = 20_000
_MEANINGS = {
    "ngrams": N_("How many morphemes or words an entry may have."),
    "min_freq": N_("Leave out n-grams seen fewer times than this."),
    "max_value_threshold": N_(
        "Keep only one-sided n-grams: at 0.7, at least 70% of an n-gram's uses must be in texts with one label."
    ),
    "pos_tag": N_(
        "An n-gram is kept if at least one of its morphemes has such a tag. "
        "Content words are NNG, NNP, VV, VA, XR and MAG."
    ),
}


def described(setting: str) -> dict[str, Any]:
    """The options that every widget for this setting has."""
    return {
        "label": translate(SETTING_NAMES[setting]),
        "help": translate(_MEANINGS[setting]),
        "persist_state": "session",
    }


def tag_select(default: Any, key: str) -> list[str]:
    names = {tag: f"{tag} {translate(name)}" for tag, name in TAG_NAMES.items()}
    tip = _("Keeps n-grams with at least one morpheme of these tags. Empty allows all.")
    return st.multiselect(
        _("Tags"), list(names), default, names.__getitem__, language_key(key), tip, placeholder=plain("All")
    )


def _tag_set(usual: str, key: str) -> str:
    """The name of a set of tags, or nothing if the user would rather pick them."""
    sets = {
        "content": plain("Content words"),
        "content+ic": plain("Content words and interjections"),
        "all": plain("All"),
        "": plain("Choose tags…"),
    }
    return st.selectbox(
        options=list(sets),
        index=list(sets).index(usual),
        format_func=sets.__getitem__,
        key=language_key(key),
        width=250,
        **described("pos_tag"),
    )


def _method(corpus: Corpus) -> tuple[bool, str]:
    """Whether to fit weights, and the name of the lexicon to start from, if any."""
    methods = {"start": _("Start from a lexicon"), "counts": _("Counts"), "fit": _("Counts and fitted weights")}
    meanings = {
        "start": _("Adapts a lexicon to your field. The most accurate choice, and it needs only a few hundred labels."),
        "counts": _("How often each n-gram occurs with each label. The easiest to explain; needs thousands of labels."),
        "fit": _("A weight for each n-gram, learned from this corpus alone. A few points more accurate than counts."),
    }
    usual = "start" if corpus.language == "ko" and suits_bundled(corpus) else "counts"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        shown = address.bound("learn", usual, list(methods))
        method = st.segmented_control(
            _("What to learn"), list(methods), required=True, format_func=methods.__getitem__, wrap=True, **shown
        )
        start_from = _starting_lexicon(corpus) if method == "start" else ""
    st.caption(meanings[method or usual])
    if start_from:
        pickers.open_lexicon(start_from)
    return method != "counts", start_from


def _starting_lexicon(corpus: Corpus) -> str:
    parameter, usual = f"start-{corpus.language}", BUNDLED_LEXICONS[corpus.language]
    names = list(dict.fromkeys([*state.choices("lexicons"), address.get(parameter, usual)]))  # even if it is gone
    shown = address.bound(parameter, usual, names)
    return st.selectbox(_("Starting lexicon"), names, format_func=pickers.titles(names), width=300, **shown)


def settings_form(corpus: Corpus) -> tuple[Settings, bool, str]:
    """The settings, whether to analyse quickly, and the name of the lexicon to start from, if any."""
    (fit, start_from), korean = _method(corpus), corpus.language == "ko"
    usual = Settings(fit=fit).resolved(len(corpus), corpus.language)
    more = st.expander(_("More settings"), key="more-settings")
    with more.container(horizontal=True, gap="medium"):
        lengths = range(1, limits.NGRAM + 1)
        ngrams = st.pills(
            options=lengths, selection_mode="multi", default=usual.ngrams, key="ngrams", **described("ngrams")
        )
        min_freq = st.number_input(
            min_value=1, value=usual.min_freq, key=f"min-freq-{usual.min_freq}", width=220, **described("min_freq")
        )
        min_prop = st.number_input(
            min_value=0.0, max_value=1.0, step=0.05, key="min-prop", width=280, **described("max_value_threshold")
        )
        tags = _tag_set(str(usual.pos_tag), f"tag-set-{fit}") if korean else "all"
    with more:
        tags = tags or ",".join(tag_select(["NNG", "VA"], "build-tags")) or "all"
    tip = _(
        "Analyses each distinct word once, out of context. "
        "Tags are a little rougher; the lexicon remembers this and matches the same way."
    )
    quick = (
        korean
        and len(corpus) >= QUICK_FROM
        and st.toggle(_("Quick analysis, for large files"), key="quick", help=tip, persist_state="session")
    )
    settings = Settings(tuple(ngrams), min_freq, min_prop, tags, fit)
    if changed := [translate(SETTING_NAMES[name]) for name in _MEANINGS if vars(settings)[name] != vars(usual)[name]]:
        st.caption(_("Changed under More settings: {names}.", names=", ".join(changed)))
    return settings, quick, start_from
