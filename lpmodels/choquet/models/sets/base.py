"""What the constraint sets share: their index sets, and reading a solver's weights."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import pyomo.environ as pyo

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.solution import Scaled

NOISE = 1e-8  # a smaller change of the log-odds is what an interior-point method leaves of 0
LEAST_GAMMA = 100 * NOISE  # below this the weights are mostly noise, and gamma counts as 0


def add_criteria(model: pyo.ConcreteModel, names: Sequence[str], k: int) -> None:
    model.criteria = pyo.Set(initialize=names, doc="C, the criteria")
    pairs = list(combinations(names, 2)) if k > 1 else []
    model.pairs = pyo.Set(initialize=pairs, dimen=2, doc="E', the subsets of two criteria")


def by_term(problem: ChoquetProblem, variables: pyo.Var, maximum: bool = False) -> dict[Term, Any]:
    """Variables that are indexed by subsets of names."""
    position = {name: i for i, name in enumerate(problem.names)}
    return {
        Term(tuple(position[i] for i in ((T,) if isinstance(T, str) else T)), maximum): weight
        for T, weight in variables.items()
    }


def normalised(problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
    gamma = float(sum(weights.values()))
    if gamma < LEAST_GAMMA:
        return None
    shares: dict[Term, float] = defaultdict(float)
    for (T, maximum, _), w in weights.items():
        if w:
            shares[Term(tuple(sorted(map(int, T))), maximum and len(T) > 1)] += float(w / gamma)
    return Capacity._of_terms(shares, problem.names), gamma
