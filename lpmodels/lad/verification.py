"""Rechecks a rule model from the data and its stored duals, without a master's solver."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.frames import input_names
from lpmodels.inputs.parameters import is_auto
from lpmodels.lad.binarizer import later_table
from lpmodels.lad.fitted import RuleSet
from lpmodels.lad.parameters import check_parameters
from lpmodels.lad.problem import RuleProblem, scores_of
from lpmodels.lad.restrictions import Restrictions
from lpmodels.lad.task import Classification, Task, huber_delta
from lpmodels.lad.training import LOOSE_GAP
from lpmodels.pricing.pricer import searcher
from lpmodels.pricing.problem import Limits, Request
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
    check_parameters(estimator)
    table, fitted = later_table(estimator, estimator._attributes, X), estimator._fitted
    weights = row_weights(sample_weight, table.rows)
    restrictions = Restrictions.of(estimator, pd.Index(input_names(estimator)))
    task = estimator._task(table, y, weights, restrictions).merged()
    if huber_delta(task) and fitted.delta and is_auto(estimator.delta):
        task = replace(task, delta=fitted.delta)
    yield _settings(estimator, task)
    listed = [rule.weight for rules in fitted.sets for rule in rules.rules]
    within = estimator.max_rules is None or len(listed) <= estimator.max_rules
    yield Check(
        "rules",
        bool(within and np.array_equal(listed, estimator.rules_["weight"])),
        "the weights listed are those that predict, and are within max_rules",
    )
    claims = (np.atleast_1d(claim) for claim in (estimator.objective_, estimator.bound_))
    outputs = zip(task.problems(fitted.value), fitted.sets, *claims, strict=True)
    for output, (problem, rules, claimed_objective, claimed_bound) in enumerate(outputs):
        limits, scores = task.limits(output, fitted.degree), scores_of(task.table, rules.weights)
        objective = problem.objective(rules.weights, scores)
        yield _feasibility(problem, rules, limits, scores, task.weights)
        yield objective_check(claimed_objective, objective, problem.resolution)
        fresh = _fresh_bound(problem, rules, limits, clock)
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
            status=rules.status,
        )


def _settings(estimator: Any, task: Task) -> Check:
    fitted, used = estimator._fitted, [each.name for each in task.attributes]
    gap = min(fitted.gap, LOOSE_GAP) if is_auto(estimator.gap) else estimator.gap
    given = getattr(estimator, task.parameter)
    asked = {
        "loss": task.loss,
        "parameter": task.parameter,
        task.parameter: "auto" if given is None else given,
        "literal_cost": task.literal_cost_at(fitted.value),
        "max_degree": estimator.max_degree,
        "gap": gap,
        "delta": huber_delta(task),
        "excluded columns": [],
    }
    stored = fitted.parameters | {"parameter": fitted.parameter, "delta": fitted.delta}
    stored["excluded columns"] = [name for name in used if name in task.restrictions.exclude]
    if isinstance(task, Classification):
        asked |= asdict(estimator._decision_for(task)) | {"calibration": "auto"}
        stored |= asdict(estimator._decision)
    words = ", ".join(f"{name} {value}" for name, value in fitted.parameters.items())
    tests = f"{len(task.table.names)} tests on {columns_used(input_names(estimator), used)}"
    return settings_check(asked, stored, f"{words}; {tests}")


def _feasibility(
    problem: RuleProblem,
    rules: RuleSet,
    limits: Mapping[int, Limits],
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
    if not np.allclose(problem.margins(scores), (rules.r, rules.s), rtol=0, atol=TOLERANCE):
        return Check("feasibility", False, "r and s are not those of these weights on this data")
    detail = "the weights meet the master's constraints, and each rule the model's limits"
    return Check("feasibility", problem.admits(rules.weights), detail)


def _fresh_bound(
    problem: RuleProblem, rules: RuleSet, limits: Mapping[int, Limits], clock: Clock
) -> float | Check:
    """Any duals, once made feasible, prove some bound. So nothing stored has to be trusted."""
    if rules.duals is None and np.isinf(rules.bound):
        return np.inf if problem.maximize else -np.inf  # which needs no proof
    if rules.duals is None:
        return Check("bound", None, "the model carries no certificate")
    if len(rules.duals) != problem.table.rows:
        counts = f"{len(rules.duals)} distinct rows, and this data has {problem.table.rows}"
        return Check("bound", False, f"the certificate is for {counts}")
    v = problem.feasible(np.array(rules.duals))
    prices = problem.prices(v, {1: 0.0, -1: 0.0})
    search, bounds = searcher(problem.table, "bnb"), []
    for sign, floor in prices.floors.items():
        request = Request(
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
