"""Label a little: one text at a time, one key each, saved at once."""

import streamlit as st

from kosac_core.evaluation import BUNDLED_LEXICONS
from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Settings

from .. import notices, state, waiting
from ..downloads import offer_table
from ..language import _, plain
from ..palette import marked
from ..parts import draw, verdict_title
from ..services.builds import BuildRequest
from ..services.unlabelled import FEWEST_OF_A_LABEL, Unlabelled
from .building import builds_started, show_comparison, start_build

TEST_AFTER_EVERY = 20


def _keys(texts: Unlabelled) -> None:
    """Each button belongs to one text, so a late or repeated press cannot label the next."""
    labels, place = texts.labels, (texts.item.name, len(texts.labels))
    choices = {"1": (verdict_title(POS), POS), "2": (verdict_title(NEG), NEG), "3": (_("Neither, or skip"), None)}

    def give(_place: object, label: str | None) -> None:
        texts.save("labels", [*labels, label])

    def undo(_place: object) -> None:
        texts.save("labels", labels[:-1])

    with st.container(horizontal=True):
        for key, (title, label) in choices.items():
            finished = len(labels) >= len(texts.texts)
            notices.action(title, give, place, label, key=f"label-{key}", shortcut=key, disabled=finished)
        notices.action(_("Undo"), undo, place, key="label-undo", shortcut="0", type="tertiary", disabled=not labels)


def _accuracy(texts: Unlabelled) -> None:
    done = len(texts.labels)
    first = done if done == len(texts.texts) else done - done % TEST_AFTER_EVERY
    comparison = None
    if texts.has_enough_labels(first):
        signature = texts.item.name, texts.item, tuple(texts.labels[:first])
        comparison = waiting.computed("labelling", signature, lambda _job: texts.test_labels(first), heavy=False)
    if comparison:
        show_comparison(comparison, plain("your lexicon"))
    st.caption(
        _(
            "Every {step} texts, accuracy is measured on a random quarter of your labels that is not learned from.",
            step=TEST_AFTER_EVERY,
        )
    )


def _build(texts: Unlabelled) -> None:
    workspace, start_from = texts.workspace, BUNDLED_LEXICONS[texts.tokenizer.language]
    workspace.check_unchanged(texts.item)
    corpus = workspace.corpus(workspace.keep_corpus(texts.item.name, texts.corpus()))
    state.choose("corpora", corpus.name)
    name = workspace.free_name("lexicons", texts.item.name)
    start_build(BuildRequest(workspace, corpus, Settings(fit=True), name, start_from=start_from))
    st.session_state["built-from"] = texts.item.name, texts.record


def label_texts(texts: Unlabelled, *, busy: bool) -> None:
    labels = texts.labels
    with st.container(border=True):
        _keys(texts)
        with st.container(key="text-to-label"):
            if len(labels) < len(texts.texts):
                draw("reviews", "to-label", rows=[{"parts": [{"text": texts.texts[len(labels)]}]}], large=True)
            else:
                st.markdown(_("You have been through every text."))
    counts = " · ".join(f"{marked(label)} {labels.count(label):,}" for label in (POS, NEG))
    st.markdown(_("Saved so far: {counts} · skipped {skipped:,}", counts=counts, skipped=labels.count(None)))
    ready = texts.has_enough_labels()
    with st.container(horizontal=True, vertical_alignment="center"):
        notices.action(
            _("Build a lexicon from these labels"),
            lambda *_drawn_for: _build(texts),
            texts.item,
            builds_started(),
            key="build-labelled",
            type="primary",
            icon=":material/construction:",
            disabled=busy or not ready,
        )
        offer_table(
            _("Download labels"),
            lambda: Unlabelled.open(texts.workspace, texts.item.name).labelled(),
            texts.item.name,
            type="tertiary",
            disabled=not labels,
        )
    if not ready:
        st.caption(
            _("Building needs at least {least} labels of each kind. Aim for 100 in all.", least=FEWEST_OF_A_LABEL)
        )
    _accuracy(texts)
