"""How many independent observations the rows of a table hold."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.copies import without_copies


def unit_weight(weights: np.ndarray) -> float:
    """The weight of one observation: 1 if the weights are counts, and otherwise their mean."""
    return 1.0 if whole_counts(weights) else float(weights.mean())


def whole_counts(weights: np.ndarray) -> bool:
    """Whether the weights can be read as numbers of rows."""
    return bool((weights == np.round(weights)).all())


def row_counts(weights: np.ndarray) -> np.ndarray:
    """How many rows each one stands for: its weight if all are whole, and otherwise 1 or 0."""
    return weights if whole_counts(weights) else 1.0 * (weights > 0)


def observation_counts(frame: pd.DataFrame, y: Any, weights: np.ndarray) -> np.ndarray:
    """How many independent observations each row of a training table holds.

    That is ``row_counts``, unless equal rows are copies, which share one observation. So the counts
    of equal rows add up to a whole number, and are summed when such rows are merged.
    """
    counts, kept = row_counts(weights).astype(float), weights > 0
    if kept.all():
        return without_copies(frame, y, counts)
    counts[kept] = without_copies(frame[kept], np.asarray(y)[kept], counts[kept])
    return counts


def observations(frame: pd.DataFrame, y: Any, weights: np.ndarray) -> float:
    """How many independent observations a training table holds."""
    return float(observation_counts(frame, y, weights).sum().round())
