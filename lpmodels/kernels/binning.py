"""Numbers into bins."""

import numba
import numpy as np

from lpmodels.solvers.compiled import kernel

_MANY = 20_000  # values; fewer do not repay loading the kernel
_BLOCK = 256  # values whose searches advance together, so that none waits for its last step


def bins_of(values: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """How many of the sorted cuts each value exceeds. NaN gets one more than there are."""
    if len(values) < _MANY:
        return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))
    padded = np.full(1 << len(cuts).bit_length(), np.inf)
    padded[: len(cuts)] = cuts
    return _search(values, padded, len(cuts) + 1)


@kernel
def _search(values: np.ndarray, padded: np.ndarray, unknown: int) -> np.ndarray:
    """A binary search without branches, which a processor could not predict."""
    bins = np.zeros(len(values), np.int32)
    for first in range(0, len(values), _BLOCK):
        block, found = values[first : first + _BLOCK], bins[first : first + _BLOCK]
        step = len(padded) // 2
        while step:
            for i in range(len(block)):
                found[i] += step * numba.int32(padded[np.uint32(found[i] + step - 1)] < block[i])
            step //= 2
        for i in range(len(block)):
            if np.isnan(block[i]):
                found[i] = unknown
    return bins
