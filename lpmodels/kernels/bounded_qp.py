"""A strictly convex quadratic program with lower bounds, by a primal active-set method.

The Cholesky factor of the moving variables is updated as one joins or leaves, in O(size^2).
"""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf

from lpmodels.kernels.squares import scaled_square
from lpmodels.solvers.compiled import inner, plain_kernel, summing_kernel

_FEW = 50  # with more variables, coordinate descent first finds most of those that move
_SWEEPS = 12
_whole: Any = np.int64  # a bare constant would have numba compile each callee again, for that value


def bounded_step(H: np.ndarray, g: np.ndarray, lower: np.ndarray, tolerance: float) -> np.ndarray:
    """Minimise g.d + d'Hd/2 over d >= lower, from d = 0, where lower <= 0 and H has diagonal 1.

    A variable leaves its bound only for a slope below ``-tolerance``.
    """
    count, factored = len(g), 0
    d, slope = np.zeros(count), g.copy()
    if count > _FEW:
        _coordinate_descent(H, lower, d, slope)
    # Those likely to leave go last, where that is cheap.
    moving, size = np.argsort(lower - d), int(np.count_nonzero(d > lower))
    L = np.empty((count, count))
    if size > _FEW:
        square = scaled_square(H, moving[:size])
        upper, failed_at = dpotrf(square.T, clean=False, overwrite_a=True)
        L[:size, :size], factored = upper.T, 0 if failed_at else size
    _active_set(H, g, lower, tolerance, d, slope, np.zeros(count), L, moving, factored, size)
    return d


@plain_kernel
def _coordinate_descent(H: np.ndarray, lower: np.ndarray, d: np.ndarray, slope: np.ndarray) -> None:
    for _ in range(_SWEEPS):
        for j in range(len(d)):
            moved = max(d[j] - slope[j], lower[j])
            if moved != d[j]:
                _add(slope, moved - d[j], H[j], len(d))
                d[j] = moved


@plain_kernel
def _active_set(
    H: np.ndarray,
    g: np.ndarray,
    lower: np.ndarray,
    tolerance: float,
    d: np.ndarray,
    slope: np.ndarray,
    step: np.ndarray,
    L: np.ndarray,
    moving: np.ndarray,
    factored: int,
    size: int,
) -> None:
    """Move d to the minimum. The first ``size`` of ``moving`` are off their bounds, and L is the
    factor of the first ``factored``."""
    count = len(g)
    for a in range(factored, size):
        _join(H, L, moving, a, moving[a])
    for _ in range(10 * count + 10):  # every pass descends, so the last one is usable too
        _descent(L, moving, size, slope, step)
        length, blocking = 1.0, _whole(-1)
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
        steepest = _whole(0)
        for j in range(count):
            if slope[j] < slope[steepest]:
                steepest = j
        if not slope[steepest] < -tolerance:
            break
        size = _join(H, L, moving, size, steepest)


@inner(summing_kernel)
def _dot(x: np.ndarray, y: np.ndarray, count: int) -> float:
    total = 0.0
    for k in range(count):
        total += x[k] * y[k]
    return total


@inner(plain_kernel)
def _add(x: np.ndarray, factor: float, y: np.ndarray, count: int) -> None:
    for k in range(count):
        x[k] += factor * y[k]


@inner(plain_kernel)
def _join(H: np.ndarray, L: np.ndarray, moving: np.ndarray, size: int, j: int) -> int:
    new = L[size]
    for a in range(size):
        new[a] = (H[j, moving[a]] - _dot(L[a], new, a)) / L[a, a]
    pivot = H[j, j] - _dot(new, new, size)
    L[size, size], moving[size] = np.sqrt(max(pivot, 1e-14)), j
    return size + 1


@inner(plain_kernel)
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


@inner(plain_kernel)
def _descent(
    L: np.ndarray, moving: np.ndarray, size: int, slope: np.ndarray, step: np.ndarray
) -> None:
    """Solve LL' step = -slope over the moving variables."""
    for a in range(size):
        step[a] = (-slope[moving[a]] - _dot(L[a], step, a)) / L[a, a]
    for a in range(size - 1, -1, -1):
        step[a] /= L[a, a]
        _add(step, -step[a], L[a], a)
