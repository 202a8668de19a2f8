"""Run the grammar's rules over analysed texts."""

from dataclasses import dataclass

import numpy as np

from ..tokens.arrays import CLAUSE, Tokens
from .grammar import NO_RULES, RULES, Effect, Rules


@dataclass(frozen=True, eq=False)
class Scopes:
    """Scope k: the token at `word[k]` has `effect[k]` on the positions `start[k]:stop[k]`."""

    effect: np.ndarray
    word: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def __len__(self) -> int:
        return len(self.effect)

    def take(self, which: np.ndarray) -> "Scopes":
        return Scopes(self.effect[which], self.word[which], self.start[which], self.stop[which])

    @property
    def negates(self) -> np.ndarray:
        return self.effect <= Effect.NEGATES_FOLLOWING


def _pictures(vocabulary: np.ndarray) -> np.ndarray:
    return np.array([not token[0].isalnum() for token in vocabulary], dtype=bool)


def _classes(tokens: Tokens, language: str) -> np.ndarray:
    grammar = RULES[language][0]
    classes = tokens.per_token(grammar.classify)
    if language == "en":
        classes[tokens.per_token(_pictures)] = grammar.codes["EMOJI"]
    else:  # Kiwi reads 좋잖아 as 좋지 않아, but it agrees
        contracted = (classes[1:] == grammar.codes["LONG_NOT"]) & (tokens.starts[1:] < tokens.ends[:-1])
        classes[1:][contracted] = grammar.codes["OTHER"]
        misread_ending = (classes[:-1] == grammar.codes["BOUND_NOUN"]) & (tokens.edges[1:] == CLAUSE)  # -는 데
        classes[:-1][misread_ending] = grammar.codes["WHILE"]
    return classes


def find_scopes(tokens: Tokens, language: str, rules: Rules) -> Scopes:
    if rules == NO_RULES:
        return Scopes(*np.empty((4, 0), dtype=np.int64))
    grammar, patterns = RULES[language]
    firsts = np.flatnonzero(tokens.edges)
    edge_codes = np.array([grammar.codes[name] for name in ("CLAUSE_EDGE", "SENTENCE_EDGE", "LINE_EDGE")])
    classes = np.insert(_classes(tokens, language), firsts, edge_codes[tokens.edges[firsts] - 1]).tobytes()
    found: dict[tuple[int, int], tuple[int, ...]] = {}
    for effect in filter(rules.allow, patterns):
        for pattern in patterns[effect]:
            for start, word, stop in grammar.find(pattern, classes):
                if effect.acts_forward:
                    span = word + 1, stop
                else:  # a contrast's own ending goes with its clause
                    span = start, word if effect == Effect.NEGATES_PRECEDING else word + 1
                found.setdefault((effect, word), (effect, word, *span))
    columns = np.array(list(found.values()), dtype=np.int64).reshape(-1, 4).T
    columns[1:] -= np.searchsorted(firsts + np.arange(len(firsts)), columns[1:])  # the edges before each position
    return Scopes(*columns)


def count_negations(tokens: Tokens, language: str) -> np.ndarray:
    """How many negators in each text negate something."""
    words = np.unique(find_scopes(tokens, language, Rules(contrast=False, intensifiers=False)).word)
    return np.bincount(tokens.words.text[words], minlength=len(tokens))
