"""Rules as SQLite expressions."""

from collections.abc import Sequence
from typing import Any

from lpmodels import sql
from lpmodels.lad.attributes import Attribute, Condition, Cuts, Levels
from lpmodels.lad.binarizer import tests_by_attribute
from lpmodels.lad.fitted import RuleSet
from lpmodels.pricing.conjunction import Conjunction


def score_sql(attributes: Sequence[Attribute], rules: RuleSet, shift: float) -> str:
    """The weights of the rules that hold, plus the intercept and ``shift``."""
    terms = [
        f"CASE WHEN {_holds(attributes, r.conjunction)} THEN {sql.literal(r.weight)} ELSE 0 END"
        for r in rules.rules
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


def _holds(attributes: Sequence[Attribute], conjunction: Conjunction) -> str:
    """A NULL makes every comparison fail, as a missing cell does."""
    return " AND ".join(
        _compared(attribute, condition)
        if isinstance(attribute, Cuts)
        else _among(attribute, condition)
        for attribute, tests in tests_by_attribute(attributes, conjunction)
        for condition in attribute.conditions(tests)
    )


def _compared(attribute: Cuts, condition: Condition) -> str:
    column = (sql.days if attribute.dates else sql.number)(attribute.name)
    return f"{column} {condition.operator} {sql.literal(condition.value)}"


def _among(attribute: Levels, condition: Condition) -> str:
    at, levels = attribute.levels.index(condition.value), attribute.levels
    chosen = {">": levels[at + 1 :], "<=": levels[: at + 1]}.get(condition.operator, [levels[at]])
    spellings = [spelling for level in chosen for spelling in sql.spellings(level, levels)]
    if condition.operator == "!=" and "" not in levels:
        spellings.append("''")  # how a file's empty cell reaches a database
    negation = "NOT " * (condition.operator == "!=")
    return f"{sql.text(attribute.name)} {negation}IN ({', '.join(spellings)})"
