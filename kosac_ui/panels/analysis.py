"""The live part of Analyze, which alone runs again at each keystroke."""

import streamlit as st

from kosac_core.messages import N_
from kosac_core.scoring.explaining import Analysis, Match, explain
from kosac_core.scoring.scorer import Scorer, prepare, tally
from kosac_core.tokens.arrays import Tokens
from kosac_core.tokens.display import written_form

from .. import parts, state
from ..frame import explained
from ..highlights import contributions, lit_parts, page_of, rule_words
from ..language import _, md, plain, say, translate
from ..palette import marked, positive_first
from ..services.highlights import WordScore, word_scores
from .features import six_features

EXAMPLES = {
    "ko": {
        N_("Mixed feelings"): "초반은 좀 지루했지만 배우들 연기가 정말 훌륭했다. 마지막 장면은 여운이 오래 남는다 👍",
        N_("Complaint"): "시간 낭비 최악의 영화 너무 지루하다",
        N_("Negation"): "세 시간짜리인데 하나도 안 지루하다",
        N_("Shopping"): "배송은 빨랐는데 옷감이 너무 얇고 마감이 깔끔하지 않아요.\n결국 반품했습니다 ㅠㅠ",
        N_("Restaurant"): "국물이 진하고 직원분들도 친절해요. 재방문 의사 있습니다!",
    },
    "en": {
        N_("Mixed feelings"): "The opening is dull, but the acting is really wonderful and the ending is perfect.",
        N_("Complaint"): "A terrible, boring waste of an evening.",
        N_("Negation"): "This film is not good.",
    },
}
_LIT_CHARS = 5000


@st.fragment
def live_analysis(scorer: Scorer) -> None:
    lexicon = scorer.lexicon
    left, right = st.columns([3, 2], gap="large")
    with left:
        text = parts.editor(plain("Type or paste a review"))
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption(_("Examples"), width="content")
            for number, (title, example) in enumerate(EXAMPLES[lexicon.language].items()):
                st.button(
                    translate(title), key=f"example-{number}", size="small", on_click=state.set_text, args=(example,)
                )
    with left, explained():
        tokens = lexicon.tokenizer.tokenize(prepare([text]))
        analysis = explain(scorer, text, threshold=state.threshold(), tokens=tokens)
        words = word_scores(analysis)
        for note in analysis.notes:
            st.warning(say(note))
        if text.strip():
            _lit_text(scorer, analysis, words)
        with right, st.container(border=True):
            _verdict(scorer, analysis)
            if analysis.matches:
                contributions("contributions", lexicon, analysis, words)
                st.caption(_("The sum is the log-odds: 0 is even, ±2 is about 88% sure, ±5 is over 99%."))
        with st.container(key="more"):
            _more(scorer, analysis, tokens)


def _more(scorer: Scorer, analysis: Analysis, tokens: Tokens) -> None:
    """What is worked out only when it is unfolded."""
    lexicon, title = scorer.lexicon, _("All {count:,} matches and the word tally", count=len(analysis.matches))
    if (details := st.expander(title, key="details", on_change="rerun")).open:
        with details:
            counts = dict(zip(lexicon.labels, tally(lexicon, tokens)[0], strict=True))
            listed = " · ".join(
                f"{md(marked(name, lexicon.labels))} **{counts[name]}**" for name in positive_first(lexicon.labels)
            )
            st.markdown(_("Word tally, of the longest matches by their commonest label:") + f" {listed}")
            _all_matches(scorer, analysis)
    if lexicon.language == "ko":
        features = st.expander(_("KOSAC's six features"), key="features", on_change="rerun")
        if features.open:
            with features:
                six_features(analysis.text)


def _lit_text(scorer: Scorer, analysis: Analysis, words: list[WordScore]) -> None:
    shown = [word for word in words if word.start < _LIT_CHARS]
    with st.container(border=True):
        parts.draw(
            "reviews",
            "lit",
            rows=[{"parts": lit_parts(scorer.lexicon, analysis, shown)}],
            large=len(analysis.text) < 400,
        )
        st.caption(
            _(
                "Darker is stronger, and a dashed line is a flip. "
                "Point at a word for its entries; click for its evidence."
            )
        )
        if len(shown) < len(words):
            st.caption(_("Only the first {count:,} characters are lit. All of the text is scored.", count=_LIT_CHARS))
        strongest: dict[tuple[str, str], Match] = {}
        for match in sorted(analysis.matches, key=lambda match: abs(match.contribution)):
            if match.factor and not match.letters:
                strongest |= dict.fromkeys(match.rules, match)
        acted = sorted({match.start: match for match in strongest.values()}.items())[:6]
        lines = [f"- **{md(written_form(match.entry))}** {md(rule_words(match))}" for _start, match in acted]
        if lines:
            st.markdown("\n".join(lines))


def _verdict(scorer: Scorer, analysis: Analysis) -> None:
    detail = plain("Polarity score {score:+.3f}: P(POS) − P(NEG), from −1 to +1", score=analysis.score)
    if state.threshold():
        detail += " · " + plain("threshold {threshold:+.2f}", threshold=state.threshold())
    parts.verdict_of("verdict", analysis, detail if scorer.lexicon.poles else "")


def _all_matches(scorer: Scorer, analysis: Analysis) -> None:
    lexicon, place = scorer.lexicon, st.container()
    ranked = sorted(analysis.matches, key=lambda match: -abs(match.contribution))
    rows = [
        {
            "entry": match.entry,
            "name": written_form(match.entry),
            "aside": " · ".join(filter(None, [match.entry, rule_words(match)])),
            "cells": [
                f"{lexicon.freq[match.row]:,}",
                f"{lexicon.weight[match.row]:+.2f}",
                f"{match.factor:.2f}",
                f"{match.contribution:+.2f}",
            ],
        }
        for match in ranked[page_of("matches", len(ranked), 12)]
    ]
    with place:
        parts.draw(
            "table",
            "matches",
            columns=[plain("Entry"), plain("Seen"), plain("Weight"), plain("Times"), plain("Adds")],
            rows=rows,
        )
    if lexicon.damped:
        st.caption(
            _("In a fitted lexicon, matches count for less in a long text, and repeats of an entry share one weight.")
        )
