"""A strictly convex quadratic program with lower bounds, by a primal active-set method.

The Cholesky factor of the moving variables is updated as one joins or leaves, in O(size^2).
"""

import numpy as np

from solvers.native.compiled import kernel


@kernel
def bounded_step(H: np.ndarray, g: np.ndarray, lower: np.ndarray, tolerance: float) -> np.ndarray:
    """Minimise g.d + d'Hd/2 over d >= lower, from d = 0, where lower <= 0 and H has diagonal 1.

    A variable leaves its bound only for a slope below ``-tolerance``.
    """
    count = len(g)
    d, slope, step = np.zeros(count), g.copy(), np.zeros(count)
    L, moving, size = np.zeros((count, count)), np.zeros(count, np.int64), 0
    for j in range(count):
        if lower[j] < 0:
            size = _join(H, L, moving, size, j)
    for _ in range(10 * count + 10):  # every pass descends, so the last one is usable too
        _descent(L, moving, size, slope, step)
        length, blocking = 1.0, -1
        for a in range(size):
            room = lower[moving[a]] - d[moving[a]]
            if length * step[a] < room:
                length, blocking = room / step[a], a
        for a in range(size):
            j, change = moving[a], length * step[a]
            d[j] = max(d[j] + change, lower[j])
            for k in range(count):
                slope[k] += change * H[j, k]
        if blocking >= 0:
            d[moving[blocking]] = lower[moving[blocking]]
            size = _leave(L, moving, size, blocking)
            continue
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


@kernel
def _join(H: np.ndarray, L: np.ndarray, moving: np.ndarray, size: int, j: int) -> int:
    pivot = H[j, j]
    for a in range(size):
        entry = H[j, moving[a]]
        for b in range(a):
            entry -= L[a, b] * L[size, b]
        L[size, a] = entry / L[a, a]
        pivot -= L[size, a] * L[size, a]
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
        entry = -slope[moving[a]]
        for b in range(a):
            entry -= L[a, b] * step[b]
        step[a] = entry / L[a, a]
    for a in range(size - 1, -1, -1):
        entry = step[a] = step[a] / L[a, a]
        for b in range(a):
            step[b] -= L[a, b] * entry
