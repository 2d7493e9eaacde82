"""Sets as bit masks, ordered by inclusion."""

import numpy as np

from lpmodels.solvers.compiled import kernel


@kernel
def covering_pairs(masks: np.ndarray, start: int) -> np.ndarray:
    """The positions (a, b) of each set a inside a set b with none between, for b from ``start``.

    The masks must rise.
    """
    pairs = [(0, 0) for _ in range(0)]
    for b in range(start, len(masks)):
        first = len(pairs)
        for a in range(b - 1, -1, -1):
            if masks[a] & ~masks[b] == 0:
                for p in range(first, len(pairs)):
                    if masks[a] & ~masks[pairs[p][0]] == 0:
                        break
                else:
                    pairs.append((a, b))
    found = np.empty((len(pairs), 2), np.int64)
    for p in range(len(pairs)):
        found[p, 0], found[p, 1] = pairs[p]
    return found


@kernel
def extensions(masks: np.ndarray, values: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Two lines: the greatest value of a set inside each asked one, and the least around it.

    The values must rise. Where there is no such set, the answers are 0 and 1.
    """
    found = np.zeros((2, len(asked)))
    found[1] = 1.0
    for q in range(len(asked)):
        for a in range(len(masks) - 1, -1, -1):
            if masks[a] & ~asked[q] == 0:
                found[0, q] = values[a]
                break
        for a in range(len(masks)):
            if asked[q] & ~masks[a] == 0:
                found[1, q] = values[a]
                break
    return found
