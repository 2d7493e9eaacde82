"""How far a rounded model lies from the one that was fitted, in numbers and in words."""

import math
from dataclasses import replace

import numpy as np

from lpmodels.lad.result.bands import bands_of
from lpmodels.lad.result.importance import TypicalScore
from lpmodels.lad.result.rules import RoundingCost, Rule, RuleModel
from lpmodels.lad.result.scale import Line, log_odds
from lpmodels.pricing.table import BinaryTable


def cost_notes(model: RuleModel) -> list[str]:
    """What holds of any row, and then what was measured."""
    assert model.rounding is not None
    most = largest_possible_change(model)
    chance = math.tanh(most * log_odds(model)[0].slope / 4)  # the logistic is steepest about 0
    possible = (
        f"Rounding moves no total by more than {_rounded_up(most, 1)} points, and no probability "
        f"by more than {_rounded_up(chance, 3)}."
    )
    if model.rounding.cost is None:
        typical = f"A typical row's total moves by about {typical_change(model):.1f} points. "
        unmeasured = "The model was rounded without its training rows, on which verify measures it."
        return [possible, typical + unmeasured if model.shares else unmeasured]
    return [possible, f"On the training rows {measured_words(model.rounding.cost)}."]


def measured_words(cost: RoundingCost) -> str:
    return (
        f"a total moves by up to {_rounded_up(cost.largest_change, 1)} points, "
        f"{100 * cost.changed_share:.3g}% of the predictions change, and the log loss goes from "
        f"{cost.log_loss_before:.5f} to {cost.log_loss_after:.5f}"
    )


def measured_cost(
    model: RuleModel, table: BinaryTable, y: np.ndarray, weights: np.ndarray
) -> RoundingCost:
    """``y`` holds positions among the classes."""
    assert model.decision is not None
    fitted, signs = model.unrounded, np.where(y == model.decision.positives[0], 1.0, -1.0)
    before, after = fitted.scores(table)[:, 0], model.scores(table)[:, 0]

    def log_loss(own: RuleModel, scores: np.ndarray) -> float:
        losses = np.logaddexp(0, -signs * log_odds(own)[0](scores))
        return float(np.average(losses, weights=weights))

    changed = _predicted(fitted, before) != _predicted(model, after)
    return RoundingCost(
        largest_change=float(np.abs(after - _exact(model)(before))[weights > 0].max()),
        changed_share=float(np.average(changed, weights=weights)),
        log_loss_before=log_loss(fitted, before),
        log_loss_after=log_loss(model, after),
    )


def largest_possible_change(model: RuleModel) -> float:
    """A bound over all rows: the base's error, and the worst of each column and interaction."""
    [after], [before], exact = model.sets, model.unrounded.sets, _exact(model)
    errors: dict[object, list[float]] = {"base": [after.intercept - exact(before.intercept)]}
    bands = zip(bands_of(model.columns, before), bands_of(model.columns, after), strict=True)
    for fitted, whole in bands:
        error = whole.weight - exact.slope * fitted.weight
        errors.setdefault(("column", whole.column), []).append(error)
    for rule, rounded in zip(before.rules, after.rules, strict=True):
        if len(model.columns.tests(rule.conjunction)) > 1:
            covers = _possible_covers(model, rule)
            moved = after.amounts(rounded, covers) - exact.slope * before.amounts(rule, covers)
            errors[rule.conjunction] = moved.tolist()
    return max(sum(map(max, errors.values())), -sum(map(min, errors.values())))


def typical_change(model: RuleModel) -> float:
    """The root mean square of a total's change, on rows that draw each cell from its column."""
    [after], [before], exact = model.sets, model.unrounded.sets, _exact(model)
    errors = tuple(
        replace(rule, weight=rounded.weight - exact.slope * rule.weight)
        for rule, rounded in zip(before.rules, after.rules, strict=True)
    )
    of_rules = TypicalScore(replace(model, sets=(replace(after, rules=errors),)), 0)
    of_base = after.intercept - exact(before.intercept)
    square = of_rules.mean_square([]) + 2 * of_base * of_rules.mean() + of_base**2
    return math.sqrt(max(square, 0.0))


def _possible_covers(model: RuleModel, rule: Rule) -> np.ndarray:
    """0, 1, and the shares that cells which training never had can earn."""
    covers = np.ones(1)
    for chances in model.columns.chances(rule.conjunction).values():
        covers = np.unique(np.outer(covers, chances))
    return covers


def _exact(model: RuleModel) -> Line:
    """From the fitted score to the rounded model's, as it would be without rounding."""
    return log_odds(model)[0].inverse().of(log_odds(model.unrounded)[0])


def _predicted(model: RuleModel, scores: np.ndarray) -> np.ndarray:
    assert model.decision is not None
    leads = scores - model.cuts[0]
    leads[model.decision.ties(leads)] = 0.0
    return model.decision.winners(-leads if model.decision.positives == (0,) else leads)


def _rounded_up(x: float, digits: int) -> str:
    return f"{math.ceil(round(x * 10**digits, 6)) / 10**digits:.{digits}f}"
