"""Pricing under rows on the number of columns in a box, whose duals no objective can state.

The block's space is split along the boxes' sides, until in each part that could hold a better
column the best point collects every dual that it can. Each part is the block itself under tighter
bounds, so any block that takes bounds can be priced so.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.tree.decisions import BoxCount


class Best(NamedTuple):
    """Good points within some bounds, the best first, and a bound on any point's gain."""

    points: list[np.ndarray]
    gain: float  # of the first
    bound: float
    ray: np.ndarray | None = None  # along which the gain has no bound


NOTHING = Best([], -math.inf, -math.inf)
PricedBox = tuple[float, BoxCount]


def best_in_boxes(
    solve: Callable[[np.ndarray, np.ndarray], Best],
    lower: np.ndarray,
    upper: np.ndarray,
    boxes: Sequence[PricedBox],
    clock: Clock,
) -> Best:
    """The point whose gain, plus the duals of the boxes that hold it, is greatest."""
    best, bound, points = -math.inf, -math.inf, list[np.ndarray]()
    parts: list[tuple[np.ndarray, np.ndarray, Best | None, float]] = [
        (lower, upper, None, math.inf)
    ]
    while parts:
        lower, upper, found, most = parts.pop()
        certain, open_boxes = _overlaps(boxes, lower, upper)
        hoped = certain + sum(dual for dual, _ in open_boxes if dual > 0)
        if most + hoped <= best:
            continue
        if clock.expired:
            bound = max(bound, most + hoped)
            continue
        found = found or solve(lower, upper)
        if found.ray is not None:
            return found
        missed = []
        if found.points:
            point = found.points[0]
            missed = [(dual, box) for dual, box in open_boxes if (dual > 0) != box.contains(point)]
            gain = found.gain + hoped - sum(abs(dual) for dual, _ in missed)
            if gain > best:
                best, points = gain, [point, *points]
        if not missed:
            bound = max(bound, found.bound + hoped)
            continue
        _, box = max(missed, key=lambda priced: abs(priced[0]))
        for low, high in _halves(box, lower, upper):
            holds = bool(((point >= low - 1e-9) & (point <= high + 1e-9)).all())
            parts.append((low, high, found if holds else None, found.bound))
    return Best(points, best, max(best, bound))


def _overlaps(
    boxes: Sequence[PricedBox], lower: np.ndarray, upper: np.ndarray
) -> tuple[float, list[PricedBox]]:
    """The duals of the boxes that hold this whole part, and the boxes that hold only some of it."""
    certain, open_boxes = 0.0, []
    for dual, box in boxes:
        low, high = lower[box.variables], upper[box.variables]
        if (low > box.upper).any() or (high < box.lower).any():
            continue
        if (low >= box.lower).all() and (high <= box.upper).all():
            certain += dual
        else:
            open_boxes.append((dual, box))
    return certain, open_boxes


def _halves(
    box: BoxCount, lower: np.ndarray, upper: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The part, cut along a side of the box that runs through it."""
    below = np.flatnonzero(lower[box.variables] < box.lower)
    if len(below):
        variable, last = box.variables[below[0]], box.lower[below[0]] - 1
    else:
        side = np.flatnonzero(upper[box.variables] > box.upper)[0]
        variable, last = box.variables[side], box.upper[side]
    first_upper, second_lower = upper.copy(), lower.copy()
    first_upper[variable], second_lower[variable] = last, last + 1
    return [(lower, first_upper), (second_lower, upper)]
