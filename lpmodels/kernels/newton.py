"""Newton's method for a smooth convex loss of linear scores, with non-negative weights.

    min  sum_i loss_i((A w)_i) + cost.w    s.t.  w_j >= 0 unless column j is free

A step minimises the quadratic model under the bounds, then searches the line. Each row gets some
extra curvature, more after a short step, and each column a little. So rows may have no curvature of
their own, and columns may be linearly dependent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lpmodels.kernels.bounded_qp import bounded_step
from lpmodels.kernels.covers import SignedCovers
from lpmodels.kernels.squares import scaled_square
from lpmodels.solvers.clock import Clock
from lpmodels.solvers.result import Status

# Extra curvature, as a share of a typical row's: the least, and the least after a short step
_LEAST_DAMPING, _FIRST_DAMPING = 1e-11, 0.04
_MORE, _LESS = 3.0, 2.0  # the factors by which a short step raises it, and a full one lowers it
_ROUNDING = 1e-14  # of the objective
_KEPT_STEPS = 3  # of a descent, in which an earlier Gram matrix may serve
_BLOCK = 4096  # rows that are scaled at a time, so that A is never copied whole


class Loss(Protocol):
    """A sum over rows of convex, differentiable functions of each row's score."""

    def value(self, scores: np.ndarray) -> float:
        """The sum."""

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's gradient and curvature. At a kink of the gradient, either side's will do."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Descent:
    """The last point, which is feasible and the best, with the loss's derivatives in each row."""

    w: np.ndarray
    scores: np.ndarray
    loss: float
    row_gradients: np.ndarray
    row_curvatures: np.ndarray
    objective: float
    gradient: np.ndarray  # of the objective, in w
    damping: float
    status: Status
    steps: int


def minimise(
    A: np.ndarray | SignedCovers,
    loss: Loss,
    cost: np.ndarray,
    start: np.ndarray,
    *,
    tolerance: float,
    free: np.ndarray | None = None,
    absorbed: Callable[[np.ndarray], np.ndarray | None] = lambda _: None,
    sizes: np.ndarray | float = 1.0,
    after: Descent | None = None,
    time_limit: float | None = None,
    max_iter: int | None = None,
) -> Descent:
    """Descend from ``start``. ``A`` is dense, in either order, and ``free`` is a mask of columns.

    The status is ``optimal`` once no weight can move with a slope steeper than ``tolerance``,
    which is absolute, and ``stalled`` if rounding prevents that. Ctrl-C is left to the caller.
    For a loss that is no sum over rows, ``absorbed`` gives the argument of ``SignedCovers.gram``.
    Rows get extra curvature in proportion to their ``sizes``, whose mean is 1.
    It may go on ``after`` a descent of this loss that ended on the scores that ``start`` gives.
    """
    clock = Clock(time_limit)
    A = A if isinstance(A, SignedCovers) else np.asarray(A, dtype=float)
    floor = np.zeros(len(start)) if free is None else np.where(free, -np.inf, 0.0)
    w = np.maximum(start, floor)
    scores, damping = (after.scores, after.damping) if after else (A @ w, _LEAST_DAMPING)
    objective = (after.loss if after else loss.value(scores)) + float(cost @ w)
    slopes, curvatures = (
        (after.row_gradients, after.row_curvatures) if after else loss.derivatives(scores)
    )
    steps, length, gained, least = 0, 1.0, True, np.inf
    while True:
        gradient = slopes @ A + cost
        steepest = np.where(w > floor, np.abs(gradient), -gradient).max(initial=0.0)
        if steepest <= tolerance:
            status = Status.OPTIMAL
        elif not (gained or steepest < least / 2):
            status = Status.STALLED
        elif steps == max_iter:
            status = Status.ITERATION_LIMIT
        elif clock.expired:
            status = Status.TIME_LIMIT
        else:
            typical = curvatures.mean() + np.abs(slopes).mean() / (1 + np.abs(scores).max())
            damped = curvatures + damping * typical * sizes
            if isinstance(A, SignedCovers):
                H = A.gram(damped, absorbed(scores), afresh=steps >= _KEPT_STEPS or length < 1)
                flattest = damped.min()  # of one row, since that matrix leaves flat ones out
            else:
                H, flattest = _gram(A, damped), 0.0
            d = _direction(H, flattest, gradient, floor - w, tolerance)
            change = A @ d
            length, value = _search(
                loss, scores, change, cost @ w, cost @ d, objective, gradient @ d
            )
            gained, least = value < objective - _ROUNDING * abs(objective), min(least, steepest)
            w, objective, steps = np.maximum(w + length * d, floor), value, steps + 1
            # Adding the change is quicker, but loses digits if weights move far and cancel.
            scores = scores + length * change if length * np.abs(d).max() <= 1 else A @ w
            slopes, curvatures = loss.derivatives(scores)
            damping = _damping_after(length, damping)
            continue
        return Descent(
            w=w,
            scores=scores,
            loss=objective - float(cost @ w),
            row_gradients=slopes,
            row_curvatures=curvatures,
            objective=objective,
            gradient=gradient,
            damping=damping,
            status=status,
            steps=steps,
        )


def _damping_after(length: float, damping: float) -> float:
    if length == 1:
        return max(damping / _LESS, _LEAST_DAMPING)
    return max(_MORE * damping, _FIRST_DAMPING)


def _direction(
    H: np.ndarray,
    flattest: float,
    gradient: np.ndarray,
    lower: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """The quadratic model's minimiser, found with the columns scaled to a curvature of 1."""
    diagonal = np.maximum(H.diagonal() * (1 + _LEAST_DAMPING), flattest)
    scale = np.sqrt(np.where(diagonal > 0, diagonal, 1e-30))  # 0: only the cost acts
    H = scaled_square(H, np.arange(len(H)), 1 / scale)
    np.fill_diagonal(H, 1.0)
    bounds = lower * scale
    d = bounded_step(H, gradient / scale, bounds, 0.1 * tolerance / scale.max())
    return np.where(d > bounds, d / scale, lower)


def _gram(A: np.ndarray, curvatures: np.ndarray) -> np.ndarray:
    H, roots = np.zeros((A.shape[1], A.shape[1])), np.sqrt(curvatures)[:, None]
    for first in range(0, len(A), _BLOCK):
        block = A[first : first + _BLOCK] * roots[first : first + _BLOCK]
        H += block.T @ block
    return H


def _search(
    loss: Loss,
    scores: np.ndarray,
    change: np.ndarray,
    cost: float,
    cost_change: float,
    objective: float,
    slope: float,
) -> tuple[float, float]:
    """The first of the lengths 1, 1/2, ... that passes Armijo's test, and the objective there."""
    length = 1.0
    while length > 1e-18:
        value = loss.value(scores + length * change) + float(cost + length * cost_change)
        if value <= objective + 0.01 * length * slope + _ROUNDING * abs(objective):
            return length, value
        length /= 2
    return 0.0, objective
