"""Losses of the residual y - f, on rows (4) and (5) of Bonates (2009).

    e_i + f_i >=  y_i    (4) underfit, dual lambda_i >= 0
    e_i - f_i >= -y_i    (5) overfit,  dual mu_i >= 0

The dual vector is v = lambda - mu.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.parameters import is_auto
from lpmodels.losses.base import RegressionLoss, Smooth, Units
from lpmodels.losses.spread import mean_deviation, weighted_quantile, winsorised

_DELTA = 0.25  # Huber's delta="auto", in spreads of the target
_KINK = 0.1  # of the median residual: the width over which a quadratic model smooths the kink
_WILDEST = 1e12  # spreads; beside a larger target, the other rows are lost in rounding
_FAR = 1000  # ranges of the target; no good model has an intercept this far below it
_MANY_ZEROS = 1 / 3  # of the targets
_MISSED_MEAN = 0.2  # of the target's mean


class _Residual(RegressionLoss):
    """What the losses of the residual share. All but the squared one resist outliers.

    ``standardised`` is right only for a loss that doubles when the residual does. Any other must
    override it, as ``Huber`` does.
    """

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        loss = cls(y, weights)
        if np.ptp(y[weights > 0]) > _WILDEST * loss.spread():
            raise ValueError(
                f"y holds {y[np.abs(y - np.median(y)).argmax()]:g}, beside which the other rows "
                "are lost in rounding. If it stands for a missing value, drop those rows."
            )
        return loss

    def constant(self) -> float:
        return weighted_quantile(self.y, self.weights, 0.5)

    def spread(self) -> float:
        return self._spread

    @cached_property
    def _spread(self) -> float:
        return mean_deviation(self.without_outliers().y, self.weights)

    def without_outliers(self) -> Self:
        return replace(self, y=winsorised(self.y, self.weights))

    def standardised(self, signed: bool) -> tuple[Self, Units]:
        # An intercept that may not be negative can be centred only on a value that it stays above.
        # Should it not, the bound, which ignores the centre, would show it.
        centre = self.constant() if signed else max(0.0, self.y.min() - _FAR * np.ptp(self.y))
        standard = replace(self, y=(self.y - centre) / self.spread())
        return standard, Units(float(centre), self.spread())

    def caution(self, scores: np.ndarray) -> str | None:
        y = self.y
        zeros, mean, fitted = (np.average(x, weights=self.weights) for x in (y == 0, y, scores))
        sparse = zeros > _MANY_ZEROS and 0 in (y.min(), y.max())
        if not sparse or abs(fitted - mean) <= _MISSED_MEAN * abs(mean):
            return None
        return (
            f"{zeros:.0%} of y is 0, and this loss predicts a typical value: {fitted:.3g} on "
            f"average, where y averages {mean:.3g}. For expected counts or amounts, use "
            "loss='poisson' or loss='squared'."
        )


def _add_residuals(m: pyo.ConcreteModel, fitted: Any, under: float = 1, over: float = 1) -> None:
    m.e = pyo.Var(m.Omega, domain=pyo.NonNegativeReals, doc="absolute residual")

    @m.Constraint(m.Omega, doc="(4) the residual is at least the shortfall")
    def underfit(m: Any, i: int) -> Any:
        return m.e[i] / under + fitted[i] >= m.y[i]

    @m.Constraint(m.Omega, doc="(5) the residual is at least the excess")
    def overfit(m: Any, i: int) -> Any:
        return m.e[i] / over - fitted[i] >= -m.y[i]


@dataclass(frozen=True, eq=False)
class Absolute(_Residual):
    """The slides' LAR. A unit of shortfall costs ``under``, and a unit of excess ``over``."""

    under: float = 1.0
    over: float = 1.0

    kind = "linear"

    def errors(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return np.maximum(self.under * (y - scores), self.over * (scores - y))

    def value(self, scores: np.ndarray) -> float:
        return float(self.weights @ self.errors(self.y, scores))

    def constant(self) -> float:
        return weighted_quantile(self.y, self.weights, self.under / (self.under + self.over))

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A subgradient, and no curvature."""
        slopes = self.over * (scores > self.y) - self.under * (scores < self.y)
        return self.weights * slopes, np.zeros(len(scores))

    def dual_limits(self) -> tuple[float, float]:
        return -self.over, self.under

    def dual(self, v: np.ndarray) -> float:
        return float(self.y @ v)

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        _add_residuals(m, m.f, self.under, self.over)
        return list(m.e.values())

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"e": self.errors(self.y, scores)}

    def quadratic(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """That of reweighted least squares, in which no row outweighs the median one."""
        residuals = self.y - scores
        width = float(np.median(np.abs(residuals))) or self.spread()
        v = np.clip(residuals / (_KINK * width), -self.over, self.under)
        return self.weights * v, self.weights * self.slope() / np.maximum(np.abs(residuals), width)

    def slope(self) -> float:
        return (self.under + self.over) / 2


class Quantile(Absolute):
    """The pinball loss, whose best constant is a quantile of the target."""

    metric = "pinball loss"

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        level = 0.5 if quantile is None else float(quantile)
        return replace(super().of(y, weights, quantile, delta), under=level, over=1 - level)

    def caution(self, scores: np.ndarray) -> None:
        """The user asked for a quantile, and not for the mean."""


@dataclass(frozen=True, eq=False)
class Huber(_Residual, Smooth):
    """Half the squared residual up to ``delta``, and linear beyond."""

    delta: float = np.inf

    kind = "quadratic"

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        loss = super().of(y, weights, quantile, delta)
        return replace(loss, delta=_DELTA * loss.spread() if is_auto(delta) else float(delta))

    def _inner(self, scores: np.ndarray) -> np.ndarray:
        """The part of each residual that is squared."""
        return np.clip(self.y - scores, -self.delta, self.delta)

    def value(self, scores: np.ndarray) -> float:
        inner = self._inner(scores)
        return float(self.weights @ (inner * (self.y - scores - inner / 2)))

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        squared = np.abs(self.y - scores) <= self.delta
        return -self.weights * self._inner(scores), self.weights * squared

    def dual_limits(self) -> tuple[float, float]:
        return -self.delta, self.delta

    def dual(self, v: np.ndarray) -> float:
        return float(v @ (self.y - self.per_unit(v) / 2))

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        m.z = pyo.Var(m.Omega, doc="the part of the residual that is squared")
        _add_residuals(m, [m.f[i] + m.z[i] for i in m.Omega])
        return [m.z[i] ** 2 / 2 + self.delta * m.e[i] for i in m.Omega]

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"z": self._inner(scores), "e": np.abs(self.y - scores - self._inner(scores))}

    def slope(self) -> float:
        return min(self.spread(), self.delta)

    def standardised(self, signed: bool) -> tuple[Self, Units]:
        standard, units = super().standardised(signed)
        return replace(standard, delta=self.delta / units.score), units._replace(dual=units.score)


class Squared(Huber):
    """Half the squared residual: Huber's loss with an infinite delta."""

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        return cls(y, weights)

    def constant(self) -> float:
        return float(np.average(self.y, weights=self.weights))

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        _add_residuals(m, m.f)
        return [e**2 / 2 for e in m.e.values()]

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"e": np.abs(self.y - scores)}

    def without_outliers(self) -> Self:
        return self

    def caution(self, scores: np.ndarray) -> None:
        """This loss predicts the mean."""
