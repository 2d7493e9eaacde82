"""How one raw column becomes a criterion: a number in [0, 1] with which the score rises."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.models.rows import check_unit_range
from lpmodels.inputs.frames import level_positions, unknown_levels
from lpmodels.inputs.quantities import measured

_CURE = "Use scale='minmax' to have the table scaled and its empty cells filled."


@dataclass(frozen=True, kw_only=True)
class Criterion:
    """Straight lines through the ``heights`` at the ``knots``, level beyond them.

    A category counts as its position in ``levels``, and a quantity as ``inputs.quantities``
    counts its ``kind``. Some cells have heights apart from those lines: each code in ``special``,
    a ``blank`` if training had some, and any other blank or category, which gets the ``expected``
    height. Without that, it counts as the median, ``fill``.
    """

    name: str
    levels: tuple[str, ...] | None = None
    kind: str = "number"
    knots: tuple[float, ...] = (0.0, 1.0)
    heights: tuple[float, ...] = (0.0, 1.0)
    fill: float | None = None  # None takes the column as it is
    blank: float | None = None
    expected: float | None = None
    special: tuple[tuple[float, float], ...] = ()  # each code, and its height
    direction: Literal[1, -1] = 1
    inferred: bool = False
    unused: Literal["constant", "identifier", "noise"] | None = None

    def __post_init__(self) -> None:
        heights = [*self.heights, *self.places.values()]
        if not all(map(math.isfinite, [*self.knots, *heights, *self.codes, self.fill or 0])):
            raise ValueError(f"The scale of {self.name!r} must be finite.")
        if not 0 < len(self.knots) == len(self.heights) or [*self.knots] != sorted({*self.knots}):
            raise ValueError(f"{self.name!r} needs rising knots, and a height for each.")
        flat = bool(self.places) and not any(heights)  # until its places are learned
        spans = flat or (min(heights), max(heights)) == (0, 1)
        if not spans or [*self.heights] != sorted(self.heights):
            raise ValueError(f"The heights of {self.name!r} must rise from 0 to 1.")
        if not 0 <= (self.expected or 0) <= 1:
            raise ValueError(f"The expected height of {self.name!r} must lie in [0, 1].")
        if self.levels == () and self.fill is not None and not self.unused:
            raise ValueError(f"{self.name!r} lists no category.")
        if self.levels and len(set(self.levels)) < len(self.levels):
            raise ValueError(f"{self.name!r} lists a category twice.")

    @property
    def ignored(self) -> bool:
        """Whether the column is not even read. Without a scale, a constant one still is."""
        return self.unused is not None and self.fill is not None

    @property
    def codes(self) -> list[float]:
        return [code for code, _ in self.special]

    @property
    def places(self) -> dict[float | None, float]:
        """The height of each code, and under None that of a learned blank."""
        places: dict[float | None, float] = dict(self.special)
        return places if self.blank is None else places | {None: self.blank}

    @property
    def unseen(self) -> float:
        """The height of a blank or a category that training did not have."""
        if self.expected is None:
            return float(np.interp(self.fill or 0.0, self.knots, self.heights))
        return self.expected

    @property
    def utilities(self) -> np.ndarray:
        """The criterion at each knot."""
        return self.directed(self.heights)

    def directed(self, heights: Any) -> np.ndarray:
        """Utilities from heights, or heights from utilities."""
        return np.asarray(heights) if self.direction > 0 else 1 - np.asarray(heights)

    def with_heights(self, heights: np.ndarray, of_places: np.ndarray) -> Self:
        """With these at the knots, and these for the ``places`` in their order."""
        places = dict(zip(self.places, of_places.tolist(), strict=True))
        special = tuple((code, places[code]) for code in self.codes)
        return replace(
            self, heights=tuple(heights.tolist()), blank=places.get(None), special=special
        )

    def ordinary(self, values: np.ndarray) -> np.ndarray:
        """Which of these ``numbers`` are neither missing nor a code."""
        return ~np.isnan(values) & ~np.isin(values, self.codes)

    def numbers(self, column: pd.Series) -> np.ndarray:
        """The cells before scaling, with NaN for a missing cell or an unknown category."""
        if self.levels is None:
            return measured(column, self.kind)
        positions = level_positions(column, self.levels)
        return np.where((positions >= 0) & (positions < len(self.levels)), positions, np.nan)

    def heights_of(self, column: pd.Series) -> np.ndarray:
        values = self.numbers(column)
        if self.fill is None:
            check_unit_range(values[:, None], [self.name], _CURE)
        heights = np.interp(values, self.knots, self.heights)
        missing = np.isnan(values)
        heights[missing] = self.unseen
        if self.blank is not None:
            if self.levels is not None:  # an unknown category is no blank
                missing = level_positions(column, self.levels) < 0
            heights[missing] = self.blank
        for code, height in self.special:
            heights[values == code] = height
        return heights

    def scaled(self, column: pd.Series) -> np.ndarray:
        return np.zeros(len(column)) if self.ignored else self.directed(self.heights_of(column))

    def unknown(self, column: pd.Series) -> list[str]:
        """The column's categories that are not among the levels."""
        if self.levels is None or self.unused:
            return []
        return unknown_levels(column, self.levels)


def in_use(criteria: Iterable[Criterion]) -> list[Criterion]:
    return [each for each in criteria if not each.unused]
