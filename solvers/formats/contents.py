"""What a .lp or .mps file states, in a form that is the same for both."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

INFINITE = 1e20
"""A bound or a row's limit of this size is none."""


class Product(NamedTuple):
    """A quadratic term: the coefficient times two columns."""

    coefficient: float
    first: int
    second: int


class Indicator(NamedTuple):
    """A row holds only where this binary column has this value."""

    column: int
    value: int


@dataclass
class SpecialOrderedSet:
    name: str
    level: int
    weights: dict[int, float] = field(default_factory=dict)
    """By column."""


@dataclass(kw_only=True)
class Contents:
    """Minimise (``sense`` 1) or maximise (-1)  offset + c'x + products
    s.t. row_lower <= Ax + row_products <= row_upper,  lower <= x <= upper

    A semi-continuous column may also be 0. ``row_products`` and ``indicators`` go by row.
    """

    sense: int
    offset: float
    c: np.ndarray
    products: list[Product]
    columns: list[str]
    lower: np.ndarray
    upper: np.ndarray
    integer: np.ndarray
    semicontinuous: list[int]
    rows: list[str]
    A: sparse.csr_array
    row_lower: np.ndarray
    row_upper: np.ndarray
    row_products: dict[int, list[Product]]
    indicators: dict[int, Indicator]
    sets: list[SpecialOrderedSet]

    def __post_init__(self) -> None:
        self.A.eliminate_zeros()
        for limits in (self.lower, self.upper, self.row_lower, self.row_upper):
            limits[limits >= INFINITE] = np.inf
            limits[limits <= -INFINITE] = -np.inf
        _check_limits(self.columns, self.lower, self.upper)
        _check_limits(self.rows, self.row_lower, self.row_upper)
        self._check_coefficients()
        self._check_indicators()

    def _check_coefficients(self) -> None:
        faulty = [*np.flatnonzero(~np.isfinite(self.c)), *self.A.indices[~np.isfinite(self.A.data)]]
        for products in (self.products, *self.row_products.values()):
            faulty += [term.first for term in products if not np.isfinite(term.coefficient)]
        if faulty:
            raise ValueError(f"a coefficient of {self.columns[faulty[0]]} is infinite.")
        if not np.isfinite(self.offset):
            raise ValueError("the objective's constant is infinite.")

    def _check_indicators(self) -> None:
        for i, (j, _) in self.indicators.items():
            if not (self.integer[j] and self.lower[j] >= 0 and self.upper[j] <= 1):
                raise ValueError(
                    f"the indicator of {self.rows[i]}, {self.columns[j]}, is not binary."
                )


def _check_limits(names: list[str], lower: np.ndarray, upper: np.ndarray) -> None:
    faulty = ~((lower < np.inf) & (upper > -np.inf))
    if faulty.any():
        raise ValueError(f"{names[faulty.argmax()]} has an infinite limit on the wrong side.")


def by_position(values: dict[int, float], default: float, size: int) -> np.ndarray:
    """An array of the values that are stated, with the default elsewhere."""
    array = np.full(size, default, dtype=float)
    array[list(values)] = list(values.values())
    return array
