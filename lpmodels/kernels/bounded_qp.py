"""A strictly convex quadratic program with lower bounds, by a primal active-set method.

The Cholesky factor of the moving variables is updated as one joins or leaves, in O(size^2).
"""

import numpy as np

from lpmodels.kernels.conjunction_kernels import sort_both
from lpmodels.solvers.compiled import kernel, summing_kernel

_FEW, _SWEEPS = (
    50,
    25,
)  # with more variables, coordinate descent first finds most of those that move


@kernel
def bounded_step(H: np.ndarray, g: np.ndarray, lower: np.ndarray, tolerance: float) -> np.ndarray:
    """Minimise g.d + d'Hd/2 over d >= lower, from d = 0, where lower <= 0 and H has diagonal 1.

    A variable leaves its bound only for a slope below ``-tolerance``.
    """
    count = len(g)
    d, slope, step = np.zeros(count), g.copy(), np.zeros(count)
    for _ in range(_SWEEPS if count > _FEW else 0):
        for j in range(count):
            moved = max(d[j] - slope[j], lower[j])
            if moved != d[j]:
                _add(slope, moved - d[j], H[j])
                d[j] = moved
    order, room = np.arange(count), lower - d
    sort_both(order, room, True)
    L, moving, size = np.empty((count, count)), np.zeros(count, np.int64), 0
    for a in range(count):  # those likely to leave go last, where that is cheap
        if room[a] < 0:
            size = _join(H, L, moving, size, order[a])
    for _ in range(10 * count + 10):  # every pass descends, so the last one is usable too
        _descent(L, moving, size, slope, step)
        length, blocking = 1.0, -1
        for a in range(size):
            left = lower[moving[a]] - d[moving[a]]
            if length * step[a] < left:
                length, blocking = left / step[a], a
        for a in range(size):
            j = moving[a]
            d[j] = max(d[j] + length * step[a], lower[j])
            slope[j] *= 1 - length
        if blocking >= 0:
            d[moving[blocking]] = lower[moving[blocking]]
            size = _leave(L, moving, size, blocking)
            continue
        for j in range(count):
            slope[j] = g[j] + _dot(H[j], d, count) if d[j] == lower[j] else 0.0
        for a in range(size):
            slope[moving[a]] = 0.0
        steepest = 0
        for j in range(count):
            if slope[j] < slope[steepest]:
                steepest = j
        if not slope[steepest] < -tolerance:
            break
        size = _join(H, L, moving, size, steepest)
    return d


@summing_kernel
def _dot(x: np.ndarray, y: np.ndarray, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += x[k] * y[k]
    return total


@kernel
def _add(x: np.ndarray, factor: float, y: np.ndarray) -> None:
    for k in range(len(y)):
        x[k] += factor * y[k]


@kernel
def _join(H: np.ndarray, L: np.ndarray, moving: np.ndarray, size: int, j: int) -> int:
    new = L[size]
    for a in range(size):
        new[a] = (H[j, moving[a]] - _dot(L[a], new, a)) / L[a, a]
    pivot = H[j, j] - _dot(new, new, size)
    L[size, size], moving[size] = np.sqrt(max(pivot, 1e-14)), j
    return size + 1


@kernel
def _leave(L: np.ndarray, moving: np.ndarray, size: int, position: int) -> int:
    """Delete a row of the factor, and make it triangular again by Givens rotations."""
    for a in range(position, size - 1):
        moving[a] = moving[a + 1]
        for b in range(a + 2):
            L[a, b] = L[a + 1, b]
    for a in range(position, size - 1):
        norm = np.hypot(L[a, a], L[a, a + 1])
        cos, sin = L[a, a] / norm, L[a, a + 1] / norm
        for b in range(a, size - 1):
            left, right = L[b, a], L[b, a + 1]
            L[b, a], L[b, a + 1] = cos * left + sin * right, cos * right - sin * left
    return size - 1


@kernel
def _descent(
    L: np.ndarray, moving: np.ndarray, size: int, slope: np.ndarray, step: np.ndarray
) -> None:
    """Solve LL' step = -slope over the moving variables."""
    for a in range(size):
        step[a] = (-slope[moving[a]] - _dot(L[a], step, a)) / L[a, a]
    for a in range(size - 1, -1, -1):
        step[a] /= L[a, a]
        _add(step, -step[a], L[a, :a])
