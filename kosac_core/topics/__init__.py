"""A file of reviews, scored: its verdicts, and what its reviews praise and complain about."""

from .judging import SURE
from .mentions import TopicFinder, Topics, check_polar
from .scored import ScoredFile, check_readable, score_table, texts_to_score
from .sets import TopicSet, clean_topics, read_topics, topics_table
from .suggesting import SUGGESTED, suggest_topics
from .words import locate, spelling

__all__ = [
    "SUGGESTED",
    "SURE",
    "ScoredFile",
    "TopicFinder",
    "TopicSet",
    "Topics",
    "check_polar",
    "check_readable",
    "clean_topics",
    "locate",
    "read_topics",
    "score_table",
    "spelling",
    "suggest_topics",
    "texts_to_score",
    "topics_table",
]
