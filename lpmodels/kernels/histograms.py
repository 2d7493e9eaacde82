"""Values of many conjunctions at once, from histograms. ``conjunction_kernels`` has the encoding.

A conjunction that covers the weight s and the share q of the rows has the value

    |s| / sqrt(narrow + (1 - narrow) 4 q (1 - q)) - cost * degree

``extend`` adds one literal to given conjunctions, in fixed point, for a heuristic.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lpmodels.kernels.bits import list_rows, population
from lpmodels.kernels.conjunction_kernels import Bins
from lpmodels.kernels.threads import in_threads, threads_for
from lpmodels.solvers.compiled import plain_kernel, summing_kernel

ONE = 1 << 30  # in fixed point: all the rows' share, and the sum of the weights' magnitudes
_USUAL_SHARE = 0.1  # of the rows, in a parent
_PARTS = 3  # of the parents, for each thread, since their sizes differ
_index = np.uint64  # spares compiled code the check for negative positions


class Terms(NamedTuple):
    narrow: float
    cost: float
    least_share: float
    # Whether a literal may be in a rule that raises the score, and in one that lowers it. A last
    # column, which stands for no literal, says whether there may be such a rule at all.
    allowed: np.ndarray


def packed(weights: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's weight and share in one integer, so that one addition sums both; and the unit."""
    unit = float(np.abs(weights).sum()) / ONE or 1.0
    return (np.rint(weights / unit).astype(np.int64) << 32) + (shares * ONE).astype(np.int64), unit


def extend(
    bins: Bins,
    parents: np.ndarray,
    signs: np.ndarray,
    rows: np.ndarray,
    whole: np.ndarray,
    terms: Terms,
) -> tuple[np.ndarray, np.ndarray]:
    """For each parent and attribute, the best value of one more literal, or 0 if none has any; and
    twice that literal, plus 1 if it lowers the score. Values are in fixed point, before the cost.

    ``parents`` are covers as bits, and ``signs`` says whether each may raise or lower the score.
    ``whole`` is the histogram of all the ``rows``, which are packed. ``parents`` is overwritten.
    """
    shape, literals = (len(parents), len(bins.ordered)), 2 * len(bins.attribute)
    squares, choices = np.zeros(shape, np.float32), np.zeros(shape, np.intp)

    def extended(first: int, end: int) -> None:
        own = slice(first, end)
        listed, histogram = np.empty(64 * parents.shape[1], np.uint32), np.empty_like(whole)
        room = listed, histogram, np.empty(literals, np.int64), np.empty(literals, np.float32)
        given = bins, parents[own], signs[own], rows, whole, terms
        _extend(*given, *room, squares[own], choices[own])

    threads = threads_for(len(parents) * bins.codes.size * _USUAL_SHARE)
    parts = 1 if threads == 1 else _PARTS * threads
    in_threads(extended, pairwise(len(parents) * at // parts for at in range(parts + 1)), threads)
    return np.sqrt(squares, dtype=float), choices


@summing_kernel
def _extend(
    bins: Bins,
    parents: np.ndarray,
    signs: np.ndarray,
    rows: np.ndarray,
    whole: np.ndarray,
    terms: Terms,
    listed: np.ndarray,
    histogram: np.ndarray,
    sums: np.ndarray,
    values: np.ndarray,
    squares: np.ndarray,
    choices: np.ndarray,
) -> None:
    firsts, allowed, one = bins.first, terms.allowed, np.float32(1)
    narrow, wide = np.float32(terms.narrow), np.float32(4 * (1 - terms.narrow))
    least_share = np.float32(terms.least_share)
    ranks = values.view(np.int32)  # which order as they do, and are quicker to compare
    for p in range(len(parents)):
        # The histogram of the parent's rows, or of the others if those are fewer.
        cover, size = parents[p], 0
        for w in range(len(cover)):
            size += population(cover[w])
        outside = 2 * size > len(rows)
        for w in range(len(cover) if outside else 0):
            cover[w] = ~cover[w]
        list_rows(cover, listed)
        histogram.fill(0)
        add_rows(bins.codes, rows, listed, min(size, len(rows) - size), histogram)
        for b in range(len(whole) if outside else 0):
            histogram[b] = whole[b] - histogram[b]

        # The sums under each literal, and their values.
        total = 0
        for b in range(firsts[1] + 2):
            total += histogram[b]
        for a in range(len(bins.ordered)):
            known = total - histogram[firsts[a + 1] + 2 * a + 1]
            passing, in_order = known, bins.ordered[a]
            for test in range(_index(firsts[a]), _index(firsts[a + 1])):
                own = histogram[test + _index(2 * a)]
                passing = passing - own if in_order else own
                sums[test + test], sums[test + test + _index(1)] = passing, known - passing
        raises, lowers = signs[p, 0], signs[p, 1]
        for j in range(len(sums)):
            s = np.float32(np.int32(sums[j] >> 32))
            q = np.float32(np.int32(sums[j])) * np.float32(1 / ONE)
            sign_fits = (s > 0) & raises & allowed[0, j] | (s < 0) & lowers & allowed[1, j]
            square = s * s / (narrow + wide * q * (one - q))
            values[j] = square if sign_fits & (q >= least_share) else np.float32(0)

        for a in range(len(bins.ordered)):
            literal, best = _index(2 * firsts[a]), np.int32(0)
            for j in range(literal, _index(2 * firsts[a + 1])):
                best = max(best, ranks[j])
            if best:
                while ranks[literal] != best:
                    literal += _index(1)
                squares[p, a] = values[literal]
                choices[p, a] = 2 * np.int64(literal) + (sums[literal] < 0)


@plain_kernel
def add_rows(
    codes: np.ndarray, rows: np.ndarray, listed: np.ndarray, size: int, sums: np.ndarray
) -> None:
    """Add the first of the ``listed`` rows to a histogram."""
    for at in range(size):
        i = listed[at]
        row = rows[i]
        for a in range(codes.shape[1]):
            sums[_index(codes[i, a])] += row
