"""The constraint sets that are linear rows on the Möbius masses.

Equation numbers are those of Hüllermeier and Fallah Tehrani.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.mobius import least_gains, subsets
from lpmodels.choquet.capacity.terms import Term, as_masses, term_count
from lpmodels.choquet.models.cone import Cone, maximise
from lpmodels.choquet.models.problem import CapacitySet, ChoquetProblem, check_size
from lpmodels.choquet.models.sets.base import NOISE, add_criteria, by_term, normalised
from lpmodels.choquet.models.solution import Scaled, Solution
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.problem import read_problem


class MassSet(CapacitySet):
    """Linear rows on the Möbius masses. All else follows from ``add_rows``."""

    forms = ("convex", "paper")

    @abstractmethod
    def add_rows(self, model: pyo.ConcreteModel, m: pyo.Var, k: int, total: Any) -> None:
        """``m`` sums to ``total``: it is the paper's m and 1, or w = gamma * m and gamma.

        New variables start at values that fit those of ``m``.
        """

    def add_to(
        self,
        model: pyo.ConcreteModel,
        problem: ChoquetProblem,
        point: Solution,
        terms: Sequence[Term],
    ) -> None:
        count, k = len(problem.names), problem.formulation.k
        check_size(problem, (term_count(count, k) + count) // 2)  # the minima alone
        if problem.formulation.form == "paper":
            m = _add_masses(model, problem.names, k, "m", "Möbius mass")
            factor, total = 1.0, 1
        else:
            m = _add_masses(model, problem.names, k, "w", "gamma times the Möbius mass")
            factor, total = point.gamma, model.gamma
        m.set_values({T: factor * mass for T, mass in point.capacity.mobius.items()})
        self.add_rows(model, m, k, total)

    def read(self, model: pyo.ConcreteModel, problem: ChoquetProblem) -> dict[Term, Any]:
        weights = by_term(problem, model.m if problem.formulation.form == "paper" else model.w)
        if list(weights) != _minima(problem):
            raise KeyError("it has another k")
        return weights

    def violation(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> float:
        return -least_gains(as_masses(weights), len(problem.names)).min()

    def repair(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
        """Each criterion's own mass rises until (11) holds."""
        masses = as_masses(problem.formulation.knowledge.repaired(weights))
        w = {T: mass for T, mass in masses.items() if abs(mass) > NOISE}
        for i, gain in enumerate(least_gains(w, len(problem.names))):
            if gain < 0:
                w[i,] = w.get((i,), 0.0) - gain
        return normalised(problem, {Term(T): mass for T, mass in w.items()})

    def best_gain(self, problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
        """A linear program over the set's own rows."""
        terms, rows = self.cone(problem)
        gains, total = np.zeros((2, rows.shape[1]))
        gains[: len(terms)], total[: len(terms)] = [u @ t.values(problem.X.T) for t in terms], 1
        return maximise(gains, rows, total, -np.inf).value

    def as_cone(self, problem: ChoquetProblem, terms: Sequence[Term] = ()) -> Cone:
        if self.mixes_terms(problem.formulation.k):
            return super().as_cone(problem, terms)
        return Cone.of_terms(problem.X, *self.cone(problem), True)

    def cone(self, problem: ChoquetProblem) -> tuple[list[Term], sparse.csr_array]:
        """The set's rows and the statements as R x >= 0. The terms' masses come first in x."""
        terms, rows = _minima(problem), _rows_of(self, problem.names, problem.formulation.k)
        stated = problem.formulation.knowledge.rows(terms) @ sparse.eye_array(
            len(terms), rows.shape[1]
        )
        return terms, sparse.vstack([rows, sparse.csr_array(stated)], format="csr")


@lru_cache(maxsize=4)
def _rows_of(capacities: MassSet, names: tuple[str, ...], k: int) -> sparse.csr_array:
    """Build the rows in a model of their own, and read them as a matrix."""
    model = pyo.ConcreteModel()
    add_criteria(model, names, k)
    model.gamma, w = pyo.Var(initialize=0.0), _add_masses(model, names, k, "w", "")
    capacities.add_rows(model, w, k, model.gamma)
    model.normalised = pyo.Constraint(expr=pyo.quicksum(w.values()) == model.gamma)
    for x in model.component_data_objects(pyo.Var):
        if x.fixed:
            x.bounds, x.fixed = (x.value, x.value), False
    read, place = read_problem(model), {id(x): t for t, x in enumerate(w.values())}
    rows = sparse.vstack([read.A, sparse.eye_array(len(read.variables))], format="csr")
    limits = np.array([[*read.row_lower, *read.lower], [*read.row_upper, *read.upper]])
    if read.opaque or read.discrete or limits[np.isfinite(limits)].any():
        raise ValueError(
            f"The rows of constraints={capacities.name!r} must be linear, in continuous variables, "
            "and have no constant but 0 in a row or a bound. Multiply each constant by total."
        )
    order = np.argsort([place.get(id(x), len(place)) for x in read.variables], kind="stable")
    return sparse.vstack([rows[limits[0] == 0], -rows[limits[1] == 0]], format="csr")[:, order]


def _add_masses(
    model: pyo.ConcreteModel, names: Sequence[str], k: int, name: str, doc: str
) -> pyo.Var:
    every = [T for size in range(1, k + 1) for T in combinations(names, size)]
    model.subsets = pyo.Set(initialize=every, dimen=None, doc="T, with |T| <= k")
    model.add_component(name, m := pyo.Var(model.subsets, initialize=0.0, doc=doc))
    return m


def _minima(problem: ChoquetProblem) -> list[Term]:
    return [Term(T) for T in subsets(range(len(problem.names)), problem.formulation.k)]
