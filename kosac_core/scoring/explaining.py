"""One text's score taken apart, match by match. It is the scorer's own arithmetic, not a second opinion."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..messages import Message
from ..text import original_positions
from ..tokens.arrays import Tokens
from .effects import FACTORS, Effects
from .matching import Matches
from .scorer import Scorer, Weighed, find_mixed, in_other_language, prepare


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
class Clause:
    """`text[start:end]`, with the verdict and polarity score that it gets by itself.

    `contribution` is its share of the analysis's `margin`: the sum of its matches' contributions.
    """

    start: int
    end: int
    label: str | None
    score: float
    contribution: float


@dataclass(frozen=True)
class Analysis:
    """`margin` is the log-odds of `sides[0]` over `sides[1]`: `bias` plus every match's `contribution`.

    The sides are POS and NEG in a lexicon that has them, and otherwise the two likeliest labels.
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
    clauses: list[Clause]
    mixed: bool

    def _repr_html_(self) -> str:
        """For notebooks: the text, blue where it pulls toward `sides[0]` and orange toward `sides[1]`."""
        pulls = np.zeros(len(self.text))
        for match in self.matches:
            pulls[match.start : match.end] += match.contribution / max(match.end - match.start, 1)
        parts = []
        for word in re.finditer(r"\s+|\S+", self.text):
            pull = pulls[word.start() : word.end()].sum()
            colour = f"rgb({'0 114 178' if pull > 0 else '213 94 0'} / {min(abs(pull) / 4, 0.5):.2f})"
            parts.append(f'<span title="{pull:+.2f}" style="background: {colour}">{html.escape(word[0])}</span>')
        verdict = html.escape(self.label or "no verdict")
        return f'<p style="white-space: pre-wrap">{"".join(parts)}</p><p><b>{verdict}</b> {self.score:+.2f}</p>'


def language_notes(lexicon_language: str, text_language: str | None) -> list[Message]:
    if text_language in (None, lexicon_language):
        return []
    if lexicon_language == "ko":
        return [Message("This text looks English, but the lexicon is Korean. Choose an English lexicon.")]
    return [Message("This text looks Korean, but the lexicon is English. Choose a Korean lexicon.")]


def _rules_by_match(effects: Effects, matches: Matches, factors: np.ndarray) -> list[list[tuple[str, str]]]:
    tokens, text = effects.tokens, effects.tokens.text(0)
    acted: list[list[tuple[str, str]]] = [[] for _ in factors]
    for effect, scopes in effects.scopes_in(matches).items():
        rule = "flipped" if FACTORS[effect] < 0 else "boosted" if FACTORS[effect] > 1 else "lessened"
        words: dict[int, list[str]] = {}
        for word, start, stop in zip(scopes.word, scopes.start, scopes.stop, strict=True):
            for position in range(start, stop):
                words.setdefault(position, []).append(text[tokens.starts[word] : tokens.ends[word]])
        for number, position in enumerate((matches.start if effect.acts_forward else matches.stop - 1).tolist()):
            acted[number] += [(rule, word) for word in words.get(position, ())]
    for number, rules in enumerate(acted):
        if factors[number] > 0 and sum(rule == "flipped" for rule, _ in rules) % 2:  # the flip was withheld
            acted[number] = [item for item in rules if item[0] != "flipped"]
    for number in np.flatnonzero(effects.silenced(matches)).tolist():
        acted[number] = [("silenced", "")]
    return acted


def _shares_by_clause(scorer: Scorer, tokens: Tokens, weighed: Weighed, sides: Sequence[int]) -> list[float]:
    shares = np.zeros(len(tokens.clauses))
    for matches, factors in weighed:
        added = scorer.contributions(matches.entry, factors)
        np.add.at(shares, matches.clauses(tokens), added[:, sides[0]] - added[:, sides[1]])
    return shares.tolist()


def explain(scorer: Scorer, text: str, *, threshold: float | None = None, tokens: Tokens | None = None) -> Analysis:
    """Score one text and list its matches in reading order. Pass its `tokens` if they are already known."""
    lexicon = scorer.lexicon
    tokens = tokens or lexicon.tokenizer.tokenize(prepare([text]))
    weighed, effects = scorer.weigh(tokens)
    scores = scorer.total(weighed, 1)
    ranked = np.argsort(-scores.logits[0], kind="stable").tolist()
    first, second = lexicon.poles or ranked[:2]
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
    spans, by_clause = tokens.clauses, scores if len(tokens.clauses) == 1 else scorer.score_clauses(tokens)
    clauses = [
        Clause(place[start], place[min(end, len(place) - 1)], label, score, share)
        for start, end, label, score, share in zip(
            spans.start.tolist(),
            spans.end.tolist(),
            by_clause.names(threshold),
            by_clause.polarity.tolist(),
            _shares_by_clause(scorer, tokens, weighed, (first, second)),
            strict=True,
        )
    ]
    other_language = "en" if lexicon.language == "ko" else "ko"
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
        notes=language_notes(
            lexicon.language, other_language if in_other_language(tokens, lexicon.language)[0] else None
        ),
        clauses=clauses,
        mixed=bool(find_mixed(tokens, by_clause)[0]),
    )
