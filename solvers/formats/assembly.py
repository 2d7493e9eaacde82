"""The Pyomo model into which a file is read: ``x``, ``rows`` and ``objective``."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import pyomo.environ as pyo

Limits = tuple[float, float]


def new_model(names: Sequence[str], bounds: Iterable[Limits], integer: Iterable[bool]) -> Any:
    """A model that has only its variables."""
    if not names:
        raise ValueError("it has no variable.")
    _check_distinct(names, "variables")
    m = pyo.ConcreteModel()
    m.x = pyo.Var(names, doc="the file's columns")
    for variable, limits, whole in zip(m.x.values(), bounds, integer, strict=True):
        variable.bounds = limits
        if whole:
            variable.domain = pyo.Binary if limits == (0, 1) else pyo.Integers
    return m


def add_rows(m: Any, names: Sequence[str], bodies: Iterable[Any], limits: Iterable[Limits]) -> None:
    _check_distinct(names, "rows")
    m.rows = pyo.Constraint(names, doc="the file's rows")
    nothing = 0 * next(iter(m.x.values()))  # Pyomo takes no row that is a plain number
    for name, body, (low, high) in zip(names, bodies, limits, strict=True):
        body = body if pyo.is_potentially_variable(body) else body + nothing
        m.rows[name] = body == low if low == high else (low, body, high)


def _check_distinct(names: Sequence[str], kind: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"two {kind} are named {repeated[0]!r}. Rename one.")
