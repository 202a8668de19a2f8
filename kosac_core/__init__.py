"""Build, inspect and apply sentiment lexicons. The public names load on first use, which keeps `--help` quick."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Corpus": "corpus",
    "FEATURES": "catalogue",
    "KosacError": "messages",
    "Lexicon": "lexicon.model",
    "LexiconFeatures": "features",
    "Rules": "scoring.grammar",
    "SentimentAnalyzer": "classifier",
    "add_lexicons": "lexicon.combining",
    "blend": "lexicon.combining",
    "build_lexicon": "learning.building",
    "evaluate": "evaluation.measuring",
    "load_lexicon": "catalogue",
    "read_corpus": "reading",
    "sweep": "evaluation.tuning",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
