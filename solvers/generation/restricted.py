"""A Pyomo model as a restricted master: it gains a variable for each column."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name
from pyomo.core.expr import LinearExpression

from lpmodels.solvers.checks.answers import assign
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.growing_lp import GrowingLP
from lpmodels.solvers.model.expressions import total
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.model.scaling import is_wide
from lpmodels.solvers.registry import normal_name
from lpmodels.solvers.result import Result, SolverError, Status
from lpmodels.solvers.solve import solve

FEASIBLE = 1e-7  # for each row: what phase 1 may leave of the artificial variables


@dataclass
class _Column:
    rows: np.ndarray  # positions
    coefficients: np.ndarray
    cost: float
    variable: Any = None  # it and its terms are made when the Pyomo model first needs them
    terms: Sequence[Any] = ()  # one for each of its rows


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
        warm: bool = False,
    ) -> None:
        """``feasible`` promises that the columns given before the first solve need no phase 1.

        ``warm`` promises that the model will not change, so that HiGHS can keep it and its basis.
        """
        self._lp: GrowingLP | None = None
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
        self._to_warm = warm and normal_name(solver) in ("auto", "highs")

    def __contains__(self, key: Hashable) -> bool:
        return key in self._columns

    @property
    def warm(self) -> bool:
        return self._lp is not None

    def cool(self) -> None:
        """From now on solve the Pyomo model, with all the checks and retries of ``solve``."""
        self._lp = None

    def add(self, key: Hashable, coefficients: np.ndarray, cost: float = 0.0) -> bool:
        """Take a column, with a coefficient for each row, unless one of this key is there."""
        if key in self._columns:
            return False
        rows = np.flatnonzero(coefficients)
        self._columns[key] = column = _Column(rows, coefficients[rows], cost)
        if self._lp is not None:
            self._lp.add(rows, column.coefficients, cost)
        return True

    def write(self) -> dict[Hashable, Any]:
        """Put the columns in the Pyomo model, and give their variables."""
        self._set(self._terms(), costs=True)
        return {key: column.variable for key, column in self._columns.items()}

    def solve(self, time_limit: float | None) -> Restricted | None:
        """None if time runs out. Raises ValueError if no columns could give an optimum."""
        clock = Clock(time_limit)
        if self._to_warm:
            self._to_warm = False
            self._start_warm()
        if not self._feasible:
            found = self._solved(clock)
            if found is None or found.objective > FEASIBLE * len(self.rows) ** 0.5:
                return found
            self._feasible = True
        return self._solved(clock)

    def _start_warm(self) -> None:
        """Hand a linear model to a HiGHS that is kept, unless it needs rescaling."""
        with self._artificial([[] for _ in self.rows]) as t:
            problem = read_problem(self.model)
            artificial = list(t.values())
        self._set([[] for _ in self.block.added], costs=False)
        if not (problem.curved or problem.opaque or problem.discrete or is_wide(problem)):
            self._lp = GrowingLP(problem, self.rows, artificial, self._options or {})
            self.solver = "highs"
            for column in self._columns.values():
                self._lp.add(column.rows, column.coefficients, column.cost)
            for x in self.model.component_data_objects(pyo.Var):  # some may be in no row
                if not x.fixed:
                    low = -np.inf if x.lb is None else x.lb  # NumPy 1 needs one bound
                    x.set_value(float(np.clip(x.value or 0.0, low, x.ub)), skip_validation=True)

    def _terms(self) -> list[list[Any]]:
        """The columns' terms in each row, and last in the objective."""
        terms = [list[Any]() for _ in self.block.added]
        for column in self._columns.values():
            self._declare(column)
            for k, term in zip(column.rows.tolist(), column.terms, strict=True):
                terms[k].append(term)
            if column.cost:
                terms[-1].append(column.cost * column.variable)
        return terms

    def _declare(self, column: _Column) -> None:
        if column.variable is None:
            column.variable = x = self.block.column.add()
            coefficients = column.coefficients.tolist()
            shared = {a: a * x for a in set(coefficients)}
            column.terms = [shared[a] for a in coefficients]

    def _set(self, terms: list[list[Any]], costs: bool) -> None:
        for k, added in self.block.added.items():
            added.set_value(LinearExpression(terms[k]) if k >= 0 or costs else 0)

    @contextmanager
    def _artificial(self, terms: list[list[Any]]) -> Iterator[Any]:
        """For a while, two variables take up each row's violation, and no column has a cost."""
        count = len(self.rows)
        self.block.artificial = t = pyo.Var(range(count), [1, -1], domain=pyo.NonNegativeReals)
        self._set([[*terms[k], t[k, 1], -t[k, -1]] for k in range(count)], costs=False)
        try:
            yield t
        finally:
            self.block.del_component("artificial")

    @contextmanager
    def _phase_one(self) -> Iterator[None]:
        """It leaves the variables as they were: its own optimum can be far out, and a bad start."""
        start = [(x, x.value) for x in self.model.component_data_objects(pyo.Var)]
        with self._artificial(self._terms()) as t:
            self.block.violation = pyo.Objective(expr=pyo.quicksum(t.values()))
            self.objective.deactivate()
            try:
                yield
            finally:
                self.objective.activate()
                self.block.del_component("violation")
                for x, value in start:
                    x.set_value(value, skip_validation=True)

    def _solved(self, clock: Clock) -> Restricted | None:
        if clock.expired:
            return None
        found = self._in_model(clock) if self._lp is None else self._in_highs(self._lp, clock)
        if isinstance(found, Restricted):
            return found
        if found == Status.TIME_LIMIT:
            return None
        self.cool()  # the same solver, from a cold start, will say what is wrong
        return self.solve(clock.left)

    def _in_highs(self, lp: GrowingLP, clock: Clock) -> Restricted | Status:
        if (status := lp.solve(clock, phase_one=not self._feasible)) != Status.OPTIMAL:
            return status
        objective, own, values, duals = lp.optimum()
        if self._feasible:
            assign(lp.variables, own)
        return Restricted(
            feasible=self._feasible,
            objective=objective,
            duals=duals,
            values=dict(zip(self._columns, values, strict=True)),
        )

    def _in_model(self, clock: Clock) -> Restricted | Status:
        for column in self._columns.values():
            if clock.expired:
                return Status.TIME_LIMIT
            self._declare(column)
        with nullcontext(self.write()) if self._feasible else self._phase_one():
            result = solve(
                self.model, self.solver, time_limit=clock.left, solver_options=self._options
            )
            if result.status == Status.TIME_LIMIT:
                return result.status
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
        if result.status == Status.LOCALLY_OPTIMAL:
            raise SolverError(
                "The master is not known to be convex, so its duals prove nothing. Write it with "
                "convex quadratic, exp and softplus terms."
            )
        raise SolverError(f"{result.solver} ended a master problem as {result.status}.")
