"""A user's own Pyomo model as a pricing problem."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name
from pyomo.core.expr import identify_variables

from lpmodels.solvers.checks import answers
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.lattice import MOST_CELLS, whole_points
from lpmodels.solvers.generation.model_master import Duals, ModelColumn
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.expressions import linear_range, terms_of, total, whole_valued
from lpmodels.solvers.model.problem import read_problem
from lpmodels.solvers.registry import require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve

MOST_LISTED = 20_000  # columns within the gap, from one pricing problem


class Assignment(Mapping[str, float]):
    """A column of a ``ModelPricer``: the values of its model's variables that are not 0, by name.

    A variable serves as a key too, and gives 0 if it is not listed.
    """

    def __init__(self, pricer: "ModelPricer", values: dict[str, float]) -> None:
        self.pricer, self._values = pricer, values
        self._hash = hash(frozenset(values.items()))

    def __getitem__(self, key: Any) -> float:
        if getattr(key, "ctype", None) is pyo.Var and not key.is_indexed():
            return self._values.get(key.name, 0)
        return self._values[key]

    def __contains__(self, key: Any) -> bool:
        return getattr(key, "name", key) in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Assignment):
            return self.pricer is other.pricer and self._values == other._values
        return self._values == other

    def __repr__(self) -> str:
        return repr(self._values)


class ModelPricer:
    """A pricing problem whose columns are the feasible points of a Pyomo model.

    Parameters
    ----------
    model : ConcreteModel
        It has no objective, since the duals supply that.
    cost : float or expression
        What a column adds to the master's objective, in the variables of ``model``.
    coefficients : list of pairs, or dict
        Each row of the master that a column enters, with such an expression.
    most : float or None
        A limit on the sum of these columns' values, such as 1 for one machine's schedules.
    solver : str
        For the pricing problem.
    solver_options : dict or None
        For that solver.
    heuristic : bool
        Whether it covers only some of the columns of the exact pricer that follows it in the list.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pyomo.environ as pyo
    >>> m = pyo.ConcreteModel()  # the master: cut 5 pieces of width 3, and 4 of width 4
    >>> m.cut = pyo.Expression([3, 4], initialize=0)
    >>> m.demand = pyo.Constraint([3, 4], rule=lambda m, w: m.cut[w] >= {3: 5, 4: 4}[w])
    >>> p = pyo.ConcreteModel()  # a pattern for a roll of width 10
    >>> p.a = pyo.Var([3, 4], domain=pyo.NonNegativeIntegers)
    >>> p.fits = pyo.Constraint(expr=3 * p.a[3] + 4 * p.a[4] <= 10)
    >>> pricer = lp.ModelPricer(p, cost=1, coefficients=[(m.demand[w], p.a[w]) for w in p.a])
    >>> round(lp.generate_columns(lp.ModelMaster(m), pricer).objective, 2)
    3.25
    """

    def __init__(
        self,
        model: pyo.ConcreteModel,
        *,
        cost: Any,
        coefficients: Iterable[tuple[Any, Any]],
        most: float | None = None,
        solver: str = "auto",
        solver_options: Mapping[str, Any] | None = None,
        heuristic: bool = False,
    ) -> None:
        check_is_model(model)
        checked_most(most)
        require(solver, installed="executable" not in (solver_options or {}))
        self.model, self.most, self.heuristic = model, most, bool(heuristic)
        self._solver, self._options = solver, solver_options
        try:
            pairs = coefficients.items() if isinstance(coefficients, Mapping) else coefficients
            given = [(row, expression) for row, expression in pairs]
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"coefficients must be pairs of a row of the master and an expression ({error})."
            ) from None
        self._rows = [row for row, _ in given]
        self._expressions = [cost, *(expression for _, expression in given)]
        self._read()

    def _read(self) -> list[Any]:
        """Take in the model as it stands. Gives the master's rows that its columns enter."""
        if list(self.model.component_data_objects(pyo.Objective, active=True)):
            raise ValueError(
                "The pricing model has an objective, but the duals supply that. Deactivate it, "
                "and give a column's own cost as cost."
            )
        variables = {id(x): x for x in self.model.component_data_objects(pyo.Var)}
        for expression in self._expressions:
            if not isinstance(expression, Real) and not _is_expression(expression):
                raise ValueError(
                    f"A cost or a coefficient must be a number or one expression, not {expression}."
                )
            for x in identify_variables(expression):
                if id(x) not in variables:
                    raise ValueError(
                        f"{x.name} is not in the pricing model. Use its own variables."
                    )
        self._variables = {x.name: x for x in variables.values()}
        cost = terms_of(self._expressions[0])
        self.cost_range = linear_range(cost)
        self.whole_costs = whole_valued(cost) and float(cost.constant).is_integer()
        return self._rows

    def price(self, duals: Duals, time_limit: float | None) -> Priced:
        """Find the column of the greatest gain.

        Parameters
        ----------
        duals : object
            Those of a ``ModelMaster``.
        time_limit : float or None
            Seconds.

        Returns
        -------
        Priced
            The column, and the solver's bound on its gain.
        """
        with self._gaining(duals):
            result = solve(
                self.model, self._solver, time_limit=time_limit, solver_options=self._options
            )
        if result.status == Status.INFEASIBLE:
            return Priced(columns=[], bounds=[-math.inf])
        if result.status in (Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
            raise ValueError(f"The pricing model is {result.status}. Bound its variables.")
        if result.objective is None and result.status == Status.STALLED:
            raise SolverError(f"{result.solver} ended a pricing problem as {result.status}.")
        bound = result.bound
        if bound is None and result.status == Status.OPTIMAL:
            bound = result.objective
        columns = [] if result.objective is None else [self._column()]
        return Priced(columns=columns, bounds=[math.inf if bound is None else bound])

    def listed(
        self, duals: Duals, within: float, time_limit: float | None
    ) -> list[ModelColumn] | None:
        """List every column whose gain is at least ``-within``.

        Parameters
        ----------
        duals : object
            Those of a ``ModelMaster``.
        within : float
            The greatest reduced cost to list.
        time_limit : float or None
            Seconds.

        Returns
        -------
        list of ModelColumn, or None
            None unless the model is linear, all integer and bounded, and they are few enough.
        """
        with self._gaining(duals):
            problem, clock = read_problem(self.model), Clock(time_limit)
        if problem.curved or problem.opaque or not problem.integer.all():
            return None
        # A variable that only rows without a price hold is in no row or term of the problem.
        known = set(map(id, problem.variables))
        used = (x for e in self._expressions for x in identify_variables(e, include_fixed=False))
        loose = list({id(x): x for x in used if id(x) not in known}.values())
        if not all(x.is_integer() and None not in x.bounds for x in loose):
            return None
        if problem.A.shape[0] * problem.A.shape[1] > MOST_CELLS:
            return None
        A = problem.A.toarray()
        points = whole_points(
            np.pad(np.vstack([A, -A, problem.c]), [(0, 0), (0, len(loose))]),
            np.r_[problem.row_upper, -problem.row_lower, within - problem.offset],
            np.r_[problem.lower, [math.ceil(x.lb) for x in loose]],
            np.r_[problem.upper, [math.floor(x.ub) for x in loose]],
            clock,
        )
        if points is None or len(points) > MOST_LISTED:
            return None
        columns = []
        for point in points.tolist():
            answers.assign([*problem.variables, *loose], point)
            columns.append(self._column())
            if clock.expired:
                return None
        return columns

    @contextmanager
    def _gaining(self, duals: Duals) -> Iterator[None]:
        """Lend the model the objective of a column's gain."""
        weights = [-duals.cost_weight, *duals.of(self._rows).tolist()]
        terms = [w * e for w, e in zip(weights, self._expressions, strict=True) if w]
        name = unique_component_name(self.model, "gain")
        self.model.add_component(name, pyo.Objective(expr=total([0, *terms]), sense=pyo.maximize))
        try:
            yield
        finally:
            self.model.del_component(name)

    def _column(self) -> ModelColumn:
        """That which the variables now hold."""
        values = {
            name: round(x.value) if x.is_integer() else x.value
            for name, x in self._variables.items()
            if x.value
        }
        cost, *coefficients = (float(pyo.value(e)) for e in self._expressions)
        entered = np.flatnonzero(coefficients)
        rows = [self._rows[k] for k in entered]
        return ModelColumn(Assignment(self, values), cost, rows, np.take(coefficients, entered))

    def _renewed(self, column: ModelColumn) -> ModelColumn | None:
        """An earlier run's column by the present model, or None if that may no longer allow it."""
        label = column.label
        if not isinstance(label, Assignment) or label.pricer is not self:
            return None
        for name, x in self._variables.items():
            value = label.get(name, 0)
            if x.fixed and value != x.value:
                return None
            if not _between(x.lb, value, x.ub) or (x.is_integer() and value != round(value)):
                return None
            x.set_value(value, skip_validation=True)
        rows = self.model.component_data_objects(pyo.Constraint, active=True)
        return (
            self._column() if all(_between(r.lb, pyo.value(r.body), r.ub) for r in rows) else None
        )


def _between(low: float | None, value: float, high: float | None) -> bool:
    slack = 1e-9 * abs(value)
    return (low is None or low <= value + slack) and (high is None or value - slack <= high)


def _is_expression(given: Any) -> bool:
    return hasattr(given, "is_numeric_type") and given.is_numeric_type() and not given.is_indexed()


def checked_most(most: Any) -> float:
    """Infinite if there is no limit."""
    if most is not None and (
        isinstance(most, bool) or not isinstance(most, Real) or not float(most) > 0
    ):
        raise ValueError(f"most must be None or a number above 0, not {most!r}.")
    return math.inf if most is None else float(most)
