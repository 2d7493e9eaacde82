"""The master that ``cover_lp`` is the dual of, with its corners rounded for Newton's method.

    min  sum_i scale_i * max(low_i * pull_i, high_i * pull_i) + upper.w
    s.t. pull = reward - sum_j w_j sign_j cover_j,  and the w of each theta sum to 1

A cubic replaces each corner within ``width`` of it, and a stiff spring each sum. The gradient in
the rows lies in the box of v, so it serves as the LP's dual vector.
"""

from dataclasses import dataclass

import numpy as np

from solvers.native.cover_lp import Observations, Rows
from solvers.native.covers import SignedCovers
from solvers.native.newton import minimise


@dataclass(frozen=True, eq=False)
class _Rounded:
    """The loss of the observations' scores, followed by that of the thetas' sums."""

    data: Observations
    width: float
    stiffness: float

    def _parts(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pull = self.data.reward - scores[: len(self.data.reward)]
        return pull, np.maximum(1 - np.abs(pull) / self.width, 0), scores[len(pull) :]

    def value(self, scores: np.ndarray) -> float:
        (pull, inside, sums), low, high = self._parts(scores), self.data.low, self.data.high
        size = np.abs(pull) + self.width / 3 * inside * inside * inside
        corners = self.data.scale @ ((high - low) * size + (high + low) * pull)
        return float(corners + self.stiffness * ((np.abs(sums) - 1) ** 2).sum()) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (pull, inside, sums), low, high = self._parts(scores), self.data.low, self.data.high
        v = ((high - low) * np.copysign(1 - inside * inside, pull) + high + low) / 2
        springs = self.stiffness * (sums - np.sign(sums))
        curvatures = self.data.scale * (high - low) * inside / self.width
        return np.r_[-self.data.scale * v, springs], np.r_[curvatures, 0 * sums + self.stiffness]


def solve_rounded(
    data: Observations,
    rows: Rows,
    start: np.ndarray,
    *,
    width: float,
    stiffness: float,
    tolerance: float,
    time_limit: float | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """v, the multipliers w, and each observation's pull. The rows of a theta share a sign."""
    members = rows.theta[:, None] == np.arange(rows.theta.max() + 1)
    descent = minimise(
        SignedCovers(np.hstack([rows.covers, members]), rows.sign),
        _Rounded(data, width, stiffness),
        rows.upper,
        start,
        tolerance=tolerance,
        free=rows.lower == rows.upper,
        time_limit=time_limit,
        max_iter=30,
    )
    count = len(data.reward)
    return -descent.row_gradients[:count], descent.w, data.reward - descent.scores[:count]
