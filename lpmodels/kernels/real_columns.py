"""Covers beside a few columns of real numbers, for Newton's method."""

import numpy as np

from lpmodels.kernels.covers import SignedCovers

_BLOCK = 2048  # rows of the covers that are made floats at a time


class WithRealColumns(SignedCovers):
    """The covers at ``positions`` are empty, and the rows of ``values`` stand in their place."""

    def __init__(
        self, covers: np.ndarray, signs: np.ndarray, positions: np.ndarray, values: np.ndarray
    ) -> None:
        super().__init__(covers, signs)
        self._positions, self._values = positions, values

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return super().__matmul__(weights) + (self._signs * weights)[self._positions] @ self._values

    def __rmatmul__(self, values: np.ndarray) -> np.ndarray:
        sums = super().__rmatmul__(values)
        sums[self._positions] = self._signs[self._positions] * (self._values @ values)
        return sums

    def _gram(self, curvatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With the curvatures that the covers were given, so that the whole is a Gram matrix."""
        H, used = super()._gram(curvatures)
        at, products = self._positions, np.zeros((len(self._values), len(H)))
        for first in range(0, len(used), _BLOCK):
            rows = slice(first, first + _BLOCK)
            block = self._covers[:, rows].astype(float)
            block[at] = self._values[:, rows]
            products += (block[at] * used[rows]) @ block.T
        H[at] = products * self._signs * self._signs[at, None]
        H[:, at] = H[at].T
        return H, used
