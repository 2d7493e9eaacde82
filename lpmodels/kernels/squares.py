"""Parts of a square matrix, each in one pass over the memory."""

import numpy as np

from lpmodels.solvers.compiled import plain_kernel


def scaled_square(
    H: np.ndarray, which: np.ndarray, factors: np.ndarray | None = None, size: int | None = None
) -> np.ndarray:
    """These rows and columns of H, each times its factor, in the corner of a matrix of that size.

    The rest of that matrix is not set.
    """
    square = np.empty((size or len(which),) * 2)
    _copy(H, which.astype(np.uint32), np.ones(len(which)) if factors is None else factors, square)
    return square


@plain_kernel
def _copy(H: np.ndarray, which: np.ndarray, factors: np.ndarray, square: np.ndarray) -> None:
    for j in range(len(which)):
        row, factor = which[j], factors[j]
        for k in range(len(which)):
            square[j, k] = H[row, which[k]] * (factor * factors[k])
