"""Rechecks a choquistic model from the data. Its certificate is its own residuals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.choquet.optimality import GAP, certify, slack
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.training import Training
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import class_factors, known_classes
from lpmodels.inputs.frames import input_names, prediction_frame
from lpmodels.verdict import TOLERANCE, Check, objective_check, proof_checks
from solvers.clock import Clock


def checks(estimator: Any, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
    problem, solution = _problem(estimator, X, y, sample_weight), estimator._fit.solution
    shown = estimator.capacity_ == solution.capacity._over(input_names(estimator))
    shown &= estimator.gamma_ == solution.gamma and np.all(estimator.beta_ == solution.beta)
    yield Check("weights", bool(shown), "capacity_, gamma_ and beta_ are those that predict")
    monotone = solution.capacity.is_monotone(tolerance=TOLERANCE)
    yield Check("monotonicity", monotone, "no set weighs more than a set that holds it")
    yield _feasibility(problem, solution)

    fresh = certify(problem, solution, clock=clock)
    yield objective_check(estimator.objective_, fresh.objective, 1e-9 * problem.weight)
    allowed, status = slack(problem, fresh.objective), estimator.status_
    unmatched = fresh.bound + allowed < estimator.bound_ <= fresh.objective
    if clock.expired:
        yield Check("bound", None, "pricing did not end within time_limit")
    elif unmatched and status != "optimal":
        yield Check("bound", None, f"the residuals prove only {fresh.bound:.10g}")
    else:
        yield from proof_checks(
            sense=-1,
            objective=fresh.objective,
            claimed=estimator.bound_,
            fresh=fresh.bound,
            gap=GAP,
            resolution=allowed,
            status=status,
        )


def _problem(estimator: Any, X: Any, y: Any, sample_weight: Any) -> Problem:
    frame = prediction_frame(estimator, X)
    weights = row_weights(sample_weight, len(frame))
    labels, order = known_classes(y, weights, estimator.classes_), estimator._order
    factors = class_factors(
        estimator.class_weight, estimator.classes_, np.bincount(labels, weights)
    )
    rows = Training(
        frame=frame, ranks=order.argsort()[labels], weights=weights, factors=factors[order]
    )
    criteria = estimator._scaler._used()
    formulation = estimator._formulation([each.name for each in criteria], estimator.k_)
    problem = rows.reweighted(weights).problem(criteria, formulation)
    return replace(problem, penalty=estimator.penalty_)


def _feasibility(problem: Problem, solution: Solution) -> Check:
    capacity, formulation, b = solution.capacity, problem.formulation, solution.b
    slacks = [
        np.inf
        if problem.free_threshold
        else np.min([b, solution.gamma - b]) / max(solution.gamma, 1)
    ]
    for kind, i, j, margin in formulation.knowledge.statements:
        pair = problem.names[i], problem.names[j]
        if kind == "more_important":
            slacks.append(capacity.shapley()[pair[0]] - capacity.shapley()[pair[1]] - margin)
        else:
            slacks.append(
                capacity.interaction(pair) * (1 if kind == "complements" else -1) - margin
            )
    within_order = formulation.constraints == "observed" or capacity.k <= formulation.k
    feasible = within_order and (solution.gamma == 0 or min(slacks) >= -10 * TOLERANCE)
    return Check("feasibility", bool(feasible), "the order, the threshold and every statement hold")
