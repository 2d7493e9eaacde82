"""The reference master: the paper's Pyomo model, built anew each round, and any LP solver."""

from collections.abc import Mapping, Sequence
from typing import Any

from lpmodels.lad.pool import ColumnPool
from lpmodels.lad.problem import RuleProblem
from lpmodels.pricing.pricer import Column
from solvers.clock import Clock
from solvers.column_generation import MasterSolution, Priced
from solvers.result import SolverError, Status
from solvers.solve import solve


class PyomoMaster:
    def __init__(
        self, problem: RuleProblem, solver: str, options: Mapping[str, Any] | None
    ) -> None:
        self.problem, self.maximize = problem, problem.maximize
        self._pool = ColumnPool(problem)
        self.solver, self._options = solver, options

    def retarget(self, problem: RuleProblem) -> None:
        """Go on to the same rows under another parameter, keeping the columns."""
        self.problem, self._pool.literal_cost = problem, problem.literal_cost

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        clock, problem, pool = Clock(time_limit), self.problem, self._pool
        model = problem.model(pool.columns)
        if clock.expired:
            return None
        result = solve(model, self.solver, time_limit=clock.left, options=self._options)
        if result.status == Status.TIME_LIMIT:
            return None
        if result.status != Status.OPTIMAL:
            raise SolverError(f"{self.solver} ended a master problem as {result.status}.")
        weights, v = problem.read(model)
        return MasterSolution(
            objective=problem.objective(weights, pool.scores(weights)),
            duals=pool.prices(problem, problem.feasible(v)),
            values=weights,
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        return self.problem.bound(solution.duals.weights, priced.bounds)

    def add(self, columns: Sequence[Column]) -> int:
        return self._pool.add(columns)
