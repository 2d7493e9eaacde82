"""Rules as SQL expressions."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.lad.features.attributes import Condition, Cuts, Levels
from lpmodels.lad.features.conditions import conditions_by_column
from lpmodels.lad.result.calibration import Calibration
from lpmodels.lad.result.linear import term_sql
from lpmodels.lad.result.rules import Rule, RuleModel

_NULL_TESTS = {"is missing": "IS NULL", "is not missing": "IS NOT NULL"}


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
    for column, conditions in conditions_by_column(model.attributes, rule.conjunction):
        cases = [
            f"WHEN {_met(column, [_bin_condition(column, b)], row)} "
            f"THEN {sql.literal(chances[column.name][b])}"
            for b in model.columns.unseen(column.name)
        ]
        cases.append(f"WHEN {_met(column, conditions, row)} THEN 1")
        factors.append(f"CASE {' '.join(cases)} ELSE 0 END")
    return " * ".join(factors)


def _bin_condition(column: Cuts | Levels, b: int) -> Condition:
    """That a cell is in the bin of a blank, or in that of a new level."""
    if isinstance(column, Levels) and b == column.width:
        return Condition("not in", column.levels)
    return Condition("is missing", None)


def _met(column: Cuts | Levels, conditions: Sequence[Condition], row: sql.Row) -> str:
    if isinstance(column, Cuts):
        return " AND ".join(_compared(column, condition, row) for condition in conditions)
    return " AND ".join(_among(column, condition, row) for condition in conditions)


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
