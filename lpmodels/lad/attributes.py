"""One column of a raw table as binary tests: its bins, and its conditions in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpmodels.inputs.columns import as_dates
from lpmodels.inputs.frames import level_text, levels_in, numeric_column

Test = tuple[int, bool]  # an attribute's column, and whether the literal is its negation


class Condition(NamedTuple):
    """What a conjunction asks of one attribute, as ``=``, ``!=``, ``<=`` or ``>`` a value."""

    operator: str
    value: Any


@dataclass(frozen=True)
class Cuts:
    """Numbers, or dates as days from 1970: column t is ``value > cuts[t]``."""

    name: str
    cuts: tuple[float, ...]
    dates: bool = False

    @property
    def levels(self) -> None:
        return None

    @property
    def ordered(self) -> bool:
        return True

    @property
    def width(self) -> int:
        return len(self.cuts)

    def bins(self, column: pd.Series) -> np.ndarray:
        values = numeric_column(as_dates(column) if self.dates else column)
        return np.where(np.isnan(values), self.width + 1, np.searchsorted(self.cuts, values))

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return _interval(tests, self.cuts)

    def spell(self, value: float) -> str:
        if self.dates:
            moment = pd.Timestamp(0) + pd.Timedelta(days=value)
            return str(moment.round("s")).removesuffix(" 00:00:00")
        return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Levels:
    """Categories, known by their text: column t is ``value = levels[t]``.

    With an order, it is ``value > levels[t]``. Two levels need only one column, whose negation is
    the other level, so a level that training never had is unknown there and in an order.
    """

    name: str
    levels: tuple[str, ...]
    in_order: bool = False

    @property
    def dates(self) -> bool:
        return False

    @property
    def ordered(self) -> bool:
        return self.in_order or len(self.levels) == 2

    @property
    def width(self) -> int:
        return len(self.levels) - self.ordered

    def bins(self, column: pd.Series) -> np.ndarray:
        (codes, values), known = pd.factorize(column), self._bins_by_text()
        unseen = self.width + self.ordered
        bins = [known.get(level_text(value), unseen) for value in values]
        return np.array([*bins, self.width + 1])[codes]

    def unknown(self, column: pd.Series) -> list[str]:
        """The column's categories that are not among the levels."""
        known = self._bins_by_text()
        return [level for level in levels_in(column) if level not in known]

    def _bins_by_text(self) -> dict[str, int]:
        known = {level: code for code, level in enumerate(self.levels)}
        if set(self.levels) in ({"0", "1"}, {"False", "True"}):
            return {"0": 0, "False": 0, "1": 1, "True": 1} | known
        return known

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
