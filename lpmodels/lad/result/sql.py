"""A rule model in SQL. A score is laid out as its card is: base, bands, terms, interactions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lpmodels import sql
from lpmodels.core.records import Counts
from lpmodels.lad.result.bands import bands_of
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.reasons_sql import RuleReasons
from lpmodels.lad.result.rules import Rule, RuleModel, RuleSet
from lpmodels.lad.result.scale import (
    Line,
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
    """``to_sql`` of a model without classes. ``names`` are the table's columns, in their order."""
    request.check(has_classes=False)
    if request.for_class is not None:
        raise ValueError("Give for_class if there are more than two classes, and only then.")
    score, link = score_sql(model, 0, Line(), row), REGRESSION_LOSSES[model.loss].prediction_sql
    if request.output == "reason":
        reasons = RuleReasons(model, counts, names, row, request.rank)
        expression = _reason(score, reasons, request.adverse, row)
    elif request.output == "prediction" and link != "{}":
        expression = link.format(row.exponent(score))
    else:
        expression = score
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


def _reason(score: str, reasons: RuleReasons, adverse: Any, row: sql.Row) -> str:
    if adverse is not None:
        return reasons.towards([1.0 if adverse == "high" else -1.0])
    above = f"{score} > {row.number(reasons.typical_score())}"
    return sql.case([(above, reasons.towards([1.0]))], reasons.towards([-1.0]))
