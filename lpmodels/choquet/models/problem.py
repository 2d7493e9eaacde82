"""A problem of fitting a capacity, and what it asks of its constraint set.

A problem holds its set, and a set reads its problem, so the two abstract classes stand together.
The sets themselves are in ``sets/``.

"The paper", here and in the equation numbers, is Hüllermeier and Fallah Tehrani.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.levels import RowLevelSets
from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term, all_terms, term_count
from lpmodels.choquet.models.cone import Cone
from lpmodels.choquet.models.solution import Scaled, Solution
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.common.limits import CHOQUISTIC_MODEL, LEVEL_SETS
from lpmodels.core.proof import balanced
from lpmodels.losses.likelihood import Likelihood
from lpmodels.solvers.clock import Clock

_TERM_SIZE = 100  # a term's own variables take as much memory as this many coefficients


@dataclass(frozen=True, kw_only=True)
class Formulation:
    """The options of ``choquistic_model``, other than the penalty."""

    capacities: "CapacitySet"
    k: int
    form: str
    threshold: str
    interaction_cost: float = 0.0
    knowledge: Knowledge = field(default_factory=Knowledge)
    loss: str = "logistic"
    margin: float | None = None  # by which every pair must be met; the loss is then "variance"

    @property
    def kind(self) -> str:
        """That of the Pyomo model."""
        return {"logistic": "nonlinear", "absolute": "linear"}.get(self.loss, "quadratic")

    @property
    def smooth(self) -> bool:
        """Whether the loss has the derivatives that Newton's method needs."""
        return self.kind != "linear"

    @property
    def pairwise(self) -> bool:
        """Whether this is the paper's problem for k <= 2, with nothing added."""
        return self.capacities.in_paper and self.k <= 2 and not self.knowledge


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoquetProblem(ABC):
    """min  loss(scores) + penalty gamma,  on rows of criteria in [0, 1].

    The scores are linear in the rows' gamma C(x) and in the thresholds b. A subclass gives that
    map and the loss: ``classes`` for the paper's problem, then ``scores`` and ``pairs``.
    """

    names: tuple[str, ...]
    X: np.ndarray
    penalty: float
    formulation: Formulation

    target: ClassVar[str]
    title: ClassVar[str]  # with which the Pyomo model's name begins
    score_words: ClassVar[str] = "log-odds"

    @property
    @abstractmethod
    def likelihood(self) -> Likelihood:
        """The loss of the scores."""

    @property
    @abstractmethod
    def shifts(self) -> np.ndarray:
        """Line c is the change of the scores when the thresholds from c on rise by 1."""

    @abstractmethod
    def constant(self) -> Solution:
        """The best model without criteria."""

    @abstractmethod
    def score_expressions(self, model: pyo.ConcreteModel, b: Sequence[Any]) -> list[Any]:
        """Each score in ``score_index``, from the model's utilities and these thresholds."""

    @abstractmethod
    def add_loss(self, model: pyo.ConcreteModel) -> list[Any]:
        """The terms of the loss of ``model.score``. Adds any variables and rows that they need."""

    def score_index(self, model: pyo.ConcreteModel) -> Any:
        return model.rows

    @cached_property
    def link(self) -> sparse.csr_array:
        """The linear map from the rows' integrals to the scores."""
        return sparse.eye_array(len(self.X), format="csr")

    def to_scores(self, of_rows: np.ndarray) -> np.ndarray:
        """``link @ of_rows``."""
        return of_rows

    def to_rows(self, of_scores: np.ndarray) -> np.ndarray:
        """``of_scores @ link``."""
        return of_scores

    def scores(self, solution: Solution) -> np.ndarray:
        rises = np.diff(solution.b, prepend=0.0)
        return self.to_scores(solution.utilities(self.X)) + rises @ self.shifts

    def balanced(self, residuals: np.ndarray) -> np.ndarray:
        """The residuals, shrunk until no move of a free threshold gains from them."""
        return balanced(residuals)

    def separates(self, scores: np.ndarray) -> bool:
        """Whether a multiple of these scores has a loss as near 0 as one likes, but never 0."""
        return False

    def own_bound(self, solution: Solution) -> float | None:
        """A lower bound on the optimum, if the objective is no loss of the scores."""
        return None

    def dispersion(self, solution: Solution) -> float:
        """The loss divided by this is a negative log-likelihood, but for a constant."""
        return 1.0

    @cached_property
    def weight(self) -> float:
        return float(self.likelihood.rows.weights.sum())

    @property
    def score_unit(self) -> float:
        """The size of a typical score. Tolerances are relative to this unit and the next two."""
        return 1.0

    @property
    def gain_unit(self) -> float:
        """The size of a sum of residuals, and so of a term's gain and of the penalty."""
        return self.weight

    @property
    def loss_unit(self) -> float:
        return self.gain_unit * self.score_unit

    @property
    def least_gain(self) -> float:
        """What a criterion that tells the rows apart can be expected to gain, at the least."""
        return self.gain_unit

    @property
    def capacities(self) -> "CapacitySet":
        return self.formulation.capacities

    @property
    def cuts(self) -> int:
        """The number of thresholds."""
        return len(self.shifts)

    @property
    def free_threshold(self) -> bool:
        return self.formulation.threshold == "free"

    @cached_property
    def resolution(self) -> float:
        """1, or less if an outlier squashes many of a criterion's values into a narrow range.

        It is ten times the range that the values would span if every gap were the lower quartile.
        """
        gaps = np.sort(np.diff(np.sort(self.X.T)))
        counts = np.count_nonzero(gaps, axis=1)
        varied = np.flatnonzero(counts)
        quartiles = gaps[varied, counts[varied] // 4 - counts[varied]]  # among those above 0
        return float((10 * counts[varied] * quartiles).min(initial=1.0))

    @cached_property
    def levels(self) -> RowLevelSets:
        """The sets on which the full capacity is observed."""
        for step in dict.fromkeys([self.X.size // (10 * LEVEL_SETS.most) + 1, 1]):  # a sample first
            levels = RowLevelSets.of(self.X[::step])
            LEVEL_SETS.check(
                len(levels.members),
                "Under constraints='observed', these rows have at least",
                "Use constraints='minmax', or fewer rows or columns.",
            )
        return levels

    def prices(self, terms: Iterable[Term]) -> np.ndarray:
        """The penalty on a unit of each term's weight."""
        sizes = np.array([len(term.members) for term in terms])
        return self.penalty * (1 + self.formulation.interaction_cost * (sizes - 1))

    def charge(self, solution: Solution) -> float:
        """The penalty's part of the objective."""
        if not self.formulation.interaction_cost:
            return self.penalty * solution.gamma
        terms = solution.capacity._terms
        return solution.gamma * float(self.prices(terms) @ list(terms.values()))

    def objective(self, solution: Solution) -> float:
        return self.likelihood.value(self.scores(solution)) + self.charge(solution)

    def equal_weights(self) -> Solution:
        """A start: evenly spaced thresholds, and the criteria's mean if that is allowed."""
        b = np.linspace(0, 1, self.cuts + 2)[1:-1]
        return Solution(capacity=self.capacities.start(self), gamma=1.0, b=b)

    def solution(self, weights: Mapping[Term, float], b: Any) -> Solution:
        """A solver's weights and b, freed of its rounding: exactly monotone and in range."""
        unit = self.score_unit
        scaled = self.capacities.repair(self, {term: w / unit for term, w in weights.items()})
        if scaled is None:
            return self.in_range(None, b)
        capacity, gamma = scaled
        return self.in_range((capacity, unit * gamma), b)

    def in_range(self, scaled: Scaled, b: Any) -> Solution:
        capacity, gamma = scaled or (self.capacities.start(self), 0.0)
        b = np.array(b, dtype=float) if self.free_threshold else np.clip(b, 0.0, gamma)
        return Solution(capacity=capacity, gamma=gamma, b=b)

    def without_floor(self) -> Self:
        """Without ``min_importance``, which only picks among capacities that fit alike."""
        knowledge = self.formulation.knowledge
        if not knowledge.floor:
            return self
        formulation = replace(self.formulation, knowledge=knowledge.without_floor())
        return replace(self, formulation=formulation)

    def named(self, T: Subset) -> tuple[str, ...]:
        return tuple(self.names[i] for i in T)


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


def check_size(problem: ChoquetProblem, terms: int) -> None:
    CHOQUISTIC_MODEL.check(
        terms * max(len(problem.X), _TERM_SIZE),
        "The Pyomo model would have",
        "Lower k, or let ChoquisticClassifier(solver='newton') generate the terms that matter.",
    )
