"""SQLite, where each cell has a type of its own, and a date is ISO text."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from lpmodels.inputs.spellings import PADDING, upper_cases
from lpmodels.sql.dialects.base import Dialect
from lpmodels.sql.layout import case

_PADDING = f"CHAR({', '.join(str(ord(blank)) for blank in PADDING)})"
_EPOCH, _BARE_TIME = 2440587.5, 2451544.5  # the Julian days of 1970-01-01 and 2000-01-01
_NEAR_A_TIE = 0.498  # of the step between two doubles


class SQLite(Dialect):
    name = "SQLite"
    kinds = ("number", "local date", "UTC date", "date", "time")
    quote = "`"  # an unknown name in double quotes would be read as text, in silence
    character = "CHAR"
    least, greatest = "MIN", "MAX"
    double_type, integer_type = "REAL", "INTEGER"
    ticks = 1000

    def double(self, value: float) -> str:
        """SQLite rounds twice, so digits that lie midway between two doubles may give the wrong
        one. More digits lie nearer to the right one."""
        digits = repr(value)
        miss = abs(Fraction(digits) - Fraction(value)) / Fraction(math.ulp(value))
        return digits if miss < _NEAR_A_TIE and "e" not in digits else f"{value:#.18g}"

    def truth(self, value: bool) -> str:
        return str(int(value))  # TRUE may name a column

    def unfit_quantity(self, x: str, kind: str) -> str:
        if kind == "number":
            return f"TYPEOF({x}) IN ('text', 'blob') OR ABS({x}) = 9e999"
        form = "[0-9][0-9]:*" if kind == "time" else "[0-9][0-9][0-9][0-9]-*"
        needs = [f"{x} GLOB '{form}'", f"JULIANDAY({x}) IS NOT NULL"]
        if kind != "date":
            needs.append(f"{x} {'GLOB' if kind == 'UTC date' else 'NOT GLOB'} '*:*[-+Zz]*'")
        return f"{x} IS NOT NULL AND NOT ({' AND '.join(needs)})"

    def seconds(self, x: str, kind: str) -> str:
        start = _BARE_TIME if kind == "time" else _EPOCH
        return f"ROUND((JULIANDAY({x}) - {start}) * 86400000) / 1000"

    def compared_moment(self, x: str, operator: str, moment: str, kind: str) -> str:
        return f"JULIANDAY({x}) {operator} JULIANDAY('{moment}')"

    def unfit_text(self, x: str) -> str:
        return f"TYPEOF({x}) NOT IN ('text', 'null')"

    def as_text(self, x: str) -> str:
        return f"{x} COLLATE BINARY"

    def exact_text(self, x: str, levels: Sequence[str]) -> str:
        return x  # a function's result does not take its column's collation

    def spells(self, x: str, words: Collection[str], numbers: bool) -> str:
        cell = f"LOWER(TRIM({x}, {_PADDING}))"
        conditions = [f"{cell} IN ({self.texts(words)})"]
        # LOWER knows only ASCII, so any other capital needs a pattern.
        patterns = [_in_any_case(word) for word in words if not word.isascii()]
        branches = [(f"{cell} GLOB {self.text(pattern)}", "1") for pattern in patterns]
        if branches:
            conditions.append(case(branches, "0"))
        if numbers:
            conditions.append(f"{cell} GLOB '*[.e+]*' AND {cell} NOT GLOB '*[^-+.e0-9]*'")
        return " OR ".join(conditions)

    def code(self, x: str) -> str:
        return f"CAST({x} AS NUMERIC)"

    def unfit_code(self, x: str, levels: Sequence[str]) -> str:
        plain = f"CAST({self.code(x)} AS TEXT)"
        return f"TYPEOF({x}) IN ('text', 'blob') AND {x} NOT IN ({plain}, {self.texts(levels)})"

    def chosen(self, place: str, names: Sequence[str]) -> str:
        return case([(str(at), self.text(x)) for at, x in enumerate(names, 1)], "NULL", place)


def _in_any_case(word: str) -> str:
    choices = {char: f"[{char}{capital}]" for char, capital in upper_cases([word]).items()}
    choices |= {char: f"[{char}]" for char in "*?["}
    return "".join(choices.get(char, char) for char in word)
