"""Rechecks a choquistic model from the data. Its certificate is its own residuals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.choquet.criterion import in_use
from lpmodels.choquet.learning import Learner
from lpmodels.choquet.optimality import GAP, certify, slack
from lpmodels.choquet.parameters import check_parameters, formulation_of, scale_of
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.rows import Rows
from lpmodels.choquet.scaler import criteria_frame
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import known_classes
from lpmodels.inputs.frames import input_names, level_text
from lpmodels.inputs.parameters import is_auto
from lpmodels.verdict import (
    TOLERANCE,
    Check,
    columns_used,
    objective_check,
    proof_checks,
    settings_check,
)
from solvers.clock import Clock


def checks(estimator: Any, X: Any, y: Any, sample_weight: Any, clock: Clock) -> Iterator[Check]:
    problem, solution = _problem(estimator, X, y, sample_weight), estimator._fitted.fit.solution
    yield _settings(estimator, problem)
    shown = estimator.capacity_ == estimator._fitted.solution.capacity
    shown &= estimator.gamma_ == solution.gamma and np.all(estimator.beta_ == solution.beta)
    yield Check("weights", bool(shown), "capacity_, gamma_ and beta_ are those that predict")
    monotone = solution.capacity.is_monotone(tolerance=TOLERANCE / max(solution.gamma, 1))
    yield Check("monotonicity", monotone, "no set weighs more than a set that holds it")
    yield _feasibility(problem, solution)

    yield objective_check(estimator.objective_, problem.objective(solution), 1e-9 * problem.weight)
    fresh = certify(problem, solution, clock=clock)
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
    check_parameters(estimator)
    frame = criteria_frame(estimator, estimator._fitted.criteria, X)
    weights = row_weights(sample_weight, len(frame))
    fitted = estimator._fitted
    labels, criteria = known_classes(y, weights, fitted.classes), in_use(fitted.criteria)
    rows = Rows.of(frame, labels, weights, fitted.classes, fitted.order, estimator.class_weight)
    k = fitted.k if is_auto(estimator.k) else estimator.k
    formulation = formulation_of(estimator, [each.name for each in criteria], k)
    return replace(rows.problem(criteria, formulation), penalty=fitted.tuning.penalty)


def _settings(estimator: Any, problem: Problem) -> Check:
    fitted, names = estimator._fitted, input_names(estimator)
    posed = problem.formulation
    asked: dict[str, Any] = {
        "k": posed.k,
        "constraints": posed.constraints,
        "threshold": posed.threshold,
    }
    asked |= {"penalty": estimator.penalty, "scale": scale_of(estimator)}
    stored = fitted.parameters | {"constraints": fitted.constraints}
    words = ", ".join(f"{name} {value}" for name, value in stored.items())
    given = Learner.checked(fitted.scale, estimator.directions, names).given
    for each in (each for each in in_use(fitted.criteria) if each.name in given):
        wanted, key = given[each.name], f"for {each.name!r} the direction"
        listed = isinstance(wanted, list | tuple)
        asked[key] = tuple(map(level_text, wanted)) if listed else wanted
        stored[key] = (each.levels or ())[:: each.direction] if listed else each.direction
    return settings_check(asked, stored, f"{words}; {columns_used(names, list(problem.names))}")


def _feasibility(problem: Problem, solution: Solution) -> Check:
    capacity, formulation, b = solution.capacity, problem.formulation, solution.b
    slacks = [0.0]
    for kind, i, j, margin in formulation.knowledge.statements:
        pair = problem.names[i], problem.names[j]
        if kind == "more_important":
            slacks.append(capacity.shapley()[pair[0]] - capacity.shapley()[pair[1]] - margin)
        else:
            slacks.append(
                capacity.interaction(pair) * (1 if kind == "complements" else -1) - margin
            )
    within_order = formulation.constraints == "observed" or capacity.k <= formulation.k
    in_range = problem.free_threshold or np.min([b, solution.gamma - b]) >= -TOLERANCE
    stated = solution.gamma == 0 or min(slacks) >= -10 * TOLERANCE
    feasible = within_order and in_range and stated
    return Check("feasibility", bool(feasible), "the order, the threshold and every statement hold")
