"""One colour and one mark per label, on every page and chart. The colours are safe for colour-blind readers."""

from collections.abc import Sequence

_FIXED = {"POS": ("#2b7bd6", "▲"), "NEG": ("#e0620d", "▼"), "NEU": ("#8a939c", "●"), "NEUT": ("#8a939c", "●")}
_OTHERS = [("#009e73", "■"), ("#cc79a7", "◆"), ("#c99700", "★"), ("#56b4e9", "✚"), ("#7e57c2", "✖"), ("#8c6d4f", "◗")]
MUTED, ACCENT = "#8a939c", "#14857e"
SERIES = [ACCENT, "#c99700", "#7e57c2", "#cc79a7"]


def _style(label: str | None, labels: Sequence[str]) -> tuple[str, str]:
    if label is None or (label not in labels and label not in _FIXED):
        return MUTED, "○"
    return _FIXED.get(label) or _OTHERS[[name for name in labels if name not in _FIXED].index(label) % len(_OTHERS)]


def colour(label: str | None, labels: Sequence[str] = ()) -> str:
    return _style(label, labels)[0]


def marked(label: str, labels: Sequence[str] = ()) -> str:
    """The label with its mark, so that colour is never the only cue."""
    return f"{_style(label, labels)[1]} {label}"


def positive_first(labels: Sequence[str]) -> list[str]:
    return sorted(labels, key=lambda label: (label != "POS", label != "NEG"))


def signed(number: float) -> str:
    """Never -0.00."""
    return f"{number:+.2f}" if round(number, 2) else "0.00"
