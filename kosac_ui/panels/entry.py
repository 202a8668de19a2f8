"""The panel that opens on any entry: its figures, the texts that hold it, its relatives, and edits."""

import pandas as pd
import streamlit as st

from kosac_core.lexicon import TAG_NAMES, Edit, Lexicon, set_by_edits
from kosac_core.stats import wilson
from kosac_core.tokens import CHAR_TAG, split_entry, written_form

from .. import address, state
from ..downloads import offer_table
from ..frame import sections
from ..highlights import PAGE, page_of, text_list
from ..language import _, md, plain, translate
from ..notices import explained
from ..palette import marked, positive_first, signed
from ..parts import Column, entry_table
from ..services.curating import EDITED, STOPPED, statuses
from ..services.evidence import concordance, in_context, other_forms, related, similar_entries
from . import edits, quotes
from .curating import effect_of_last_edit
from .ticks import entry_row, label_actions, tick_table


def show_open_entry() -> None:
    offer = quotes.take_offer()
    if entry := st.session_state.get("open-entry"):
        st.dialog(md(written_form(entry)), width="large", on_dismiss=_close)(_entry)(entry, offer)


def _close() -> None:
    st.session_state.pop("open-entry", None)
    address.show("entry", None)


def _entry(entry: str, offer: quotes.Offer) -> None:
    with explained():
        lexicon = state.workspace().lexicon(state.current("lexicons"))
        st.caption(md(_tagged(entry, lexicon.language)))
        row = lexicon.find(entry)
        if row is None:
            st.info(_("This is not an entry of {name}. You can add it under Edit.", name=state.current("lexicons")))
        else:
            _figures(lexicon, row)
        similar = {"similar": _("Similar words")} if lexicon.language == "ko" else {}
        section = sections(
            "entry", {"texts": _("Reviews"), **similar, "related": _("Related entries"), "edit": _("Edit")}
        )
        if section == "texts":
            _concordance(lexicon, entry, offer)
        elif section == "similar":
            _similar(lexicon, entry)
        elif section == "related":
            _related(lexicon, entry)
        else:
            _edit(lexicon, entry, row, offer)


def _tagged(entry: str, language: str) -> str:
    if entry.endswith(CHAR_TAG):
        return f"{entry} · " + plain("a character n-gram, matched inside any word")
    names = [TAG_NAMES.get(token.rpartition("/")[2]) for token in split_entry(entry, language)]
    return " · ".join(filter(None, [entry, " + ".join(translate(name) for name in names if name)]))


def _figures(lexicon: Lexicon, row: int) -> None:
    label, freq = lexicon.labels[lexicon.max_value[row]], lexicon.freq[row]
    counts = dict(zip(lexicon.labels, lexicon.counts[row].tolist(), strict=True))
    status = statuses(lexicon).get(lexicon.entries[row].as_py())
    edited = status in (EDITED, STOPPED)
    if status == STOPPED:
        st.info(_("On the stop list: it does not count. Take it off under Browse, Curate."), icon=":material/block:")
    elif edited:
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
            tip = _("The share of an entry's uses that fall under its commonest label: 0.9 is 9 uses in 10.")
            detail = _("edited") if edited else interval
            title = _("{label} share", label=label) + " (max.prop)"
            st.metric(title, f"{lexicon.max_prop[row]:.1%}", detail, "off", delta_arrow="off", help=tip)
        else:
            st.metric(_("Label"), md(marked(label, lexicon.labels)))
        tip = _("What one match adds to the log-odds: toward POS if positive, toward NEG if negative.")
        st.metric(
            _("Weight"),
            signed(lexicon.weight[row]),
            help=tip if lexicon.poles else _("Its pull toward its strongest label."),
        )


def _concordance(lexicon: Lexicon, entry: str, offer: quotes.Offer) -> None:
    controls, place = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    texts = quotes.pick_texts(lexicon, offer, controls)
    if texts is None:
        return
    uses = state.remember(
        "concordance",
        (state.Same(lexicon), state.Same(texts.tokens), entry, texts.labels, texts.tag_checksum),
        lambda: concordance(lexicon, texts, entry),
    )
    if uses.empty:
        st.caption(_("No text of {corpus} holds it. Choose another corpus above.", corpus=texts.name))
        return
    counts = {str(name): count for name, count in uses["label"].value_counts().items() if count}
    names = {"": f"{plain('All')} ({len(uses):,})"} | {name: f"{name} ({count:,})" for name, count in counts.items()}
    label = controls.selectbox(_("Label"), list(names), format_func=names.__getitem__, width=170)
    lines = uses[uses["label"] == label] if label else uses
    with controls:
        offer_table(_("Download"), lambda: in_context(texts, lines), "concordance")
    shown = in_context(texts, lines[page_of(f"lines-{hash((entry, texts.name, label))}", len(lines), PAGE)])
    with place:
        whole = (shown["before"] + shown["match"] + shown["after"]).tolist()
        text_list("concordance", quotes.quotations(shown, texts.labels, 80), whole)


def _similar(lexicon: Lexicon, entry: str) -> None:
    words = state.remember("similar", (state.Same(lexicon), entry), lambda: similar_entries(lexicon, entry))
    if words.empty:
        st.caption(_("The analyser knows no words like this one. It knows single words only, and not the rarest."))
        return
    st.caption(
        _("Words used in the same way, which includes opposites. Tick those that should count, and set a label.")
    )
    decided, missing = statuses(lexicon), plain("not in the lexicon")
    rows = [
        entry_row(
            row, decided, [f"{row['similarity']:.2f}", missing if pd.isna(row["weight"]) else signed(row["weight"])]
        )
        for row in words.to_dict("records")
    ]
    tick_table("similar", lexicon, [plain("Word"), plain("Similarity"), plain("Weight")], rows, label_actions(lexicon))
    edits.last_edit(lexicon, None, "similar")


def _related(lexicon: Lexicon, entry: str) -> None:
    longer, shorter = related(lexicon, entry)
    left, right = st.columns(2)
    tables = [
        (left, plain("Longer entries that hold it"), longer),
        (right, plain("Shorter entries inside it"), shorter),
    ]
    if lexicon.language == "ko" and len(forms := other_forms(lexicon, entry)):
        tables.append((right, plain("The same word, tagged otherwise"), forms))
    columns: list[Column] = [(plain("Seen"), lambda row: f"{row['freq']:,}")] if lexicon.freq.any() else []
    if lexicon.poles:
        columns.append((plain("Weight"), lambda row: signed(row["weight"])))
    else:
        columns.append(("max.prop", lambda row: f"{marked(row['max.value'], lexicon.labels)} {row['max.prop']:.0%}"))
    for number, (place, title, frame) in enumerate(tables):
        with place:
            subtitle = None if len(frame) else plain("none")
            entry_table(
                f"related-{number}", frame, columns, title=title, subtitle=subtitle, edited=set_by_edits(lexicon)
            )


def _edit(lexicon: Lexicon, entry: str, row: int | None, offer: quotes.Offer) -> None:
    key, corpus = f"entry-{entry}", None

    def relabelled() -> Edit:
        return Edit("set", (entry,), st.session_state[f"label-{key}"], st.session_state[f"strength-{key}"])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        edits.label_and_strength(lexicon, key, None if row is None else lexicon.labels[lexicon.evidence[row].argmin()])
        edits.button(_("Set label"), relabelled, key=f"set-{key}", type="primary")
        removal = Edit("remove", (entry,))
        edits.button(_("Remove entry"), removal, key=f"remove-{key}", icon=":material/delete:", disabled=row is None)
    st.caption(_("Edits are saved at once. A built-in lexicon is never changed: the first edit makes your own copy."))
    with explained():
        corpus = quotes.pick_corpus(lexicon, _("Measure edits on"), offer, "-entry")
    effect_of_last_edit(lexicon, corpus, "entry", st.container())
