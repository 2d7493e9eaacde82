"""What a conjunction asks of each column of the raw table, and that in words."""

import bisect
import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lpmodels.lad.features.attributes import (
    Attribute,
    Condition,
    Cuts,
    Levels,
    LevelSets,
    Missing,
    Test,
    among,
)
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction, literals_of, wording


def conditions_by_column(
    attributes: Sequence[Attribute], conjunction: Conjunction
) -> list[tuple[Cuts | Levels, list[Condition]]]:
    """In a model that has sets of categories, all tests of a category become one set."""
    first = list(itertools.accumulate((attribute.width for attribute in attributes), initial=0))
    columns: dict[str, dict[int, list[Test]]] = {}
    for literal in literals_of(conjunction):
        a = bisect.bisect_right(first, literal >> 1) - 1
        tests = columns.setdefault(attributes[a].name, {}).setdefault(a, [])
        tests.append(((literal >> 1) - first[a], bool(literal & 1)))
    as_sets = any(isinstance(each, LevelSets) for each in attributes)
    asked = [[(attributes[a], tests) for a, tests in own.items()] for own in columns.values()]
    return [(own[0][0].source, _joined(own, as_sets)) for own in asked]


def rule_text(attributes: Sequence[Attribute], conjunction: Conjunction) -> str:
    """The conjunction in the raw table's own names and values."""
    if conjunction in (ALWAYS, NEVER):
        return wording(conjunction, None)
    return " and ".join(phrase(*pair) for pair in conditions_by_column(attributes, conjunction))


class NamesOfTests(Sequence[str]):
    """Each test in words. They are spelled at first use, since a prediction needs none."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self._attributes, self._count = attributes, sum(each.width for each in attributes)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        return self._names[at]

    @cached_property
    def _names(self) -> list[str]:
        tests = ((a, t) for a in self._attributes for t in range(a.width))
        return [phrase(a.source, a.conditions([(t, False)])) for a, t in tests]


def _joined(asked: Sequence[tuple[Attribute, list[Test]]], as_sets: bool) -> list[Condition]:
    """One column's conditions. Any test of its value says already that it is not missing."""
    source = asked[0][0].source
    values = [(a, tests) for a, tests in asked if not isinstance(a, Missing)]
    blanks = [c for a, tests in asked if isinstance(a, Missing) for c in a.conditions(tests)]
    if not values:
        return blanks
    if as_sets and isinstance(source, Levels) and not source.ordered:
        passed = [
            a.passes(x) for a, own in values if isinstance(a, Levels | LevelSets) for x in own
        ]
        found = [among(source.levels, np.all(passed, axis=0))]
    else:
        found = [c for a, tests in values for c in a.conditions(tests)]
    return found + [c for c in blanks if c.operator == "is missing"]


def phrase(column: Cuts | Levels, conditions: Sequence[Condition]) -> str:
    """One column's part of a rule, such as ``2 < a <= 5`` or ``town in {Ayr, Ely}``."""
    spelled = [(operator, _spelled(column, value)) for operator, value in conditions]
    if [operator for operator, _ in spelled] == [">", "<="]:
        return f"{spelled[0][1].removeprefix(' ')} < {column.name} <={spelled[1][1]}"
    return " and ".join(f"{column.name} {operator}{value}" for operator, value in spelled)


def _spelled(column: Cuts | Levels, value: object) -> str:
    """What follows the operator, with its space."""
    if isinstance(value, tuple):
        return f" {{{', '.join(value)}}}"
    return "" if value is None else f" {column.spell(value)}"
