"""What a classifier asks of its fitted model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.core.records import Counts
from lpmodels.core.totals import Totals
from lpmodels.inputs.classes import class_position
from lpmodels.lad.result.reasons_sql import RuleReasons
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.result.scale import Line
from lpmodels.lad.result.scorecard import Scorecard
from lpmodels.lad.result.sql import score_sql
from lpmodels.pricing.table import BinaryTable


@dataclass(frozen=True)
class Decider(ABC):
    """``scores`` have a column for each rule set, and a class is its position in ``classes``.

    Probabilities, cards and reasons need a model that is ``calibrated``.
    """

    model: RuleModel

    @property
    def classes(self) -> np.ndarray:
        return np.asarray(self.model.classes)

    @property
    @abstractmethod
    def calibrated(self) -> bool: ...

    @property
    @abstractmethod
    def cuts(self) -> list[float]:
        """The scores at which the prediction changes."""

    @property
    def positive_class(self) -> Any:
        """Of two classes, the one for which positive weights speak."""
        return None

    @property
    def class_order(self) -> np.ndarray | None:
        return None

    @property
    def thresholds(self) -> np.ndarray | None:
        return None

    def output(self, for_class: Any) -> int:
        """The position of a class's set of rules."""
        if for_class is not None:
            raise ValueError(
                "Give for_class if there are more than two classes, each with its own rules, and "
                "only then. These classes share one score."
            )
        return 0

    # The target

    def coded(self, labels: Sequence[Any]) -> np.ndarray:
        """Each label as the fit's task holds it."""
        return np.array([class_position(self.classes, label, "This y") for label in labels])

    def declared(self, y: Any, rows: int) -> Any:
        """A y that a task reads as the fit did."""
        return y

    # Prediction

    @abstractmethod
    def decision_function(self, scores: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def winners(self, scores: np.ndarray) -> np.ndarray:
        """Each row's predicted class."""

    @abstractmethod
    def ties(self, scores: np.ndarray) -> np.ndarray:
        """Whether another class does as well."""

    @abstractmethod
    def log_probabilities(self, scores: np.ndarray) -> np.ndarray: ...

    def totals(self, scores: np.ndarray, for_class: Any) -> Totals:
        """Of two classes, the totals on which a cut is chosen."""
        raise ValueError(f"A cut is for two classes, and this model has {len(self.classes)}.")

    # Explanation

    @abstractmethod
    def shift(self, output: int) -> float:
        """What ``explain`` adds to a score."""

    def parts(self, table: BinaryTable, for_class: Any) -> pd.DataFrame:
        output = self.output(for_class)
        return self.model.parts(table, output, self.shift(output))

    @property
    @abstractmethod
    def slope(self) -> float:
        """The log-odds that a unit of a score is worth."""

    @abstractmethod
    def signs(self, towards: int) -> list[float]:
        """How far each set's score speaks for this class."""

    def adverse(self, label: Any) -> int:
        """The class that reasons were asked for."""
        return class_position(self.classes, label, "adverse")

    def towards(self, scores: np.ndarray, effects: Sequence[np.ndarray]) -> np.ndarray:
        """The class that each row's reasons are for, unless one is asked for."""
        return self.winners(scores)

    @abstractmethod
    def card(
        self, counts: Sequence[Counts], for_class: Any, pdo: float | None, *base: float
    ) -> Scorecard:
        """``base`` holds the base score and the base odds."""

    @abstractmethod
    def lines(
        self, listed: Sequence[pd.DataFrame], calibrate: Callable[[], RuleModel]
    ) -> list[str]:
        """The rules of a summary, and how their sum decides. ``listed`` has each set's rules."""

    # SQL

    def to_sql(
        self, counts: Sequence[Counts], names: Sequence[str], row: sql.Row, request: sql.Request
    ) -> str:
        """``names`` are those of the table's columns, in their order."""
        request.check(has_classes=True)
        if request.output == "reason":
            reasons = RuleReasons(self.model, counts, names, row, request.rank)
            if request.adverse is None:
                expression = self._reason_sql(reasons, row)
            else:
                expression = self._towards_sql(reasons, self.adverse(request.adverse))
        elif request.output == "points":
            expression = self._points_sql(request.for_class, row)
        elif request.output == "probability":
            expression = self._probability_sql(request.for_class, row)
        elif request.output == "score":
            output = self.output(request.for_class)
            expression = score_sql(self.model, output, Line(offset=self.shift(output)), row)
        else:
            expression = self._winner_sql(list(map(row.dialect.label, self.classes.tolist())), row)
        return row.checked(expression)

    @abstractmethod
    def _winner_sql(self, results: Sequence[str], row: sql.Row) -> str:
        """``winners``: of a result for each class, that of the predicted one."""

    @abstractmethod
    def _probability_sql(self, for_class: Any, row: sql.Row) -> str: ...

    @abstractmethod
    def _points_sql(self, for_class: Any, row: sql.Row) -> str:
        """The total of ``card``."""

    def _towards_sql(self, reasons: RuleReasons, towards: int) -> str:
        return reasons.towards(self.signs(towards), self.slope)

    def _reason_sql(self, reasons: RuleReasons, row: sql.Row) -> str:
        """The reason for the class of ``towards``."""
        results = [self._towards_sql(reasons, at) for at in range(len(self.classes))]
        return self._winner_sql(results, row)
