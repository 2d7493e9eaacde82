"""What a loss provides.

A loss is a weighted sum over the rows of a convex function of each row's score f, and is never
negative. Its dual vector v is minus its gradient in the scores. For every v within the limits,

    value(f) >= dual(v) - v.f

so ``dual(v)`` bounds a penalised optimum once no column gains more from v than it is charged.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pyomo.environ as pyo

_DAMPING = 0.05  # of the mean curvature, given to rows that have none


class Units(NamedTuple):
    """A score is ``centre + score *`` a standardised one, and a dual is ``dual *`` one."""

    centre: float = 0.0
    score: float = 1.0
    dual: float = 1.0


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    y: np.ndarray
    weights: np.ndarray

    kind: ClassVar[str]  # of its Pyomo model: "linear", "quadratic" or "nonlinear"
    model_name: ClassVar[str] = "lar_master"

    @abstractmethod
    def value(self, scores: np.ndarray) -> float:
        """The loss of these scores."""

    @abstractmethod
    def constant(self) -> float:
        """A good score to give every row."""

    @abstractmethod
    def dual_limits(self) -> tuple[Any, Any]:
        """The least and the greatest v for a unit of each row's weight."""

    @abstractmethod
    def dual(self, v: np.ndarray) -> float:
        """The least of ``value(f) + v.f`` over all f, which is minus the conjugate at -v."""

    @abstractmethod
    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        """Add rows on the scores ``m.f`` and targets ``m.y``. Returns each row's loss.

        That must be provably convex: a convex quadratic, plus positive multiples of ``exp`` or of
        ``solvers.model.convexity.softplus`` of linear terms.
        """

    @abstractmethod
    def values_at(self, scores: np.ndarray) -> dict[str, np.ndarray]:
        """The best values of the variables of ``add_to``, by name."""

    def slope(self) -> float:
        """The size of a typical v for a unit of weight. It sets tolerances and the tuning grid."""
        return 1.0

    def spread(self) -> float:
        """The size of a typical difference between scores."""
        return 1.0

    def without_outliers(self) -> Self:
        """The same loss with wild targets moved in, if it is one that resists them."""
        return self

    def standardised(self, signed: bool) -> tuple[Self, Units]:
        """The same loss on scores of about 1, since solvers' tolerances are absolute.

        Unless ``signed``, the intercept is at least 0, and must stay above the centre.
        """
        return self, Units()

    @abstractmethod
    def quadratic(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """v, and a positive curvature for each row, in a quadratic that is like the loss here.

        The search within ``max_rules`` ranks its moves by it.
        """

    def per_unit(self, v: np.ndarray) -> np.ndarray:
        return np.divide(v, self.weights, out=np.zeros(len(v)), where=self.weights > 0)


class Smooth(Loss):
    """A loss that Newton's method takes. Each "auto" then has its value for a smooth loss."""

    @abstractmethod
    def derivatives(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's gradient and curvature."""

    def quadratic(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradients, curvatures = self.derivatives(scores)
        typical = curvatures.sum() / self.weights.sum() or self.slope() / self.spread()
        return -gradients, curvatures + _DAMPING * typical * self.weights


class RegressionLoss(Loss):
    """A loss that ``LADRegressor`` and ``lar_master`` take by name."""

    metric: ClassVar[str] = "absolute error"
    prediction_words: ClassVar[str] = "the sum"
    prediction_sql: ClassVar[str] = "{}"

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        """From a user's target and options. Refuses a target that the loss cannot take."""
        return cls(y, weights)

    @staticmethod
    def prediction(scores: np.ndarray) -> np.ndarray:
        """The inverse of the link function."""
        return scores

    def errors(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The ``metric`` on other rows, by which tuning compares models."""
        return np.abs(y - scores)

    def caution(self, scores: np.ndarray) -> str | None:
        """A warning, if the fitted scores show that the loss does not suit the target."""
        return None
