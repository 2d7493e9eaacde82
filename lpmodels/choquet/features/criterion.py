"""How one raw column becomes a criterion: a number in [0, 1] with which the score rises."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lpmodels.choquet.models.problem import check_unit_range
from lpmodels.inputs.frames import level_positions, unknown_levels
from lpmodels.inputs.quantities import measured

_CURE = "Use scale='minmax' to have the table scaled and its empty cells filled."


@dataclass(frozen=True, kw_only=True)
class Criterion:
    """Straight lines through the ``heights`` at the ``knots``, level beyond them.

    A category counts as its position in ``levels``, and a quantity as ``inputs.quantities``
    counts its ``kind``.
    """

    name: str
    levels: tuple[str, ...] | None = None
    kind: str = "number"
    knots: tuple[float, ...] = (0.0, 1.0)
    heights: tuple[float, ...] = (0.0, 1.0)
    fill: float | None = None  # for a missing cell; None takes the column as it is
    direction: Literal[1, -1] = 1
    inferred: bool = False
    unused: Literal["constant", "identifier"] | None = None

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, [*self.knots, *self.heights, self.fill or 0])):
            raise ValueError(f"The scale of {self.name!r} must be finite.")
        if not 1 < len(self.knots) == len(self.heights) or [*self.knots] != sorted({*self.knots}):
            raise ValueError(f"{self.name!r} needs rising knots, and a height for each.")
        if (self.heights[0], self.heights[-1]) != (0, 1) or [*self.heights] != sorted(self.heights):
            raise ValueError(f"The heights of {self.name!r} must rise from 0 to 1.")
        if self.levels == () and self.fill is not None and not self.unused:
            raise ValueError(f"{self.name!r} lists no category.")
        if self.levels and len(set(self.levels)) < len(self.levels):
            raise ValueError(f"{self.name!r} lists a category twice.")

    @property
    def ignored(self) -> bool:
        """Whether the column is not even read. Without a scale, a constant one still is."""
        return self.unused is not None and self.fill is not None

    @property
    def utilities(self) -> np.ndarray:
        """The criterion at each knot."""
        return np.array(self.heights) if self.direction > 0 else 1 - np.array(self.heights)

    def numbers(self, column: pd.Series) -> np.ndarray:
        """The cells before scaling, with NaN for a missing cell or an unknown category."""
        if self.levels is None:
            return measured(column, self.kind)
        positions = level_positions(column, self.levels)
        return np.where((positions >= 0) & (positions < len(self.levels)), positions, np.nan)

    def scaled(self, column: pd.Series) -> np.ndarray:
        if self.ignored:
            return np.zeros(len(column))
        values = self.numbers(column)
        if self.fill is None:
            check_unit_range(values[:, None], [self.name], _CURE)
        else:
            values = np.where(np.isnan(values), self.fill, values)
        unit = np.interp(values, self.knots, self.heights)
        return unit if self.direction > 0 else 1 - unit

    def unknown(self, column: pd.Series) -> list[str]:
        """The column's categories that are not among the levels."""
        if self.levels is None or self.unused:
            return []
        return unknown_levels(column, self.levels)


def in_use(criteria: Iterable[Criterion]) -> list[Criterion]:
    return [each for each in criteria if not each.unused]
