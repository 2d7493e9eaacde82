"""Checks of a solver's claims against the problem itself."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.core.expr.calculus.diff_with_pyomo import reverse_ad
from scipy.special import expit

from lpmodels.solvers.model.expressions import total
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.scaling import Units, plain_units

TOLERANCE = 1e-5
"""Relative to the size of the terms compared, plus one or a smaller natural unit."""
_ROUNDING = 1e-9  # the share of its terms that a linear program's reduced cost may be wrong by
_CANCELLED = 1e-6  # what counts of the terms that cancel in a quadratic's gradient
_SLOPE = 1e-7  # the solvers' own tolerance on a reduced cost
_INFINITE = 1e19  # solvers ignore a bound beyond this


def contradiction(problem: Problem) -> str | None:
    """A reason for infeasibility that is plain without a solver, and that upsets some."""
    if problem.impossible:
        return problem.impossible
    empty = np.diff(problem.A.indptr) == 0
    empty[list(problem.other_rows)] = False
    for components, wrong in (
        (problem.variables, problem.lower > problem.upper),
        (problem.rows, empty | (problem.row_lower > problem.row_upper)),
    ):
        if wrong.any():
            return f"{components[wrong.argmax()].name} cannot be satisfied"
    return None


def assign(variables: list[Any], values: list[Any]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.set_value(value, skip_validation=True)


@contextmanager
def _holding(problem: Problem, x: np.ndarray) -> Iterator[None]:
    """Lend the point to the model's variables, if some terms can be evaluated in no other way."""
    variables = problem.variables if problem.opaque else []
    before = [variable.value for variable in variables]
    assign(variables, x.tolist()[: len(variables)])
    try:
        yield
    finally:
        assign(variables, before)


def objective_at(problem: Problem, x: np.ndarray) -> float:
    """The objective in the minimising sense."""
    with _holding(problem, x):
        other = sum(pyo.value(term) for term in problem.other_objective)
    soft = problem.weights @ np.logaddexp(0.0, problem.S @ x + problem.shifts)
    return float(problem.offset + problem.c @ x + x @ (problem.Q @ x) / 2 + soft + other)


def gradient(problem: Problem, x: np.ndarray) -> np.ndarray:
    """Of the objective's linear, quadratic and softplus terms."""
    return problem.c + problem.Q @ x + problem.S.T @ _slopes(problem, x)


def other_slopes(problem: Problem, x: np.ndarray, duals: np.ndarray) -> np.ndarray:
    """The gradient of the Lagrangian's other terms. Raises if Pyomo cannot differentiate one."""
    priced = [-float(duals[i]) * term for i, term in problem.other_rows.items()]
    if not problem.opaque:
        return np.zeros(len(x))
    with _holding(problem, x):
        slopes = reverse_ad(total([*problem.other_objective, *priced]))
    return np.array([slopes.get(variable, 0.0) for variable in problem.variables])


def _slopes(problem: Problem, x: np.ndarray) -> np.ndarray:
    return problem.weights * expit(problem.S @ x + problem.shifts)


def violation(
    problem: Problem, x: np.ndarray, units: Units | None = None, tolerance: float = TOLERANCE
) -> str | None:
    """The row or SOS constraint that the point violates, or None."""
    for sos in problem.sos:
        unit = np.minimum(units.columns[sos.columns], 1.0) if units else 1.0
        used = np.flatnonzero(abs(x[sos.columns]) > tolerance * unit)
        if used.size and used[-1] - used[0] >= sos.level:
            return sos.component.name
    # An integer is exact, so a big M beside it excuses no more than its rounding error.
    activity = problem.A @ x
    size = abs(problem.A) @ (abs(x) * np.where(problem.integer & bool(units), _ROUNDING, 1.0))
    with _holding(problem, x):
        for i, term in problem.other_rows.items():
            try:
                value = float(pyo.value(term))
            except (ArithmeticError, ValueError, TypeError):
                return f"the domain of {problem.rows[i].name}"
            activity[i] += value
            size[i] += abs(value)
    excess = np.maximum(problem.row_lower - activity, activity - problem.row_upper)
    wrong = ~(excess <= tolerance * (np.minimum(units.rows if units else 1.0, 1.0) + size))
    return f"{problem.rows[wrong.argmax()].name} by {excess[wrong][0]:.3g}" if wrong.any() else None


def nearest_in_domain(problem: Problem, x: np.ndarray) -> np.ndarray:
    """The point with its integers rounded and its values moved inside their bounds."""
    return np.clip(np.where(problem.integer, np.round(x), x), problem.lower, problem.upper) + 0.0


def outside_domain(problem: Problem, x: np.ndarray, units: Units | None = None) -> str | None:
    """The variable whose value is more than a rounding error from its domain, or None."""
    if x.shape != problem.c.shape or not np.isfinite(x).all():
        return "the need of one finite value for each variable"
    floor = units.columns if units else 1.0
    wrong = abs(x - nearest_in_domain(problem, x)) > TOLERANCE * (floor + abs(x) * ~problem.integer)
    return f"the domain of {problem.variables[wrong.argmax()].name}" if wrong.any() else None


def unproved(problem: Problem, x: np.ndarray, duals: np.ndarray, units: Units | None) -> str | None:
    """The variable or row at which a convex problem's optimality conditions fail most, or None.

    Each multiplier must point at a finite bound, and the products of the multipliers with the
    distances to those bounds, whose sum is the duality gap, must vanish. ``units`` are given for
    a problem with a wide range, in which a multiplier is not negligible just for being small.
    """
    strict = units is not None and not problem.curved
    units = units or plain_units(problem)
    floor, activity = min(units.cost, 1.0), problem.A @ x
    with _holding(problem, x):
        activity[list(problem.other_rows)] += [pyo.value(t) for t in problem.other_rows.values()]
    slack = activity - np.where(duals > 0, problem.row_lower, problem.row_upper)
    far = abs(slack) > np.minimum(units.rows, 1.0) + abs(activity)
    if strict:  # any multipliers give a bound, and these are better left out of it
        duals = np.where(far, 0.0, duals)
    slack[far & (abs(duals) <= TOLERANCE * (floor / units.rows + abs(duals).max(initial=0)))] = 0.0

    # Pyomo refuses softplus at exactly 0, where it sees the kink of an abs that cancels.
    nudge = 1e-13 * (1 + abs(x)) * np.random.default_rng(0).random(len(x)) if problem.opaque else 0
    others = other_slopes(problem, x + nudge, duals)
    reduced = gradient(problem, x) + others - problem.A.T @ duals
    # Far from the origin, c and Qx are large and cancel. Their size would excuse any point.
    sizes = abs(problem.c + problem.Q @ x) + _CANCELLED * (abs(problem.Q) @ abs(x))
    sizes += abs(problem.A).T @ abs(duals)
    sizes += abs(problem.S).T @ _slopes(problem, x) + abs(others)
    distance = x - np.where(reduced > 0, problem.lower, problem.upper)
    unit = floor / units.columns
    noise = TOLERANCE * (unit + sizes)
    if strict:
        noise = _ROUNDING * (sizes + unit * np.where(abs(distance) < _INFINITE, 1.0, 100.0))
    distance[(abs(reduced) <= noise) & (abs(distance) > np.minimum(units.columns, 1) + abs(x))] = 0

    gaps = abs(np.r_[reduced * distance, duals * slack])
    if gaps.sum() <= TOLERANCE * (floor + sizes @ abs(x)) and np.isfinite(gaps.sum()):
        return None
    return [*problem.variables, *problem.rows][gaps.argmax()].name


def exclude_rays(problem: Problem, x: np.ndarray, duals: np.ndarray) -> bool:
    """Whether no reduced cost points at an infinite bound by more than a solver's tolerance.

    A ray needs one that does. Its size is not held against x, which a ray makes huge.
    """
    limits = np.where(duals > 0, problem.row_lower, problem.row_upper)
    duals = np.where(np.isfinite(limits), duals, 0.0)
    reduced = gradient(problem, x) - problem.A.T @ duals
    endless = np.isinf(np.where(reduced > 0, problem.lower, problem.upper))
    unit = min(abs(problem.c).max(initial=0.0), 1.0) or np.inf  # a ray needs a cost
    allowed = _SLOPE * unit + _ROUNDING * (abs(problem.c) + abs(problem.A).T @ abs(duals))
    return not (endless & (abs(reduced) > allowed)).any()


def unused_value(variable: Any) -> float | None:
    """For a variable that nothing depends on: the value within its bounds nearest to its own."""
    if variable.fixed:
        return variable.value
    (low, high), value = variable.bounds, variable.value or 0.0
    if variable.is_integer():
        value = float(round(value))
        low = None if low is None else math.ceil(low - 1e-9)
        high = None if high is None else math.floor(high + 1e-9)
    value = value if low is None else max(value, low)
    return value if high is None else min(value, high)
