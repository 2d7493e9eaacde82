"""A capacity from overall scores: y is fitted by gamma C(x) - b, where -b is the intercept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo

from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.rows import distinct_rows
from lpmodels.choquet.models.solution import Solution
from lpmodels.losses.likelihood import Likelihood
from lpmodels.losses.residual import Absolute, Squared
from lpmodels.tuning.observations import unit_weight

LOSSES: dict[str, type[Squared | Absolute]] = {"squared": Squared, "absolute": Absolute}
_LEAST_NOISE = 1e-6  # of the loss of a typical residual, so that an exact fit has some


@dataclass(frozen=True, kw_only=True, eq=False)
class ScoreProblem(ChoquetProblem):
    """Each row has its ``y`` and its weight. Its score is the fitted value."""

    y: np.ndarray
    weights: np.ndarray

    target, title, score_words = "scores", "choquet_scores", "fitted value"

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        y: np.ndarray,
        weights: np.ndarray,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        """Merge the rows that are equal in X and y, and drop those of no weight."""
        X, y, weights = (each[weights > 0] for each in (X, y, weights))
        LOSSES[formulation.loss].of(y, weights, None, None)  # refuses a wild y
        first, group = distinct_rows(np.column_stack([X, y]))
        return cls(
            names=tuple(names),
            X=np.ascontiguousarray(X[first]),
            y=y[first],
            weights=np.bincount(group, weights),
            penalty=float(penalty),
            formulation=formulation,
        )

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(LOSSES[self.formulation.loss](self.y, self.weights))

    @cached_property
    def shifts(self) -> np.ndarray:
        return -np.ones((1, len(self.X)))

    @cached_property
    def score_unit(self) -> float:
        return self.likelihood.rows.spread()

    @cached_property
    def gain_unit(self) -> float:
        return self.weight * self.likelihood.rows.slope()

    def constant(self) -> Solution:
        b = np.array([-self.likelihood.rows.constant()])
        return replace(self.equal_weights(), gamma=0.0, b=b)

    def equal_weights(self) -> Solution:
        b = np.array([self.score_unit / 2 - self.likelihood.rows.constant()])
        return Solution(capacity=self.capacities.start(self), gamma=self.score_unit, b=b)

    def dispersion(self, solution: Solution) -> float:
        """The variance of a normal error, or the mean size of a Laplace one."""
        loss = max(self.likelihood.value(self.scores(solution)), _LEAST_NOISE * self.loss_unit)
        rows = self.weight / unit_weight(self.weights)
        spare = max(rows - len(solution.capacity._terms) - 1, 1) / rows  # degrees of freedom
        return loss / (spare * self.weight) * (2 if self.formulation.smooth else 1)

    def score_expressions(self, model: pyo.ConcreteModel, b: Sequence[Any]) -> list[Any]:
        return [utility - b[0] for utility in model.utility.values()]

    def add_loss(self, model: pyo.ConcreteModel) -> list[Any]:
        model.y = pyo.Param(model.rows, initialize=dict(enumerate(self.y.tolist())), doc="target")
        if self.formulation.smooth:  # without rows for |y - f|, which are degenerate at 0
            losses = [(model.y[r] - model.score[r]) ** 2 / 2 for r in model.rows]
        else:
            model.Omega = pyo.SetOf(model.rows)  # the names that a loss's own rows use
            model.f = pyo.Expression(model.rows, rule=lambda m, r: m.score[r], doc="the score")
            losses = self.likelihood.rows.add_to(model)
            for r in model.rows:
                model.e[r] = abs(model.y[r] - model.score[r].value)
        return [weight * loss for weight, loss in zip(self.weights.tolist(), losses, strict=True)]
