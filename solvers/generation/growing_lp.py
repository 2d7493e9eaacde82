"""An LP that stays in HiGHS, with its basis, while columns come and go."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from lpmodels.solvers.backends.warm_highs import WarmHighs
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.result import Status

_OPTIONS = {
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
        self._lp, self._problem = WarmHighs({**_OPTIONS, **options}), problem
        position, extra = {id(row): k for k, row in enumerate(problem.rows)}, {*map(id, artificial)}
        self._rows = np.array([position.get(id(row), -1) for row in rows], np.int32)  # -1: no limit
        is_artificial = np.array([id(x) in extra for x in problem.variables], bool)
        self._artificial = np.flatnonzero(is_artificial).astype(np.int32)
        self._own, self._first = np.flatnonzero(~is_artificial), len(problem.variables)
        self.variables = [problem.variables[j] for j in self._own]
        self._costs: list[float] = problem.c.tolist()
        self._phase_one: bool | None = None
        box, empty = (problem.lower, problem.upper), sparse.csc_array((0, self._first))
        self._lp.add_columns(np.zeros(self._first), box, empty)
        self._lp.add_rows((problem.row_lower, problem.row_upper), problem.A)

    def add(self, rows: np.ndarray, coefficients: np.ndarray, cost: float) -> None:
        self._costs.append(self._problem.sign * cost)
        index, charged = self._rows[rows], 0.0 if self._phase_one else self._costs[-1]
        index, values = index[index >= 0], coefficients[index >= 0]
        entries = sparse.csc_array((values, index, [0, len(index)]), (len(self._problem.rows), 1))
        self._lp.add_columns(np.array([charged]), (np.zeros(1), np.full(1, np.inf)), entries)

    def solve(self, clock: Clock, phase_one: bool) -> Status:
        """``stalled`` stands for any trouble, such as a number that HiGHS refused."""
        if not self._lp.sound:
            return Status.STALLED
        if phase_one != self._phase_one:
            self._phase_one, t = phase_one, self._artificial
            costs = np.zeros(len(self._costs)) if phase_one else np.array(self._costs)
            costs[t], most = phase_one, np.full(len(t), np.inf if phase_one else 0.0)
            self._lp.set_costs(np.arange(len(costs)), costs)
            self._lp.set_bounds(t, (np.zeros(len(t)), most))
        return self._lp.solve(clock)

    def optimum(self) -> tuple[float, list[float], list[float], np.ndarray]:
        """The objective, the values of ``variables`` and of the columns, and the rows' duals."""
        problem, vertex, own = self._problem, self._lp.vertex(), self._own
        sign, offset = (1.0, 0.0) if self._phase_one else (problem.sign, problem.offset)
        point = np.clip(vertex.x[own], problem.lower[own], problem.upper[own])
        duals = sign * np.append(vertex.duals, 0.0)[self._rows]
        objective = sign * (vertex.objective + offset) + 0.0
        return objective, point.tolist(), vertex.x[self._first :].tolist(), duals
