"""A problem of fitting a capacity, and a point of it, as plain data that every engine shares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.levels import LevelSets
from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.likelihood import Likelihood
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.common.limits import LEVEL_SETS
from lpmodels.core.proof import balanced

if TYPE_CHECKING:
    from lpmodels.choquet.models.sets.base import CapacitySet

Scaled = tuple[Capacity, float] | None  # a capacity and its gamma, or None for a gamma of 0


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
class Solution:
    """The log-odds of (8), as gamma * C(x) - b. Unlike beta, b has a meaning where gamma is 0.

    ``b`` holds a threshold between every two neighbouring classes, in rising order. For
    numeric scores it holds minus the intercept, and for pairs nothing.
    """

    capacity: Capacity
    gamma: float
    b: np.ndarray

    @property
    def beta(self) -> np.ndarray:
        return self.b / self.gamma if self.gamma else np.full(len(self.b), 0.5)

    @property
    def intercept(self) -> float:
        return -float(self.b[0]) if len(self.b) else 0.0

    def utilities(self, X: np.ndarray) -> np.ndarray:
        return self.gamma * self.capacity.choquet(X)

    def parts(self, X: np.ndarray) -> np.ndarray:
        """The utilities by criterion."""
        return self.gamma * self.capacity._parts(X)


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
    def levels(self) -> LevelSets:
        """The sets on which the full capacity is observed."""
        for step in dict.fromkeys([self.X.size // (10 * LEVEL_SETS.most) + 1, 1]):  # a sample first
            levels = LevelSets.of(self.X[::step])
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
        return self.in_range(scaled and (scaled[0], unit * scaled[1]), b)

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


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first stands, in sorted order, and each row's place in that order."""
    rows = np.ascontiguousarray(X + 0.0, dtype=">f8")  # without -0.0, equal rows have equal bytes
    keys = rows.view(f"V{8 * X.shape[1]}").ravel()
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return first, group


def check_unit_range(X: np.ndarray, names: Sequence[str], cure: str) -> None:
    """Require every cell to lie in [0, 1], give or take the rounding of whatever scaled it."""
    outside = ~((X >= -1e-9) & (X <= 1 + 1e-9))
    if outside.any():
        row, j = np.argwhere(outside)[0]
        found = "missing (NaN)" if np.isnan(X[row, j]) else f"{X[row, j]:.10g}"
        raise ValueError(
            f"Column {names[j]!r} is {found} at position {row}, but a criterion must lie in "
            f"[0, 1]. {cure}"
        )
