"""Importance on the data: how far each criterion moves the scores of the training rows.

A Shapley value weighs a criterion's whole scale from 0 to 1, however few rows use that scale.
"""

from collections.abc import Sequence

import numpy as np

from lpmodels.choquet.capacity.capacity import Capacity

Sample = tuple[np.ndarray, np.ndarray]  # scaled training rows, and their weights
_MOST_ROWS = 20_000


def sample_rows(rows: np.ndarray, weights: np.ndarray) -> Sample:
    """The rows and their weights, or of a long table a seeded draw by weight."""
    if len(rows) <= _MOST_ROWS:
        return rows, weights.copy()
    drawn = np.random.default_rng(0).choice(len(rows), _MOST_ROWS, p=weights / weights.sum())
    return rows[drawn], np.ones(_MOST_ROWS)


def data_importances(
    capacity: Capacity, rows: np.ndarray, weights: np.ndarray, means: Sequence[float]
) -> tuple[float, ...]:
    """The mean of |C(x) - C(x with criterion i at its mean)|, as a share of the sum over i."""
    changed = np.array(rows, order="F")
    integrals, moves = capacity._integral(changed), np.zeros(len(means))
    for i, mean in enumerate(means):
        changed[:, i] = mean
        moves[i] = weights @ np.abs(capacity._integral(changed) - integrals)
        changed[:, i] = rows[:, i]
    return tuple((moves / (moves.sum() or 1.0)).round(9).tolist())
