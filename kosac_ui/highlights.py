"""An analysis on screen: the text lit up, and the words' contributions adding up to the score."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import streamlit as st

from kosac_core.lexicon.model import Lexicon
from kosac_core.scoring.explaining import Analysis, Match, explain
from kosac_core.scoring.scorer import Scorer
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.display import written_form

from . import state
from .language import _, plain
from .palette import MUTED, colour, marked
from .parts import draw
from .services.highlights import WordScore, word_scores

_TIP_LINES = 4
PAGE = 8


def rule_words(match: Match) -> str:
    said = []
    for rule, word in dict.fromkeys(match.rules):
        if rule == "flipped":
            said.append(plain("flipped by “{word}”", word=word))
        elif rule == "boosted":
            said.append(plain("boosted by “{word}”", word=word))
        elif rule == "lessened":
            said.append(plain("lessened by “{word}”", word=word))
        else:
            said.append(plain("silent, since the flip already counts this negator"))
    return ", ".join(said)


def _tip(lexicon: Lexicon, matches: list[Match]) -> list[list[str]]:
    lines = []
    for match in matches[:_TIP_LINES]:
        counts = [f"{label} {count:,}" for label, count in zip(lexicon.labels, lexicon.counts[match.row], strict=True)]
        facts = [
            match.entry,
            *(counts if lexicon.freq[match.row] else []),
            f"max.prop {lexicon.max_prop[match.row]:.2f}",
        ]
        lines.append(
            [
                f"{written_form(match.entry)}  {match.contribution:+.2f}",
                " · ".join(filter(None, [*facts, rule_words(match)])),
            ]
        )
    if rest := matches[_TIP_LINES:]:
        total = sum(match.contribution for match in rest)
        lines.append([plain("{count} smaller matches  {total:+.2f}", count=len(rest), total=total), ""])
    return lines


def _leading(word: WordScore) -> list[Match]:
    """Its matches: entries of words before runs of letters, the strongest first."""
    return sorted(word.matches, key=lambda match: (match.letters, -np.ptp(match.contributions)))


def _joins_previous(text: str, at: int) -> bool:
    """Inside an emoji sequence or a decomposed syllable, where a cut would break the picture."""
    letter = text[at]
    joiner = (
        "\u200d" in text[at - 1 : at + 1] or "\U0001f3fb" <= letter <= "\U0001f3ff" or "\u1160" <= letter <= "\u11ff"
    )
    return at > 0 and (joiner or unicodedata.category(letter).startswith("M"))


def lit_parts(lexicon: Lexicon, analysis: Analysis, words: list[WordScore]) -> list[dict[str, Any]]:
    """The text in consecutive parts, each character once. A lit part is the matched characters of one word."""
    text, labels = analysis.text, lexicon.labels
    owner = np.full(len(text), -1)
    for number, word in enumerate(words):
        for match in word.matches:
            owner[max(match.start, word.start) : min(match.end, word.end)] = number
    for at in range(len(text)):
        if _joins_previous(text, at):
            owner[at] = owner[at - 1]
    strongest = max([1.5, *(np.ptp(word.logits) for word in words)])
    parts: list[dict[str, Any]] = []
    for number, run in groupby(zip(owner.tolist(), text, strict=True), key=lambda pair: pair[0]):
        parts.append({"text": "".join(letter for _, letter in run)})
        if number >= 0:
            word, matches = words[number], _leading(words[number])
            label, shade = labels[int(word.logits.argmax())], float(np.ptp(word.logits) / strongest)
            parts[-1] |= {
                "colour": colour(label, labels) if shade > 0.03 else MUTED,
                "shade": round(shade, 2),
                "sign": marked(label, labels)[0] if shade > 0.3 else None,
                "flipped": any(match.factor < 0 and not match.letters for match in matches),
                "entry": matches[0].entry,
                "tip": _tip(lexicon, matches),
            }
    return parts


def contributions(key: str, lexicon: Lexicon, analysis: Analysis, words: list[WordScore], most: int = 8) -> None:
    """A waterfall: each bar begins where the last one ended, and the final bar is their sum."""
    words = [word for word in words if word.matches]
    top = sorted(sorted(words, key=lambda word: -abs(word.contribution))[:most], key=lambda word: word.start)
    steps = [(analysis.text[word.start : word.end], word.contribution, _leading(word)[0].entry) for word in top]
    named: list[tuple[str, float, str | None]] = list(steps)
    if len(words) > most:
        rest = analysis.margin - analysis.bias - sum(step[1] for step in steps)
        named.append((plain("{count} other words", count=len(words) - most), rest, None))
    if analysis.bias:
        named.insert(0, (plain("Starting point"), analysis.bias, None))
    edges = np.cumsum([0, *(value for _, value, _ in named)])
    edges = (edges - edges.min()) / (np.ptp(edges) or 1)
    spans = [*zip(edges[:-1], edges[1:], strict=True), (edges[0], edges[-1])]
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            "entry": entry,
            "bar": sorted(map(float, span)),
            "colour": colour(analysis.sides[value < 0], lexicon.labels),
            "cells": [f"{value:+.2f}"],
        }
        for (name, value, entry), span in zip([*named, (plain("Sum"), analysis.margin, None)], spans, strict=True)
    ]
    rows[-1]["total"] = True
    pull = plain("{first} (+) or {second} (−)", first=analysis.sides[0], second=analysis.sides[1])
    draw("table", key, columns=[plain("Word"), pull], rows=rows)


def page_of(key: str, size: int, per_page: int) -> slice:
    """A pager, if one is needed. Give it a new key when the list changes, and it returns to the first page."""
    pages = -(-size // per_page)
    page = st.pagination(pages, key=f"page-{key}-{size}") if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)


def text_list(key: str, rows: list[dict[str, Any]], texts: Sequence[str]) -> None:
    """Texts, each with a link that opens it in Analyze."""
    picked = draw("reviews", key, rows=rows, open=plain("Open in Analyze"))
    if picked.get("row") in range(len(texts)):
        state.set_text(texts[picked["row"]])
        st.session_state.pop("open-entry", None)
        st.switch_page("pages/analyze.py")


def highlighted_reviews(key: str, scorer: Scorer, tokens: Tokens, rows: np.ndarray, which: str = "") -> None:
    """A paged list of analysed texts, lit up. `which` tells this selection from the last."""
    if not len(rows):
        st.caption(_("There are no texts here."))
        return
    place = st.container()
    shown = rows[page_of(f"{key}-{which}", len(rows), PAGE)]
    listed = []
    for row in shown:
        analysis = explain(scorer, tokens.text(row), threshold=state.threshold(), tokens=tokens.take(np.array([row])))
        tag = "—" if analysis.label is None else marked(analysis.label, scorer.lexicon.labels)
        sure = f" {min(analysis.probabilities[analysis.label], 0.99):.0%}" if analysis.label else ""
        listed.append({"tag": tag + sure, "parts": lit_parts(scorer.lexicon, analysis, word_scores(analysis))})
    with place:
        text_list(key, listed, [tokens.text(row) for row in shown])
