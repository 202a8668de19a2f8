"""What label values mean, whether they come from a file, a list or the keyboard."""

from .mapping import Labelling, map_labels
from .values import NEG, NEU, POS, is_label_word, typed_label

__all__ = ["Labelling", "NEG", "NEU", "POS", "is_label_word", "map_labels", "typed_label"]
