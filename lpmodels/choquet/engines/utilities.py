"""A local search for the utilities, by Gauss-Newton steps with variable projection.

The least objective over the capacities is a function of the utilities' rises alone. Its gradient
is that at the best capacity. Its curvature is that of the scores' linear model, less the part that
the terms in use and the thresholds can absorb. Each trial step solves the capacity's problem again.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.engines.mixture import as_mixture
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.utilities import JointProblem
from lpmodels.core.proof import CUT_SHORT
from lpmodels.kernels.bounded_qp import bounded_step
from lpmodels.solvers.result import Status

CapacitySolver = Callable[[ChoquetProblem, Solution], tuple[Solution, Status]]

_MOST_STEPS = 200
_QUADRATIC = 1e5  # the penalty on a change of a utility's total rise, beside the top curvature
_RIDGE = 1e-9  # of the top curvature, for columns that are linearly dependent


@dataclass(frozen=True, eq=False)
class Point:
    """Utilities, the capacity's problem for them, its solution, and the joint objective."""

    rises: np.ndarray
    problem: ChoquetProblem
    solution: Solution
    objective: float


def search(
    joint: JointProblem, rises: np.ndarray, start: Solution, solve: CapacitySolver, tolerance: float
) -> tuple[Point, Status]:
    """Descend until no step gains ``tolerance`` of the objective, or ``solve`` is cut short."""

    def solved(rises: np.ndarray, start: Solution) -> tuple[Point, Status]:
        solution, status = solve(problem := joint.at(rises), start)
        objective = problem.objective(solution) + joint.charge(rises)
        return Point(rises, problem, solution, objective), status

    (point, status), owners = solved(rises, start), joint.segments.owners
    for _ in range(_MOST_STEPS):
        if status in CUT_SHORT:
            return point, status
        if joint.pull == np.inf:
            return point, Status.LOCALLY_OPTIMAL
        (step, promised), before = _step(joint, point), point
        least = tolerance * point.objective
        while point is before and promised > least and status not in CUT_SHORT:
            moved = np.maximum(point.rises + step, 0)
            tried, status = solved(moved / np.bincount(owners, moved)[owners], point.solution)
            point = tried if tried.objective < point.objective else point
            step, promised = step / 3, promised / 3
        if before.objective - point.objective <= least and status not in CUT_SHORT:
            return point, Status.LOCALLY_OPTIMAL
    return point, Status.ITERATION_LIMIT


def _step(joint: JointProblem, point: Point) -> tuple[np.ndarray, float]:
    """The minimiser of the quadratic model over rises that stay valid, and what it gains there."""
    q, owners = joint.segments.quantile_rises, joint.segments.owners
    gradient, H = _derivatives(joint, point)
    gradient += joint.pull * (point.rises - q) / q
    top = H.diagonal().max() + joint.pull or 1.0
    H += np.diag(joint.pull / q + _RIDGE * top)
    penalised = H + _QUADRATIC * top * (owners == owners[:, None])
    scale = np.sqrt(penalised.diagonal())
    step = bounded_step(
        penalised / scale / scale[:, None], gradient / scale, -point.rises * scale, 0.0
    )
    step /= scale
    return step, -float(gradient @ step + step @ H @ step / 2)


def _derivatives(joint: JointProblem, point: Point) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient in the rises, and its curvature while the capacity follows them."""
    problem, solution, owners = point.problem, point.solution, joint.segments.owners
    gradient, H = np.zeros(len(owners)), np.zeros((len(owners),) * 2)
    partials = solution.gamma * solution.capacity._partials(problem.X)
    used = np.flatnonzero(partials.any(axis=0)[owners])
    if not used.size:
        return gradient, H
    of_rises = partials[:, owners[used]] * joint.segments.passed(joint.quantile.X, used)
    J, A = problem.link @ of_rises, problem.link @ _term_values(problem, solution)
    slopes, curvatures = problem.likelihood.derivatives(problem.scores(solution))
    roots = np.sqrt(curvatures)[:, None]
    gradient[used], J, A = slopes @ J, roots * J, roots * np.hstack([A, problem.shifts.T])
    J -= A @ np.linalg.lstsq(A.T @ A, A.T @ J, rcond=_RIDGE)[0]
    H[np.ix_(used, used)] = J.T @ J
    return gradient, H


def _term_values(problem: ChoquetProblem, solution: Solution) -> np.ndarray:
    """A column for each term in use. A full capacity has too many, and stands as one."""
    if isinstance(solution.capacity, ObservedCapacity):
        return solution.utilities(problem.X)[:, None]
    terms = as_mixture(problem, solution)[0] if solution.capacity.k <= 2 else None
    return np.column_stack([term.values(problem.X.T) for term in terms or solution.capacity._terms])
