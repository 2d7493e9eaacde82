"""Rechecks a choquistic model from the data. Its certificate is its own residuals."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.knots import given_knots, on_knots
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.table import RankedTable
from lpmodels.choquet.models.bound import GAP, certify, slack
from lpmodels.choquet.models.problem import ChoquetProblem, Solution
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.utilities import utility_table
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.classes import known_classes
from lpmodels.inputs.frames import level_text
from lpmodels.verdict import (
    TOLERANCE,
    Check,
    columns_used,
    edit_checks,
    objective_check,
    proof_checks,
    settings_check,
)
from solvers.clock import Clock
from solvers.result import Status


def checks(
    spec: ChoquetSpec,
    fitted: ChoquetModel,
    shown: Mapping[str, Any],
    frame: pd.DataFrame,
    y: Any,
    sample_weight: Any,
    clock: Clock,
) -> Iterator[Check]:
    """``shown`` holds the estimator's public attributes, which are the claims."""
    weights, solution, edit = (
        row_weights(sample_weight, len(frame)),
        fitted.fit.solution,
        fitted.fit.edit,
    )
    labels, criteria = known_classes(y, weights, fitted.classes), in_use(fitted.criteria)
    rows = RankedTable.of(frame, labels, weights, fitted.classes, fitted.order, spec.class_weight)
    formulation = spec.formulation([each.name for each in criteria], fitted.k)
    problem = rows.problem(criteria, formulation, fitted.penalty)
    yield _settings(spec, fitted, problem)
    same = shown["capacity_"] == fitted.solution.capacity
    same &= shown["gamma_"] == solution.gamma and np.all(shown["beta_"] == solution.beta)
    yield Check("weights", bool(same), "capacity_, gamma_ and beta_ are those that predict")
    monotone = solution.capacity.is_monotone(tolerance=TOLERANCE / max(solution.gamma, 1))
    yield Check("monotonicity", monotone, "no set weighs more than a set that holds it")
    yield _feasibility(problem, solution)
    if fitted.learned:
        yield _utilities(spec, fitted, shown)

    claimed = edit.unedited_objective if edit else shown["objective_"]
    yield objective_check(claimed, problem.objective(solution), 1e-9 * problem.weight)
    if edit:
        yield from edit_checks(str(edit))
        return
    fresh = certify(problem, solution, Status.FEASIBLE, clock=clock)
    allowed, status = slack(problem, fresh.objective), shown["status_"]
    unmatched = fresh.bound + allowed < shown["bound_"] <= fresh.objective
    if fitted.learned and fitted.fit.status == Status.OPTIMAL and not clock.expired:
        words = f"best for these utilities: {fresh.objective:.10g}, bound {fresh.bound:.10g}"
        yield Check("capacity", fresh.objective - fresh.bound <= 2 * allowed, words)
    if clock.expired:
        yield Check("bound", None, "pricing did not end within time_limit")
    elif unmatched and status != "optimal":
        yield Check("bound", None, f"the residuals prove only {fresh.bound:.10g}")
    else:
        yield from proof_checks(
            sense=-1,
            objective=fresh.objective,
            claimed=shown["bound_"],
            fresh=fresh.bound,
            gap=GAP,
            resolution=allowed,
            status=status,
        )


def _settings(spec: ChoquetSpec, fitted: ChoquetModel, problem: ChoquetProblem) -> Check:
    posed, names = problem.formulation, [each.name for each in fitted.criteria]
    asked: dict[str, Any] = {"k": posed.k, "constraints": posed.capacities.name}
    asked |= {
        "threshold": posed.threshold,
        "penalty": "auto" if spec.penalty is None else spec.penalty,
        "scale": spec.scale,
    }
    asked |= {"pull": spec.pull} if fitted.learned and spec.pull is not None else {}
    stored = fitted.parameters | {"constraints": fitted.constraints}
    words = ", ".join(f"{name} {value}" for name, value in stored.items())
    given = Learner.checked(fitted.scale, spec.directions, names).given
    for each in (each for each in in_use(fitted.criteria) if each.name in given):
        wanted, key = given[each.name], f"for {each.name!r} the direction"
        listed = isinstance(wanted, list | tuple)
        asked[key] = tuple(map(level_text, wanted)) if listed else wanted
        stored[key] = (each.levels or ())[:: each.direction] if listed else each.direction
    return settings_check(asked, stored, f"{words}; {columns_used(names, list(problem.names))}")


def _utilities(spec: ChoquetSpec, fitted: ChoquetModel, shown: Mapping[str, Any]) -> Check:
    """A criterion is monotone by construction, so the table and the knots are left to check."""
    knots = given_knots(spec.knots, [each.name for each in fitted.criteria])
    used = [each for each in in_use(fitted.criteria) if each.name in knots]
    same = shown["utilities_"].equals(utility_table(fitted.criteria))
    same &= all(on_knots(each, knots[each.name]).knots == each.knots for each in used)
    return Check("utilities", same, "utilities_ are those that predict, on any knots given")


def _feasibility(problem: ChoquetProblem, solution: Solution) -> Check:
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
    in_set = problem.capacities.admits(problem, capacity)
    in_range = problem.free_threshold or np.min([b, solution.gamma - b]) >= -TOLERANCE
    stated = solution.gamma == 0 or min(slacks) >= -10 * TOLERANCE
    feasible = in_set and in_range and stated
    return Check("feasibility", bool(feasible), "the order, the threshold and every statement hold")
