"""Every pattern of the grammar does what its example shows."""

import pytest
from handmade import tokens_of

from kosac_core.scoring import grammar as rules
from kosac_core.tokens import clauses
from kosac_core.tokens.patterns import Grammar, Pattern


def cases(table):
    return [
        pytest.param(grammar, kind, pattern, id=pattern.name)
        for grammar, patterns in table.values()
        for kind, listed in patterns.items()
        for pattern in listed
    ]


def run(grammar, pattern, end):
    """The example's tokens, where its marks stand among them, and the pattern's matches."""
    words, marks = [], []
    for word in pattern.example.split():
        if word in "[]|":
            marks.append(len(words))
        else:
            words.append(word)
    classes = tokens_of([words]).per_token(grammar.classify).tobytes() + bytes([grammar.codes[end]])
    return marks, list(grammar.find(pattern, classes))


@pytest.mark.parametrize(("grammar", "effect", "pattern"), cases(rules.RULES))
def test_a_rule_reaches_the_bracketed_tokens(grammar, effect, pattern):
    marks, found = run(grammar, pattern, "LINE_EDGE")
    assert [[word + 1, stop] if effect.acts_forward else [start, word] for start, word, stop in found] == [marks]


@pytest.mark.parametrize(("grammar", "edge", "pattern"), cases(clauses.PATTERNS))
def test_an_edge_is_found_at_each_bar(grammar, edge, pattern):
    marks, found = run(grammar, pattern, "TEXT_END")
    assert [stop for _, _, stop in found] == marks != []


def test_context_before_a_word_is_written_in_reading_order():
    grammar = Grammar({"A": "a", "B": "b", "C": "c"}, {"PAIR": "A B", "NO_C": "not C"})
    classes = tokens_of(["a b a b c a b a c"]).per_token(grammar.classify).tobytes()
    pattern = Pattern("pairs", "C", "", preceded_by="PAIR{1,3}", followed_by="NO_C*")
    assert list(grammar.find(pattern, classes)) == [(0, 4, 8)]
