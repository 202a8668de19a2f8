"""Editing the current lexicon, and what each edit does to held-out accuracy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from kosac_core.evaluation import Evaluation, after_edits, held_out_evaluation
from kosac_core.lexicon import Edit, Lexicon, usual_strength, with_threshold
from kosac_core.messages import N_, KosacError, Message
from kosac_core.reading import Corpus
from kosac_core.tokens import written_form

from .. import address, pickers, state, waiting
from ..language import _, n_, say
from ..notices import action, callback, notify
from ..palette import positive_first
from ..services.workspace import Item
from .mistakes import tested_texts


def change(item: Item, changed: Callable[[tuple[Edit, ...]], Sequence[Edit]]) -> None:
    """Replace the edits of the lexicon as it was drawn."""
    workspace = state.workspace()
    workspace.check_unchanged(item)
    if item.name != state.current("lexicons"):  # a second click on a built-in lexicon would make a second copy
        raise KosacError("Nothing was done: {name} is no longer the chosen lexicon.", name=item.name)
    old = workspace.lexicon(item.name).edits
    if (new := tuple(changed(old))) == old:
        raise KosacError("Nothing was done: {name} already has this edit.", name=item.name)
    pickers.follow(item, workspace.set_edits(item, new))


def add(item: Item, edit: Edit) -> None:
    change(item, lambda edits: edits if edits[-1:] == (edit,) else (*edits, edit))


def withdraw(item: Item, number: int) -> None:
    """Take back one edit, and say which."""
    state.workspace().check_unchanged(item)
    kept = list(state.workspace().lexicon(item.name).edits)
    edit = kept.pop(number)
    change(item, lambda _edits: kept)
    notify(Message("Undone: {edit}", edit=_summary(edit)))


def undo(item: Item) -> None:
    withdraw(item, -1)


def button(label: str, edit: Edit | Callable[[], Edit], *, key: str, **options: Any) -> None:
    """A button that adds an edit to the current lexicon. A function is called at the click, to read other widgets."""
    item = state.current_item("lexicons")
    save = callback(lambda: add(item, edit() if callable(edit) else edit))
    st.button(label, key=f"{key}-{hash(item)}", on_click=save, **options)


def evaluations(lexicon: Lexicon, corpus: Corpus) -> tuple[Evaluation, Evaluation] | None:
    """Held-out figures with all the edits and without the last one; None while they are being worked out."""
    base, scoring = lexicon.base or lexicon, state.scoring()
    # Edits and thresholds share the unedited arrays, so neither makes the corpus be scored again.
    signature = state.Same(base.counts), state.Same(base.weights), lexicon.tokenizer, state.Same(corpus), scoring
    unedited = waiting.computed(
        "evaluate",
        signature,
        lambda job: held_out_evaluation(
            replace(base, tokenizer=lexicon.tokenizer, known_keys=base.keys),
            corpus,
            scoring=scoring,
            progress=job.progress,
        ),
        heavy=waiting.is_heavy(corpus),
    )
    if unedited is None:
        return None
    latest = state.remember("evaluate-edits", state.Same(unedited), lambda: [unedited])

    def edited(edits: tuple[Edit, ...]) -> Evaluation:
        """After an edit or an undo one of the two is known, and the other differs from it in few texts."""
        known = (each for each in latest if each.scorer.lexicon.edits == edits)
        return next(known, None) or after_edits(latest[0], edits)

    def at_threshold(evaluation: Evaluation) -> Evaluation:
        if evaluation.threshold == lexicon.threshold:
            return evaluation
        scorer = replace(evaluation.scorer, lexicon=with_threshold(evaluation.scorer.lexicon, lexicon.threshold))
        return replace(evaluation, scorer=scorer, threshold=lexicon.threshold)

    def both() -> tuple[Evaluation, Evaluation]:
        latest.insert(0, edited(lexicon.edits[:-1]))
        latest[:] = edited(lexicon.edits), latest[0]
        return at_threshold(latest[0]), at_threshold(latest[1])

    return state.remember("evaluate", (state.Same(unedited), lexicon.edits, lexicon.threshold), both)


def _summary(edit: Edit) -> Message:
    forms = list(dict.fromkeys(map(written_form, edit.entries[:30])))
    words = ", ".join(forms[:5]) + (" …" if len(forms) > 5 or len(edit.entries) > 30 else "")
    if edit.action == "set":
        return Message(
            "Set {words} to {label}, strength {strength:g}.", words=words, label=edit.label, strength=edit.strength
        )
    if edit.action == "word":
        return Message("Added {words} to the analyser's dictionary.", words=words)
    if edit.action == "accept":
        return Message("Accepted {words}.", words=words)
    if edit.action == "exclude":
        return Message("Put {words} on the stop list.", words=words)
    return Message("Removed {words}.", words=words)


def describe(edit: Edit) -> str:
    return say(_summary(edit))


def _changed_texts(now: Evaluation, fixed: np.ndarray, broken: np.ndarray, key: str) -> None:
    rows = {"fixed": fixed, "broken": broken}
    titles = {
        "fixed": n_("Read the {count:,} fixed text", "Read the {count:,} fixed texts", count=len(fixed)),
        "broken": n_("Read the {count:,} broken text", "Read the {count:,} broken texts", count=len(broken)),
    }
    offered = [name for name in rows if len(rows[name])]
    if not offered:
        return
    shown = address.bound("changed", None, offered, place=f"-{key}-{len(fixed)}-{len(broken)}")
    which = st.pills(
        _("Changed verdicts"), offered, format_func=titles.__getitem__, label_visibility="collapsed", **shown
    )
    if which:
        st.caption(_("Now right, and wrong before.") if which == "fixed" else _("Now wrong, and right before."))
        tested_texts(f"changed-texts-{key}", now, rows[which], which)


def last_edit(
    lexicon: Lexicon, figures: tuple[Evaluation, Evaluation] | None, key: str, *, corpus: str | None = None
) -> None:
    """The latest edit, its effect, the texts whose verdicts it changed, and the way back."""
    if not lexicon.edits:
        return
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            place = st.container(gap=None)
            action(_("Undo"), undo, state.current_item("lexicons"), icon=":material/undo:", key=f"undo-{key}")
        said = describe(lexicon.edits[-1])
        if figures is None or lexicon.edits[-1].action in ("word", "accept"):
            place.markdown(said)
            return
        now, before = figures
        fixed, broken = np.flatnonzero(now.right & ~before.right), np.flatnonzero(before.right & ~now.right)
        name = {True: N_("Held-out accuracy"), False: N_("Accuracy (not held out)"), None: N_("Accuracy")}[now.held_out]
        effect = _(
            "{figure} on {corpus}: {before:.2%} → **{now:.2%}** ({fixed:,} fixed, {broken:,} broken).",
            figure=Message(name),
            corpus=corpus or state.current("corpora"),
            before=before.accuracy,
            now=now.accuracy,
            fixed=len(fixed),
            broken=len(broken),
        )
        place.markdown(f"{said} {effect}")
        _changed_texts(now, fixed, broken, key)


def label_and_strength(lexicon: Lexicon, key: str, default: str | None = None, **options: Any) -> tuple[str, float]:
    labels = positive_first(lexicon.labels)
    first = labels.index(default) if default in labels else 0
    label = st.selectbox(_("Label"), labels, first, key=f"label-{key}", width=130, **options)
    usual = state.remember("strength", state.Same((lexicon.base or lexicon).counts), lambda: usual_strength(lexicon))
    tip = _("What it adds to that label's log-odds. The default is that of a strong word in this lexicon.")
    options |= {"format": "%.1f", "key": f"strength-{key}", "help": tip, "width": 140}
    return label, st.number_input(_("Strength"), 0.1, 20.0, min(usual, 20.0), 0.5, **options)
