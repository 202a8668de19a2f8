"""A set of topics: names and their words, as typed or as a plain table."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping

import pandas as pd

from ..formats.sheets import unguard
from ..messages import KosacError
from ..reading import Source, read_bytes, read_table
from ..reading.files import guess_encoding
from ..text import printable
from .words import spelling

TopicSet = dict[str, list[str]]
MOST_TOPICS, MOST_WORDS, MOST_CHARS = 200, 200, 100
_TYPED_HEADER = re.compile(rb"(?i)(?:\xef\xbb\xbf)?topic, ?words\r?\n(?=[\s\S]{0,100000}\Z)")


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", printable(str(text))).split())
    if len(text) > MOST_CHARS:
        raise KosacError("A topic's name or word may have up to {limit} characters.", limit=MOST_CHARS)
    return text


def clean_topics(topics: Mapping[str, str | Iterable[str]]) -> TopicSet:
    """Words may be a list, or one string with commas. A topic with no words is found by its name."""
    if len(topics) > MOST_TOPICS:
        raise KosacError("A set may have up to {limit} topics.", limit=MOST_TOPICS)
    cleaned: TopicSet = {}
    for typed, words in topics.items():
        name, parts = _tidy(typed), re.split("[,，、;\n]", words if isinstance(words, str) else ",".join(words))
        if not name:
            raise KosacError("Give every topic a name.")
        listed = [*cleaned.get(name, []), *filter(spelling, map(_tidy, parts))] or [name]
        cleaned[name] = list(dict.fromkeys(listed))
        if len(cleaned[name]) > MOST_WORDS:
            raise KosacError("A topic may have up to {limit} words.", limit=MOST_WORDS)
    return cleaned


def topics_table(topics: TopicSet) -> pd.DataFrame:
    return pd.DataFrame({"topic": list(topics), "words": [", ".join(words) for words in topics.values()]}, dtype="str")


def _cells(source: Source) -> tuple[str, pd.DataFrame]:
    """Typed in a text editor, the words have commas but no quotes. Then all after the first comma is words."""
    upload = read_bytes(source)
    if _TYPED_HEADER.match(upload.data) and (encoding := guess_encoding(upload.data)):
        rows = list(csv.reader(upload.data.decode(encoding).splitlines(keepends=True), skipinitialspace=True))[1:]
        pairs = [(row[0], ",".join(row[1:])) for row in rows if row]
        return upload.name, pd.DataFrame(pairs, columns=["topic", "words"], dtype="str")
    return upload.name, read_table(upload, header=True).frame


def read_topics(source: Source) -> TopicSet:
    """A table with the columns `topic` and `words`. Rows with the same topic are joined."""
    name, frame = _cells(source)
    frame = frame.rename(columns=lambda name: name.strip().lower()).rename(columns={"주제": "topic", "단어": "words"})
    if list(frame).count("topic") != 1 or list(frame).count("words") != 1:
        raise KosacError("{name} needs the columns topic and words, with commas between words.", name=name)
    names, words = unguard(frame["topic"]).str.strip(), unguard(frame["words"])
    filled = (names != "") | (words.str.strip(", ") != "")
    return clean_topics(words[filled].groupby(names[filled], sort=False).agg(",".join).to_dict())
