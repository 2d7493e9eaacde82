"""From a file's text cells to typed columns."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.columns import MANY_NUMBERS, are_quantities
from lpmodels.inputs.spellings import ALSO_WORDS, CODE, MISSING, TRUTH, missing_among
from lpmodels.inputs.totals import totals_error, totals_row
from lpmodels.tables.dates import SHORT_YEAR, has_day_order, has_offset, looks_like_date, moments
from lpmodels.tables.formats import cell_text
from lpmodels.tables.levels import matching_levels
from lpmodels.tables.numbers import (
    DECORATED,
    MARKS,
    are_plain,
    bare_numbers,
    plain_numbers,
    possible_marks,
)
from lpmodels.tables.options import Options, cure

_SAMPLED = 100


@dataclass
class Cells:
    """A table as its file has it, indexed by the file's row numbers.

    Each method reads one column. A ``typed`` file records its own types. In a ``pointed`` one the
    decimal mark is a point by custom, so that 1.234 is no thousand. ``usual`` settles, with a
    warning, what this file and its options leave in doubt.
    """

    frame: pd.DataFrame
    options: Options
    typed: bool = False
    pointed: bool = False
    usual: Options = field(default_factory=Options)

    def table(self, names: Sequence[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self.inferred(name) for name in names}, self.frame.index)

    def check_no_totals(self, table: pd.DataFrame, among: pd.Index) -> None:
        """Refuse a row of totals ``among`` these rows. ``table`` has typed columns of all rows."""
        at = totals_row(table)
        if at is not None and table.index[at] in among:
            cells = self.frame.iloc[at]
            words = [cell for cell in cells if isinstance(cell, str) and not _is_number(cell)]
            raise totals_error(table.index[at], words)

    def inferred(self, name: str) -> pd.Series:
        """The column as what its values are."""
        if name in self.options.categories:
            return self.text(name).astype("category")
        if self.typed:
            return self.frame[name]
        if (bare := self._bare(name)) is not None:
            return bare
        cells = self._distinct(name)
        if _are_truths(cells):
            return self._truths(name, cells)
        if self._holds_dates(cells):
            return self.dates(name)
        if self._holds_numbers(cells):
            return self.numbers(name)
        self._warn_of_doubtful_levels(name, cells)
        return self.text(name)

    def spelling(self) -> dict[str, Any]:
        """The options that say how cells are spelled, as given or as the file shows them."""
        options, marks, orders = self.options, set[str](), set[bool]()
        if not self.typed:
            sample = replace(self, frame=self.frame.iloc[:: len(self.frame) // 1000 + 1])
            marks = sample.marks_shown
            for name in sample.date_columns():
                if len(readings := self._date_readings(name)) == 1:
                    orders |= {order for order in readings if order is not None}
        return {
            "missing": tuple(options.missing),
            "decimal": options.decimal or (next(iter(marks)) if len(marks) == 1 else None),
            "day_first": orders.pop() if len(orders) == 1 else options.day_first,
        }

    def date_columns(self) -> list[str]:
        return [name for name in self.frame if self._holds_dates(self._distinct(name))]

    def text(self, name: str) -> pd.Series:
        column = self.written(name)
        absent = {"", *(MISSING - ALSO_WORDS), *self.options.missing}
        cells = np.where(column.isin(absent), np.nan, column.to_numpy(object))
        return pd.Series(cells, column.index, dtype="str")

    def written(self, name: str) -> pd.Series:
        """Each cell's text, with nothing taken as missing."""
        column = self.frame[name]
        if self.typed:
            return column.astype(object).where(column.notna(), None).map(cell_text)
        return column

    def quantity(self, name: str) -> pd.Series:
        """Numbers, or truth values if the column has them."""
        cells = self._distinct(name)
        words = [cell for cell in cells if cell.lower() not in TRUTH]
        if len(words) == len(cells):
            return self.numbers(name)
        if words:
            raise self._stray(name, words[0], "true or false")
        return self._truths(name, cells)

    def numbers(self, name: str) -> pd.Series:
        if self.typed and self.frame[name].dtype.kind in "biuf":
            return self.frame[name]
        if (bare := self._bare(name)) is not None:
            return bare
        cells = self._distinct(name)
        plain = plain_numbers(cells, self._mark(name, cells))
        if None in plain:
            raise self._stray(name, cells[plain.index(None)], "numbers, all written alike")
        numbers = [number for number in plain if number]
        whole = all(len(number) < 19 and number.lstrip("+-").isdigit() for number in numbers)
        column = self._mapped(name, cells, list(map(int if whole else float, numbers)))
        return column if cells else column.astype(float)

    def dates(self, name: str, *, assume_utc: bool = False) -> pd.Series:
        """In UTC if the cells have offsets. Unless ``assume_utc``, all must have one, or none."""
        if self.typed and self.frame[name].dtype.kind == "M":
            return self.frame[name]
        cells, readings = self._distinct(name), self._date_readings(name)
        best = next(iter(readings.values()))
        if best.hasnans:
            cell = cells[best.isna().argmax()]
            wanted = "with four-digit years" if SHORT_YEAR.fullmatch(cell) else "all written alike"
            raise self._stray(name, cell, f"dates, {wanted}")
        if len(readings) > 1 and not readings[True].equals(readings[False]):
            place = self._place(name, cells[(readings[True] != readings[False]).argmax()])
            if (day_first := self.usual.day_first) is None:
                raise ValueError(
                    f"{place}, where the day or the month may come first. Give day_first=True "
                    "(--day-first) or day_first=False (--month-first)."
                )
            _warn(f"{place}. As in training, the {'day' if day_first else 'month'} comes first.")
            best = readings[day_first]
        zoned = list(map(has_offset, cells))
        if any(zoned):
            if not (all(zoned) or assume_utc):
                odd = cells[zoned.index(not zoned[0])]
                raise self._stray(name, odd, "dates that all have a time zone, or all have none")
            best = best.tz_localize("UTC")
        return (
            pd.Series(best, pd.Index(cells, object))
            .reindex(self.written(name).astype(object))
            .set_axis(self.frame.index)
        )

    def levels(self, name: str, known: Collection[Any]) -> pd.Series:
        """Categories, each as the one among ``known`` that it spells, or else as a new one."""
        column, exact = self.written(name), set(map(cell_text, known))
        absent = {"", *missing_among(exact), *self.options.missing}
        cells = [cell for cell in column.unique().tolist() if cell not in absent]
        mark = self.options.decimal or next(iter(possible_marks(cells)))
        level = dict(zip(cells, matching_levels(cells, known, mark), strict=True))
        return pd.Series(
            [level.get(cell) for cell in column.to_numpy()], column.index, dtype=object
        )

    @cached_property
    def _absent(self) -> set[str]:
        return {"", *MISSING, *self.options.missing}

    def _distinct(self, name: str) -> list[str]:
        """The column's values in order of appearance, less every marker of a missing one."""
        cells = np.asarray(self.written(name).unique(), object)
        return [cell for cell in cells.tolist() if cell not in self._absent]

    def _date_readings(self, name: str) -> dict[Any, pd.DatetimeIndex]:
        """The distinct cells as dates, under each ``day_first`` that reads the most of them."""
        cells, given = self._distinct(name), self.options.day_first
        orders = [True, False] if given is None and any(map(has_day_order, cells)) else [given]
        readings = {order: moments(cells, bool(order)) for order in orders}
        fewest = min(reading.isna().sum() for reading in readings.values())
        return {order: each for order, each in readings.items() if each.isna().sum() == fewest}

    def _bare(self, name: str) -> pd.Series | None:
        column = self.written(name)
        first = [cell for cell in column.iloc[:_SAMPLED].tolist() if cell not in self._absent]
        marks = [self.options.decimal] if self.options.decimal else list(possible_marks(first))
        return bare_numbers(column, self._absent, marks[0] if len(marks) == 1 else None)

    def _mapped(self, name: str, cells: list[str], values: list[Any]) -> pd.Series:
        return self.written(name).astype(object).map(dict(zip(cells, values, strict=True)))

    def _truths(self, name: str, cells: list[str]) -> pd.Series:
        column = self._mapped(name, cells, [TRUTH[cell.lower()] for cell in cells])
        return column.astype("boolean" if column.hasnans else bool)

    def _holds_dates(self, cells: list[str]) -> bool:
        sample = cells[:_SAMPLED]
        return 2 * sum(map(looks_like_date, sample)) > len(sample)

    def _holds_numbers(self, cells: list[str]) -> bool:
        """Whether the cells are numbers, or would be but for a few."""
        if 3 * sum(cell[0].isalpha() for cell in cells) > len(cells):
            return False
        if any(map(CODE.fullmatch, cells)):  # digits with leading zeros are codes, unless measured
            return any("." in cell or "," in cell for cell in cells) and all(
                map(DECORATED.fullmatch, cells)
            )
        if are_plain(cells):
            return True
        plain = plain_numbers(cells, next(iter(possible_marks(cells))))
        words = [cell for cell, number in zip(cells, plain, strict=True) if number is None]
        if not words or are_quantities([number for number in plain if number], words):
            return True
        figures = sum(bool(DECORATED.fullmatch(cell)) for cell in cells)
        either_mark = all(_is_number(cell) for cell in words)
        return either_mark or figures >= max(MANY_NUMBERS, 2 * (len(cells) - figures))

    def _mark(self, name: str, cells: list[str]) -> str:
        """The column's decimal mark: as given, as it shows, or as the other columns show."""
        if self.options.decimal:
            return self.options.decimal
        marks = list(possible_marks(cells))
        if len(marks) == 1 or not any("." in cell or "," in cell for cell in cells):
            return marks[0]
        point, comma = (plain_numbers(cells, mark) for mark in MARKS)
        doubtful = [c for c, a, b in zip(cells, point, comma, strict=True) if a and b and a != b]
        if not doubtful:
            return "."
        shown = self.marks_shown | ({"."} if self.pointed and "." in doubtful[0] else set())
        if len(shown) == 1:
            return shown.pop()
        if mark := self.usual.decimal:
            _warn(
                f"{self._place(name, doubtful[0])}. As in training, {mark!r} is the decimal mark."
            )
            return mark
        raise ValueError(
            f"{self._place(name, doubtful[0])}, where the mark may set off decimals or thousands. "
            f"Give {cure('decimal', '.')} or {cure('decimal', ',')}."
        )

    @cached_property
    def marks_shown(self) -> set[str]:
        """The decimal marks of the number columns that leave no doubt."""
        shown = set()
        for name in set(self.frame) - set(self.options.categories):
            cells = self._distinct(name)
            marks = [mark for mark in MARKS if None not in plain_numbers(cells, mark)]
            if len(marks) == 1:
                shown.add(marks[0])
        return shown

    def _place(self, name: str, cell: str) -> str:
        return f"Column {name!r} has {cell!r} in row {(self.written(name) == cell).idxmax()}"

    def _stray(self, name: str, cell: str, wanted: str) -> ValueError:
        in_first_row = self.written(name).iloc[0] == cell
        units = "delete the row if it holds units, " if in_first_row else ""
        return ValueError(
            f"{self._place(name, cell)}, but must hold {wanted}. Correct the cell, {units}or give "
            f"{cure('missing', [cell])} if it marks a missing value, or "
            f"{cure('categories', [name])} if the column holds categories."
        )

    def _warn_of_doubtful_levels(self, name: str, cells: list[str]) -> None:
        for word in sorted(ALSO_WORDS - {*self.options.missing}):
            if not (self.frame[name] == word).any():
                continue
            _warn(
                f"{self._place(name, word)}, which is kept as a category. Give "
                f"{cure('missing', [word])} if it marks a missing value, or "
                f"{cure('categories', [name])} if not."
            )
        spellings: dict[str, str] = {}
        for cell in cells:
            if (other := spellings.setdefault(cell.casefold(), cell)) != cell:
                _warn(
                    f"{self._place(name, cell)} and also {other!r}, which differ only in case. "
                    "Spell them alike if they are one category, and apart if they are two."
                )
                break


def _warn(message: str) -> None:
    warnings.warn(message, ModelWarning, stacklevel=2)


def _are_truths(cells: list[str]) -> bool:
    return bool(cells) and all(cell.lower() in TRUTH for cell in cells)


def _is_number(cell: str) -> bool:
    return any(plain_numbers([cell], mark)[0] for mark in MARKS)
