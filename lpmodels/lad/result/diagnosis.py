"""What a user should be told about a fitted rule model."""

from collections.abc import Iterator

import numpy as np

from lpmodels.lad.result.rules import RuleModel, RuleSet
from lpmodels.lad.tasks import Regression, Task, response_of
from lpmodels.solvers.result import Status
from lpmodels.tuning.trends import CLEAR_TREND, mid_ranks, trend

_NO_MARGIN = 1e-7  # a smaller margin is a solver's tolerance


def concerns(task: Task, fitted: RuleModel) -> Iterator[str]:
    """A sentence or two for each reason to distrust a fit of the paper's problem, with the cure."""
    if any(rules.edit for rules in fitted.sets):
        return
    yield from _without_rules(task, fitted)
    yield from _opposed_directions(task, fitted.sets[0])
    if task.spec.fewest_patterns and not isinstance(task, Regression):
        missed = (task.y == task.positives[0]) & (fitted.scores(task.table)[:, 0] == 0)
        if missed.any() and fitted.status == Status.OPTIMAL:
            yield (
                f"No pure pattern covers {task.weights[missed].sum():g} rows of the class. Raise "
                "max_degree or max_cuts, or lower min_purity."
            )
    if isinstance(task, Regression):
        caution = task.own_loss.caution(fitted.scores(task.table)[:, 0])
        yield from [caution] if caution else []


def _without_rules(task: Task, fitted: RuleModel) -> Iterator[str]:
    margin = fitted.parameter != "penalty"
    max_rules = task.spec.max_rules
    empty = [rules for rules in fitted.sets if not (rules.rules or rules.terms)]
    best_margin = min(rules.proof.bound for rules in fitted.sets)
    if margin and not max_rules and best_margin < _NO_MARGIN:
        yield (
            "No rule is worth having: the best margin is 0, so the model is arbitrary. "
            f"{_cure(task, margin)}"
        )
    elif max_rules and any(map(_emptied_by_budget, fitted.sets if margin else empty)):
        other = ", raise nu, or use loss='logistic'" if margin else ""
        yield (
            f"Within max_rules={max_rules} no useful rule is left, though a larger model has some. "
            f"Raise max_rules{other}."
        )
    elif len(empty) == len(fitted.sets) and fitted.status == Status.OPTIMAL:
        yield f"No rule is worth having, so the model is a constant. {_cure(task, margin)}"


def _emptied_by_budget(rules: RuleSet) -> bool:
    return rules.proof.status == Status.FEASIBLE and not rules.rules


def _cure(task: Task, margin: bool) -> str:
    """For a model in which no rule is worth having."""
    cure = "Raise nu (or lower C) or max_degree" if margin else "Lower penalty or raise max_degree"
    for name, given in vars(task.restrictions).items():
        if given:
            cure += f", or loosen {name}"
    return f"{cure}; if that fails, the columns carry no signal."


def _opposed_directions(task: Task, rules: RuleSet) -> Iterator[str]:
    """The duals are what the model leaves unexplained. The other columns may explain the trend."""
    if rules.proof.duals is None or not task.restrictions.directions:
        return
    y, what, cure = (
        response_of(task.spec, task.y, task.weights),
        "the prediction",
        "Check the sign.",
    )
    if not isinstance(task, Regression):
        y, cure = 1.0 * (y == task.positives[0]), "Check the sign, or set positive_class."
        what = f"the chance of class {task.classes.tolist()[task.positives[0]]!r}"
    outcomes = mid_ranks(y, task.weights), np.array(rules.proof.duals) / task.weights
    for attribute, bins in zip(task.attributes, task.table.bins, strict=True):
        if direction := task.restrictions.direction(attribute):
            values = np.where(bins > attribute.width, np.nan, direction * bins)
            alone, unexplained = (
                trend(values, each, task.weights, task.row_unit) for each in outcomes
            )
            if unexplained < 0 and min(alone, unexplained) < -CLEAR_TREND:
                yield (
                    f"The monotone direction says that more {attribute.name!r} never "
                    f"{'lowers' if direction > 0 else 'raises'} {what}, but the data shows the "
                    f"opposite. {cure}"
                )
