"""A rule model in SQL. A score is laid out as its card is: base, bands, terms, interactions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lpmodels import sql
from lpmodels.core.records import Counts
from lpmodels.inputs.classes import class_position
from lpmodels.lad.result.bands import bands_of
from lpmodels.lad.result.decision import TIE
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.reasons_sql import RuleReasons
from lpmodels.lad.result.rules import Rule, RuleModel, RuleSet
from lpmodels.lad.result.scale import (
    Line,
    card_scale,
    event_odds,
    event_of,
    log_odds,
    whole_points,
)
from lpmodels.losses import REGRESSION_LOSSES

NEED_CALIBRATION = ("probability", "points", "reason")  # of a classifier's outputs


def model_sql(
    model: RuleModel,
    counts: Sequence[Counts],
    names: Sequence[str],
    row: sql.Row,
    request: sql.Request,
) -> str:
    """What ``to_sql`` gives. ``names`` are those of the table's columns, in their order."""
    request.check(has_classes=model.decision is not None)
    if request.output == "reason":
        reasons = RuleReasons(model, counts, names, row, request.rank)
        expression = _reason(model, reasons, request.adverse, row)
    elif request.output == "points":
        expression = _points(model, request.for_class, row)
    elif request.output == "probability":
        expression = _probability(model, request.for_class, row)
    elif request.output == "score":
        output = _output(model, request.for_class)
        cut = 0.0 if model.decision is None else model.cuts[output]
        expression = score_sql(model, output, Line(offset=-cut), row)
    else:
        expression = _prediction(model, row)
    return row.checked(expression)


def score_sql(model: RuleModel, output: int, line: Line, row: sql.Row) -> str:
    """``line`` of one set's score, with its slope taken into each constant."""
    rules, columns = model.sets[output], model.columns
    points: dict[str, np.ndarray] = {}
    for band in bands_of(columns, rules):
        of_bins = points.setdefault(band.column, np.zeros(columns.source(band.column).bin_count))
        of_bins[band.bins] = line.slope * band.weight
    terms = [row.number(line(rules.intercept))]
    terms += [columns.source(name).case_sql(of_bins, row) for name, of_bins in points.items()]
    terms += [term_sql(term, line.slope * weight, row) for term, weight in rules.terms.items()]
    joint = [rule for rule in rules.rules if len(columns.tests(rule.conjunction)) > 1]
    terms += [_interaction(model, rules, rule, line.slope, row) for rule in joint if rule.weight]
    return sql.total(terms)


def _interaction(model: RuleModel, rules: RuleSet, rule: Rule, slope: float, row: sql.Row) -> str:
    """``RuleSet.amounts``: the rule's weight, times each column's chance of passing."""
    chances = model.columns.chances(rule.conjunction)
    cover = sql.product([model.columns.source(x).case_sql(own, row) for x, own in chances.items()])
    has_shares = any((own % 1).any() for own in chances.values())
    if rules.points is not None and has_shares:
        return row.times(slope, f"FLOOR({row.times(rule.weight, cover)} + {row.number(0.5)})")
    return row.times(slope * rule.weight, cover)


def _prediction(model: RuleModel, row: sql.Row) -> str:
    if model.classes is not None:
        labels = model.classes.tolist()
        return _by_class(model, lambda at: row.dialect.label(labels[at]), row)
    score, link = score_sql(model, 0, Line(), row), REGRESSION_LOSSES[model.loss].prediction_sql
    return score if link == "{}" else link.format(row.exponent(score))


def _by_class(model: RuleModel, result: Callable[[int], str], row: sql.Row) -> str:
    """``Decision.winners``: the result for the position of the predicted class."""
    assert model.decision is not None
    if not model.decision.binary:
        step = TIE / len(model.sets)  # which gives a tie to the earlier class
        scores = [
            score_sql(model, at, Line(offset=-cut - at * step), row)
            for at, cut in enumerate(model.cuts)
        ]
        return sql.best_class(row, scores, [result(at) for at in range(len(scores))])
    [positive], [cut] = model.decision.positives, model.cuts
    score = score_sql(model, 0, Line(offset=-cut), row)
    second_wins = f">= {row.number(TIE)}" if positive == 1 else f"<= {row.number(-TIE)}"
    return sql.case([(f"{score} {second_wins}", result(1))], result(0))


def _probability(model: RuleModel, for_class: Any, row: sql.Row) -> str:
    assert model.decision is not None
    if model.decision.binary:
        [positive] = model.decision.positives
        event = positive if for_class is None else event_of(model, for_class)
        return row.odds_share([score_sql(model, 0, event_odds(model, 1 - event), row)])
    own = _output(model, for_class)
    odds = [score_sql(model, at, line, row) for at, line in enumerate(log_odds(model))]
    return row.odds_share([f"{z} - {odds[own]}" for at, z in enumerate(odds) if at != own])


def _points(model: RuleModel, for_class: Any, row: sql.Row) -> str:
    """The total of ``scorecard()``, and of two classes that of ``scorecard(for_class=)``."""
    whole = model.rounding is not None or (model.decision is not None and whole_points(model))
    if model.decision is not None and model.decision.binary:
        odds = event_odds(model, event_of(model, for_class))
        total = score_sql(model, 0, card_scale(model) if whole else odds, row)
    else:
        output = _output(model, for_class)
        total = score_sql(model, output, card_scale(model, output), row)
    # Unless the model rounds them, a cell that training never had earns a share of the points.
    return row.dialect.whole(total) if whole and model.sets[0].points is not None else total


def _reason(model: RuleModel, reasons: RuleReasons, adverse: Any, row: sql.Row) -> str:
    if model.decision is None:
        if adverse is not None:
            return reasons.towards([1.0 if adverse == "high" else -1.0])
        above = f"{score_sql(model, 0, Line(), row)} > {row.number(reasons.typical_score())}"
        return sql.case([(above, reasons.towards([1.0]))], reasons.towards([-1.0]))

    assert model.classes is not None
    positives, slope = model.decision.positives, log_odds(model)[0].slope
    other = -1 / (len(model.classes) - 1)  # a class stands against the mean of the others

    def towards(at: int) -> str:
        return reasons.towards([1.0 if at == own else other for own in positives], slope)

    if adverse is None:
        return _by_class(model, towards, row)
    return towards(class_position(model.classes, adverse, "adverse"))


def _output(model: RuleModel, for_class: Any) -> int:
    """The position of a class's set of rules. Two classes share one."""
    if (len(model.sets) == 1) != (for_class is None):
        raise ValueError("Give for_class if there are more than two classes, and only then.")
    if model.classes is None or for_class is None:
        return 0
    return class_position(model.classes, for_class, "for_class")
