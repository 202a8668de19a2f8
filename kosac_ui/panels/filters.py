"""Browse's search, ranking and filters. They live in the address, and always show what is applied."""

from functools import partial
from typing import Any

import streamlit as st

from kosac_core.lexicon import CONTENT, TAG_NAMES, Lexicon
from kosac_core.messages import N_

from .. import address
from ..downloads import offer_table
from ..language import _, md, n_, plain, translate
from ..palette import marked, positive_first
from ..services.browsing import NO_LABEL, Browser, View

RANKING_NAMES = {
    "impact": N_("Impact"),
    "max.prop": N_("max.prop"),
    "lower bound": N_("Lower bound"),
    "log-odds": N_("Log-odds"),
    "G²": N_("G²"),
    "weight": N_("Weight"),
}
_MEANINGS = {
    "impact": N_("Words that are both strong and often used come first: the weight, times the cube root of the uses."),
    "max.prop": N_(
        "The most one-sided words come first. A word with 9 of its 10 uses under one label has a max.prop of 90%. "
        "Rare words reach 100% by chance."
    ),
    "lower bound": N_(
        "One-sided words, allowing for chance: 90 uses of 100 beat 3 of 3. "
        "It is the low end of the share's 95% Wilson interval."
    ),
    "log-odds": N_(
        "Words that this label uses more than the others do, however few its texts. "
        "It is a z-score: over 2 is seldom chance."
    ),
    "G²": N_(
        "Words whose difference between labels is the least likely to be chance, which favours frequent ones. "
        "It is the keyness of corpus tools: over 10.83 is p < 0.001."
    ),
    "weight": N_("The strongest words come first, however rare. The weight is what one use adds to a text's score."),
}
_FILTERS = ("lengths", "min-uses", "min-prop", "tags", "listed", "checked", "hide-common", "group-forms", "characters")
_PAGES = ("entries-page", "curate-page")
_CHECKED = {"all": None, "no": False, "yes": True}


def label_title(label: str, lexicon: Lexicon) -> str:
    return marked(label, lexicon.labels) if label != NO_LABEL else plain("Leans neither way")


def choice(name: str, default: Any, options: Any = None, **limits: Any) -> dict[str, Any]:
    """Like `address.bound`, but a change also returns to the first page."""
    bound = address.bound(name, default, options, **limits)

    def changed() -> None:
        bound["on_change"]()
        address.reset(*_PAGES)

    return {**bound, "on_change": changed}


def pager(name: str, lines: int, per_page: int) -> int:
    """The first line of the chosen page. If edits have shortened the list, that is its last page."""
    pages = -(-lines // per_page)
    if address.get(name, 1, within=(1, 10**9)) > max(pages, 1):
        address.put(name, max(pages, 1))
    if pages > 1:
        st.pagination(pages, **address.bound(name, 1, within=(1, pages)))
    return (address.get(name, 1, within=(1, 10**9)) - 1) * per_page


def _reset() -> None:
    address.reset(*_FILTERS, *_PAGES)


def _start_afresh_on_another(lexicon: Lexicon) -> None:
    """Choices made for one lexicon do not greet another, unless the address holds them. An edited copy is the same."""
    base = lexicon.base or lexicon
    identity = len(base), base.labels, base.source
    if st.session_state.get("browsed", identity) != identity:
        address.reset(*(name for name in ("search", "rank", *_FILTERS, *_PAGES) if name not in st.query_params))
    st.session_state["browsed"] = identity


def _labels(lexicon: Lexicon, searching: bool) -> list[str]:
    ordered = positive_first(lexicon.labels)
    titles = {label: label_title(label, lexicon) for label in [*ordered, NO_LABEL]}
    shown = choice("listed", list(titles) if searching else ordered[:6], titles)
    labels = st.multiselect(
        _("Labels"), titles, format_func=titles.__getitem__, placeholder=plain("Choose one"), **shown
    )
    return [label for label in titles if label in labels]


def _lengths(lexicon: Lexicon, usual: View) -> tuple[int, ...]:
    lengths = sorted({*usual.ngrams, *lexicon.lengths})
    tip = _("How many morphemes or words an entry has. With none chosen, any length is shown.")
    shown = choice("lengths", list(usual.ngrams), lengths)
    return tuple(st.pills(_("Length"), lengths, selection_mode="multi", help=tip, **shown))


def _tags(usual: View) -> tuple[str, ...]:
    names = {tag: f"{tag} {translate(name)}" for tag, name in TAG_NAMES.items()}
    tip = _("Keeps n-grams with at least one morpheme of these tags. Empty allows all.")
    shown = choice("tags", list(usual.tags), names)
    return tuple(
        st.multiselect(_("Tags"), names, format_func=names.__getitem__, help=tip, placeholder=plain("All"), **shown)
    )


def _filter_form(lexicon: Lexicon, usual: View) -> View:
    """Only the controls that apply to this lexicon are drawn, and the rest filter nothing."""
    has_letters = bool(lexicon.keys.letters.any())
    words = not (has_letters and address.get("characters", usual.letters))
    korean = words and lexicon.language == "ko"
    chosen: dict[str, Any] = {}
    with st.container(horizontal=True, gap="medium"):
        if words:
            chosen["ngrams"] = _lengths(lexicon, usual)
        if lexicon.freq.any():
            shown = choice("min-uses", usual.min_freq, within=(0, 10**9))
            chosen["min_freq"] = st.number_input(_("Seen at least"), 0, 10**9, width=140, **shown)
            tip = _("The share of an entry's uses that fall under its commonest label: 0.9 is 9 uses in 10.")
            shown = choice("min-prop", 0.0, within=(0, 1))
            chosen["min_prop"] = st.slider(_("max.prop at least"), 0.0, 1.0, step=0.05, help=tip, width=200, **shown)
    if korean:
        chosen["tags"] = _tags(usual)
    if words:
        common = _("Hide common words, such as {words}", words="하다, 되다, 안" if korean else "the, is, not")
        chosen["hide_common"] = st.toggle(common, **choice("hide-common", usual.hide_common))
    if korean:
        chosen["grouped"] = st.toggle(_("Show a word's forms together"), **choice("group-forms", True))
    if has_letters:
        st.toggle(_("Character n-grams in place of words"), **choice("characters", usual.letters))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        states = {"all": plain("All"), "no": plain("Not yet checked"), "yes": plain("Accepted or relabelled")}
        checked = st.selectbox(
            _("Checked in Curate"), states, format_func=states.__getitem__, **choice("checked", "all", states)
        )
        st.button(_("Reset the filters"), on_click=_reset, type="tertiary", icon=":material/restart_alt:")
    return View(usual.ranking, search=usual.search, letters=not words, checked=_CHECKED[checked], **chosen)


def _summary(lexicon: Lexicon, view: View) -> str:
    applied = [
        n_("{count:,} entry in all", "{count:,} entries in all", count=len(lexicon)),
        lexicon.start is not None and _("counted in {corpus}", corpus=lexicon.source),
        view.letters and _("character n-grams"),
        view.ngrams and _("length {lengths}", lengths=", ".join(map(str, view.ngrams))),
        view.min_freq and n_("seen {count:,} time or more", "seen {count:,} times or more", count=view.min_freq),
        view.min_prop and f"max.prop ≥ {view.min_prop:.2f}",
        view.tags and (_("content words") if set(view.tags) == set(CONTENT) else md(" ".join(view.tags))),
        view.hide_common
        and (
            _("common words and film and game slang hidden")
            if "genre_words" in lexicon.details
            else _("common words hidden")
        ),
        view.checked is not None and (_("Accepted or relabelled") if view.checked else _("Not yet checked")),
    ]
    return " · ".join(str(part) for part in applied if part)


def filters(browser: Browser, *, changes: bool) -> tuple[View, list[str]]:
    """The chosen view, and the labels to show. The list of an adapted lexicon's `changes` has its own order."""
    lexicon = browser.lexicon
    _start_afresh_on_another(lexicon)
    titles = {name: translate(title) for name, title in RANKING_NAMES.items() if name == "weight" or lexicon.freq.any()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = plain("Such as {example}", example="재미없다" if lexicon.language == "ko" else "boring")
        options: dict[str, Any] = {"icon": ":material/search:", "max_chars": 200, "live": "120ms"}
        search = st.text_input(_("Search"), placeholder=hint, **options, **choice("search", ""))
        ranking = browser.opening.ranking
        if not changes:
            shown = choice("rank", ranking, titles)
            ranking = st.selectbox(_("Rank by"), list(titles), format_func=titles.__getitem__, width=170, **shown)
        with st.popover(_("Filters"), icon=":material/filter_list:"):
            labels = list(lexicon.labels) if changes else _labels(lexicon, bool(search.strip()))
            view = _filter_form(lexicon, browser.defaults(search, ranking))
        table = partial(browser.changed_words, view) if changes else partial(browser.whole_view, view, labels)
        offer_table(_("Download"), table, "entries", disabled=not labels)
    meaning = "" if changes else f"**{titles[ranking]}**: {translate(_MEANINGS[ranking])}  \n"
    st.caption(meaning + _summary(lexicon, view))
    return view, labels


def nothing_fits(browser: Browser, view: View) -> None:
    """Say why the view is empty, and offer the way on."""
    if view.search and not len(browser.search(view.search)[0]):
        st.info(_("No entry holds {word}. Try a shorter word.", word=view.search))
        return
    st.info(_("No entry passes these filters."))
    st.button(_("Show every entry"), on_click=_show_all, args=(browser,))


def _show_all(browser: Browser) -> None:
    _reset()
    labels = [*browser.lexicon.labels, NO_LABEL]
    choices = {"lengths": [], "min-uses": 0, "tags": [], "hide-common": False, "listed": labels}
    for name, value in choices.items():
        address.put(name, value)
