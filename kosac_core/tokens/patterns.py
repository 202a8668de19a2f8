"""Grammar as data: named classes of tokens, and patterns written with those names.

A pattern reads like a regular expression whose symbols are names: `NOUN PARTICLE? (ADJECTIVE | VERB)`. Each token is
encoded as one byte for its class, so a pattern runs as a real regular expression, over a sentence or a whole corpus.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

_SYMBOL = re.compile(r"[A-Z_]+|[()|?*+]|\{[\d,]+\}")
_FIRST_CODE = 128  # from here on, no byte has a meaning in a regular expression


@dataclass(frozen=True)
class Pattern:
    """Tokens that match `word`, in a context. The context is written in reading order, and may be left empty.

    `example` is a row of tokens that shows the pattern at work. The tests run it.
    """

    name: str
    word: str
    example: str
    preceded_by: str = ""
    followed_by: str = ""
    not_preceded_by: str = ""
    not_followed_by: str = ""


class Grammar:
    """`classes` lists the tokens or tags of each class, and `phrases` gives names to parts of patterns.

    A token that is listed itself has that class, whatever its tag. What is not listed at all is OTHER.
    """

    def __init__(self, classes: Mapping[str, str], phrases: Mapping[str, str]) -> None:
        self.codes = {name: code for code, name in enumerate(["OTHER", *classes], _FIRST_CODE)}
        self._members = {member: self.codes[name] for name, members in classes.items() for member in members.split()}
        self._phrases = phrases
        self._compile = cache(self._compile_pattern)

    def classify(self, vocabulary: np.ndarray) -> np.ndarray:
        """The code of each token's class."""
        find, other = self._members.get, self.codes["OTHER"]
        return np.array([find(token) or find(token.rpartition("/")[2], other) for token in vocabulary], dtype=np.uint8)

    def find(self, pattern: Pattern, classes: bytes) -> Iterator[tuple[int, int, int]]:
        """For each match: where the context before the word starts, the word, and where the context after it stops."""
        ahead, behind = self._compile(pattern)
        backward, size = classes[::-1], len(classes)
        for word in ahead.finditer(classes):
            if before := behind.match(backward, size - word.start()):
                yield size - before.end(), word.start(), word.end(1)

    def _compile_pattern(self, pattern: Pattern) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
        """One expression for the word and what follows it, and one that reads backward from the word."""

        def context(wanted: str, unwanted: str, backward: bool) -> str:
            guard = f"(?!{self._regex(unwanted, backward)})" if unwanted else ""
            return guard + self._regex(wanted, backward)

        ahead = (
            f"{self._regex(pattern.word, False)}(?=({context(pattern.followed_by, pattern.not_followed_by, False)}))"
        )
        behind = context(pattern.preceded_by, pattern.not_preceded_by, True)
        return re.compile(ahead.encode("latin-1")), re.compile(behind.encode("latin-1"))

    def _regex(self, pattern: str, backward: bool) -> str:
        return self._group(iter(_SYMBOL.findall(pattern)), backward)

    def _group(self, symbols: Iterator[str], backward: bool) -> str:
        """Translate the symbols up to the closing bracket, or to their end."""
        choices: list[list[str]] = [[]]
        for symbol in symbols:
            if symbol == ")":
                break
            if symbol == "|":
                choices.append([])
            elif symbol == "(":
                choices[-1].append(self._group(symbols, backward))
            elif symbol[0] in "?*+{":
                choices[-1][-1] += symbol
            else:
                choices[-1].append(self._name(symbol, backward))
        return f"(?:{'|'.join(''.join(reversed(steps) if backward else steps) for steps in choices)})"

    def _name(self, name: str, backward: bool) -> str:
        if name in self.codes:
            return chr(self.codes[name])
        phrase = self._phrases[name]
        if phrase.startswith("not "):  # any one token but these
            return f"[^{''.join(chr(self.codes[each]) for each in phrase.split()[1:])}]"
        return self._regex(phrase, backward)
