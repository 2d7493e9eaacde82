"""Simulated annealing for the widest margin of a few rules.

With few rules the margin rises only when several move together, so single swaps soon stall. The
weights of each sign are whole numbers that sum to ``total``. Then so are the scores, and one
histogram gives the objective of (MP).
"""

import numpy as np

from lpmodels.solvers.compiled import kernel

_COOLING = 0.1  # the last temperature, as a share of the first


@kernel
def anneal(
    covers: np.ndarray,
    signs: np.ndarray,
    y: np.ndarray,
    costs: np.ndarray,
    squared: bool,
    start: np.ndarray,
    most: int,
    temperature: float,
    draws: np.ndarray,
) -> np.ndarray:
    """The best weights met. Each row of ``draws`` has five uniform numbers for one move, which
    hands some or all of a rule's weight to another of its sign. Positive rules come first."""
    weights, best, total = start.copy(), start.copy(), start.sum() // 2
    held, size, positives = np.zeros(most + 1, np.int64), 0, (signs > 0).sum()
    scores = np.zeros(len(y), np.int32)
    for j in range(len(weights)):
        if weights[j]:
            held[size], size = j, size + 1
            for i in range(len(y)):
                scores[i] += weights[j] * signs[j] * np.int32(covers[j, i])
    bases = np.where(y, total, 3 * total + 1).astype(np.int32)
    masses, record, value = np.zeros(4 * total + 2), -np.inf, -np.inf
    for step in range(len(draws)):
        first, second, third, fourth, fifth = draws[step]
        giver = held[int(first * size)]
        low, high = (0, positives) if signs[giver] > 0 else (positives, len(signs))
        taker = held[int(third * size)] if second < 0.3 else low + int(third * (high - low))
        whole = fourth < 0.4 or (size == most and not weights[taker])
        amount = weights[giver] if whole else 1 + int(weights[giver] * (fourth - 0.4))
        if step == 0:
            taker, amount = giver, 0
        elif taker == giver or signs[taker] != signs[giver]:
            continue
        change, gains, loses = np.int32(amount * signs[giver]), covers[taker], covers[giver]
        masses[:] = 0.0
        for i in range(len(y)):
            score = scores[i] + change * (np.int32(gains[i]) - np.int32(loses[i]))
            masses[np.uint32(bases[i] + (score if y[i] else -score))] += costs[i]
        new = _margin(masses[: 2 * total + 1], squared) + _margin(masses[2 * total + 1 :], squared)
        if new < value + temperature * _COOLING ** (step / len(draws)) * np.log(1 - fifth):
            continue
        for i in range(len(y)):
            scores[i] += change * (np.int32(gains[i]) - np.int32(loses[i]))
        weights[giver] -= amount
        weights[taker] += amount
        value, size = new, 0
        for j in range(len(weights)):
            if weights[j]:
                held[size], size = j, size + 1
        if value > record:
            record, best = value, weights.copy()
    return best


@kernel
def _margin(masses: np.ndarray, squared: bool) -> float:
    """The best r >= 0 less its violations, from the costs of the rows at each score, -1 to 1."""
    half, best = len(masses) // 2, -np.inf
    mass = first = second = 0.0
    for at in range(len(masses)):
        r = (at - half) / half
        if at >= half:
            paid = (mass * r * r - 2 * first * r + second) / 2 if squared else mass * r - first
            best = max(best, r - paid)
        mass, first, second = mass + masses[at], first + masses[at] * r, second + masses[at] * r * r
    return best
