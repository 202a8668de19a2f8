"""Lesson 6: does one more feature help?"""

import streamlit as st

from kosac_core.lexicon import Lexicon
from kosac_core.messages import N_, Progress
from kosac_core.tokens import Examples

from .. import address, parts, state
from ..charts.basic import side_bars
from ..frame import notes
from ..language import _, plain, translate
from ..palette import MUTED, SERIES
from ..services.lessons import ablation as lesson
from ..services.lessons.material import lexicon_notes, tokenize
from . import board

_NAMES = {
    "negation": N_("Has a negation"),
    "length": N_("Text length"),
    "word_length": N_("Mean word length"),
    "lexicon": N_("Lexicon score"),
}
_TEXTS, _WORDS = 6, 14


def show(code: str) -> None:
    st.markdown(
        _(
            "A linear classifier sees which words a text has. Give it **one more column**, and test both versions "
            "on the same texts. Some answers change either way, so ask whether the gain is more than chance."
        )
    )
    left, right = st.columns([5, 2], gap="large")
    corpus = board.corpus_choice(right, code)
    with right:
        chosen = tuple(
            name
            for name, title in _NAMES.items()
            if st.checkbox(translate(title), **address.bound(f"feature-{name}", name == "negation"))
        )
        less = (
            corpus.language == "en"
            and "negation" in chosen
            and st.toggle(_("Words in -less negate too"), **address.bound("less", False))
        )
    words = board.words_choice(right, corpus.language) if "lexicon" in chosen else board.bundled_words(corpus.language)
    seed = right.number_input(
        _("Shuffle the folds: seed"), 1, 999, width=310, **address.bound("fold-seed", 1, within=(1, 999))
    )

    def work(examples: Examples, progress: Progress) -> lesson.Comparison:
        table = lesson.feature_table(examples.tokens, words, chosen, less=less)
        return lesson.compare(examples, table, seed=seed, progress=progress)

    with left:
        if not chosen:
            st.info(_("Tick a feature to compare the classifier with and without it."))
        elif result := board.on_sample("ablation", corpus, (state.Same(words), chosen, less, seed), work):
            _outcome(result)
            notes(lexicon_notes(words, corpus) if "lexicon" in chosen else [])
    _matrix(words, chosen, less)
    board.question(
        _("Change the seed a few times. Does the difference keep its sign? Find a feature whose gain is not noise.")
    )


def _outcome(result: lesson.Comparison) -> None:
    more, total, p = result.gained - result.lost, len(result.before), result.p_value
    if more >= 0:
        title = plain("{count:,} more correct of {total:,}", count=more, total=total)
    else:
        title = plain("{count:,} fewer correct of {total:,}", count=-more, total=total)
    detail = plain(
        "Accuracy is {before:.2%} with words alone, and {after:.2%} with the features.",
        before=result.before.mean(),
        after=result.after.mean(),
    )
    parts.verdict("difference", None, title, detail, {})
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    if p < lesson.LEVEL:
        st.markdown(_("**This is unlikely to be noise** ({p}). Coin tosses seldom split so unevenly.", p=chance))
    else:
        st.markdown(_("**This could well be noise** ({p}). Coin tosses could split as unevenly.", p=chance))
    names = [plain("Wrong before, right now"), plain("Right before, wrong now")]
    drawn = side_bars(names, [result.gained, result.lost], SERIES[:2], plain("Texts"))
    drawn.update_traces(texttemplate="%{x:,}", textfont_size=18, textposition="outside")
    reach = 1.15 * max(result.gained, result.lost, 8)
    board.chart(drawn.update_layout(height=170, margin_t=0, xaxis_range=[0, reach]), "changed")
    st.caption(
        _(
            "LinearSVC in {folds}-fold cross-validation, with the vocabulary and scaling fitted inside each fold. "
            "McNemar's exact test looks only at the texts that went from wrong to right, or from right to wrong.",
            folds=lesson.FOLDS,
        )
    )


def _number(value: float) -> str:
    return board.signed(value).removeprefix("+")


def _matrix(words: Lexicon, chosen: tuple[str, ...], less: bool) -> None:
    code, names = words.language, [translate(_NAMES[name]) for name in chosen]
    st.subheader(_("What the classifier sees"), anchor=False)
    left, right = st.columns([2, 5], gap="large")
    kept = state.typed(f"matrix-{code}", "\n".join(lesson.SENTENCES[code]))
    typed = left.text_area(_("A few texts, one on each line"), max_chars=600, **kept)
    texts = [line for line in typed.splitlines() if line.strip()][:_TEXTS]
    tokens = tokenize(texts, code)
    if not len(tokens.ids):
        return
    table = lesson.feature_table(tokens, words, chosen, less=less)
    vocabulary, matrix = lesson.design_matrix(tokens, table)
    shown = [*range(min(len(vocabulary), _WORDS)), *range(len(vocabulary), matrix.shape[1])]
    with right:
        rows = [(text, *map(_number, values)) for text, values in zip(texts, table.to_numpy(), strict=True)]
        board.table("features", [plain("Text"), *names], rows, title=plain("The table of features"), colour=MUTED)
        rows = [(text, *map(_number, values[shown])) for text, values in zip(texts, matrix, strict=True)]
        columns = [plain("Text"), *vocabulary[:_WORDS], *names]
        board.table("matrix", columns, rows, title=plain("The matrix: words, then features"), colour=MUTED)
        if len(vocabulary) > _WORDS or len(typed.strip().splitlines()) > _TEXTS:
            st.caption(_("Only the first {texts} texts and {words} words are shown.", texts=_TEXTS, words=_WORDS))
    if code == "en":
        left.caption(_("A negation is not, no or never."))
    else:
        left.caption(_("A negation is a word such as 안, 못, 않다, 아니다 or 없다 that negates something."))
    if set(chosen) - {"negation"}:
        left.caption(_("Lengths and scores enter the matrix standardised, so that they do not drown the 0s and 1s."))
