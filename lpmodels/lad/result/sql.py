"""Rules as SQLite expressions."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.lad.features.attributes import Attribute, Condition, Cuts, Levels
from lpmodels.lad.features.binarizer import tests_by_attribute
from lpmodels.lad.result.rules import RuleSet
from lpmodels.pricing.conjunction import Conjunction


def score_sql(attributes: Sequence[Attribute], rules: RuleSet, shift: float, row: sql.Row) -> str:
    """The weights of the rules that hold, plus the intercept and ``shift``."""
    terms = [
        f"CASE WHEN {_holds(attributes, rule.conjunction, row)} "
        f"THEN {sql.literal(rule.weight)} ELSE 0 END"
        for rule in rules.rules
    ]
    return sql.total([*terms, sql.literal(rules.intercept + shift)])


def best_class_sql(scores: Sequence[str], labels: Sequence[Any], tie: float) -> str:
    """The first label whose score is within ``tie`` of the highest."""
    names = [f"s{at}" for at in range(len(scores))]
    cases = [
        f"WHEN {name} >= max({', '.join(names)}) - {tie!r} THEN {sql.literal(label)}"
        for name, label in zip(names, labels, strict=True)
    ]
    named = ",\n".join(f"{score} AS {name}" for score, name in zip(scores, names, strict=True))
    return f"(SELECT CASE {' '.join(cases)} END FROM (SELECT {named}))"


def _holds(attributes: Sequence[Attribute], conjunction: Conjunction, row: sql.Row) -> str:
    """A NULL makes every comparison fail, as a missing cell does."""
    return " AND ".join(
        _compared(attribute, condition, row)
        if isinstance(attribute, Cuts)
        else _among(attribute, condition, row)
        for attribute, tests in tests_by_attribute(attributes, conjunction)
        for condition in attribute.conditions(tests)
    )


def _compared(attribute: Cuts, condition: Condition, row: sql.Row) -> str:
    column = row.quantity(attribute.name, attribute.kind)
    return f"{column} {condition.operator} {sql.literal(condition.value)}"


def _among(attribute: Levels, condition: Condition, row: sql.Row) -> str:
    levels = attribute.categories
    column, at = row.category(attribute.name, levels), levels.index(condition.value)
    if not attribute.in_order:
        return f"{column} {condition.operator} {sql.literal(condition.value)}"
    chosen = levels[at + 1 :] if condition.operator == ">" else levels[: at + 1]
    return f"{column} IN ({sql.listed(chosen)})"
