"""What every dialect provides. Its defaults are what most of them share.

An argument ``x`` is a quoted column. A method whose name begins with ``unfit`` gives a condition
that is true, or an error, where the column is not of the type that the model needs.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from lpmodels.inputs.quantities import DATES, DAY, in_single_precision
from lpmodels.sql.layout import check_size, extreme

FRAGILE = re.compile(r"[\x00-\x1f\\]")  # an editor, or a server's settings, may change these
ODD_NUMBER = "^[-+]?[0-9]*[.e+][-+e0-9]*$"  # such as 3.0, which is the category 3 to ``predict``
SIXTEEN_DIGITS = 5 * 10**15  # added to keys of at most 15 digits, it makes them sort as text
_LARGEST_INTEGER = 100_000  # of a constant that is written as one, so that no sum overflows


class Dialect(ABC):
    name: ClassVar[str]
    kinds: ClassVar[Collection[str]]  # of ``inputs.quantities``, that it has a type for
    names_ignore_case: ClassVar[bool] = True
    quote: ClassVar[str] = '"'
    character: ClassVar[str] = "CHR"
    least: ClassVar[str] = "LEAST"
    greatest: ClassVar[str] = "GREATEST"
    double_type: ClassVar[str] = "DOUBLE"
    integer_type: ClassVar[str] = "BIGINT"
    ticks: ClassVar[int] = 1_000_000  # in a second, of a date or a time

    # Names and constants. Whatever a name or a value holds, it stays a name or a value.

    def identifier(self, name: str) -> str:
        if "\0" in name:
            raise ValueError(f"SQL cannot name the column {name!r}. Rename it and fit again.")
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def text(self, value: str) -> str:
        quoted = "'" + value.replace("'", "''") + "'"
        joined = FRAGILE.sub(lambda found: f"' || {self.character}({ord(found[0])}) || '", quoted)
        return quoted if joined == quoted else f"({joined})"

    def number(self, value: float) -> str:
        """A constant with all its digits, on which arithmetic is in double precision."""
        value = float(value)
        if value.is_integer() and abs(value) < _LARGEST_INTEGER:
            return str(int(value))
        return self.double(value)

    def double(self, value: float) -> str:
        """Without an exponent it would be a DECIMAL, which rounds and overflows."""
        digits = repr(value)
        return digits if "e" in digits else f"{digits}e0"

    def label(self, value: Any) -> str:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, bool | np.bool_):
            return self.truth(bool(value))
        return str(value) if isinstance(value, int | np.integer) else self.double(float(value))

    def truth(self, value: bool) -> str:
        return str(value).upper()

    def whole(self, number: str) -> str:
        """A number that is whole already, as an integer."""
        return f"CAST({number} AS {self.integer_type})"

    # Numbers

    @abstractmethod
    def unfit_quantity(self, x: str, kind: str) -> str:
        """An infinite cell is unfit too."""

    def blank_number(self, x: str) -> str:
        return f"{x} IS NULL"

    def at_most(self, x: str, cut: float) -> str:
        """Where the type is not known, what a float32 holds for a short cut counts as that cut."""
        condition, single = f"{x} <= {self.number(cut)}", in_single_precision(cut)
        return condition if single == cut else f"{condition} OR {x} = {self.number(single)}"

    def equals(self, x: str, code: float) -> str:
        """Likewise for a code."""
        single = single_of(code)
        if single == code or not is_short(code):
            return f"{x} = {self.number(code)}"
        return f"{x} IN ({self.number(code)}, {self.number(single)})"

    # Dates, times and durations

    @abstractmethod
    def seconds(self, x: str, kind: str) -> str:
        """From 1970-01-01, from midnight, or of a duration, in double precision."""

    def measured(self, x: str, kind: str) -> str:
        """The column as ``inputs.quantities.measured`` counts it."""
        if kind == "number":
            return f"CAST({x} AS {self.double_type})"
        return f"{self.seconds(x, kind)} / {DAY}" if kind in DATES else self.seconds(x, kind)

    def compared(self, x: str, operator: str, value: float, kind: str) -> str:
        """The column against a value of ``measured``, written as a constant of its own type."""
        microseconds = self._last_tick(value, kind)
        if kind == "duration":
            return f"{x} {operator} INTERVAL '{microseconds / 1e6:.6f} seconds'"
        if kind == "time" and not 0 <= value < DAY:
            return f"{self.seconds(x, kind)} {operator} {self.number(value)}"
        day, clock = str(np.datetime64(microseconds, "us")).split("T")
        clock = clock.rstrip("0").removesuffix(".")
        return self.compared_moment(
            x, operator, clock if kind == "time" else f"{day} {clock}", kind
        )

    def compared_moment(self, x: str, operator: str, moment: str, kind: str) -> str:
        if kind == "UTC date":
            return f"{x} {operator} TIMESTAMPTZ '{moment}+00'"
        return f"{x} {operator} {'TIME' if kind == 'time' else 'TIMESTAMP'} '{moment}'"

    def _last_tick(self, value: float, kind: str) -> int:
        """In microseconds, the last moment that the database can hold at or before the value."""
        unit = DAY if kind in DATES else 1
        for ticks in (1, 1000, self.ticks):
            count = round(value * unit * ticks)
            if count / (unit * ticks) == value:
                break
        if count / (unit * ticks) > value:
            count -= 1
        return count * (1_000_000 // ticks)

    # Categories

    @abstractmethod
    def unfit_text(self, x: str) -> str | None:
        """None if ``spells`` is an error on any other type."""

    def as_text(self, x: str) -> str:
        """The whole cell, for ``exact_text``."""
        return x

    @abstractmethod
    def exact_text(self, x: str, levels: Sequence[str]) -> str:
        """Some text for a comparison with these levels, in which every character counts."""

    @abstractmethod
    def spells(self, x: str, words: Collection[str], numbers: bool) -> str:
        """Whether the cell is one of these lower-case words, but for its case and padding.

        With ``numbers``, one that is written with a point, an exponent or a plus counts too.
        """

    @abstractmethod
    def code(self, x: str) -> str:
        """A column whose categories are numbers, as a number. It may have the type of text."""

    @abstractmethod
    def unfit_code(self, x: str, levels: Sequence[str]) -> str:
        """Text that ``code`` would mistake for a level, as it would 007 for 7, is unfit."""

    def flag(self, x: str) -> tuple[str, str]:
        """A column of truth values or of numbers, as a number, and where it is unfit."""
        return self.measured(x, "number"), self.unfit_quantity(x, "number")

    def texts(self, values: Iterable[str]) -> str:
        return ", ".join(map(self.text, values))

    # Reasons

    def ranked(self, keys: Sequence[str], rank: int) -> str:
        """The ``rank``-th greatest of these distinct integers, of at most 15 digits.

        Without a way to sort, it comes from the halves: if the top ``rank`` are i of one half and
        the rest of the other, it is the lesser of their last ones, and no other i gives more.
        """
        if rank == 1:
            return extreme(self.greatest, keys)
        if rank == len(keys):
            return extreme(self.least, keys)
        first, second = keys[: len(keys) // 2], keys[len(keys) // 2 :]
        choices: list[str] = []
        for i in range(max(rank - len(second), 0), min(rank, len(first)) + 1):
            lasts = [self.ranked(half, n) for half, n in ((first, i), (second, rank - i)) if n]
            choices.append(extreme(self.least, lasts))
            check_size(sum(map(len, choices)))
        return extreme(self.greatest, choices)

    def chosen(self, place: str, names: Sequence[str]) -> str:
        """The name at this place, counted from 1, and NULL for 0."""
        return f"(ARRAY[{self.texts(names)}])[{place}]"


def single_of(value: float) -> float:
    """What a float32 holds for a number, if it can hold it."""
    return float(np.float32(value)) if abs(value) < 1e38 else value


def is_short(value: float) -> bool:
    """Whether every float32 keeps so many digits."""
    return float(f"{value:.6g}") == value
