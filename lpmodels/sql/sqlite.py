"""Reading cells in SQLite, where each cell has a type of its own. This is SQLite's dialect."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from lpmodels.inputs.spellings import CODE, MISSING, PADDING, TRUTH, Categories, upper_cases
from lpmodels.sql import pieces
from lpmodels.sql.cells import Cells
from lpmodels.sql.dialects import translated

# Tests and readings of ``cell``, which is a column's value without its padding. A comparison with
# a CAST converts text only if all of it is a number. 2440587.5 is the Julian day of 1970-01-01,
# and SQLite puts a bare time on 2000-01-01, which is 2451544.5. It keeps whole milliseconds.
_IS_NUMBER = "CAST(cell AS NUMERIC) = cell"
_IS_CODE = (
    "typeof(cell) = 'text' AND cell NOT GLOB '*[^0-9]*' AND (cell GLOB '0?*' OR length(cell) > 15)"
)
_TRUTH = " ".join(f"WHEN lower(cell) = '{word}' THEN {float(x)}" for word, x in TRUTH.items())
_DAYS = "round((julianday(cell) - 2440587.5) * 86400000) / 86400000.0"
_IS_DATE = "cell GLOB '[0-9][0-9][0-9][0-9]-*'"
_HAS_ZONE = "cell GLOB '*:*[-+Zz]*'"
_READINGS = {
    "number": f"CASE WHEN {_IS_NUMBER} THEN CAST(cell AS REAL) {_TRUTH} END",
    "local date": f"CASE WHEN {_IS_DATE} AND NOT {_HAS_ZONE} THEN {_DAYS} END",
    "UTC date": f"CASE WHEN {_IS_DATE} AND {_HAS_ZONE} THEN {_DAYS} END",
    "date": f"CASE WHEN {_IS_DATE} THEN {_DAYS} END",
    "time": "CASE WHEN cell GLOB '[0-9][0-9]:*' OR cell GLOB '[0-9]:*' "
    "THEN (round((julianday(substr('0', instr(cell, ':') - 1) || cell) - 2451544.5) * 86400000)"
    " + 86400000) % 86400000 / 1000.0 END",
}


class SQLiteCells(Cells):
    kinds = tuple(_READINGS)

    def __init__(self, missing: Collection[str], dialect: str) -> None:
        super().__init__(missing, dialect)
        self._readings: dict[str, str] = {}
        self._quantities: list[str] = []

    def quantity(self, name: str, kind: str) -> None:
        """A cell that cannot be read stays text, which ``query`` sees."""
        self._quantities.append(_identifier(name))
        self._readings[_identifier(name)] = (
            f"CASE WHEN cell IN ({self._absent(MISSING | {''})}) THEN NULL "
            f"ELSE coalesce({_READINGS[kind]}, CAST(cell AS TEXT)) END"
        )

    def category(self, name: str, levels: Sequence[str]) -> None:
        column = _identifier(name)
        known, text = Categories(levels), "CAST(cell AS TEXT)"
        cases = [f"WHEN cell IN ({self._absent(known.missing)}) THEN NULL"]
        if padded := [level for level in levels if level != level.strip(PADDING)]:
            cases.insert(0, f"WHEN {column} COLLATE BINARY IN ({_listed(padded)}) THEN {column}")
        cases += [
            f"WHEN {text} = {_literal(cell)} THEN {_literal(level)}"
            for cell, level in known.by_text.items()
            if cell != level
        ]
        if any(map(CODE.fullmatch, levels)):  # SQLite would write a long REAL with an exponent
            cases.append("WHEN typeof(cell) = 'real' AND cell >= 1e15 THEN printf('%d', cell)")
        if known.by_number or known.by_lower_case:
            cases.append(f"WHEN typeof(cell) = 'text' AND cell IN ({_listed(levels)}) THEN cell")
        cases += [
            f"WHEN {_in_any_case(word)} THEN {_literal(level)}"
            for word, level in known.by_lower_case.items()
        ]
        if known.by_number:
            number = f"CASE WHEN {_IS_CODE} THEN NULL ELSE {_READINGS['number']} END"
            pairs = (f"WHEN {_literal(x)} THEN {_literal(v)}" for x, v in known.by_number.items())
            text = f"CASE {number} {' '.join(pairs)} ELSE {text} END"
        self._readings[column] = f"CASE {' '.join(cases)} ELSE {text} END"

    def query(self) -> str:
        padding = f"char({', '.join(str(ord(blank)) for blank in PADDING)})"
        columns = ",\n".join(
            f"(SELECT {reading} FROM (SELECT CASE typeof({column}) WHEN 'text' "
            f"THEN trim({column}, {padding}) ELSE {column} END AS cell)) AS {column}"
            for column, reading in self._readings.items()
        )
        kinds = ", ".join(f"typeof({column})" for column in self._quantities)
        return f"SELECT * FROM (SELECT\n{columns})\nWHERE 'text' NOT IN ({kinds})"

    def _absent(self, usual: Iterable[str]) -> str:
        return _listed([*sorted({*usual, *self.missing}), *self.missing_numbers])


def _in_any_case(word: str) -> str:
    """Whether the cell is this lower-case word. SQLite's ``lower`` knows only ASCII."""
    if word.isascii():
        return f"lower(cell) = {_literal(word)}"
    choices = {char: f"[{char}{capital}]" for char, capital in upper_cases([word]).items()}
    choices |= {char: f"[{char}]" for char in "*?["}
    pattern = "".join(choices.get(char, char) for char in word)
    return f"cell GLOB {_literal(pattern)}"


def _identifier(name: str) -> str:
    """In backticks, since SQLite reads an unknown name in double quotes as text, in silence."""
    return pieces.identifier(name, "`")


def _literal(value: Any) -> str:
    return translated(pieces.literal(value), "sqlite")


def _listed(values: Iterable[Any]) -> str:
    return translated(f"({pieces.listed(values)})", "sqlite")[1:-1]
