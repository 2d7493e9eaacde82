"""A solution as a non-negative mixture of the extreme points of (14)."""

from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from lpmodels.choquet.mobius import Subset, subsets
from lpmodels.choquet.problem import Problem, Solution


class Term(NamedTuple):
    """The minimum or maximum of some criteria, with beta = 1 for the thresholds from ``cut`` on.

    The others have beta = 0: all of them, if ``cut`` is None. Mixing such terms gives exactly
    the ordered thresholds with 0 <= b <= gamma.
    """

    members: Subset
    maximum: bool
    cut: int | None

    def values(self, criteria: np.ndarray) -> np.ndarray:
        """The minimum or maximum on every row, from an array with a line for each criterion."""
        extreme = np.maximum if self.maximum else np.minimum
        return reduce(extreme, [criteria[i] for i in self.members])


def as_solution(problem: Problem, mixture: Mapping[Term, float], rises: np.ndarray) -> Solution:
    """The mixture, with each threshold's further rise over the one before it.

    A maximum is the alternating sum of its subsets' minima.
    """
    w: dict[Subset, float] = defaultdict(float)
    rises = rises.copy()
    for term, weight in mixture.items():
        if term.cut is not None:
            rises[term.cut] += weight
        if term.maximum:
            for T in subsets(term.members, len(term.members)):
                w[T] += weight if len(T) % 2 else -weight
        else:
            w[term.members] += weight
    return problem.feasible_solution(w, rises.cumsum())


def as_mixture(problem: Problem, solution: Solution) -> tuple[dict[Term, float], np.ndarray]:
    """The inverse of ``as_solution`` for k <= 2. The rises are 0 unless the threshold is free."""
    position = {name: i for i, name in enumerate(problem.names)}
    weights: dict[tuple[Subset, bool], float] = defaultdict(float)
    for names, mass in solution.capacity.mobius.items():
        T, w = tuple(position[name] for name in names), solution.gamma * mass
        weights[T, w < 0] += abs(w)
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
