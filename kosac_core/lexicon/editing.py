"""Edits: kept as a list beside the unedited lexicon, so that they can be undone and applied to a rebuild."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..analysis.analyser import Analyser
from ..analysis.spelling import LETTERS, fold, is_tagged, split_entry
from ..messages import KosacError
from ..text import normalise
from .keys import Keys
from .model import Edit, Lexicon

_INFLECTION = re.compile(r"/(?:E[A-Z]+|J[A-Z]+|VCP|XS[AV]|SF|SP|SE)$")
_EMOTICON = re.compile(r"(?!.*(?:[A-Za-z]{3}|[가-힣]))\S{1,12}")


def _emoticon(phrase: str, tokens: list[str], language: str) -> list[str]:
    """Pieces of an emoticon must not become entries. Kiwi cuts them unpredictably, so they are matched by letters."""
    if language == "ko":
        return [phrase + LETTERS]
    return tokens if tokens == [phrase] else []


def phrase_tokens(phrases: Sequence[str], analyser: Analyser) -> list[list[str]]:
    """The tokens that stand for each ordinary phrase. Final endings are dropped, so that its inflections match."""
    clean = [normalise(phrase).strip() for phrase in phrases]
    analysed = analyser.tokenize(clean)
    results = []
    for row, phrase in enumerate(clean):
        tokens = analysed.of(row)
        if analyser.language == "ko" and is_tagged(phrase):
            tokens = [fold(token) for token in split_entry(phrase, "ko")]
        elif _EMOTICON.fullmatch(phrase) and not phrase.isalnum() and len(tokens) + len(phrase) > 2:
            tokens = _emoticon(phrase.lower(), tokens, analyser.language)
        elif analyser.language == "ko" and not all(_INFLECTION.search(token) for token in tokens):
            while _INFLECTION.search(tokens[-1]):
                tokens.pop()
        results.append(tokens)
    return results


def entries_for(phrases: Iterable[str], analyser: Analyser, *, as_words: bool = False) -> tuple[str, ...]:
    """The entries for typed phrases, or with `as_words` the proper nouns that they become in the dictionary."""
    typed = [phrase for phrase in phrases if phrase.strip()]
    if not typed:
        raise KosacError("Type a word or phrase first.")
    if as_words:
        return tuple(dict.fromkeys(f"{' '.join(normalise(phrase).split())}/NNP" for phrase in typed))
    found = phrase_tokens(typed, analyser)
    for phrase, tokens in zip(typed, found, strict=True):
        if not 1 <= len(tokens) <= limits.NGRAM:
            raise KosacError(
                "{phrase} has {size} morphemes or words, and an entry holds 1 to {most}.",
                phrase=phrase[:80],
                size=len(tokens),
                most=limits.NGRAM,
            )
    return tuple(dict.fromkeys(" ".join(tokens) for tokens in found))


def holding(lexicon: Lexicon, entries: Iterable[str]) -> np.ndarray:
    """Whether each of the lexicon's entries contains any of these."""
    pattern = "|".join(re.sub(r"([^\w\s]|_)", lambda found: f"\\x{{{ord(found[0]):x}}}", entry) for entry in entries)
    return pc.match_substring_regex(lexicon.entries, f"(?:^| )(?:{pattern})(?: |$)").to_numpy(zero_copy_only=False)


def with_edits(lexicon: Lexicon, edits: Sequence[Edit]) -> Lexicon:
    """The unedited lexicon with exactly these edits. Labels that it lacks are passed over."""
    base = lexicon.base or lexicon
    if not edits:
        return base
    words = [entry.removesuffix("/NNP") for edit in edits if edit.action == "word" for entry in edit.entries]
    usable = [edit for edit in edits if edit.action != "word" and edit.label in (None, *base.labels)]
    latest = {entry: edit for edit in usable for entry in edit.entries}
    named = pa.array(list(latest), pa.string())
    rows = np.full(len(named), -1)
    found = pc.index_in(base.entries, value_set=named).fill_null(-1).to_numpy()
    rows[found[found >= 0]] = np.flatnonzero(found >= 0)
    new = named.filter(rows < 0)
    rows[rows < 0] = len(base) + np.arange(len(new))
    blank = np.zeros((len(new), len(base.labels)), dtype=base.counts.dtype)
    weights = np.concatenate([base.evidence, blank])
    keep, pinned = np.ones(len(weights), dtype=bool), np.zeros(len(weights), dtype=bool)
    if base.pinned is not None:
        pinned[: len(base)] = base.pinned
    if excluded := [entry for entry, edit in latest.items() if edit.action == "exclude"]:
        keep[: len(base)] = ~holding(base, excluded)
    for row, (entry, edit) in zip(rows, latest.items(), strict=True):
        keep[row], pinned[row] = edit.action != "remove", not entry.endswith(LETTERS)
        weights[row] = [edit.strength * (label == edit.label) for label in base.labels]
    grown = replace(
        base,
        entries=pa.concat_arrays([base.entries, new]),
        counts=np.concatenate([base.counts, blank]),
        weights=weights,
        pinned=pinned,
        analyser=replace(base.analyser, words=tuple(dict.fromkeys([*base.analyser.words, *words]))),
        known_keys=Keys.join([base.keys, Keys.of(new, base.language)]),
    )
    return replace(grown.take(np.flatnonzero(keep)), base=base, edits=tuple(edits))


def set_by_edits(lexicon: Lexicon) -> set[str]:
    """The entries whose label and weight come from an edit."""
    return {entry for edit in lexicon.edits if edit.action == "set" for entry in edit.entries}


def usual_strength(lexicon: Lexicon) -> float:
    """The weight of a clearly polar word in this lexicon: a sensible size for an entry that is set by hand."""
    base = lexicon.base or lexicon
    words = np.ptp(base.evidence[(base.keys.sizes == 1) & ~base.keys.letters], axis=1)
    return max(1.0, round(float(np.quantile(words, 0.99)), 1)) if len(words) else 2.0
