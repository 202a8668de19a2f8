"""From tokens and a lexicon to matches and scores, for one sentence or a million."""

from .explaining import Analysis, Clause, Match, explain, language_notes
from .grammar import KOREAN, NO_RULES, Rules
from .matching import find_matches, matched_tokens, occurrences, rows_to_search, word_matches
from .scopes import count_negations
from .scorer import CLEAR_POLARITY, Scorer, find_mixed, in_other_language, in_pieces, prepare, tally

__all__ = [
    "Analysis",
    "CLEAR_POLARITY",
    "Clause",
    "KOREAN",
    "Match",
    "NO_RULES",
    "Rules",
    "Scorer",
    "count_negations",
    "explain",
    "find_matches",
    "find_mixed",
    "in_other_language",
    "in_pieces",
    "language_notes",
    "matched_tokens",
    "occurrences",
    "prepare",
    "rows_to_search",
    "tally",
    "word_matches",
]
