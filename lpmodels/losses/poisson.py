"""Poisson's loss, for counts and rates. The score is the logarithm of the expected value."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from scipy.special import entr

from lpmodels.losses.base import RegressionLoss, Smooth, Units


class Poisson(RegressionLoss, Smooth):
    """Half the deviance: exp(f) - y f + y log(y) - y, which is 0 where exp(f) = y."""

    kind = "nonlinear"
    metric = "Poisson deviance"
    prediction_words = "the exponential of the sum"
    prediction_sql = "exp({})"

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        if y.min() < 0:
            raise ValueError(
                f"loss='poisson' is for counts and rates, but y is {y.min():g} at position "
                f"{y.argmin()}. Correct it, or use loss='squared'."
            )
        if not weights @ y:
            raise ValueError("Every y is 0, so loss='poisson' has no finite optimum.")
        return cls(y, weights)

    @staticmethod
    def prediction(scores: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # a line search may step that far
            return np.exp(scores)

    def errors(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return 2 * (self.prediction(scores) - y * scores - entr(y) - y)

    def value(self, scores: np.ndarray) -> float:
        return float(self.weights @ self.errors(self.y, scores)) / 2

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected = self.prediction(scores)
        return self.weights * (expected - self.y), self.weights * expected

    def constant(self) -> float:
        return float(np.log(np.average(self.y, weights=self.weights)))

    def dual_limits(self) -> tuple[float, np.ndarray]:
        return -np.inf, self.y

    def dual(self, v: np.ndarray) -> float:
        expected = np.maximum(self.y - self.per_unit(v), 0)  # the means whose residuals are v
        return float(self.weights @ (entr(expected) + expected - entr(self.y) - self.y))

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        m.z = pyo.Var(m.Omega, initialize=self.constant(), doc="logarithm of the expected value")
        m.log_mean = pyo.Constraint(m.Omega, rule=lambda m, i: m.z[i] - m.f[i] == 0, doc="z is f")
        least = (entr(self.y) + self.y).tolist()
        return [pyo.exp(m.z[i]) - m.y[i] * m.z[i] - least[i] for i in m.Omega]

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"z": scores}

    def slope(self) -> float:
        """The target's standard deviation, or its mean if it is constant."""
        mean = np.average(self.y, weights=self.weights)
        return float(np.sqrt(np.average((self.y - mean) ** 2, weights=self.weights)) or mean)

    def standardised(self, signed: bool) -> tuple[Self, Units]:
        centre = self.constant() if signed else 0.0
        return replace(self, y=self.y / np.exp(centre)), Units(centre, 1.0, float(np.exp(centre)))
