"""Rules as SQL expressions."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.lad.features.conditions import conditions_by_column
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.rules import Rule, RuleModel


def score_sql(model: RuleModel, output: int, shift: float, row: sql.Row) -> str:
    """The weights of the rules that hold, plus any linear terms, the intercept and ``shift``."""
    rules = model.sets[output]
    terms = [_amount(model, rule, row) for rule in rules.rules]
    if rules.points is not None:
        terms = [f"FLOOR({term} + 0.5)" for term in terms]
    terms += [term_sql(term, weight, row) for term, weight in rules.terms.items()]
    return sql.total([*terms, sql.literal(rules.intercept + shift)])


def best_class_sql(scores: Sequence[str], labels: Sequence[Any], tie: float) -> str:
    """The first label whose score is within ``tie`` of the highest."""
    cases = [
        f"WHEN {score} >= {sql.extreme('GREATEST', scores)} - {tie!r} THEN {sql.literal(label)}"
        for score, label in zip(scores, labels, strict=True)
    ]
    return f"CASE {' '.join(cases)} END"


def probability_sql(outputs: Sequence[str], calibration: Calibration, own: int) -> str:
    """The calibration's softmax for the class at ``own``, from an output for each class."""
    slope, offsets = sql.literal(calibration.slope), calibration.offsets
    odds = [
        f"EXP({slope} * ({output} - {outputs[own]}) + {sql.literal(offsets[at] - offsets[own])})"
        for at, output in enumerate(outputs)
        if at != own
    ]
    return f"1 / {sql.total(['1', *odds])}"


def _amount(model: RuleModel, rule: Rule, row: sql.Row) -> str:
    """The rule's weight, times each column's chance. A NULL fails every comparison."""
    chances, factors = model.columns.chances(rule.conjunction), [sql.literal(rule.weight)]
    for source, conditions in conditions_by_column(model.attributes, rule.conjunction):
        cases = []
        for b in model.columns.unseen(source.name):
            in_bin = source.condition_sql(source.special_bins()[b], row)
            cases.append(f"WHEN {in_bin} THEN {sql.literal(chances[source.name][b])}")
        met = " AND ".join(source.condition_sql(condition, row) for condition in conditions)
        cases.append(f"WHEN {met} THEN 1")
        factors.append(f"CASE {' '.join(cases)} ELSE 0 END")
    return " * ".join(factors)
