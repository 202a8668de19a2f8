"""One text's score taken apart, match by match. It is the scorer's own arithmetic, not a second opinion."""

from dataclasses import dataclass

import numpy as np

from ..messages import Message
from ..text import guess_language, original_positions
from ..tokens.arrays import Tokens
from .effects import Effects
from .grammar import BOOSTED, NEGATED_BEFORE
from .matching import Matches
from .scorer import Scorer, prepare


@dataclass(frozen=True)
class Match:
    """An entry found at `text[start:end]`.

    `contributions` is what it adds to each label's logit, and `contribution` what it adds to the analysis's `margin`.
    `rules` lists (rule, word) for each of "flipped", "boosted", "lessened" and "silenced" that acted on it.
    """

    entry: str
    row: int
    start: int
    end: int
    letters: bool
    factor: float
    label: str
    contribution: float
    contributions: tuple[float, ...]
    rules: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Analysis:
    """`margin` is the log-odds of `sides[0]` over `sides[1]`: `bias` plus every match's `contribution`.

    The sides are POS and NEG where one of them wins, and otherwise the two likeliest labels.
    """

    text: str
    tokens: list[str]
    label: str | None
    probabilities: dict[str, float]
    score: float
    matches: list[Match]
    sides: tuple[str, str]
    bias: float
    margin: float
    notes: list[Message]


def language_notes(lexicon_language: str, text_language: str | None) -> list[Message]:
    if text_language in (None, lexicon_language):
        return []
    if lexicon_language == "ko":
        return [Message("This text looks English, but the lexicon is Korean. Choose an English lexicon.")]
    return [Message("This text looks Korean, but the lexicon is English. Choose a Korean lexicon.")]


def _rules_by_match(effects: Effects, matches: Matches, factors: np.ndarray) -> list[list[tuple[str, str]]]:
    tokens, text = effects.tokens, effects.tokens.text(0)
    acted: list[list[tuple[str, str]]] = [[] for _ in factors]
    for reach in effects.reaches(matches):
        rule = "flipped" if reach.kind <= NEGATED_BEFORE else "boosted" if reach.kind == BOOSTED else "lessened"
        words: dict[int, list[str]] = {}
        for word, start, stop in zip(reach.word, reach.start, reach.stop, strict=True):
            for position in range(start, stop):
                words.setdefault(position, []).append(text[tokens.starts[word] : tokens.ends[word]])
        for number, anchor in enumerate(reach.anchor(matches).tolist()):
            acted[number] += [(rule, word) for word in words.get(anchor, ())]
    for number, rules in enumerate(acted):
        if factors[number] > 0 and sum(rule == "flipped" for rule, _ in rules) % 2:  # the flip was withheld
            acted[number] = [item for item in rules if item[0] != "flipped"]
    if effects.scopes.size:
        for number in np.flatnonzero(effects.silenced(matches)).tolist():
            acted[number] = [("silenced", "")]
    return acted


def explain(scorer: Scorer, text: str, *, threshold: float | None = None, tokens: Tokens | None = None) -> Analysis:
    """Score one text and list its matches in reading order. Pass its `tokens` if they are already at hand."""
    lexicon = scorer.lexicon
    tokens = tokens or lexicon.tokenizer.tokenize(prepare([text]))
    weighed, effects = scorer.weigh(tokens)
    scores = scorer.total(weighed, 1)
    ranked = np.argsort(-scores.logits[0], kind="stable").tolist()
    first, second = lexicon.poles if lexicon.poles and ranked[0] in lexicon.poles else ranked[:2]
    place = original_positions(text)
    found = []
    for matches, factors in weighed:
        starts = matches.start if matches.letters else tokens.starts[matches.start]
        ends = matches.stop if matches.letters else tokens.ends[matches.stop - 1]
        for entry, row, start, end, factor, added, rules in zip(
            lexicon.entries.take(matches.entry).to_pylist(),
            matches.entry.tolist(),
            starts.tolist(),
            ends.tolist(),
            factors.tolist(),
            scorer.contributions(matches.entry, factors).tolist(),
            _rules_by_match(effects, matches, factors),
            strict=True,
        ):
            label, pull = lexicon.labels[added.index(max(added))], added[first] - added[second]
            span = place[start], place[min(end, len(place) - 1)]
            found.append(Match(entry, row, *span, matches.letters, factor, label, pull, tuple(added), tuple(rules)))
    return Analysis(
        text=text,
        tokens=tokens.of(0),
        label=scores.names(threshold)[0],
        probabilities=dict(zip(lexicon.labels, scores.probabilities[0].tolist(), strict=True)),
        score=float(scores.polarity[0]),
        matches=sorted(found, key=lambda match: (match.start, -match.end)),
        sides=(lexicon.labels[first], lexicon.labels[second]),
        bias=float(lexicon.bias[first] - lexicon.bias[second]) if found and lexicon.bias is not None else 0.0,
        margin=float(scores.logits[0, first] - scores.logits[0, second]),
        notes=language_notes(lexicon.language, guess_language([text])),
    )
