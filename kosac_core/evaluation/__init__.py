"""How well a lexicon, or a choice of settings, labels texts that it has not seen."""

from .comparing import (
    BUNDLED_LEXICONS,
    FIGURE_WORDS,
    Comparison,
    against_bundled,
    compare_evaluations,
    compare_lexicons,
)
from .figures import FIGURES, Evaluation, confusion_matrix, label_figures
from .folds import MOST_FOLDS, CrossValidation, cross_validate
from .holdout import after_edits, build_and_test, held_out_evaluation
from .measuring import check_language, evaluate, evaluate_examples, seen_rows, text_count
from .tuning import REFERENCE_VALUES, Values, show_setting, sweep, train_and_test, try_settings, usual_values

__all__ = [
    "BUNDLED_LEXICONS",
    "Comparison",
    "CrossValidation",
    "Evaluation",
    "FIGURES",
    "FIGURE_WORDS",
    "MOST_FOLDS",
    "REFERENCE_VALUES",
    "Values",
    "after_edits",
    "against_bundled",
    "build_and_test",
    "check_language",
    "compare_evaluations",
    "compare_lexicons",
    "confusion_matrix",
    "cross_validate",
    "evaluate",
    "evaluate_examples",
    "held_out_evaluation",
    "label_figures",
    "seen_rows",
    "show_setting",
    "sweep",
    "text_count",
    "train_and_test",
    "try_settings",
    "usual_values",
]
