"""PostgreSQL. A generated column may not ask for a type, so a wrong one is made an error."""

from collections.abc import Collection, Sequence

from lpmodels.inputs.quantities import in_single_precision
from lpmodels.inputs.spellings import PADDING, upper_cases
from lpmodels.sql.dialects.base import ODD_NUMBER, SIXTEEN_DIGITS, Dialect, single_of
from lpmodels.sql.layout import listing

_PADDING = " || ".join(f"CHR({ord(blank)})" for blank in PADDING)

# TSRANGE takes only a timestamp with no zone, and ISFINITE does not take a difference of dates.
_UNFIT = {
    "number": "ABS({x} + 0.0) = 'Infinity'::FLOAT8",
    "local date": "NOT ISFINITE(LOWER(TSRANGE({x}, NULL)))",
    "date": "NOT ISFINITE(LOWER(TSRANGE({x}, NULL)))",
    "UTC date": "NOT ISFINITE(LOWER(TSRANGE({x} AT TIME ZONE 'UTC', NULL))) "
    "OR NOT ISFINITE({x} - {x})",
    "time": "ISEMPTY(TSRANGE(DATE '2000-01-01' + {x}, NULL))",
    "duration": "NOT ISFINITE({x})",
}


class Postgres(Dialect):
    name = "PostgreSQL"
    kinds = tuple(_UNFIT)
    names_ignore_case = False
    double_type = "FLOAT8"

    def text(self, value: str) -> str:
        if "\0" in value:
            raise ValueError(
                f"PostgreSQL's text cannot hold the NUL character in {value!r}. "
                "Remove it and fit again."
            )
        return super().text(value)

    def double(self, value: float) -> str:
        return f"{value!r}::FLOAT8"

    def unfit_quantity(self, x: str, kind: str) -> str:
        return _UNFIT[kind].format(x=x)

    def blank_number(self, x: str) -> str:
        return f"{x} IS NULL OR {x} = 'NaN'::FLOAT8"

    def at_most(self, x: str, cut: float) -> str:
        return f"{x} <= {_in_own_type(x, cut, in_single_precision(cut))}"

    def equals(self, x: str, code: float) -> str:
        return f"{x} = {_in_own_type(x, code, single_of(code))}"

    def seconds(self, x: str, kind: str) -> str:
        moment = f"{x} AT TIME ZONE 'UTC'" if kind == "UTC date" else x
        return f"EXTRACT(EPOCH FROM {moment})::FLOAT8"

    def unfit_text(self, x: str) -> None:
        return None

    def as_text(self, x: str) -> str:
        return f"{x}::TEXT"

    def exact_text(self, x: str, levels: Sequence[str]) -> str:
        return f'{x} COLLATE "C"'

    def spells(self, x: str, words: Collection[str], numbers: bool) -> str:
        cell = f'LOWER(BTRIM({x}, {_PADDING}) COLLATE "C")'  # which knows only ASCII
        capitals = {small: big for small, big in upper_cases(words).items() if not small.isascii()}
        if capitals:
            cell = f"TRANSLATE({cell}, {self.texts(map(''.join, [capitals.values(), capitals]))})"
        condition = f"{cell} IN ({self.texts(words)})"
        return f"{condition} OR {cell} ~ '{ODD_NUMBER}'" if numbers else condition

    def code(self, x: str) -> str:
        return f"{x}::TEXT::FLOAT8"  # through text, so that a REAL's 0.1 is 0.1

    def unfit_code(self, x: str, levels: Sequence[str]) -> str:
        return f"{x}::TEXT COLLATE \"C\" ~ '^ *0[0-9xX]'"

    def flag(self, x: str) -> tuple[str, str]:
        """Only text is a type that both a boolean and a double can be cast to."""
        cell = f"CASE {x}::TEXT WHEN 'true' THEN 1 WHEN 'false' THEN 0 ELSE {self.code(x)} END"
        return cell, self.unfit_quantity(cell, "number")

    def ranked(self, keys: Sequence[str], rank: int) -> str:
        """A text-search vector sorts its words, and nothing else sorts without a subquery."""
        words = [f"({key} + {SIXTEEN_DIGITS})::TEXT" for key in keys]
        rising = listing("TSVECTOR_TO_ARRAY(ARRAY_TO_TSVECTOR(ARRAY[", words, "]))")
        return f"({rising})[{len(keys) + 1 - rank}]::BIGINT - {SIXTEEN_DIGITS}"


def _in_own_type(x: str, value: float, single: float) -> str:
    """The value, or ``single`` against a REAL. COALESCE gives a constant the column's type."""
    digits = repr(value).removesuffix(".0")
    return digits if single == value else f"COALESCE({digits}, {x})"
