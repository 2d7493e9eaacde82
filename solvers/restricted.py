"""A Pyomo model as a restricted master: it gains a variable for each column."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name
from pyomo.core.expr import LinearExpression

from solvers.clock import Clock
from solvers.expressions import total
from solvers.result import Result, SolverError, Status
from solvers.solve import solve

_FEASIBLE = 1e-7  # for each row: what phase 1 may leave of the artificial variables


class _Column(NamedTuple):
    variable: Any
    terms: list[tuple[int, Any]]  # a row's position, or -1 for the objective, and the term there


@dataclass(frozen=True, kw_only=True, eq=False)
class Restricted:
    """The optimum over the columns so far, with the duals of the rows that columns enter.

    If those columns allow no ``feasible`` point, it is the optimum of phase 1, which minimises the
    rows' total violation, and in which no column has a cost.
    """

    feasible: bool
    objective: float
    duals: np.ndarray
    values: dict[Hashable, float]


class RestrictedMaster:
    """Adds non-negative variables to some ``rows`` of a continuous model, and to its objective."""

    def __init__(
        self,
        model: pyo.ConcreteModel,
        rows: Sequence[Any],
        solver: str,
        options: Mapping[str, Any] | None,
        *,
        feasible: bool = False,
    ) -> None:
        """``feasible`` promises that the columns given before the first solve need no phase 1."""
        self.model, self.rows, self.solver, self._options = model, rows, solver, options
        self._feasible, self._columns = feasible, dict[Hashable, _Column]()
        [self.objective] = model.component_data_objects(pyo.Objective, active=True)
        self.block = block = pyo.Block(concrete=True)
        model.add_component(unique_component_name(model, "generated"), block)
        block.column = pyo.VarList(domain=pyo.NonNegativeReals)
        block.added = pyo.Expression(range(-1, len(rows)), initialize=0)
        for k, row in enumerate(rows):
            body = total([row.body, block.added[k]])
            row.set_value((body, row.upper) if row.equality else (row.lower, body, row.upper))
        self.objective.expr = total([self.objective.expr, block.added[-1]])

    def add(self, key: Hashable, coefficients: np.ndarray, cost: float = 0.0) -> bool:
        """Take a column, with a coefficient for each row, unless one of this key is there."""
        if key in self._columns:
            return False
        x, entries = self.block.column.add(), np.flatnonzero(coefficients).tolist()
        terms = {a: a * x for a in {cost, *coefficients[entries].tolist()}}
        placed = [(k, terms[a]) for k, a in zip(entries, coefficients[entries], strict=True)]
        self._columns[key] = _Column(x, placed + [(-1, terms[cost])] * (cost != 0))
        return True

    def solve(self, time_limit: float | None) -> Restricted | None:
        """None if time runs out. Raises ValueError if no columns could give an optimum."""
        clock, terms = Clock(time_limit), [list[Any]() for _ in self.block.added]
        for column in self._columns.values():
            for k, term in column.terms:
                terms[k].append(term)
        if not self._feasible:
            found = self._phase_one(terms, clock)
            if found is None or found.objective > _FEASIBLE * len(self.rows) ** 0.5:
                return found
            self._feasible = True
        return self._solved(terms, clock)

    def _phase_one(self, terms: list[list[Any]], clock: Clock) -> Restricted | None:
        """It leaves the variables as they were: its own optimum can be far out, and a bad start."""
        block, count = self.block, len(self.rows)
        start = [(x, x.value) for x in self.model.component_data_objects(pyo.Var)]
        block.artificial = t = pyo.Var(range(count), [1, -1], domain=pyo.NonNegativeReals)
        block.violation = pyo.Objective(expr=pyo.quicksum(t.values()))
        self.objective.deactivate()
        try:
            return self._solved([[*terms[k], t[k, 1], -t[k, -1]] for k in range(count)], clock)
        finally:
            self.objective.activate()
            block.del_component("violation")
            block.del_component("artificial")
            for x, value in start:
                x.set_value(value, skip_validation=True)

    def _solved(self, terms: list[list[Any]], clock: Clock) -> Restricted | None:
        for k, added in self.block.added.items():
            added.set_value(LinearExpression(terms[k]) if k >= 0 or self._feasible else 0)
        if clock.expired:
            return None
        result = solve(self.model, self.solver, time_limit=clock.left, options=self._options)
        if result.status == Status.TIME_LIMIT:
            return None
        self.solver = result.solver if self._feasible else self.solver
        return Restricted(
            feasible=self._feasible,
            objective=self._optimum(result),
            duals=np.array([self.model.dual[row] for row in self.rows]),
            values={key: column.variable.value for key, column in self._columns.items()},
        )

    def _optimum(self, result: Result) -> float:
        if result.status == Status.OPTIMAL and result.objective is not None:
            return result.objective
        if not self._feasible and result.status.startswith(Status.INFEASIBLE):
            raise ValueError("The model is infeasible whatever its columns. Loosen a constraint.")
        if result.status in (Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
            raise ValueError("The model is unbounded. Bound a variable, or add a constraint.")
        raise SolverError(f"{result.solver} ended a master problem as {result.status}.")
