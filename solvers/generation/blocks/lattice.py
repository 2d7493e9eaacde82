"""The whole-number points of a polyhedron, listed one coordinate at a time."""

import numpy as np

from lpmodels.solvers.clock import Clock

MOST_CELLS = 20_000_000  # numbers held at once: partial points times their coordinates and rows
_ROUNDING = 1e-12  # of a row's terms
_WHOLE = 1e-9  # by which a limit on a coordinate may miss a whole number
_PASSES = 3  # of tightening the box


def whole_points(
    G: np.ndarray, h: np.ndarray, lower: np.ndarray, upper: np.ndarray, clock: Clock
) -> np.ndarray | None:
    """Each whole x in the box with ``G @ x <= h``; None if there is not the time or the room."""
    G, h, lower, upper = G[h < np.inf], h[h < np.inf], lower.copy(), upper.copy()
    h, n = h + _ROUNDING * (np.abs(h) + np.abs(G).sum(axis=1)), len(lower)
    for _ in range(_PASSES):
        least = _least_terms(G, lower, upper)
        endless, finite = np.isinf(least), np.where(np.isinf(least), 0.0, least)
        room = np.where(
            endless.sum(axis=1)[:, None] > endless,
            np.inf,
            (h - finite.sum(axis=1))[:, None] + finite,
        )
        for j in range(n):
            [lower[j]], [upper[j]] = _range(G[:, j], room[None, :, j], lower[j], upper[j])
        if (lower > upper).any():
            return np.zeros((0, n))
    if not np.isfinite(upper - lower).all():
        return None
    least = _least_terms(G, lower, upper)
    # The slack of each row, if the coordinates still to come add the least that they can.
    points, slack = np.zeros((1, 0)), (h - least.sum(axis=1))[None]
    for j in range(n):
        slack = slack + least[:, j]
        low, high = _range(G[:, j], slack, lower[j], upper[j])
        counts = np.maximum(high - low + 1, 0)
        if counts.sum() * (n + len(h)) > MOST_CELLS or clock.expired:
            return None
        parent = np.repeat(np.arange(len(points)), counts.astype(int))
        x = low[parent] + np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]
        points, slack = np.c_[points[parent], x], slack[parent] - x[:, None] * G[:, j]
    return points[(slack >= -_WHOLE * np.abs(G).max(axis=1, initial=0.0)).all(axis=1)]


def _least_terms(G: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    return G * np.where(G > 0, lower, np.where(G < 0, upper, 0.0))


def _range(g: np.ndarray, room: np.ndarray, low: float, high: float) -> tuple[np.ndarray, ...]:
    """For each line of ``room``, the least and the greatest whole x with ``g * x <= room``."""
    return (
        np.ceil((room[:, g < 0] / g[g < 0]).max(axis=1, initial=low) - _WHOLE),
        np.floor((room[:, g > 0] / g[g > 0]).min(axis=1, initial=high) + _WHOLE),
    )
