"""An analysis on screen: the text lit up, and the words' contributions adding up to the score."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import streamlit as st

from kosac_core.lexicon import Lexicon
from kosac_core.scoring import Analysis, Match, Scorer, explain
from kosac_core.tokens import Tokens, written_form

from . import address, drafts
from .language import _, plain, plain_n
from .palette import MUTED, colour, marked, signed
from .parts import draw
from .services.highlights import WordScore, toward_verdict, word_scores

_TIP_LINES = 4
_FAINT = 0.05  # a logit too small to be worth a flip line
_STRONGEST_FACT = 0.3  # a word that argues for no opinion is a faint grey, however surely it does
_NEUTRAL = ("NEU", "NEUT")
_LATIN_WORD = re.compile(r"[A-Za-z]+(?:['’][A-Za-z]+)*")
_UNSPACED = re.compile(r"\S+")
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
                f"{written_form(match.entry)}  {signed(match.contribution)}",
                " · ".join(filter(None, [*facts, rule_words(match)])),
            ]
        )
    if rest := matches[_TIP_LINES:]:
        total = sum(match.contribution for match in rest)
        others = plain_n("{count:,} other match", "{count:,} other matches", count=len(rest))
        lines.append([f"{others}  {signed(total)}", ""])
    return lines


def _joins_previous(text: str, at: int) -> bool:
    """Inside an emoji sequence or a decomposed syllable, where a cut would break the picture."""
    letter = text[at]
    joiner = (
        "\u200d" in text[at - 1 : at + 1] or "\U0001f3fb" <= letter <= "\U0001f3ff" or "\u1160" <= letter <= "\u11ff"
    )
    return at > 0 and (joiner or unicodedata.category(letter).startswith("M"))


def _lit_by(text: str, words: list[WordScore]) -> np.ndarray:
    """For each character, the number of the word whose matches cover it, or -1."""
    owner = np.full(len(text), -1)
    for number, word in enumerate(words):
        for match in word.matches:
            owner[max(match.start, word.start) : min(match.end, word.end)] = number
    for found in _LATIN_WORD.finditer(text):  # lit whole, even if only a character n-gram matched
        owner[found.start() : found.end()] = owner[found.start() : found.end()].max()
    for at in range(len(text)):
        if _joins_previous(text, at):
            owner[at] = owner[at - 1]
    return owner


def _flipped_characters(text: str, words: list[WordScore]) -> np.ndarray:
    """The written words that hold a flipped entry. Their negator is lit with them, but is not flipped itself."""
    flipped = np.zeros(len(text), dtype=bool)
    for word in words:
        if ends := [match.end for match in word.flipped if np.ptp(match.contributions) > _FAINT]:
            for piece in _UNSPACED.finditer(text, word.start, word.end):
                flipped[piece.start() : piece.end()] = any(piece.start() < end <= piece.end() for end in ends)
    return flipped


def _pull(lexicon: Lexicon, word: WordScore) -> tuple[str, float]:
    """The label that a word pulls toward, and how strongly. Praise is measured against complaint, not against NEU."""
    label = lexicon.labels[int(word.logits.argmax())]
    if lexicon.poles and label in _NEUTRAL:
        return label, min(float(np.ptp(word.logits)), _STRONGEST_FACT)
    is_polar = lexicon.poles and label in ("POS", "NEG")
    return label, float(np.ptp(word.logits[list(lexicon.poles or ())] if is_polar else word.logits))


def _style(lexicon: Lexicon, word: WordScore, strongest: float) -> dict[str, Any]:
    label, strength = _pull(lexicon, word)
    shade = strength / strongest
    matches = word.ranked
    return {
        "colour": colour(label, lexicon.labels) if shade > 0.03 else MUTED,
        "shade": round(shade, 2),
        "sign": marked(label, lexicon.labels)[0] if shade > 0.3 else None,
        "entry": matches[0].entry,
        "tip": _tip(lexicon, matches),
    }


def lit_rows(
    lexicon: Lexicon, analysis: Analysis, words: list[WordScore], cuts: Sequence[int] = ()
) -> list[list[dict[str, Any]]]:
    """The text in rows, cut at `cuts`, and each row in parts. A lit part is the matched characters of one word."""
    text = analysis.text
    looks = list(zip(_lit_by(text, words).tolist(), _flipped_characters(text, words).tolist(), strict=True))
    strongest = max([1.5, *(_pull(lexicon, word)[1] for word in words)])
    rows = []
    for start, end in pairwise([0, *cuts, len(text)]):
        end = start + len(text[start:end].rstrip()) if cuts else end
        parts: list[dict[str, Any]] = []
        for (number, flipped), run in groupby(range(start, end), key=looks.__getitem__):
            places = list(run)
            parts.append({"text": text[places[0] : places[-1] + 1]})
            if number >= 0:
                parts[-1] |= _style(lexicon, words[number], strongest) | {"flipped": flipped}
                if places[-1] + 1 < end and looks[places[-1] + 1][0] == number:
                    parts[-1]["sign"] = None
        rows.append(parts)
    return rows


def lit_parts(lexicon: Lexicon, analysis: Analysis, words: list[WordScore]) -> list[dict[str, Any]]:
    """The whole text in consecutive parts, each character once."""
    return lit_rows(lexicon, analysis, words)[0]


def contributions(key: str, lexicon: Lexicon, analysis: Analysis, words: list[WordScore], most: int = 8) -> None:
    """A waterfall: each bar begins where the last one ended, and the final bar is their sum."""
    words = [word for word in words if word.matches]
    top = sorted(sorted(words, key=lambda word: -abs(word.contribution))[:most], key=lambda word: word.start)
    steps = [(analysis.text[word.start : word.end], word.contribution, word.ranked[0].entry) for word in top]
    named: list[tuple[str, float, str | None]] = list(steps)
    if len(words) > most:
        rest = analysis.margin - analysis.bias - sum(step[1] for step in steps)
        named.append((plain_n("{count:,} other word", "{count:,} other words", count=len(words) - most), rest, None))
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
            "cells": [f"{value:+z.2f}"],
        }
        for (name, value, entry), span in zip([*named, (plain("Sum"), analysis.margin, None)], spans, strict=True)
    ]
    rows[-1]["total"] = True
    pull = plain("{first} (+) or {second} (−)", first=analysis.sides[0], second=analysis.sides[1])
    draw("table", key, columns=[plain("Word"), pull], rows=rows)


def _pager(name: str, pages: int) -> int:
    """Its page is in the address. Setting its state would log a warning, so after Back a new one is drawn instead."""
    page, revision = address.get(name, 1, within=(1, pages)), st.session_state.get("pager-revision", 0)
    if st.session_state.get(f"{name}-{revision}", page) != page:
        revision = st.session_state["pager-revision"] = revision + 1
    key = f"{name}-{revision}"
    st.pagination(pages, default=page, key=key, on_change=lambda: address.put(name, st.session_state[key]))
    return page


def page_of(key: str, size: int, per_page: int) -> slice:
    """A pager, if one is needed. Give it a new key when the list changes, and it returns to the first page."""
    pages = -(-size // per_page)
    page = _pager(f"page-{zlib.crc32(repr((key, size)).encode()):x}", pages) if pages > 1 else 1
    return slice((page - 1) * per_page, page * per_page)


def text_list(key: str, rows: list[dict[str, Any]], texts: Sequence[str]) -> None:
    """Texts, each with a link that opens it in Analyze."""
    picked = draw("reviews", key, rows=rows, open=plain("Open in Analyze"))
    if picked.get("row") in range(len(texts)):
        drafts.open_in_analyze(texts[picked["row"]])


def _verdict_tag(analysis: Analysis, labels: Sequence[str]) -> str:
    if analysis.label is None:
        return "—"
    tag = f"{marked(analysis.label, labels)} {min(analysis.probabilities[analysis.label], 0.99):.0%}"
    return f"{tag} · {plain('mixed')}" if analysis.mixed else tag


def highlighted_reviews(
    key: str,
    scorer: Scorer,
    tokens: Tokens,
    rows: np.ndarray,
    which: str = "",
    *,
    tag: Callable[[int], str] | None = None,
) -> None:
    """A paged list of analysed texts, lit up. `which` tells this selection from the last.

    Each is tagged with its verdict, or with what `tag` says of its row.
    """
    if not len(rows):
        st.caption(_("There are no texts here."))
        return
    place, lexicon = st.container(), scorer.lexicon
    shown = rows[page_of(f"{key}-{which}", len(rows), PAGE)]
    listed = []
    for row in shown:
        analysis = toward_verdict(explain(scorer, tokens.text(row), tokens=tokens.take(np.array([row]))), lexicon)
        parts = lit_parts(lexicon, analysis, word_scores(analysis))
        listed.append({"tag": tag(row) if tag else _verdict_tag(analysis, lexicon.labels), "parts": parts})
    with place:
        text_list(key, listed, [tokens.text(row) for row in shown])
