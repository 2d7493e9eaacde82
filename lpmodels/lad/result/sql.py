"""Rules as SQL expressions."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.lad.features.attributes import Attribute, Condition, Cuts, Levels
from lpmodels.lad.features.conditions import conditions_by_column
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.rules import RuleSet
from lpmodels.pricing.conjunction import Conjunction

_NULL_TESTS = {"is missing": "IS NULL", "is not missing": "IS NOT NULL"}


def score_sql(attributes: Sequence[Attribute], rules: RuleSet, shift: float, row: sql.Row) -> str:
    """The weights of the rules that hold, plus any linear terms, the intercept and ``shift``."""
    terms = [
        f"CASE WHEN {_holds(attributes, rule.conjunction, row)} "
        f"THEN {sql.literal(rule.weight)} ELSE 0 END"
        for rule in rules.rules
    ]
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


def _holds(attributes: Sequence[Attribute], conjunction: Conjunction, row: sql.Row) -> str:
    """A NULL makes every comparison fail, as a missing cell does."""
    return " AND ".join(
        _compared(column, condition, row)
        if isinstance(column, Cuts)
        else _among(column, condition, row)
        for column, conditions in conditions_by_column(attributes, conjunction)
        for condition in conditions
    )


def _compared(attribute: Cuts, condition: Condition, row: sql.Row) -> str:
    column = row.quantity(attribute.name, attribute.kind)
    if condition.value is None:
        return f"{column} {_NULL_TESTS[condition.operator]}"
    return f"{column} {condition.operator} {sql.literal(condition.value)}"


def _among(attribute: Levels, condition: Condition, row: sql.Row) -> str:
    levels, (operator, value) = attribute.categories, condition
    column = row.category(attribute.name, levels)
    if value is None:
        if attribute.ordered:  # an unknown level counts as missing
            column = f"CASE WHEN {column} IN ({sql.listed(levels)}) THEN 1 END"
        return f"{column} {_NULL_TESTS[operator]}"
    if isinstance(value, tuple):
        return f"{column} {operator.upper()} ({sql.listed(value)})"
    if not attribute.in_order:
        return f"{column} {operator} {sql.literal(value)}"
    at = levels.index(value)
    return f"{column} IN ({sql.listed(levels[at + 1 :] if operator == '>' else levels[: at + 1])})"
