"""Rechecks a rule model from the data and its stored duals, without a master's solver."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from lpmodels.inputs.parameters import is_auto
from lpmodels.lad.fit import LOOSE_GAP
from lpmodels.lad.models.margin import margins_of
from lpmodels.lad.models.problem import RuleProblem, scores_of
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.tasks import Classification, Regression, Task, huber_delta
from lpmodels.pricing.pricer import searcher
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.proof import Proof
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


class Claims(NamedTuple):
    """What the estimator shows: its rules' weights, and each score's objective and bound."""

    weights: Any
    objective: Any
    bound: Any


def checks(
    task: Task, fitted: RuleModel, claims: Claims, columns: list[str], clock: Clock
) -> Iterator[Check]:
    if isinstance(task, Regression) and fitted.delta and is_auto(task.spec.given["delta"]):
        loss: Any = task.loss  # "auto" asks for any delta
        task = replace(task, loss=replace(loss, delta=fitted.delta)) if huber_delta(task) else task
    yield _settings(task, fitted, columns)
    listed = [rule.weight for rules in fitted.sets for rule in rules.rules]
    within = len(listed) <= (task.spec.max_rules or len(listed))
    yield Check(
        "rules",
        bool(within and np.array_equal(listed, claims.weights)),
        "the weights listed are those that predict, and are within max_rules",
    )
    claimed = np.atleast_1d(claims.objective), np.atleast_1d(claims.bound)
    outputs = zip(task.problems(fitted.value), fitted.sets, *claimed, strict=True)
    for output, (problem, rules, claimed_objective, claimed_bound) in enumerate(outputs):
        limits, scores = task.limits(output, fitted.degree), scores_of(task.table, rules.weights)
        objective = problem.objective(rules.weights, scores)
        yield _feasibility(problem, rules, limits, scores, task.weights)
        if rules.edit:
            check = objective_check(rules.edit.unedited_objective, objective, problem.resolution)
            yield replace(check, detail=f"{check.detail}, without the edit")
            yield from edit_checks(str(rules.edit))
            continue
        yield objective_check(claimed_objective, objective, problem.resolution)
        fresh = _fresh_bound(problem, rules.proof, limits, clock)
        if isinstance(fresh, Check):
            yield fresh
            continue
        yield from proof_checks(
            sense=1 if problem.maximize else -1,
            objective=objective,
            claimed=claimed_bound,
            fresh=fresh,
            gap=fitted.gap,
            resolution=problem.resolution,
            status=rules.proof.status,
        )


def _settings(task: Task, fitted: RuleModel, columns: list[str]) -> Check:
    spec, used = task.spec, [each.name for each in task.attributes]
    asked = {
        "loss": spec.loss,
        "parameter": spec.parameter,
        spec.parameter: "auto" if spec.value is None else spec.value,
        "literal_cost": spec.literal_cost_at(fitted.value),
        "max_degree": spec.max_degree,
        "gap": min(fitted.gap, LOOSE_GAP) if spec.gap is None else spec.gap,
        "delta": huber_delta(task),
        "excluded columns": [],
    }
    stored = fitted.parameters | {"parameter": fitted.parameter, "delta": fitted.delta}
    stored["excluded columns"] = [name for name in used if name in task.restrictions.exclude]
    if isinstance(task, Classification) and fitted.decision:
        asked |= asdict(task.decision()) | {"calibration": "auto"}
        stored |= asdict(fitted.decision)
    words = ", ".join(f"{name} {value}" for name, value in fitted.parameters.items())
    tests = f"{len(task.table.names)} tests on {columns_used(columns, used)}"
    return settings_check(asked, stored, f"{words}; {tests}")


def _feasibility(
    problem: RuleProblem,
    rules: RuleSet,
    limits: Mapping[int, Admissible],
    scores: np.ndarray,
    weights: np.ndarray,
) -> Check:
    for rule in rules.rules:
        text = problem.table.wording(rule.conjunction)
        coverage = np.average(problem.table.cover(rule.conjunction), weights=weights)
        if abs(coverage - rule.coverage) > TOLERANCE:
            return Check(
                "feasibility", False, f"the rule {text!r} covers another share of this data"
            )
        if not limits[1 if rule.weight > 0 else -1].admit(rule.conjunction, problem.table):
            return Check("feasibility", False, f"the rule {text!r} breaks the model's limits")
    margins = (rules.r, rules.s)  # an edit may move them
    if not (rules.edit or np.allclose(margins_of(problem, scores), margins, 0, TOLERANCE)):
        return Check("feasibility", False, "r and s are not those of these weights on this data")
    detail = "the weights meet the master's constraints, and each rule the model's limits"
    return Check("feasibility", problem.admits(rules.weights), detail)


def _fresh_bound(
    problem: RuleProblem, proof: Proof, limits: Mapping[int, Admissible], clock: Clock
) -> float | Check:
    """Any duals, once made feasible, prove some bound. So nothing stored has to be trusted."""
    if proof.duals is None and np.isinf(proof.bound):
        return np.inf if problem.maximize else -np.inf  # which needs no proof
    if proof.duals is None:
        return Check("bound", None, "the model carries no certificate")
    if len(proof.duals) != problem.table.rows:
        counts = f"{len(proof.duals)} distinct rows, and this data has {problem.table.rows}"
        return Check("bound", False, f"the certificate is for {counts}")
    v = problem.feasible(np.array(proof.duals))
    prices = problem.prices(v, {1: 0.0, -1: 0.0})
    search, bounds = searcher(problem.table, "bnb"), []
    for sign, floor in prices.floors.items():
        request = PricingProblem(
            weights=sign * v,
            limits=limits[sign],
            floor=floor,
            literal_cost=prices.literal_cost,
            exact=True,
        )
        bounds.append(search.find(request, clock).bound)
    if clock.expired:
        return Check("bound", None, "pricing did not end within time_limit")
    return problem.bound(v, bounds)
