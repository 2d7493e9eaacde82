"""One column of a raw table as binary tests: its bins, and its conditions in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import level_positions, unknown_levels
from lpmodels.inputs.quantities import measured, spelled

Test = tuple[int, bool]  # an attribute's column, and whether the literal is its negation


class Condition(NamedTuple):
    """What a conjunction asks of one attribute, as ``=``, ``!=``, ``<=`` or ``>`` a value."""

    operator: str
    value: Any


@dataclass(frozen=True)
class Cuts:
    """A quantity of a kind in ``inputs.quantities``: column t is ``value > cuts[t]``."""

    name: str
    cuts: tuple[float, ...]
    kind: str = "number"

    @property
    def ordered(self) -> bool:
        return True

    @property
    def width(self) -> int:
        return len(self.cuts)

    def bins(self, column: pd.Series) -> np.ndarray:
        values = measured(column, self.kind)
        return np.where(np.isnan(values), self.width + 1, np.searchsorted(self.cuts, values))

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return _interval(tests, self.cuts)

    def spell(self, value: float) -> str:
        return spelled(value, self.kind)


@dataclass(frozen=True)
class Levels:
    """Categories, known by their text: column t is ``value = levels[t]``.

    With an order, it is ``value > levels[t]``. Two levels need only one column, whose negation is
    the other level, so a level that training never had is unknown there and in an order.
    ``declared`` is the whole order, where it has levels that training lacked.
    """

    name: str
    levels: tuple[str, ...]
    in_order: bool = False
    declared: tuple[str, ...] = ()

    @property
    def categories(self) -> tuple[str, ...]:
        """All that the model knows."""
        return self.declared or self.levels

    @property
    def ordered(self) -> bool:
        return self.in_order or len(self.levels) == 2

    @property
    def width(self) -> int:
        return len(self.levels) - self.ordered

    def bins(self, column: pd.Series) -> np.ndarray:
        bins = np.arange(len(self.levels))
        if self.declared:  # a level's bin is the number of tests "> level" that it passes
            tested = [self.declared.index(level) for level in self.levels[:-1]]
            bins = np.searchsorted(tested, np.arange(len(self.declared)))
        unseen, missing = self.width + self.ordered, self.width + 1
        return np.append(bins, [unseen, missing])[level_positions(column, self.categories)]

    def unknown(self, column: pd.Series) -> list[str]:
        return unknown_levels(column, self.categories)

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        if self.in_order:
            return _interval(tests, self.levels)
        if self.ordered:
            return [Condition("=", self.levels[not negated]) for _, negated in tests]
        return [Condition("!=" if negated else "=", self.levels[t]) for t, negated in tests]

    def spell(self, value: str) -> str:
        return value


Attribute = Cuts | Levels


def phrase(attribute: Attribute, tests: Sequence[Test]) -> str:
    """The attribute's part of a rule, such as ``2 < a <= 5`` or ``sex = F``."""
    conditions = [(op, attribute.spell(value)) for op, value in attribute.conditions(tests)]
    if [op for op, _ in conditions] == [">", "<="]:
        return f"{conditions[0][1]} < {attribute.name} <= {conditions[1][1]}"
    return " and ".join(f"{attribute.name} {op} {value}" for op, value in conditions)


def _interval(tests: Sequence[Test], values: Sequence[Any]) -> list[Condition]:
    """The tightest lower and upper threshold among the tests."""
    above = [t for t, negated in tests if not negated]
    below = [t for t, negated in tests if negated]
    lower = [Condition(">", values[max(above)])] if above else []
    return lower + ([Condition("<=", values[min(below)])] if below else [])
