"""Seed words: a few typed words, and the candidates that they suggest, to accept or reject."""

from typing import Any

import streamlit as st

from kosac_core.labels import NEG, POS
from kosac_core.tokens import written_form

from .. import notices, waiting
from ..language import _, md, n_
from ..palette import colour
from ..parts import draw, verdict_title
from ..services.unlabelled import Candidate, Suggestions, Unlabelled
from .building import builds_started, start_job

_AROUND = 18  # characters on each side of a word in an example
_EXAMPLES = {
    "ko": {"positive": "좋다, 빠르다, 친절하다, 만족", "negative": "나쁘다, 느리다, 불편하다, 실망"},
    "en": {"positive": "good, fast, friendly, recommend", "negative": "bad, slow, rude, broken"},
}


def _seed_box(texts: Unlabelled, side: str, label: str) -> None:
    key, saved = f"seeds-{side}-{texts.item.name}", texts.record.get(side, "")
    if st.session_state.get(f"{key}-saved") != saved or key not in st.session_state:
        st.session_state[key] = st.session_state[f"{key}-saved"] = saved

    def save() -> None:
        Unlabelled.open(texts.workspace, texts.item.name).save(side, st.session_state[key])
        st.session_state[f"{key}-saved"] = st.session_state[key]

    example = _EXAMPLES[texts.tokenizer.language][side]
    st.text_input(label, key=key, on_change=notices.callback(save), placeholder=example, max_chars=2000)


def _excerpt(line: Any, tint: str) -> dict[str, Any]:
    before, after = (text.replace("\n", " ") for text in (line.before, line.after))
    before = "…" + before[-_AROUND:] if len(before) > _AROUND else before
    after = after[:_AROUND] + "…" if len(after) > _AROUND else after
    return {"parts": [{"text": before}, {"text": line.match, "colour": tint, "shade": 0.3}, {"text": after}]}


def _candidate(texts: Unlabelled, candidate: Candidate, sign: int) -> None:
    def decide(entry: str, decision: int) -> None:
        texts.save("decisions", [*texts.decisions, [entry, decision]])

    word = md(written_form(candidate.entry))
    with st.container(gap=None):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            seen = n_("{count:,} text", "{count:,} texts", count=candidate.texts)
            st.markdown(f"**{word}** :gray[:small[{seen}]]", width="stretch")
            notices.action(_("Accept"), decide, candidate.entry, sign, key="seed", size="small")
            notices.action(_("Opposite"), decide, candidate.entry, -sign, key="seed", size="small", type="tertiary")
            notices.action(_("Reject"), decide, candidate.entry, 0, key="seed", size="small", type="tertiary")
        rows = [_excerpt(line, colour(POS if sign > 0 else NEG)) for line in candidate.examples.itertuples()]
        draw("reviews", f"candidate-{candidate.entry}", rows=rows)


def _decisions(texts: Unlabelled) -> None:
    def listed(wanted: int) -> str:
        return ", ".join(written_form(entry) for entry, sign in texts.decisions if sign == wanted)

    def undo(_last: Any) -> None:
        texts.save("decisions", texts.decisions[:-1])

    titles = {1: verdict_title(POS), -1: verdict_title(NEG), 0: _("Rejected")}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            " · ".join(f"**{title}** {md(listed(sign))}" for sign, title in titles.items() if listed(sign)),
            width="content",
        )
        notices.action(_("Undo"), undo, texts.decisions[-1], key="seed-undo", type="tertiary", icon=":material/undo:")


def _save_button(texts: Unlabelled, found: Suggestions, *, busy: bool) -> None:
    def save(*_drawn_for: Any) -> None:
        now = Unlabelled.open(texts.workspace, texts.item.name)  # with a seed that was typed just before the click
        start_job(now.item.name, now.seeds(), lambda job: now.save_seed_lexicon(job.progress))
        st.session_state["built-from"] = now.item.name, now.record

    with st.container(horizontal=True, vertical_alignment="center"):
        options: dict[str, Any] = {"type": "primary", "icon": ":material/construction:", "disabled": busy}
        notices.action(_("Save as a lexicon"), save, texts.item, builds_started(), key="save-seeds", **options)
        st.caption(
            n_(
                "It will have {count:,} word. Accepted words weigh as much as seeds; the others weigh less.",
                "It will have {count:,} words. Accepted words weigh as much as seeds; the others weigh less.",
                count=found.size,
            )
        )


def seed_words(texts: Unlabelled, *, busy: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _seed_box(texts, "positive", _("Positive seed words"))
    with right:
        _seed_box(texts, "negative", _("Negative seed words"))
    typed = all(texts.record.get(side, "").strip() for side in ("positive", "negative"))
    if not typed:
        st.caption(_("Type about ten words on each side, with commas between them, and press Enter."))
    # The texts are analysed while the seeds are typed, and stay in memory between decisions.
    inputs = texts.item.name, texts.item
    if not (waiting.computed("seed-texts", inputs, lambda job: texts.tokens(job.progress), heavy=False) and typed):
        return
    signature = *inputs, texts.seeds()
    found = waiting.computed("seeds", signature, lambda job: texts.suggest(job.progress), heavy=False)
    if found:
        if found.absent:
            st.caption(_("Not in these texts: {words}.", words=", ".join(map(written_form, found.absent))))
        _save_button(texts, found, busy=busy)
        for place, label, sign in zip(st.columns(2, gap="large"), (POS, NEG), (1, -1), strict=True):
            with place:
                st.subheader(_("{label}: candidates", label=verdict_title(label)), anchor=False)
                for candidate in found.candidates[sign]:
                    _candidate(texts, candidate, sign)
                if not found.candidates[sign]:
                    st.caption(_("No more candidates."))
    if texts.decisions:
        _decisions(texts)
