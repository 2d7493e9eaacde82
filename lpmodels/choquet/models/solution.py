"""A point of a problem: a capacity, its gamma and the thresholds."""

from dataclasses import dataclass

import numpy as np

from lpmodels.choquet.capacity.capacity import Capacity

Scaled = tuple[Capacity, float] | None  # a capacity and its gamma, or None for a gamma of 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Solution:
    """The log-odds, as gamma * C(x) - b. Unlike beta, b has a meaning where gamma is 0.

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
