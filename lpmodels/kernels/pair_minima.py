"""Weighted sums of the minima of all pairs of columns, without building those columns."""

import numpy as np

from lpmodels.solvers.compiled import kernel


@kernel
def pair_minima(X: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The symmetric matrix of sum_r u_r min(X_ri, X_rj)."""
    rows, count = X.shape
    sums = np.zeros((count, count))
    for r in range(rows):
        x, weight = X[r], u[r]
        for i in range(count):
            cap, line = x[i], sums[i]
            for j in range(i + 1):
                line[j] += weight * (x[j] if x[j] < cap else cap)
    for i in range(count):
        for j in range(i):
            sums[j, i] = sums[i, j]
    return sums
