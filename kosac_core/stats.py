"""The statistics that several parts share."""

from typing import Any

import numpy as np

_Z = 1.959963984540054


def correct_skew(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Counts per label as if every label's total were the same, plus one so that no label is ruled out."""
    return counts * np.divide(totals.mean(), totals, out=np.ones(len(totals)), where=totals > 0) + 1


def wilson(right: Any, total: Any) -> tuple[Any, Any]:
    """The 95% Wilson interval of a proportion."""
    total = np.maximum(total, 1e-12)
    middle, half = right + _Z**2 / 2, _Z * np.sqrt(right * (total - right) / total + _Z**2 / 4)
    return (middle - half) / (total + _Z**2), (middle + half) / (total + _Z**2)
