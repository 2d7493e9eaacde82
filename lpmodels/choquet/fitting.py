"""Solve a problem's Pyomo model with a general solver, and judge what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.mobius import least_gains, subsets
from lpmodels.choquet.model import build_model, model_name, read_point
from lpmodels.choquet.optimality import certify
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.terms import Term, as_masses
from lpmodels.inputs.solved import require_solved
from lpmodels.progress import report
from solvers.clock import Clock
from solvers.result import Result, SolverError, Status
from solvers.solve import solve

CUT_SHORT = (Status.TIME_LIMIT, Status.ITERATION_LIMIT, Status.INTERRUPTED)


@dataclass(frozen=True, kw_only=True)
class Fit:
    """A feasible solution and what is known of it."""

    solution: Solution
    objective: float
    bound: float
    status: Status
    iterations: int


def fit_model(
    problem: Problem, solver: str, clock: Clock, max_iter: int | None, options: Mapping[str, Any]
) -> Fit:
    """One solve of the problem as it is formulated."""
    if max_iter is not None:
        if solver != "ipopt":
            raise ValueError(f"max_iter does not apply to {solver!r}. Use solver_options.")
        options = {"max_iter": max_iter, **options}
    start = problem.equal_weights()
    model = build_model(problem, start)
    report(f"Solving {model.name} on {len(problem.X):,} distinct rows with {solver}")
    solution, result = improve(problem, model, start, solver, clock, options)
    iterations = result.iterations or 0
    if result.status in CUT_SHORT:
        return judge(problem, solution, result.status, iterations, clock=clock)
    if result.status not in (Status.OPTIMAL, Status.LOCALLY_OPTIMAL):
        return judge(problem, solution, Status.STALLED, iterations)
    if problem.formulation.form == "convex":
        return judge(problem, solution, Status.FEASIBLE, iterations, clock=clock)
    return judge(problem, solution, Status.LOCALLY_OPTIMAL, iterations)


def improve(
    problem: Problem,
    model: pyo.ConcreteModel,
    start: Solution,
    solver: str,
    clock: Clock,
    options: Mapping[str, Any],
) -> tuple[Solution, Result]:
    """Solve the model, and return the better of the solver's point and ``start``."""
    if solver == "ipopt":
        options = _ipopt_options(problem) | dict(options)
    seconds = None if clock.left is None else max(clock.left, 1e-3)
    result = solve(model, solver, time_limit=seconds, options=options)
    if result.objective is not None:
        found = problem.mixed_solution(*read_point(model, problem))
        return min(found, start, key=problem.objective), result
    if result.status in CUT_SHORT:
        return start, result
    cure = "form='convex'" if problem.formulation.form == "paper" else "a larger penalty"
    raise SolverError(
        f"{solver} ended as {result.status} with no point, on a problem that is feasible. "
        f"Try {cure}. {result.message}"
    )


def judge(
    problem: Problem,
    solution: Solution,
    unproven: Status,
    iterations: int,
    *,
    bound: float | None = None,
    clock: Clock | None = None,
) -> Fit:
    """Recompute the objective and a bound. The status is ``unproven`` unless they say more."""
    certificate = certify(problem, solution, bound, clock)
    status = unproven
    if (
        problem.penalty == 0
        and unproven not in CUT_SHORT
        and separates(problem, certificate.scores)
    ):
        status = Status.UNBOUNDED
    elif certificate.optimal and unproven != Status.LOCALLY_OPTIMAL:
        status = Status.OPTIMAL
    return Fit(
        solution=solution,
        objective=certificate.objective,
        bound=min(certificate.bound, certificate.objective),
        status=status,
        iterations=iterations,
    )


def separates(problem: Problem, scores: np.ndarray) -> bool:
    """Whether every row is on its own side, so that a larger gamma always fits better."""
    z = scores[: len(problem.X)]
    return bool(z[problem.positives > 0].min() > 0 > z[problem.negatives > 0].max())


def adopt(problem: Problem, model: pyo.ConcreteModel, clock: Clock) -> Fit:
    """The point in a model that a user has edited and solved, judged as one of ``problem``."""
    try:
        if list(model.criteria) != list(problem.names):
            raise KeyError(f"its criteria are {list(model.criteria)}")
        w, b = read_point(model, problem)
        if not _same_terms(problem, list(w)) or len(b) != problem.cuts:
            raise KeyError("it has another k, or other classes")
    except (AttributeError, KeyError, ValueError) as error:
        raise ValueError(
            f"This is not the estimator's model with a value for each variable ({error}). "
            "Start from to_pyomo()."
        ) from None
    gamma, weights = pyo.value(model.gamma), list(w.values())
    observed = problem.formulation.constraints == "observed"
    faults = {
        "monotone": _greatest_fall(problem, w),
        "normalised": abs((weights[-1] if observed else sum(weights)) - gamma),
        "true to the statements": problem.formulation.knowledge.violation(w),
        "within 0 <= beta <= 1": 0 if problem.free_threshold else np.max([-b, b - gamma]),
    }
    for quality, violation in faults.items():
        if not violation <= 1e-5 * max(gamma, 1):
            raise ValueError(
                f"The model's point is not {quality}. Keep the model's own constraints, and "
                "solve it after editing."
            )
    if not (np.diff(b) > 0).all():
        raise ValueError("The model's thresholds do not rise. Solve it after editing.")
    require_solved(model, model_name(problem))
    return judge(problem, problem.mixed_solution(w, b), Status.FEASIBLE, 0, clock=clock)


def _same_terms(problem: Problem, terms: list[Term]) -> bool:
    sets, formulation = [term.members for term in terms], problem.formulation
    if formulation.constraints == "minmax":
        return max(map(len, sets)) <= formulation.k
    if formulation.constraints == "observed":
        return sets == problem.levels.subsets
    return sets == list(subsets(range(len(problem.names)), formulation.k))


def _greatest_fall(problem: Problem, w: Mapping[Term, float]) -> float:
    """By how much the weights break the constraint set's monotonicity."""
    weights = np.array([*w.values()])
    if problem.formulation.constraints == "minmax":
        return -weights.min()
    if problem.formulation.constraints == "observed":
        return -np.diff(weights[problem.levels.covers]).min(initial=weights.min())
    return -least_gains(as_masses(w), len(problem.names)).min()


def _ipopt_options(problem: Problem) -> dict[str, Any]:
    """Enough accuracy for the certificate, whatever the scale of the weights."""
    return {
        "tol": 1e-9,
        "bound_relax_factor": 1e-10,
        "obj_scaling_factor": float(len(problem.X) / problem.weight),
    }
