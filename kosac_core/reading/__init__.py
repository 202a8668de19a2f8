"""The one reader: a file becomes a Table, a Layout says what its columns mean, and together they make a Corpus."""

from ..corpus import LEFT_OUT_COLUMNS, Corpus, as_array, fingerprints, split_rows, text_hashes
from .corpora import clean_texts, make_corpus, read_corpus, stream_corpus
from .dates import date_orders, parse_dates
from .files import Source, Upload, read_bytes, read_table
from .layout import Layout, find_column, guess_columns, guess_layout, read_ratings
from .merge import read_tables
from .table import Table

__all__ = [
    "Corpus",
    "LEFT_OUT_COLUMNS",
    "Layout",
    "Source",
    "Table",
    "Upload",
    "as_array",
    "clean_texts",
    "date_orders",
    "find_column",
    "fingerprints",
    "guess_columns",
    "guess_layout",
    "make_corpus",
    "parse_dates",
    "read_bytes",
    "read_corpus",
    "read_ratings",
    "read_table",
    "read_tables",
    "split_rows",
    "stream_corpus",
    "text_hashes",
]
