"""The master of a smooth loss, solved by Newton's method only as closely as each round needs."""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.pool import WeightedPool
from lpmodels.lad.quadratic_margin import QuadraticMarginProblem
from lpmodels.pricing.pricer import Column
from solvers.column_generation import MasterSolution, Priced

SmoothProblem = PenalisedProblem | QuadraticMarginProblem
_FINEST = 1e-9  # of the least charge


class NewtonMaster:
    solver = "newton"

    def __init__(self, problem: SmoothProblem) -> None:
        self._pool = WeightedPool(problem)
        self.retarget(problem)

    def retarget(self, problem: SmoothProblem) -> None:
        """Go on to the same rows under another parameter, from the last solution."""
        self._pool.literal_cost = problem.literal_cost
        self.problem, self.maximize = problem, problem.maximize
        self._level = min(problem.least_charge or problem.slope, problem.slope * problem.table.rows)
        self._tolerance = 0.05

    def solve(self, time_limit: float | None) -> MasterSolution:
        problem, pool = self.problem, self._pool
        rows, tolerance = pool.dual(problem)[1], self._tolerance * self._level
        v, w = problem.descend(rows, pool.start, tolerance, time_limit)
        weights = pool.model(problem, w, dust=0.0)
        objective = problem.objective(weights, pool.scores(weights))
        prices = pool.prices(problem, problem.feasible(v))
        pool.move_to(w, pool.values(prices.weights) > pool.floors(prices) - 0.3 * self._level)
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
