"""The one reader: a file becomes a Table, a Layout says what its columns mean, and together they make a Corpus."""

from .corpora import clean_texts, make_corpus, read_corpus, stream_corpus
from .dates import date_orders, parse_dates
from .files import Source, Upload, read_bytes, read_table
from .layout import Layout, guess_columns, guess_layout, read_ratings
from .merge import read_tables
from .table import Table

__all__ = [
    "Layout",
    "Source",
    "Table",
    "Upload",
    "clean_texts",
    "date_orders",
    "guess_columns",
    "guess_layout",
    "make_corpus",
    "parse_dates",
    "read_bytes",
    "read_corpus",
    "read_ratings",
    "read_table",
    "read_tables",
    "stream_corpus",
]
