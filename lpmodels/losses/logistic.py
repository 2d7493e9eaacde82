"""The logistic loss, of both families."""

from functools import cached_property
from typing import Any

import numpy as np
import pyomo.environ as pyo
from scipy.special import entr, logit

from lpmodels.losses.base import Smooth
from lpmodels.solvers.model.convexity import softplus


class Logistic(Smooth):
    """The negative log-likelihood of log-odds. ``y`` is the share of a row's weight in class 1."""

    kind = "nonlinear"
    model_name = "logistic_master"

    @cached_property
    def _by_class(self) -> tuple[np.ndarray, np.ndarray]:
        return self.weights * self.y, self.weights * (1 - self.y)

    def value(self, scores: np.ndarray) -> float:
        (ones, zeros), shared = self._by_class, np.log1p(np.exp(-np.abs(scores)))
        return float(
            ones @ (shared - np.minimum(scores, 0)) + zeros @ (shared + np.maximum(scores, 0))
        )

    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(-np.abs(scores))  # of the less likely class
        likelier = 1 / (1 + odds)
        rarer, (ones, zeros) = odds * likelier, self._by_class
        gradients = np.where(scores > 0, zeros - self.weights * rarer, self.weights * rarer - ones)
        return gradients, self.weights * likelier * rarer

    def constant(self) -> float:
        return float(logit(np.average(self.y, weights=self.weights)))

    def dual_limits(self) -> tuple[np.ndarray, np.ndarray]:
        return self.y - 1, self.y

    def dual(self, v: np.ndarray) -> float:
        """The entropy of the probabilities whose residuals are v."""
        residuals = self.per_unit(v)
        p, q = np.clip(self.y - residuals, 0, 1), np.clip(1 - self.y + residuals, 0, 1)
        return float(self.weights @ (entr(p) + entr(q)))

    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        m.z = pyo.Var(m.Omega, initialize=0, doc="log-odds of class 1")
        m.log_odds = pyo.Constraint(m.Omega, rule=lambda m, i: m.z[i] - m.f[i] == 0, doc="z is f")
        return [
            softplus(-z) if y == 1 else softplus(z) - y * z
            for z, y in zip(m.z.values(), self.y.tolist(), strict=True)
        ]

    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        return {"z": scores}

    def slope(self) -> float:
        return 0.5
