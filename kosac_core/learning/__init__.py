"""From labelled tokens to a lexicon."""

from .building import build_lexicon, check_entries, check_labels, learn, record_start, tokenizer_for
from .counting import bounded_database, count
from .expanding import Expansion, check_seeds, expand, expand_lexicon, seed_entries
from .fitting import count_uses, design_matrix, log_ratios

__all__ = [
    "Expansion",
    "bounded_database",
    "build_lexicon",
    "check_entries",
    "check_labels",
    "check_seeds",
    "count",
    "count_uses",
    "design_matrix",
    "expand",
    "expand_lexicon",
    "learn",
    "log_ratios",
    "record_start",
    "seed_entries",
    "tokenizer_for",
]
