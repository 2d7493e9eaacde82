"""What a loss provides.

A loss is a convex function of the rows' scores f. It may have free variables of its own, such as
thresholds, and is then taken at their best values. Its dual vector v is minus its gradient in the
scores. For every v within the limits,

    value(f) >= dual(v) - v.f

so ``dual(v)`` bounds a penalised optimum once no column gains more from v than it is charged.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pyomo.environ as pyo

from lpmodels.inputs.arrays import finite_vector
from lpmodels.losses.spread import wild_distance

_DAMPING = 0.05  # of the mean curvature, given to rows that have none


class Units(NamedTuple):
    """A score is ``centre + score *`` a standardised one, and a dual is ``dual *`` one."""

    centre: float = 0.0
    score: float = 1.0
    dual: float = 1.0


class Target(NamedTuple):
    """A user's y as one number a row. ``labels`` are what the free variables belong to."""

    values: np.ndarray
    labels: tuple[Any, ...] = ()
    times: np.ndarray | None = None  # of follow-up, of which the values keep only the order


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    y: np.ndarray
    weights: np.ndarray

    kind: ClassVar[str]  # of its Pyomo model: "linear", "quadratic" or "nonlinear"
    model_name: ClassVar[str] = "lar_master"
    has_intercept: ClassVar[bool] = True  # if not, its free variables take up any constant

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

    def least(self) -> float:
        """A bound on ``value`` over all scores."""
        return 0.0

    def free_values(self, scores: np.ndarray) -> np.ndarray:
        """The best values of its free variables, which a fitted model keeps."""
        return np.zeros(0)

    def free_in(self, m: pyo.ConcreteModel, scores: np.ndarray) -> np.ndarray:
        """Those values in a solved model with these scores, where an edit may have bound them."""
        return self.free_values(scores)

    @abstractmethod
    def add_to(self, m: pyo.ConcreteModel) -> list[Any]:
        """Add rows on the scores ``m.f`` and targets ``m.y``. Returns each row's loss.

        That must be provably convex: a convex quadratic, plus positive multiples of ``exp`` or of
        ``solvers.model.convexity.softplus`` of linear terms.
        """

    @abstractmethod
    def values_at(self, scores: np.ndarray) -> Mapping[str, Any]:
        """The best values of the variables of ``add_to``, by name: an array, or a dict by index."""

    def slope(self) -> float:
        """The size of a typical v for a unit of weight. It sets tolerances and the tuning grid."""
        return 1.0

    def spread(self) -> float:
        """The size of a typical difference between scores."""
        return 1.0

    def without_outliers(self) -> Self:
        """The same loss with wild targets moved in, if it is one that resists them."""
        return self

    def gap_share(self, scores: np.ndarray) -> float:
        """The part of the loss of these constant scores on which a relative gap is taken."""
        return self.without_outliers().value(scores) / (self.value(scores) or 1) or 1

    def in_units_of(self, weight: float) -> Self:
        """The loss divided by this weight."""
        return replace(self, weights=self.weights / weight)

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
        """Each row's gradient and curvature, with the free variables held at their best values."""

    def absorbed(self, scores: np.ndarray) -> np.ndarray | None:
        """A few rows U, such that the Hessian is at most diag(curvatures) - U'U.

        That is the curvature that the free variables take up by moving with the scores.
        """
        return None

    def quadratic(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        gradients, curvatures = self.derivatives(scores)
        typical = curvatures.sum() / self.weights.sum() or self.slope() / self.spread()
        return -gradients, curvatures + _DAMPING * typical * self.weights


class RegressionLoss(Loss):
    """A loss that is taken by name. It reads its own target, and scores held-out rows."""

    metric: ClassVar[str] = "absolute error"
    prediction_name: ClassVar[str] = "prediction"
    prediction_words: ClassVar[str] = "the sum"
    outcome_name: ClassVar[str] = "mean"  # of the average of ``outcomes``, as a column
    outcome_words: ClassVar[str] = "their mean target"
    prediction_sql: ClassVar[str] = "{}"

    @classmethod
    def read(cls, y: Any, weights: np.ndarray, class_order: Any = None) -> Target:
        """A user's target, checked."""
        return Target(finite_vector(y, len(weights), "y"))

    @staticmethod
    def outcomes(y: np.ndarray) -> np.ndarray:
        """What is averaged over a rule's rows, to say how they turned out."""
        return y

    def response(self) -> np.ndarray:
        """A number for each row, which is high where a high score suits it."""
        return self.y

    def strata(self) -> np.ndarray:
        """The groups of rows that each fold should have its share of."""
        return np.zeros(len(self.y), int)

    @classmethod
    def of(cls, y: np.ndarray, weights: np.ndarray, quantile: Any, delta: Any) -> Self:
        """From the values that ``read`` gave. Refuses a target that the loss cannot take."""
        return cls(y, weights)

    @staticmethod
    def prediction(scores: np.ndarray) -> np.ndarray:
        """The inverse of the link function."""
        return scores

    def errors(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The ``metric`` on other rows, by which tuning compares models."""
        return np.abs(y - scores)

    def outputs(self, scores: np.ndarray, own_scores: Callable[[], np.ndarray]) -> np.ndarray:
        """For other rows, what ``held_out_errors`` needs of a model that was fitted to these."""
        return scores[:, None]

    def held_out_errors(self, outputs: np.ndarray) -> np.ndarray:
        """The ``metric`` on each of its own rows, from the ``outputs`` of the folds' models."""
        return self.errors(self.y, outputs[:, 0])

    def room_to_gain(self, errors: np.ndarray) -> np.ndarray:
        """What a better model might save of those. None gains a wild target's, so it is capped."""
        return np.minimum(errors, self._wild_distance)

    @cached_property
    def _wild_distance(self) -> float:
        return wild_distance(self.y, self.weights)

    def caution(self, scores: np.ndarray) -> str | None:
        """A warning, if the fitted scores show that the loss does not suit the target."""
        return None
