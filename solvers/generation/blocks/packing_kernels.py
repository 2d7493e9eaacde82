"""Exact searches for the best packing: a bounded knapsack with conflicts, or a stable set.

A knapsack is searched depth first, under the bound of a dynamic program that ignores conflicts.
Where the capacity is small and the weights are whole, that bound is exact. Otherwise the program
runs on weights that are scaled and rounded down, which only loosens it.
"""

from typing import NamedTuple

import numpy as np

from lpmodels.solvers.compiled import kernel

_TIE = 1e-11  # of the gains' sum: a branch that can gain no more than this is not searched


class Packing(NamedTuple):
    """Whole numbers of items, with ``weights @ x <= capacity`` and no two that conflict.

    The binary ``switch``, or -1, picks the capacity from ``capacities``. At 0 it also forbids the
    ``tied`` items. An item has the value of its ``leader``. Only binaries lead others or conflict,
    and ``conflicts`` is among leaders. It has no rows if there are none.
    """

    weights: np.ndarray
    capacities: np.ndarray
    switch: int
    tied: np.ndarray
    leader: np.ndarray
    conflicts: np.ndarray


@kernel
def best_packing(
    packing: Packing,
    gains: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    table: np.ndarray,
    most_steps: int,
    x: np.ndarray,
) -> tuple[float, float]:
    """Put the best packing found in ``x``. Gives its gain, and a bound on any packing's.

    The two are equal unless the steps ran out. ``table`` is room for the dynamic program.
    """
    best, bound, trial = -np.inf, -np.inf, np.empty(len(x))
    for state in (1, 0):
        base, room, items, sizes, values, weights = _free_items(
            packing, state, gains, lower, upper, trial
        )
        if base == -np.inf:
            continue
        chosen = np.zeros(len(items), np.bool_)
        if weights.sum() > room or not len(packing.conflicts):
            gain, most = _knapsack(
                values, weights, room, items, packing.conflicts, table, most_steps, chosen
            )
        else:
            gain, most = _stable_set(values, items, packing.conflicts, most_steps, chosen)
        bound = max(bound, base + most)
        if base + gain > best:
            best = base + gain
            for k in range(len(items)):
                trial[items[k]] += sizes[k] * chosen[k]
            for j in range(len(x)):
                x[j] = trial[packing.leader[j]]
    return best, bound


@kernel
def best_knapsacks(
    numbers: np.ndarray,
    spans: np.ndarray,
    weights: np.ndarray,
    capacities: np.ndarray,
    switches: np.ndarray,
    tied: np.ndarray,
    gains: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    table: np.ndarray,
    x: np.ndarray,
    best: np.ndarray,
) -> None:
    """``best_packing`` for these spans of the variables. A proved gain goes to ``best``."""
    leaders, no_conflicts = np.arange(len(x)), np.zeros((0, 0), np.bool_)
    for k in numbers:
        a, b = spans[k]
        packing = Packing(
            weights[a:b], capacities[k], switches[k], tied[a:b], leaders[: b - a], no_conflicts
        )
        gain, bound = best_packing(
            packing, gains[a:b], lower[a:b], upper[a:b], table, len(table) // 2, x[a:b]
        )
        if gain >= bound:
            best[k] = gain


@kernel
def _free_items(
    packing: Packing,
    state: int,
    gains: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    x: np.ndarray,
) -> tuple:
    """With the switch in this state: what is forced, and the items that are left to choose.

    ``x`` gets the forced amounts. Gives their gain, which is -inf if they do not fit, and the room
    that is left. Then come each free item's variable, size, gain and weight, where a variable of
    several units is split into items of 1, 2, 4, ... of them.
    """
    n, switch, conflicts = len(gains), packing.switch, packing.conflicts
    gain, weight, most = np.zeros(n), np.zeros(n), upper.copy()
    x[:] = lower
    if switch >= 0:
        x[switch], most[switch] = max(x[switch], state), min(most[switch], state)
    for j in range(n):
        leader = packing.leader[j]
        gain[leader] += gains[j]
        weight[leader] += packing.weights[j]
        x[leader], most[leader] = max(x[leader], x[j]), min(most[leader], most[j])
        if (state == 0 and packing.tied[j]) or (len(conflicts) and conflicts[leader, leader]):
            most[leader] = min(most[leader], 0.0)
    base, room = 0.0, packing.capacities[state]
    for j in range(n):
        if packing.leader[j] == j and x[j] != 0:
            base += gain[j] * x[j]
            room -= weight[j] * x[j]
            for other in range(len(conflicts)):
                if conflicts[j, other]:
                    most[other] = 0.0
    items, sizes, count = np.empty(8 * n + 64, np.int64), np.empty(8 * n + 64), 0
    for j in range(n):
        if packing.leader[j] != j:
            continue
        if x[j] > most[j] or room < 0:
            base = -np.inf
        if gain[j] <= 0 or base == -np.inf:
            continue
        left, size = most[j] - x[j], 1.0
        if weight[j] > 0:
            left = min(left, np.floor(room / weight[j]))
        while left > 0:
            if count == len(items):
                items, sizes = np.concatenate((items, items)), np.concatenate((sizes, sizes))
            items[count], sizes[count] = j, min(size, left)
            left, size, count = left - sizes[count], 2 * size, count + 1
    items, sizes = items[:count], sizes[:count]
    return base, room, items, sizes, gain[items] * sizes, weight[items] * sizes


@kernel
def _scale(weights: np.ndarray, room: float, cells: int) -> float:
    """The factor on weights and room with which a row of the program has so many cells at most."""
    if room < cells - 1 and (weights == np.floor(weights)).all():
        return 1.0
    return (cells - 2) / room if room > 0 else 1.0


@kernel
def _add_item(before: np.ndarray, after: np.ndarray, value: float, weight: int) -> None:
    """One step of the dynamic program: the best gain for each capacity, with one more item."""
    for c in range(min(weight, len(after))):
        after[c] = before[c]
    without, within, target = before[weight:], before, after[weight:]
    for c in range(len(target)):
        taken = within[c] + value
        target[c] = taken if taken > without[c] else without[c]


@kernel
def _knapsack(
    values: np.ndarray,
    weights: np.ndarray,
    room: float,
    items: np.ndarray,
    conflicts: np.ndarray,
    table: np.ndarray,
    most_steps: int,
    chosen: np.ndarray,
) -> tuple[float, float]:
    m = len(values)
    if weights.sum() <= room:
        chosen[:] = True
        return values.sum(), values.sum()
    order = np.argsort(-values / (weights + 1e-300))
    values, weights, items = values[order], weights[order], items[order]
    scale = _scale(weights, room, len(table) // (m + 1))
    width = int(room * scale + 1e-7) + 1
    rest = table[: (m + 1) * width].reshape(m + 1, width)  # the most that items k, ... can add
    rest[m] = 0.0
    for k in range(m - 1, -1, -1):
        _add_item(rest[k + 1], rest[k], values[k], int(weights[k] * scale))

    # At each depth: the room and the gain so far, whether its item is taken, and the branches tried
    rooms, sums = np.empty(m + 1), np.empty(m + 1)
    taken, tried, path = np.zeros(m + 1, np.bool_), np.zeros(m + 1, np.int8), np.empty(m, np.int64)
    rooms[0], sums[0] = room, 0.0
    best, tie, k, length = 0.0, _TIE * values.sum(), 0, 0
    for _ in range(most_steps):
        if k < 0:
            return best, best
        cell = int(rooms[k] * scale + 1e-7)
        if tried[k] == 2 or sums[k] + rest[k, cell] <= best + tie:
            k -= 1
            length -= k >= 0 and taken[k]
            continue
        if k == m or rest[k, cell] == 0:
            best = sums[k]
            chosen[:] = False
            chosen[order[path[:length]]] = True
            continue
        if tried[k]:
            take = not taken[k]
        else:
            left = max(rooms[k] - weights[k], 0.0)
            take = values[k] + rest[k + 1, int(left * scale + 1e-7)] >= rest[k + 1, cell]
        tried[k] += 1
        taken[k] = take
        if take:
            fits = weights[k] <= rooms[k]
            for other in range(length if len(conflicts) else 0):
                fits = fits and not conflicts[items[k], items[path[other]]]
            if not fits:
                continue
            path[length] = k
            length += 1
        rooms[k + 1], sums[k + 1] = rooms[k] - take * weights[k], sums[k] + take * values[k]
        k += 1
        tried[k] = 0
    return best, rest[0, width - 1]


@kernel
def _stable_set(
    values: np.ndarray,
    items: np.ndarray,
    conflicts: np.ndarray,
    most_steps: int,
    chosen: np.ndarray,
) -> tuple[float, float]:
    """Branch and bound, in which weighted cliques cover the candidates."""
    m = len(values)
    if m == 0:
        return 0.0, 0.0
    order = np.argsort(values)
    values, items, words = values[order], items[order], (m + 63) // 64
    near, candidates = np.zeros((m, words), np.uint64), np.zeros((m + 1, words), np.uint64)
    for v in range(m):
        candidates[0, v >> 6] |= _bit(v)
        for u in range(m):
            if conflicts[items[v], items[u]]:
                near[v, u >> 6] |= _bit(u)
    listed, bounds = np.empty((m + 1, m), np.int32), np.empty((m + 1, m))
    left, sums, path = np.zeros(m + 1, np.int64), np.zeros(m + 1), np.empty(m, np.int64)
    left[0] = _cover(candidates[0], near, values, listed[0], bounds[0])
    best, tie, k, steps = 0.0, _TIE * values.sum(), 0, 0
    while k >= 0:
        if steps > most_steps:
            return best, max(best, bounds[0, min(left[0], m - 1)])
        left[k] -= 1
        if left[k] < 0 or sums[k] + bounds[k, left[k]] <= best + tie:
            k -= 1
            continue
        v = path[k] = listed[k, left[k]]
        candidates[k, v >> 6] &= ~_bit(v)
        for word in range(words):
            candidates[k + 1, word] = candidates[k, word] & ~near[v, word]
        sums[k + 1] = sums[k] + values[v]
        k += 1
        if sums[k] > best:
            best = sums[k]
            chosen[:] = False
            chosen[order[path[:k]]] = True
        left[k] = _cover(candidates[k], near, values, listed[k], bounds[k])
        steps += 1 + left[k] * words
    return best, best


@kernel
def _bit(v: int) -> np.uint64:
    return np.uint64(1) << np.uint64(v & 63)


@kernel
def _cover(
    candidates: np.ndarray,
    near: np.ndarray,
    values: np.ndarray,
    listed: np.ndarray,
    bounds: np.ndarray,
) -> int:
    """List the candidates, each with a bound on a stable set of it and those before it.

    Each clique pays off the least weight left among its members, from all of them. A candidate is
    listed once its weight is paid, as in Held, Cook and Sewell (2012).
    """
    uncovered, clique, count, total = candidates.copy(), candidates.copy(), 0, 0.0
    unpaid, members = values.copy(), np.empty(len(values), np.int64)
    for first in range(len(values)):
        while uncovered[first >> 6] & _bit(first):
            clique[:] = uncovered
            size, least = 0, np.inf
            for v in range(first, len(values)):
                if clique[v >> 6] & _bit(v):
                    for word in range(v >> 6, len(clique)):
                        clique[word] &= near[v, word]
                    members[size], least = v, min(least, unpaid[v])
                    size += 1
            total += least
            for v in members[:size]:
                unpaid[v] -= least
                if unpaid[v] <= 0:
                    uncovered[v >> 6] &= ~_bit(v)
                    listed[count], bounds[count] = v, total
                    count += 1
    return count


@kernel
def forced_gains(
    packing: Packing, gains: np.ndarray, lower: np.ndarray, upper: np.ndarray, table: np.ndarray
) -> np.ndarray:
    """For each free binary, bounds on the gain of a packing in which it is 0, and 1.

    They come from the dynamic program, run from both ends. No item may have another leader.
    """
    n = len(gains)
    forced, x = np.full((2, n), -np.inf), np.empty(n)
    for state in (1, 0):
        base, room, items, _, values, weights = _free_items(packing, state, gains, lower, upper, x)
        if base == -np.inf:
            continue
        m = len(items)
        room = min(room, np.maximum(upper - x, 0.0) @ packing.weights)
        scale = _scale(packing.weights, room, len(table) // (m + 3))
        width = int(room * scale + 1e-7) + 1
        rest = table[: (m + 3) * width].reshape(m + 3, width)
        rest[m:] = 0.0
        for k in range(m - 1, -1, -1):
            _add_item(rest[k + 1], rest[k], values[k], int(weights[k] * scale))
        own = np.full((2, n), base + rest[0, width - 1])
        for j in range(n):  # of an item that is not among the free ones
            cell = width - 1 - int(packing.weights[j] * scale)
            if packing.weights[j] > room or (state == 0 and packing.tied[j]):
                own[1, j] = -np.inf
            elif gains[j] <= 0:
                own[1, j] = base + gains[j] + rest[0, cell]
        before, after = rest[m + 1], rest[m + 2]
        for k in range(m):
            weight, without, within = int(weights[k] * scale), 0.0, 0.0
            for c in range(width):
                without = max(without, before[c] + rest[k + 1, width - 1 - c])
            for c in range(width - weight):
                within = max(within, before[c] + rest[k + 1, width - 1 - weight - c])
            own[0, items[k]], own[1, items[k]] = base + without, base + values[k] + within
            _add_item(before, after, values[k], weight)
            before, after = after, before
        if packing.switch >= 0:
            own[state, packing.switch] = base + rest[0, width - 1]
            own[1 - state, packing.switch] = -np.inf
        forced = np.maximum(forced, own)
    return forced
