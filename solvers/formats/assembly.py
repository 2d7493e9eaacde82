"""The Pyomo model into which a file is read: ``x``, ``rows`` and ``objective``."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyomo.environ as pyo

from lpmodels.solvers.model.arrays import Named

Limits = tuple[float, float]
_COLUMNS, _ROWS = "the file's columns", "the file's rows"


def new_model(names: Sequence[str], bounds: Iterable[Limits], integer: Iterable[bool]) -> Any:
    """A model that has only its variables."""
    check_variables(names)
    m = pyo.ConcreteModel()
    m.x = pyo.Var(names, doc=_COLUMNS)
    for variable, limits, whole in zip(m.x.values(), bounds, integer, strict=True):
        variable.bounds = limits
        if whole:
            variable.domain = pyo.Binary if limits == (0, 1) else pyo.Integers
    return m


def add_rows(m: Any, names: Sequence[str], bodies: Iterable[Any], limits: Iterable[Limits]) -> None:
    check_distinct(names, "rows")
    m.rows = pyo.Constraint(names, doc=_ROWS)
    nothing = 0 * next(iter(m.x.values()))  # Pyomo takes no row that is a plain number
    for name, body, (low, high) in zip(names, bodies, limits, strict=True):
        body = body if pyo.is_potentially_variable(body) else body + nothing
        m.rows[name] = body == low if low == high else (low, body, high)


def linear(coefficients: np.ndarray, columns: np.ndarray, x: list[Any]) -> Any:
    return pyo.quicksum(
        a * x[j] for a, j in zip(coefficients.tolist(), columns.tolist(), strict=True)
    )


def name_of(part: Any) -> str:
    """The name by which a user knows a row or a variable: that in its file, or else in Pyomo."""
    return name_in_file(part) or part.name


def name_in_file(part: Any) -> str | None:
    """The name of a row or a variable in the file that it was read from, if it was."""
    if isinstance(part, Named):
        return part.name
    return part.index() if part.parent_component().doc in (_COLUMNS, _ROWS) else None


def check_variables(names: Sequence[str]) -> None:
    if not names:
        raise ValueError("it has no variable.")
    check_distinct(names, "variables")


def check_distinct(names: Sequence[str], kind: str) -> None:
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise ValueError(f"two {kind} are named {repeated[0]!r}. Rename one.")
