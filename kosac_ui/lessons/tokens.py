"""Lesson 1: tokens and types."""

import plotly.graph_objects as go
import streamlit as st

from kosac_core.messages import Progress
from kosac_core.tokens import Examples, Tokens

from .. import address, parts
from ..charts.basic import figure, safe
from ..frame import sections
from ..language import _, plain
from ..palette import ACCENT, MUTED, SERIES
from ..services.lessons import vocabulary as lesson
from ..services.lessons.material import tokenize
from . import board

_LISTED = 12
_GRAM_SIZES = (1, 2, 3)


def show(code: str) -> None:
    st.markdown(
        _(
            "A **token** is one occurrence of a word. A **type** is a distinct word, however often it occurs. "
            "A lexicon lists types, so the first decision is what counts as the same word."
        )
    )
    if sections("tokens", {"sentence": _("One sentence"), "corpus": _("A whole corpus")}) == "sentence":
        _sentence(code)
    else:
        _corpus(code)


def _names(code: str) -> tuple[str, str]:
    """What the analyser's tokens are called, and what they are compared with."""
    if code == "ko":
        return plain("Morphemes"), plain("Space-separated words")
    return plain("Lower-cased words"), plain("Words as written")


def _draw_counts(key: str, name: str, tokens: Tokens) -> None:
    forms = tokens.of(0)
    pieces: list[dict[str, object]] = []
    for place, form in enumerate(forms):
        repeat = form in forms[:place]
        pieces += [{"text": form, "colour": SERIES[1] if repeat else ACCENT, "shade": 0.4, "flipped": repeat}]
        pieces += [{"text": "  "}]
    with st.container(border=True):
        title = plain("Tokens: {tokens} · Types: {types}", tokens=len(forms), types=len(set(forms)))
        parts.verdict(f"{key}-count", None, title, name, {})
        parts.draw("reviews", key, rows=[{"parts": pieces}], large=True)


def _sentence(code: str) -> None:
    left, right = st.columns([2, 1], gap="large")
    with left:
        tokens = tokenize([board.sentence("tokens", lesson.SENTENCES[code], code)], code)
        name, plain_name = _names(code)
        if code == "ko":
            _draw_counts("spaces", plain_name, lesson.by_spaces(tokens))
        elif not st.toggle(_("Fold case: treat The and the as one word"), **address.bound("fold-case", True)):
            tokens, name = lesson.as_written(tokens), plain_name
        _draw_counts("analysed", name, tokens)
        st.caption(_("A dashed line marks a token whose type has already occurred."))
    with right:
        shown = address.bound("gram-size", 2, _GRAM_SIZES)
        n = st.segmented_control(_("N-grams: runs of n tokens"), _GRAM_SIZES, required=True, **shown)
        grams = lesson.ngrams(tokens, n, code)
        rows = [(str(gram), str(times)) for gram, times in grams.head(_LISTED).items()]
        board.table("grams", [plain("N-gram"), plain("Seen")], rows)
        st.caption(_("In all: {total}. Distinct: {distinct}.", total=int(grams.sum()), distinct=len(grams)))
    if code == "ko":
        board.question(
            _("Add 개도 고양이도 개만 고양이만 to the sentence. Which way of cutting needs fewer new types?")
        )
    else:
        board.question(
            _("Turn case folding off. Which count changes? Then find a sentence where folding loses meaning.")
        )


def _corpus(code: str) -> None:
    corpus = board.corpus_choice(st.container(), code)

    def work(examples: Examples, progress: Progress) -> list[lesson.Vocabulary]:
        both = examples.tokens, lesson.unnormalised(examples.tokens, corpus.language)
        return [lesson.vocabulary(tokens) for tokens in both]

    if result := board.on_sample("tokens", corpus, (), work):
        _curves(dict(zip(_names(corpus.language), result, strict=True)))
    board.question(_("Does the vocabulary stop growing? What does that mean for a lexicon that meets a new text?"))


def _curves(counted: dict[str, lesson.Vocabulary]) -> None:
    board.table(
        "vocabularies",
        ["", plain("Tokens"), plain("Types"), plain("Types seen only once")],
        [(name, f"{v.tokens:,}", f"{v.types:,}", f"{v.once / max(v.types, 1):.0%}") for name, v in counted.items()],
    )
    growth, ranks = [], []
    for (name, each), tint, dash in zip(counted.items(), (ACCENT, MUTED), ("solid", "dash"), strict=True):
        style = {"name": name, "mode": "lines", "line": {"color": tint, "dash": dash, "width": 3}}
        growth.append(go.Scatter(x=each.growth["tokens"], y=each.growth["types"], **style))
        words = [safe(form) for form in each.ranks["type"]]
        ranks.append(go.Scatter(x=each.ranks["rank"], y=each.ranks["freq"], text=words, **style))
    left, right = st.columns(2, gap="large")
    with left:
        board.chart(figure(growth, plain("Tokens read"), plain("Types met")), "growth")
        st.caption(_("New types keep coming, ever more slowly. This is Heaps' law."))
    with right:
        log = {"type": "log", "dtick": 1}
        board.chart(figure(ranks, plain("Rank"), plain("Times seen"), xaxis=log, yaxis=log), "ranks")
        st.caption(_("A few types are very common and most are rare. Zipf's law is a straight line on these axes."))
