"""What is to be learned from some weighted rows: its problems, and how tuning scores a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lpmodels.inputs.class_order import ranked_classes, warn_of_scores
from lpmodels.inputs.classes import class_factors, encode_classes, known_classes, positive_position
from lpmodels.lad.features.attributes import Attribute
from lpmodels.lad.features.level_order import regrouped
from lpmodels.lad.models.cover import CoverProblem
from lpmodels.lad.models.margin import MARGIN_PROBLEMS, slack_costs
from lpmodels.lad.models.problem import ConjunctionProblem, RuleWeights, scores_of
from lpmodels.lad.models.regression import PenalisedProblem
from lpmodels.lad.models.restrictions import Restrictions
from lpmodels.lad.policy import POLICY
from lpmodels.lad.result.calibration import Calibration, calibrate
from lpmodels.lad.result.decision import Decision
from lpmodels.lad.spec import ORDERED_LOSSES, Spec
from lpmodels.losses import REGRESSION_LOSSES
from lpmodels.losses.base import Loss, RegressionLoss, Target
from lpmodels.losses.logistic import Logistic
from lpmodels.pricing.problem import Admissible
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning.observations import row_counts


@dataclass(frozen=True, eq=False, kw_only=True)
class _Task:
    spec: Spec
    table: BinaryTable
    attributes: tuple[Attribute, ...]
    restrictions: Restrictions
    y: np.ndarray
    weights: np.ndarray
    counts: np.ndarray | None = None  # of ``observation_counts``; None reads them off the weights
    labels: tuple[Any, ...] = ()  # those of a ``Target``
    share: float = 1.0  # of the whole table's weight

    def merged(self) -> Self:
        """Equal rows merged and weightless ones dropped, in an order that is the data's own."""
        ranks, rows = self.table.ranks(self.y), np.flatnonzero(self.weights)
        rows = rows[np.argsort(ranks[rows], kind="stable")]
        starts = np.flatnonzero(np.diff(ranks[rows], prepend=-1))
        weights, counts = (np.add.reduceat(x[rows], starts) for x in (self.weights, self.observed))
        return self._on(rows[starts], weights, counts)

    def split(self, held_out: np.ndarray) -> tuple[Self, BinaryTable]:
        """A fold's training task and held-out rows. Only the former decide the sets of levels."""
        left = self.weights - held_out
        left[left <= 1e-9 * self.weights] = 0.0
        counts = self.observations_in(left)
        response = response_of(self.spec, self.y, left)
        own = replace(self, table=regrouped(self.table, self.attributes, response, left, counts))
        rows, share = np.flatnonzero(left), left.sum() / self.weights.sum()
        training = replace(own._on(rows, left[rows], counts[rows]), share=share)
        return training, own.table.take(np.flatnonzero(held_out))

    @property
    def scores(self) -> int:
        """How many a model has, each with its own rules."""
        return len(getattr(self, "positives", [0]))

    def _on(self, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> Self:
        table = self.table.take(rows)
        return replace(self, table=table, y=self.y[rows], weights=weights, counts=counts)

    @cached_property
    def observed(self) -> np.ndarray:
        """How many independent observations each row holds."""
        return row_counts(self.weights) if self.counts is None else self.counts

    def observations_in(self, part: np.ndarray) -> np.ndarray:
        """Those in this part of each row's weight."""
        return self.observed * part / np.where(self.weights > 0, self.weights, 1)

    @cached_property
    def row_unit(self) -> float:
        """The weight that counts as one observation."""
        return float(self.weights.sum() / self.observed.sum().round(6))

    def grid(self) -> list[float]:
        """Penalties from strong to weak. Chance alone moves a sum of n duals by sqrt(n) of them."""
        chance = self._losses()[0].slope() * np.sqrt(self.row_unit * self.weights.sum())
        share = 0.5 if self.spec.literal_cost is None else 1.0  # a literal then costs as much
        steps = POLICY.step ** np.arange(1, POLICY.steps + 1)
        if self.spec.guesses:  # halving, from where a model has a few rules
            first = POLICY.first_charge * np.sqrt(self.weights.sum() / self.row_unit)
            halving = 2.0 ** np.arange(int(np.log2(first)), -1, -1)
            steps = POLICY.halving_above * np.append(halving, steps)
        return [float(f"{share * chance * step:.2g}") for step in steps]

    def problems(self, value: float) -> list[ConjunctionProblem]:
        """One for each score. By the same reasoning, a fold's charges go with sqrt(n) too."""
        charges = self.share**0.5 * value, self.share**0.5 * self.spec.literal_cost_at(value)
        return [problem.charging(*charges) for problem in self._uncharged]

    @cached_property
    def _uncharged(self) -> list[PenalisedProblem]:
        signed, directed = self.spec.signed, self.restrictions.directed
        rest = signed, 0, directed, self.spec.discount or 0.0, self.weights
        return [PenalisedProblem(self.table, loss, 0, *rest) for loss in self._losses()]

    def free_cost(self, scores: np.ndarray, free: Sequence[float]) -> float:
        """What these values of the loss's free variables add to it, over their best ones."""
        return 0.0

    def _losses(self) -> Sequence[Loss]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression(_Task):
    """One score, under a loss that owns the target. It has the settings of the whole table."""

    loss: RegressionLoss
    times: np.ndarray | None = None  # of a ``Target``, for the rows as the user gave them

    @classmethod
    def of(cls, spec: Spec, y: Any, weights: np.ndarray, **rows: Any) -> Self:
        y, labels, times = target_of(spec, y, weights)
        loss = REGRESSION_LOSSES[spec.loss].of(y, weights, spec.quantile, spec.delta)
        return cls(spec=spec, y=y, weights=weights, loss=loss, labels=labels, times=times, **rows)

    def _losses(self) -> list[RegressionLoss]:
        return [self.own_loss]

    @cached_property
    def own_loss(self) -> RegressionLoss:
        """The loss on this task's rows."""
        return replace(self.loss, y=self.y, weights=self.weights)

    @property
    def metric(self) -> str:
        return f"negative mean {self.loss.metric}"

    def strata(self) -> np.ndarray:
        return self.own_loss.strata()

    def limits(self, output: int, degree: int | None) -> dict[int, Admissible]:
        return self.restrictions.limits(self.attributes, degree, self.weights, None)

    def outputs(
        self, value: float, models: Sequence[RuleWeights], table: BinaryTable
    ) -> np.ndarray:
        own_scores = partial(scores_of, self.table, models[0])
        return self.own_loss.outputs(scores_of(table, models[0]), own_scores)

    def score_weights(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights

    def row_scores(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return -replace(self.loss, y=y, weights=weights).held_out_errors(outputs)

    def errors(self, row_scores: np.ndarray) -> np.ndarray:
        """What is left to gain on each row."""
        return self.own_loss.room_to_gain(-row_scores)


@dataclass(frozen=True, eq=False, kw_only=True)
class Grading(Regression):
    """Ordered classes. ``y`` holds positions in ``labels``, which has the lowest class first."""

    classes: np.ndarray  # sorted, as scikit-learn has them
    factors: np.ndarray  # the class weights, for each of ``labels``

    @classmethod
    def among(
        cls, classes: np.ndarray, spec: Spec, y: Any, weights: np.ndarray, **rows: Any
    ) -> Self:
        warn_of_scores(classes, y, int(np.count_nonzero(weights)), "LADRegressor")
        positions = known_classes(y, weights, classes)
        factors = class_factors(spec.class_weight, classes, np.bincount(positions, weights))
        order = ranked_classes(classes, y, spec.class_order, spec.positive_class)
        return cls.of(spec, y, weights, classes=classes, factors=factors[order], **rows)

    @cached_property
    def own_loss(self) -> RegressionLoss:
        return replace(self.loss, y=self.y, weights=self.score_weights(self.y, self.weights))

    def score_weights(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights * self.factors[y.astype(int)]

    def free_cost(self, scores: np.ndarray, free: Sequence[float]) -> float:
        loss = self.own_loss
        errors = loss.held_out_errors(scores[:, None] - np.array(free))
        return float(loss.weights @ errors) - loss.value(scores)


@dataclass(frozen=True, eq=False, kw_only=True)
class Classification(_Task):
    """``y`` holds positions in ``classes``. Each of ``positives`` is set against the rest."""

    classes: np.ndarray
    positives: tuple[int, ...]
    factors: np.ndarray  # the class weights

    @property
    def metric(self) -> str:
        return "negative log loss" if self.spec.log_odds else "1 - balanced Brier loss"

    @classmethod
    def of(cls, spec: Spec, y: Any, weights: np.ndarray, classes: np.ndarray, **rows: Any) -> Self:
        y = known_classes(y, weights, classes)
        positive = positive_position(classes, spec.positive_class)
        if len(classes) > 2 and (spec.loss == "hamming" or spec.points):
            what = "A model of points" if spec.points else "loss='hamming'"
            raise ValueError(
                f"{what} sets one class against the rest, and y has {len(classes)}. Pass a "
                "comparison, such as y == 'yes'."
            )
        if len(classes) > 2 and rows["restrictions"].directions:
            raise ValueError(
                "A monotone direction is for two classes: with more, the rest has none."
            )
        if len(classes) > 2 and (spec.max_rules or len(classes)) < len(classes):
            raise ValueError(f"max_rules must allow a rule for each of the {len(classes)} classes.")
        return cls(
            spec=spec,
            y=y,
            weights=weights,
            classes=classes,
            positives=(positive,) if len(classes) == 2 else tuple(range(len(classes))),
            factors=class_factors(spec.class_weight, classes, np.bincount(y, weights)),
            **rows,
        )

    def decision(self, points: tuple[float, float] | None = None) -> Decision:
        """Class weights that are not in the objective move the cut."""
        moved = not self.spec.weighs_objective and not isinstance(self.spec.class_weight, str)
        shifts = tuple(np.log(self.factors).tolist()) if moved or self.spec.log_odds else None
        exact = self.spec.log_odds and len(self.positives) == 1
        slope, offset = points or (1.0, 0.0)
        calibration = Calibration(slope, (0.0, offset)) if exact else None
        return Decision(self.positives, self.spec.threshold, shifts, calibration)

    def grid(self) -> list[float]:
        if self.spec.fewest_patterns:  # a pattern then costs less than any row that it would miss
            return [float(self._error_costs[self.y == self.positives[0]].min()) / 2]
        if self.spec.loss == "hinge":
            return list(POLICY.nus)
        if self.spec.loss == "squared_hinge":
            return list(POLICY.squared_nus)
        return super().grid()[: POLICY.rule_set_steps if self.spec.loss == "hamming" else None]

    @property
    def _error_costs(self) -> np.ndarray:
        return self.weights * self.factors[self.y]

    def _losses(self) -> list[Loss]:
        """Unless for true log-odds, both sides weigh the same, and together as much as before."""
        sides = [1 * (self.y == positive) for positive in self.positives]
        if self.spec.log_odds:
            return [Logistic(1.0 * y, self.weights) for y in sides]
        halves = [self.weights.sum() / 2 / np.bincount(y, self.weights) for y in sides]
        return [Logistic(1.0 * y, self.weights * x[y]) for y, x in zip(sides, halves, strict=True)]

    def problems(self, value: float) -> list[ConjunctionProblem]:
        spec = self.spec
        if spec.loss == "hamming":
            y, charges = self.y == self.positives[0], (value, spec.literal_cost_at(value))
            return [
                CoverProblem(
                    self.table,
                    y,
                    self._error_costs,
                    spec.max_rules,
                    *np.multiply(self.share**0.5, charges).tolist(),
                )
            ]
        if spec.loss == "logistic":
            return super().problems(value)
        return [self._margin(self.y == positive, value) for positive in self.positives]

    def _margin(self, y: np.ndarray, value: float) -> ConjunctionProblem:
        problem, weights = MARGIN_PROBLEMS[self.spec.loss], self._error_costs
        if self.spec.parameter == "nu":
            costs = slack_costs(y, self.weights, None, value, problem.kind)
        else:  # a fold keeps the total cost of violations, and a linear master bounded
            bounded = self.share < 1 and problem.kind == "linear"
            C = max(value / self.share, bounded / np.bincount(y, weights).min())
            costs = slack_costs(y, weights, C, None, problem.kind)
        return problem(self.table, y, costs, self.spec.literal_cost_at(value))

    def strata(self) -> np.ndarray:
        return self.y

    def limits(self, output: int, degree: int | None) -> dict[int, Admissible]:
        positive = self.y == self.positives[output]
        return self.restrictions.limits(self.attributes, degree, self.weights, positive)

    def outputs(
        self, value: float, models: Sequence[RuleWeights], table: BinaryTable
    ) -> np.ndarray:
        """Each model's score less the middle of its margin, if it has one."""
        scores = np.column_stack([scores_of(table, weights) for weights in models])
        if self.spec.loss == "logistic":
            return scores
        pairs = zip(self.problems(value), models, strict=True)
        r, s = np.array([p.margins(scores_of(self.table, weights)) for p, weights in pairs]).T
        return scores - (r - s) / 2

    def calibration(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Calibration:
        """Held-out outputs as probabilities, with the classes as common as in the whole table."""
        sizes = np.bincount(self._ordered(self.y), self.weights)
        return calibrate(outputs, self._ordered(y), weights / self.row_unit, sizes)

    def score_weights(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights if self.spec.log_odds else weights / np.bincount(y, weights)[y]

    def row_scores(self, outputs: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The ``metric`` on each row."""
        if self.spec.log_odds:
            calibration = self.decision().calibration or self.calibration(outputs, y, weights)
            return calibration.log_probabilities(outputs)[np.arange(len(y)), self._ordered(y)]
        log_odds = self.spec.loss == "logistic"
        slope = 1.0 if log_odds else self.calibration(outputs, y, weights).slope
        classes = max(2, outputs.shape[1])
        chances = np.exp(Calibration(slope, (0.0,) * classes).log_probabilities(outputs))
        return 1 - ((chances - np.eye(classes)[self._ordered(y)]) ** 2).sum(axis=1) / 2

    def errors(self, row_scores: np.ndarray) -> np.ndarray:
        return -row_scores if self.spec.log_odds else 1 - row_scores

    def _ordered(self, y: np.ndarray) -> np.ndarray:
        """Of two classes, the positive one comes last."""
        return y if len(self.positives) > 1 else 1 * (y == self.positives[0])


Task = Regression | Classification


def target_of(spec: Spec, y: Any, weights: np.ndarray) -> Target:
    """y as each row's position among the classes, or as its loss reads it."""
    if spec.classifies:
        return Target(encode_classes(y, weights)[1])
    order = spec.class_order
    if spec.positive_class is not None:  # which is then the higher of two
        classes = encode_classes(y, weights)[0]
        order = classes[ranked_classes(classes, y, order, spec.positive_class)].tolist()
    return REGRESSION_LOSSES[spec.loss].read(y, weights, order)


def response_of(spec: Spec, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What the levels of a category are sorted by, from a target's values."""
    return y if spec.classifies else REGRESSION_LOSSES[spec.loss](y, weights).response()


def task_of(
    spec: Spec, y: Any, weights: np.ndarray, classes: np.ndarray | None = None, **rows: Any
) -> Task:
    """``rows`` are the other fields of a task. A fitted model gives its ``classes``."""
    ordered = spec.loss in ORDERED_LOSSES
    if not (spec.classifies or ordered):
        return Regression.of(spec, y, weights, **rows)
    classes = encode_classes(y, weights)[0] if classes is None else classes
    if ordered:
        return Grading.among(classes, spec, y, weights, **rows)
    return Classification.of(spec, y, weights, classes, **rows)


def huber_delta(task: Task) -> float | None:
    """The one setting of a loss that a saved model keeps, since "auto" takes it from the data."""
    return (
        vars(task.loss)["delta"]
        if isinstance(task, Regression) and task.spec.loss == "huber"
        else None
    )
