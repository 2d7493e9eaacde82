"""Weighted sums of minima, for the search over sets of criteria."""

import numpy as np

from lpmodels.solvers.compiled import summing_kernel


def capped_sums(lines: np.ndarray, cap: np.ndarray, u: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair (i, j), the sum over r of u_r min(cap_r, lines_ir, lines_jr)."""
    sums = np.empty(len(pairs))
    _fill(lines, cap, u, pairs, np.empty(len(u)), sums)
    return sums


@summing_kernel
def _fill(
    lines: np.ndarray,
    cap: np.ndarray,
    u: np.ndarray,
    pairs: np.ndarray,
    capped: np.ndarray,
    sums: np.ndarray,
) -> None:
    last = -1
    for p in range(len(pairs)):
        if pairs[p, 0] != last:
            last = pairs[p, 0]
            line = lines[last]
            for r in range(len(u)):
                capped[r] = line[r] if line[r] < cap[r] else cap[r]
        line, total = lines[pairs[p, 1]], 0.0
        for r in range(len(u)):
            total += u[r] * (line[r] if line[r] < capped[r] else capped[r])
        sums[p] = total
