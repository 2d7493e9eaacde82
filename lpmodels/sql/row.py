"""The columns that an expression uses, and the checks of their types that stand before it."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from lpmodels.core.estimator import Source
from lpmodels.inputs.quantities import DATES, measured
from lpmodels.sql import layout
from lpmodels.sql.categories import CategoryColumn, category_column
from lpmodels.sql.dialects import dialect_named

_LARGEST_EXPONENT = 700  # PostgreSQL and MariaDB raise an error not far beyond


class Row:
    """Writes functions of single columns, for one database.

    ``source`` tells which cells meant no value in the file that the model was fitted on.
    """

    def __init__(self, dialect: str = "sqlite", source: Source | None = None) -> None:
        self.dialect, self._source = dialect_named(dialect), source or Source()
        self._names: dict[str, str] = {}
        self._unfit: dict[str, None] = {}  # conditions, each once and in order
        self._blanks: dict[str, str] = {}
        self._categories: dict[str, CategoryColumn] = {}

    # Constants and arithmetic

    def number(self, value: float) -> str:
        return self.dialect.number(value)

    def times(self, factor: float, expression: str) -> str:
        if factor == -1 and not expression.startswith("-"):  # since -- begins a comment
            return f"-{expression}"
        return expression if factor == 1 else f"{self.number(factor)} * {expression}"

    def least(self, values: Sequence[str]) -> str:
        return layout.extreme(self.dialect.least, values)

    def greatest(self, values: Sequence[str]) -> str:
        return layout.extreme(self.dialect.greatest, values)

    def exponent(self, expression: str) -> str:
        """Held to where its exponential neither overflows nor underflows."""
        least, greatest, most = self.dialect.least, self.dialect.greatest, _LARGEST_EXPONENT
        return f"{least}({most}, {greatest}(-{most}, {expression}))"

    def odds_share(self, log_odds: Sequence[str]) -> str:
        """The probability of a class, from the log-odds of each other class against it."""
        odds = [f"EXP({self.exponent(each)})" for each in log_odds]
        return f"1 / (1 + {odds[0] if len(odds) == 1 else layout.total(odds)})"

    # Quantities

    def measured(self, name: str, kind: str) -> str:
        """A cell that is not blank, as ``inputs.quantities.measured`` counts it."""
        return self.dialect.measured(self._quantity(name, kind), kind)

    def flag(self, name: str) -> tuple[str, str]:
        """A number column that may have the type of a truth value, and where it is blank."""
        cell, unfit = self.dialect.flag(self._column(name))
        self.refuse(unfit)
        codes = [f"{cell} = {self.number(code)}" for code in self._missing_codes("number")]
        return cell, " OR ".join([self.dialect.blank_number(cell), *codes])

    def is_blank(self, name: str, kind: str) -> str:
        x = self._quantity(name, kind)
        if name not in self._blanks:
            conditions = [self.dialect.blank_number(x) if kind == "number" else f"{x} IS NULL"]
            conditions += [self.equals(name, kind, code) for code in self._missing_codes(kind)]
            self._blanks[name] = " OR ".join(conditions)
        return self._blanks[name]

    def equals(self, name: str, kind: str, code: float) -> str:
        x = self._quantity(name, kind)
        if kind == "number":
            return self.dialect.equals(x, float(code))
        return self.dialect.compared(x, "=", code, kind)

    def at_most(self, name: str, kind: str, cut: float) -> str:
        x = self._quantity(name, kind)
        if kind == "number":
            return self.dialect.at_most(x, float(cut))
        return self.dialect.compared(x, "<=", cut, kind)

    def steps(
        self,
        name: str,
        kind: str,
        cuts: Sequence[float],
        values: Sequence[float],
        *,
        blank: float,
        codes: Mapping[float, float],
    ) -> str:
        """One value up to each cut and one beyond, with others for a blank and for each code."""
        branches = [(self.is_blank(name, kind), blank)]
        branches += [(self.equals(name, kind, code), value) for code, value in codes.items()]
        for cut, below, above in zip(cuts, values[:-1], values[1:], strict=True):
            if below != above:
                branches.append((self.at_most(name, kind, cut), below))
        return self._case(branches, values[-1])

    # Categories

    def by_level(self, name: str, values: Mapping[str, float], *, new: float, blank: float) -> str:
        """A value for each level that the model knows, for any other level, and for a blank."""
        if name not in self._categories:
            x, missing = self._column(name), self._source.missing
            self._categories[name] = category_column(self.dialect, x, list(values), missing)
            self._unfit |= dict.fromkeys(self._categories[name].unfit)
        column = self._categories[name]
        groups: dict[float, list[str]] = {}
        for level, value in values.items():
            if value != new:
                groups.setdefault(value, []).append(level)
        branches = [] if blank == new else [(column.blank, blank)]
        branches += [(column.among(levels), value) for value, levels in groups.items()]
        return self._case(branches, new)

    # The whole

    def refuse(self, condition: str) -> None:
        """Make the result NULL where the columns meet a condition."""
        self._unfit[condition] = None

    def checked(self, expression: str) -> str:
        """The finished text, which is NULL where a cell is not of its column's type."""
        return layout.finished(layout.case([(x, "NULL") for x in self._unfit], expression))

    def _case(self, branches: Sequence[tuple[str, float]], otherwise: float) -> str:
        written = [(condition, self.number(value)) for condition, value in branches]
        return layout.case(written, self.number(otherwise))

    def _quantity(self, name: str, kind: str) -> str:
        if kind not in self.dialect.kinds:
            raise ValueError(
                f"{self.dialect.name} has no type for column {name!r}, of the kind {kind}. "
                "Convert it to numbers, or to dates with no time zone, and fit again."
            )
        x = self._column(name)
        self.refuse(self.dialect.unfit_quantity(x, kind))
        return x

    def _column(self, name: str) -> str:
        key = name.lower() if self.dialect.names_ignore_case else name
        if self._names.setdefault(key, name) != name:
            raise ValueError(
                f"In {self.dialect.name}, the columns {self._names[key]!r} and {name!r} are one, "
                "since names ignore case. Rename one and fit again."
            )
        return self.dialect.identifier(name)

    def _missing_codes(self, kind: str) -> list[float]:
        """Those of the file's words for no value that a typed column can hold, such as -999."""
        codes = {self._value_of(cell, kind) for cell in self._source.missing}
        return sorted(code for code in codes if np.isfinite(code))

    def _value_of(self, cell: str, kind: str) -> float:
        """What a cell of the file stands for in a column of this kind, and NaN for nothing."""
        if kind == "number" and self._source.decimal == ",":
            cell = cell.replace(",", ".")
        if kind in DATES and sum(map(str.isdigit, cell)) < 6:  # no day, month and year
            return np.nan
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            if kind in DATES:
                day_first = bool(self._source.day_first) and not cell[:4].isdigit()
                cell, kind = str(pd.to_datetime(cell, dayfirst=day_first)), "date"
            return float(measured(pd.Series([cell], dtype=object), kind)[0])
        return np.nan
