"""An LP that stays in HiGHS, with its basis, while columns come and go."""

from collections.abc import Mapping, Sequence
from typing import Any

import highspy
import numpy as np

from lpmodels.solvers.backends.warm_lp import run_in_slices
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

_Code = highspy.HighsModelStatus
_STATUSES = {
    _Code.kOptimal: Status.OPTIMAL,
    _Code.kTimeLimit: Status.TIME_LIMIT,
    _Code.kInfeasible: Status.INFEASIBLE,
}
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "simplex_strategy": 0,  # primal after a new column, dual after a new bound
    "primal_feasibility_tolerance": 1e-8,
    "dual_feasibility_tolerance": 1e-9,
}


class GrowingLP:
    """A linear ``problem`` whose ``rows`` take new columns. Only phase 1 uses ``artificial``."""

    def __init__(
        self,
        problem: Problem,
        rows: Sequence[Any],
        artificial: Sequence[Any],
        options: Mapping[str, Any],
    ) -> None:
        self._highs: Any = highspy.Highs()
        highs, A, self._problem = self._highs, problem.A, problem
        settings = (_OPTIONS | dict(options)).items()
        self._sound = all(self._took(highs.setOptionValue(k, str(v))) for k, v in settings)
        position, extra = {id(row): k for k, row in enumerate(problem.rows)}, {*map(id, artificial)}
        self._rows = np.array([position.get(id(row), -1) for row in rows], np.int32)  # -1: no limit
        is_artificial = np.array([id(x) in extra for x in problem.variables], bool)
        self._artificial = np.flatnonzero(is_artificial).astype(np.int32)
        self._own, self._first = np.flatnonzero(~is_artificial), len(problem.variables)
        self.variables = [problem.variables[j] for j in self._own]
        self._costs: list[float] = problem.c.tolist()
        self._phase_one: bool | None = None
        highs.addVars(self._first, problem.lower, problem.upper)
        limits = (problem.row_lower, problem.row_upper)
        loaded = highs.addRows(A.shape[0], *limits, A.nnz, A.indptr, A.indices, A.data)
        self._sound &= self._took(loaded)

    @staticmethod
    def _took(status: highspy.HighsStatus) -> bool:
        return status == highspy.HighsStatus.kOk

    def add(self, rows: np.ndarray, coefficients: np.ndarray, cost: float) -> None:
        self._costs.append(self._problem.sign * cost)
        index, charged = self._rows[rows], 0.0 if self._phase_one else self._costs[-1]
        index, values = index[index >= 0], coefficients[index >= 0]
        self._sound &= self._took(self._highs.addCol(charged, 0, np.inf, len(index), index, values))

    def drop(self, columns: Sequence[int]) -> None:
        index = self._first + np.array(columns, np.int32)
        self._highs.deleteCols(len(index), index)
        self._costs = np.delete(self._costs, index).tolist()

    def require(self, column: int, least: float) -> None:
        self._highs.changeColBounds(self._first + column, least, np.inf)

    def solve(self, clock: Clock, phase_one: bool) -> Status:
        """``stalled`` stands for any trouble, such as a number or an option that HiGHS refused."""
        if not self._sound:
            return Status.STALLED
        if phase_one != self._phase_one:
            self._phase_one, t = phase_one, self._artificial
            costs = np.zeros(len(self._costs)) if phase_one else np.array(self._costs)
            costs[t], most = phase_one, np.full(len(t), np.inf if phase_one else 0.0)
            self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
            self._highs.changeColsBounds(len(t), t, np.zeros(len(t)), most)
        return _STATUSES.get(run_in_slices(self._highs, clock), Status.STALLED)

    def optimum(self) -> tuple[float, list[float], list[float], np.ndarray]:
        """The objective, the values of ``variables`` and of the columns, and the rows' duals."""
        problem, solution, own = self._problem, self._highs.getSolution(), self._own
        sign, offset = (1.0, 0.0) if self._phase_one else (problem.sign, problem.offset)
        x = solution.col_value
        point = np.clip([x[j] for j in own], problem.lower[own], problem.upper[own])
        duals = sign * np.array([*solution.row_dual, 0.0])[self._rows]
        objective = sign * (self._highs.getObjectiveValue() + offset) + 0.0
        return objective, point.tolist(), x[self._first :], duals
