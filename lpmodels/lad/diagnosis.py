"""What a user should be told about a fitted rule model."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lpmodels.lad.fitted import Fitted, RuleSet
from lpmodels.lad.problem import scores_of
from lpmodels.lad.task import Regression, Task
from lpmodels.trends import CLEAR_TREND, mid_ranks, trend
from solvers.result import Status

_NO_MARGIN = 1e-7
_MANY_ZEROS = 1 / 3  # of the targets
_MISSED_MEAN = 0.2  # of the target's mean


def concerns(task: Task, fitted: Fitted, max_rules: int | None, positive: Any) -> Iterator[str]:
    """A sentence or two for each reason to distrust a fit, with the cure."""
    yield from _without_rules(task, fitted, max_rules)
    yield from _opposed_directions(task, fitted.sets[0], positive)
    if isinstance(task, Regression) and task.loss in ("absolute", "huber"):
        yield from _mostly_zeros(task, fitted.sets[0])


def _without_rules(task: Task, fitted: Fitted, max_rules: int | None) -> Iterator[str]:
    margin, limits = task.parameter != "penalty", vars(task.restrictions)
    looser = "".join(f", or loosen {name}" for name, given in limits.items() if given)
    cure = "Raise nu (or lower C) or max_degree" if margin else "Lower penalty or raise max_degree"
    cure += f"{looser}; if that fails, the columns carry no signal."
    empty = [rules for rules in fitted.sets if not rules.rules]
    if margin and min(rules.bound for rules in fitted.sets) < _NO_MARGIN:
        yield f"No rule is worth having: the best margin is 0, so the model is arbitrary. {cure}"
    elif max_rules and any(
        rules.status == Status.FEASIBLE and (not rules.rules or rules.objective < _NO_MARGIN)
        for rules in (fitted.sets if margin else empty)
    ):
        other = ", raise nu, or use loss='logistic'" * margin
        yield (
            f"Within max_rules={max_rules} no useful rule is left, though a larger model has some. "
            f"Raise max_rules{other}."
        )
    elif len(empty) == len(fitted.sets) and all(s.status == Status.OPTIMAL for s in empty):
        yield f"No rule is worth having, so the model is a constant. {cure}"


def _opposed_directions(task: Task, rules: RuleSet, positive: Any) -> Iterator[str]:
    """The duals are what the model leaves unexplained. The other columns may explain the trend."""
    if rules.duals is None or not task.restrictions.monotone:
        return
    regression = isinstance(task, Regression)
    y = task.y if isinstance(task, Regression) else 1.0 * (task.y == task.positives[0])
    outcomes = mid_ranks(y, task.weights), np.array(rules.duals) / task.weights
    for attribute, bins in zip(task.attributes, task.table.bins, strict=True):
        if direction := task.restrictions.monotone.get(attribute.name):
            values = np.where(bins > attribute.width, np.nan, direction * bins)
            alone, unexplained = (trend(values, each, task.weights) for each in outcomes)
            if unexplained < 0 and min(alone, unexplained) < -CLEAR_TREND:
                what = "the prediction" if regression else f"the chance of class {positive!r}"
                yield (
                    f"monotone says that more {attribute.name!r} never "
                    f"{'lowers' if direction > 0 else 'raises'} {what}, but the data shows the "
                    f"opposite. Check the sign{'' if regression else ', or set positive_class'}."
                )


def _mostly_zeros(task: Regression, rules: RuleSet) -> Iterator[str]:
    y, weights = task.y, task.weights
    zeros, mean = np.average(y == 0, weights=weights), np.average(y, weights=weights)
    predicted = np.average(scores_of(task.table, rules.weights), weights=weights)
    sparse = zeros > _MANY_ZEROS and 0 in (y.min(), y.max())
    if sparse and abs(predicted - mean) > _MISSED_MEAN * abs(mean):
        yield (
            f"{zeros:.0%} of y is 0, and the {task.loss} loss predicts a typical value: "
            f"{predicted:.3g} on average, where y averages {mean:.3g}. For expected counts or "
            "amounts, use loss='squared'."
        )
