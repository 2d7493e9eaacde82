"""The Gram matrix of signed covers, C diag(curvatures) C', kept from one Newton step to the next.

The observations are sorted by curvature, and each 64 count with their mean. That is still a Gram
matrix of these covers, and takes one population count a word. While the curvatures stay near those
that were sorted, only the rows of new covers are computed.
"""

import numpy as np

from lpmodels.kernels.bits import NO_ROW, as_booleans, population, reordered
from lpmodels.kernels.squares import scaled_square
from lpmodels.solvers.compiled import plain_kernel

_MANY_ROWS = 768  # with fewer, the exact product is as quick
_DRIFT = 0.25  # of the curvatures' sum: the total change at which they are sorted again
_UNITS = 2**31  # in the greatest curvature. Whole numbers are summed faster, and exactly
_FLAT = 1e-10  # of the greatest curvature: observations with less are left out
_WORDS_AT_ONCE = 1024  # of each cover, so that they stay in the cache


class CoverGram:
    """Between calls, covers may be dropped by ``keep``, and others may be added at the end."""

    _words: np.ndarray  # of the covers in the matrix, with the observations sorted
    _H: np.ndarray

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """The next matrix is built afresh."""
        self._sorted_for: np.ndarray | None = None
        self._known = np.zeros(0, int)  # for each of the first covers, its row in the matrix

    def keep(self, kept: np.ndarray) -> None:
        self._known = self._known[kept[: len(self._known)]]

    def of(
        self, words: np.ndarray, signs: np.ndarray, curvatures: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The matrix, which must not be changed, and the curvature with which each row counted."""
        if len(curvatures) < _MANY_ROWS:
            block = as_booleans(words, len(curvatures)) * np.sqrt(curvatures)
            block *= signs[:, None]
            return block @ block.T, curvatures
        before = self._sorted_for
        if before is None or np.abs(curvatures - before).sum() > _DRIFT * curvatures.sum():
            self._sort(curvatures)
        known = self._known
        if not len(known) == len(words) == len(self._H):
            new = reordered(words[len(known) :], self._order)
            self._words = np.vstack([self._words[known], new])
            H = scaled_square(self._H, known, size=len(words))
            H[len(known) :] = 0.0
            _add_rows(self._words, self._weights, len(known), H)
            H[len(known) :] *= self._unit * np.outer(signs[len(known) :], signs)
            for j in range(len(known), len(words)):
                H[:j, j] = H[j, :j]
            self._H, self._known = H, np.arange(len(words))
        return self._H, self._used

    def _sort(self, curvatures: np.ndarray) -> None:
        """Those that differ only in their last digits stay in their order, which is quickest."""
        share = (curvatures / (curvatures.max() or 1.0)).astype(np.float32)
        leading = (share.view(np.uint32) >> 16).astype(np.uint16)  # the exponent, and 7 bits
        order = np.argsort(~leading, kind="stable")[: int((share > _FLAT).sum()) or 1]

        # Each power of 2 begins a new word, so that no word mixes unlike curvatures.
        sizes = np.bincount(255 - (leading[order] >> 7))
        spare = -sizes % 64
        places = np.arange(len(order)) + np.repeat(spare.cumsum() - spare, sizes)
        word = places >> 6
        means = np.bincount(word, curvatures[order]) / np.bincount(word)
        self._unit = float(means.max()) / _UNITS or 1.0
        self._weights = np.ceil(means / self._unit).astype(np.uint32)
        self._used = np.zeros(len(curvatures))
        self._used[order] = (self._unit * self._weights)[word]
        self._order = np.full(64 * len(means), NO_ROW)
        self._order[places] = order
        self._sorted_for, self._known = curvatures, np.zeros(0, int)
        self._words, self._H = np.zeros((0, len(means)), np.uint64), np.zeros((0, 0))


@plain_kernel
def _add_rows(words: np.ndarray, weights: np.ndarray, first: int, H: np.ndarray) -> None:
    """Add to the rows of H from ``first`` on, up to the diagonal."""
    for start in range(0, len(weights), _WORDS_AT_ONCE):
        end = np.uint64(min(start + _WORDS_AT_ONCE, len(weights)))
        for k in range(len(words)):
            for j in range(max(k, first), len(words)):
                total = 0
                for w in range(np.uint64(start), end):
                    total += np.int64(weights[w]) * population(words[j, w] & words[k, w])
                H[j, k] += total
