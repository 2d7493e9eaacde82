"""Pieces of SQLite expressions. Whatever a name or a value holds, it stays a name or a value."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from lpmodels.inputs.columns import NUMBER
from lpmodels.inputs.frames import level_text

OUTPUTS = ("prediction", "score")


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


def number(name: str) -> str:
    """A column as a number, even where the table stores it as text. An empty cell is NULL."""
    return f"CAST(NULLIF({identifier(name)}, '') AS REAL)"


def text(name: str) -> str:
    """A column as text, to be compared letter for letter with ``spellings``."""
    return f"CAST({identifier(name)} AS TEXT) COLLATE BINARY"


def spellings(level: str, levels: Collection[str]) -> list[str]:
    """Literals for one of the levels. A database may hold the level 3 as 3.0, and True as 1."""
    numbers: list[float] = {"True": [1, 1.0], "False": [0, 0.0]}.get(level, [])
    if NUMBER.fullmatch(level) and level_text(float(level)) == level:
        numbers = [float(level)]
    unclaimed = [x for x in numbers if repr(x) == level or repr(x) not in levels]
    return [literal(level), *(f"CAST({literal(x)} AS TEXT)" for x in unclaimed)]


def days(name: str) -> str:
    """A column of ISO dates as days from 1970-01-01."""
    return f"(round((julianday({identifier(name)}) - 2440587.5) * 86400000) / 86400000.0)"


def total(terms: Sequence[str]) -> str:
    """A sum, nested so that SQLite's limit on an expression's depth is never near."""
    if len(terms) <= 20:
        return "(" + "\n + ".join(terms or ["0.0"]) + ")"
    half = len(terms) // 2
    return f"({total(terms[:half])}\n + {total(terms[half:])})"
