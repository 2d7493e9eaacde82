"""Tests of whether a category is in a set of levels. ``features.level_order`` learns the sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from lpmodels.lad.features.attributes.base import Condition, Derived, Source, Test
from lpmodels.lad.features.attributes.levels import Levels


@dataclass(frozen=True)
class LevelSets(Derived):
    """Levels in ordered parts: test t is true of the levels whose part is above t.

    ``parts`` has each level's part, and last that of a level that training never had.
    """

    source: Levels
    parts: tuple[int, ...]
    given: bool = field(default=False, compare=False)  # by the user, so that no fold learns them

    parameter = "category_sets"
    worded_as_sets = True

    @property
    def width(self) -> int:
        return max(self.parts)

    @property
    def learned_from_target(self) -> bool:
        return not self.given

    def bins_from(self, source_bins: np.ndarray) -> np.ndarray:
        return np.append(self.parts, self.width + 1)[self.source.bins_from(source_bins)]

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        passed = np.all([self.passes(test) for test in tests], axis=0)
        return [self.source.among(passed)]

    def saved_fields(self) -> dict[str, Any]:
        return {"parts": self.parts}

    @classmethod
    def from_saved(cls, source: Source, fields: Mapping[str, Any]) -> Self | None:
        parts = fields.get("parts")
        return cls(source, parts) if parts and isinstance(source, Levels) else None

    def check(self) -> None:
        one_for_each_level = len(self.parts) == len(self.source.levels) + 1
        no_part_is_empty = len(set(self.parts)) == self.width + 1
        if self.source.ordered or not one_for_each_level or not no_part_is_empty:
            raise ValueError("sets do not fit their levels")
