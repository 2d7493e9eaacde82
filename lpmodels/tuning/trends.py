"""Whether the data runs against a direction that the user gave."""

import numpy as np

from lpmodels.tuning.observations import unit_weight

CLEAR_TREND = 3.0  # standard errors; chance gives a trend this far one way once in 700 times


def trend(
    values: np.ndarray, outcomes: np.ndarray, weights: np.ndarray, unit: float | None = None
) -> float:
    """The covariance of the outcomes with the ranks of the values, in standard errors.

    Rows whose value is NaN take no part. ``unit`` is the weight of one observation, if known.
    """
    known = ~np.isnan(values) & (weights > 0)
    if not known.any():
        return 0.0
    weights = weights[known] / (unit or unit_weight(weights[known]))
    ranks = mid_ranks(values[known], weights) - 0.5
    outcomes = outcomes[known] - np.average(outcomes[known], weights=weights)
    products = ranks * outcomes
    return float(weights @ products / np.sqrt(weights @ products**2 or 1.0))


def mid_ranks(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share of the weight below each value, plus half the share at it."""
    position = np.unique(values, return_inverse=True)[1]
    shares = np.bincount(position, weights) / weights.sum()
    return (shares.cumsum() - shares / 2)[position]
