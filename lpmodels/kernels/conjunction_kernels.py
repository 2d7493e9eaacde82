"""Exact branch and bound for the conjunction of literals that covers the greatest weight.

A row is one bin for each attribute. Attribute ``a`` owns columns ``first[a]:first[a + 1]`` and two
more bins than columns, of which the last means unknown. Its column ``t`` tests ``bin > t`` if the
attribute is ordered, else ``bin == t``. Literal ``2 * column`` is the test, ``2 * column + 1`` its
negation, and both are false on an unknown. Bins are numbered across attributes, so that one array
holds every histogram.

The search is depth first. A node hands each child only the literals that follow it in its list,
less those that are *bounded* (all the positive weight they cover cannot beat the incumbent) or
*dominated* (they exclude no negative weight). The last two levels are one sweep an attribute.
All state lives in arrays, so the search can pause after some work and go on.
"""

from typing import NamedTuple

import numpy as np

from lpmodels.solvers.compiled import inner, plain_kernel

MOST_SLOTS = 4096
_index = np.uint64  # spares compiled code the check for negative positions


class Bins(NamedTuple):
    """A table in the encoding above."""

    codes: np.ndarray  # int32 (rows, attributes)
    first: np.ndarray  # int32 (attributes + 1)
    ordered: np.ndarray  # bool (attributes)
    attribute: np.ndarray  # int32 (columns): each column's owner


class Tree(NamedTuple):
    rows: np.ndarray  # a node's rows are the first size[depth]
    size: np.ndarray
    path: np.ndarray  # the literal taken at each depth
    literals: np.ndarray  # (depth + 1, literals): list d + 1 holds the children of depth d
    bounds: np.ndarray
    length: np.ndarray
    cursor: np.ndarray
    sums: np.ndarray  # (2, literals): net and positive weight that each covers in the last node
    terms: np.ndarray  # a conjunction needs ``terms @ cover >= needs``; the first is its coverage
    needs: np.ndarray


class Found(NamedTuple):
    """The best conjunction for each pair of last attributes, which keeps the finds diverse.

    A search that lists every find gives each the next slot, and the last slot to all that overflow.
    """

    values: np.ndarray
    paths: np.ndarray
    degrees: np.ndarray
    best: np.ndarray  # one number
    listed: np.ndarray  # one number: the slots filled so far, or -1 if the search does not list


class Scratch(NamedTuple):
    """What a step works in. Nothing in it lasts to the next."""

    histograms: np.ndarray  # (2, bins)
    sums: np.ndarray  # (2, literals)
    live: np.ndarray  # int32 (attributes)
    buckets: np.ndarray  # int32 (rows)
    starts: np.ndarray  # int32 (the most bins of an attribute + 2)


@plain_kernel
def advance(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    scratch: Scratch,
    floor: float,
    cost: float,
    spread: float,
    part: int,
    parts: int,
    depth: int,
    work: int,
) -> int:
    """Search on from a depth, -1 at the start. Returns the depth paused at, or -1 at the end."""
    degree, owner, cursor, length = found.paths.shape[1], bins.attribute, tree.cursor, tree.length
    best, literals, size = found.best, tree.literals, tree.size
    # A search of degree 2 is cheap enough to list the best of every pair of attributes.
    lists, unconditional = degree <= 2 or found.listed[0] >= 0, len(tree.needs) == 0
    fresh = depth < 0
    depth += fresh
    while depth >= 0 and (fresh or work > 0):
        least = best[0] - spread * (best[0] - floor)
        cutoff, at = least if lists else best[0], cursor[depth + 1]
        if fresh:
            work -= _expand(bins, weights, tree, found, depth, cutoff, cost, scratch)
            fresh = False
        elif at == length[depth + 1]:
            depth -= 1
        elif degree - depth == 2 and unconditional:
            attribute, end = owner[literals[depth + 1, at] >> 1], at
            while end < length[depth + 1] and owner[literals[depth + 1, end] >> 1] == attribute:
                end += 1
            if depth > 0 or attribute % parts == part:
                work -= _sweep(bins, weights, tree, found, depth, end, least, cost, scratch)
            cursor[depth + 1] = end
        else:
            cursor[depth + 1] = at + 1
            if tree.bounds[depth + 1, at] > cutoff and (depth > 0 or at // 2 % parts == part):
                tree.path[depth] = literals[depth + 1, at]
                size[depth + 1] = _keep(bins, tree.rows, size[depth], literals[depth + 1, at])
                work -= size[depth]
                depth += 1
                fresh = True
    return depth


@inner(plain_kernel)
def _expand(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    depth: int,
    cutoff: float,
    cost: float,
    scratch: Scratch,
) -> int:
    """Value every child of the node, and list those worth entering. Returns the work done."""
    first, end, size = tree.cursor[depth], tree.length[depth], tree.size[depth]
    literals, sums, needs, path = tree.literals, tree.sums, tree.needs, tree.path
    codes, owner, histograms, live = bins.codes, bins.attribute, scratch.histograms, scratch.live
    lives = _attributes(owner, literals[depth], first, end, live)

    # The negative and the positive weight under each literal, and then each condition's terms.
    negative = mass = 0.0
    for side in range(2):
        _clear(histograms[side], np.int64(0))
    for at in range(size):
        row = _index(tree.rows[at])
        weight = weights[row]
        positive = _index(weight > 0)
        negative += 0.0 if positive else weight
        for b in range(lives):
            histograms[positive, _index(codes[row, _index(live[b])])] += weight
    for at in range(size if len(needs) else 0):
        mass += tree.terms[0, tree.rows[at]]
    for k in range(len(sums)):
        histogram = histograms[1 if k else 0]
        if k >= 2:
            _clear(histogram, np.int64(0))
            _accumulate(
                codes, tree.terms[k - 2], tree.rows, np.int32(0), size, live, lives, histogram
            )
        _literal_sums(bins.first, bins.ordered, histogram, live, lives, sums[k])

    left, count, last = found.paths.shape[1] - depth, np.int64(0), path[depth - 1]
    for at in range(first, end):
        literal = literals[depth, at]
        a = owner[literal >> 1]
        dominated = sums[0, literal] <= negative * (1 - 1e-13)
        sums[0, literal] += sums[1, literal]  # which makes it the net weight
        admissible = True
        if len(needs):  # a literal that loses weight may yet gain purity
            dominated = (sums[2, literal] < needs[0]) | (sums[2, literal] >= mass * (1 - 1e-13))
            for k in range(1, len(needs)):
                admissible &= sums[2 + k, literal] >= needs[k]
        previous = owner[last >> 1] if depth else a
        alike = (depth > 0) & (a == previous) & bins.ordered[a] & ((literal ^ last) & 1 == 0)
        if dominated | alike:
            continue  # the second of two like thresholds on one attribute is found on its own
        path[depth] = literal
        if admissible:
            pair = previous * len(live) + a
            _record(found, pair, sums[0, literal] - cost * (depth + 1), path, depth + 1)
        bound = sums[1, literal] - cost * (depth + 2)
        if left > 1 and bound > cutoff:
            literals[depth + 1, count], tree.bounds[depth + 1, count] = literal, bound
            count += 1
    if left > 2:
        # Far from the leaves, weak children go first: they take the long lists and die early.
        # The sweep needs its literals by attribute.
        _sort_both(literals[depth + 1], tree.bounds[depth + 1], count, left > 3)
    tree.length[depth + 1], tree.cursor[depth + 1] = count, 0
    return size * lives + histograms.size + 4 * (end - first)


@inner(plain_kernel)
def _sweep(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    depth: int,
    end: int,
    least: float,
    cost: float,
    scratch: Scratch,
) -> int:
    """Value each literal of the next attribute with each later literal, reading each row once."""
    histogram, buckets, starts = scratch.histograms[0], scratch.buckets, scratch.starts
    inside, known, live = scratch.sums[0], scratch.sums[1], scratch.live
    at, count, size = tree.cursor[depth + 1], tree.length[depth + 1], tree.size[depth]
    listed, path = tree.literals[depth + 1], tree.path
    codes, first, ordered, owner = bins
    a, lives = owner[listed[at] >> 1], _attributes(owner, listed, at, count, live)
    base, columns = first[a] + 2 * a, first[a + 1] - first[a]
    _bucket(codes, a, tree.rows, size, base, columns + 2, starts, buckets)

    _clear(histogram, base)
    _accumulate(codes, weights, buckets, starts[columns + 1], size, live, lives, histogram)
    _literal_sums(first, ordered, histogram, live, lives, known)
    for position in range(at, count):
        literal = listed[position]
        known[literal] = tree.sums[0, literal] - known[literal]

    _clear(histogram, base)
    top, column, charge = columns + 1, -1, cost * (depth + 2)
    for position in range(end - 1, at - 1, -1):
        literal = listed[position]
        if literal >> 1 != column:  # make `inside` the sums over the rows that pass this test
            column = literal >> 1
            low = column - first[a] + ordered[a]
            if not ordered[a]:
                top = low + 1
                _clear(histogram, base)
            _accumulate(codes, weights, buckets, starts[low], starts[top], live, lives, histogram)
            _literal_sums(first, ordered, histogram, live, lives, inside)
            top = low
        path[depth] = literal
        for later in range(position + 1, count):
            other = _index(listed[_index(later)])
            value = (known[other] - inside[other] if literal & 1 else inside[other]) - charge
            if value > least:
                path[depth + 1] = other
                _record(found, a * len(live) + owner[other >> _index(1)], value, path, depth + 2)
    return size * (lives + 2) + 2 * (end - at) * (count - at)


@inner(plain_kernel)
def _record(found: Found, pair: int, value: float, path: np.ndarray, degree: int) -> None:
    """Keep a conjunction if it is the best in its slot. ``pair`` numbers its last attributes."""
    values, paths, degrees, best, listed = found
    slot = pair % MOST_SLOTS if listed[0] < 0 else listed[0] - (listed[0] == len(values))
    if value > values[slot]:
        values[slot], degrees[slot] = value, degree
        for d in range(degree):
            paths[slot, d] = path[d]
        if value > best[0]:
            best[0] = value
        listed[0] += 0 <= listed[0] < len(values)


@inner(plain_kernel)
def _clear(histogram: np.ndarray, first: int) -> None:
    for b in range(_index(first), _index(len(histogram))):
        histogram[b] = 0.0


@inner(plain_kernel)
def _accumulate(
    codes: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    first: int,
    end: int,
    live: np.ndarray,
    lives: int,
    histogram: np.ndarray,
) -> None:
    """Add ``rows[first:end]`` to the bins of the attributes ``live[:lives]``."""
    for at in range(first, end):
        row = _index(rows[_index(at)])
        weight = weights[row]
        for b in range(lives):
            histogram[_index(codes[row, _index(live[b])])] += weight


@inner(plain_kernel)
def _literal_sums(
    first: np.ndarray,
    ordered: np.ndarray,
    histogram: np.ndarray,
    live: np.ndarray,
    lives: int,
    sums: np.ndarray,
) -> None:
    """From the weight in each bin to the weight under each literal."""
    for b in range(lives):
        a = live[b]
        total = 0.0
        for column in range(first[a], first[a + 1] + 1):
            total += histogram[_index(column + 2 * a)]
        above, in_order = total, ordered[a]
        for column in range(first[a], first[a + 1]):
            own = histogram[_index(column + 2 * a)]
            above -= own
            passing = above if in_order else own
            sums[_index(2 * column)], sums[_index(2 * column + 1)] = passing, total - passing


@inner(plain_kernel)
def _attributes(
    owner: np.ndarray, literals: np.ndarray, first: int, end: int, live: np.ndarray
) -> int:
    """List the attributes that ``literals[first:end]`` test in ``live``, and count them."""
    for a in range(len(live)):
        live[a] = 0
    for at in range(first, end):
        live[owner[literals[at] >> 1]] = 1
    count = 0
    for a in range(len(live)):
        if live[a]:
            live[count] = a
            count += 1
    return count


@inner(plain_kernel)
def _bucket(
    codes: np.ndarray,
    a: int,
    rows: np.ndarray,
    size: int,
    base: int,
    width: int,
    starts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sort the first rows by their bin of a into ``out``, and write where each bin starts."""
    for b in range(width + 2):
        starts[b] = 0
    for at in range(size):
        starts[codes[rows[at], a] - base + 2] += 1
    for b in range(2, width + 2):
        starts[b] += starts[b - 1]
    for at in range(size):
        b = codes[rows[at], a] - base + 1
        out[starts[b]] = rows[at]
        starts[b] += 1


@inner(plain_kernel)
def _keep(bins: Bins, rows: np.ndarray, size: int, literal: int) -> int:
    """Of the first rows, move those on which the literal holds to the front, and count them."""
    a = bins.attribute[literal >> 1]
    tested, unknown = (literal >> 1) + 2 * a, bins.first[a + 1] + 2 * a + 1
    count = 0
    for at in range(size):
        code = bins.codes[rows[at], a]
        passes = code > tested if bins.ordered[a] else code == tested
        if code != unknown and passes != (literal & 1):
            rows[at], rows[count] = rows[count], rows[at]
            count += 1
    return count


@inner(plain_kernel)
def _sort_both(literals: np.ndarray, bounds: np.ndarray, count: int, by_bound: bool) -> None:
    """Shell sort of the first entries of both arrays, which compiles far sooner than numpy's."""
    step = count // 2
    while step:
        for start in range(step, count):
            i, j = start - step, start
            while i >= 0 and (bounds[i] > bounds[j] if by_bound else literals[i] > literals[j]):
                literals[i], literals[j] = literals[j], literals[i]
                bounds[i], bounds[j] = bounds[j], bounds[i]
                i, j = i - step, i
        step = 1 if step == 2 else step * 5 // 11
