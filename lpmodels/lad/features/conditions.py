"""What a conjunction asks of each column of the raw table, and that in words."""

import bisect
import itertools
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from lpmodels.lad.features.attributes import Attribute, Condition, Source, Test
from lpmodels.lad.features.attributes.base import IS_MISSING
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction, literals_of, wording


def conditions_by_column(
    attributes: Sequence[Attribute], conjunction: Conjunction
) -> list[tuple[Source, list[Condition]]]:
    """In a model that has sets of categories, all tests of a category become one set."""
    starts = list(itertools.accumulate((attribute.width for attribute in attributes), initial=0))
    columns: dict[str, dict[Attribute, list[Test]]] = {}
    for literal in literals_of(conjunction):
        position, negated = divmod(literal, 2)  # among the tests of all attributes
        a = bisect.bisect_right(starts, position) - 1
        asked = columns.setdefault(attributes[a].name, {})
        asked.setdefault(attributes[a], []).append((position - starts[a], bool(negated)))
    as_sets = any(each.worded_as_sets for each in attributes)
    return [_joined(asked, as_sets) for asked in columns.values()]


def rule_text(attributes: Sequence[Attribute], conjunction: Conjunction) -> str:
    """The conjunction in the raw table's own names and values."""
    if conjunction in (ALWAYS, NEVER):
        return wording(conjunction, None)
    columns = conditions_by_column(attributes, conjunction)
    return " and ".join(source.phrase(conditions) for source, conditions in columns)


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
        return [a.source.phrase(_joined({a: [(t, False)]}, as_sets=False)[1]) for a, t in tests]


def _joined(asked: Mapping[Attribute, list[Test]], as_sets: bool) -> tuple[Source, list[Condition]]:
    """One column's conditions.

    A test of an ordinary value says already that the cell is no code, and a test of either that it
    is not missing. Of such tests, only one that contradicts the others is worded.
    """
    source = next(iter(asked)).source
    of_value, of_codes, of_blanks = {}, [], []
    for attribute, tests in asked.items():
        if attribute.tests_codes:
            of_codes += attribute.conditions(tests)
        elif attribute.tests_value:
            of_value[attribute] = tests
        else:
            of_blanks += attribute.conditions(tests)
    conditions = of_codes
    if of_value:
        conditions = source.besides_codes(source.joined(of_value, as_sets))
        conditions += [each for each in of_codes if each.operator == "="]
    if not conditions:
        return source, of_blanks
    return source, conditions + [each for each in of_blanks if each == IS_MISSING]
