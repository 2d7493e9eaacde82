"""(MP) with the slides' quadratic objective: r + s - sum_w (C_w / 2) epsilon_w^2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lpmodels.lad.margin import MarginProblem
from solvers.native.cover_lp import Rows
from solvers.native.covers import SignedCovers
from solvers.native.newton import minimise


@dataclass(eq=False)
class QuadraticMarginProblem(MarginProblem):
    """Its dual has no upper limit on u, and adds sum(u^2 / (2 C)) to the objective."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.kind, self.least_charge, self.slope = "quadratic", 0.0, 0.1
        self._targets = np.array([1.0, -1.0])

    def margin(self, scores: np.ndarray, costs: np.ndarray) -> float:
        """The r >= 0 at which ``sum(costs * max(r - scores, 0))`` reaches 1."""
        order = np.argsort(scores)[costs[np.argsort(scores)] > 0]
        roots = (1 + np.cumsum(costs[order] * scores[order])) / np.cumsum(costs[order])
        return max(0.0, float(roots.min()))

    def cost_of(self, violations: np.ndarray) -> float:
        return float(self.costs @ violations**2) / 2

    def feasible(self, v: np.ndarray) -> np.ndarray:
        u = np.maximum(np.where(self.y, v, -v), 0) * (self.costs > 0)
        for members in (self.y, ~self.y):
            u[members] += (
                max(0, 1 - u[members].sum()) * self.costs[members] / self.costs[members].sum()
            )
        return np.where(self.y, u, -u)

    def bound(self, v: np.ndarray, bounds: Sequence[float]) -> float:
        counts = self.costs > 0
        return float(sum(bounds) + (v[counts] ** 2 / self.costs[counts]).sum() / 2)

    def descend(
        self, rows: Rows, start: np.ndarray, tolerance: float, time_limit: float | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """v and the weights, by Newton's method, with the method of multipliers for (3)."""
        A = SignedCovers(np.hstack([rows.covers, rows.theta[:, None] == [0, 1]]), rows.sign)
        for _ in range(4):
            loss = _SquaredHinge(np.where(self.y, 1.0, -1.0), self.costs, self._targets)
            descent = minimise(
                A, loss, rows.upper, start, tolerance=tolerance, time_limit=time_limit, max_iter=50
            )
            start, miss = descent.w, np.array([1.0, -1.0]) - descent.scores[-2:]
            self._targets = self._targets + miss
            if np.abs(miss).max() * loss.stiffness < tolerance or descent.status == "time_limit":
                break
        return -descent.row_gradients[:-2], start


@dataclass(frozen=True, eq=False)
class _SquaredHinge:
    """Of each row's score less its margin, and then springs on sum(alpha) and -sum(beta)."""

    signs: np.ndarray
    costs: np.ndarray
    targets: np.ndarray

    @property
    def stiffness(self) -> float:
        return 5 * float(self.costs.sum())

    def value(self, scores: np.ndarray) -> float:
        violations, stretch = np.maximum(-self.signs * scores[:-2], 0), scores[-2:] - self.targets
        return float(self.costs @ violations**2 + self.stiffness * stretch @ stretch) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        curvatures = np.append(self.costs * (self.signs * scores[:-2] <= 0), [self.stiffness] * 2)
        return curvatures * np.append(scores[:-2], scores[-2:] - self.targets), curvatures
