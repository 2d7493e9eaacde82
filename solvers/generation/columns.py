"""Columns, prices and solutions of a Dantzig-Wolfe master. Everything here is minimised."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

WHOLE = 1e-6  # by which a value may miss a whole number


@dataclass(eq=False, slots=True)
class Column:
    """A point of a block, or a ray of it, as a non-negative variable of the master."""

    block: int
    key: Hashable  # equal keys in one block mean the same column
    cost: float
    rows: np.ndarray  # the positions of the master's rows that it enters
    coefficients: np.ndarray
    point: np.ndarray | None  # the values of the block's variables, where they are known
    ray: bool = False
    given: Any = None  # the ModelColumn, if a user's pricer made it


class Prices(NamedTuple):
    """A column's gain is ``rows @ coefficients - cost_weight * cost``, plus its ``boxes``.

    ``cost_weight`` is 0 in phase 1, and otherwise 1.
    """

    rows: np.ndarray
    boxes: np.ndarray  # of the rows that branching added, on the number of columns in a box
    cost_weight: float

    def gain(self, column: Column) -> float:
        """Without the boxes."""
        return float(self.rows[column.rows] @ column.coefficients) - self.cost_weight * column.cost


@dataclass(frozen=True, kw_only=True)
class Mix:
    """Values of the master's own variables, and of the columns in use."""

    own: np.ndarray
    columns: dict[Column, float] = field(default_factory=dict)


def fractionality(values: Any) -> Any:
    """The distance to the nearest whole number, or 0 where it is within the tolerance."""
    distance = np.abs(values - np.round(values))
    return np.where(distance > WHOLE + 1e-13 * np.abs(values), distance, 0.0)


def entries_of(columns: Sequence[Column], rows: int) -> sparse.csc_array:
    """The columns' coefficients in the master's rows, of which there are so many."""
    if not columns:
        return sparse.csc_array((rows, 0))
    starts = np.cumsum([0, *(len(column.rows) for column in columns)], dtype=np.int32)
    positions = np.concatenate([column.rows for column in columns], dtype=np.int32)
    values = np.concatenate([column.coefficients for column in columns])
    return sparse.csc_array((values, positions, starts), shape=(rows, len(columns)))
