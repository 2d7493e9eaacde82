"""Pieces of expressions. Whatever a name or a value holds, it stays a name or a value."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

_MOST_OPERANDS = 20  # far below any database's limit on depth or on a function's arguments
_FRAGILE = re.compile(r"[\x00-\x1f\\]")  # an editor, or a server's settings, may change these


def identifier(name: str, quote: str = '"') -> str:
    if "\0" in name:
        raise ValueError(f"SQL cannot name the column {name!r}. Rename it and fit again.")
    return quote + name.replace(quote, 2 * quote) + quote


def literal(value: Any) -> str:
    if isinstance(value, str):
        quoted = "'" + value.replace("'", "''") + "'"
        joined = _FRAGILE.sub(lambda found: f"' || CHR({ord(found[0])}) || '", quoted)
        return quoted if joined == quoted else f"({joined})"
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    digits = repr(int(value) if isinstance(value, int | np.integer) else float(value))
    return f" {digits}" if digits.startswith("-") else digits  # since -- begins a comment


def listed(values: Iterable[Any]) -> str:
    return ", ".join(map(literal, values))


def total(terms: Sequence[str]) -> str:
    """A sum, nested so that its depth grows as the logarithm of its length."""
    return _joined(terms or ["0.0"], " + ")


def every(conditions: Sequence[str]) -> str:
    return _joined(conditions, " AND ")


def extreme(function: str, values: Sequence[str]) -> str:
    """LEAST or GREATEST. No value may be NULL, on which databases differ."""
    return values[0] if len(values) == 1 else _joined(values, ", ", function)


def expit(log_odds: str) -> str:
    return f"(1 / (1 + EXP(-({log_odds}))))"


def _joined(operands: Sequence[str], separator: str, function: str = "") -> str:
    if len(operands) > _MOST_OPERANDS:
        half = len(operands) // 2
        operands = [_joined(x, separator, function) for x in (operands[:half], operands[half:])]
    return f"{function}({separator.join(operands)})"
