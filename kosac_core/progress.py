"""How long work reports on itself. A callback may raise to stop the work."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage (a catalogue message), the steps done and the steps in all."""


def quiet(stage: str, done: int, total: int) -> None:
    """The default: report to nobody."""
