"""A survival model's baseline hazard: that of a row with a score of 0, as Breslow estimates it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lpmodels.core.censored import Steps
from lpmodels.core.verdict import TOLERANCE, Check
from lpmodels.lad.models.problem import scores_of
from lpmodels.lad.result.rules import RuleModel
from lpmodels.lad.tasks import Regression


@dataclass(frozen=True, eq=False)
class Baseline:
    """The log of the cumulative hazard at each step, and the end of follow-up."""

    times: np.ndarray
    log_hazard: np.ndarray
    end: float

    @classmethod
    def of(cls, model: RuleModel) -> Self:
        labels = np.array(model.labels, float)
        return cls(labels[:-1], np.array(model.sets[0].free), float(labels[-1]))

    def at(self, times: np.ndarray) -> np.ndarray:
        """The log of the cumulative hazard at the latest step up to each time."""
        return np.append(-np.inf, self.log_hazard)[np.searchsorted(self.times, times, side="right")]

    def survival(self, scores: np.ndarray, times: np.ndarray) -> np.ndarray:
        """exp(-H(t) exp(f)) for each score and time. Nothing is known after ``end``.

        H rises evenly from one step to the next, so that it does not lag behind the events.
        """
        highest = self.log_hazard[-1]
        knots, heights = (
            np.append(0.0, self.times),
            np.append(0.0, np.exp(self.log_hazard - highest)),
        )
        first = int(self.times[0] == 0)  # events at the very start
        with np.errstate(divide="ignore"):  # no hazard yet
            log_shares = np.log(np.interp(times, knots[first:], heights[first:]))
        log_hazards = scores[:, None] + highest + log_shares
        with np.errstate(over="ignore"):  # to a survival of 0
            return np.where(times > self.end, np.nan, np.exp(-np.exp(log_hazards)))

    def check(self) -> None:
        """Refuse a saved one that no fit can have given."""
        if not 0 < len(self.times) == len(self.log_hazard):
            raise ValueError("there is not one baseline hazard for each step")
        in_order = self.times[0] >= 0 and (np.diff(self.times) > 0).all()
        if not in_order or self.end < self.times[-1] or (np.diff(self.log_hazard) < 0).any():
            raise ValueError("the baseline hazard does not rise with time")


def _breslow(task: Regression, model: RuleModel) -> Baseline:
    """With a step at each event time of the task."""
    scores = scores_of(task.table, model.sets[0].solution)
    return Baseline(np.array(task.labels[:-1]), task.own_loss.free_values(scores), task.labels[-1])


def with_steps(task: Regression, model: RuleModel, steps: Steps) -> RuleModel:
    """The model with a baseline that takes only these steps, none of which is one row's."""
    rules = replace(model.sets[0], free=tuple(_breslow(task, model).at(steps.times).tolist()))
    return replace(model, sets=(rules,), labels=(*steps.times.tolist(), steps.end))


def baseline_checks(task: Regression, model: RuleModel) -> Iterator[Check]:
    """The objective knows only the order of the times, and nothing of the baseline.

    Where it steps depends on the fit's groups, so it is checked at the steps that it states.
    """
    stated, exact = Baseline.of(model), _breslow(task, model)
    if stated.end > max(exact.end, stated.times[-1]):
        yield Check("data", False, "not followed up for as long as the model states")
        return
    same = bool(np.allclose(stated.log_hazard, exact.at(stated.times), 0, TOLERANCE))
    detail = "Breslow's estimate for these rules on this data"
    yield Check("baseline", same, detail if same else f"not {detail}")
