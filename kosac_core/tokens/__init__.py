"""From texts to tokens: the only slow step, done once per corpus."""

from .arrays import CLAUSE, LINE, SENTENCE, Tokens, offsets_of
from .cache import Examples, cache_folder, is_tokenized, tokenize_all, tokenize_corpus
from .display import written_form, written_forms
from .similar import similar_words, similarities
from .spelling import CHAR_TAG, split_entry
from .tokenizer import Tokenizer, kiwi

__all__ = [
    "CHAR_TAG",
    "CLAUSE",
    "Examples",
    "LINE",
    "SENTENCE",
    "Tokenizer",
    "Tokens",
    "cache_folder",
    "is_tokenized",
    "kiwi",
    "offsets_of",
    "similar_words",
    "similarities",
    "split_entry",
    "tokenize_all",
    "tokenize_corpus",
    "written_form",
    "written_forms",
]
