"""A hard limit on the number of rules, by backward elimination from the optimum.

The best model of a given size is a hard problem, and this is a heuristic for it. The optimum
without the limit still bounds how far the result can be from the best.
"""

from collections.abc import Callable, Sequence

import numpy as np

from lpmodels.lad.pool import ColumnPool
from lpmodels.lad.problem import RuleProblem, Weights
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.pricer import Column, Prices
from solvers.column_generation import Priced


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


def within_budget(
    problem: RuleProblem,
    weights: Weights,
    row_weights: np.ndarray | None,
    most: int,
    refit: Callable[[ListPricer], Weights],
) -> Weights:
    """Drop the rules that the others can best stand in for, and refit after each third."""
    while len(rules := {c: w for c, w in weights.items() if c != ALWAYS}) > most:
        size = most if len(rules) < 1.5 * most + 2 else max(most, 2 * len(rules) // 3)
        columns = [Column(1 if w > 0 else -1, c) for c, w in rules.items()]
        covers = problem.table.covers(rules)
        kept = _hardest_to_replace(covers, np.array(list(rules.values())), row_weights, size)
        weights = refit(ListPricer(problem, [columns[j] for j in kept]))
    return weights


def _hardest_to_replace(
    covers: np.ndarray, weights: np.ndarray, row_weights: np.ndarray | None, size: int
) -> np.ndarray:
    """Each step drops the rule whose loss moves the scores least, in the sense of least squares."""
    covariance = np.cov(covers, aweights=row_weights, bias=True)
    inverse = np.linalg.inv(covariance + 1e-6 * np.eye(len(weights)))
    left = np.ones(len(weights), bool)
    for _ in range(len(weights) - size):
        j = np.flatnonzero(left)[np.argmin(weights[left] ** 2 / inverse.diagonal()[left])]
        share = inverse[j] / inverse[j, j]
        weights, inverse = weights - weights[j] * share, inverse - np.outer(share, inverse[j])
        left[j] = False
    return np.flatnonzero(left)
