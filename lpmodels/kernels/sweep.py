"""The value of every conjunction of up to three literals, from histograms, and so a bound.

``histograms`` says what a value is. The three literals are of the attributes a <= b <= c. For given
a and b, a histogram has a cell for each bin of b, and in it the weight and the share of the rows in
each bin of each c. Rows enter it bin by bin of a.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from lpmodels.kernels.conjunction_kernels import Bins
from lpmodels.kernels.histograms import Terms
from lpmodels.solvers.compiled import inner, plain_kernel, summing_kernel

NONE = -1  # for an attribute or a literal that is left out
_index = np.uint64  # spares compiled code the check for negative positions


def _pair_adder(context: Any, array: Any, at: Any, first: Any, second: Any) -> Any:
    """``array.flat[2 * at : 2 * at + 2] += first, second``, in one instruction."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pair = ir.VectorType(ir.DoubleType(), 2)
        data = context.make_array(array)(context, builder, args[0]).data
        place, added = builder.gep(builder.bitcast(data, pair.as_pointer()), [args[1]]), pair(None)
        for lane in range(2):
            added = builder.insert_element(added, args[2 + lane], ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(place, align=8), added), place, align=8)

    return numba.void(array, numba.int64, first, second), emit


_add_pair: Any = intrinsic(_pair_adder)


def histogram_of(bins: Bins, rows: np.ndarray, b: int) -> np.ndarray:
    """That of all the ``rows``, which have a weight and a share each. Without b it has one cell."""
    first = max(b, 0)
    cells = 1 if b == NONE else bins.first[b + 1] - bins.first[b] + 2
    codes = bins.first[-1] - bins.first[first] + 2 * (len(bins.ordered) - first)
    histogram = np.zeros((cells, codes, 2))
    _add_rows(bins, rows, 0, len(rows), 1.0, b, histogram)
    return histogram


def stages_of(bins: Bins, a: int, sizes: np.ndarray) -> np.ndarray:
    """How to reach each test of a, with the rows sorted by its bins, which have these sizes.

    A stage has: whether to empty the histogram; the first and the end of the rows to add; and the
    literal whose rows it then holds, or NONE. The fullest bin is avoided, since a literal's sums
    give those of its negation.
    """
    starts, width = [0, *sizes.cumsum().tolist()], len(sizes) - 2
    fullest, test = int(sizes[:-1].argmax()), [2 * (bins.first[a] + t) for t in range(width)]
    if bins.ordered[a]:
        up = [(t == 0, starts[t], starts[t + 1], test[t] + 1) for t in range(fullest)]
        down = [
            (t == width - 1, starts[t + 1], starts[t + 2], test[t]) for t in range(fullest, width)
        ]
        return np.array(up + down[::-1], np.int64)
    stages = [(True, starts[t], starts[t + 1], test[t]) for t in range(width)]
    if fullest < width and 2 * sizes[fullest] > starts[-2]:
        stages[fullest : fullest + 1] = [
            (True, 0, starts[fullest], NONE),
            (False, starts[fullest + 1], starts[-2], test[fullest] + 1),
        ]
    return np.array(stages, np.int64)


def sweep(
    bins: Bins,
    rows: np.ndarray,
    known: int,
    stages: np.ndarray | None,
    b: int,
    whole: np.ndarray,
    terms: Terms,
    squares: np.ndarray,
    found: np.ndarray,
) -> None:
    """Raise each stage's entry of ``squares`` to the square of the best value, before its cost, of
    its literal or the negation, with a literal of b and one of b or a later attribute.

    ``found`` gets those three literals, and 1 if they lower the score. ``whole`` is the histogram
    of all the rows, and a is blank in those from ``known`` on. Without ``stages``, a is left out
    and there is an entry for each test of b. Without b either, there is one for each literal.
    """
    literals = 2 * (bins.first[-1] - bins.first[max(b, 0)])
    planes = np.empty((2, max(len(whole) - 1, 1), 2, literals))
    stages = np.zeros((0, 4), np.int64) if stages is None else stages
    room = whole.copy(), np.empty(whole.shape[1:]), *planes
    _sweep(bins, rows, known, stages, b, terms, *room, squares, found)


@plain_kernel
def _sweep(
    bins: Bins,
    rows: np.ndarray,
    known: int,
    stages: np.ndarray,
    b: int,
    terms: Terms,
    histogram: np.ndarray,
    cell: np.ndarray,
    every: np.ndarray,
    inside: np.ndarray,
    squares: np.ndarray,
    found: np.ndarray,
) -> None:
    _add_rows(bins, rows, known, len(rows), -1.0, b, histogram)
    _literal_sums(bins, histogram, b, cell, every)
    if not len(stages):
        _search(bins, every, every, np.int64(NONE), b, terms, squares, found, np.int64(0))
    for at in range(len(stages)):
        if stages[at, 0]:
            histogram.fill(0.0)
        _add_rows(bins, rows, stages[at, 1], stages[at, 2], 1.0, b, histogram)
        if stages[at, 3] != NONE:
            _literal_sums(bins, histogram, b, cell, inside)
            _search(bins, inside, every, stages[at, 3], b, terms, squares, found, at)


@plain_kernel
def _add_rows(
    bins: Bins, rows: np.ndarray, start: int, end: int, sign: float, b: int, histogram: np.ndarray
) -> None:
    codes, first = bins.codes, max(b, 0)
    lowest = np.int64(bins.first[first]) + 2 * first
    for i in range(_index(start), _index(end)):
        weight, share = sign * rows[i, 0], sign * rows[i, 1]
        cell = 0 if b == NONE else codes[i, _index(b)] - lowest
        shift = cell * histogram.shape[1] - lowest
        for c in range(_index(first), _index(codes.shape[1])):
            _add_pair(histogram, shift + codes[i, c], weight, share)


@inner(plain_kernel)
def _literal_sums(
    bins: Bins, histogram: np.ndarray, b: int, cell: np.ndarray, sums: np.ndarray
) -> None:
    """The weight and the share under each last literal: of the rows that pass each test of b, and
    last of those in which b is known. ``cell`` is room for the bins' sums over such rows."""
    firsts, first, tests = bins.first, max(b, 0), len(sums) - 1
    lowest, size = firsts[first], _index(cell.size)
    flat, own = histogram.reshape(-1), cell.reshape(-1)
    own.fill(0.0)
    # From the top bin of b down, so that ``cell`` holds the rows above each test in turn.
    for t in range(tests - 1, -2, -1):
        start = _index(t + 1) * size
        for at in range(size):
            own[at] += flat[start + at]
        source, start = own, _index(0)
        if t >= 0 and not bins.ordered[b]:
            source, start = flat, _index(t) * size
        row = _index(t if t >= 0 else tests)
        all_weight = all_share = 0.0
        for j in range(_index(firsts[first + 1] - lowest + 2)):
            all_weight += source[start + j + j]
            all_share += source[start + j + j + _index(1)]
        for c in range(_index(first), _index(len(bins.ordered))):
            low, high = _index(2 * (firsts[c] - lowest)), _index(2 * (firsts[c + 1] - lowest))
            shift, in_order = start + _index(4) * (c - _index(first)), bins.ordered[c]
            weight = all_weight - source[shift + high + _index(2)]  # less the blanks
            share = all_share - source[shift + high + _index(3)]
            s, q = weight, share
            for j in range(low, high, _index(2)):
                x, y = source[shift + j], source[shift + j + _index(1)]
                s, q = (s - x, q - y) if in_order else (x, y)
                sums[row, 0, j], sums[row, 0, j + _index(1)] = s, weight - s
                sums[row, 1, j], sums[row, 1, j + _index(1)] = q, share - q


@inner(summing_kernel)
def _search(
    bins: Bins,
    inside: np.ndarray,
    every: np.ndarray,
    literal: int,
    b: int,
    terms: Terms,
    squares: np.ndarray,
    found: np.ndarray,
    stage: int,
) -> None:
    """``inside`` has the ``_literal_sums`` under a's literal, and ``every`` those where a is known.

    Their differences give the four ways to negate the first two literals, or not.
    """
    last, count = len(inside) - 1, inside.shape[2]
    narrow, wide, allowed = terms.narrow, 4 * (1 - terms.narrow), terms.allowed
    for t in range(max(last, 1)):
        entry = t if literal == NONE else stage
        # Mostly none is better, which this quick pass shows. Each way has a bit in ``hits``.
        hits, level, slope = 0, squares[entry] * narrow, squares[entry] * wide
        for j in range(count):
            s, q = inside[t, 0, j], inside[t, 1, j]
            hits |= 1 * (s * s > level + slope * q * (1 - q))
            x, y = every[t, 0, j] - s, every[t, 1, j] - q
            hits |= 4 * (x * x > level + slope * y * (1 - y))
            s, q = inside[last, 0, j] - s, inside[last, 1, j] - q
            hits |= 2 * (s * s > level + slope * q * (1 - q))
            x = every[last, 0, j] - every[t, 0, j] - s
            y = every[last, 1, j] - every[t, 1, j] - q
            hits |= 8 * (x * x > level + slope * y * (1 - y))
        for way in range(1 if b == NONE else 2 if literal == NONE else 4):
            not_a, not_b = way >> 1, way & 1
            for j in range(count if hits >> way & 1 else 0):
                s = _part(inside, every, t, 0, j, not_a, not_b)
                q = _part(inside, every, t, 1, j, not_a, not_b)
                scale = narrow + wide * q * (1 - q)
                entry = j if b == NONE else entry
                if s * s > squares[entry] * scale and q >= terms.least_share:
                    second = NONE if b == NONE else 2 * (bins.first[b] + t) + not_b
                    third, down = 2 * len(bins.attribute) - count + j, int(s < 0)
                    path = literal ^ not_a, second, third
                    if allowed[down, path[0]] and allowed[down, second] and allowed[down, third]:
                        squares[entry] = s * s / scale
                        found[entry, 0], found[entry, 1], found[entry, 2] = path
                        found[entry, 3] = down


@numba.njit(inline="always")
def _part(
    inside: np.ndarray, every: np.ndarray, t: int, k: int, j: int, not_a: int, not_b: int
) -> float:
    last = len(inside) - 1
    passing, known = inside[t, k, j], inside[last, k, j]
    if not_a:
        passing, known = every[t, k, j] - passing, every[last, k, j] - known
    return known - passing if not_b else passing
