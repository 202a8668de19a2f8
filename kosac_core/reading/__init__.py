"""The one reader: a file becomes a Table, a Layout says what its columns mean, and together they make a Corpus."""

from .corpora import advice, clean_texts, make_corpus, read_corpus
from .files import read_table
from .layout import Layout, guess_layout
from .merge import read_tables
from .source import Source, Upload, read_bytes
from .stream import stream_corpus
from .table import Table

__all__ = [
    "Layout",
    "Source",
    "Table",
    "Upload",
    "advice",
    "clean_texts",
    "guess_layout",
    "make_corpus",
    "read_bytes",
    "read_corpus",
    "read_table",
    "read_tables",
    "stream_corpus",
]
