"""Lexicons from outside: saved files, word lists, and the built-in and public ones by name."""

from .catalogue import CORPORA, FEATURES, LEXICONS, files_needed, load_lexicon, named_corpus, named_lexicon
from .downloads import accept, fetch, local_copy, public_files
from .lexicons import Imported, import_lexicon, preview_import, unmatchable
from .parquet import read_lexicon
from .word_lists import Choices

__all__ = [
    "CORPORA",
    "Choices",
    "FEATURES",
    "Imported",
    "LEXICONS",
    "accept",
    "fetch",
    "files_needed",
    "import_lexicon",
    "load_lexicon",
    "local_copy",
    "named_corpus",
    "named_lexicon",
    "preview_import",
    "public_files",
    "read_lexicon",
    "unmatchable",
]
