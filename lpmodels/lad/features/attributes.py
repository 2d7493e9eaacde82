"""One column of a raw table as binary tests: its bins, and the conditions that they stand for.

``Cuts`` and ``Levels`` read a column. ``LevelSets`` and ``Missing`` are more tests of the same
column, whose bins follow from those of that ``source``.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lpmodels.inputs.frames import level_positions, unknown_levels
from lpmodels.inputs.quantities import in_single_precision, measured, spelled
from lpmodels.kernels.binning import bins_of

Test = tuple[int, bool]  # an attribute's column, and whether the literal is its negation


class Condition(NamedTuple):
    """What a conjunction asks of one column.

    That is ``=``, ``!=``, ``<=`` or ``>`` a value, ``in`` or ``not in`` a tuple of levels, or
    ``is missing`` or ``is not missing``, with None.
    """

    operator: str
    value: Any


@dataclass(frozen=True)
class Cuts:
    """A quantity of a kind in ``inputs.quantities``: column t is ``value > cuts[t]``."""

    name: str
    cuts: tuple[float, ...]
    kind: str = "number"
    banded: bool = field(default=False, compare=False)  # whether codes got cuts of their own

    @property
    def source(self) -> Self:
        return self

    @property
    def ordered(self) -> bool:
        return True

    @property
    def width(self) -> int:
        return len(self.cuts)

    def bins(self, column: pd.Series) -> np.ndarray:
        values, cuts = measured(column, self.kind), np.array(self.cuts, float)
        if column.dtype in (np.float32, pd.Float32Dtype()):  # where 3.4 must not exceed 3.4
            cuts = np.maximum.accumulate(np.array([*map(in_single_precision, self.cuts)], float))
        return bins_of(values, cuts)

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return _interval(tests, self.cuts)

    def spell(self, value: Any) -> str:
        return spelled(value, self.kind)


@dataclass(frozen=True)
class Levels:
    """Categories, known by their text: column t is ``value = levels[t]``.

    With an order, it is ``value > levels[t]``. Two levels need only one column, whose negation is
    the other level, so a level that training never had is unknown there and in an order.
    ``declared`` is the whole order, where it has levels that training lacked. If ``pooled``,
    training had rare levels too, which are left unnamed and count as unknown ones.
    """

    name: str
    levels: tuple[str, ...]
    in_order: bool = False
    declared: tuple[str, ...] = ()
    pooled: bool = False

    @property
    def source(self) -> Self:
        return self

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

    def passes(self, test: Test) -> np.ndarray:
        """Without an order: whether each level passes, and last whether an unseen one does."""
        return (np.arange(len(self.levels) + 1) == test[0]) != test[1]

    def spell(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class LevelSets:
    """Levels in ordered parts: column t is true of the levels whose part is above t.

    ``parts`` has each level's part, and last that of a level that training never had.
    """

    source: Levels
    parts: tuple[int, ...]
    given: bool = field(default=False, compare=False)  # by the user, so that no fold learns them
    ordered = True

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def width(self) -> int:
        return max(self.parts)

    def bins_from(self, bins: np.ndarray) -> np.ndarray:
        return np.append(self.parts, self.width + 1)[bins]

    def passes(self, test: Test) -> np.ndarray:
        return (np.array(self.parts) > test[0]) != test[1]

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return [among(self.source.levels, np.all([*map(self.passes, tests)], axis=0))]


@dataclass(frozen=True)
class Missing:
    """One column, which is true where the source's are unknown, and is never unknown itself."""

    source: Cuts | Levels
    ordered = True
    width = 1

    @property
    def name(self) -> str:
        return self.source.name

    def bins_from(self, bins: np.ndarray) -> np.ndarray:
        return bins > self.source.width

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return [Condition("is not missing" if no else "is missing", None) for _, no in tests]


Attribute = Cuts | Levels | LevelSets | Missing


def family(source: Cuts | Levels, sets: LevelSets | None, missing: bool) -> list[Attribute]:
    """One column's attributes, in their order in a table. A constant has no test of its value."""
    own: list[Attribute | None] = [source, sets, Missing(source) if missing else None]
    return [attribute for attribute in own if attribute and attribute.width]


def sources(attributes: Sequence[Attribute]) -> list[Cuts | Levels]:
    """How each column that is tested is read."""
    return list({attribute.name: attribute.source for attribute in attributes}.values())


def among(levels: Sequence[str], passed: np.ndarray) -> Condition:
    """The condition that these levels pass. The last entry is for a level that is none of them."""
    named = tuple(levels[at] for at in np.flatnonzero(passed != passed[-1]).tolist())
    if len(named) == 1:
        return Condition("!=" if passed[-1] else "=", named[0])
    return Condition("not in" if passed[-1] else "in", named)


def _interval(tests: Sequence[Test], values: Sequence[Any]) -> list[Condition]:
    """The tightest lower and upper threshold among the tests."""
    above = [t for t, negated in tests if not negated]
    below = [t for t, negated in tests if negated]
    lower = [Condition(">", values[max(above)])] if above else []
    return lower + ([Condition("<=", values[min(below)])] if below else [])
