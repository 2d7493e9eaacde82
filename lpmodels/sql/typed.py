"""Reading cells in a database whose columns have types, such as DuckDB or PostgreSQL.

The expression does not know those types. So it reads each cell's text, which every type has, and
which holds a number's exact digits.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from lpmodels.inputs.quantities import DATES, DAY
from lpmodels.inputs.spellings import CODE, MISSING, NUMBER, PADDING, TRUTH, Categories, upper_cases
from lpmodels.sql.cells import Cells, derived
from lpmodels.sql.dialects import translated
from lpmodels.sql.pieces import every, identifier, listed, literal

_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"
_ZONE = r" ?(Z|[-+]\d\d(:?\d\d){0,2})"
_SPELLINGS = {
    "number": "|".join([NUMBER.pattern, *TRUTH]),
    "local date": rf"\d{{4}}-\d\d-\d\d([ T]{_CLOCK})?",
    "UTC date": rf"\d{{4}}-\d\d-\d\d[ T]{_CLOCK}{_ZONE}",
    "date": rf"\d{{4}}-\d\d-\d\d([ T]{_CLOCK}({_ZONE})?)?",
    "time": f"{_CLOCK}({_ZONE})?",
    "duration": r"-?\d+ days?|(-?\d+ days? )?[-+]?\d+:\d\d:\d\d(\.\d+)?",
}
_SIX_DIGITS = r"-?[0.]*(\d\.?){1,6}[0.]*(e.*)?"
_IS_SINGLE = {"duckdb": "TYPEOF({}) = 'FLOAT'", "postgres": "CAST(PG_TYPEOF({}) AS TEXT) = 'real'"}
_SIGNED_NAN = "-nan"  # as DuckDB may write one


class TypedCells(Cells):
    kinds = tuple(_SPELLINGS)

    def __init__(self, missing: Collection[str], dialect: str) -> None:
        super().__init__(missing, dialect)
        self._parts: list[str] = []
        self._readings: dict[str, str] = {}
        self._readable: list[str] = []

    def quantity(self, name: str, kind: str) -> None:
        column, cell = identifier(name), self._cell(name)
        absent, spelled = self._absent(cell, MISSING | {"", _SIGNED_NAN}), _spells(cell, kind)
        value = _measured(cell, kind)
        if kind == "number" and self.dialect in _IS_SINGLE:
            # As in ``in_single_precision``, a short number is what it spells, such as 3.4.
            single = self._part("single", _IS_SINGLE[self.dialect].format(column))
            value = (
                f"CASE WHEN {single} AND NOT {_matches(cell, _SIX_DIGITS)} "
                f"THEN CAST(CAST({cell} AS FLOAT) AS DOUBLE) ELSE {value} END"
            )
        self._readings[column] = f"CASE WHEN {absent} THEN NULL WHEN {spelled} THEN {value} END"
        self._readable.append(f"({absent} OR {spelled})")

    def category(self, name: str, levels: Sequence[str]) -> None:
        if self.dialect == "postgres" and any("\0" in level for level in levels):
            raise ValueError(
                f"PostgreSQL's text cannot hold the NUL character in a category of {name!r}. "
                "Remove it and fit again."
            )
        column, cell, known = identifier(name), self._cell(name), Categories(levels)
        cases = [f"WHEN {self._absent(cell, known.missing | {_SIGNED_NAN} - {*levels})} THEN NULL"]
        if padded := [level for level in levels if level != level.strip(PADDING)]:
            text = self._part("text", f"CAST({column} AS TEXT)")
            cases.insert(0, f"WHEN {text} IN ({listed(padded)}) THEN {text}")
        cases += [
            f"WHEN {cell} = {literal(spelling)} THEN {literal(level)}"
            for spelling, level in known.by_text.items()
            if spelling != level
        ]
        if known.by_number:
            pairs = (f"WHEN {literal(x)} THEN {literal(v)}" for x, v in known.by_number.items())
            cases += [
                f"WHEN {cell} IN ({listed(levels)}) OR {_matches(cell, CODE.pattern)} THEN {cell}",
                f"WHEN {_spells(cell, 'number')} "
                f"THEN CASE {_measured(cell, 'number')} {' '.join(pairs)} ELSE {cell} END",
            ]
        otherwise = _in_any_case(cell, known.by_lower_case)
        self._readings[column] = f"CASE {' '.join(cases)} ELSE {otherwise} END"

    def query(self) -> str:
        # The innermost query has no alias, which DuckDB would prefer to a column of that name.
        query = f"SELECT {self._listed(self._readings)}"
        readings = (f"{reading} AS {column}" for column, reading in self._readings.items())
        for columns in (self._parts, readings):
            query = f"SELECT {self._listed(columns)}\nFROM {derived(query, self.dialect)}"
        if self._readable:
            query += f"\nWHERE {translated(every(self._readable), self.dialect)}"
        return query

    def _listed(self, columns: Iterable[str]) -> str:
        return ",\n".join(translated(column, self.dialect) for column in columns)

    def _part(self, role: str, expression: str) -> str:
        alias = f"{role}_{len(self._readings)}"
        self._parts.append(f"{expression} AS {alias}")
        return alias

    def _cell(self, name: str) -> str:
        padding = " || ".join(f"CHR({ord(blank)})" for blank in PADDING)
        return self._part("cell", f"TRIM(CAST({identifier(name)} AS TEXT), {padding})")

    def _absent(self, cell: str, usual: Iterable[str]) -> str:
        absent = f"{cell} IS NULL OR {cell} IN ({listed(sorted({*usual, *self.missing}))})"
        if self.missing_numbers:
            number = f"CASE WHEN {_matches(cell, NUMBER.pattern)} THEN CAST({cell} AS DOUBLE) END"
            absent += f" OR {number} IN ({listed(self.missing_numbers)})"
        return absent


def _in_any_case(cell: str, levels: Mapping[str, str]) -> str:
    """The level of a lower-case word, or else the cell. LOWER would depend on the locale."""
    capitals = upper_cases(levels)
    if not capitals:
        return cell
    lowered = f"TRANSLATE({cell}, {listed(map(''.join, [capitals.values(), capitals]))})"
    pairs = (f"WHEN {literal(word)} THEN {literal(level)}" for word, level in levels.items())
    return f"CASE {lowered} {' '.join(pairs)} ELSE {cell} END"


def _matches(cell: str, pattern: str) -> str:
    plain = pattern.replace(r"\d", "[0-9]").replace(r"\.", "[.]")
    return f"REGEXP_LIKE({cell}, {literal(f'^({plain})$')})"


def _spells(cell: str, kind: str) -> str:
    return _matches(f"LOWER({cell})" if kind == "number" else cell, _SPELLINGS[kind])


def _measured(cell: str, kind: str) -> str:
    if kind == "number":
        truths = " ".join(f"WHEN '{word}' THEN {int(x)}" for word, x in TRUTH.items())
        return f"CASE LOWER({cell}) {truths} ELSE CAST({cell} AS DOUBLE) END"
    if kind == "duration":
        return _seconds(f"REPLACE({cell}, '+', '')", "INTERVAL")  # DuckDB takes no plus sign
    moment = cell if kind in DATES else f"'1970-01-01 ' || {cell}"
    seconds = (  # without a zone it is in UTC, whatever the connection's zone
        f"CASE WHEN {_matches(cell, f'.*{_CLOCK}{_ZONE}')} THEN {_seconds(moment, 'TIMESTAMPTZ')} "
        f"ELSE {_seconds(moment, 'TIMESTAMP')} END"
    )
    days = f"{seconds} / {DAY}"
    return days if kind in DATES else f"{seconds} - {DAY} * FLOOR({days})"


def _seconds(text: str, sql_type: str) -> str:
    return f"CAST(TIME_TO_UNIX(CAST({text} AS {sql_type})) AS DOUBLE)"
