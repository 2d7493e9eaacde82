"""The master of a smooth loss, solved by Newton's method only as closely as each round needs."""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.losses import Pinball
from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.pool import ColumnPool
from lpmodels.lad.problem import net_weights
from lpmodels.pricing.pricer import Column
from solvers.column_generation import MasterSolution, Priced
from solvers.native.covers import SignedCovers
from solvers.native.newton import minimise

_FINEST = 1e-9  # of the least charge


class NewtonMaster:
    def __init__(self, problem: PenalisedProblem) -> None:
        self._pool = ColumnPool(problem)
        self._w = np.zeros(1)  # the intercept, then the pool's columns
        self.retarget(problem)

    def retarget(self, problem: PenalisedProblem) -> None:
        """Go on to the same rows under another penalty, from the last solution."""
        self._pool.literal_cost = problem.literal_cost
        self.problem, self.maximize = problem, False
        self._level = problem.penalty + problem.literal_cost or problem.slope
        self._tolerance = 0.05

    def solve(self, time_limit: float | None) -> MasterSolution:
        problem, pool = self.problem, self._pool
        assert not isinstance(problem.standard, Pinball)
        rows = problem.dual(pool.covers, pool.signs, pool.degrees)[1]
        descent = minimise(
            SignedCovers(rows.covers, rows.sign),
            problem.standard,
            rows.upper,
            np.append(self._w, np.zeros(len(rows.sign) - len(self._w))),
            tolerance=self._tolerance * self._level,
            free=rows.lower == rows.upper,
            time_limit=time_limit,
            max_iter=100,
        )
        w = descent.w
        weights = problem.read_dual(w[:1], net_weights(pool.columns, w[1:], dust=0.0))
        objective = problem.objective(weights, pool.scores(weights))
        v = problem.feasible(-descent.row_gradients)
        kept = (w[1:] > 0) | (pool.values(v) > problem.penalty - 0.3 * self._level)
        pool.keep(kept)
        self._w = w[np.append(True, kept)]
        return MasterSolution(
            objective=objective,
            duals=problem.prices(v, {}),
            values=weights,
            provisional=self._tolerance > _FINEST,
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        excess = (max(priced.bounds) - self.problem.penalty) / self._level
        self._tolerance = max(min(excess / 10, 0.8 * self._tolerance), _FINEST)
        return self.problem.bound(solution.duals.weights, priced.bounds)

    def add(self, columns: Sequence[Column]) -> int:
        return self._pool.add(columns)
