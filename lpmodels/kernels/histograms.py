"""Values of many conjunctions at once, from histograms. ``conjunction_kernels`` has the encoding.

A conjunction that covers the weight s and the share q of the rows has the value

    |s| / sqrt(narrow + (1 - narrow) 4 q (1 - q)) - cost * degree

``extend`` adds one literal to given conjunctions, in fixed point, for a heuristic. ``sweep`` values
every conjunction of up to three literals, and so gives a bound.
"""

from typing import NamedTuple

import numpy as np

from lpmodels.kernels.conjunction_kernels import Bins
from lpmodels.solvers.compiled import kernel, summing_kernel

ONE = 1 << 30  # in fixed point: all the rows' share, and the sum of the weights' magnitudes
_index = np.uint64  # spares compiled code the check for negative positions


class Terms(NamedTuple):
    narrow: float
    cost: float
    least_share: float
    allowed: np.ndarray  # bool (2, literals): in a rule that raises the score, or lowers it


def packed(weights: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, float]:
    """Each row's weight and share in one integer, so that one addition sums both; and the unit."""
    unit = float(np.abs(weights).sum()) / ONE or 1.0
    return (np.rint(weights / unit).astype(np.int64) << 32) + (shares * ONE).astype(np.int64), unit


@kernel
def extend(
    bins: Bins,
    by_attribute: np.ndarray,
    rows: np.ndarray,
    whole: np.ndarray,
    unit: float,
    parents: np.ndarray,
    terms: Terms,
) -> tuple[np.ndarray, np.ndarray]:
    """For each parent and attribute, the best value of one more literal, and twice that literal
    plus 1 if it lowers the score.

    ``parents`` is padded with -1. ``whole`` is the histogram of all the ``rows``, which are packed.
    """
    attributes, count = len(bins.ordered), len(rows)
    values = np.full((len(parents), attributes), -np.inf)
    choices = np.zeros((len(parents), attributes), np.int32)
    inside, listed = np.empty(count, np.uint8), np.empty(count + 1, np.uint32)
    histogram = np.empty_like(whole)
    for p in range(len(parents)):
        degree, raises, lowers = 1, True, True
        inside[:] = 1
        for literal in parents[p]:
            if literal >= 0:
                _restrict(bins, by_attribute, literal, inside)
                degree += 1
                raises &= terms.allowed[0, literal]
                lowers &= terms.allowed[1, literal]
        size = 0
        for i in range(count):
            size += inside[i]
        outside, size = np.uint8(2 * size > count), 0  # the fewer rows are summed
        for i in range(count):
            listed[_index(size)] = i
            size += inside[i] ^ outside
        histogram[:] = 0
        add_rows(bins.codes, rows, listed[:size], histogram)
        for b in range(len(whole) if outside else 0):
            histogram[b] = whole[b] - histogram[b]
        for a in range(attributes):
            known, best, in_order = 0, 0.0, bins.ordered[a]
            for column in range(bins.first[a], bins.first[a + 1] + 1):
                known += histogram[_index(column + 2 * a)]
            passing = known
            for column in range(bins.first[a], bins.first[a + 1]):
                own = histogram[_index(column + 2 * a)]
                passing = passing - own if in_order else own
                for negated in range(2):
                    both = known - passing if negated else passing
                    s, q = float(both >> 32), (both & 0xFFFFFFFF) / ONE
                    scale = terms.narrow + (1 - terms.narrow) * 4 * q * (1 - q)
                    if s * s > best * scale and q >= terms.least_share:
                        down, literal = int(s < 0), 2 * column + negated
                        if (lowers if down else raises) and terms.allowed[down, literal]:
                            best, choices[p, a] = s * s / scale, 2 * literal + down
            if best > 0:
                values[p, a] = unit * np.sqrt(best) - terms.cost * degree
    return values, choices


@kernel
def add_rows(codes: np.ndarray, rows: np.ndarray, listed: np.ndarray, sums: np.ndarray) -> None:
    for at in range(len(listed)):
        row, own = rows[listed[at]], codes[listed[at]]
        for a in range(len(own)):
            sums[_index(own[a])] += row


@kernel
def _restrict(bins: Bins, by_attribute: np.ndarray, literal: int, inside: np.ndarray) -> None:
    a = bins.attribute[literal >> 1]
    own, t, width = (
        by_attribute[a],
        (literal >> 1) - bins.first[a],
        bins.first[a + 1] - bins.first[a],
    )
    low, high, but = 0, width, -1
    if bins.ordered[a]:
        low, high = (0, t) if literal & 1 else (t + 1, width)
    elif literal & 1:
        but = t
    else:
        low, high = t, t
    least, most, other = np.int16(low), np.int16(high), np.int16(but)
    for i in range(len(own)):
        inside[i] &= np.uint8((own[i] >= least) & (own[i] <= most) & (own[i] != other))


@kernel
def sweep(
    bins: Bins,
    rows: np.ndarray,
    starts: np.ndarray,
    a: int,
    b: int,
    degree: int,
    signs: np.ndarray,
    terms: Terms,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    """Raise ``best`` to the value of any literal of a, with one of b, and one of b or a later one.

    ``rows`` has each row's weight and share, sorted as ``bins.codes`` is by the bin of a, which
    begin at ``starts``. An a of -1 leaves its literal out, and a b of -1 too. ``signs`` says which
    are allowed. ``best`` and ``found`` have a row for each test of a. The latter gets the three
    literals, and 1 if they lower the score.
    """
    codes, first = bins.codes, max(b, 0)
    base, lowest = bins.first[first] + 2 * first, 2 * bins.first[first]
    cells = bins.first[b + 1] - bins.first[b] + 2 if b >= 0 else 1
    histogram = np.zeros((cells, len(bins.attribute) + 2 * len(bins.ordered) - base, 2))
    shape = (cells, 2, 2 * len(bins.attribute) - lowest)
    known, inside, sums = np.empty(shape), np.empty(shape), np.empty((2, 2, shape[2]))
    path = np.full(3, -1, np.int64)
    width = bins.first[a + 1] - bins.first[a] if a >= 0 else 0
    # Rows enter bin by bin, so the histogram holds those of "bin <= t", or else of "bin == t".
    for stage in range(2 if a >= 0 else 1):
        histogram[:] = 0.0
        for t in range(width + 1 - stage):
            if stage and not bins.ordered[a]:
                histogram[:] = 0.0
            for i in range(starts[t], starts[t + 1]):
                own, weight, share = codes[i], rows[i, 0], rows[i, 1]
                cell = histogram[_index(own[b] - base if b >= 0 else 0)]
                for c in range(first, len(own)):
                    code = _index(own[_index(c)] - base)
                    cell[code, 0] += weight
                    cell[code, 1] += share
            if stage == 0:
                continue
            _literal_sums(bins, histogram, first, inside)
            for rest in range(2):
                path[0] = 2 * (bins.first[a] + t) + (rest ^ bins.ordered[a])
                if rest:
                    flat, every = inside.reshape(-1), known.reshape(-1)
                    for at in range(len(flat)):
                        flat[at] = every[at] - flat[at]
                _plane(bins, inside, b, sums, path, degree, signs, terms, best[t:], found[t])
        if stage == 0:
            _literal_sums(bins, histogram, first, known)
    if a < 0:
        _plane(bins, known, b, sums, path, degree, signs, terms, best, found[0])


@kernel
def _literal_sums(bins: Bins, histogram: np.ndarray, first: int, sums: np.ndarray) -> None:
    """In each cell, from the sums in each bin to those under each literal."""
    firsts, ordered, lowest = bins.first, bins.ordered, bins.first[first]
    for cell in range(len(histogram)):
        own, weights, shares = histogram[cell], sums[cell, 0], sums[cell, 1]
        for c in range(first, len(ordered)):
            low, high, shift = firsts[c] - lowest, firsts[c + 1] - lowest, 2 * (c - first)
            weight = share = 0.0
            for j in range(low, high + 1):
                weight += own[_index(j + shift), 0]
                share += own[_index(j + shift), 1]
            s, q, in_order = weight, share, ordered[c]
            for j in range(low, high):
                at = _index(j + shift)
                s, q = (s - own[at, 0], q - own[at, 1]) if in_order else (own[at, 0], own[at, 1])
                weights[_index(2 * j)], weights[_index(2 * j + 1)] = s, weight - s
                shares[_index(2 * j)], shares[_index(2 * j + 1)] = q, share - q


@summing_kernel
def _plane(
    bins: Bins,
    plane: np.ndarray,
    b: int,
    sums: np.ndarray,
    path: np.ndarray,
    degree: int,
    signs: np.ndarray,
    terms: Terms,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    """Each literal of b with each last literal. ``plane`` has the latter's sums in b's bins."""
    count, cells, narrow = plane.shape[2], len(plane), terms.narrow
    wide, lowest = 4 * (1 - narrow), 2 * len(bins.attribute) - plane.shape[2]
    known, passing = sums[0].reshape(-1), sums[1].reshape(-1)
    known[:] = 0.0
    for cell in range(max(cells - 1, 1)):
        own = plane[cell].reshape(-1)
        for at in range(len(own)):
            known[at] += own[at]
    for at in range(len(known)):
        passing[at] = known[at]
    S, Q, s, q = sums[0, 0], sums[0, 1], sums[1, 0], sums[1, 1]
    for t in range(max(cells - 2, 1)):
        own, in_order = plane[t].reshape(-1), b >= 0 and bins.ordered[b]
        for at in range(len(own)):
            passing[at] = passing[at] - own[at] if in_order else own[at]
        least, hits = (best[0] + terms.cost * degree) ** 2, 0
        for j in range(count):
            x, y = S[j] - s[j], Q[j] - q[j]
            hits += s[j] * s[j] > least * (narrow + wide * q[j] * (1 - q[j]))
            hits += x * x > least * (narrow + wide * y * (1 - y))
        for j in range(2 * count if hits else 0):
            at, negated = j >> 1, j & 1
            x, y = (S[at] - s[at], Q[at] - q[at]) if negated else (s[at], q[at])
            scale = narrow + wide * y * (1 - y)
            if x * x > least * scale and y >= terms.least_share:
                path[1], path[2] = 2 * (bins.first[b] + t) + negated if b >= 0 else -1, lowest + at
                down = int(x < 0)
                allowed = signs[down]
                for literal in path:
                    allowed &= literal < 0 or terms.allowed[down, literal]
                if allowed:
                    least = x * x / scale
                    best[0], found[3] = np.sqrt(least) - terms.cost * degree, down
                    for k in range(3):
                        found[k] = path[k]
