"""A constraint set from outside the package, of which only the rows are known."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.terms import Term, as_masses
from lpmodels.choquet.models.cone import maximise
from lpmodels.choquet.models.problem import ChoquetProblem
from lpmodels.choquet.models.sets.base import LEAST_GAMMA
from lpmodels.choquet.models.sets.masses import MassSet
from lpmodels.choquet.models.solution import Scaled

_ROUNDING = 1e-5  # how far a solver may leave the masses outside their rows


class Registered(MassSet):
    def __init__(self, name: str, rows: Callable[[Any, Any, Any], object]) -> None:
        self.name, self._rows = name, rows

    def add_rows(self, model: pyo.ConcreteModel, m: pyo.Var, k: int, total: Any) -> None:
        self._rows(model, m, total)

    def violation(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> float:
        return max(super().violation(problem, weights), self._nearest(problem, weights)[1])

    def admits(self, problem: ChoquetProblem, capacity: Capacity) -> bool:
        return (
            super().admits(problem, capacity)
            and self.violation(problem, capacity._terms) <= _ROUNDING
        )

    def repair(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
        nearest = self._nearest(problem, weights)[0]
        if super().violation(problem, nearest) > _ROUNDING * max(sum(weights.values()), 1):
            raise ValueError(
                f"constraints={self.name!r} allows a capacity that is not monotone. Add rows "
                "that rule it out."
            )
        return super().repair(problem, nearest)

    def start(self, problem: ChoquetProblem) -> Capacity:
        count = len(problem.names)
        repaired = self.repair(problem, {Term((i,)): 1 / count for i in range(count)})
        assert repaired is not None  # its gamma is 1
        return repaired[0]

    def _nearest(
        self, problem: ChoquetProblem, weights: Mapping[Term, float]
    ) -> tuple[dict[Term, float], float]:
        """The masses in the set, of the same total, at the least absolute distance; and that."""
        if (gamma := sum(weights.values())) < LEAST_GAMMA:
            return {}, 0.0
        (terms, rows), masses = self.cone(problem), as_masses(weights)
        given, count = np.array([[masses.get(t.members, 0.0) / gamma] for t in terms]), len(terms)
        m, d = sparse.eye_array(count, rows.shape[1]), sparse.eye_array(count)
        total = sparse.csr_array(np.ones((1, count))) @ m
        # After the set's variables come the distances d >= |m - given|, and one fixed at 1.
        blocks = [
            [rows, None, None],
            [m, d, -given],
            [-m, d, given],
            [total, None, -np.eye(1)],
            [-total, None, np.eye(1)],
        ]
        gains = np.repeat([0.0, -1.0, 0.0], [rows.shape[1], count, 1])
        best = maximise(
            gains, sparse.block_array(blocks), np.arange(len(gains)) == len(gains) - 1, -np.inf
        )
        if best.value == -np.inf:
            raise ValueError(
                f"No capacity meets constraints={self.name!r} and any statements. Loosen a row."
            )
        return dict(zip(terms, (gamma * best.x[:count]).tolist(), strict=True)), -gamma * best.value
