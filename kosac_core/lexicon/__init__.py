"""The lexicon, and the operations that make one lexicon from others."""

from .base import Edit, softmax
from .combining import add_lexicons, blend, union_entries
from .editing import holding, set_by_edits, usual_strength, with_edits, with_threshold
from .exporting import SUFFIXES, as_read_back, export_bytes, format_of, losses
from .keys import Keys, word_keys
from .model import Lexicon
from .parquet import lexicon_bytes, with_changes_of
from .phrases import entries_for, entries_to_edit, entries_with, find_words, phrase_tokens
from .settings import CONTENT, GRAMMATICAL, TAG_NAMES, TAG_SETS, Settings, is_content_word, parse_numbers, tag_pattern

__all__ = [
    "CONTENT",
    "Edit",
    "GRAMMATICAL",
    "Keys",
    "Lexicon",
    "SUFFIXES",
    "Settings",
    "TAG_NAMES",
    "TAG_SETS",
    "add_lexicons",
    "as_read_back",
    "blend",
    "entries_for",
    "entries_to_edit",
    "entries_with",
    "export_bytes",
    "find_words",
    "format_of",
    "holding",
    "is_content_word",
    "lexicon_bytes",
    "losses",
    "parse_numbers",
    "phrase_tokens",
    "set_by_edits",
    "softmax",
    "tag_pattern",
    "union_entries",
    "usual_strength",
    "with_changes_of",
    "with_edits",
    "with_threshold",
    "word_keys",
]
