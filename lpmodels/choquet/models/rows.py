"""Rows of criteria: their range, and which of them are equal."""

from collections.abc import Sequence

import numpy as np


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first stands, in sorted order, and each row's place in that order."""
    rows = np.ascontiguousarray(X + 0.0, dtype=">f8")  # without -0.0, equal rows have equal bytes
    keys = rows.view(f"V{8 * X.shape[1]}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first, group


def check_unit_range(X: np.ndarray, names: Sequence[str], cure: str) -> None:
    """Require every cell to lie in [0, 1], give or take the rounding of whatever scaled it."""
    outside = ~((X >= -1e-9) & (X <= 1 + 1e-9))
    if outside.any():
        row, j = np.argwhere(outside)[0]
        found = "missing (NaN)" if np.isnan(X[row, j]) else f"{X[row, j]:.10g}"
        raise ValueError(
            f"Column {names[j]!r} is {found} at position {row}, but a criterion must lie in "
            f"[0, 1]. {cure}"
        )
