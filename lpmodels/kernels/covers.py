"""Products with a Boolean matrix, which has a row for each cover, without a copy in floats."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from lpmodels.solvers.compiled import kernel, summing_kernel

_MANY_ROWS = 768
_NEARLY_ALL = 0.995
_ROWS_AT_ONCE, _WORDS_AT_ONCE = 4096, 256  # of each cover, so that they stay in the cache
_LOWEST_BITS, _GATHER = np.uint64(0x0101010101010101), np.uint64(0x0102040810204080)


@kernel
def spread(covers: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """``weights @ covers``."""
    total = np.zeros(covers.shape[1])
    for start in range(0, len(total), _ROWS_AT_ONCE):
        part = total[start : start + _ROWS_AT_ONCE]
        for j in range(len(covers)):
            if weights[j] != 0:
                weight, cover = weights[j], covers[j, start : start + _ROWS_AT_ONCE]
                for i in range(len(part)):
                    part[i] += weight if cover[i] else 0.0
    return total


@summing_kernel
def gather(covers: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``covers @ values``."""
    totals = np.zeros(len(covers))
    for start in range(0, len(values), _ROWS_AT_ONCE):
        part = values[start : start + _ROWS_AT_ONCE]
        for j in range(len(covers)):
            cover, total = covers[j, start : start + _ROWS_AT_ONCE], 0.0
            for i in range(len(part)):
                value = part[i]
                total += value if cover[i] else 0.0
            totals[j] += total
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

    def __matmul__(self, weights: np.ndarray) -> np.ndarray:
        return spread(self._covers, self._signs * weights)

    def __rmatmul__(self, values: np.ndarray) -> np.ndarray:
        return self._signs * gather(self._covers, values)

    def gram(self, curvatures: np.ndarray, absorbed: np.ndarray | None = None) -> np.ndarray:
        """A' diag(curvatures) A. With many rows, each 64 of like curvature count with their mean.

        That is still a Gram matrix of these columns, and takes one population count a word. With
        the rows U in ``absorbed``, nearly all of A'U'UA is taken off, which leaves it definite.
        """
        H, used = self._gram(curvatures)
        if absorbed is None:
            return H
        ratios = np.divide(used, curvatures, out=np.zeros(len(used)), where=curvatures > 0)
        products = np.array([row @ self for row in absorbed * np.sqrt(ratios)])
        return H - _NEARLY_ALL * products.T @ products

    def _gram(self, curvatures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """That matrix, and the curvature with which each row counted."""
        if len(curvatures) < _MANY_ROWS:
            block = self._covers * np.sqrt(curvatures)
            return block @ block.T * self._signs * self._signs[:, None], curvatures
        order = np.argsort(curvatures.astype(np.float32)).astype(np.uint32)
        starts = np.arange(0, len(order), 64)
        means = np.add.reduceat(curvatures[order], starts) / np.diff(starts, append=len(order))
        used = np.empty(len(order))
        used[order] = means.repeat(64)[: len(order)]
        return _word_gram(_words(self._covers, order), means, self._signs), used


@kernel
def _words(covers: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The covers as bits, with the rows in this order. Eight covers share each random read."""
    count, size = len(covers), (len(order) + 63) // 64
    words = np.zeros((count, size), np.uint64)
    eight, moved = np.empty(len(order), np.uint8), np.zeros(64 * size, np.uint8)
    for first in range(0, count, 8):
        eight[:] = 0
        for j in range(first, min(first + 8, count)):
            cover, bit = covers[j], np.uint8(1 << (j - first))
            for i in range(len(eight)):
                eight[i] |= np.uint8(cover[i]) * bit
        for i in range(len(order)):
            moved[i] = eight[order[i]]
        octets = moved.view(np.uint64)
        for j in range(first, min(first + 8, count)):
            own, shift = words[j].view(np.uint8), np.uint64(j - first)
            for at in range(len(octets)):  # the product gathers the lowest bit of each byte
                own[at] = (((octets[at] >> shift) & _LOWEST_BITS) * _GATHER) >> np.uint64(56)
    return words


def _count_bits(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


_population: Any = intrinsic(_count_bits)


@summing_kernel
def _word_gram(words: np.ndarray, weights: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Four rows of the matrix at a time, which share their reads."""
    count = len(words)
    H = np.zeros((count + 3, count))
    for start in range(0, len(weights), _WORDS_AT_ONCE):
        end = start + _WORDS_AT_ONCE
        part = weights[start:end]
        for j in range(0, count, 4):
            a, b = words[j, start:end], words[min(j + 1, count - 1), start:end]
            c, d = words[min(j + 2, count - 1), start:end], words[min(j + 3, count - 1), start:end]
            for k in range(min(j + 4, count)):
                other, with_a, with_b, with_c, with_d = words[k, start:end], 0.0, 0.0, 0.0, 0.0
                for w in range(len(part)):
                    word, weight = other[w], part[w]
                    with_a += weight * _population(a[w] & word)
                    with_b += weight * _population(b[w] & word)
                    with_c += weight * _population(c[w] & word)
                    with_d += weight * _population(d[w] & word)
                H[j, k] += with_a
                H[j + 1, k] += with_b
                H[j + 2, k] += with_c
                H[j + 3, k] += with_d
    for j in range(len(words)):
        for k in range(j + 1):
            H[k, j] = H[j, k] = H[j, k] * signs[j] * signs[k]
    return H[:count]
