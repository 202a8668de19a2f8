"""The lexicon as users hold it. `base` has its data, so that the writers of files can stand between the two."""

from pathlib import Path

from ..messages import Message
from .base import BaseLexicon
from .exporting import save_lexicon


class Lexicon(BaseLexicon):
    base: "Lexicon | None"
    start: "Lexicon | None"

    def save(self, path: str | Path, *, format: str | None = None) -> list[Message]:
        """Write it in the format that the name's ending or `format` gives. Returns what that format leaves out."""
        return save_lexicon(self, Path(path), format=format)
