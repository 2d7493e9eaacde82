"""Losses of a score on each row, each with its dual.

For v = -loss'(score), ``dual(v)`` is -conjugate(-v), which lies below the penalised optimum when
v is within ``box`` times the row's weight and no conjunction covers more of it than its charge.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import entr, logit

from lpmodels.inputs.parameters import check_choice, check_number, is_auto
from solvers.native.newton import LogisticLoss


@dataclass(frozen=True, eq=False)
class Pinball:
    """``under`` a unit of shortfall and ``over`` a unit of excess; 1 and 1 are the slides' LAR."""

    y: np.ndarray
    weights: np.ndarray
    under: float = 1.0
    over: float = 1.0

    def constant(self) -> float:
        return quantile(self.y, self.weights, self.under / (self.under + self.over))

    def value(self, scores: np.ndarray) -> float:
        residuals = self.y - scores
        return float(self.weights @ np.maximum(self.under * residuals, -self.over * residuals))

    def box(self) -> tuple[float, float]:
        return -self.over, self.under

    def dual(self, v: np.ndarray) -> float:
        return float(self.y @ v)


@dataclass(frozen=True, eq=False)
class Huber:
    """Half the squared residual up to ``delta``, and linear beyond. Squared loss has no delta."""

    y: np.ndarray
    weights: np.ndarray
    delta: float = np.inf

    def constant(self) -> float:
        if self.delta == np.inf:
            return float(np.average(self.y, weights=self.weights))
        return quantile(self.y, self.weights, 0.5)

    def value(self, scores: np.ndarray) -> float:
        residuals = self.y - scores
        inner = np.clip(residuals, -self.delta, self.delta)
        return float(self.weights @ (inner * (residuals - inner / 2)))

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residuals = self.y - scores
        slopes = -self.weights * np.clip(residuals, -self.delta, self.delta)
        return slopes, self.weights * (np.abs(residuals) <= self.delta)

    def box(self) -> tuple[float, float]:
        return -self.delta, self.delta

    def dual(self, v: np.ndarray) -> float:
        return float(v @ (self.y - _per_unit(v, self.weights) / 2))


@dataclass(frozen=True, eq=False)
class Logistic:
    """The negative log-likelihood of classes 0 and 1, with the score as the log-odds."""

    y: np.ndarray
    weights: np.ndarray

    @cached_property
    def _loss(self) -> LogisticLoss:
        return LogisticLoss(self.weights * self.y, self.weights * (1 - self.y))

    def constant(self) -> float:
        return float(logit(np.average(self.y, weights=self.weights)))

    def value(self, scores: np.ndarray) -> float:
        return self._loss.value(scores)

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._loss.derivatives(scores)

    def box(self) -> tuple[np.ndarray, np.ndarray]:
        return self.y - 1, self.y

    def dual(self, v: np.ndarray) -> float:
        miss = np.minimum(np.abs(_per_unit(v, self.weights)), 1)
        return float(self.weights @ (entr(miss) + entr(1 - miss)))


Loss = Pinball | Huber | Logistic
_DELTA = 0.25  # of the target's robust spread
_WILD = 10  # upper quartiles of the distance from the median; 11.5 sigma of a normal target
_WILDEST = 1e12  # spreads; beside a larger target, the other rows are lost in rounding


def regression_loss_name(loss: Any, level: Any, delta: Any, usual: str = "absolute") -> str:
    """Checks a user's ``loss``, ``quantile`` and ``delta``. Each of the last two names its loss."""
    check_choice("loss", loss, ["auto", "absolute", "squared", "huber", "quantile"])
    check_number("quantile", level, least=0.001, most=0.999, also=[None])
    check_number("delta", delta, above=0, also=["auto"])
    if not is_auto(loss):
        return loss
    if level is not None and not is_auto(delta):
        raise ValueError(
            "quantile and delta belong to different losses. Give one, or name the loss."
        )
    return "quantile" if level is not None else usual if is_auto(delta) else "huber"


def regression_constants(
    y: np.ndarray, weights: np.ndarray, level: Any, delta: Any
) -> tuple[float, float]:
    """``quantile`` and ``delta`` as numbers."""
    delta = _DELTA * robust_spread(y, weights) if is_auto(delta) else delta
    return 0.5 if level is None else float(level), float(delta)


def regression_loss(
    name: str, y: np.ndarray, weights: np.ndarray, level: float, delta: float
) -> Pinball | Huber:
    if name != "squared" and np.ptp(y[weights > 0]) > _WILDEST * robust_spread(y, weights):
        raise ValueError(
            f"y holds {y[np.abs(y - np.median(y)).argmax()]:g}, beside which the other rows are "
            "lost in rounding. If it stands for a missing value, drop those rows."
        )
    if name in ("squared", "huber"):
        return Huber(y, weights, delta if name == "huber" else np.inf)
    return Pinball(y, weights, level, 1 - level) if name == "quantile" else Pinball(y, weights)


def quantile(y: np.ndarray, weights: np.ndarray, level: float) -> float:
    order = np.argsort(y)
    below = np.cumsum(weights[order])
    return float(y[order[np.searchsorted(below, level * below[-1])]])


def mean_deviation(y: np.ndarray, weights: np.ndarray) -> float:
    """The mean distance from the median, or 1 for a constant."""
    return float(np.average(np.abs(y - quantile(y, weights, 0.5)), weights=weights)) or 1.0


def wild_distance(y: np.ndarray, weights: np.ndarray) -> float:
    """The distance from the median past which a target counts as an outlier."""
    median = quantile(y, weights, 0.5)
    weights = weights * ~np.isclose(y, median, 1e-14, 0)  # most rows may lie at the median itself
    return _WILD * quantile(np.abs(y - median), weights, 0.75) if weights.any() else np.inf


def winsorised(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The target with its outliers moved in to ``wild_distance``."""
    median, distance = quantile(y, weights, 0.5), wild_distance(y, weights)
    return np.clip(y, median - distance, median + distance)


def robust_spread(y: np.ndarray, weights: np.ndarray) -> float:
    """A mean deviation that a few wild values hardly move."""
    return mean_deviation(winsorised(y, weights), weights)


def _per_unit(v: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.divide(v, weights, out=np.zeros(len(v)), where=weights > 0)
