"""Build, inspect and apply sentiment lexicons. The public names load on first use, which keeps `--help` quick."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.1.0"

if TYPE_CHECKING:  # for editors and type checkers
    from .classifier import SentimentAnalyzer as SentimentAnalyzer
    from .corpus import Corpus as Corpus
    from .evaluation.comparing import compare_lexicons as compare_lexicons
    from .evaluation.figures import Evaluation as Evaluation
    from .evaluation.folds import cross_validate as cross_validate
    from .evaluation.holdout import held_out_evaluation as held_out_evaluation
    from .evaluation.measuring import evaluate as evaluate
    from .evaluation.tuning import sweep as sweep
    from .features import LexiconFeatures as LexiconFeatures
    from .importing.catalogue import FEATURES as FEATURES
    from .importing.catalogue import load_lexicon as load_lexicon
    from .learning.building import build_lexicon as build_lexicon
    from .learning.expanding import expand_lexicon as expand_lexicon
    from .lexicon.combining import add_lexicons as add_lexicons
    from .lexicon.combining import blend as blend
    from .lexicon.model import Lexicon as Lexicon
    from .messages import KosacError as KosacError
    from .reading import read_corpus as read_corpus
    from .scoring.explaining import Analysis as Analysis
    from .scoring.explaining import Clause as Clause
    from .scoring.explaining import Match as Match
    from .scoring.grammar import Rules as Rules
    from .topics.mentions import Topics as Topics
    from .topics.mentions import find_topics as find_topics
    from .topics.scored import score_file as score_file

_MODULES = {
    "Analysis": "scoring.explaining",
    "Clause": "scoring.explaining",
    "Corpus": "corpus",
    "Evaluation": "evaluation.figures",
    "FEATURES": "importing.catalogue",
    "KosacError": "messages",
    "Lexicon": "lexicon.model",
    "LexiconFeatures": "features",
    "Match": "scoring.explaining",
    "Rules": "scoring.grammar",
    "SentimentAnalyzer": "classifier",
    "Topics": "topics.mentions",
    "add_lexicons": "lexicon.combining",
    "blend": "lexicon.combining",
    "build_lexicon": "learning.building",
    "compare_lexicons": "evaluation.comparing",
    "cross_validate": "evaluation.folds",
    "evaluate": "evaluation.measuring",
    "expand_lexicon": "learning.expanding",
    "find_topics": "topics.mentions",
    "held_out_evaluation": "evaluation.holdout",
    "load_lexicon": "importing.catalogue",
    "read_corpus": "reading",
    "score_file": "topics.scored",
    "sweep": "evaluation.tuning",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # so that a misspelt name is an error there too

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
