"""A useful model where a budget leaves the margin's LP no margin.

The best objective is then 0, which the model of no rules reaches. It predicts nothing. A larger nu
leaves a margin, and its weights are feasible at any nu, though with an objective below 0.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lpmodels.lad.models.margin import MarginProblem
from lpmodels.lad.models.problem import RuleProblem, RuleWeights, scores_of
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.solvers.clock import Clock

_STEPS = 3  # from the given nu to 1
_NO_MARGIN = 1e-7  # a smaller objective is a solver's tolerance


def has_no_margin(problem: RuleProblem, weights: RuleWeights) -> bool:
    if type(problem) is not MarginProblem:
        return False
    return problem.objective(weights, scores_of(problem.table, weights)) < _NO_MARGIN


def best_at_larger_nu(
    problem: RuleProblem, search: Callable[[RuleProblem], RuleWeights], clock: Clock
) -> tuple[RuleProblem, RuleWeights]:
    """Of a few larger nu, the problem whose model classifies the rows best, and that model."""
    assert isinstance(problem, MarginProblem)
    totals = np.bincount(problem.y, problem.costs)[1 * problem.y]  # 1 / nu, for each class
    found = []
    for step in range(_STEPS, 0, -1):
        softer = replace(problem, costs=problem.costs / totals ** (step / _STEPS))
        weights = search(softer)
        scores = scores_of(problem.table, centred(problem, softer, weights))
        right = (scores > _middle(problem, scores)) == problem.y
        found.append((right @ (problem.costs / totals), softer, weights))
        if clock.expired:
            break
    return max(found, key=lambda each: each[0])[1:]


def centred(problem: RuleProblem, softer: RuleProblem, weights: RuleWeights) -> RuleWeights:
    """With the middle of the softer margin moved towards 0, as far as rows (3) allow.

    That is where the problem itself cuts a model that has no margin.
    """
    if softer is problem:
        return weights
    rules = {c: weight for c, weight in weights.items() if c != ALWAYS}
    wanted = weights.get(ALWAYS, 0.0) - _middle(softer, scores_of(problem.table, weights))
    spare = 1 - sum(abs(weight) for weight in rules.values() if weight * wanted > 0)
    return rules | {ALWAYS: float(np.sign(wanted)) * min(abs(wanted), max(spare, 0.0))}


def _middle(problem: RuleProblem, scores: np.ndarray) -> float:
    r, s = problem.margins(scores)
    return (r - s) / 2
