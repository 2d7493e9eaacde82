"""Products with a Boolean matrix, which has a row for each cover, without a copy in floats."""

import numba
import numpy as np
from scipy.linalg.lapack import dpotrf

from solvers.native.compiled import kernel, summing_kernel


@kernel
def spread(covers: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``weights @ covers``."""
    total = np.zeros(covers.shape[1])
    for j in range(len(covers)):
        if weights[j] != 0:
            weight, cover = weights[j], covers[j]
            for i in range(len(total)):
                total[i] += weight * numba.uint8(cover[i])
    return total


@summing_kernel
def gather(covers: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``covers @ values``."""
    totals = np.zeros(len(covers))
    for j in range(len(covers)):
        cover, total = covers[j], 0.0
        for i in range(len(values)):
            total += values[i] * numba.uint8(cover[i])
        totals[j] = total
    return totals


@kernel
def gather_groups(
    covers: np.ndarray, values: np.ndarray, group: np.ndarray, groups: int
) -> np.ndarray:
    """For each cover and group, the sum of the values that are in both."""
    totals = np.zeros((len(covers), groups))
    for j in range(len(covers)):
        cover, total = covers[j], totals[j]
        for i in range(len(values)):
            total[np.uint32(group[i])] += values[i] * numba.uint8(cover[i])
    return totals


class SignedCovers:
    """The matrix whose column j is ``signs[j] * covers[j]``, for Newton's method."""

    __array_ufunc__ = None  # so that ``vector @ self`` comes here

    def __init__(self, covers: np.ndarray, signs: np.ndarray) -> None:
        self._covers, self._signs = covers, signs
        self._sizes = np.array([np.count_nonzero(cover) for cover in covers])

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return spread(self._covers, self._signs * weights)

    def __rmatmul__(self, values: np.ndarray) -> np.ndarray:
        return self._signs * gather(self._covers, values)

    def gram(self, curvatures: np.ndarray) -> np.ndarray:
        """A' diag(curvatures) A in single precision, with a diagonal that outweighs the error.

        Rows that are all but flat, often the most, count on the diagonal alone.
        """
        flat = curvatures.min() if curvatures.min() < 0.01 * curvatures.mean() else 0.0
        rows, unit = np.flatnonzero(curvatures > flat), curvatures.max() or 1.0
        roots = np.sqrt(curvatures / unit + 1e-20).astype(np.float32)
        H = np.zeros((len(self._signs),) * 2)
        for first in range(0, len(rows), 2048):
            block = _scaled(self._covers, roots, rows[first : first + 2048])
            H += block @ block.T
        diagonal = H.diagonal() + flat / unit * self._sizes + 1e-30
        for ridge in (3e-6, 3e-5, 1e-3):
            np.fill_diagonal(H, diagonal * (1 + ridge))
            if dpotrf(H)[1] == 0:  # positive definite
                np.fill_diagonal(H, diagonal * (1 + 1.5 * ridge))
                break
        return H * (unit * self._signs) * self._signs[:, None]


@kernel
def _scaled(covers: np.ndarray, factors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    block = np.empty((len(covers), len(rows)), np.float32)
    for j in range(len(covers)):
        for at in range(len(rows)):
            i = np.uint64(rows[at])
            block[j, at] = factors[i] * np.float32(numba.uint8(covers[j, i]))
    return block
