"""A master's matrix for Newton's method: signed covers, and perhaps some columns of numbers."""

from typing import Any

import numpy as np

from lpmodels.kernels.bits import as_booleans, as_words, gather, spread
from lpmodels.kernels.gram import CoverGram

_NEARLY_ALL = 0.995


class SignedCovers:
    """The matrix whose column j is ``signs[j]`` times cover j, of so many ``rows``.

    ``kept`` is the Gram matrix of an earlier one, whose columns this one begins with.
    """

    __array_ufunc__ = None  # so that ``vector @ self`` comes here

    def __init__(
        self, words: np.ndarray, rows: int, signs: np.ndarray, kept: CoverGram | None = None
    ) -> None:
        self._words, self._rows, self._signs, self._kept = words, rows, signs, kept or CoverGram()

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return spread(self._words, self._signs * weights, self._rows)

    def __rmatmul__(self, values: np.ndarray) -> np.ndarray:
        return self._signs * gather(self._words, values)

    def with_rows(self, more: np.ndarray) -> "SignedCovers":
        """``more`` says, for each cover, which of some further rows it holds."""
        covers = np.hstack([as_booleans(self._words, self._rows), more])
        return SignedCovers(as_words(covers), covers.shape[1], self._signs)

    def gram(
        self, curvatures: np.ndarray, absorbed: np.ndarray | None = None, afresh: bool = True
    ) -> np.ndarray:
        """A' diag(curvatures) A, as closely as ``CoverGram`` has it. Do not change it.

        With the rows U in ``absorbed``, nearly all of A'U'UA is taken off, so it stays definite.
        """
        if afresh:
            self._kept.forget()
        H, used = self._gram(curvatures)
        if absorbed is None:
            return H
        ratios = np.divide(used, curvatures, out=np.zeros(len(used)), where=curvatures > 0)
        products = np.array([row @ self for row in absorbed * np.sqrt(ratios)])
        return H - _NEARLY_ALL * products.T @ products

    def _gram(self, curvatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """That matrix, and the curvature with which each row counted."""
        return self._kept.of(self._words, self._signs, curvatures)


class WithRealColumns(SignedCovers):
    """The covers at ``positions`` are empty, and the rows of ``values`` stand in their place."""

    def __init__(self, *covers: Any, positions: np.ndarray, values: np.ndarray) -> None:
        super().__init__(*covers)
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
        H, at, weighted = H.copy(), self._positions, self._values * used
        products = np.array([gather(self._words, column) for column in weighted])
        products[:, at] = weighted @ self._values.T
        H[at] = products * self._signs * self._signs[at, None]
        H[:, at] = H[at].T
        return H, used
