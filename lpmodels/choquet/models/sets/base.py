"""What a constraint set provides, and the sets that are rows on the Möbius masses."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.mobius import least_gains, subsets
from lpmodels.choquet.capacity.terms import Term, all_terms, as_masses, term_count
from lpmodels.choquet.models.cone import maximise
from lpmodels.choquet.models.problem import ChoquetProblem, Scaled, Solution
from lpmodels.common.limits import CHOQUISTIC_MODEL
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.model.problem import read_problem

NOISE = 1e-8  # a smaller change of the log-odds is what an interior-point method leaves of 0
LEAST_GAMMA = 100 * NOISE  # below this the weights are mostly noise, and gamma counts as 0
_TERM_SIZE = 100  # a term's own variables take as much memory as this many coefficients


class Cone(NamedTuple):
    """A set and the statements as ``rows @ x >= 0``, with x >= 0 unless it is ``free``.

    The terms' weights come first in x. The rows' gamma C(x) are ``integrals @ x``, and gamma is
    ``total @ x``.
    """

    terms: list[Term]
    integrals: sparse.csr_array
    rows: sparse.csr_array
    total: np.ndarray
    free: bool

    @classmethod
    def of_terms(cls, X: np.ndarray, terms: list[Term], rows: Any, free: bool) -> "Cone":
        padding = sparse.eye_array(len(terms), rows.shape[1], format="csr")
        integrals = sparse.csr_array(np.column_stack([t.values(X.T) for t in terms])) @ padding
        return cls(terms, integrals, sparse.csr_array(rows), np.ones(len(terms)) @ padding, free)


class CapacitySet(ABC):
    """The capacities that a problem allows. The weights are always gamma times a capacity's."""

    name: str
    in_paper = False
    forms: tuple[str, ...] = ("convex",)
    generated = False  # whether its model is valid on some of the terms, so that pricing adds them
    has_indices = True  # whether Shapley values and interactions are linear in its variables
    most_tuned_k: int | None = 6  # None refuses k="auto"
    rivals = "capacity"  # what the bound ranges over

    def order(self, count: int, k: int | None) -> int:
        """The order on so many criteria, or an error if this set cannot have the user's k."""
        return count if k is None else min(int(k), count)

    def mixes_terms(self, k: int) -> bool:
        """Whether these are just the mixtures of minima and maxima of at most k criteria."""
        return False

    @abstractmethod
    def add_to(
        self,
        model: pyo.ConcreteModel,
        problem: ChoquetProblem,
        point: Solution,
        terms: Sequence[Term],
    ) -> None:
        """Add the variables, at this point, and the rows that make the capacity monotone."""

    @abstractmethod
    def read(self, model: pyo.ConcreteModel, problem: ChoquetProblem) -> dict[Term, Any]:
        """Each term's variable. Raises KeyError or AttributeError for another problem's model."""

    def integrals(self, problem: ChoquetProblem, weights: Mapping[Term, Any]) -> list[Any]:
        """(5) for each row."""
        products: list[list[Any]] = [[] for _ in problem.X]
        for term, variable in weights.items():
            column = term.values(problem.X.T)
            rows = np.flatnonzero(column)
            for r, value in zip(rows.tolist(), column[rows].tolist(), strict=True):
                products[r].append(value * variable)
        return [pyo.quicksum(row) for row in products]

    def total(self, weights: Mapping[Term, Any]) -> Any:
        """The value of all the criteria together."""
        return pyo.quicksum(weights.values())

    @abstractmethod
    def violation(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> float:
        """By how much the weights lie outside the set."""

    def admits(self, problem: ChoquetProblem, capacity: Capacity) -> bool:
        """Whether a monotone capacity is in the set."""
        return capacity.k <= problem.formulation.k

    @abstractmethod
    def repair(self, problem: ChoquetProblem, weights: Mapping[Term, float]) -> Scaled:
        """The capacity and gamma of a solver's weights, without its rounding."""

    def start(self, problem: ChoquetProblem) -> Capacity:
        """A member that meets the statements."""
        interior = problem.formulation.knowledge.interior
        repaired = self.repair(problem, interior) if interior else None
        if repaired:
            return repaired[0]
        count = len(problem.names)
        return Capacity._of_terms({Term((i,)): 1 / count for i in range(count)}, problem.names)

    @abstractmethod
    def best_gain(self, problem: ChoquetProblem, u: np.ndarray, clock: Clock) -> float:
        """The greatest sum_r u_r C(x_r), less the cost of the terms' sizes, under the statements.

        If time runs out, a bound on it.
        """

    def as_cone(self, problem: ChoquetProblem, terms: Sequence[Term] = ()) -> Cone:
        """For a linear program. Here the mixtures of these terms, or of all if none is given."""
        count, k = len(problem.names), problem.formulation.k
        if not terms:
            check_size(problem, term_count(count, k))
        terms = list(terms or all_terms(range(count), k))
        return Cone.of_terms(problem.X, terms, problem.formulation.knowledge.rows(terms), False)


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
        count, k, paper = (
            len(problem.names),
            problem.formulation.k,
            problem.formulation.form == "paper",
        )
        check_size(problem, (term_count(count, k) + count) // 2)  # the minima alone
        factor, doc = (1, "Möbius mass") if paper else (point.gamma, "gamma times the Möbius mass")
        m = _add_masses(model, problem.names, k, "m" if paper else "w", doc)
        m.set_values({T: factor * mass for T, mass in point.capacity.mobius.items()})
        self.add_rows(model, m, k, 1 if paper else model.gamma)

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


def add_criteria(model: pyo.ConcreteModel, names: Sequence[str], k: int) -> None:
    model.criteria = pyo.Set(initialize=names, doc="C, the criteria")
    pairs = list(combinations(names, 2)) if k > 1 else []
    model.pairs = pyo.Set(initialize=pairs, dimen=2, doc="E', the subsets of two criteria")


def _add_masses(
    model: pyo.ConcreteModel, names: Sequence[str], k: int, name: str, doc: str
) -> pyo.Var:
    every = [T for size in range(1, k + 1) for T in combinations(names, size)]
    model.subsets = pyo.Set(initialize=every, dimen=None, doc="T, with |T| <= k")
    model.add_component(name, m := pyo.Var(model.subsets, initialize=0.0, doc=doc))
    return m


def _minima(problem: ChoquetProblem) -> list[Term]:
    return [Term(T) for T in subsets(range(len(problem.names)), problem.formulation.k)]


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


def check_size(problem: ChoquetProblem, terms: int) -> None:
    CHOQUISTIC_MODEL.check(
        terms * max(len(problem.X), _TERM_SIZE),
        "The Pyomo model would have",
        "Lower k, or let ChoquisticClassifier(solver='newton') generate the terms that matter.",
    )
