"""A choquistic problem and a point of it, as plain data that every solver shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.mobius import Subset, least_gains

_NOISE = 1e-8  # a smaller change of the log-odds is what an interior-point method leaves of 0


@dataclass(frozen=True, kw_only=True)
class Formulation:
    """Which capacities and thresholds are allowed, and how the model writes that down."""

    constraints: str
    k: int
    form: str
    threshold: str


@dataclass(frozen=True, kw_only=True)
class Solution:
    """The log-odds of (8), as gamma * C(x) - b. Unlike beta, b has a meaning where gamma is 0."""

    capacity: Capacity
    gamma: float
    b: float

    @property
    def beta(self) -> float:
        return self.b / self.gamma if self.gamma else 0.5

    def scores(self, X: np.ndarray) -> np.ndarray:
        return self.gamma * self.capacity.choquet(X) - self.b


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """Distinct rows of criteria in [0, 1], with the weight of each class on each row."""

    names: tuple[str, ...]
    X: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    penalty: float
    formulation: Formulation

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        labels: np.ndarray,
        weights: np.ndarray,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        """Merge equal rows, and drop those of no weight. ``labels`` is True for class 1."""
        kept = weights > 0
        X = X[kept] + 0.0  # without -0.0, equal rows have equal bytes
        keys = np.ascontiguousarray(X, dtype=">f8").view(f"V{8 * X.shape[1]}").ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return cls(
            names=tuple(names),
            X=np.ascontiguousarray(X[first]),
            positives=np.bincount(group, (weights * labels)[kept]),
            negatives=np.bincount(group, (weights * ~labels)[kept]),
            penalty=float(penalty),
            formulation=formulation,
        )

    @cached_property
    def counts(self) -> np.ndarray:
        return self.positives + self.negatives

    @property
    def free_threshold(self) -> bool:
        return self.formulation.threshold == "free"

    def loss(self, scores: np.ndarray) -> float:
        """The negative of the log-likelihood (9)."""
        return float(
            self.positives @ np.logaddexp(0, -scores) + self.negatives @ np.logaddexp(0, scores)
        )

    def objective(self, solution: Solution) -> float:
        return self.loss(solution.scores(self.X)) + self.penalty * solution.gamma

    def equal_weights(self, gamma: float = 1.0, b: float = 0.5) -> Solution:
        """The plain mean of the criteria: a start, and a stand-in where gamma is 0."""
        capacity = Capacity(dict.fromkeys(self.names, 1 / len(self.names)))
        return Solution(capacity=capacity, gamma=gamma, b=b)

    def feasible_solution(self, w: Mapping[Subset, float], b: float) -> Solution:
        """A solver's w = gamma * m and b, freed of its rounding: exactly monotone and in range."""
        w = {T: mass for T, mass in w.items() if abs(mass) > _NOISE}
        for i, gain in enumerate(least_gains(w, len(self.names))):
            if gain < 0:
                w[i,] = w.get((i,), 0.0) - gain
        gamma = float(sum(w.values()))
        if gamma < 100 * _NOISE:
            return self.equal_weights(0.0, b if self.free_threshold else 0.0)
        masses = {tuple(self.names[i] for i in T): mass / gamma for T, mass in w.items()}
        b = b if self.free_threshold else min(max(b, 0.0), gamma)
        return Solution(capacity=Capacity(masses, criteria=self.names), gamma=gamma, b=b)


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
