"""A Pyomo model as it stands, read into arrays."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.common.gc_manager import PauseGC
from scipy import sparse

from lpmodels.solvers.clock import Clock, Overdue
from lpmodels.solvers.model.admission import (
    check_components,
    check_discretised,
    impossible_variable,
)
from lpmodels.solvers.model.convexity import is_convex, is_positive_semidefinite, softplus, summands
from lpmodels.solvers.model.expressions import terms_of, total


@dataclass(frozen=True)
class OrderedSet:
    """An SOS constraint: at most ``level`` of the columns are non-zero, and those are adjacent."""

    component: Any
    level: int
    columns: list[int]


@dataclass(frozen=True)
class QuadraticRow:
    """constant + linear'x + x'Qx, with Q symmetric, to be added to a row's linear part."""

    constant: float
    linear: sparse.coo_array
    Q: sparse.coo_array


@dataclass(frozen=True, kw_only=True)
class Problem:
    """min  offset + c'x + x'Qx / 2 + weights' softplus(Sx + shifts) + other_objective
    s.t. row_lower <= Ax + other_rows <= row_upper,  lower <= x <= upper

    A maximisation is negated, and has ``sign`` -1. The ``other`` parts are Pyomo expressions.
    Fixed variables are constants, but keep their place in an SOS as a column with equal bounds.
    Rows that can never bind are set aside as ``idle``.
    ``impossible`` says why some variable can take no value. ``model`` is None once the arrays
    have been rescaled or tightened. ``incumbent`` is a feasible point for a MILP to start from.
    """

    model: Any
    objective: Any
    sign: float
    variables: list[Any]
    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    rows: list[Any]
    idle: list[Any]
    A: sparse.csr_array
    row_lower: np.ndarray
    row_upper: np.ndarray
    other_rows: dict[int, Any]
    offset: float
    c: np.ndarray
    Q: sparse.csr_array
    weights: np.ndarray
    S: sparse.csr_array
    shifts: np.ndarray
    other_objective: list[Any]
    impossible: str | None = None
    sos: list[OrderedSet] = field(default_factory=list)
    incumbent: np.ndarray | None = None

    @property
    def opaque(self) -> bool:
        """Whether some terms are known only as Pyomo expressions."""
        return bool(self.other_rows or self.other_objective)

    @property
    def curved(self) -> bool:
        """Whether the objective is more than linear."""
        return bool(self.Q.nnz or self.weights.size or self.other_objective)

    @cached_property
    def convex(self) -> bool:
        """Whether the structure proves the continuous relaxation convex."""
        rows = ((term, self.row_lower[i], self.row_upper[i]) for i, term in self.other_rows.items())
        terms = [*self.other_objective]
        for term, lower, upper in rows:
            if upper < np.inf:
                terms.append(term)
            if lower > -np.inf:
                terms.append(-term)
        if (self.weights < 0).any() or not all(map(is_convex, terms)):
            return False
        return not self.Q.nnz or is_positive_semidefinite(self.Q)

    @property
    def nonlinear(self) -> bool:
        """Whether there is more than linear rows and a convex quadratic objective."""
        return bool(self.weights.size) or self.opaque or not self.convex

    @property
    def quadratic(self) -> bool:
        return bool(self.Q.nnz) and not self.nonlinear

    @cached_property
    def quadratic_rows(self) -> dict[int, QuadraticRow]:
        """Those of the other rows that are quadratic, multiplied out."""
        n, place, found = len(self.variables), {id(v): j for j, v in enumerate(self.variables)}, {}
        for i, term in self.other_rows.items():
            if (terms := terms_of(term)).nonlinear_expr is None:
                columns = [place[id(v)] for v in terms.linear_vars]
                linear = sparse.coo_array(
                    (terms.linear_coefs, ([0] * len(columns), columns)), (1, n)
                )
                pairs = [[place[id(pair[k])] for pair in terms.quadratic_vars] for k in (0, 1)]
                Q = sparse.coo_array((terms.quadratic_coefs, pairs), (n, n), dtype=float)
                found[i] = QuadraticRow(float(terms.constant), linear, ((Q + Q.T) / 2).tocoo())
        return found

    @property
    def beyond_quadratic(self) -> list[Any]:
        """The objective and the rows that are neither linear nor quadratic."""
        rows = [self.rows[i] for i in self.other_rows if i not in self.quadratic_rows]
        return [self.objective, *rows] if self.weights.size or self.other_objective else rows

    @property
    def discrete(self) -> bool:
        """Whether a solver must branch."""
        return bool(self.integer.any() or self.sos)

    @property
    def start(self) -> np.ndarray:
        """The variables' present values, or zero, moved inside their bounds."""
        values = [0.0 if self.model is None else v.value or 0.0 for v in self.variables]
        return np.clip(values, self.lower, self.upper)


def read_problem(model: Any, clock: Clock | None = None, *, sos: bool = False) -> Problem:
    """Read the active part of a model, or raise ValueError naming what no solver could take.

    SOS constraints are refused unless ``sos`` says that the caller heeds them.
    Raises Overdue if reading goes on well past the clock's limit.
    """
    check_components(model, sos)
    impossible = impossible_variable(model)
    objective = _sole_objective(model)
    sign = -1.0 if objective is not None and objective.sense == pyo.maximize else 1.0
    columns = _Columns()
    with PauseGC():
        cost = _Cost(columns, objective, sign)
        rows = _Rows(columns, model, clock or Clock())
    sets = _ordered_sets(columns, model) if sos else []
    variables = columns.variables
    n = len(variables)
    integer = np.array([v.is_integer() and not v.fixed for v in variables], dtype=bool)
    lower, upper = _limits([(v.value, v.value) if v.fixed else v.bounds for v in variables])
    row_lower, row_upper = _limits(rows.limits)
    for variable in variables:
        check_discretised(variable)
        if not (variable.is_continuous() or variable.is_integer()):
            raise ValueError(f"The domain of {variable.name} must be a range of reals or integers.")
    return Problem(
        model=model,
        objective=objective,
        sign=sign,
        variables=variables,
        lower=np.where(integer, np.ceil(lower - 1e-9), lower),
        upper=np.where(integer, np.floor(upper + 1e-9), upper),
        integer=integer,
        rows=rows.kept,
        idle=rows.idle,
        A=rows.linear.matrix(n),
        row_lower=row_lower,
        row_upper=row_upper,
        other_rows=rows.other,
        offset=cost.offset,
        c=cost.linear.matrix(n).toarray().ravel(),
        Q=cost.hessian(n),
        weights=np.array(cost.weights),
        S=cost.scores.matrix(n),
        shifts=np.array(cost.shifts),
        other_objective=cost.other,
        impossible=impossible,
        sos=sets,
    )


def _ordered_sets(columns: "_Columns", model: Any) -> list[OrderedSet]:
    sets = []
    for sos in model.component_data_objects(pyo.SOSConstraint, active=True):
        if sos.level not in (1, 2):
            raise ValueError(f"{sos.name} is an SOS of type {sos.level}. Use type 1 or 2.")
        items = sorted(sos.get_items(), key=lambda item: pyo.value(item[1]))
        if sos.level == 2 and len({pyo.value(weight) for _, weight in items}) < len(items):
            raise ValueError(f"{sos.name} has equal weights, so no order. Make them distinct.")
        members = [variable for variable, _ in items]
        if any(variable.fixed and variable.value is None for variable in members):
            raise ValueError(f"A member of {sos.name} is fixed with no value. Give it a number.")
        if len(members) > sos.level:  # otherwise it always holds
            sets.append(OrderedSet(sos, sos.level, columns.number(members)))
    return sets


def _sole_objective(model: Any) -> Any:
    objectives = list(model.component_data_objects(pyo.Objective, active=True))
    if len(objectives) > 1:
        names = ", ".join(objective.name for objective in objectives)
        raise ValueError(f"Several objectives are active ({names}). Deactivate all but one.")
    return objectives[0] if objectives else None


def _limits(pairs: list[tuple[Any, Any]]) -> tuple[np.ndarray, np.ndarray]:
    lower = [-np.inf if low is None else low for low, _ in pairs]
    upper = [np.inf if high is None else high for _, high in pairs]
    return np.array(lower, dtype=float), np.array(upper, dtype=float)


def _check_finite(owner: Any, *numbers: float) -> None:
    if not np.isfinite(sum(numbers)):
        raise ValueError(f"{owner.name} has a coefficient that is NaN or infinite. Replace it.")


class _Columns:
    """Numbers the variables in the order in which they are met."""

    def __init__(self) -> None:
        self.variables: list[Any] = []
        self._numbers: dict[int, int] = {}

    def number(self, variables: Any) -> list[int]:
        numbers = self._numbers
        for variable in variables:
            if id(variable) not in numbers:
                numbers[id(variable)] = len(numbers)
                self.variables.append(variable)
        return [numbers[id(variable)] for variable in variables]


class _Matrix:
    """A sparse matrix that grows by rows."""

    def __init__(self) -> None:
        self._values: list[float] = []
        self._columns: list[int] = []
        self._starts = [0]

    def add(self, columns: list[int], values: Any) -> None:
        self._columns.extend(columns)
        self._values.extend(values)
        self._starts.append(len(self._values))

    def matrix(self, width: int) -> sparse.csr_array:
        data = (np.array(self._values, dtype=float), self._columns, self._starts)
        return sparse.csr_array(data, shape=(len(self._starts) - 1, width))


def _softplus_apart(body: Any) -> tuple[Any, Any] | None:
    """The terms of a row without its softplus terms, and its whole nonlinear part, if it has any.

    Pyomo would multiply them out, and they would no longer be seen to be convex.
    """
    whole, rest = [], []
    for weight, term, argument in summands(body):
        score = None if argument is None else terms_of(argument, quadratic=False)
        if score is None or score.is_constant():
            rest.append(weight * term)
        else:
            whole.append(weight * softplus(score.to_expression()))
    if not whole:
        return None
    terms = terms_of(total(rest), quadratic=False)
    return terms, total(whole if terms.nonlinear_expr is None else [*whole, terms.nonlinear_expr])


class _Rows:
    """The active constraints, each split into a linear part and the rest."""

    def __init__(self, columns: _Columns, model: Any, clock: Clock) -> None:
        self.kept: list[Any] = []
        self.idle: list[Any] = []
        self.limits: list[tuple[float, float]] = []
        self.linear = _Matrix()
        self.other: dict[int, Any] = {}
        for row in model.component_data_objects(pyo.Constraint, active=True):
            self._add(columns, row)
            if clock.overdue:
                raise Overdue

    def _add(self, columns: _Columns, row: Any) -> None:
        low, body, high = row.to_bounded_expression(evaluate_bounds=True)
        terms = terms_of(body, quadratic=False)
        _check_finite(row, terms.constant, *terms.linear_coefs)
        curved, nonlinear = terms.nonlinear_vars, terms.nonlinear_expr
        if nonlinear is not None and (split := _softplus_apart(body)):
            terms, nonlinear = split
        free = low is None and high is None
        low = -np.inf if low is None else low - terms.constant
        high = np.inf if high is None else high - terms.constant
        if np.isnan(low) or np.isnan(high):
            raise ValueError(f"{row.name} has a bound that is NaN. Replace it.")
        if free or (nonlinear is None and terms.is_constant() and low <= 1e-9 and high >= -1e-9):
            self.idle.append(row)
            return
        if nonlinear is not None:
            columns.number(curved)
            self.other[len(self.kept)] = nonlinear
        self.linear.add(columns.number(terms.linear_vars), terms.linear_coefs)
        self.limits.append((low, high))
        self.kept.append(row)


class _Cost:
    """The objective, split into linear, quadratic, softplus and other terms."""

    def __init__(self, columns: _Columns, objective: Any, sign: float) -> None:
        self.linear, self.scores = _Matrix(), _Matrix()
        self.weights: list[float] = []
        self.shifts: list[float] = []
        self.other: list[Any] = []
        self._products: list[tuple[float, ...]] = []
        rest = []
        for weight, term, argument in summands(0 if objective is None else objective.expr):
            score = None if argument is None else terms_of(argument, quadratic=False)
            if score is None or score.is_constant() or not score.is_linear():
                rest.append(sign * weight * term)
                continue
            _check_finite(objective, weight, score.constant, *score.linear_coefs)
            self.weights.append(sign * weight)
            self.shifts.append(score.constant)
            self.scores.add(columns.number(score.linear_vars), score.linear_coefs)
        terms = terms_of(total(rest))
        _check_finite(objective, terms.constant, *terms.linear_coefs, *terms.quadratic_coefs)
        self.offset = float(terms.constant)
        self.linear.add(columns.number(terms.linear_vars), terms.linear_coefs)
        for pair, coefficient in zip(terms.quadratic_vars, terms.quadratic_coefs, strict=True):
            self._products.append((coefficient, *columns.number(pair)))
        if terms.nonlinear_expr is not None:
            columns.number(terms.nonlinear_vars)
            self.other.append(terms.nonlinear_expr)

    def hessian(self, n: int) -> sparse.csr_array:
        values, i, j = np.array(self._products, dtype=float).reshape(-1, 3).T
        half = sparse.csr_array((values, (i.astype(int), j.astype(int))), shape=(n, n))
        return half + half.T
