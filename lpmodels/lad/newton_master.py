"""The master of a smooth loss, solved by Newton's method only as closely as each round needs."""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.pool import ColumnPool
from lpmodels.lad.problem import net_weights
from lpmodels.lad.quadratic_margin import QuadraticMarginProblem
from lpmodels.pricing.pricer import Column
from solvers.column_generation import MasterSolution, Priced

SmoothProblem = PenalisedProblem | QuadraticMarginProblem
_FINEST = 1e-9  # of the least charge


class NewtonMaster:
    def __init__(self, problem: SmoothProblem) -> None:
        self._pool = pool = ColumnPool(problem)
        theta = problem.dual(pool.covers, pool.signs, pool.degrees)[1].theta
        self._own = len(theta) - len(problem.start)
        self._w = 0.5 * (theta >= 0)  # the problem's own variables, then the pool's columns
        self.retarget(problem)

    def retarget(self, problem: SmoothProblem) -> None:
        """Go on to the same rows under another parameter, from the last solution."""
        self._pool.literal_cost = problem.literal_cost
        self.problem, self.maximize = problem, problem.maximize
        self._level = problem.least_charge or problem.slope
        self._tolerance = 0.05

    def solve(self, time_limit: float | None) -> MasterSolution:
        problem, pool, own = self.problem, self._pool, self._own
        rows = problem.dual(pool.covers, pool.signs, pool.degrees)[1]
        start = np.append(self._w, np.zeros(len(rows.sign) - len(self._w)))
        v, w = problem.descend(rows, start, self._tolerance * self._level, time_limit)
        weights = problem.read_dual(w[:own], net_weights(pool.columns, w[own:], dust=0.0))
        objective = problem.objective(weights, pool.scores(weights))
        prices = pool.prices(problem, problem.feasible(v))
        near = pool.values(prices.weights) > pool.floors(prices) - 0.3 * self._level
        kept = (w[own:] > 0) | near
        kept[: len(problem.start)] = True
        pool.keep(kept)
        self._w = w[np.append(np.ones(own, bool), kept)]
        provisional = self._tolerance > _FINEST
        return MasterSolution(
            objective=objective, duals=prices, values=weights, provisional=provisional
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        excess = max(np.subtract(priced.bounds, list(solution.duals.floors.values()))) / self._level
        self._tolerance = max(
            np.clip(excess / 10, self._tolerance / 30, 0.8 * self._tolerance), _FINEST
        )
        return self.problem.bound(solution.duals.weights, priced.bounds)

    def add(self, columns: Sequence[Column]) -> int:
        return self._pool.add(columns)
