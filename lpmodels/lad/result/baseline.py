"""A survival model's baseline hazard: that of a row with a score of 0, as Breslow estimates it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lpmodels.core.verdict import TOLERANCE, Check
from lpmodels.lad.models.problem import scores_of
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.tasks import Regression


@dataclass(frozen=True, eq=False)
class Baseline:
    """The log of the cumulative hazard at each event time, and the end of follow-up."""

    times: np.ndarray
    log_hazard: np.ndarray
    end: float

    @classmethod
    def of(cls, model: RuleModel) -> Self:
        labels = np.array(model.labels, float)
        return cls(labels[:-1], np.array(model.sets[0].free), float(labels[-1]))

    def survival(self, scores: np.ndarray, times: np.ndarray) -> np.ndarray:
        """exp(-H(t) exp(f)) for each score and time. Nothing is known after ``end``."""
        passed = np.searchsorted(self.times, times, side="right")
        log_hazards = scores[:, None] + np.append(-np.inf, self.log_hazard)[passed]
        with np.errstate(over="ignore"):  # to a survival of 0
            return np.where(times > self.end, np.nan, np.exp(-np.exp(log_hazards)))

    def check(self) -> None:
        """Refuse a saved one that no fit can have given."""
        if not 0 < len(self.times) == len(self.log_hazard):
            raise ValueError("there is not one baseline hazard for each event time")
        in_order = self.times[0] >= 0 and (np.diff(self.times) > 0).all()
        if not in_order or self.end < self.times[-1] or (np.diff(self.log_hazard) < 0).any():
            raise ValueError("the baseline hazard does not rise with time")


def baseline_checks(task: Regression, model: RuleModel) -> Iterator[Check]:
    """The objective knows only the order of the times, and nothing of the baseline."""
    if task.labels != model.labels:
        yield Check("data", False, "not followed up at the times that the model states")
        return
    [rules] = model.sets
    fresh = task.own_loss.free_values(scores_of(task.table, rules.solution))
    same = bool(np.allclose(rules.free, fresh, 0, TOLERANCE))
    detail = "Breslow's estimate for these rules on this data"
    yield Check("baseline", same, detail if same else f"not {detail}")
