"""A choquistic problem and a point of it, as plain data that every solver shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lpmodels.choquet.capacity import Capacity
from lpmodels.choquet.likelihood import Likelihood
from lpmodels.choquet.mobius import Subset, least_gains, minimum
from solvers.native.newton import LogisticLoss

_NOISE = 1e-8  # a smaller change of the log-odds is what an interior-point method leaves of 0


@dataclass(frozen=True, kw_only=True)
class Formulation:
    """Which capacities and thresholds are allowed, and how the model writes that down."""

    constraints: str
    k: int
    form: str
    threshold: str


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
        """The utilities by criterion. Each term of (5) is shared equally among its members."""
        position = {name: i for i, name in enumerate(self.capacity.criteria)}
        parts = np.zeros(X.shape)
        for names, mass in self.capacity.mobius.items():
            T = tuple(position[name] for name in names)
            parts[:, T] += self.gamma * mass / len(T) * minimum(X, T)[:, None]
        return parts


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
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

    @property
    def weight(self) -> float:
        return float(self.class_weights.sum())

    @property
    def cuts(self) -> int:
        """The number of thresholds."""
        return len(self.class_weights) - 1

    @property
    def free_threshold(self) -> bool:
        return self.formulation.threshold == "free"

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(LogisticLoss(self.positives, self.negatives), self.class_weights[1:-1])

    @cached_property
    def shifts(self) -> np.ndarray:
        """Line c is the change of the scores when the thresholds from c on rise by 1."""
        of_rows = self.cut >= np.arange(self.cuts)[:, None]
        return np.hstack([-1.0 * of_rows, np.eye(self.cuts)[:, 1:]])

    def scores(self, solution: Solution) -> np.ndarray:
        """Each row's log-odds against its threshold, then the width of each middle class."""
        return np.append(solution.utilities(self.X) - solution.b[self.cut], np.diff(solution.b))

    def objective(self, solution: Solution) -> float:
        return self.likelihood.value(self.scores(solution)) + self.penalty * solution.gamma

    def equal_weights(self) -> Solution:
        """The plain mean of the criteria and evenly spaced thresholds: a start."""
        capacity = Capacity(dict.fromkeys(self.names, 1 / len(self.names)))
        return Solution(capacity=capacity, gamma=1.0, b=np.linspace(0, 1, self.cuts + 2)[1:-1])

    def class_shares(self) -> Solution:
        """The model without criteria, which gives every row the shares of the classes."""
        below, above = self.class_weights.cumsum(), self.class_weights[::-1].cumsum()[::-1]
        return replace(self.equal_weights(), gamma=0.0, b=np.log(below[:-1] / above[1:]))

    def feasible_solution(self, w: Mapping[Subset, float], b: Any) -> Solution:
        """A solver's w = gamma * m and b, freed of its rounding: exactly monotone and in range."""
        w = {T: mass for T, mass in w.items() if abs(mass) > _NOISE}
        for i, gain in enumerate(least_gains(w, len(self.names))):
            if gain < 0:
                w[i,] = w.get((i,), 0.0) - gain
        gamma = float(sum(w.values()))
        if gamma < 100 * _NOISE:
            gamma, capacity = 0.0, self.equal_weights().capacity
        else:
            masses = {tuple(self.names[i] for i in T): mass / gamma for T, mass in w.items()}
            capacity = Capacity(masses, criteria=self.names)
        b = np.array(b, dtype=float) if self.free_threshold else np.clip(b, 0.0, gamma)
        return Solution(capacity=capacity, gamma=gamma, b=b)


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
