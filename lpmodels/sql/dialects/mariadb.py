"""MariaDB, which casts in silence, and whose usual collations ignore case and padding."""

import re
from collections.abc import Collection, Sequence

from lpmodels.sql.dialects.base import FRAGILE, ODD_NUMBER, SIXTEEN_DIGITS, Dialect
from lpmodels.sql.layout import listing

_PADDED = "^[[:space:]\u00a0]+|[[:space:]\u00a0]+$"
_DATE = "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[1-3])"  # and not 0000-00-00
_FORMS = {
    "number": "^-?[.0-9]+(e[-+]?[0-9]+)?$",
    "local date": _DATE,
    "date": _DATE,
    "time": "^[0-2][0-9]:",
}


class MariaDB(Dialect):
    name = "MariaDB"
    kinds = tuple(_FORMS)  # no type keeps a time zone, and TIME holds only 35 days
    quote = "`"
    integer_type = "SIGNED"

    def text(self, value: str) -> str:
        """Bytes are the same whatever the connection's character set, whether or not a backslash
        escapes, and in a generated column, which garbles other text that is not ASCII."""
        if value.isascii() and not FRAGILE.search(value):
            return super().text(value)
        note = f" /* {value} */" if re.fullmatch(r"[\w -]+", value) else ""
        return f"CONVERT(X'{value.encode().hex()}' USING utf8mb4){note}"

    def unfit_quantity(self, x: str, kind: str) -> str:
        return f"{_is_text(x)} OR CONCAT({x}) NOT REGEXP '{_FORMS[kind]}'"

    def seconds(self, x: str, kind: str) -> str:
        if kind == "time":
            return f"(HOUR({x}) * 3600 + MINUTE({x}) * 60 + SECOND({x}) + MICROSECOND({x}) / 1e6)"
        return f"TIMESTAMPDIFF(MICROSECOND, TIMESTAMP '1970-01-01 00:00:00', {x}) / 1e6"

    def unfit_text(self, x: str) -> str:
        return f"{x} IS NOT NULL AND CHARSET({x}) = 'binary'"

    def exact_text(self, x: str, levels: Sequence[str]) -> str:
        if all(level.isascii() for level in levels):
            return f"CAST({x} AS BINARY)"
        return f"CAST(CONVERT({x} USING utf8mb4) AS BINARY)"

    def spells(self, x: str, words: Collection[str], numbers: bool) -> str:
        text = f"LOWER(CONVERT({x} USING utf8mb4))"
        cell = f"REGEXP_REPLACE({text}, {self.text(_PADDED)}, '')"
        condition = f"CAST({cell} AS BINARY) IN ({self.texts(words)})"
        return f"{condition} OR {cell} REGEXP '{ODD_NUMBER}'" if numbers else condition

    def code(self, x: str) -> str:
        return f"CAST(CONCAT({x}) AS DOUBLE)"  # through text, so that a FLOAT's 0.1 is 0.1

    def unfit_code(self, x: str, levels: Sequence[str]) -> str:
        return f"CONCAT({x}) NOT REGEXP '^-?(0|[1-9][0-9]*)([.][0-9]+)?(e[-+]?[0-9]+)?$'"

    def chosen(self, place: str, names: Sequence[str]) -> str:
        return f"ELT({place}, {self.texts(names)})"

    def ranked(self, keys: Sequence[str], rank: int) -> str:
        """JSON_NORMALIZE sorts an object's keys, and nothing else sorts without a subquery."""
        pairs = [f"{key} + {SIXTEEN_DIGITS}, 0" for key in keys]
        rising = listing("JSON_KEYS(JSON_NORMALIZE(JSON_OBJECT(", pairs, ")))")
        found = f"JSON_VALUE({rising}, '$[{len(keys) - rank}]')"
        return f"{self.whole(found)} - {SIXTEEN_DIGITS}"


def _is_text(x: str) -> str:
    """Only text and bytes have a collation of their own, which makes them less coercible."""
    return f"COERCIBILITY({x}) < COERCIBILITY('')"
