"""Rechecks a rule model from the data, without taking any solver's word."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpmodels.core.proof import Proof
from lpmodels.core.verdict import (
    TOLERANCE,
    Check,
    columns_used,
    edit_checks,
    objective_check,
    proof_checks,
    settings_check,
)
from lpmodels.inputs.frames import named_column
from lpmodels.lad.engines.cover import candidates
from lpmodels.lad.engines.duals import ever_better_duals
from lpmodels.lad.engines.linear import TermPricer
from lpmodels.lad.engines.searches import exact_pricer
from lpmodels.lad.features.attributes import Cuts, LevelSets, Missing, sources
from lpmodels.lad.features.cuts import measured_cuts
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem, scores_of
from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.spec import LOOSE_GAP
from lpmodels.lad.tasks import Classification, Task, huber_delta
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column, searcher
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.solve import solve


class Claims(NamedTuple):
    """What the estimator shows: its rules' weights, and each score's objective and bound."""

    weights: Any
    objective: Any
    bound: Any


def checks(
    task: Task, fitted: RuleModel, claims: Claims, columns: list[str], clock: Clock
) -> Iterator[Check]:
    yield _settings(task, fitted, columns)
    if fitted.shares:
        yield _data(task, fitted)
    listed = [rule.weight for rules in fitted.sets for rule in rules.rules]
    listed += [weight for rules in fitted.sets for weight in rules.terms.values()]
    within = len(listed) <= (task.spec.max_rules or len(listed))
    yield Check(
        "rules",
        bool(within and np.array_equal(listed, claims.weights)),
        "the weights listed are those that predict, and are within max_rules",
    )
    claimed = np.atleast_1d(claims.objective), np.atleast_1d(claims.bound)
    outputs = zip(task.problems(fitted.value), fitted.sets, *claimed, strict=True)
    for output, (problem, rules, claimed_objective, claimed_bound) in enumerate(outputs):
        limits, scores = task.limits(output, fitted.degree), scores_of(task.table, rules.solution)
        objective = problem.objective(rules.solution, scores)
        if most := task.spec.points:
            whole = rules.points and set(rules.weights.values()) <= set(range(-most, most + 1))
            yield Check("points", bool(whole), f"each weight is whole, and at most {most} in size")
        yield _feasibility(problem, rules, limits, scores, task.weights)
        if rules.edit:
            check = objective_check(rules.edit.unedited_objective, objective, problem.resolution)
            yield replace(check, detail=f"{check.detail}, without the edit")
            yield from edit_checks(str(rules.edit))
            continue
        yield objective_check(claimed_objective, objective, problem.resolution)
        fresh = _fresh_bound(problem, rules, objective, limits, clock)
        if isinstance(fresh, Check):
            yield fresh
            continue
        if rules.proof.partial:
            degree, part = rules.proof.partial
            holds = part <= fresh + TOLERANCE * abs(objective) + problem.resolution
            detail = f"{fresh:.10g} over rules of up to {degree} literals; claimed {part:.10g}"
            yield Check("partial bound", bool(holds), detail)
            fresh = 0.0  # no loss is negative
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
    spec, used = task.spec, [each.name for each in sources(task.attributes)]
    asked = {
        "loss": spec.loss,
        "parameter": spec.parameter,
        spec.parameter: "auto" if spec.value is None else spec.value,
        "literal_cost": spec.literal_cost_at(fitted.value),
        "max_degree": spec.max_degree,
        "gap": min(fitted.gap, LOOSE_GAP) if spec.gap is None else spec.gap,
        "delta": huber_delta(task),
        "coverage_discount": spec.discount,
        "log_odds": spec.log_odds,
        "linear": "auto" if spec.linear else False,  # a table may have no numbers
        "excluded columns": [],
    }
    stored = fitted.parameters | {"parameter": fitted.parameter, "delta": fitted.delta}
    stored |= {"coverage_discount": fitted.discount, "log_odds": fitted.log_odds}
    stored["linear"] = bool(fitted.terms)
    stored["excluded columns"] = [name for name in used if name in task.restrictions.exclude]
    if isinstance(task, Classification) and fitted.decision:
        asked |= asdict(task.decision(fitted.sets[0].points))
        asked["calibration"] = asked["calibration"] or "auto"
        if spec.threshold == "zero":  # where they move no cut
            asked["shifts"] = "auto"
        stored |= asdict(fitted.decision)
    for name, kind in (("is_missing", Missing), ("category_sets", LevelSets)):
        asked[name] = (
            "auto" if getattr(spec.literals, name) else False
        )  # a table may have no use for it
        stored[name] = any(isinstance(each, kind) for each in task.attributes)
    tested = {each.name: each for each in sources(task.attributes)}
    for column, cuts in (spec.literals.cuts or {}).items():
        name = named_column(column, pd.Index(columns), "cuts")
        if name not in task.restrictions.exclude:
            own, key = tested.get(name), f"cuts of {name!r}"
            asked[key] = measured_cuts(name, cuts, own.kind) if isinstance(own, Cuts) else len(cuts)
            stored[key] = own.cuts if isinstance(own, Cuts) else own.levels if own else 0
    words = ", ".join(f"{name} {x}" for name, x in fitted.parameters.items() if name != "cuts")
    tests = f"{len(task.table.names)} tests on {columns_used(columns, used)}"
    tests += f"; {len(fitted.terms)} linear terms" * bool(fitted.terms)
    return settings_check(asked, stored, f"{words}; {tests}")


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


def _fresh_bound(
    problem: ConjunctionProblem,
    rules: RuleSet,
    objective: float,
    limits: Mapping[int, Admissible],
    clock: Clock,
) -> float | Check:
    """From the model's certificate or, if it has none, from duals that are found again."""
    proof = rules.proof
    if proof.duals is not None:
        if len(proof.duals) != problem.table.rows:
            counts = f"{len(proof.duals)} distinct rows, and this data has {problem.table.rows}"
            return Check("bound", False, f"the certificate is for {counts}")
        return _bound_of(np.array(proof.duals), problem, proof, limits, clock)
    if np.isinf(proof.bound):
        return np.inf if problem.maximize else -np.inf  # which needs no proof
    if proof.bound == 0 and not (problem.maximize or proof.partial):
        return 0.0  # nor does this

    claimed, within = proof.bound, limits
    if proof.partial:
        degree, claimed = proof.partial
        within = {sign: replace(own, max_degree=degree) for sign, own in limits.items()}
    sense, slack = 1 if problem.maximize else -1, TOLERANCE * abs(objective) + problem.resolution
    gap = min(max(abs(objective - claimed), slack) / max(abs(objective), slack), LOOSE_GAP) / 2
    found: float | Check = Check("bound", None, "no duals were found")
    for v in ever_better_duals(problem, within, rules.solution, gap, clock):
        found = _bound_of(v, problem, proof, limits, clock)
        if isinstance(found, Check) or sense * (claimed - found) >= -slack:
            return found
    if clock.expired:
        return Check("bound", None, "the duals were not found again within time_limit")
    return found


def _bound_of(
    duals: np.ndarray,
    problem: ConjunctionProblem,
    proof: Proof,
    limits: Mapping[int, Admissible],
    clock: Clock,
) -> float | Check:
    """Any duals, once made feasible, prove some bound. So their source need not be trusted."""
    v = problem.feasible(duals)
    empty = isinstance(problem, CoverProblem) and limits[1].admit(ALWAYS, problem.table)
    prices = problem.prices(v, {1: float(v.sum()) * empty, -1: 0.0})
    search, bounds = searcher(problem.table, "bnb"), list[float]()
    pricer = exact_pricer(problem, limits, "bnb", proof.partial[0] if proof.partial else None)
    if isinstance(pricer, HistogramPricer):
        bounds += pricer.price(prices, clock.left).bounds
    for sign, floor in () if bounds else prices.floors.items():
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
    if isinstance(problem, CoverProblem):
        return _whole_bound(problem, v, bounds[0], proof.bound, limits[1], clock)
    if isinstance(problem, RuleProblem) and problem.table.terms:
        found = Priced(columns=[], bounds=bounds)
        return problem.bound(v, TermPricer(problem, limits, pricer).joined(found, prices).bounds)
    return problem.bound(v, bounds)


def _whole_bound(
    problem: CoverProblem,
    v: np.ndarray,
    best: float,
    claimed: float,
    limits: Admissible,
    clock: Clock,
) -> float | Check:
    """The LP's bound, rounded up. Where more is claimed, a model below the claim has only rules of
    nearly the ``best`` value. So HiGHS solves the MILP over those."""
    relaxed = problem.bound(v, [best])
    bound = math.ceil(relaxed - problem.resolution) if problem.whole else relaxed
    if claimed <= bound + problem.resolution:
        return bound
    within = claimed - problem.whole - relaxed
    listed = candidates(problem, limits, v, max(best, problem.penalty) - within, clock)
    if listed is not None:
        result = solve(
            problem.model([Column(1, c) for c in listed]), "highs", time_limit=clock.left
        )
        if result.status == "optimal" and result.bound is not None:
            return max(bound, min(claimed, result.bound))
    return Check("bound", None, "the MILP that closes the gap is too large, or took too long")
