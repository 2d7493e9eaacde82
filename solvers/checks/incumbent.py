"""The point that a model holds before a solve. If it is feasible, no worse one replaces it."""

import math
from dataclasses import replace

import numpy as np

from lpmodels.solvers.backends.base import Answer
from lpmodels.solvers.checks import answers
from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.scaling import Units
from lpmodels.solvers.result import Status

_FEASIBLE = 1e-7  # the solvers' own tolerance; a looser one would let a point beat the optimum
_ROUNDING = 1e-12  # a point must be feasible to this to overrule a claim that none is


def current_point(problem: Problem, units: Units | None) -> np.ndarray | None:
    """The variables' values, if all have one and together they are feasible."""
    if problem.model is None:
        return None
    values = np.array([variable.value for variable in problem.variables], dtype=float)
    return feasible_point(problem, values, units)


def feasible_point(problem: Problem, values: np.ndarray, units: Units | None) -> np.ndarray | None:
    """The values, if they are feasible to the solvers' own tolerance."""
    if answers.outside_domain(problem, values, units):
        return None
    x = answers.nearest_in_domain(problem, values)
    try:
        fault = answers.violation(problem, x, units, _FEASIBLE)
        return None if fault or not math.isfinite(answers.objective_at(problem, x)) else x
    except (ArithmeticError, ValueError, TypeError):  # outside the objective's domain
        return None


def no_worse(
    problem: Problem, answer: Answer, x: np.ndarray, units: Units | None, floor: float
) -> Answer:
    """The answer with the feasible point x if that is better, less any claim that x refutes.

    ``floor`` is the size of an objective that is zero.
    """
    status = answer.status
    if status == Status.UNBOUNDED:
        return answer
    if status in (Status.INFEASIBLE, Status.INFEASIBLE_OR_UNBOUNDED):
        if answers.violation(problem, x, units, _ROUNDING):
            return answer
        if status == Status.INFEASIBLE_OR_UNBOUNDED:
            return replace(answer, status=Status.UNBOUNDED)
        message = "The solver answered 'infeasible', but the current point is feasible."
        return Answer(Status.FEASIBLE, x, message=message)
    value = answers.objective_at(problem, x)
    found = math.inf if answer.x is None else answers.objective_at(problem, answer.x)
    slack = answers.TOLERANCE * (floor + abs(value) + abs(problem.c) @ abs(x))
    solved = status in (Status.OPTIMAL, Status.LOCALLY_OPTIMAL)
    # A solved continuous problem keeps the point that its duals belong to.
    if found <= value + (slack if solved and not problem.discrete else 0.0):
        return answer
    stands = answer.bound is not None and answer.bound <= value + slack
    return replace(
        answer,
        status=Status.FEASIBLE if solved and not stands else status,
        x=x,
        duals=None,
        bound=min(answer.bound, value) if stands and answer.bound is not None else None,
        message=f"{answer.message} (the current point was kept: the solver had none as good)",
    )
