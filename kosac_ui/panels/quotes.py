"""Which texts the entry panel and Curate quote. A page that shows texts says so here, each time that it runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kosac_core.evaluation import check_language
from kosac_core.lexicon import Lexicon
from kosac_core.reading import Corpus
from kosac_core.tokens import Tokens

from .. import address, pickers, state, waiting
from ..language import _
from ..palette import colour, marked
from ..services.evidence import Texts
from ..services.own_corpus import is_downloaded, own_corpus

Offer = Texts | str | None
_KEY = "quoted-texts"
_FILE = ""  # stands for the page's own texts among the names of corpora


def quote_texts(name: str, tokens: Tokens, labels: Sequence[str] = (), codes: np.ndarray | None = None) -> None:
    """Quote texts that are no saved corpus. Text i is tagged `labels[codes[i]]`, and untagged where its code is -1."""
    st.session_state[_KEY] = st.session_state.get("page"), Texts(name, tokens, tuple(labels), codes)


def quote_corpus(name: str) -> None:
    """Quote this corpus, in place of the lexicon's own."""
    st.session_state[_KEY] = st.session_state.get("page"), name


def take_offer() -> Offer:
    """What the page has offered in this run."""
    page, offered = st.session_state.pop(_KEY, (None, None))
    return offered if page == st.session_state.get("page") else None


def _usual_corpus(lexicon: Lexicon, names: list[str]) -> str:
    """The lexicon's own corpus, or else the current one, or else the sample in its language."""
    workspace, current = state.workspace(), state.current("corpora")
    signature = state.Same(lexicon.base or lexicon), names
    if own := state.remember("own-corpus", signature, lambda: own_corpus(workspace, lexicon)):
        return own
    if current in names and is_downloaded(current) and workspace.corpus(current).language == lexicon.language:
        return current
    return f"sample-{lexicon.language}"


def _pick(lexicon: Lexicon, label: str, offer: Offer, choice: str, place: str) -> str:
    names = state.choices("corpora")
    title, own_texts = pickers.titles(names), {_FILE: offer.name} if isinstance(offer, Texts) else {}
    usual = _FILE if own_texts else str(offer) if offer in names else _usual_corpus(lexicon, names)
    if st.session_state.get(f"usual-{choice}", usual) != usual:  # the choice was made for other texts
        address.reset(choice)
    st.session_state[f"usual-{choice}"] = usual
    names = [*own_texts, *names]
    shown = address.bound(choice, usual, names, place=place)
    return st.selectbox(label, names, format_func=lambda name: own_texts.get(name) or title(name), width=300, **shown)


def _open(lexicon: Lexicon, name: str) -> Corpus | None:
    if not is_downloaded(name):
        st.caption(_("Download this corpus on the Build page first."))
        return None
    corpus = state.workspace().corpus(name)
    check_language(lexicon, corpus.language)
    return corpus


def pick_corpus(lexicon: Lexicon, label: str, offer: Offer, place: str) -> Corpus | None:
    """A select box of labelled corpora, which starts on the one that suits the page and the lexicon."""
    offer = offer if isinstance(offer, str) else None
    return _open(lexicon, _pick(lexicon, label, offer, "quote", place))


def texts_of(lexicon: Lexicon, corpus: Corpus | None) -> Texts | None:
    """None while it is being analysed."""
    examples = None if corpus is None else waiting.analysed(corpus, lexicon.tokenizer)
    return None if corpus is None or examples is None else Texts.of(corpus.name, examples)


def pick_texts(lexicon: Lexicon, offer: Offer, controls: Any) -> Texts | None:
    """The same select box, in `controls`. It starts on the page's own texts if it has any."""
    with controls:
        name = _pick(lexicon, _("Corpus"), offer, "quote-file" if isinstance(offer, Texts) else "quote", "-entry")
    return offer if isinstance(offer, Texts) and name == _FILE else texts_of(lexicon, _open(lexicon, name))


def quotations(lines: pd.DataFrame, labels: Sequence[str], reach: int) -> list[dict[str, Any]]:
    """Lines `in_context` as rows to draw, with about `reach` characters of whole words on each side."""
    return [
        {
            "tag": marked(label, labels) if label else None,
            "parts": [
                {"text": before if len(before) < reach + 10 else "…" + before[-reach:].split(" ", 1)[-1]},
                {"text": match, "colour": colour(label or None, labels), "shade": 0.6},
                {"text": after if len(after) < reach + 10 else after[:reach].rsplit(" ", 1)[0] + "…"},
            ],
        }
        for before, match, after, label in lines.itertuples(index=False)
    ]
