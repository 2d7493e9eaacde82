"""A solution as a non-negative mixture of the extreme points of (14)."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from lpmodels.choquet.mobius import Subset
from lpmodels.choquet.problem import Problem, Solution
from lpmodels.choquet.terms import Term


def as_solution(problem: Problem, mixture: Mapping[Term, float], rises: np.ndarray) -> Solution:
    """The mixture, with each threshold's further rise over the one before it."""
    weights: dict[Term, float] = defaultdict(float)
    rises = rises.copy()
    for term, weight in mixture.items():
        if term.cut is not None:
            rises[term.cut] += weight
        weights[term._replace(cut=None)] += weight
    return problem.mixed_solution(weights, rises.cumsum())


def as_mixture(problem: Problem, solution: Solution) -> tuple[dict[Term, float], np.ndarray]:
    """The inverse of ``as_solution``. The rises are 0 unless the threshold is free."""
    weights: dict[tuple[Subset, bool], float] = defaultdict(float)
    for (T, maximum, _), share in solution.capacity._terms.items():
        w = solution.gamma * share
        weights[T, maximum or w < 0] += abs(w)  # -min(x_i, x_j) = max(x_i, x_j) - x_i - x_j
        for i in T if w < 0 else ():
            weights[(i,), False] += w
    rises = np.diff(solution.b, prepend=0.0)
    left = [] if problem.free_threshold else rises.tolist()
    mixture: dict[Term, float] = {}
    for (T, maximum), weight in weights.items():
        for cut, rise in enumerate(left):
            shifted = mixture[Term(T, maximum, cut)] = max(min(weight, rise), 0.0)
            left[cut], weight = rise - shifted, weight - shifted
        mixture[Term(T, maximum, None)] = weight
    used = {term: weight for term, weight in mixture.items() if weight > 0}
    return used, rises * problem.free_threshold
