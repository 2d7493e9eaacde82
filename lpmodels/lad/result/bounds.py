"""A bound on a rule model's optimum, proved again from the data for ``verify``."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lpmodels.core.proof import Proof
from lpmodels.core.verdict import (
    TOLERANCE,
    Check,
)
from lpmodels.lad.engines.cover import candidates
from lpmodels.lad.engines.duals import ever_better_duals
from lpmodels.lad.engines.linear import TermPricer
from lpmodels.lad.engines.searches import exact_pricer
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.problem import ConjunctionProblem, RuleProblem
from lpmodels.lad.policy import POLICY
from lpmodels.lad.result.rules import RuleSet
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.pricing.histogram import HistogramPricer
from lpmodels.pricing.pricer import Column, Prices, searcher
from lpmodels.pricing.problem import Admissible, PricingProblem
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.generation.rounds import Priced
from lpmodels.solvers.solve import solve


def fresh_bound(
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
    sense = 1 if problem.maximize else -1
    slack = TOLERANCE * abs(objective) + problem.resolution
    claimed_gap = max(abs(objective - claimed), slack) / max(abs(objective), slack)
    gap = min(claimed_gap, POLICY.loose_gap) / 2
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
    best_known = {1: 0.0, -1: 0.0}
    if isinstance(problem, CoverProblem) and limits[1].admit(ALWAYS, problem.table):
        best_known[1] = float(v.sum())  # the value of the empty rule
    prices = problem.prices(v, best_known)
    pricer = exact_pricer(problem, limits, "bnb", proof.partial[0] if proof.partial else None)
    bounds: list[float] = []
    if isinstance(pricer, HistogramPricer):
        bounds += pricer.price(prices, clock.left).bounds
    if not bounds:
        bounds = _searched_bounds(problem, v, prices, limits, clock)
    if clock.expired:
        return Check("bound", None, "pricing did not end within time_limit")
    if isinstance(problem, CoverProblem):
        return _whole_bound(problem, v, bounds[0], proof.bound, limits[1], clock)
    if isinstance(problem, RuleProblem) and problem.table.terms:
        found = Priced(columns=[], bounds=bounds)
        return problem.bound(v, TermPricer(problem, limits, pricer).joined(found, prices).bounds)
    return problem.bound(v, bounds)


def _searched_bounds(
    problem: ConjunctionProblem,
    v: np.ndarray,
    prices: Prices,
    limits: Mapping[int, Admissible],
    clock: Clock,
) -> list[float]:
    """The bound of each sign's pricing problem, by branch and bound."""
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
    return bounds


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
    below_claim = claimed - 1 if problem.whole else claimed
    within = below_claim - relaxed
    listed = candidates(problem, limits, v, max(best, problem.penalty) - within, clock)
    if listed is not None:
        result = solve(
            problem.model([Column(1, c) for c in listed]), "highs", time_limit=clock.left
        )
        if result.status == "optimal" and result.bound is not None:
            return max(bound, min(claimed, result.bound))
    return Check("bound", None, "the MILP that closes the gap is too large, or took too long")
