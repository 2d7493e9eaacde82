"""A head start for large masters: Newton's method on the LP with its corners rounded.

Its duals are feasible for the LP, so its bounds are the LP's own. They also move little from round
to round, so fewer rounds are needed, each linear in the rows. If the gap asked for is narrower
than that can prove, the LP in HiGHS takes over the columns.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lpmodels.lad.pool import WeightedPool
from lpmodels.lad.problem import DUST, RuleProblem
from lpmodels.lad.warm_master import WarmMaster
from lpmodels.pricing.pricer import Column
from solvers.column_generation import MasterSolution, Priced
from solvers.native.rounded_lp import solve_rounded
from solvers.native.warm_lp import WarmLP

_HANDOVER_GAP = 0.004
_NARROWEST = 1e-5


class RoundedMaster:
    def __init__(self, problem: RuleProblem, options: Mapping[str, Any] | None) -> None:
        WarmLP(options)  # refuses a wrong option before any work
        self._options, self._pool, self._width = options, WeightedPool(problem), 1.0
        self.retarget(problem)

    def retarget(self, problem: RuleProblem) -> None:
        """Go on to the same rows under another parameter, from the last solution."""
        self._pool.literal_cost = problem.literal_cost
        self.problem, self.maximize = problem, problem.maximize
        self._width = min(1.0, 4 * self._width)
        floors = self._pool.prices(problem, np.zeros(problem.table.rows)).floors
        self._level = max(floors.values()) or 0.1  # the value at which a column breaks even
        self._tolerance = 0.1 * self._level
        self._v: np.ndarray | None = None
        self._exact: WarmMaster | None = None

    @property
    def solver(self) -> str:
        return "newton" if self._exact is None else "highs"

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        if self._exact is not None:
            return self._exact.solve(time_limit)
        problem, pool = self.problem, self._pool
        v, w, self._pull = solve_rounded(
            *pool.dual(problem),
            pool.start,
            width=self._width,
            stiffness=500 * self._level,
            tolerance=self._tolerance,
            time_limit=time_limit,
        )
        weights = pool.model(problem, w, DUST)
        objective = problem.objective(weights, pool.scores(weights))
        prices = pool.prices(problem, problem.feasible(v))
        pool.move_to(w, pool.values(prices.weights) > 0.9 * pool.floors(prices))
        return MasterSolution(objective=objective, duals=prices, values=weights, provisional=True)

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        if self._exact is not None:
            return self._exact.bound(solution, priced)
        self._v = v = solution.duals.weights
        floors = list(solution.duals.floors.values())
        bound = self.problem.bound(v, priced.bounds)
        size = max(abs(solution.objective), 1e-300)
        self._gap = abs(bound - solution.objective) / size
        self._rounding = abs(self.problem.bound(v, floors) - solution.objective) / size
        self._level = max(float(np.mean(floors)), 1e-9)
        excess = max(np.subtract(priced.bounds, floors)) / self._level
        self._tolerance = self._level * float(np.clip(excess / 10, 5e-4, 0.3))
        return bound

    def add(self, columns: Sequence[Column]) -> int:
        if self._exact is not None:
            return self._exact.add(columns)
        added = self._pool.add(columns)
        if self._v is None:
            return added
        if self._gap <= _HANDOVER_GAP or self._width < _NARROWEST:
            self._exact = WarmMaster(self.problem, self._options)
            self._exact.start_from(self._pool.columns, self._v, self._pull)
        elif not added or self._rounding > min(0.7 * self._gap, max(0.1 * self._gap, 0.007)):
            self._width /= 2
        return added
