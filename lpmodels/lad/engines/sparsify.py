"""Fewer and shorter rules: with the same scores, or nearly."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg.blas import dger
from scipy.optimize import nnls

from lpmodels.lad.engines.pool import ColumnPool
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, columns_of, net_weights, scores_of
from lpmodels.pricing.conjunction import ALWAYS, Conjunction, conjunction_of, literals_of
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.pricing.table import BinaryTable
from solvers.column_generation import Priced

_INTERIOR_ZERO = 1e-7  # of the largest weight: what an interior-point method leaves of a 0


def tidy(table: BinaryTable, weights: RuleWeights) -> RuleWeights:
    """The same scores from the shortest conjunction for each cover, heaviest first.

    The one kept had the sign of the sum, since it may be admissible with that sign only. Linear
    terms come last.
    """
    alike: dict[bytes, list[tuple[Conjunction, float]]] = {}
    terms: RuleWeights = {c: w for c, w in weights.items() if isinstance(c, LinearTerm) and w}
    for conjunction, weight in weights.items():
        if not isinstance(conjunction, LinearTerm) and (cover := table.cover(conjunction)).any():
            alike.setdefault(cover.tobytes(), []).append((_shortened(table, conjunction), weight))
    merged: RuleWeights = {}
    for pairs in alike.values():
        if total := sum(weight for _, weight in pairs):
            same_sign = [c for c, weight in pairs if (weight > 0) == (total > 0) and weight]
            merged[min(same_sign, key=lambda c: (c.degree, c))] = total
    rules = sorted(merged.items(), key=lambda pair: (-abs(pair[1]), pair[0]))
    return dict(rules + sorted(terms.items(), key=lambda pair: -abs(pair[1])))


def _shortened(table: BinaryTable, conjunction: Conjunction) -> Conjunction:
    """Without the literals that exclude no row."""
    literals, covered = list(literals_of(conjunction)), table.cover(conjunction).sum()
    for literal in list(literals):
        rest = [other for other in literals if other != literal]
        if table.cover(conjunction_of(rest)).sum() == covered:
            literals = rest
    return conjunction_of(literals)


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
    inverse, left = np.asfortranarray(np.linalg.inv(H)), np.arange(len(weights)) >= fixed
    while left.any():
        costs = weights[left] ** 2 / inverse.diagonal()[left] / 2
        j = int(np.flatnonzero(left)[costs.argmin()])
        yield j, float(costs.min())
        column = inverse[:, j].copy()
        weights = weights - weights[j] / column[j] * column
        inverse = dger(-1 / column[j], column, column, a=inverse, overwrite_a=True)
        left[j] = False
