"""The panel that opens on any entry: its figures, its relatives, the texts that hold it, and edits."""

import streamlit as st

from kosac_core.catalogue import files_needed
from kosac_core.corpus import Corpus
from kosac_core.downloads import local_copy
from kosac_core.evaluation.measuring import check_language
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import set_by_edits
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.settings import TAG_NAMES
from kosac_core.stats import wilson
from kosac_core.tokens.display import written_form
from kosac_core.tokens.spelling import CHAR_TAG, split_entry

from .. import pickers, state, waiting
from ..downloads import offer_table
from ..frame import explained, sections
from ..highlights import PAGE, page_of, text_list
from ..language import _, md, plain, translate
from ..palette import colour, marked, positive_first
from ..parts import count_columns, entry_table
from ..services.evidence import concordance, in_context, related
from . import edits


def show_open_entry() -> None:
    if entry := st.session_state.get("open-entry"):
        panel = st.dialog(
            md(written_form(entry)), width="large", on_dismiss=lambda: st.session_state.pop("open-entry", None)
        )
        panel(_entry)(entry)


def _entry(entry: str) -> None:
    with explained():
        lexicon = state.workspace().lexicon(state.current("lexicons"))
        st.caption(md(_tagged(entry, lexicon.language)))
        row = lexicon.find(entry)
        if row is None:
            st.info(_("This is not an entry of {name}. You can add it under Edit.", name=state.current("lexicons")))
        else:
            _figures(lexicon, row)
        section = sections("entry", {"texts": _("Reviews"), "related": _("Related entries"), "edit": _("Edit")})
        if section == "texts":
            _concordance(lexicon, entry)
        elif section == "related":
            _related(lexicon, entry)
        else:
            _edit(lexicon, entry, row)


def _tagged(entry: str, language: str) -> str:
    if entry.endswith(CHAR_TAG):
        return f"{entry} · " + plain("a run of letters, matched inside any word")
    names = [TAG_NAMES.get(token.rpartition("/")[2]) for token in split_entry(entry, language)]
    return " · ".join(filter(None, [entry, " + ".join(translate(name) for name in names if name)]))


def _figures(lexicon: Lexicon, row: int) -> None:
    label, freq = lexicon.labels[lexicon.max_value[row]], lexicon.freq[row]
    counts = dict(zip(lexicon.labels, lexicon.counts[row].tolist(), strict=True))
    edited = lexicon.entries[row].as_py() in set_by_edits(lexicon)
    if edited:
        st.info(
            _("Edited: you set this to {label}. Its weight and max.prop follow the edit, not the counts.", label=label),
            icon=":material/edit:",
        )
    with st.container(horizontal=True):
        if freq:
            for name in positive_first(lexicon.labels)[:8]:
                st.metric(md(marked(name, lexicon.labels)), f"{counts[name]:,}", help=_("Times seen under this label."))
            low, high = wilson(max(counts.values()), freq)
            interval = _("95% interval {low:.1%} to {high:.1%}", low=low, high=high)
            tip = _("The share of its commonest label.")
            detail = _("edited") if edited else interval
            st.metric("max.prop", f"{lexicon.max_prop[row]:.1%}", detail, "off", delta_arrow="off", help=tip)
        else:
            st.metric(_("Label"), md(marked(label, lexicon.labels)))
        tip = _("What one match adds to the log-odds: toward POS if positive, toward NEG if negative.")
        st.metric(
            _("Weight"),
            f"{lexicon.weight[row]:+.2f}",
            help=tip if lexicon.poles else _("Its pull toward its strongest label."),
        )


def _current_corpus(lexicon: Lexicon, label: str) -> Corpus | None:
    pickers.match_sample(lexicon)
    name = pickers.pick("corpora", label, key="-entry")
    if not all(map(local_copy, files_needed(name))):
        st.caption(_("Download this corpus on the Build page first."))
        return None
    corpus = state.workspace().corpus(name)
    check_language(lexicon, corpus.language)
    return corpus


def _concordance(lexicon: Lexicon, entry: str) -> None:
    controls, place = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with controls:
        corpus = _current_corpus(lexicon, _("Corpus"))
    examples = corpus and waiting.analysed(corpus, lexicon.tokenizer)
    if not examples:
        return
    lines = state.remember("concordance", (state.Same(examples), entry), lambda: concordance(examples, entry))
    if lines.empty:
        st.caption(_("No text of this corpus holds it. Try a larger corpus, such as nsmc-train."))
        return
    counts = lines["label"].value_counts()
    names = {"": f"{plain('All')} ({len(lines):,})"} | {
        str(name): f"{name} ({count:,})" for name, count in counts.items()
    }
    label = controls.selectbox(_("Label"), list(names), format_func=names.__getitem__, width=170)
    lines = lines[lines["label"] == label] if label else lines
    with controls:
        offer_table(_("Download"), lambda: in_context(examples, lines), "concordance")
    shown = in_context(examples, lines[page_of(f"lines-{label}", len(lines), PAGE)])
    rows = [
        {
            "tag": marked(name, examples.labels),
            "parts": [
                {"text": before if len(before) < 90 else "…" + before[-80:]},
                {"text": match, "colour": colour(name, examples.labels), "shade": 0.6},
                {"text": after if len(after) < 90 else after[:80] + "…"},
            ],
        }
        for before, match, after, name in shown.itertuples(index=False)
    ]
    with place:
        text_list("concordance", rows, (shown["before"] + shown["match"] + shown["after"]).tolist())


def _related(lexicon: Lexicon, entry: str) -> None:
    titles = plain("Longer entries that hold it"), plain("Shorter entries inside it")
    for number, (place, title, frame) in enumerate(zip(st.columns(2), titles, related(lexicon, entry), strict=True)):
        with place:
            entry_table(
                f"related-{number}",
                frame,
                count_columns(lexicon.labels),
                title=title,
                subtitle=None if len(frame) else plain("none"),
                edited=set_by_edits(lexicon),
            )


def _edit(lexicon: Lexicon, entry: str, row: int | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = None if row is None else lexicon.labels[int(lexicon.evidence[row].argmin())]
        label, strength = edits.label_and_strength(lexicon, f"entry-{entry}", other)
        if st.button(_("Set label"), type="primary"):
            edits.apply(Edit("set", (entry,), label, strength))
        if st.button(_("Remove entry"), icon=":material/delete:", disabled=row is None):
            edits.apply(Edit("remove", (entry,)))
    st.caption(_("Edits are saved at once. A built-in lexicon is never changed: the first edit makes your own copy."))
    figures = None
    with explained():
        corpus = _current_corpus(lexicon, _("Measure edits on"))
        figures = edits.evaluations(lexicon, corpus) if corpus else None
    edits.last_edit(lexicon, figures, "entry")
