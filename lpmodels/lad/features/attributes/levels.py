"""A column of categories, tested level by level, or along their order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from lpmodels import sql
from lpmodels.core.records import Record
from lpmodels.inputs.frames import level_positions, unknown_levels
from lpmodels.lad.features.attributes.base import (
    Attribute,
    BinShares,
    Condition,
    NewLevels,
    Source,
    Test,
    interval,
    one_of,
)

_FEWEST_FOR_SETS = 4  # among three levels, every set is one level or all but one


class SavedLevels(Record):
    name: str
    levels: tuple[str, ...]
    in_order: bool
    declared: tuple[str, ...] = ()
    pooled: bool = False
    groups: tuple[tuple[str, ...], ...] = ()
    codes: tuple[str, ...] = ()
    parts: tuple[NonNegativeInt, ...] = ()
    is_missing: bool = False


@dataclass(frozen=True)
class Levels(Source):
    """Categories, known by their text: test t is ``value = levels[t]``.

    With an order, it is ``value > levels[t]``. Two levels need only one test, whose negation is
    the other level, so a level that training never had counts as missing there and in an order.
    ``declared`` is the whole order, where it has levels that training lacked. If ``pooled``,
    training had rare levels too, which are left unnamed and count as new ones. Each of
    ``groups`` is one level, for which its first member stands in ``levels``.
    """

    levels: tuple[str, ...]
    in_order: bool = False
    declared: tuple[str, ...] = ()
    pooled: bool = False
    groups: tuple[tuple[str, ...], ...] = ()

    record = SavedLevels

    @property
    def categories(self) -> tuple[str, ...]:
        return (*self._ordinary, *self.codes)

    @property
    def _ordinary(self) -> tuple[str, ...]:
        """All the levels but the special codes."""
        return self.declared or self._members(self.levels)

    def _members(self, levels: Iterable[str]) -> tuple[str, ...]:
        """These levels, each with the rest of its group."""
        group_of = {group[0]: group for group in self.groups}
        return tuple(member for level in levels for member in group_of.get(level, (level,)))

    @property
    def ordered(self) -> bool:
        return self.in_order or len(self.levels) == 2

    @property
    def width(self) -> int:
        return len(self.levels) - 1 if self.ordered else len(self.levels)

    @property
    def may_have_sets(self) -> bool:
        return not self.ordered and len(self.levels) >= _FEWEST_FOR_SETS

    def check_direction(self) -> None:
        if not self.in_order:
            raise ValueError(
                f"A monotone direction needs an order in column {self.name!r}. "
                "Make it numbers or an ordered categorical."
            )

    # Bins

    @property
    def new_level_bin(self) -> int:
        return self.missing_bin if self.ordered else self.width

    def bins(self, column: pd.Series) -> np.ndarray:
        bins = np.append(self._category_bins(), [self.new_level_bin, self.missing_bin])
        return bins[level_positions(column, self.categories)]

    def _category_bins(self) -> np.ndarray:
        size_of = {group[0]: len(group) for group in self.groups}
        sizes = np.array([size_of.get(level, 1) for level in self.levels], int)
        bins = np.arange(len(self.levels)).repeat(sizes)
        if self.declared:  # a level's bin is the number of tests "> level" that it passes
            tested = [self.declared.index(level) for level in self.levels[:-1]]
            bins = np.searchsorted(tested, np.arange(len(self.declared)))
        return np.array([*bins, *self.code_bins()], int)

    def special_bins(self) -> dict[int, Condition]:
        if self.ordered:
            return super().special_bins()
        return {self.new_level_bin: Condition("not in", self.categories)} | super().special_bins()

    def blanks(self, column: pd.Series) -> np.ndarray:
        if self.pooled:  # a rare level may count as missing
            return super().blanks(column)
        return column.isna().to_numpy()

    def new_levels(self, column: pd.Series, shares: BinShares | None) -> NewLevels | None:
        if shares and not shares[self.name][self.new_level_bin]:
            outcome = "They are scored as a typical row is, and meet no rule of a rule set."
        elif shares and self.pooled:
            return None  # the model has learned what a rare level means
        elif self.ordered:
            outcome = "They count as missing."
        else:
            outcome = "They equal no known one."
        return NewLevels(unknown_levels(column, self.categories), outcome)

    # Words and SQL

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        if self.in_order:
            return interval(tests, self.levels)
        if self.ordered:
            first, second = self.levels
            return [one_of(self._members([first if negated else second])) for _, negated in tests]
        return [one_of(self._members([self.levels[t]]), negated) for t, negated in tests]

    def among(self, passed: np.ndarray) -> Condition:
        """The condition that these levels pass. The last entry is for any other level."""
        others_pass = bool(passed[-1])
        named = [self.levels[at] for at in np.flatnonzero(passed != others_pass).tolist()]
        return one_of(self._members(named), negated=others_pass)

    def besides_codes(self, conditions: Sequence[Condition]) -> list[Condition]:
        operators = {each.operator for each in conditions}
        if not self.codes or not operators <= {"!=", "not in", "is not missing"}:
            return list(conditions)
        shut_out = [level for each in conditions for level in _named(each)]
        return [one_of([*shut_out, *self.codes], negated=True)]

    def joined(self, asked: Mapping[Attribute, Sequence[Test]], as_sets: bool) -> list[Condition]:
        if self.ordered or not as_sets:
            return super().joined(asked, as_sets)
        passed = [attribute.passes(test) for attribute, tests in asked.items() for test in tests]
        return [self.among(np.all(passed, axis=0))]

    def case_sql(self, values: np.ndarray, row: sql.Row) -> str:
        of_levels = dict(zip(self.categories, values[self._category_bins()].tolist(), strict=True))
        new, blank = values[self.new_level_bin], values[self.missing_bin]
        return row.by_level(self.name, of_levels, new=new, blank=blank)

    # The bands of a scorecard

    def _groups(self, holds: np.ndarray) -> Iterator[tuple[np.ndarray, list[Condition]]]:
        """Without an order, any levels on which the same rules hold share a band."""
        if self.ordered:
            yield from super()._groups(holds)
            return
        group_of_bin = np.unique(holds, axis=0, return_inverse=True)[1].ravel()
        for group in dict.fromkeys(group_of_bin.tolist()):
            members = group_of_bin == group
            conditions = [] if members.all() else [self.among(members)]
            yield np.flatnonzero(members), conditions

    def _any_value(self) -> Condition:
        return Condition("in", self._ordinary) if self.ordered else super()._any_value()

    def _missing_words(self) -> str:
        words = super()._missing_words()
        return f"{words} or a new level" if self.ordered else words

    # The saved form

    def saved_fields(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_saved(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            name=fields["name"],
            levels=fields["levels"],
            in_order=fields["in_order"],
            declared=fields["declared"],
            pooled=fields["pooled"],
            groups=fields["groups"],
            codes=fields["codes"],
        )

    def check(self) -> None:
        if len(set(self.categories)) < len(self.categories):
            raise ValueError("a name is repeated")
        for group in self.groups:
            if self.in_order or not group or group[0] not in self.levels:
                raise ValueError("groups do not fit their levels")
        if self.declared:
            as_declared = tuple(level for level in self.declared if level in self.levels)
            if not self.in_order or self.levels != as_declared:
                raise ValueError("levels are not in their declared order")

    def compare_cuts(self, given: Sequence[Any]) -> tuple[Any, Any]:
        """These never agree: a column that ``cuts`` names is cut, or has no test."""
        return len(given), self.levels


def _named(condition: Condition) -> tuple[str, ...]:
    """The levels that a condition names."""
    if condition.value is None:
        return ()
    return condition.value if isinstance(condition.value, tuple) else (condition.value,)
