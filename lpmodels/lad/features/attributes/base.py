"""What every kind of attribute provides.

An attribute is a group of binary tests of one column. It puts each cell in a bin, numbered from 0
to ``width + 1``, and the bin decides every test. Test t is ``bin > t`` if the attribute is
``ordered``, and ``bin == t`` if not. The last bin is a missing cell's, which passes neither a test
nor its negation.

A ``Source`` reads the column. A ``Derived`` attribute has more tests of the same column, whose
bins follow from those of its source. After the bin of a missing cell, a source has one for each
special code. Its own tests take those as missing.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from lpmodels import sql
from lpmodels.core.records import Record

Test = tuple[int, bool]  # which of an attribute's tests, and whether it is negated

BinShares = Mapping[str, Sequence[float]]
"""For each column, the share of the training rows in each of its source's bins."""


class Condition(NamedTuple):
    """What a conjunction asks of one column.

    That is ``=``, ``!=``, ``<=`` or ``>`` a value, ``in`` or ``not in`` a tuple of levels, or
    ``is missing`` or ``is not missing``, with None.
    """

    operator: str
    value: Any


class NewLevels(NamedTuple):
    """Levels that a model does not know, and a sentence on what becomes of them."""

    levels: list[str]
    outcome: str


IS_MISSING = Condition("is missing", None)
IS_NOT_MISSING = Condition("is not missing", None)


class Attribute(ABC):
    """Some binary tests of one column. A kind subclasses ``Source`` or ``Derived``."""

    name: str  # of the column
    source: "Source"

    parameter: ClassVar[str] = ""  # the estimator's switch that asks for a derived kind
    tests_value: ClassVar[bool] = True  # whether a missing cell fails its tests and their negations
    tests_codes: ClassVar[bool] = False  # whether a special code can pass them
    worded_as_sets: ClassVar[bool] = False  # whether it makes a model word all levels as sets

    # Tests and bins

    @property
    @abstractmethod
    def width(self) -> int:
        """The number of its tests."""

    @property
    def ordered(self) -> bool:
        return True

    @abstractmethod
    def bins_from(self, source_bins: np.ndarray) -> np.ndarray:
        """The bins of cells that are in these bins of the source."""

    def passes(self, test: Test) -> np.ndarray:
        """Whether each bin of the source passes, but for that of a missing cell."""
        t, negated = test
        bins = self.bins_from(np.arange(self.source.width + 1))
        holds = bins > t if self.ordered else bins == t
        return holds != negated

    @abstractmethod
    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        """What it means to pass all these tests, in the column's own values."""

    def new_levels(self, column: pd.Series, shares: BinShares | None) -> NewLevels | None:
        """What to tell of a later table's levels that training never had. None is nothing."""
        return None

    # Learning

    @property
    def quantity(self) -> str | None:
        """The kind in ``inputs.quantities`` that it measures, if any. Linear terms need one."""
        return None

    @property
    def may_have_sets(self) -> bool:
        """Whether sets of its levels are worth learning."""
        return False

    @property
    def learned_from_target(self) -> bool:
        """Whether its bins have seen the target, so that each fold must learn them again."""
        return False

    # A monotone direction

    def direction(self, of_column: int) -> int:
        """The direction of its tests, +1, -1 or 0 for none, in a column that has this one."""
        return of_column

    def check_direction(self) -> None:
        """Raise ValueError if its tests cannot have a direction."""
        return None

    # Pruning, and the parameter ``cuts``

    def cuts_needed(self, used: Sequence[int]) -> list[float] | None:
        """The cuts that keep these tests. None if it cannot lose single tests."""
        return None

    def cuts_to_name(self, moved: bool) -> list[float] | None:
        """The cuts that another fit must be given, where ``max_cuts`` alone would choose others.

        ``moved`` says whether this fit was free to move its cuts to round numbers.
        """
        return None

    def with_cuts(self, cuts: Sequence[float]) -> Self:
        """The attribute that is left when its column keeps only these cuts."""
        return self

    def bins_with_cuts(self, cuts: Sequence[float], bins: np.ndarray) -> np.ndarray:
        """That attribute's bins, from this one's."""
        return bins

    # The saved form

    @abstractmethod
    def saved_fields(self) -> dict[str, Any]:
        """Its part of the column's record."""

    def check(self) -> None:
        """Raise ValueError if a saved file has given it fields that no fit gives."""
        return None


@dataclass(frozen=True)
class Source(Attribute):
    """An attribute that reads its column. It words each condition, and writes its bins in SQL."""

    name: str
    codes: tuple[Any, ...] = field(default=(), kw_only=True)  # special values, outside any order

    record: ClassVar[type[Record]]  # with a field or more for each kind that may derive from it

    @property
    def source(self) -> Self:  # type: ignore[override]
        return self

    @property
    def categories(self) -> tuple[str, ...]:
        """All the levels that the model knows. A quantity has none."""
        return ()

    # Bins

    @abstractmethod
    def bins(self, column: pd.Series) -> np.ndarray:
        """Each cell's bin."""

    def bins_from(self, source_bins: np.ndarray) -> np.ndarray:
        return np.minimum(source_bins, self.missing_bin) if self.codes else source_bins

    @property
    def missing_bin(self) -> int:
        return self.width + 1

    @property
    def bin_count(self) -> int:
        return self.missing_bin + 1 + len(self.codes)

    def code_bins(self) -> dict[int, Condition]:
        """The bin of each special code, and what it asks."""
        numbered = enumerate(self.codes, start=self.missing_bin + 1)
        return {b: Condition("=", code) for b, code in numbered}

    def special_bins(self) -> dict[int, Condition]:
        """The bins that a later cell may fall in though no training row did, and what each asks."""
        return {self.missing_bin: IS_MISSING} | self.code_bins()

    def blanks(self, column: pd.Series) -> np.ndarray:
        """Which training cells count as missing."""
        return self.bins(column) == self.missing_bin

    # Words and SQL

    def spell(self, value: Any) -> str:
        return str(value)

    def joined(self, asked: Mapping[Attribute, Sequence[Test]], as_sets: bool) -> list[Condition]:
        """The conditions for tests of the column's value, which several attributes may have."""
        return [each for attribute, tests in asked.items() for each in attribute.conditions(tests)]

    @abstractmethod
    def besides_codes(self, conditions: Sequence[Condition]) -> list[Condition]:
        """The conditions, and one more that shuts out any special code that would meet them."""

    def phrase(self, conditions: Sequence[Condition]) -> str:
        """The column's part of a rule, such as ``2 < a <= 5`` or ``town in {Ayr, Ely}``."""
        words = list(map(self._words, conditions))
        if [each.operator for each in conditions[:2]] == [">", "<="]:
            low, high = (self.spell(each.value) for each in conditions[:2])
            words[:2] = [f"{low} < {self.name} <= {high}"]
        return " and ".join(words)

    def _words(self, condition: Condition) -> str:
        operator, value = condition
        if value is None:
            return f"{self.name} {operator}"
        if isinstance(value, tuple):
            return f"{self.name} {operator} {{{', '.join(map(self.spell, value))}}}"
        return f"{self.name} {operator} {self.spell(value)}"

    @abstractmethod
    def case_sql(self, values: np.ndarray, row: sql.Row) -> str:
        """A SQL expression that gives a cell the value of its bin."""

    # The bands of a scorecard

    def bands(self, holds: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
        """Each group of bins on which the same rules hold, with that group in words.

        ``holds`` has a row for each bin and a column for each rule. Each special code has a
        band, and a missing cell's is last.
        """
        for bins, conditions in self._groups(holds[: self.missing_bin]):
            yield bins, self.phrase(self.besides_codes(conditions or [self._any_value()]))
        for b, condition in self.code_bins().items():
            yield np.array([b]), self.phrase([condition])
        yield np.array([self.missing_bin]), self._missing_words()

    def _groups(self, holds: np.ndarray) -> Iterator[tuple[np.ndarray, list[Condition]]]:
        """In an order, a band is a run of neighbouring bins."""
        changes = np.flatnonzero((holds[1:] != holds[:-1]).any(axis=1)) + 1
        for bins in np.split(np.arange(len(holds)), changes):
            first, last = int(bins[0]), int(bins[-1])
            tests = []
            if first > 0:
                tests.append((first - 1, False))
            if last < self.width:
                tests.append((last, True))
            yield bins, self.conditions(tests)

    def _any_value(self) -> Condition:
        return IS_NOT_MISSING

    def _missing_words(self) -> str:
        return self.phrase([IS_MISSING])

    # The saved form

    @classmethod
    @abstractmethod
    def from_saved(cls, fields: Mapping[str, Any]) -> Self:
        """From the fields of its record."""

    @abstractmethod
    def compare_cuts(self, given: Sequence[Any]) -> tuple[Any, Any]:
        """What the parameter ``cuts`` asks of the column and what it has, which should be equal."""


@dataclass(frozen=True)
class Derived(Attribute):
    """More tests of the column that ``source`` reads."""

    source: Source

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.source.name

    def with_cuts(self, cuts: Sequence[float]) -> Self:
        return replace(self, source=self.source.with_cuts(cuts))

    @classmethod
    @abstractmethod
    def from_saved(cls, source: Source, fields: Mapping[str, Any]) -> Self | None:
        """From the fields of its source's record. None if the column has no such tests."""


def interval(tests: Sequence[Test], thresholds: Sequence[Any]) -> list[Condition]:
    """The tightest lower and upper threshold, where test t is ``value > thresholds[t]``."""
    above = [t for t, negated in tests if not negated]
    below = [t for t, negated in tests if negated]
    conditions = []
    if above:
        conditions.append(Condition(">", thresholds[max(above)]))
    if below:
        conditions.append(Condition("<=", thresholds[min(below)]))
    return conditions


def one_of(values: Sequence[Any], negated: bool = False) -> Condition:
    """That a cell is one of these values, or none of them."""
    if len(values) == 1:
        return Condition("!=" if negated else "=", values[0])
    return Condition("not in" if negated else "in", tuple(values))
