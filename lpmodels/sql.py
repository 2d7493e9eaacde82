"""Pieces of SQLite expressions. Whatever a name or a value holds, it stays a name or a value."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from lpmodels.inputs.spellings import CODE, MISSING, NUMBER, PADDING, TRUTH, Categories

OUTPUTS = ("prediction", "score")

# Tests and readings of ``cell``, which is a column's value without its padding. A comparison with
# a CAST converts text only if all of it is a number. 2440587.5 is the Julian day of 1970-01-01,
# and SQLite puts a bare time on 2000-01-01, which is 2451544.5. It keeps whole milliseconds.
_IS_NUMBER = "CAST(cell AS NUMERIC) = cell"
_IS_CODE = (
    "typeof(cell) = 'text' AND cell NOT GLOB '*[^0-9]*' AND (cell GLOB '0?*' OR length(cell) > 15)"
)
_TRUTH = " ".join(f"WHEN lower(cell) = '{word}' THEN {float(x)}" for word, x in TRUTH.items())
_READINGS = {
    "number": f"CASE WHEN {_IS_NUMBER} THEN CAST(cell AS REAL) {_TRUTH} END",
    "date": "CASE WHEN cell GLOB '[0-9][0-9][0-9][0-9]-*' "
    "THEN round((julianday(cell) - 2440587.5) * 86400000) / 86400000.0 END",
    "time": "CASE WHEN cell GLOB '[0-9][0-9]:*' OR cell GLOB '[0-9]:*' "
    "THEN (round((julianday(substr('0', instr(cell, ':') - 1) || cell) - 2451544.5) * 86400000)"
    " + 86400000) % 86400000 / 1000.0 END",
}


class Row:
    """The columns that an expression uses, each read once, as ``predict`` reads it.

    ``missing`` holds more cells that mean no value, besides those of every table.
    """

    def __init__(self, missing: Collection[str] = ()) -> None:
        self._missing = missing
        self._readings: dict[str, str] = {}
        self._quantities: list[str] = []

    def quantity(self, name: str, kind: str) -> str:
        """A column as ``inputs.quantities.measured`` counts it, and NULL where it is missing."""
        if kind not in _READINGS:
            raise ValueError(
                f"SQLite has no type for column {name!r}, of the kind {kind}. Convert it to "
                "numbers or dates, and fit again."
            )
        column = identifier(name)
        if column not in self._readings:
            self._quantities.append(column)
            self._readings[
                column
            ] = (  # a cell that cannot be read stays text, which ``select`` sees
                f"CASE WHEN cell IN ({self._absent(MISSING | {''})}) THEN NULL "
                f"ELSE coalesce({_READINGS[kind]}, CAST(cell AS TEXT)) END"
            )
        return column

    def category(self, name: str, levels: Sequence[str]) -> str:
        """A column as ``Categories.level`` reads it."""
        column = identifier(name)
        if column not in self._readings:
            known, text = Categories(levels), "CAST(cell AS TEXT)"
            cases = [f"WHEN cell IN ({self._absent(known.missing)}) THEN NULL"]
            if padded := [level for level in levels if level != level.strip(PADDING)]:
                cases.insert(0, f"WHEN {column} COLLATE BINARY IN ({listed(padded)}) THEN {column}")
            cases += [
                f"WHEN {text} = {literal(cell)} THEN {literal(level)}"
                for cell, level in known.by_text.items()
                if cell != level
            ]
            if any(map(CODE.fullmatch, levels)):  # SQLite would write a long REAL with an exponent
                cases.append("WHEN typeof(cell) = 'real' AND cell >= 1e15 THEN printf('%d', cell)")
            if known.by_number:
                number = f"CASE WHEN {_IS_CODE} THEN NULL ELSE {_READINGS['number']} END"
                pairs = (f"WHEN {literal(x)} THEN {literal(v)}" for x, v in known.by_number.items())
                cases.append(f"WHEN typeof(cell) = 'text' AND cell IN ({listed(levels)}) THEN cell")
                text = f"CASE {number} {' '.join(pairs)} ELSE {text} END"
            self._readings[column] = f"CASE {' '.join(cases)} ELSE {text} END"
        return column

    def select(self, expression: str) -> str:
        """The expression on the columns as read. It is NULL where ``predict`` refuses a cell."""
        if not self._readings:
            return expression
        padding = f"char({', '.join(str(ord(blank)) for blank in PADDING)})"
        columns = ",\n".join(
            f"(SELECT {reading} FROM (SELECT CASE typeof({column}) WHEN 'text' "
            f"THEN trim({column}, {padding}) ELSE {column} END AS cell)) AS {column}"
            for column, reading in self._readings.items()
        )
        kinds = ", ".join(f"typeof({column})" for column in self._quantities)
        readable = f"\nWHERE 'text' NOT IN ({kinds})" if kinds else ""
        return f"(SELECT {expression}\nFROM (SELECT\n{columns}){readable})"

    def _absent(self, usual: Iterable[str]) -> str:
        numbers = [float(cell) for cell in self._missing if NUMBER.fullmatch(cell)]
        return listed([*sorted({*usual, *self._missing}), *filter(np.isfinite, numbers)])


def identifier(name: str) -> str:
    """In backticks, since SQLite reads an unknown name in double quotes as text, in silence."""
    if "\0" in name:
        raise ValueError(f"SQL cannot name the column {name!r}. Rename it and fit again.")
    return "`" + name.replace("`", "``") + "`"


def literal(value: Any) -> str:
    if isinstance(value, str):
        quoted = "'" + value.replace("'", "''") + "'"
        return "(" + quoted.replace("\0", "' || char(0) || '") + ")" if "\0" in value else quoted
    whole = isinstance(value, int | np.integer | np.bool_)
    digits = repr(int(value) if whole else float(value))
    return f"({digits})" if digits.startswith("-") else digits


def listed(values: Iterable[Any]) -> str:
    return ", ".join(map(literal, values))


def total(terms: Sequence[str]) -> str:
    """A sum, nested so that SQLite's limit on an expression's depth is never near."""
    if len(terms) <= 20:
        return "(" + "\n + ".join(terms or ["0.0"]) + ")"
    half = len(terms) // 2
    return f"({total(terms[:half])}\n + {total(terms[half:])})"
