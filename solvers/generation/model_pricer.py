"""A user's own Pyomo model as a pricing problem."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.modeling import unique_component_name
from pyomo.core.expr import identify_variables

from lpmodels.solvers.generation.blocks.custom import checked_most
from lpmodels.solvers.generation.model_master import Duals, ModelColumn
from lpmodels.solvers.generation.pricer import Pricer
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.model import arrays
from lpmodels.solvers.model.admission import check_is_model
from lpmodels.solvers.model.expressions import linear_range, terms_of, total, whole_valued
from lpmodels.solvers.model.problem import Problem, read_problem
from lpmodels.solvers.registry import require
from lpmodels.solvers.result import SolverError, Status
from lpmodels.solvers.solve import solve


class Assignment(Mapping[str, float]):
    """A column of a ``ModelPricer``: the values of its model's variables that are not 0, by name.

    A variable serves as a key too, and gives 0 if it is not listed. If ``ray`` is true, the values
    are a direction in which the model is unbounded.
    """

    def __init__(self, pricer: "ModelPricer", values: dict[str, float], ray: bool = False) -> None:
        self.pricer, self._values, self.ray = pricer, values, ray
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
            alike = self.pricer is other.pricer and self.ray == other.ray
            return alike and self._values == other._values
        return self._values == other

    def __repr__(self) -> str:
        return repr(self._values)


class ModelPricer(Pricer):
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
        For the pricing problem. With "auto", a knapsack or a stable set needs none.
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
        self.solver, self.solver_options = solver, solver_options
        try:
            pairs = coefficients.items() if isinstance(coefficients, Mapping) else coefficients
            given = [(row, expression) for row, expression in pairs]
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"coefficients must be pairs of a row of the master and an expression ({error})."
            ) from None
        self.rows = [row for row, _ in given]
        self.expressions = [cost, *(expression for _, expression in given)]
        self._check()

    def _check(self) -> None:
        """Take in the model as it stands."""
        if list(self.model.component_data_objects(pyo.Objective, active=True)):
            raise ValueError(
                "The pricing model has an objective, but the duals supply that. Deactivate it, "
                "and give a column's own cost as cost."
            )
        variables = {id(x): x for x in self.model.component_data_objects(pyo.Var)}
        for expression in self.expressions:
            if not isinstance(expression, Real) and not _is_expression(expression):
                raise ValueError(
                    f"A cost or a coefficient must be a number or one expression, not {expression}."
                )
            for x in identify_variables(expression):
                if id(x) not in variables:
                    raise ValueError(
                        f"{x.name} is not in the pricing model. Use its own variables."
                    )
        self._names = {id(x): x.name for x in variables.values()}
        self._variables = {self._names[id(x)]: x for x in variables.values()}
        self._constants = {
            name: x.value for name, x in self._variables.items() if x.fixed and x.value
        }
        cost = terms_of(self.expressions[0])
        self.cost_range = linear_range(cost)
        self.whole_costs = whole_valued(cost) and float(cost.constant).is_integer()

    def _read(self) -> Problem:
        """The model as it stands, over the variables of its rows and of the expressions."""
        self._check()
        every = (x for e in self.expressions for x in identify_variables(e, include_fixed=False))
        with self._objective(total([0, *{id(x): x for x in every}.values()])):
            problem = arrays.without_objective(read_problem(self.model, sos=True))
        for x in problem.variables:
            if id(x) not in self._names:
                raise ValueError(
                    f"A row of the pricing model has {x.name}, a variable of another model, which "
                    "pricing would set as it liked. Move that row to the master."
                )
        return replace(problem, sign=1.0, objective=None)

    def _label(self, problem: Problem, point: np.ndarray, ray: bool) -> Assignment:
        values = {} if ray else dict(self._constants)
        for j in point.nonzero()[0].tolist():
            whole = problem.integer[j] and not ray
            values[self._names[id(problem.variables[j])]] = (
                round(point[j]) if whole else float(point[j])
            )
        return Assignment(self, values, ray)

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
        weights = [-duals.cost_weight, *duals.of(self.rows).tolist()]
        terms = [w * e for w, e in zip(weights, self.expressions, strict=True) if w]
        with self._objective(total([0, *terms])):
            result = solve(
                self.model, self.solver, time_limit=time_limit, solver_options=self.solver_options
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

    @contextmanager
    def _objective(self, gain: Any) -> Iterator[None]:
        """Lend the model an objective to maximise."""
        name = unique_component_name(self.model, "gain")
        self.model.add_component(name, pyo.Objective(expr=gain, sense=pyo.maximize))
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
        cost, *coefficients = (float(pyo.value(e)) for e in self.expressions)
        entered = np.flatnonzero(coefficients)
        rows = [self.rows[k] for k in entered]
        return ModelColumn(Assignment(self, values), cost, rows, np.take(coefficients, entered))


def _is_expression(given: Any) -> bool:
    return hasattr(given, "is_numeric_type") and given.is_numeric_type() and not given.is_indexed()
