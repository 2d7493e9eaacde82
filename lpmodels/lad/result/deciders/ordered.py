"""Ordered classes: one score f and rising thresholds, with P(y <= c) = expit(theta_c - f)."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.core.reasons import above_typical
from lpmodels.core.records import Counts
from lpmodels.core.totals import Totals
from lpmodels.inputs.arrays import one_per_row
from lpmodels.inputs.class_order import in_order, is_highest, untied
from lpmodels.inputs.classes import class_position
from lpmodels.lad.result.deciders.base import Decider
from lpmodels.lad.result.decision import TIE, lead_of_second
from lpmodels.lad.result.reasons_sql import RuleReasons
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import Line
from lpmodels.lad.result.scorecard import Scorecard, card_of_means
from lpmodels.lad.result.sql import score_sql
from lpmodels.lad.result.summary import rule_lines
from lpmodels.losses.likelihood import log_probabilities, turning_points


class OrderedClasses(Decider):
    """A class's rank is its place in the order, from 0 for the lowest."""

    calibrated = True
    slope = 1.0

    @cached_property
    def _order(self) -> np.ndarray:
        """The class of each rank."""
        return super().coded(self.model.labels)

    @property
    def class_order(self) -> np.ndarray:
        return self.classes[self._order]

    @property
    def thresholds(self) -> np.ndarray:
        return np.array(self.model.sets[0].free)

    @cached_property
    def cuts(self) -> list[float]:
        return turning_points(self.thresholds).tolist()

    @property
    def _turns(self) -> np.ndarray:
        return untied(np.array(self.cuts), self._order, TIE)

    @property
    def positive_class(self) -> Any:
        return self.class_order.tolist()[1] if len(self.classes) == 2 else None

    # The target

    def coded(self, labels: Sequence[Any]) -> np.ndarray:
        return self._order.argsort()[super().coded(labels)]

    def declared(self, y: Any, rows: int) -> Any:
        return in_order(one_per_row(y, rows, "y"), self.class_order.tolist())

    # Prediction

    def decision_function(self, scores: np.ndarray) -> np.ndarray:
        if len(self.classes) > 2:
            return self.log_probabilities(scores)
        return lead_of_second(scores[:, 0] + self.shift(0), self._order[1])

    def winners(self, scores: np.ndarray) -> np.ndarray:
        return self._order[(scores > self._turns).sum(axis=1)]

    def ties(self, scores: np.ndarray) -> np.ndarray:
        return (np.abs(scores - self.cuts) < TIE).any(axis=1)

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        return log_probabilities(scores[:, 0], self.thresholds)[:, self._order.argsort()]

    def totals(self, scores: np.ndarray, for_class: Any) -> Totals:
        if len(self.classes) > 2:
            return super().totals(scores, for_class)
        event = int(self._order[self._rank(for_class)])
        odds = self.signs(event)[0] * (scores[:, 0] + self.shift(0))
        return Totals(values=odds, event=event, refused=self.winners(scores) == event)

    def _rank(self, for_class: Any) -> int:
        """By default, that of the higher of two."""
        if for_class is not None:
            return class_position(self.class_order, for_class, "for_class")
        if len(self.classes) > 2:
            raise ValueError("Give for_class if there are more than two classes.")
        return 1

    # Explanation

    def shift(self, output: int) -> float:
        """With it, the score is the log-odds of a class above the lowest."""
        return -self.model.sets[0].free[0]

    def signs(self, towards: int) -> list[float]:
        return [1.0 if towards == self._order[-1] else -1.0]

    def adverse(self, label: Any) -> int:
        return int(self._order[-1 if is_highest(self.class_order, label) else 0])

    def towards(self, scores: np.ndarray, effects: Sequence[np.ndarray]) -> np.ndarray:
        """A row of a middle class goes by the side of typical that it is on."""
        winners, lowest, highest = self.winners(scores), self._order[0], self._order[-1]
        high = (winners == highest) | ((winners != lowest) & above_typical(effects[0]))
        return np.where(high, highest, lowest)

    def card(
        self, counts: Sequence[Counts], for_class: Any, pdo: float | None, *base: float
    ) -> Scorecard:
        if pdo is not None or for_class is not None:
            raise ValueError(
                "Under loss='ordinal' all classes share one total, in log-odds. Leave out pdo and "
                "for_class."
            )
        notes = [*self._prediction_lines("total"), *self._probability_lines("total")]
        return card_of_means(self.model, counts, notes, f"mean is their mean rank ({self._ranks})")

    def lines(
        self, listed: Sequence[pd.DataFrame], calibrate: Callable[[], RuleModel]
    ) -> list[str]:
        return [
            *self._prediction_lines("sum of the weights"),
            *rule_lines(self.model.sets[0], listed[0]),
            *self._probability_lines("sum"),
            f"The target is the class's rank: {self._ranks}.",
        ]

    @property
    def _ranks(self) -> str:
        lowest, *_, highest = self.class_order.tolist()
        return f"0 for {lowest}, up to {len(self.classes) - 1} for {highest}"

    def _prediction_lines(self, total: str) -> list[str]:
        *lower, highest = self.class_order.tolist()
        shown = np.round(self.cuts, 10)
        cuts = zip(lower, [-np.inf, *shown], shown, strict=False)
        steps = [f"{label} up to {cut:z.7g}" for label, below, cut in cuts if cut > below + TIE]
        return [f"The likeliest class, by the {total}: {', then '.join(steps)}, then {highest}."]

    def _probability_lines(self, total: str) -> list[str]:
        return [
            f"P(above {label}) = 1 / (1 + exp(-z)), where z = {Line(offset=-theta).words(total)}"
            for label, theta in zip(self.class_order.tolist(), self.thresholds, strict=False)
        ]

    # SQL

    def _score_sql(self, row: sql.Row) -> str:
        return score_sql(self.model, 0, Line(), row)

    def _winner_sql(self, results: Sequence[str], row: sql.Row) -> str:
        by_rank = [results[at] for at in self._order]
        return sql.ordered_class(row, self._score_sql(row), self._turns.tolist(), by_rank)

    def _probability_sql(self, for_class: Any, row: sql.Row) -> str:
        rank = self._rank(for_class)
        return sql.ordered_probability(row, self._score_sql(row), self.thresholds, rank)

    def _points_sql(self, for_class: Any, row: sql.Row) -> str:
        return score_sql(self.model, self.output(for_class), Line(), row)

    def _reason_sql(self, reasons: RuleReasons, row: sql.Row) -> str:
        turn = float(np.clip(reasons.typical_score(), self._turns.min(), self._turns.max()))
        sides = [reasons.towards([sign]) for sign in (-1.0, 1.0)]
        return sql.ordered_class(row, self._score_sql(row), [turn], sides)
