"""The master that ``cover_lp`` is the dual of, with its loss smoothed for Newton's method.

    min  sum_i scale_i * max(low_i * e_i, high_i * e_i) + upper.w
    s.t. e = reward - sum_j w_j sign_j cover_j,  and the w of each theta sum to 1

A cubic replaces the loss within ``width`` of its kink, and a quadratic penalty each sum. The
gradient in the rows lies in the box of v, so it serves as the LP's dual vector.
"""

from dataclasses import dataclass

import numpy as np

from lpmodels.kernels.cover_lp import CoverRows, Observations
from lpmodels.kernels.newton import minimise


@dataclass(frozen=True, eq=False)
class _Smoothed:
    """The loss of the observations' scores, followed by that of the thetas' sums."""

    data: Observations
    width: float
    penalty: float

    def _parts(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        residuals = self.data.reward - scores[: len(self.data.reward)]
        return (
            residuals,
            np.maximum(1 - np.abs(residuals) / self.width, 0),
            scores[len(residuals) :],
        )

    def value(self, scores: np.ndarray) -> float:
        (residuals, inside, sums), low, high = self._parts(scores), self.data.low, self.data.high
        size = np.abs(residuals) + self.width / 3 * inside * inside * inside
        losses = self.data.scale @ ((high - low) * size + (high + low) * residuals)
        return float(losses + self.penalty * ((np.abs(sums) - 1) ** 2).sum()) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        (residuals, inside, sums), low, high = self._parts(scores), self.data.low, self.data.high
        v = ((high - low) * np.copysign(1 - inside * inside, residuals) + high + low) / 2
        of_sums = self.penalty * (sums - np.sign(sums))
        curvatures = self.data.scale * (high - low) * inside / self.width
        return np.r_[-self.data.scale * v, of_sums], np.r_[curvatures, 0 * sums + self.penalty]


def solve_smoothed(
    data: Observations,
    rows: CoverRows,
    start: np.ndarray,
    *,
    width: float,
    penalty: float,
    tolerance: float,
    time_limit: float | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """v, the multipliers w, and each observation's residual. The rows of a theta share a sign."""
    count, thetas = len(data.reward), rows.theta.max() + 1
    A = rows.master_matrix(count)
    if thetas:
        A = A.with_rows(rows.theta[:, None] == np.arange(thetas))
    descent = minimise(
        A,
        _Smoothed(data, width, penalty),
        rows.upper,
        start,
        tolerance=tolerance,
        free=rows.lower == rows.upper,
        time_limit=time_limit,
        max_iter=30,
    )
    return -descent.row_gradients[:count], descent.w, data.reward - descent.scores[:count]
