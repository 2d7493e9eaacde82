"""What is to be learned, on any weighting of the rows: the step between estimator and problem."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lpmodels.lad.attributes import Attribute
from lpmodels.lad.calibration import Calibration, calibrate
from lpmodels.lad.losses import (
    Logistic,
    Loss,
    mean_deviation,
    regression_loss,
    robust_spread,
    wild_distance,
)
from lpmodels.lad.margin import MarginProblem
from lpmodels.lad.margin_model import slack_costs
from lpmodels.lad.penalised import PenalisedProblem
from lpmodels.lad.problem import Weights, scores_of
from lpmodels.lad.quadratic_margin import QuadraticMarginProblem
from lpmodels.lad.restrictions import Restrictions
from lpmodels.pricing.problem import Limits
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import whole_counts

_LITERAL_SHARE = 1.0  # a tuned literal cost, as a multiple of the penalty
_STEP = 0.7


@dataclass(frozen=True, eq=False, kw_only=True)
class _Rows:
    table: BinaryTable
    y: np.ndarray
    weights: np.ndarray
    attributes: tuple[Attribute, ...]
    restrictions: Restrictions
    loss: str
    literal_cost: float | None  # None: in step with the penalty
    share: float = 1.0  # of the whole table's weight

    def merged(self) -> Self:
        """Equal rows merged and weightless ones dropped, in an order that is the data's own."""
        bins, y, rows = self.table.bins, self.y, np.flatnonzero(self.weights)
        rows = rows[np.lexsort((*bins[:, rows], y[rows]))]
        differs = np.diff(bins[:, rows]).any(axis=0) | (y[rows][1:] != y[rows][:-1])
        starts = np.flatnonzero(np.append(True, differs))
        return self._on(rows[starts], np.add.reduceat(self.weights[rows], starts))

    def without(self, held_out: np.ndarray) -> Self:
        left = self.weights - held_out
        rows = np.flatnonzero(left > 1e-9 * self.weights)
        return replace(self._on(rows, left[rows]), share=left.sum() / self.weights.sum())

    def literal_cost_at(self, value: float) -> float:
        return _LITERAL_SHARE * value if self.literal_cost is None else self.literal_cost

    def _on(self, rows: np.ndarray, weights: np.ndarray) -> Self:
        return replace(self, table=self.table.take(rows), y=self.y[rows], weights=weights)

    def _penalties(self, slope: float) -> list[float]:
        share = 1.0 if self.literal_cost is not None else 1 / (1 + _LITERAL_SHARE)
        return [float(f"{share * slope * self.noise * _STEP**step:.2g}") for step in range(1, 15)]

    def _penalised(self, loss: Loss, penalty: float, signed: bool) -> PenalisedProblem:
        cost = self.literal_cost_at(penalty)
        less = self.share**0.5  # a fold has less noise to hold off
        return PenalisedProblem(
            self.table, loss, less * penalty, signed, less * cost, self.restrictions.directed
        )

    @cached_property
    def noise(self) -> float:
        """How far chance alone moves a sum of +-1 over the rows."""
        unit = 1.0 if whole_counts(self.weights) else self.weights.mean()
        return float(np.sqrt(unit * self.weights.sum()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression(_Rows):
    signed: bool
    quantile: float
    delta: float

    parameter = "penalty"

    @property
    def metric(self) -> str:
        return f"negative mean {'pinball loss' if self.loss == 'quantile' else 'absolute error'}"

    def grid(self) -> list[float]:
        """From strong to weak."""
        size = (mean_deviation if self.loss == "squared" else robust_spread)(self.y, self.weights)
        slopes = {"absolute": 1.0, "quantile": 0.5, "squared": size, "huber": min(size, self.delta)}
        return self._penalties(slopes[self.loss])

    def strata(self) -> np.ndarray:
        return np.zeros(len(self.y), int)

    def limits(self, output: int, degree: int | None) -> dict[int, Limits]:
        return self.restrictions.limits(self.attributes, degree, self.weights, None)

    def problems(self, penalty: float) -> list[PenalisedProblem]:
        loss = regression_loss(self.loss, self.y, self.weights, self.quantile, self.delta)
        return [self._penalised(loss, penalty, self.signed)]

    def outputs(self, penalty: float, models: Sequence[Weights], table: BinaryTable) -> np.ndarray:
        return scores_of(table, models[0])[:, None]

    def emphasis(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights

    def merits(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        under, over = (self.quantile, 1 - self.quantile) if self.loss == "quantile" else (1, 1)
        return np.minimum(under * (outputs[:, 0] - y), over * (y - outputs[:, 0]))

    def shortfalls(self, merits: np.ndarray) -> np.ndarray:
        """Each row's error. That of a wild target is capped, since no model would remove it."""
        return np.minimum(-merits, self._wild)

    @cached_property
    def _wild(self) -> float:
        return wild_distance(self.y, self.weights)


@dataclass(frozen=True, eq=False, kw_only=True)
class Classification(_Rows):
    """``y`` holds class positions. Each of ``positives`` is set against the rest."""

    positives: tuple[int, ...]
    parameter: str  # "nu", "C" or "penalty"
    factors: np.ndarray  # of C, for each class

    metric = "1 - balanced Brier loss"

    def grid(self) -> list[float]:
        """From strong to weak."""
        if self.loss == "logistic":
            return self._penalties(0.5)
        if self.loss == "squared_hinge":
            return [0.5**step for step in range(11)]
        return [0.8, 0.7, 0.6, 0.5, 0.42, 0.35, 0.28, 0.2, 0.14, 0.1, 0.06, 0.035, 0.02, 0.01]

    def strata(self) -> np.ndarray:
        return self.y

    def limits(self, output: int, degree: int | None) -> dict[int, Limits]:
        positive = self.y == self.positives[output]
        return self.restrictions.limits(self.attributes, degree, self.weights, positive)

    def problems(self, value: float) -> list[MarginProblem | PenalisedProblem]:
        return [self._problem(self.y == positive, value) for positive in self.positives]

    def _problem(self, y: np.ndarray, value: float) -> MarginProblem | PenalisedProblem:
        if self.loss == "logistic":
            sizes = np.bincount(y, self.weights)
            balanced = self.weights * (sizes.mean() / sizes)[1 * y]
            return self._penalised(Logistic(1.0 * y, balanced), value, True)
        quadratic = self.loss == "squared_hinge"
        if self.parameter == "nu":
            costs = slack_costs(y, self.weights, None, value)
        else:
            weights = self.weights * self.factors[self.y]
            if self.share < 1:  # a fold keeps the master bounded
                value = max(
                    value / self.share, 0 if quadratic else 1 / np.bincount(y, weights).min()
                )
            costs = slack_costs(y, weights, value, None, quadratic)
        kind = QuadraticMarginProblem if quadratic else MarginProblem
        return kind(self.table, y, costs, self.literal_cost_at(value))

    def outputs(self, value: float, models: Sequence[Weights], table: BinaryTable) -> np.ndarray:
        """Each model's Delta less the middle of its margin."""
        if self.loss == "logistic":
            return np.column_stack([scores_of(table, weights) for weights in models])
        columns = []
        for problem, weights in zip(self.problems(value), models, strict=True):
            r, s = problem.margins(scores_of(self.table, weights))
            columns.append(scores_of(table, weights) - (r - s) / 2)
        return np.column_stack(columns)

    def calibration(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Calibration:
        """Held-out outputs as probabilities, with the classes as common as in the whole table."""
        sizes = np.bincount(self._ordered(self.y), self.weights)
        return calibrate(outputs, self._ordered(y), weights / self._unit, sizes)

    def emphasis(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights / np.bincount(y, weights)[y]

    def merits(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """One less the Brier loss, with the classes weighing the same."""
        slope = 1.0 if self.loss == "logistic" else self.calibration(outputs, y, weights).slope
        classes = max(2, outputs.shape[1])
        chances = np.exp(Calibration(slope, (0.0,) * classes).log_probabilities(outputs))
        return 1 - ((chances - np.eye(classes)[self._ordered(y)]) ** 2).sum(axis=1) / 2

    def shortfalls(self, merits: np.ndarray) -> np.ndarray:
        return 1 - merits

    @property
    def _unit(self) -> float:
        return self.noise**2 / self.weights.sum()

    def _ordered(self, y: np.ndarray) -> np.ndarray:
        """Of two classes, the positive one comes last."""
        return y if len(self.positives) > 1 else 1 * (y == self.positives[0])


Task = Regression | Classification


def huber_delta(task: Task) -> float | None:
    return task.delta if isinstance(task, Regression) and task.loss == "huber" else None
