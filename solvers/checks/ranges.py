"""Numbers that lie past what a solver's tolerances can resolve.

Duals prove the optimum of a continuous problem. Any other claim rests on the solver's word, which
is taken only if the problem that it saw has no such number.
"""

import numpy as np

from lpmodels.solvers.model.problem import Problem
from lpmodels.solvers.model.scaling import Units, room_in_rows
from lpmodels.solvers.model.tightening import implied_bounds
from lpmodels.solvers.result import Status

_TINY = 1e-6  # solvers drop a coefficient below 1e-9, and overlook a reduced cost below 1e-7
_LARGE = 1e7  # GLPK loses the other terms of a row with a larger coefficient
_HUGE = 1e10  # CBC's dual simplex takes this for infinite, and the others 1e20
_COST_SPAN = 1e9  # solvers scale the costs down by the largest, and then overlook the smallest
_BIG_M = 2e6
"""Times a tolerance of 1e-7 on an integer variable, this lets a fifth of a unit through a row."""


def doubt(problem: Problem, units: Units, claim: Status, material: float) -> str | None:
    """The number that may have misled the solver, with its row; or None.

    ``units`` are the problem's natural ones, and ``material`` is the least change of its
    objective that matters.
    """
    lower, upper = implied_bounds(problem)
    reach = np.maximum(abs(lower), abs(upper))
    reason = _coefficient(problem, units, reach) or _limit(problem, claim)
    if reason or claim == Status.INFEASIBLE:
        return reason
    return _cost(problem, reach, material)


def _coefficient(problem: Problem, units: Units, reach: np.ndarray) -> str | None:
    A = problem.A.tocoo()
    size, integer = abs(A.data), problem.integer[A.col]
    amount = size * units.columns[A.col]
    largest, flow, step = np.zeros((3, len(problem.rows)))
    np.maximum.at(largest, A.row, size)
    np.maximum.at(flow, A.row[~integer], amount[~integer])
    np.maximum.at(step, A.row[integer & (size > 0)], 1 / size[integer & (size > 0)])
    # A row of integers alone moves in steps of its smallest coefficient.
    finest = np.where(flow > 0, flow, np.maximum(1 / np.maximum(step, _TINY**5), _TINY))
    # Beside a limit of its own size, as in a budget, a large coefficient is no big M.
    finest = np.maximum(finest, room_in_rows(problem))
    with np.errstate(invalid="ignore"):
        matters = size * reach[A.col] > 1e-9 * np.minimum(largest[A.row], 1.0)
    wrong = (
        ((size < _TINY) & matters) | (size > _LARGE) | (integer & (size > _BIG_M * finest[A.row]))
    )
    if not wrong.any():
        return None
    k = wrong.argmax()
    variable, row = problem.variables[A.col[k]], problem.rows[A.row[k]]
    return f"the coefficient of {variable.name} in {row.name}"


def _limit(problem: Problem, claim: Status) -> str | None:
    """A huge limit that is taken for infinite only widens the problem, unless it excludes zero."""
    for components, lower, upper in (
        (problem.rows, problem.row_lower, problem.row_upper),
        (problem.variables, problem.lower, problem.upper),
    ):
        wrong = (lower >= _HUGE) | (upper <= -_HUGE)
        if claim in (Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
            for limit in (lower, upper):
                wrong |= np.isfinite(limit) & (abs(limit) >= _HUGE)
        if wrong.any():
            return f"the limit on {components[wrong.argmax()].name}"
    return None


def _cost(problem: Problem, reach: np.ndarray, material: float) -> str | None:
    size, curvature = abs(problem.c), abs(problem.Q.diagonal())
    with np.errstate(invalid="ignore", over="ignore"):
        effect = np.nan_to_num(size * reach) + np.nan_to_num(curvature * reach**2)
    largest = max(size.max(initial=0.0), curvature.max(initial=0.0))
    least = max(_TINY, largest / _COST_SPAN)
    tiny = ((size > 0) & (size < least)) | ((curvature > 0) & (curvature < _TINY))
    wrong = (tiny & (effect > material)) | (size > _HUGE)
    if not wrong.any():
        return None
    objective = "the objective" if problem.objective is None else problem.objective.name
    return f"the cost of {problem.variables[wrong.argmax()].name} in {objective}"
