"""What the lessons share on screen: inputs, corpus and lexicon choices, the running sum and the closing question."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import plotly.graph_objects as go
import streamlit as st

from kosac_core.importing import named_lexicon
from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon
from kosac_core.messages import Message, Progress
from kosac_core.reading import Corpus
from kosac_core.scoring import language_notes
from kosac_core.text import guess_language
from kosac_core.tokens import Examples

from .. import address, parts, pickers, state, waiting
from ..charts.basic import figure, safe
from ..frame import notes
from ..language import LANGUAGES, _, language, plain
from ..palette import MUTED, colour
from ..services.jobs import Job
from ..services.lessons.material import sample, sampling_notes, signed_words
from ..services.lessons.summing import RunningSum

T = TypeVar("T")
LEXICONS = {"en": ("english", "afinn", "vader"), "ko": ("reviews", "knu", "polarity")}
_SENTENCE_CHARS = 200


def projected() -> Any:
    """A container whose type can be read from the back of a room."""
    return st.container(key="lesson")


def example_language() -> str:
    """The user's choice, or else the link's, or else the interface's."""
    shown = address.bound("examples", language(), LANGUAGES)
    st.segmented_control(_("Examples in"), list(LANGUAGES), format_func=LANGUAGES.__getitem__, required=True, **shown)
    return address.get("examples", language(), LANGUAGES)


def sentence(key: str, example: str, code: str) -> str:
    typed = state.typed(f"{key}-{code}", example)
    text = st.text_input(_("Change the sentence"), max_chars=_SENTENCE_CHARS, live=True, **typed)
    if language_notes(code, guess_language([text])):
        st.warning(_("This sentence is not in the language of the examples, so its words cannot match."))
    return text


def question(words: str) -> None:
    st.info(words, icon=":material/help:", title=_("Try it"))


def _choice(label: str, name: str, options: Sequence[str], default: str) -> str:
    shown = address.bound(name, default, options)
    return st.selectbox(label, options, format_func=pickers.titles(options), width=310, **shown)


def corpus_choice(row: Any, code: str) -> Corpus:
    """The current corpus, with the sample in the examples' language standing in for the other sample."""
    current = state.current("corpora")
    default = f"sample-{code}" if current in ("sample-ko", "sample-en") else current
    with row:
        options = list(dict.fromkeys([*state.choices("corpora"), default]))  # a missing one is said to be missing
        name = _choice(_("Corpus"), f"lesson-corpus-{code}", options, default)
    return pickers.open_corpus(name)


def on_sample(key: str, corpus: Corpus, settings: tuple[Any, ...], work: Callable[[Examples, Progress], T]) -> T | None:
    """The result of `work` on the corpus, or on a sample of it, which is then announced. None while it runs."""

    def run(job: Job) -> tuple[T, list[Message]]:
        examples = sample(corpus, progress=job.progress)
        return work(examples, job.progress), sampling_notes(corpus, examples)

    done = waiting.computed(f"lesson-{key}", (state.Same(corpus), *settings), run, heavy=waiting.is_heavy(corpus))
    result, remarks = done or (None, [])
    notes(remarks)
    return result


@cache
def _signed_words(name: str) -> Lexicon:
    return signed_words(named_lexicon(name))


def bundled_words(code: str) -> Lexicon:
    return _signed_words(LEXICONS[code][0])


def words_choice(row: Any, code: str) -> Lexicon:
    with row:
        name = _choice(_("Lexicon"), f"lesson-lexicon-{code}", LEXICONS[code], LEXICONS[code][0])
    if not pickers.ensure_downloaded([name]):
        st.stop()
    return _signed_words(name)


def chart(drawn: go.Figure, key: str) -> None:
    axis = {"tickfont_size": 15, "title_font_size": 15}
    parts.chart(drawn.update_layout(legend_font_size=15).update_xaxes(**axis).update_yaxes(**axis), key)


def signed(value: float) -> str:
    return f"{round(value, 2):+g}".replace("-", "−") if round(value, 2) else "0"


def running_sum(key: str, result: RunningSum, *, height: int = 280) -> None:
    """The verdict, over a staircase with a step for each word."""
    detail = plain("The sum is {total}.", total=signed(result.total))
    if not result.matches:
        detail = plain("No word of the sentence is in the lexicon, so the sum is 0.")
    parts.verdict(f"{key}-verdict", result.label, parts.verdict_title(result.label), detail, {})
    steps = result.steps
    places, totals = list(range(len(steps))), [step.total for step in steps]
    moves = go.Bar(
        x=places,
        y=[step.score for step in steps],
        base=[step.total - step.score for step in steps],
        marker_color=[colour(POS if step.score > 0 else NEG) for step in steps],
        text=[signed(step.score) if step.score else "" for step in steps],
        textfont={"size": 18, "color": "white"},
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        width=0.55,
    )
    line = go.Scatter(
        x=[x for place in places for x in (place, min(place + 1, places[-1]), None)],
        y=[y for total in totals for y in (total, total, None)],
        mode="lines",
        line={"color": MUTED, "width": 3},
    )
    ticks = [f"{safe(step.word, 20)}<br><b>{signed(step.total)}</b>" for step in steps]
    drawn = figure(
        [moves, line],
        y=plain("Sum so far"),
        height=height,
        showlegend=False,
        hovermode=False,
        margin_t=0,
        xaxis={"tickvals": places, "ticktext": ticks, "range": [-0.5, len(steps) - 0.5]},
        yaxis={"range": [min([-1, *totals]) - 0.4, max([1, *totals]) + 0.4], "zerolinecolor": MUTED, "nticks": 6},
    )
    with st.container(key=f"wide-{key}"):
        chart(drawn, f"{key}-chart")
    with st.container(key=f"narrow-{key}"):  # a phone has no room for a word under each step
        rows = [(step.word, signed(step.score), signed(step.total)) for step in steps]
        table(f"{key}-steps", [plain("Word"), plain("Score"), plain("Sum so far")], rows)


def table(key: str, columns: Sequence[str], rows: Sequence[Sequence[str]], **options: Any) -> None:
    """Rows of text, each named by its first cell."""
    parts.draw("table", key, columns=columns, rows=[{"name": row[0], "cells": row[1:]} for row in rows], **options)
