"""The settings of a build: their names in plain words, and Build's form for them."""

from typing import Any

import streamlit as st

from kosac_core import limits
from kosac_core.corpus import Corpus
from kosac_core.lexicon.settings import TAG_NAMES, Settings
from kosac_core.messages import N_

from ..charts.basic import SETTING_NAMES
from ..language import _, language_key, plain, translate

QUICK_FROM = 20_000
_MEANINGS = {
    "ngrams": N_("How many morphemes or words an entry may have."),
    "min_freq": N_("Leave out n-grams seen fewer times than this."),
    "max_value_threshold": N_("Leave out n-grams whose commonest label has a smaller share than this."),
    "pos_tag": N_(
        "An n-gram is kept if at least one of its morphemes has such a tag. "
        "Content words are NNG, NNP, VV, VA, XR and MAG."
    ),
}


def described(knob: str) -> dict[str, Any]:
    """The options that every widget for this knob has."""
    return {"label": translate(SETTING_NAMES[knob]), "help": translate(_MEANINGS[knob]), "persist_state": "session"}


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


def settings_form(corpus: Corpus) -> tuple[Settings, bool]:
    """The settings, and whether to analyse quickly."""
    kinds, korean = {False: _("Counts"), True: _("Counts and fitted weights")}, corpus.language == "ko"
    fit = st.segmented_control(
        _("What to learn"),
        list(kinds),
        default=False,
        required=True,
        format_func=kinds.__getitem__,
        help=_("Fitted weights are a few points more accurate and take longer. Counts alone are easier to explain."),
        key=language_key("fit"),
        persist_state="session",
    )
    usual = Settings(fit=bool(fit)).resolved(len(corpus), corpus.language)
    with st.container(horizontal=True, gap="medium"):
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
    return Settings(tuple(ngrams), min_freq, min_prop, tags, bool(fit)), quick
