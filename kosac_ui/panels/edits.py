"""Editing the current lexicon, and what each edit does to held-out accuracy."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from kosac_core.corpus import Corpus
from kosac_core.evaluation.holdout import after_edits, held_out_evaluation
from kosac_core.evaluation.measuring import Evaluation
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import usual_strength
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.phrases import entries_for
from kosac_core.messages import KosacError
from kosac_core.tokens.display import written_form

from .. import pickers, state, waiting
from ..language import _, language_key
from ..notices import action, callback, explained
from ..palette import positive_first
from ..services.workspace import Item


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


def undo(item: Item) -> None:
    change(item, lambda edits: edits[:-1])


def button(label: str, edit: Edit | Callable[[], Edit], *, key: str, **options: Any) -> None:
    """A button that adds an edit to the current lexicon. A function is called at the click, to read other widgets."""
    item = state.current_item("lexicons")
    save = callback(lambda: add(item, edit() if callable(edit) else edit))
    st.button(label, key=f"{key}-{hash(item)}", on_click=save, **options)


def apply(edit: Edit) -> None:
    add(state.current_item("lexicons"), edit)
    st.rerun()


def evaluations(lexicon: Lexicon, corpus: Corpus, key: str = "evaluate") -> tuple[Evaluation, Evaluation] | None:
    """Held-out figures with all the edits and without the last one; None while they are being worked out."""
    base, scoring = lexicon.base or lexicon, state.scoring()
    signature = state.Same(base), lexicon.tokenizer, state.Same(corpus), scoring
    unedited = waiting.computed(
        key,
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
    # One of the two is at hand after an edit or an undo.
    known: dict[tuple[Edit, ...], Evaluation] = state.remember(f"{key}-edits", state.Same(unedited), dict)
    wanted = lexicon.edits, lexicon.edits[:-1]
    found = {edits: known.get(edits) or after_edits(unedited, edits) for edits in wanted}
    known.clear()
    known.update(found)

    def both() -> tuple[Evaluation, Evaluation]:
        now, before = (replace(found[edits], threshold=lexicon.threshold) for edits in wanted)
        return now, before

    return state.remember(key, (state.Same(unedited), lexicon.edits, lexicon.threshold), both)


def describe(edit: Edit) -> str:
    words = ", ".join(written_form(entry) for entry in edit.entries[:5]) + (" …" if len(edit.entries) > 5 else "")
    if edit.action == "set":
        return _(
            "Set {words} to {label}, strength {strength:g}.", words=words, label=edit.label, strength=edit.strength
        )
    if edit.action == "word":
        return _("Added {words} to the analyser's dictionary.", words=words)
    if edit.action == "accept":
        return _("Accepted {words}.", words=words)
    if edit.action == "exclude":
        return _("Put {words} on the stop list.", words=words)
    return _("Removed {words}.", words=words)


def last_edit(lexicon: Lexicon, figures: tuple[Evaluation, Evaluation] | None, key: str) -> None:
    """The latest edit, its effect, and the way back."""
    if not lexicon.edits:
        return
    said = describe(lexicon.edits[-1])
    if figures and figures[0].held_out is not False and lexicon.edits[-1].action not in ("word", "accept"):
        now, before = figures
        said += " " + _(
            "Held-out accuracy on {corpus}: {before:.2%} → **{now:.2%}** ({mended:,} texts mended, {broken:,} broken).",
            corpus=state.current("corpora"),
            before=before.accuracy,
            now=now.accuracy,
            mended=(now.right & ~before.right).sum(),
            broken=(before.right & ~now.right).sum(),
        )
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(said, width="stretch")
        action(_("Undo"), undo, state.current_item("lexicons"), icon=":material/undo:", key=f"undo-{key}")


def label_and_strength(lexicon: Lexicon, key: str, default: str | None = None) -> tuple[str, float]:
    labels = positive_first(lexicon.labels)
    label = st.selectbox(
        _("Label"), labels, labels.index(default) if default in labels else 0, key=f"label-{key}", width=130
    )
    usual = state.remember("strength", state.Same(lexicon.base or lexicon), lambda: usual_strength(lexicon))
    tip = _("What it adds to that label's log-odds. The default is that of a strong word in this lexicon.")
    return label, st.number_input(
        _("Strength"), 0.1, 20.0, min(usual, 20.0), 0.5, format="%.1f", key=f"strength-{key}", help=tip, width=140
    )


def edit_form(lexicon: Lexicon) -> None:
    actions = {"set": _("Add or relabel"), "exclude": _("Add to the stop list"), "word": _("Add to the dictionary")}
    hints = {
        "set": _(
            "Type ordinary phrases, such as 돈이 아깝다. Their inflections match too, and they overrule other entries."
        ),
        "exclude": _("Actors, titles and brands: they and every entry that holds them stop counting."),
        "word": _("Names that the analyser cuts into pieces. They stay whole from now on; build again to count them."),
    }
    if lexicon.language != "ko":
        del actions["word"]
    action = st.radio(
        _("Kind of edit"),
        list(actions),
        format_func=actions.__getitem__,
        horizontal=True,
        key=language_key("edit-action"),
    )
    st.caption(hints[action])
    with st.form("edit", clear_on_submit=True, border=False):
        lines = st.text_area(_("Words or phrases, one to a line"), height=90, max_chars=20_000).splitlines()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label, strength = label_and_strength(lexicon, "form") if action == "set" else (None, 1.0)
            submitted = st.form_submit_button(_("Apply"), type="primary")
    if submitted:
        with explained():
            apply(Edit(action, entries_for(lines, lexicon.tokenizer, as_words=action == "word"), label, strength))
    st.caption(_("Edits are saved at once. A built-in lexicon is never changed: the first edit makes your own copy."))
    if lexicon.edits:
        with st.expander(_("{count} edits to {name}", count=len(lexicon.edits), name=state.current("lexicons"))):
            st.markdown("\n".join(f"1. {describe(edit)}" for edit in lexicon.edits))
