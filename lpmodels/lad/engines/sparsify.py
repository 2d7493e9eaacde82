"""Fewer and shorter rules: with the same scores, or nearly."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg.blas import dger
from scipy.optimize import nnls

from lpmodels.kernels.squares import scaled_square
from lpmodels.lad.engines.pool import ColumnPool
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, columns_of, net_weights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from lpmodels.solvers.generation.rounds import Priced

_INTERIOR_ZERO = 1e-7  # of the largest weight: what an interior-point method leaves of a 0
_SHRINK_AT = 0.9
_NEGLIGIBLE = 0.01  # of the heaviest rule's weight


def tidy(table: BinaryTable, weights: RuleWeights) -> RuleWeights:
    """The same scores from the shortest conjunction for each cover, heaviest first.

    The one kept had the sign of the sum, since it may be admissible with that sign only. Linear
    terms come last.
    """
    alike: dict[bytes, list[tuple[Conjunction, float]]] = {}
    terms: RuleWeights = {c: w for c, w in weights.items() if isinstance(c, LinearTerm) and w}
    for conjunction, weight in weights.items():
        if not isinstance(conjunction, LinearTerm) and (cover := table.cover(conjunction)).any():
            alike.setdefault(np.packbits(cover).tobytes(), []).append(
                (_shortened(table, conjunction), weight)
            )
    merged: RuleWeights = {}
    for pairs in alike.values():
        if total := sum(weight for _, weight in pairs):
            same_sign = [c for c, weight in pairs if (weight > 0) == (total > 0) and weight]
            merged[min(same_sign, key=lambda c: (c.degree, c))] = total
    rules = sorted(merged.items(), key=lambda pair: (-abs(pair[1]), pair[0]))
    return dict(rules + sorted(terms.items(), key=lambda pair: -abs(pair[1])))


def _shortened(table: BinaryTable, conjunction: Conjunction) -> Conjunction:
    """Without the literals that exclude no row."""
    literals, covered = list(literals_of(conjunction)), np.count_nonzero(table.cover(conjunction))
    for literal in list(literals):
        rest = [other for other in literals if other != literal]
        if np.count_nonzero(table.cover(conjunction_of(rest))) == covered:
            literals = rest
    return conjunction_of(literals)


def without_negations(problem: RuleProblem, weights: RuleWeights) -> RuleWeights:
    """The same scores, at no higher charge, with one rule of each two that split the rows.

    That is a P + b (1 - P) = (a - b) P + b. On a blank a literal and its negation are both false,
    so they do not split the rows, and both stay. So do two of opposite signs under the margin,
    which has no free intercept: rows (3) make each sign's weights sum to 1.
    """
    weights, seen = dict(weights), dict[bytes, Conjunction]()
    for rule in _rules_of(weights):
        cover = problem.table.cover(rule)
        other = seen.pop(np.packbits(~cover).tobytes(), None)
        if other is None:
            seen[np.packbits(cover).tobytes()] = rule
            continue
        if weights[rule] * weights[other] > 0:  # only the heavier one keeps its sign
            dropped, kept = sorted((rule, other), key=lambda c: abs(weights[c]))
        elif problem.maximize:
            continue
        else:
            kept, dropped = sorted((rule, other), key=lambda c: (c.degree, -abs(weights[c])))
        moved = weights.pop(dropped)
        weights[kept] -= moved
        weights[ALWAYS] = weights.get(ALWAYS, 0.0) + moved
    return {c: weight for c, weight in weights.items() if weight}


def without_negligible(problem: RuleProblem, weights: RuleWeights, worst: float) -> RuleWeights:
    """Without the rules of next to no weight, as far as the objective gets no worse than ``worst``.

    Near the optimum of a smooth loss, that costs only the square of the weight. No solver is used.
    """
    rules, table = _rules_of(weights), problem.table
    least = _NEGLIGIBLE * max((abs(weights[c]) for c in rules), default=0.0)
    light = sorted((c for c in rules if abs(weights[c]) < least), key=lambda c: abs(weights[c]))
    scores, sense = scores_of(table, weights if light else {}), 1 if problem.maximize else -1
    for rule in light:
        fewer, cover = dict(weights), table.cover(rule)
        weight = fewer.pop(rule)
        if isinstance(problem, PenalisedProblem):  # the intercept takes over its mean
            heir, inherited = ALWAYS, weight * np.average(cover, weights=problem.loss.weights)
        else:  # the heaviest of its sign takes it over, which keeps rows (3)
            heir = max(fewer, key=lambda c: fewer[c] * weight)
            inherited = weight if fewer[heir] * weight > 0 else 0.0
        fewer[heir] = fewer.get(heir, 0.0) + float(inherited)
        moved = scores - weight * cover + inherited * table.cover(heir)
        if sense * problem.objective(fewer, moved) >= sense * worst:
            weights, scores = fewer, moved
    return weights


def _rules_of(weights: RuleWeights) -> list[Conjunction]:
    return [c for c, w in weights.items() if w and c.degree and not isinstance(c, LinearTerm)]


def basic_weights(problem: RuleProblem, weights: RuleWeights, literals: bool) -> RuleWeights:
    """A crossover: few rules with the scores and sums of an interior point's many small weights.

    Non-negative least squares is an active-set method, so the columns that it keeps are
    independent. ``literals`` says whether the sum that counts literals matters.
    """
    zero = _INTERIOR_ZERO * max((abs(w) for c, w in weights.items() if c != ALWAYS), default=0.0)
    kept = {c: w for c, w in weights.items() if abs(w) > zero or c == ALWAYS}
    if len(columns := columns_of(kept)) < 2:
        return kept
    signs = np.array([column.sign for column in columns])
    sums = problem.sums(signs, np.array([c.degree for c in kept]))[: None if literals else -1]
    sums = sums * problem.factors([*kept])
    A = np.vstack([problem.table.covers(kept).T * signs, sums])
    wanted = np.append(scores_of(problem.table, kept), sums @ np.abs([*kept.values()]))
    return net_weights(columns, nnls(A, wanted, maxiter=30 * len(columns))[0], zero)


class ListPricer:
    """Prices the given columns and no others."""

    def __init__(self, problem: RuleProblem, columns: Sequence[Column]) -> None:
        self._pool = ColumnPool(problem)
        self._pool.add(columns)

    def price(self, duals: Prices, time_limit: float | None) -> Priced:
        pool, values = self._pool, self._pool.values(duals.weights)
        return Priced(
            columns=pool.columns,
            bounds=[
                values[pool.signs == s].max(initial=floor) for s, floor in duals.floors.items()
            ],
        )


def eliminations(H: np.ndarray, weights: np.ndarray, fixed: int = 0) -> Iterator[tuple[int, float]]:
    """Backward elimination from the minimum of a quadratic with the Hessian H.

    Each step gives the weight whose removal costs least once the others adjust, and that cost. The
    first ``fixed`` ones stay.
    """
    inverse, positions = np.asfortranarray(np.linalg.inv(H)), np.arange(len(weights))
    left = positions >= fixed
    while left.any():
        costs = weights[left] ** 2 / inverse.diagonal()[left] / 2
        j = int(np.flatnonzero(left)[costs.argmin()])
        yield int(positions[j]), float(costs.min())
        column = inverse[:, j].copy()
        weights = weights - weights[j] / column[j] * column
        inverse = dger(-1 / column[j], column, column, a=inverse, overwrite_a=True)
        left[j] = False
        if left.sum() < _SHRINK_AT * len(left):  # the updates need only the weights that may go
            inverse = scaled_square(inverse.T, np.flatnonzero(left)).T
            positions, weights, left = positions[left], weights[left], left[left]
