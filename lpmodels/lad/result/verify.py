"""Rechecks a rule model from the data, without taking any solver's word."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import astuple, replace
from typing import Any, NamedTuple

import numpy as np

from lpmodels.core.verdict import (
    TOLERANCE,
    Check,
    edit_checks,
    objective_check,
    proof_checks,
)
from lpmodels.lad.models.problem import ConjunctionProblem, scores_of
from lpmodels.lad.result.bands import bands_of
from lpmodels.lad.result.bounds import fresh_bound
from lpmodels.lad.result.rounding import objective_on, rounded_model
from lpmodels.lad.result.rounding_cost import measured_words
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.result.scale import log_odds
from lpmodels.lad.result.settings import check_settings
from lpmodels.lad.tasks import Task
from lpmodels.pricing.problem import Admissible
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

# A threshold that is slightly off costs only the square of that, so the objective would hide it.
_BEST = 1e-11


class Claims(NamedTuple):
    """What the estimator shows: its rules' weights, and each score's objective and bound."""

    weights: Any
    objective: Any
    bound: Any


def checks(
    task: Task, fitted: RuleModel, claims: Claims, columns: list[str], clock: Clock
) -> Iterator[Check]:
    if fitted.rounding is not None:
        return _rounded_checks(task, fitted, claims, columns, clock)
    return _fitted_checks(task, fitted, claims, columns, clock)


def _rounded_checks(
    task: Task, fitted: RuleModel, claims: Claims, columns: list[str], clock: Clock
) -> Iterator[Check]:
    """The fit's own claims but for optimality, and then that this model is that one rounded."""
    before = fitted.unrounded
    [rules] = before.sets
    weights = [rule.weight for rule in rules.rules]
    of_the_fit = Claims(weights, rules.proof.objective, claims.bound)
    for check in _fitted_checks(task, before, of_the_fit, columns, clock):
        name = check.name
        if name == "optimality":
            if check.passed is None:
                continue
            name = "status"
        yield Check(name, check.passed, f"{check.detail} (before rounding)")

    yield _listed_weights(task, fitted, claims)
    yield _rounding(task, fitted)
    if not math.isnan(claims.objective):
        resolution = task.problems(fitted.value)[0].resolution
        yield objective_check(claims.objective, objective_on(task, fitted), resolution)
    if fitted.status == Status.OPTIMAL:
        yield Check("optimality", False, "claimed, though the points were rounded after the fit")
    else:
        yield Check("optimality", None, "not claimed, since the points were rounded after the fit")


def _rounding(task: Task, fitted: RuleModel) -> Check:
    """The points are rounded afresh, and the stated cost is measured again."""
    assert fitted.rounding is not None
    afresh = rounded_model(fitted, fitted.rounding.scale, task)
    assert afresh.rounding is not None and afresh.rounding.cost is not None
    pairs = zip(fitted.sets[0].rules, fitted.rounding.rules.rules, strict=True)
    if any(own.weight * before.weight < 0 for own, before in pairs):
        return Check("rounding", False, "a rule's points have another sign than its fitted weight")
    if _card_points(fitted) != _card_points(afresh) or fitted.cuts != afresh.cuts:
        return Check("rounding", False, "the points or the cut are not the fitted ones, rounded")
    if not np.allclose(astuple(log_odds(fitted)[0]), astuple(log_odds(afresh)[0]), TOLERANCE, 0):
        return Check("rounding", False, "the probabilities are not those of the stated scale")
    stated, found = fitted.rounding.cost, afresh.rounding.cost
    if stated is not None and not np.allclose(astuple(stated), astuple(found), TOLERANCE):
        return Check("rounding", False, "it costs another amount on this data than is stated")
    detail = f"the points are the fitted ones, rounded. On this data {measured_words(found)}"
    return Check("rounding", True, detail)


def _card_points(model: RuleModel) -> list[float]:
    """The base, the bands and the interactions. Several choices of weights may give the same."""
    [rules], columns = model.sets, model.columns
    joint = [rule for rule in rules.rules if len(columns.tests(rule.conjunction)) > 1]
    bands = bands_of(columns, rules)
    return [rules.intercept, *(band.weight for band in bands), *(rule.weight for rule in joint)]


def _fitted_checks(
    task: Task, fitted: RuleModel, claims: Claims, columns: list[str], clock: Clock
) -> Iterator[Check]:
    yield check_settings(task, fitted, columns)
    if fitted.shares:
        yield _data(task, fitted)
    yield _listed_weights(task, fitted, claims)
    claimed = np.atleast_1d(claims.objective), np.atleast_1d(claims.bound)
    outputs = zip(task.problems(fitted.value), fitted.sets, *claimed, strict=True)
    for output, (problem, rules, claimed_objective, claimed_bound) in enumerate(outputs):
        limits, scores = task.limits(output, fitted.degree), scores_of(task.table, rules.solution)
        free_cost = task.free_cost(scores, rules.free)
        objective = problem.objective(rules.solution, scores) + free_cost
        if most := task.spec.points:
            whole = rules.points and set(rules.weights.values()) <= set(range(-most, most + 1))
            yield Check("points", bool(whole), f"each weight is whole, and at most {most} in size")
        yield _feasibility(problem, rules, limits, scores, task.weights)
        if rules.edit:
            check = objective_check(rules.edit.unedited_objective, objective, problem.resolution)
            yield replace(check, detail=f"{check.detail}, without the edit")
            yield from edit_checks(str(rules.edit))
            continue
        if not free_cost <= _BEST * (objective + task.weights.sum()):
            yield Check("thresholds", False, "not the best ones for these rules on this data")
        yield objective_check(claimed_objective, objective, problem.resolution)
        fresh = fresh_bound(problem, rules, objective, limits, clock)
        if isinstance(fresh, Check):
            yield fresh
            continue
        if rules.proof.partial:
            yield _partial_bound(rules.proof.partial, fresh, objective, problem.resolution)
            fresh = problem.least
        yield from proof_checks(
            sense=1 if problem.maximize else -1,
            objective=objective,
            claimed=claimed_bound,
            fresh=fresh,
            gap=fitted.gap,
            resolution=problem.resolution,
            status=rules.proof.status,
        )


def _listed_weights(task: Task, fitted: RuleModel, claims: Claims) -> Check:
    listed = [rule.weight for rules in fitted.sets for rule in rules.rules]
    listed += [weight for rules in fitted.sets for weight in rules.terms.values()]
    within = len(listed) <= (task.spec.max_rules or len(listed))
    return Check(
        "rules",
        bool(within and np.array_equal(listed, claims.weights)),
        "the weights listed are those that predict, and are within max_rules",
    )


def _partial_bound(
    partial: tuple[int, float], fresh: float, objective: float, resolution: float
) -> Check:
    """A beam search's model claims a bound only over the rules of a lower degree."""
    degree, claimed = partial
    holds = claimed <= fresh + TOLERANCE * abs(objective) + resolution
    detail = f"{fresh:.10g} over rules of up to {degree} literals; claimed {claimed:.10g}"
    return Check("partial bound", bool(holds), detail)


def _data(task: Task, fitted: RuleModel) -> Check:
    """The expected score of an unseen cell rests on the shares of the bins."""
    found = fitted.columns.shares_in(task.table, task.weights)
    for name, shares in found.items():
        if not np.allclose(shares, fitted.shares[name], 0, TOLERANCE):
            return Check("data", False, f"not spread over column {name!r} as the model states")
    return Check("data", True, "spread over each column as the model states")


def _feasibility(
    problem: ConjunctionProblem,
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
    for term, weight in rules.terms.items():
        if not limits[1 if weight > 0 else -1].admit(term, problem.table):
            return Check("feasibility", False, f"the slope of {term} has the wrong sign")
    margins = (rules.r, rules.s)  # an edit may move them
    if not (rules.edit or np.allclose(problem.margins(scores), margins, 0, TOLERANCE)):
        return Check("feasibility", False, "r and s are not those of these weights on this data")
    detail = "the weights meet the master's constraints, and each rule the model's limits"
    return Check("feasibility", problem.admits(rules.weights), detail)
