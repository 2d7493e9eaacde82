"""Products with a Boolean matrix, which has a row for each cover, without a copy in floats."""

import numba
import numpy as np

from solvers.native.compiled import kernel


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


@kernel
def gather(covers: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``covers @ values``."""
    totals = np.zeros(len(covers))
    rows = np.flatnonzero(values)
    for j in range(len(covers)):
        cover, total = covers[j], 0.0
        for i in rows:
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
