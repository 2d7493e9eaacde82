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

from lpmodels.solvers.compiled import kernel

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


@kernel
def advance(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    floor: float,
    cost: float,
    spread: float,
    part: int,
    parts: int,
    depth: int,
    work: int,
) -> int:
    """Search on from a depth, -1 at the start. Returns the depth paused at, or -1 at the end."""
    degree = found.paths.shape[1]
    histograms = np.empty((2, len(bins.attribute) + 2 * len(bins.ordered)))
    sums = np.empty_like(tree.sums)
    buckets = np.empty(len(tree.rows), np.int32)
    fresh = depth < 0
    depth = max(depth, 0)
    while depth >= 0 and (fresh or work > 0):
        # A search of degree 2 is cheap enough to list the best of every pair of attributes.
        least = found.best[0] - spread * (found.best[0] - floor)
        cutoff = least if degree <= 2 or found.listed[0] >= 0 else found.best[0]
        if fresh:
            work -= _expand(bins, weights, tree, found, depth, cutoff, cost, histograms)
            fresh = False
            continue
        at = tree.cursor[depth + 1]
        if at == tree.length[depth + 1]:
            depth -= 1
            continue
        literal = tree.literals[depth + 1, at]
        if degree - depth == 2 and len(tree.needs) == 0:
            attribute, end = bins.attribute[literal >> 1], at
            while end < tree.length[depth + 1]:
                if bins.attribute[tree.literals[depth + 1, end] >> 1] != attribute:
                    break
                end += 1
            if depth > 0 or attribute % parts == part:
                scratch = (histograms[0], sums, buckets)
                work -= _sweep(bins, weights, tree, found, depth, end, least, cost, scratch)
            tree.cursor[depth + 1] = end
            continue
        tree.cursor[depth + 1] += 1
        if tree.bounds[depth + 1, at] > cutoff and (depth > 0 or at // 2 % parts == part):
            tree.path[depth] = literal
            tree.size[depth + 1] = _keep(bins, tree.rows[: tree.size[depth]], literal)
            work -= tree.size[depth]
            depth += 1
            fresh = True
    return depth


@kernel
def _expand(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    depth: int,
    cutoff: float,
    cost: float,
    histograms: np.ndarray,
) -> int:
    """Value every child of the node, and list those worth entering. Returns the work done."""
    offered = tree.literals[depth, tree.cursor[depth] : tree.length[depth]]
    live = _attributes(bins, offered)
    histograms[:] = 0.0
    negative = 0.0
    for row in tree.rows[: tree.size[depth]]:
        weight = weights[row]
        negative += min(weight, 0.0)
        histogram = histograms[1 if weight > 0 else 0]
        for a in live:
            histogram[bins.codes[row, a]] += weight
    net, positive = tree.sums[0], tree.sums[1]
    _literal_sums(bins, histograms[0], live, net)
    _literal_sums(bins, histograms[1], live, positive)
    mass = _condition_sums(bins, tree, depth, live, histograms[0])

    left, count = found.paths.shape[1] - depth, 0
    last = tree.path[depth - 1] if depth else -1
    for literal in offered:
        a = bins.attribute[literal >> 1]
        dominated = net[literal] <= negative * (1 - 1e-13)
        net[literal] += positive[literal]
        admissible = True
        if len(tree.needs):  # a literal that loses weight may yet gain purity
            coverage = tree.sums[2, literal]
            dominated = coverage < tree.needs[0] or coverage >= mass * (1 - 1e-13)
            for k in range(1, len(tree.needs)):
                admissible &= tree.sums[2 + k, literal] >= tree.needs[k]
        previous = bins.attribute[last >> 1] if depth else a
        if dominated or (depth and a == previous and bins.ordered[a] and (literal ^ last) & 1 == 0):
            continue  # the second of two like thresholds on one attribute is found on its own
        tree.path[depth] = literal
        slot = _slot(found, previous, a, len(bins.ordered))
        if admissible:
            _record(found, slot, net[literal] - cost * (depth + 1), tree.path, depth + 1)
        bound = positive[literal] - cost * (depth + 2)
        if left > 1 and bound > cutoff:
            tree.literals[depth + 1, count], tree.bounds[depth + 1, count] = literal, bound
            count += 1
    if left > 2:
        # Far from the leaves, weak children go first: they take the long lists and die early.
        # The sweep needs its literals by attribute.
        sort_both(tree.literals[depth + 1, :count], tree.bounds[depth + 1, :count], left > 3)
    tree.length[depth + 1], tree.cursor[depth + 1] = count, 0
    return tree.size[depth] * len(live) + histograms.size + 4 * len(offered)


@kernel
def _condition_sums(
    bins: Bins, tree: Tree, depth: int, live: np.ndarray, histogram: np.ndarray
) -> float:
    """Sum each condition's terms under each literal. Returns the node's own coverage."""
    rows, mass = tree.rows[: tree.size[depth]], 0.0
    for k in range(len(tree.needs)):
        histogram[:] = 0.0
        _accumulate(bins, tree.terms[k], rows, live, histogram)
        _literal_sums(bins, histogram, live, tree.sums[2 + k])
    for row in rows[: len(rows) if len(tree.needs) else 0]:
        mass += tree.terms[0, row]
    return mass


@kernel
def _sweep(
    bins: Bins,
    weights: np.ndarray,
    tree: Tree,
    found: Found,
    depth: int,
    end: int,
    least: float,
    cost: float,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> int:
    """Value each literal of the next attribute with each later literal, reading each row once."""
    histogram, sums, buckets = scratch
    inside, known = sums[0], sums[1]
    at, count = tree.cursor[depth + 1], tree.length[depth + 1]
    listed = tree.literals[depth + 1]
    a = bins.attribute[listed[at] >> 1]
    live = _attributes(bins, listed[at:count])
    base, columns = bins.first[a] + 2 * a, bins.first[a + 1] - bins.first[a]
    starts = _bucket(bins.codes[:, a], tree.rows[: tree.size[depth]], base, columns + 2, buckets)

    histogram[base:] = 0.0
    _accumulate(bins, weights, buckets[starts[columns + 1] : starts[columns + 2]], live, histogram)
    _literal_sums(bins, histogram, live, known)
    for other in listed[at:count]:
        known[other] = tree.sums[0, other] - known[other]

    histogram[base:] = 0.0
    top, column, charge = columns + 1, -1, cost * (depth + 2)
    for position in range(end - 1, at - 1, -1):
        literal = listed[position]
        if literal >> 1 != column:  # make `inside` the sums over the rows that pass this test
            column = literal >> 1
            low = column - bins.first[a]
            if bins.ordered[a]:
                low += 1
            else:
                top = low + 1
                histogram[base:] = 0.0
            _accumulate(bins, weights, buckets[starts[low] : starts[top]], live, histogram)
            _literal_sums(bins, histogram, live, inside)
            top = low
        tree.path[depth] = literal
        for later in range(position + 1, count):
            other = _index(listed[_index(later)])
            value = (known[other] - inside[other] if literal & 1 else inside[other]) - charge
            if value > least:
                slot = _slot(found, a, bins.attribute[listed[later] >> 1], len(bins.ordered))
                if value > found.values[slot]:
                    tree.path[depth + 1] = listed[later]
                    _record(found, slot, value, tree.path, depth + 2)
    return tree.size[depth] * (len(live) + 2) + 2 * (end - at) * (count - at)


@kernel
def _slot(found: Found, previous: int, last: int, attributes: int) -> int:
    if found.listed[0] >= 0:
        return min(found.listed[0], len(found.values) - 1)
    return (previous * attributes + last) % MOST_SLOTS


@kernel
def _record(found: Found, slot: int, value: float, path: np.ndarray, degree: int) -> None:
    if value > found.values[slot]:
        found.values[slot], found.degrees[slot] = value, degree
        for d in range(degree):
            found.paths[slot, d] = path[d]
        found.best[0] = max(found.best[0], value)
        found.listed[0] += found.listed[0] >= 0


@kernel
def _accumulate(
    bins: Bins, weights: np.ndarray, rows: np.ndarray, live: np.ndarray, histogram: np.ndarray
) -> None:
    codes = bins.codes
    for at in range(len(rows)):
        row = _index(rows[at])
        weight = weights[row]
        for b in range(len(live)):
            histogram[_index(codes[row, _index(live[b])])] += weight


@kernel
def _literal_sums(bins: Bins, histogram: np.ndarray, live: np.ndarray, sums: np.ndarray) -> None:
    """From the weight in each bin to the weight under each literal."""
    first, ordered = bins.first, bins.ordered
    for b in range(len(live)):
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


@kernel
def _attributes(bins: Bins, literals: np.ndarray) -> np.ndarray:
    """The attributes that these literals test."""
    live = np.zeros(len(bins.ordered), np.int32)
    for literal in literals:
        live[bins.attribute[literal >> 1]] = 1
    count = 0
    for a in range(len(live)):
        if live[a]:
            live[count] = a
            count += 1
    return live[:count]


@kernel
def _bucket(
    codes: np.ndarray, rows: np.ndarray, base: int, width: int, out: np.ndarray
) -> np.ndarray:
    """Sort the rows by bin into ``out``; returns where each bin starts."""
    starts = np.zeros(width + 2, np.int32)
    for row in rows:
        starts[codes[row] - base + 2] += 1
    for b in range(2, width + 2):
        starts[b] += starts[b - 1]
    for row in rows:
        b = codes[row] - base + 1
        out[starts[b]] = row
        starts[b] += 1
    return starts


@kernel
def _keep(bins: Bins, rows: np.ndarray, literal: int) -> int:
    """Move the rows on which the literal holds to the front, and count them."""
    a = bins.attribute[literal >> 1]
    tested, unknown = (literal >> 1) + 2 * a, bins.first[a + 1] + 2 * a + 1
    count = 0
    for at in range(len(rows)):
        code = bins.codes[rows[at], a]
        passes = code > tested if bins.ordered[a] else code == tested
        if code != unknown and passes != (literal & 1):
            rows[at], rows[count] = rows[count], rows[at]
            count += 1
    return count


@kernel
def sort_both(literals: np.ndarray, bounds: np.ndarray, by_bound: bool) -> None:
    """Shell sort of both arrays, which compiles far sooner than numpy's."""
    step = len(literals) // 2
    while step:
        for start in range(step, len(literals)):
            i, j = start - step, start
            while i >= 0 and (bounds[i] > bounds[j] if by_bound else literals[i] > literals[j]):
                literals[i], literals[j] = literals[j], literals[i]
                bounds[i], bounds[j] = bounds[j], bounds[i]
                i, j = i - step, i
        step = 1 if step == 2 else step * 5 // 11
