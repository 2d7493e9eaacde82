"""Checks of a solver's claims against the problem itself."""

import numpy as np
import pyomo.environ as pyo
from scipy.special import expit

from solvers.problem import Problem

TOLERANCE = 1e-5
"""Relative to one plus the size of the terms compared."""


def contradiction(problem: Problem) -> str | None:
    """A reason for infeasibility that is plain without a solver, and that upsets some."""
    empty = np.diff(problem.A.indptr) == 0
    empty[list(problem.other_rows)] = False
    for components, wrong in (
        (problem.variables, problem.lower > problem.upper),
        (problem.rows, empty | (problem.row_lower > problem.row_upper)),
    ):
        if wrong.any():
            return f"{components[wrong.argmax()].name} cannot be satisfied"
    return None


def violation(problem: Problem, x: np.ndarray) -> str | None:
    """What the point violates, or None. The model's variables must already hold it."""
    activity, size = problem.A @ x, abs(problem.A) @ abs(x)
    for i, term in problem.other_rows.items():
        try:
            value = float(pyo.value(term))
        except (ArithmeticError, ValueError, TypeError):
            return f"the domain of {problem.rows[i].name}"
        activity[i] += value
        size[i] += abs(value)
    excess = np.maximum(problem.row_lower - activity, activity - problem.row_upper)
    wrong = ~(excess <= TOLERANCE * (1 + size))
    return f"{problem.rows[wrong.argmax()].name} by {excess[wrong][0]:.3g}" if wrong.any() else None


def nearest_in_domain(problem: Problem, x: np.ndarray) -> np.ndarray:
    """The point with its integers rounded and its values moved inside their bounds."""
    return np.clip(np.where(problem.integer, np.round(x), x), problem.lower, problem.upper) + 0.0


def outside_domain(problem: Problem, x: np.ndarray) -> str | None:
    """The variable whose value is more than a rounding error from its domain, or None."""
    if x.shape != problem.c.shape or not np.isfinite(x).all():
        return "the need of one finite value for each variable"
    wrong = abs(x - nearest_in_domain(problem, x)) > TOLERANCE * (1 + abs(x) * ~problem.integer)
    return f"the domain of {problem.variables[wrong.argmax()].name}" if wrong.any() else None


def duals_prove_optimum(problem: Problem, x: np.ndarray, duals: np.ndarray) -> bool:
    """Whether the optimality conditions of a convex problem hold.

    Each multiplier must point at a finite bound, and the products of the multipliers with the
    distances to those bounds, whose sum is the duality gap, must vanish.
    """
    slopes = problem.weights * expit(problem.S @ x + problem.shifts)
    gradient = problem.c + problem.Q @ x + problem.S.T @ slopes
    reduced = gradient - problem.A.T @ duals
    sizes = abs(problem.c) + abs(problem.Q) @ abs(x) + abs(problem.A).T @ abs(duals)
    sizes += abs(problem.S).T @ slopes
    gap = 0.0
    for multipliers, values, lower, upper, size in (
        (reduced, x, problem.lower, problem.upper, sizes),
        (duals, problem.A @ x, problem.row_lower, problem.row_upper, abs(duals).max(initial=0)),
    ):
        distance = values - np.where(multipliers > 0, lower, upper)
        negligible = abs(multipliers) <= TOLERANCE * (1 + size)
        distance[negligible & (abs(distance) > 1 + abs(values))] = 0.0
        gap += abs(multipliers * distance).sum()
    return bool(gap <= TOLERANCE * (1 + sizes @ abs(x)) and np.isfinite(gap))
