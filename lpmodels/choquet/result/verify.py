"""Rechecks a Choquet model from the data. Its bound is derived afresh from its solution."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lpmodels.choquet.engines.newton import prove
from lpmodels.choquet.features.criterion import in_use
from lpmodels.choquet.features.knots import given_knots, on_knots
from lpmodels.choquet.features.learning import Learner
from lpmodels.choquet.features.table import ChoquetTable
from lpmodels.choquet.models.bound import GAP, slack
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.result.fitted import ChoquetModel
from lpmodels.choquet.result.utilities import utility_table
from lpmodels.choquet.spec import ChoquetSpec
from lpmodels.core.verdict import (
    TOLERANCE,
    Check,
    columns_used,
    edit_checks,
    objective_check,
    proof_checks,
    settings_check,
)
from lpmodels.inputs.frames import level_text
from lpmodels.inputs.parameters import is_auto
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status


def posed_problem(spec: ChoquetSpec, fitted: ChoquetModel, rows: ChoquetTable) -> ChoquetProblem:
    """The problem that the model claims to solve on these rows, as its fit resolved it."""
    resolved = replace(
        spec.for_observations(len(rows.weights)),
        constraints=fitted.constraints,
        k=fitted.k,
        threshold=fitted.threshold,
        min_importance=fitted.min_importance,
    )
    criteria = in_use(fitted.criteria)
    formulation = resolved.formulation([each.name for each in criteria])
    return rows.problem(criteria, formulation, fitted.penalty)


def checks(
    given: Mapping[str, Any],
    fitted: ChoquetModel,
    shown: Mapping[str, Any],
    rows: ChoquetTable,
    clock: Clock,
) -> Iterator[Check]:
    """``shown`` holds the estimator's public attributes, which are the claims."""
    spec, solution, edit = ChoquetSpec.of(given), fitted.fit.solution, fitted.fit.edit
    problem = posed_problem(spec, fitted, rows)
    yield _settings(given, spec, fitted, problem)
    same = shown["capacity_"] == fitted.solution.capacity
    numbers = {"gamma_": solution.gamma, "beta_": solution.beta, "intercept_": -solution.b}
    listed = [name for name in numbers if name in shown]
    same &= all(np.all(shown[name] == numbers[name]) for name in listed)
    yield Check("weights", bool(same), f"capacity_, {', '.join(listed)} are those that predict")
    precision = solution.gamma / problem.score_unit
    monotone = solution.capacity.is_monotone(tolerance=TOLERANCE / max(precision, 1))
    yield Check("monotonicity", monotone, "no set weighs more than a set that holds it")
    yield _feasibility(problem, solution)
    if fitted.learned:
        yield _utilities(spec, fitted, shown)

    claimed = edit.unedited_objective if edit else shown["objective_"]
    yield objective_check(claimed, problem.objective(solution), 1e-9 * problem.loss_unit)
    if edit:
        yield from edit_checks(str(edit))
        return
    fresh = prove(problem, solution, Status.FEASIBLE, clock=clock)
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


def _settings(
    given: Mapping[str, Any], spec: ChoquetSpec, fitted: ChoquetModel, problem: ChoquetProblem
) -> Check:
    """The model against each parameter that was given a value. An "auto" claims nothing."""
    names = [each.name for each in fitted.criteria]
    stored = fitted.parameters | {"threshold": fitted.threshold, "constraints": fitted.constraints}
    stored |= {} if len(fitted.classes) else {"loss": fitted.loss}
    words = ", ".join(f"{name} {value}" for name, value in stored.items())
    asked = {name: given[name] for name in stored if not is_auto(given.get(name, "auto"))}
    if "k" in asked:  # which the criteria and the constraint set may cap
        asked["k"] = problem.capacities.order(len(problem.names), spec.k)
    if "loss" in stored:
        asked["loss"] = problem.formulation.loss
    if any(each.expected is not None for each in fitted.criteria):
        asked["blanks"], stored["blanks"] = spec.blanks, "learned"

    learner = Learner.checked(names, **spec.scaling)
    for each in in_use(fitted.criteria) if learner.special is not None else ():
        key = f"for {each.name!r} special"
        asked[key], stored[key] = (learner.special or {}).get(each.name, []), each.codes
    directions = learner.given
    for each in (each for each in in_use(fitted.criteria) if each.name in directions):
        wanted, key = directions[each.name], f"for {each.name!r} the direction"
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
        elif kind == "major":
            slacks.append(capacity.shapley()[pair[0]] - margin)
        else:
            slacks.append(
                capacity.interaction(pair) * (1 if kind == "complements" else -1) - margin
            )
    in_set = problem.capacities.admits(problem, capacity)
    in_range = problem.free_threshold or np.min([b, solution.gamma - b]) >= -TOLERANCE
    stated = solution.gamma == 0 or min(slacks) >= -10 * TOLERANCE
    feasible = in_set and in_range and stated
    return Check("feasibility", bool(feasible), "the order, the threshold and every statement hold")
