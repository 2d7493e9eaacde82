"""Pieces of SQLite expressions. Whatever a name or a value holds, it stays a name or a value."""

from collections.abc import Sequence
from typing import Any

import numpy as np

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
    text = repr(int(value) if whole else float(value))
    return f"({text})" if text.startswith("-") else text


def number(name: str) -> str:
    """A column as a number, even where the table stores it as text. An empty cell is NULL."""
    return f"CAST(NULLIF({identifier(name)}, '') AS REAL)"


def days(name: str) -> str:
    """A column of ISO dates as days from 1970-01-01."""
    return f"(round((julianday({identifier(name)}) - 2440587.5) * 86400000) / 86400000.0)"


def total(terms: Sequence[str]) -> str:
    """A sum, nested so that SQLite's limit on an expression's depth is never near."""
    if len(terms) <= 20:
        return "(" + "\n + ".join(terms or ["0.0"]) + ")"
    half = len(terms) // 2
    return f"({total(terms[:half])}\n + {total(terms[half:])})"
