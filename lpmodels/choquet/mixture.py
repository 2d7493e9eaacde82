"""A solution as a non-negative mixture of the extreme points of (14)."""

from collections import defaultdict
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from lpmodels.choquet.mobius import Subset, subsets
from lpmodels.choquet.problem import Problem, Solution


class Term(NamedTuple):
    """The minimum or maximum of some criteria, less a threshold beta of 0 or 1.

    Mixing both thresholds gives exactly 0 <= b <= gamma.
    """

    members: Subset
    maximum: bool
    beta: int

    def values(self, criteria: np.ndarray) -> np.ndarray:
        """The term on every row, from an array with a line for each criterion."""
        extreme = np.maximum if self.maximum else np.minimum
        return reduce(extreme, [criteria[i] for i in self.members]) - self.beta


def as_solution(problem: Problem, mixture: Mapping[Term, float], b: float) -> Solution:
    """The mixture less ``b``. A maximum is the alternating sum of its subsets' minima."""
    w: dict[Subset, float] = defaultdict(float)
    for term, weight in mixture.items():
        b += weight * term.beta
        if term.maximum:
            for T in subsets(term.members, len(term.members)):
                w[T] += weight if len(T) % 2 else -weight
        else:
            w[term.members] += weight
    return problem.feasible_solution(w, b)


def as_mixture(problem: Problem, solution: Solution) -> tuple[dict[Term, float], float]:
    """The inverse of ``as_solution`` for k <= 2. The b is 0 unless the threshold is free."""
    position = {name: i for i, name in enumerate(problem.names)}
    weights: dict[tuple[Subset, bool], float] = defaultdict(float)
    for names, mass in solution.capacity.mobius.items():
        T, w = tuple(position[name] for name in names), solution.gamma * mass
        weights[T, w < 0] += abs(w)
        for i in T if w < 0 else ():
            weights[(i,), False] += w
    mixture: dict[Term, float] = {}
    left = 0.0 if problem.free_threshold else solution.b
    for (T, maximum), weight in weights.items():
        shifted = max(min(weight, left), 0.0)
        left -= shifted
        mixture |= {Term(T, maximum, 1): shifted, Term(T, maximum, 0): weight - shifted}
    used = {term: weight for term, weight in mixture.items() if weight > 0}
    return used, solution.b if problem.free_threshold else 0.0
