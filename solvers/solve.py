"""Solve any Pyomo model with a solver given by name."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pyomo.environ as pyo

from solvers import checks, registry
from solvers.backends.base import Answer, Request, Route
from solvers.backends.executables import find
from solvers.clock import Clock, Overdue
from solvers.problem import Problem, read_problem
from solvers.result import InfeasibleClaim, Result, SolverError, Status

_SOLVED = (Status.OPTIMAL, Status.LOCALLY_OPTIMAL)
_NO_OPTIMUM = (Status.INFEASIBLE, Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED)


def solve(
    model: Any,
    solver: str = "auto",
    *,
    time_limit: float | None = None,
    options: Mapping[str, Any] | None = None,
    log: bool = False,
) -> Result:
    """Solve the model as it stands, check the point, and load it into the variables.

    The duals of a solved continuous model go to ``model.dual``, as d objective / d right-hand
    side. ``options`` go to the solver by its own names; ``options["executable"]`` is a path for
    ipopt, cbc or glpk. Without a feasible point, the variables keep their values.

    Raises ValueError for an unknown, missing or unfit solver, and SolverError if it fails.
    """
    clock = Clock(checked_time_limit(time_limit))
    if not isinstance(options, Mapping | None):
        raise ValueError(f"options must be a dict of the solver's options, not {options!r}.")
    settings = dict(options or {})
    try:
        problem = read_problem(model, clock)
    except Overdue:
        _clear_duals(model)
        unread: dict[str, Any] = {"objective": None, "bound": None, "message": "still reading"}
        return Result(status=Status.TIME_LIMIT, seconds=clock.elapsed, solver=solver, **unread)
    name, route = _choose(problem, solver, settings.pop("executable", None))
    _clear_duals(model)
    answer = _ask(name, problem, Request(route, clock, settings, bool(log)))
    answer = _load_point(name, problem, answer)
    objective = None
    if answer.x is not None:
        objective = 0.0 if problem.objective is None else float(pyo.value(problem.objective))
        answer = _judge(name, problem, answer, objective, tight=not settings)
    _load_duals(problem, answer)
    return Result(
        status=answer.status,
        objective=objective,
        bound=None if answer.bound is None else problem.sign * float(answer.bound) + 0.0,
        seconds=clock.elapsed,
        solver=name,
        route=route.name,
        version=route.version,
        iterations=answer.iterations,
        message=answer.message,
    )


def checked_time_limit(limit: Any) -> float | None:
    if limit is None:
        return None
    if isinstance(limit, bool) or not isinstance(limit, Real) or not float(limit) >= 0:
        raise ValueError(f"time_limit must be None or seconds, at least 0, not {limit!r}.")
    return float(limit) if float(limit) < 1e9 else None


def _choose(problem: Problem, solver: str, executable: Any) -> tuple[str, Route]:
    name = registry.require(
        solver,
        integers=problem.discrete,
        quadratic=problem.quadratic,
        nonlinear=problem.nonlinear,
        installed=executable is None,
    )
    if executable is None:
        route = registry.locate(name)
    elif flag := getattr(registry.backend(name), "VERSION_FLAG", None):
        route = find(os.path.expanduser(executable), "given", flag)
    else:
        raise ValueError(f"{name} is a library, and takes no option 'executable'.")
    if route is None:
        raise ValueError(f"The executable {str(executable)!r} is missing, or does not run.")
    return name, route


def _ask(name: str, problem: Problem, request: Request) -> Answer:
    if reason := checks.contradiction(problem):
        return Answer(Status.INFEASIBLE, message=reason)
    if not problem.variables:
        return Answer(Status.OPTIMAL, np.zeros(0), np.zeros(0), message="no free variable")
    if request.clock.expired:
        return Answer(Status.TIME_LIMIT, message="no time was left for the solver")
    backend = registry.backend(name)
    try:
        answer = backend.run(problem, request)
    except Overdue:
        return Answer(Status.TIME_LIMIT, message="ended for ignoring the time limit")
    except getattr(backend, "ERRORS", ()) as error:  # a licence's limit, for one
        raise SolverError(f"{name} failed: {error}") from error
    if answer.status == Status.INTERRUPTED:  # the library caught a Ctrl-C meant for the caller
        raise KeyboardInterrupt
    if answer.bound is not None and not abs(answer.bound) < 1e19:  # a solver's infinity
        return replace(answer, bound=None)
    return answer


def _load_point(name: str, problem: Problem, answer: Answer) -> Answer:
    """Load the point if it is feasible, and otherwise take it out of the answer."""
    if answer.status in _NO_OPTIMUM:
        return replace(answer, x=None, bound=None)
    fault = "the need of a point" if answer.x is None else checks.outside_domain(problem, answer.x)
    if answer.x is not None and fault is None:
        before = [variable.value for variable in problem.variables]
        x = checks.nearest_in_domain(problem, answer.x)
        _assign(problem.variables, x.tolist())
        if (fault := checks.violation(problem, x)) is None:
            _fill_unused(problem.model)
            return replace(answer, x=x)
        _assign(problem.variables, before)
    if answer.status in _SOLVED:
        raise InfeasibleClaim(
            f"{name} claimed an optimum, but its answer violates {fault}. "
            "Rescale the model, or try another solver."
        )
    return replace(answer, x=None)


def _judge(name: str, problem: Problem, answer: Answer, objective: float, tight: bool) -> Answer:
    """Keep "optimal" only with its proof. ``tight`` says that no option has loosened the gap."""
    x = answer.x
    assert x is not None
    value = problem.sign * objective
    slack = checks.TOLERANCE * (1 + abs(value) + abs(problem.c) @ abs(x))
    gap = math.inf if answer.bound is None else value - answer.bound
    if not math.isfinite(value) or gap < -slack:
        raise SolverError(f"{name} gave a bound that its own point, of value {objective}, refutes.")
    answer = replace(answer, bound=value) if gap < 0 else answer
    if answer.status != Status.OPTIMAL:
        return answer
    if problem.discrete or answer.duals is None:
        if gap <= slack or (gap < math.inf and not tight):
            return answer
    elif checks.duals_prove_optimum(problem, x, answer.duals):
        return answer if problem.nonlinear else replace(answer, bound=value)
    message = f"{name} claimed an optimum, but neither its bound nor its duals prove it"
    return replace(answer, status=Status.FEASIBLE, message=message)


def _assign(variables: list[Any], values: list[Any]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.set_value(value, skip_validation=True)


def _fill_unused(model: Any) -> None:
    """Give each variable that nothing depends on a value within its bounds."""
    for variable in model.component_data_objects(pyo.Var, active=True):
        if not variable.fixed:
            low, high = variable.bounds
            value = variable.value or 0.0
            value = value if low is None else max(value, low)
            variable.set_value(value if high is None else min(value, high), skip_validation=True)


def _clear_duals(model: Any) -> None:
    suffix = model.component("dual")
    if isinstance(suffix, pyo.Suffix):
        suffix.clear()
    elif suffix is not None:
        raise ValueError("model.dual is where the duals go. Rename the component of that name.")


def _load_duals(problem: Problem, answer: Answer) -> None:
    if problem.discrete or answer.duals is None or answer.status not in _SOLVED:
        return
    model = problem.model
    if model.component("dual") is None:
        model.dual = pyo.Suffix(direction=pyo.Suffix.IMPORT)
    model.dual.update(zip(problem.rows, (problem.sign * answer.duals + 0.0).tolist(), strict=True))
    model.dual.update((row, 0.0) for row in problem.idle)
