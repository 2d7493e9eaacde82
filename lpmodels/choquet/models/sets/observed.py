"""The full capacity, with a variable for each level set of the rows. A term stands for its set."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.observed import ObservedCapacity
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.cone import Cone, maximise
from lpmodels.choquet.models.problem import CapacitySet, ChoquetProblem
from lpmodels.choquet.models.sets.base import LEAST_GAMMA, by_term
from lpmodels.choquet.models.solution import Scaled, Solution
from lpmodels.common.limits import OBSERVED_CRITERIA
from lpmodels.kernels.inclusion import extensions
from lpmodels.solvers.clock import Clock, Overdue


class Observed(CapacitySet):
    name, has_indices, most_tuned_k = "observed", False, None

    def order(self, count: int, k: int | None) -> int:
        if k not in (None, 2) and k < count:  # 2 is the default
            raise ValueError(f"constraints='observed' has no limit on the order. Leave out k={k}.")
        OBSERVED_CRITERIA.check(
            count, "constraints='observed' is given", "Use constraints='minmax'."
        )
        return count

    def add_to(
        self,
        model: pyo.ConcreteModel,
        problem: ChoquetProblem,
        point: Solution,
        terms: Sequence[Term],
    ) -> None:
        levels = problem.levels
        model.subsets = pyo.Set(
            initialize=[*map(problem.named, levels.subsets)], dimen=None, doc="A, a row's level set"
        )
        model.mu = pyo.Var(model.subsets, domain=pyo.NonNegativeReals, doc="gamma times mu(A)")
        mu = list(model.mu.values())
        for variable, value in zip(mu, point.utilities(1.0 * levels.members).tolist(), strict=True):
            variable.set_value(max(value, 0.0))
        model.inclusions = pyo.Set(
            initialize=[(a + 1, b + 1) for a, b in levels.covers.tolist()],
            dimen=2,
            doc="positions in subsets of a set and of a next larger one",
        )
        model.monotone = pyo.Constraint(
            model.inclusions,
            rule=lambda _, a, b: mu[a - 1] <= mu[b - 1],
            doc="a larger set has no smaller capacity",
        )

    def read(self, model: pyo.ConcreteModel, problem: ChoquetProblem) -> dict[Term, Any]:
        weights = by_term(problem, model.mu)
        if [term.members for term in weights] != problem.levels.subsets:
            raise KeyError("it has other level sets")
        return weights

    def integrals(self, problem: ChoquetProblem, weights: Mapping[Term, Any]) -> list[Any]:
        mu, table = list(weights.values()), problem.levels.heights
        heights, sets = table.data.tolist(), table.indices.tolist()
        return [
            pyo.quicksum(heights[cell] * mu[sets[cell]] for cell in range(first, end))
            for first, end in pairwise(table.indptr.tolist())
        ]

    def total(self, weights: Mapping[Term, Any]) -> Any:
        return [*weights.values()][-1]

    def violation(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> float:
        values = np.array([*weights.values()])
        return -np.diff(values[problem.levels.covers]).min(initial=values.min())

    def admits(self, problem: ChoquetProblem, capacity: Capacity) -> bool:
        return True

    def repair(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
        """Each set gets the greatest value among its subsets."""
        values, masks = np.array([*weights.values()]), problem.levels.masks
        order = values.argsort()
        rising = extensions(masks[order], values[order], masks)[0]
        return observed_capacity(problem, np.minimum(rising, values[-1]))

    def best_gain(self, problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
        """The linear program over values of the level sets that rise with inclusion."""
        levels = problem.levels
        gains = u @ levels.heights
        if levels.ordered_within(clock) and not clock.expired:
            cone = self.as_cone(problem)
            with suppress(Overdue):
                return maximise(gains, cone.rows, cone.total, 0.0, clock.left).value
        return float(np.maximum(gains[:-1], 0).sum() + gains[-1])  # as if no row held

    def as_cone(self, problem: ChoquetProblem, terms: Sequence[Term] = ()) -> Cone:
        levels = problem.levels
        identity = sparse.eye_array(len(levels.members), format="csr")
        rows = identity[levels.covers[:, 1]] - identity[levels.covers[:, 0]]
        full = 1.0 * np.asarray(levels.members.all(axis=1))
        return Cone([Term(A) for A in levels.subsets], levels.heights, rows, full, False)


def observed_capacity(problem: ChoquetProblem, values: np.ndarray) -> Scaled:
    """From gamma * mu on each level set, rising to the last, which holds all the criteria."""
    if (gamma := float(values[-1])) < LEAST_GAMMA:
        return None
    mu = (values / gamma).clip(0, 1).tolist()
    known = dict(zip(map(problem.named, problem.levels.subsets), mu, strict=True))
    return ObservedCapacity(known, criteria=problem.names), gamma
