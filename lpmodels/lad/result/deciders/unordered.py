"""Scores that each set one class against the rest. The model's ``Decision`` holds their cuts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.core.records import Counts
from lpmodels.core.totals import Totals
from lpmodels.inputs.classes import class_position
from lpmodels.lad.result.deciders.base import Decider
from lpmodels.lad.result.decision import TIE, Decision, lead_of_second
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import Line, card_scale, event_odds, event_of, log_odds, whole_points
from lpmodels.lad.result.scorecard import Scorecard, card_of_classes, card_of_two
from lpmodels.lad.result.sql import score_sql
from lpmodels.lad.result.summary import disjunction_lines, rounded_lines, rule_lines
from lpmodels.lad.result.watching import card_totals
from lpmodels.pricing.table import BinaryTable

_SEE_THE_CARD = "scorecard() turns the weights into probabilities."


class _Unordered(Decider):
    @property
    def _decision(self) -> Decision:
        assert self.model.decision is not None
        return self.model.decision

    @property
    def calibrated(self) -> bool:
        return self._decision.calibration is not None

    @property
    def cuts(self) -> list[float]:
        return self.model.cuts

    @property
    def _shown_cuts(self) -> np.ndarray:
        return np.round(self.cuts, 12) + 0.0  # adding 0 turns -0 into 0

    def winners(self, scores: np.ndarray) -> np.ndarray:
        return self._decision.winners(self.decision_function(scores))

    def ties(self, scores: np.ndarray) -> np.ndarray:
        return self._decision.ties(self.decision_function(scores))

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        calibration = self._decision.calibration
        assert calibration is not None
        outputs = scores - [rules.middle for rules in self.model.sets]
        return calibration.log_probabilities(outputs)[:, self._decision.order]

    def shift(self, output: int) -> float:
        return -self.cuts[output]

    @property
    def slope(self) -> float:
        return log_odds(self.model)[0].slope

    def signs(self, towards: int) -> list[float]:
        other = -1 / (len(self.classes) - 1)  # a class stands against the mean of the others
        return [1.0 if towards == own else other for own in self._decision.positives]


class TwoClasses(_Unordered):
    """One score, which speaks for the positive class."""

    @property
    def _positive(self) -> int:
        return self._decision.positives[0]

    @property
    def positive_class(self) -> Any:
        return self.classes.tolist()[self._positive]

    def decision_function(self, scores: np.ndarray) -> np.ndarray:
        return lead_of_second(scores[:, 0] - self.cuts[0], self._positive)

    def totals(self, scores: np.ndarray, for_class: Any) -> Totals:
        event = event_of(self.model, for_class)
        return card_totals(self.model, scores[:, 0], self.winners(scores) == event, event)

    def card(
        self, counts: Sequence[Counts], for_class: Any, pdo: float | None, *base: float
    ) -> Scorecard:
        return card_of_two(self.model, counts, for_class, pdo, *base)

    def lines(
        self, listed: Sequence[pd.DataFrame], calibrate: Callable[[], RuleModel]
    ) -> list[str]:
        model, [cut] = self.model, self._shown_cuts
        negative, positive = self.classes[self._decision.order].tolist()
        if model.loss == "hamming":
            return disjunction_lines(model.sets[0], listed[0], positive, negative)
        if model.rounding is not None:
            return rounded_lines(model, listed[0])
        probability = _SEE_THE_CARD  # where stating it would take folds that are not fitted
        if self._decision.needs_calibration or model.log_odds or whole_points(model):
            z = log_odds(calibrate())[0].words("sum")
            probability = f"P({positive}) = 1 / (1 + exp(-z)), where z = {z}"
        heading = f"{positive} if the weights sum to more than {cut:.4g}, else {negative}"
        return [heading, *rule_lines(model.sets[0], listed[0]), probability]

    def _winner_sql(self, results: Sequence[str], row: sql.Row) -> str:
        score = score_sql(self.model, 0, Line(offset=self.shift(0)), row)
        second_wins = f">= {row.number(TIE)}" if self._positive else f"<= {row.number(-TIE)}"
        return sql.case([(f"{score} {second_wins}", results[1])], results[0])

    def _probability_sql(self, for_class: Any, row: sql.Row) -> str:
        event = self._positive if for_class is None else event_of(self.model, for_class)
        return row.odds_share([score_sql(self.model, 0, event_odds(self.model, 1 - event), row)])

    def _points_sql(self, for_class: Any, row: sql.Row) -> str:
        model = self.model
        whole = model.rounding is not None or whole_points(model)
        odds = event_odds(model, event_of(model, for_class))
        total = score_sql(model, 0, card_scale(model) if whole else odds, row)
        # Unless the model rounds them, a cell that training never had earns a share of the points.
        return row.dialect.whole(total) if whole and model.sets[0].points is not None else total


class AgainstTheRest(_Unordered):
    """More than two classes, each with a score of its own."""

    def output(self, for_class: Any) -> int:
        if for_class is None:
            raise ValueError("Give for_class if there are more than two classes, and only then.")
        return class_position(self.classes, for_class, "for_class")

    def decision_function(self, scores: np.ndarray) -> np.ndarray:
        return scores - self.cuts

    def parts(self, table: BinaryTable, for_class: Any) -> pd.DataFrame:
        """By default, those of each row's predicted class."""
        if for_class is not None:
            return super().parts(table, for_class)
        winners, tables = self.winners(self.model.scores(table)), []
        for output in range(len(self.classes)):
            parts = self.model.parts(table, output, self.shift(output))
            tables.append(parts.mul(winners == output, axis=0))  # 0 on the other classes' rows
        # The intercept, and a rule that several classes have, each become one column.
        return pd.concat(tables, axis=1).T.groupby(level=0, sort=False).sum().T

    def card(
        self, counts: Sequence[Counts], for_class: Any, pdo: float | None, *base: float
    ) -> Scorecard:
        if pdo is not None or for_class is not None:
            raise ValueError(
                "pdo and for_class are for two classes. With more, a probability needs the points "
                "of every class, so leave them out."
            )
        return card_of_classes(self.model, counts)

    def lines(
        self, listed: Sequence[pd.DataFrame], calibrate: Callable[[], RuleModel]
    ) -> list[str]:
        lines = ["The prediction is the class whose weights exceed its cut by the most.\n"]
        of_sets = map(rule_lines, self.model.sets, listed)
        for label, cut, rules in zip(self.classes, self._shown_cuts, of_sets, strict=True):
            lines += [f"Class {label}, with the cut {cut:.4g}", *rules]
        return [*lines, _SEE_THE_CARD]

    def _winner_sql(self, results: Sequence[str], row: sql.Row) -> str:
        step = TIE / len(self.classes)  # which gives a tie to the earlier class
        scores = [
            score_sql(self.model, at, Line(offset=-cut - at * step), row)
            for at, cut in enumerate(self.cuts)
        ]
        return sql.best_class(row, scores, results)

    def _probability_sql(self, for_class: Any, row: sql.Row) -> str:
        own, lines = self.output(for_class), log_odds(self.model)
        odds = [score_sql(self.model, at, line, row) for at, line in enumerate(lines)]
        return row.odds_share([f"{z} - {odds[own]}" for at, z in enumerate(odds) if at != own])

    def _points_sql(self, for_class: Any, row: sql.Row) -> str:
        output = self.output(for_class)
        return score_sql(self.model, output, card_scale(self.model, output), row)
