"""The spread of a target, measured so that a few wild values do not decide it."""

import numpy as np

_WILD = 10  # upper quartiles of the distance from the median; 11.5 sigma of a normal target


def weighted_quantile(y: np.ndarray, weights: np.ndarray, level: float) -> float:
    order = np.argsort(y)
    below = np.cumsum(weights[order])
    return float(y[order[np.searchsorted(below, level * below[-1])]])


def mean_deviation(y: np.ndarray, weights: np.ndarray) -> float:
    """The mean distance from the median, or 1 for a constant."""
    return float(np.average(np.abs(y - weighted_quantile(y, weights, 0.5)), weights=weights)) or 1.0


def wild_distance(y: np.ndarray, weights: np.ndarray) -> float:
    """The distance from the median past which a target counts as an outlier."""
    median = weighted_quantile(y, weights, 0.5)
    weights = weights * ~np.isclose(y, median, 1e-14, 0)  # most rows may lie at the median itself
    return _WILD * weighted_quantile(np.abs(y - median), weights, 0.75) if weights.any() else np.inf


def winsorised(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The target with its outliers moved in to ``wild_distance``."""
    median, distance = weighted_quantile(y, weights, 0.5), wild_distance(y, weights)
    return np.clip(y, median - distance, median + distance)
