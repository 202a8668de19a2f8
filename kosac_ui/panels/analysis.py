"""The live part of Analyze, which alone runs again at each keystroke."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_
from kosac_core.scoring import CLEAR_POLARITY, Analysis, Clause, Match, Scorer, explain, prepare, tally
from kosac_core.tokens import Tokens, written_form

from .. import drafts, parts, state
from ..highlights import contributions, lit_rows, page_of, rule_words
from ..language import _, md, n_, plain, say, translate
from ..notices import explained
from ..palette import colour, marked, positive_first, signed
from ..services.highlights import WordScore, toward_verdict, word_scores
from ..services.lines import split_lines
from .features import six_features
from .lines import offer_other_language, verdict_per_line

EXAMPLES = {
    "ko": {
        N_("Mixed feelings"): "배송은 정말 빨랐는데 옷감이 너무 얇고 마감이 깔끔하지 않아요. 그래도 색상은 예뻐요 👍",
        N_("Film"): "초반은 좀 지루했지만 배우들 연기가 정말 훌륭했다. 마지막 장면은 여운이 오래 남는다",
        N_("Negation"): "세 시간짜리인데 하나도 안 지루하다",
        N_("No opinion"): "어제 주문했고 색상은 검정입니다",
        N_("Many reviews"): "국물이 진하고 직원분들도 친절해요\n배달이 한 시간 넘게 걸렸어요 최악\n"
        "맛은 좋은데 가격이 너무 비싸요\n주차장은 건물 뒤에 있습니다\n또 시킬게요 😍",
    },
    "en": {
        N_("Mixed feelings"): "The room was spotless and the staff were lovely, but the breakfast was disappointing.",
        N_("Complaint"): "A terrible, boring waste of an evening.",
        N_("Negation"): "This film is not good.",
        N_("Many reviews"): "Works great, no issues\nThe app crashes every time I log in\n"
        "Tasty food but rude staff\nArrived on Tuesday\nLove it 😍",
    },
}
_LIT_CHARS = 5000
_MOST_CLAUSES = 40
_EVEN = 0.2  # a clause with a smaller polarity score leans neither way
_LINES_OF_ONE_REVIEW = 4  # more lines than this are taken for a column of reviews, until the user says otherwise


@st.fragment
def live_analysis(scorer: Scorer) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        text = parts.editor(plain("Type or paste a review, or many: one to a line"))
        _examples(scorer.lexicon.language)
    with left, explained():
        lines = split_lines(text)
        if _by_line(sum(bool(line.strip()) for line in lines)):
            verdict_per_line(scorer, lines, right)
        else:
            _one_review(scorer, text, right)


def _examples(language: str) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption(_("Examples"), width="content")
        for number, (title, example) in enumerate(EXAMPLES[language].items()):
            st.button(translate(title), key=f"example-{number}", size="small", on_click=drafts.show, args=(example,))
    if drafts.kept():
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="kept"):
            st.caption(_("Back to your text"), width="content")
            for text in drafts.kept():
                st.button(
                    md(" ".join(text[:16].split()) + "…" * (len(text) > 16)),
                    key=f"kept-{hash(text)}",
                    icon=":material/undo:",
                    size="small",
                    on_click=drafts.restore,
                    args=(text,),
                )


def _by_line(count: int) -> bool:
    """Whether to give each line its own verdict. The user's choice holds until another text is put in the box."""
    name = f"by-line-{st.session_state.get('text-revision', 0)}"
    if count < 2:
        st.session_state.pop(name, None)
        return False
    chosen = st.session_state.get(name, count > _LINES_OF_ONE_REVIEW)
    label = _("A verdict for each of the {lines:,} lines", lines=count)
    return st.toggle(label, **state.mirror(name, chosen, "by-line"))


def _one_review(scorer: Scorer, text: str, beside: DeltaGenerator) -> None:
    lexicon = scorer.lexicon
    tokens = lexicon.tokenizer.tokenize(prepare([text]))
    analysis = toward_verdict(explain(scorer, text, tokens=tokens), lexicon)
    if analysis.notes:
        with beside, st.container(border=True):
            parts.verdict("verdict", None, plain("No verdict"), "", {})
            st.markdown(say(analysis.notes[0]))
            offer_other_language(lexicon.language)
        return
    words = word_scores(analysis)
    if text.strip():
        _lit_text(scorer, analysis, words)
    with beside, st.container(border=True):
        _verdict(lexicon, analysis)
        if analysis.matches:
            contributions("contributions", lexicon, analysis, words)
            if analysis.sides[0] == "NEU":
                st.caption(_("Neutral means that no opinion was found: these words are usual in facts and questions."))
            st.caption(_("The sum is the log-odds: 0 is even, ±2 is about 88% sure, ±5 is over 99%."))
    with st.container(key="more"):
        _more(scorer, analysis, tokens)


def _more(scorer: Scorer, analysis: Analysis, tokens: Tokens) -> None:
    """What is worked out only when it is unfolded."""
    lexicon, count = scorer.lexicon, len(analysis.matches)
    title = n_("{count:,} match and the word tally", "All {count:,} matches and the word tally", count=count)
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
    lexicon, shown = scorer.lexicon, [word for word in words if word.start < _LIT_CHARS]
    clauses = analysis.clauses if 1 < len(analysis.clauses) <= _MOST_CLAUSES and analysis.matches else []
    cuts = [clause.start for clause in clauses[1:]]
    rows: list[dict[str, Any]] = [{"parts": row} for row in lit_rows(lexicon, analysis, shown, cuts)]
    for row, clause in zip(rows, clauses, strict=False):
        row["verdict"] = _clause_verdict(lexicon, clause, analysis.sides[0])
    with st.container(border=True):
        share = plain("This clause's share of the sum")
        parts.draw("clauses", "lit", script="analysis", rows=rows, share=share, large=len(analysis.text) < 400)
        hints = [_("More colour means more weight. Point at a word for its entries; click for its evidence.")]
        if clauses:
            hints.insert(0, _("Each clause has its own verdict, and its share of the sum."))
        if any(part.get("flipped") for row in rows for part in row["parts"]):
            hints.append(_("A dashed line marks a word that a negation flipped."))
        if len(shown) < len(words):
            hints.append(_("Only the first {limit:,} characters are lit. All of the text is scored.", limit=_LIT_CHARS))
        st.caption(" ".join(hints))
        _rules(shown)


def _clause_verdict(lexicon: Lexicon, clause: Clause, toward: str) -> dict[str, str]:
    """A clause that leans too little to make a review mixed is not shown as praise or complaint."""
    label, title = clause.label, plain("No evidence")
    if label in ("POS", "NEG") and lexicon.poles and abs(clause.score) < CLEAR_POLARITY:
        leaning = plain("Leans positive") if label == "POS" else plain("Leans negative")
        label, title = None, leaning if abs(clause.score) >= _EVEN else plain("Evenly balanced")
    elif label:
        title = parts.verdict_title(label, lexicon.labels)
    share = f"{clause.contribution:+z.2f}" + ("" if toward == "POS" else f" {toward}")
    return {"title": title, "colour": colour(label, lexicon.labels), "share": share}


def _rules(words: list[WordScore]) -> None:
    """For each rule that acted, the word that it changed most."""
    strongest: dict[tuple[str, str], Match] = {}
    own = [word.ranked[0] for word in words if word.matches]
    for match in sorted(own, key=lambda match: abs(match.contribution)):
        if match.factor and not match.letters:
            strongest |= dict.fromkeys(match.rules, match)
    acted = sorted({match.start: match for match in strongest.values()}.items())[:6]
    if acted:
        st.markdown("\n".join(f"- **{md(written_form(match.entry))}** {md(rule_words(match))}" for _at, match in acted))


def _verdict(lexicon: Lexicon, analysis: Analysis) -> None:
    threshold = " · " + plain("threshold {threshold:+.2f}", threshold=lexicon.threshold) if lexicon.threshold else ""
    if analysis.mixed and analysis.label:
        verdict = parts.verdict_title(analysis.label)
        detail = plain("On balance {verdict}, with polarity score {score:+.3f}", verdict=verdict, score=analysis.score)
        parts.verdict("verdict", None, "◐ " + plain("Mixed"), detail + threshold, analysis.probabilities)
    else:
        detail = plain("Polarity score {score:+.3f}: P(POS) − P(NEG), from −1 to +1", score=analysis.score)
        parts.verdict_of("verdict", analysis, detail + threshold if lexicon.poles else "")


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
                signed(lexicon.weight[match.row]),
                f"{match.factor:.2f}",
                signed(match.contribution),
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
