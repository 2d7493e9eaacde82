"""Covers as bits: a row of 64-bit words for each cover, in which bit i stands for observation i.

The products work on eight bits at once, by looking their sum up in a table of all 256.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from lpmodels.solvers.compiled import inner, plain_kernel, summing_kernel

NO_ROW = -1
_FEW_WORDS = 2048  # in a product that is left to NumPy, which needs no compiling
_TABLES = 16  # that are in use at a time, so that they stay in the cache
_index = np.uint64  # spares compiled code the check for negative positions
# For each round of the transposition of 8 x 8 bits: the bits that stay, in the upper of two rows.
_STAYING = np.array([0x0F0F0F0F0F0F0F0F, 0x3333333333333333, 0x5555555555555555], np.uint64)


def as_words(covers: np.ndarray) -> np.ndarray:
    """From booleans, along the last axis. The bits past the last observation are 0."""
    octets = np.packbits(covers, axis=-1, bitorder="little")
    whole = np.zeros((*octets.shape[:-1], (octets.shape[-1] + 7) // 8 * 8), np.uint8)
    whole[..., : octets.shape[-1]] = octets
    return whole.view(np.uint64)


def as_booleans(words: np.ndarray, rows: int) -> np.ndarray:
    return np.unpackbits(words.view(np.uint8), axis=-1, count=rows, bitorder="little").view(bool)


def _count_ones(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda context, builder, signature, args: builder.ctpop(args[0])


population: Any = intrinsic(_count_ones)


@inner(plain_kernel)
def list_rows(words: np.ndarray, listed: np.ndarray) -> int:
    """Write the observations of one cover into ``listed``, and say how many they are."""
    size = 0
    for w in range(len(words)):
        word = words[w]
        while word:
            below = word - np.uint64(1)
            listed[_index(size)] = 64 * w + population(below & ~word)
            word &= below
            size += 1
    return size


def gather(words: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``covers @ values``."""
    if words.size <= _FEW_WORDS:
        return as_booleans(words, len(values)) @ values
    padded, totals = np.zeros(64 * words.shape[1]), np.zeros(len(words))
    padded[: len(values)] = values
    _gather(words.view(np.uint8), padded, np.zeros((_TABLES, 256)), totals)
    return totals


@summing_kernel
def _gather(octets: np.ndarray, values: np.ndarray, tables: np.ndarray, totals: np.ndarray) -> None:
    for first in range(0, octets.shape[1], _TABLES):
        count = min(_TABLES, octets.shape[1] - first)
        for t in range(count):
            _subset_sums(values, 8 * (first + t), tables[t])
        for j in range(len(octets)):
            total = 0.0
            for start in range(0, count, 8):
                for t in range(8):  # a fixed number, so that the loop is unrolled
                    total += tables[_index(start + t), octets[j, _index(first + start + t)]]
            totals[j] += total


@inner(plain_kernel)
def _subset_sums(values: np.ndarray, first: int, table: np.ndarray) -> None:
    """For each octet, the sum of those of the eight values from ``first`` on that it marks."""
    for bit in range(4):
        for lower in range(1 << bit):
            table[_index((1 << bit) + lower)] = table[_index(lower)] + values[first + bit]
    for bit in range(4, 8):
        value = values[first + bit]
        for lower in range(_index(1 << bit)):
            table[_index(1 << bit) + lower] = table[lower] + value


def spread(words: np.ndarray, weights: np.ndarray, rows: int) -> np.ndarray:
    """``weights @ covers``."""
    used = np.flatnonzero(weights)
    if len(used) * words.shape[1] <= _FEW_WORDS:
        return weights[used] @ as_booleans(words[used], rows)
    eights, padded = _in_eights(words[used]), np.zeros(len(used) + 7)
    padded[: len(used)] = weights[used]
    _transpose(eights)
    totals = np.zeros((8, 8 * words.shape[1]))
    _spread(_octets(eights), padded, np.zeros(256), totals.ravel())
    return totals.T.ravel()[:rows]


@plain_kernel
def _spread(octets: np.ndarray, weights: np.ndarray, table: np.ndarray, totals: np.ndarray) -> None:
    for group in range(len(octets)):
        _subset_sums(weights, 8 * group, table)
        for i in range(len(totals)):
            totals[i] += table[octets[group, i]]


def reordered(words: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The covers of the observations in ``order``, whose length is a multiple of 64.

    No cover holds NO_ROW.
    """
    words = np.hstack([words, np.zeros((len(words), 1), np.uint64)])  # where NO_ROW is read
    eights = _in_eights(words)
    _transpose(eights)
    places = order.reshape(-1, 8).T.ravel()
    length = 8 * words.shape[1]
    octets = np.where(places == NO_ROW, length - 1, (places & 7) * length + (places >> 3))
    moved = _octets(eights).take(octets, axis=1)
    eights = moved.view(np.uint64).reshape(len(eights), 8, len(order) // 64)
    _transpose(eights)
    return eights.reshape(8 * len(eights), len(order) // 64)[: len(words)]


def _in_eights(words: np.ndarray) -> np.ndarray:
    """A copy in groups of eight covers, of which the last is filled up with empty ones."""
    eights = np.zeros(((len(words) + 7) // 8, 8, words.shape[1]), np.uint64)
    eights.reshape(8 * len(eights), words.shape[1])[: len(words)] = words
    return eights


def _octets(eights: np.ndarray) -> np.ndarray:
    return eights.view(np.uint8).reshape(len(eights), 64 * eights.shape[2])


@plain_kernel
def _transpose(eights: np.ndarray) -> None:
    """Turn each group's bits so that an octet holds one observation's eight covers, or back.

    Observation i is then octet i // 8 of the group's row i % 8.
    """
    for group in range(len(eights)):
        for stage in range(3):
            distance, staying = 4 >> stage, _STAYING[stage]
            for row in range(8):
                if not row & distance:
                    upper, lower = eights[group, row], eights[group, row + distance]
                    for w in range(len(upper)):
                        swapped = ((upper[w] >> np.uint64(distance)) ^ lower[w]) & staying
                        lower[w] ^= swapped
                        upper[w] ^= swapped << np.uint64(distance)


def gather_groups(
    words: np.ndarray, values: np.ndarray, group: np.ndarray, groups: int
) -> np.ndarray:
    """For each cover and group, the sum of the values that are in both."""
    totals = np.zeros((len(words), groups))
    _gather_groups(words, values, group, np.empty(len(values), np.uint32), totals)
    return totals


@plain_kernel
def _gather_groups(
    words: np.ndarray, values: np.ndarray, group: np.ndarray, listed: np.ndarray, totals: np.ndarray
) -> None:
    for j in range(len(words)):
        for at in range(list_rows(words[j], listed)):
            totals[j, _index(group[listed[at]])] += values[listed[at]]
