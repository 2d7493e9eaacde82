"""A model of two classes in whole points on a lender's scale.

The rules stay the same and their weights become whole, so the result is a rule model like any
other. What is rounded is each line of the card: a band, an interaction, and last the base.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from lpmodels.core.records import Counts
from lpmodels.lad.models.problem import scores_of
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.decision import Decision
from lpmodels.lad.result.rounding_cost import measured_cost
from lpmodels.lad.result.rules import Rounding, Rule, RuleModel, RuleSet, Scale
from lpmodels.lad.result.scale import Line, event_odds, log_odds, scaled_points
from lpmodels.lad.result.whole_bands import whole_rules
from lpmodels.lad.tasks import Task
from lpmodels.pricing.conjunction import ALWAYS
from lpmodels.solvers.result import Status

_MOST_POINTS = 999_999  # up to which a card prints every digit of a total and of the cut
_MOST_EVENTS = 0.6  # the greatest share of the rows at which a class is taken for the bad one


def require_roundable(model: RuleModel) -> None:
    if model.decision is None:
        raise ValueError(
            f"rounded is not for loss={model.loss!r}. Fit two classes with the logistic loss."
        )
    if len(model.sets) > 1:
        raise ValueError(
            f"rounded is for two classes, and this model has {len(model.sets)}, so no one total "
            "gives the odds. Fit one class against the rest."
        )
    if model.loss == "hamming":
        raise ValueError(
            "A rule set (loss='hamming') cannot be rounded: it decides by whether any rule holds, "
            "and has no points to put on a scale. Fit with the logistic loss."
        )
    if terms := model.sets[0].terms:
        columns = ", ".join(dict.fromkeys(repr(term.column) for term in terms))
        raise ValueError(
            f"The linear terms of {columns} cannot be rounded: their points vary with the value, "
            "and so are not whole. Fit with linear=False."
        )


def require_rare_event(model: RuleModel, counts: Sequence[Counts]) -> None:
    """Where no class was named, the last label may be the good one, and the card upside down."""
    assert model.decision is not None and model.classes is not None
    share = counts[0].everyone.mean if counts else None
    if model.rounding is not None or share is None or share <= _MOST_EVENTS:
        return
    [positive], labels = model.decision.positives, model.classes.tolist()
    raise ValueError(
        f"Name the bad outcome in for_class (--for-class): {labels[1 - positive]!r} or "
        f"{labels[positive]!r}. A high total means a low risk of it. The default would be "
        f"{labels[positive]!r}, but {share:.0%} of the training rows are of that class."
    )


def rounded_model(model: RuleModel, scale: Scale, task: Task | None) -> RuleModel:
    """The calibrated model in whole points. ``task`` has the training rows, if they are known.

    A model that is rounded already is rounded afresh from its fitted weights.
    """
    fitted = model.unrounded
    assert fitted.decision is not None
    [before] = fitted.sets
    to_total = scaled_points(scale).of(event_odds(fitted, scale.event))
    # Positive weights go on speaking for the positive class, so the score may be minus the total.
    exact = Line(math.copysign(1.0, to_total.slope)).of(to_total)
    _check_size(before, exact)

    rules = whole_rules(fitted, exact.slope)
    intercept = _centred_base(before, rules, exact)
    after = RuleSet(
        rules=rules,
        intercept=intercept,
        r=exact(before.r),
        s=-exact(-before.s),
        proof=replace(before.proof, objective=math.nan, status=_status(before), duals=None),
        edit=before.edit,
        points=_in_the_master(before, intercept, exact.inverse()),
    )
    rounding = Rounding(scale=scale, rules=before, decision=fitted.decision, cost=None)
    decision = _decision(fitted, exact)
    rounded = replace(fitted, sets=(after,), decision=decision, rounding=rounding)
    if task is None:
        return rounded

    proof = replace(after.proof, objective=objective_on(task, rounded))
    cost = measured_cost(rounded, task.table, task.y, task.weights)
    return replace(
        rounded, sets=(replace(after, proof=proof),), rounding=replace(rounding, cost=cost)
    )


def objective_on(task: Task, rounded: RuleModel) -> float:
    """The rounded weights' objective in the fitted problem. NaN if they are no point of it.

    Those of a margin no longer sum to 1, and an edit's rows are not kept.
    """
    [rules] = rounded.sets
    if rounded.loss != "logistic" or rules.edit is not None:
        return math.nan
    [problem] = task.problems(rounded.value)
    return problem.objective(rules.solution, scores_of(task.table, rules.solution))


def _check_size(rules: RuleSet, exact: Line) -> None:
    weights = sum(abs(rule.weight) for rule in rules.rules)
    if not abs(exact(rules.intercept)) + exact.slope * weights <= _MOST_POINTS:
        raise ValueError(
            f"A total on this scale could pass {_MOST_POINTS:,} points. Lower pdo or base_score."
        )


def _centred_base(before: RuleSet, rules: tuple[Rule, ...], exact: Line) -> float:
    """The base takes up the rules' mean error, so the mean total moves by half a point at most."""
    mean_error = sum(
        (whole.weight - exact.slope * rule.weight) * rule.coverage
        for rule, whole in zip(before.rules, rules, strict=True)
    )
    return float(round(exact(before.intercept) - mean_error))


def _status(before: RuleSet) -> Status:
    """The bound still holds, but the weights that met it are gone."""
    status = before.proof.status
    return Status.FEASIBLE if status == Status.OPTIMAL else status


def _in_the_master(before: RuleSet, intercept: float, back: Line) -> tuple[float, float]:
    """One point, and the base, in the units of the master problem. ``back`` gives the old score."""
    unit = 1.0 if before.points is None else before.points[0]
    moved = back(intercept) - before.intercept
    return unit * back.slope, before.solution[ALWAYS] + unit * moved


def _decision(fitted: RuleModel, exact: Line) -> Decision:
    """The same probability at the same place on the scale, and the cut between the same totals."""
    decision = fitted.decision
    assert decision is not None and decision.calibration is not None
    slope = log_odds(fitted)[0].slope / exact.slope
    calibration = Calibration(slope, decision.calibration.offsets)

    cut = round(exact(fitted.cuts[0]), 9)
    tie_is_positive = decision.positives == (0,)  # a tie goes to the first class
    halfway = math.ceil(cut) - 0.5 if tie_is_positive else math.floor(cut) + 0.5
    return replace(decision, calibration=calibration, fixed_cut=halfway)
