"""The best few variables of a convex quadratic, by forward steps and swaps.

    min  w'Hw / 2 - b'w    with w >= 0 except in the first ``free``, and at most ``most`` others

Each move is ranked by its gain after all the other weights have adjusted.
"""

import numpy as np

_RIDGE = 1e-7  # of the diagonal, so that dependent columns gain nothing
_LEAST_GAIN = 1e-9  # of the objective


def best_subset(H: np.ndarray, b: np.ndarray, start: list[int], most: int, free: int) -> list[int]:
    """From the ``start`` columns, which may be too many. The free ones are in neither list."""
    H, chosen = H + np.diag(_RIDGE * H.diagonal() + 1e-300), [*range(free), *start]
    for _ in range(len(start) + 4 * most + 10):
        inverse = np.linalg.inv(H[np.ix_(chosen, chosen)])
        w, spans, pivots = inverse @ b[chosen], inverse @ H[chosen], inverse.diagonal()
        costs = np.where(np.arange(len(w)) < free, np.inf, w * np.abs(w) / pivots)
        if len(chosen) - free > most or costs.min(initial=1.0) <= 0:
            del chosen[int(costs.argmin())]
            continue
        slopes, lengths = b - w @ H[chosen], H.diagonal() - (spans * H[chosen]).sum(axis=0)
        if len(chosen) - free < most:
            slopes, lengths, costs = slopes[None], lengths[None], np.zeros(1)
        else:  # a row for each column that could leave
            slopes = slopes + spans * (w / pivots)[:, None]
            lengths = lengths + spans**2 / pivots[:, None]
        gains = np.maximum(slopes, 0) ** 2 / np.maximum(lengths, _RIDGE * H.diagonal())
        gains -= costs[:, None]
        gains[:, chosen] = -np.inf
        leaving, entering = divmod(int(gains.argmax()), len(b))
        if not gains[leaving, entering] > _LEAST_GAIN * (w @ b[chosen]):
            break
        if len(chosen) - free == most:
            del chosen[leaving]
        chosen.append(entering)
    return chosen[free:][:most]
