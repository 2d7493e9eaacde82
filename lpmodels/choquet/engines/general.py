"""Solve a problem's Pyomo model with a general solver, and take back a model's point."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.engines.newton import prove
from lpmodels.choquet.models.bound import Fit
from lpmodels.choquet.models.choquistic import build_model, model_name, read_point
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.variance import VarianceProblem
from lpmodels.common.progress import report
from lpmodels.core.proof import CUT_SHORT
from lpmodels.inputs.solved import require_solved
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Result, SolverError, Status
from lpmodels.solvers.solve import solve

_VIOLATION = 1e-5  # of gamma: what a solver's tolerance may leave of a row
_LEAST_PROGRESS = 1e-6  # of the objective, in one round of the alternating scheme


def fit_model(
    problem: ChoquetProblem,
    solver: str,
    clock: Clock,
    max_iter: int | None,
    options: Mapping[str, Any],
) -> Fit:
    """One solve of the problem as it is formulated."""
    options = solver_options(problem, solver, options, max_iter)
    start = problem.equal_weights()
    model = build_model(problem, start)
    report(f"Solving {model.name} on {len(problem.X):,} distinct rows with {solver}")
    with without_implied_ties(problem, model):
        solution, result = improve(problem, model, start, solver, clock, options)
    iterations = result.iterations or 0
    if result.status in CUT_SHORT:
        return prove(problem, solution, result.status, iterations, clock=clock)
    if result.status not in (Status.OPTIMAL, Status.LOCALLY_OPTIMAL):
        return prove(problem, solution, Status.STALLED, iterations)
    if problem.formulation.form == "convex":
        return prove(problem, solution, Status.FEASIBLE, iterations, clock=clock)
    return prove(problem, solution, Status.LOCALLY_OPTIMAL, iterations)


@contextmanager
def without_implied_ties(problem: ChoquetProblem, model: pyo.ConcreteModel) -> Iterator[None]:
    """Set aside the ties that follow from others, since IPOPT fails on repeated equations."""
    implied = problem.implied_ties() if isinstance(problem, VarianceProblem) else []
    for p in implied:
        model.met[p].deactivate()
    try:
        yield
    finally:
        for p in implied:
            model.met[p].activate()


def improve(
    problem: ChoquetProblem,
    model: pyo.ConcreteModel,
    start: Solution,
    solver: str,
    clock: Clock,
    options: Mapping[str, Any],
) -> tuple[Solution, Result]:
    """Solve the model, and return the better of the solver's point and ``start``."""
    seconds = None if clock.left is None else max(clock.left, 1e-3)
    result = solve(model, solver, time_limit=seconds, solver_options=options)
    if result.objective is not None:
        found = problem.solution(*read_point(model, problem))
        return min(found, start, key=problem.objective), result
    if result.status in CUT_SHORT:
        return start, result
    cure = "form='convex'" if problem.formulation.form == "paper" else "a larger penalty"
    raise SolverError(
        f"{solver} ended as {result.status} with no point, on a problem that is feasible. "
        f"Try {cure}. {result.message}"
    )


def adopt(problem: ChoquetProblem, model: pyo.ConcreteModel, clock: Clock) -> Fit:
    """The point in a model that a user has edited and solved, judged as one of ``problem``."""
    solution = checked_point(problem, model)
    require_solved(model, model_name(problem))
    return prove(problem, solution, Status.FEASIBLE, clock=clock)


def checked_point(problem: ChoquetProblem, model: pyo.ConcreteModel) -> Solution:
    """The model's point, if it is feasible for the problem."""
    try:
        if list(model.criteria) != list(problem.names):
            raise KeyError(f"its criteria are {list(model.criteria)}")
        w, b = read_point(model, problem)
        if len(b) != problem.cuts:
            raise KeyError("it has other classes")
    except (AttributeError, KeyError, ValueError) as error:
        raise ValueError(
            f"This is not the estimator's model with a value for each variable ({error}). "
            "Start from to_pyomo()."
        ) from None
    gamma = pyo.value(model.gamma)
    faults = {
        "monotone, or not in its constraint set": problem.capacities.violation(problem, w),
        "normalised": abs(problem.capacities.total(w) - gamma),
        "true to the statements": problem.formulation.knowledge.violation(w),
        "within 0 <= beta <= 1": 0 if problem.free_threshold else np.max([-b, b - gamma]),
    }
    for quality, violation in faults.items():
        if not violation <= _VIOLATION * max(gamma, problem.score_unit):
            raise ValueError(
                f"The model's point is not {quality}. Keep the model's own constraints, and "
                "solve it after editing."
            )
    if not (np.diff(b) > 0).all():
        raise ValueError("The model's thresholds do not rise. Solve it after editing.")
    return problem.solution(w, b)


def solver_options(
    problem: ChoquetProblem, solver: str, given: Mapping[str, Any], max_iter: int | None = None
) -> dict[str, Any]:
    """IPOPT gets enough accuracy for the bound, whatever the scale of the weights."""
    if solver != "ipopt":
        if max_iter is not None:
            raise ValueError(f"max_iter does not apply to {solver!r}. Use solver_options.")
        return dict(given)
    scaling = float(len(problem.X) / problem.loss_unit)
    options = {"tol": 1e-9, "bound_relax_factor": 1e-10, "obj_scaling_factor": scaling}
    return options | ({} if max_iter is None else {"max_iter": max_iter}) | dict(given)


def fit_alternating(
    problem: ChoquetProblem, clock: Clock, max_iter: int | None, options: Mapping[str, Any]
) -> Fit:
    """The heuristic for CR-AI: fix alpha, solve, and renew alpha.

    It is from section 6 of Hüllermeier and Fallah Tehrani.
    """
    options = solver_options(problem, "ipopt", options)
    convex = replace(problem, formulation=replace(problem.formulation, form="convex"))
    solution = problem.equal_weights()
    model = build_model(convex, solution)
    model.alpha = pyo.Param(model.ordered_pairs, mutable=True, initialize=0.0)
    model.budget.deactivate()  # alpha keeps within it
    model.fixed_share = pyo.Constraint(
        model.ordered_pairs, rule=lambda _, i, j: model.t[i, j] == model.alpha[i, j] * model.w[i]
    )
    for rounds in itertools.count(1):
        before = problem.objective(solution)
        shares = _shares(solution.capacity)
        model.alpha.store_values({pair: shares[pair] for pair in model.ordered_pairs})
        solution, result = improve(convex, model, solution, "ipopt", clock, options)
        fit = prove(
            problem,
            solution,
            result.status if result.status in CUT_SHORT else Status.STALLED,
            rounds,
        )
        report(f"Round {rounds}: objective {fit.objective:.6g}")
        if fit.status != Status.STALLED or fit.objective >= before * (1 - _LEAST_PROGRESS):
            break
        if rounds == max_iter:
            return replace(fit, status=Status.ITERATION_LIMIT)
    return fit


def _shares(capacity: Capacity) -> dict[tuple[str, str], float]:
    """An alpha that is feasible for the capacity; it is not in the objective, so any one will do.

    Each pair gets the |m_ij|/m_i that it needs, by Proposition 1 of the same paper, and an equal
    part of what is left.
    """
    pairs = capacity.interactions()  # for k = 2, the masses m_ij
    shares = {}
    for i in capacity.criteria:
        need = (-pairs[i].drop(i)).clip(lower=0) / (capacity(i) or 1.0)
        for j, share in need.items():
            shares[i, j] = share + max(0.0, 1 - need.sum()) / len(need)
    return shares
