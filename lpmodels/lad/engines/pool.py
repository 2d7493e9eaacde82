"""The columns that a master holds, with their covers, and what all the masters share."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from lpmodels.core.engines import Accepts, Need
from lpmodels.core.estimator import Solving
from lpmodels.kernels.covers import SignedCovers, gather, spread
from lpmodels.kernels.real_columns import WithRealColumns
from lpmodels.lad.models.problem import RuleProblem, RuleWeights
from lpmodels.pricing.conjunction import charged_degree
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.solvers.generation.rounds import MasterSolution, Priced

WARM = Need[RuleProblem](lambda _, solving: solving.warm)  # or else the Pyomo model is solved


class ColumnPool:
    """At most one column for each sign, cover and charge. ``problem`` may change, but no row.

    A linear term's row of ``covers`` is empty. ``linear`` marks it, and ``numbers`` has its values.
    """

    def __init__(self, problem: RuleProblem) -> None:
        self.problem, self.columns = problem, list[Column]()
        self.covers = np.empty((0, problem.table.rows), bool)
        self.numbers = np.empty((0, problem.table.rows))
        self._keys: list[tuple[int, int, bytes]] = []
        self._starters = self.add(problem.start)

    def add(self, columns: Sequence[Column], by_degree: bool = False) -> int:
        known, listed, covers = set(self._keys), set(self.columns), []
        numbers = []
        for column in (column for column in columns if column not in listed):
            cover = self.problem.table.cover(column.conjunction)
            degree = column.conjunction.degree if self.problem.literal_cost or by_degree else 0
            linear = isinstance(column.conjunction, LinearTerm)
            content = repr(column.conjunction).encode() if linear else np.packbits(cover).tobytes()
            key = (column.sign, degree, content)
            if key not in known:
                known.add(key)
                self._keys.append(key)
                self.columns.append(column)
                covers.append(np.zeros(len(cover), bool) if linear else cover)
                numbers += [cover] * linear
        self.covers = np.vstack([self.covers, *covers])
        self.numbers = np.vstack([self.numbers, *numbers])
        self.linear = np.array([isinstance(c, LinearTerm) for _, c in self.columns], bool)
        self.signs = np.array([column.sign for column in self.columns], float)
        self.degrees = np.array([charged_degree(column.conjunction) for column in self.columns])
        self.factors = self.problem.factors([column.conjunction for column in self.columns])
        return len(covers)

    def keep(self, kept: np.ndarray) -> np.ndarray:
        """Drop the others, but for those that make the master feasible. Returns the mask used."""
        kept = kept | (np.arange(len(kept)) < self._starters)
        self.columns = [self.columns[j] for j in np.flatnonzero(kept)]
        self._keys = [self._keys[j] for j in np.flatnonzero(kept)]
        self.covers, self.signs = self.covers.compress(kept, axis=0), self.signs[kept]
        self.degrees, self.factors = self.degrees[kept], self.factors[kept]
        self.numbers, self.linear = self.numbers[kept[self.linear]], self.linear[kept]
        return kept

    def matrix(self, ahead: np.ndarray, first: int = 0) -> SignedCovers:
        """These covers, and then the signed columns from the ``first`` on."""
        covers, signs = (
            np.vstack([ahead, self.covers[first:]]),
            np.r_[[1.0] * len(ahead), self.signs[first:]],
        )
        if not self.linear.any():
            return SignedCovers(covers, signs)
        return WithRealColumns(
            covers, signs, len(ahead) + np.flatnonzero(self.linear[first:]), self.numbers
        )

    def values(self, v: np.ndarray) -> np.ndarray:
        """Each column's value in its pricing problem."""
        covered = gather(self.covers, v)
        covered[self.linear] = self.numbers @ v
        return self.signs * covered / self.factors - self.problem.literal_cost * self.degrees

    def gains(self, prices: Prices) -> np.ndarray:
        """Each column's reduced cost, signed so that a positive one improves the master."""
        return self.values(prices.weights) - [prices.floors[sign] for sign, _ in self.columns]

    def prices(self, v: np.ndarray) -> Prices:
        if not self.problem.maximize:  # only the margin's thresholds depend on the columns
            return self.problem.prices(v, {})
        values = self.values(v)
        best = {sign: values[self.signs == sign].max(initial=0.0) for sign in (1, -1)}
        return self.problem.prices(v, best)

    def scores(self, weights: RuleWeights) -> np.ndarray:
        rest = dict(weights)
        known = np.array([rest.pop(conjunction, 0.0) for _, conjunction in self.columns])
        others = sum(weight * self.problem.table.cover(c) for c, weight in rest.items())
        if self.linear.any():
            others = others + known[self.linear] @ self.numbers
        return spread(self.covers, known) + others


class Engine:
    """A ``Master`` that solves the standardised problem, and trusts nothing of the answer.

    The objective is recomputed from the weights, and the bound from duals made feasible first.
    """

    accepts: ClassVar[Accepts[RuleProblem]]
    solver: str  # the one that ran

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        self.pool, self.solving, self.maximize = ColumnPool(problem), solving, problem.maximize
        self.retarget(problem)

    def retarget(self, problem: RuleProblem) -> None:
        """Go on to the same rows under another parameter, from the present columns."""
        self.problem = self.pool.problem = problem
        self.standard, self.units = problem.standardised()

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        raise NotImplementedError

    def solution(self, weights: RuleWeights, v: np.ndarray, **more: Any) -> MasterSolution:
        """From the weights and duals of the standardised problem."""
        weights, v = self.problem.from_standard(weights), self.problem.feasible(self.units.dual * v)
        objective = self.problem.objective(weights, self.pool.scores(weights))
        return MasterSolution(
            objective=objective, duals=self.pool.prices(v), values=weights, **more
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        return self.problem.bound(solution.duals.weights, priced.bounds)

    def add(self, columns: Sequence[Column]) -> int:
        return self.pool.add(columns)


def greatest_gain(prices: Prices, priced: Priced) -> float:
    """A bound on any column's reduced cost, signed as in ``ColumnPool.gains``."""
    return float(max(np.subtract(priced.bounds, list(prices.floors.values()))))
