"""What label values mean, whether they come from a file, a list or the keyboard."""

from .mapping import Labelling, map_labels
from .values import NEG, NEU, POS, typed_label

__all__ = ["Labelling", "NEG", "NEU", "POS", "map_labels", "typed_label"]
