"""DuckDB, which can name a column's type."""

from collections.abc import Collection, Sequence

from lpmodels.inputs.quantities import in_single_precision
from lpmodels.inputs.spellings import PADDING
from lpmodels.sql.dialects.base import ODD_NUMBER, Dialect, is_short, single_of
from lpmodels.sql.layout import listing

_PADDING = " || ".join(f"CHR({ord(blank)})" for blank in PADDING)
_LOCAL = "'DATE', 'TIMESTAMP', 'TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP_NS'"
_TYPES = {
    "local date": _LOCAL,
    "date": _LOCAL,
    "UTC date": "'TIMESTAMP WITH TIME ZONE'",
    "time": "'TIME'",
    "duration": "'INTERVAL'",
}


class DuckDB(Dialect):
    name = "DuckDB"
    kinds = ("number", *_TYPES)

    def unfit_quantity(self, x: str, kind: str) -> str:
        if kind == "number":
            return f"ISINF({x} + 0e0)"
        other_type = f"TYPEOF({x}) NOT IN ({_TYPES[kind]})"
        return other_type if kind in ("time", "duration") else f"{other_type} OR ISINF({x})"

    def blank_number(self, x: str) -> str:
        return f"{x} IS NULL OR ISNAN({x})"

    def at_most(self, x: str, cut: float) -> str:
        return f"{x} <= {self._in_own_type(x, cut, in_single_precision(cut))}"

    def equals(self, x: str, code: float) -> str:
        return f"{x} = {self._in_own_type(x, code, single_of(code))}"

    def _in_own_type(self, x: str, value: float, single: float) -> str:
        """The value, or ``single`` against a FLOAT. A short decimal is cast so by itself."""
        if is_short(value) and "e" not in repr(value) and abs(value) < 1e6:
            return repr(value).removesuffix(".0")
        if single == value:
            return self.double(value)
        return f"IF(TYPEOF({x}) = 'FLOAT', {self.double(single)}, {self.double(value)})"

    def seconds(self, x: str, kind: str) -> str:
        return f"EPOCH({x})"

    def unfit_text(self, x: str) -> str:
        return f"TYPEOF({x}) <> 'VARCHAR' AND NOT STARTS_WITH(TYPEOF({x}), 'ENUM')"

    def as_text(self, x: str) -> str:
        return f"{x}::TEXT"

    def exact_text(self, x: str, levels: Sequence[str]) -> str:
        return f'{x} COLLATE "binary"'

    def spells(self, x: str, words: Collection[str], numbers: bool) -> str:
        cell = self.exact_text(f"LOWER(TRIM({x}::TEXT, {_PADDING}))", ())
        condition = f"{cell} IN ({self.texts(words)})"
        return f"{condition} OR {cell} ~ '{ODD_NUMBER}'" if numbers else condition

    def code(self, x: str) -> str:
        return f"{x}::TEXT::DOUBLE"  # through text, so that a FLOAT's 0.1 is 0.1

    def unfit_code(self, x: str, levels: Sequence[str]) -> str:
        return f"REGEXP_MATCHES({x}::TEXT, '^ *0[0-9]|_')"

    def flag(self, x: str) -> tuple[str, str]:
        return f"{x}::DOUBLE", f"ISINF({x}::DOUBLE)"

    def ranked(self, keys: Sequence[str], rank: int) -> str:
        return listing("LIST_SORT([", keys, f"])[-{rank}]")
