"""A choquistic problem and a point of it, as plain data that every engine shares."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lpmodels.choquet.capacity.capacity import Capacity
from lpmodels.choquet.capacity.levels import LevelSets
from lpmodels.choquet.capacity.mobius import Subset
from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.likelihood import Likelihood
from lpmodels.choquet.models.statements import Knowledge
from lpmodels.limits import LEVEL_SETS
from lpmodels.losses.logistic import Logistic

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

    @property
    def pairwise(self) -> bool:
        """Whether this is the paper's problem for k <= 2, with nothing added."""
        return self.capacities.in_paper and self.k <= 2 and not self.knowledge


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution:
    """The log-odds of (8), as gamma * C(x) - b. Unlike beta, b has a meaning where gamma is 0.

    ``b`` holds a threshold between every two neighbouring classes, in rising order.
    """

    capacity: Capacity
    gamma: float
    b: np.ndarray

    @property
    def beta(self) -> np.ndarray:
        return self.b / self.gamma if self.gamma else np.full(len(self.b), 0.5)

    def utilities(self, X: np.ndarray) -> np.ndarray:
        return self.gamma * self.capacity.choquet(X)

    def parts(self, X: np.ndarray) -> np.ndarray:
        """The utilities by criterion."""
        return self.gamma * self.capacity._parts(X)


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoquetProblem:
    """Distinct rows of criteria in [0, 1], each set against the threshold numbered in ``cut``.

    ``positives`` is a row's weight in the class just above its threshold, and ``negatives`` in
    the class just below. Two classes have one threshold, so ``cut`` is all 0.
    """

    names: tuple[str, ...]
    X: np.ndarray
    cut: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    penalty: float
    formulation: Formulation

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        ranks: np.ndarray,
        weights: np.ndarray,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        """Merge equal rows, and drop those of no weight. Classes 0, 1, ... must each have some."""
        kept = weights > 0
        X = X[kept]
        first, group = distinct_rows(X)
        table = np.zeros((ranks[kept].max() + 1, len(first)))
        np.add.at(table, (ranks[kept], group), weights[kept])
        cut, row = np.nonzero(table[1:] + table[:-1])
        return cls(
            names=tuple(names),
            X=np.ascontiguousarray(X[first[row]]),
            cut=cut,
            positives=table[cut + 1, row],
            negatives=table[cut, row],
            penalty=float(penalty),
            formulation=formulation,
        )

    @cached_property
    def class_weights(self) -> np.ndarray:
        """The total weight of each class, lowest first."""
        lowest = self.negatives[self.cut == 0].sum()
        return np.append(lowest, np.bincount(self.cut, self.positives))

    @cached_property
    def weight(self) -> float:
        return float(self.class_weights.sum())

    @property
    def capacities(self) -> "CapacitySet":
        return self.formulation.capacities

    @property
    def cuts(self) -> int:
        """The number of thresholds."""
        return len(self.class_weights) - 1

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
    def likelihood(self) -> Likelihood:
        counts = self.positives + self.negatives
        return Likelihood(Logistic(self.positives / counts, counts), self.class_weights[1:-1])

    @cached_property
    def shifts(self) -> np.ndarray:
        """Line c is the change of the scores when the thresholds from c on rise by 1."""
        of_rows = self.cut >= np.arange(self.cuts)[:, None]
        return np.hstack([-1.0 * of_rows, np.eye(self.cuts)[:, 1:]])

    def scores(self, solution: Solution) -> np.ndarray:
        """Each row's log-odds against its threshold, then the width of each middle class."""
        return np.append(solution.utilities(self.X) - solution.b[self.cut], np.diff(solution.b))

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

    def class_shares(self) -> Solution:
        """The model without criteria, which gives every row the shares of the classes."""
        below, above = self.class_weights.cumsum(), self.class_weights[::-1].cumsum()[::-1]
        return replace(self.equal_weights(), gamma=0.0, b=np.log(below[:-1] / above[1:]))

    def solution(self, weights: Mapping[Term, float], b: Any) -> Solution:
        """A solver's weights and b, freed of its rounding: exactly monotone and in range."""
        return self.in_range(self.capacities.repair(self, weights), b)

    def in_range(self, scaled: Scaled, b: Any) -> Solution:
        capacity, gamma = scaled or (self.capacities.start(self), 0.0)
        b = np.array(b, dtype=float) if self.free_threshold else np.clip(b, 0.0, gamma)
        return Solution(capacity=capacity, gamma=gamma, b=b)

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
