"""Tests for special codes, such as -999 for "no record", which measure nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lpmodels.lad.features.attributes.base import Condition, Derived, Source, Test


@dataclass(frozen=True)
class Codes(Derived):
    """Test t is ``value = codes[t]``. A code passes no other test of its column's value."""

    parameter = "special"
    tests_codes = True

    @property
    def width(self) -> int:
        return len(self.source.codes)

    @property
    def ordered(self) -> bool:
        return False

    def bins_from(self, source_bins: np.ndarray) -> np.ndarray:
        ordinary, missing = self.width, self.width + 1
        bins = [*[ordinary] * self.source.missing_bin, missing, *range(self.width)]
        return np.array(bins)[source_bins]

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return [Condition("!=" if negated else "=", self.source.codes[t]) for t, negated in tests]

    def direction(self, of_column: int) -> int:
        """A code is neither more nor less than a value."""
        return 0

    def saved_fields(self) -> dict[str, Any]:
        """The source saves its codes."""
        return {}

    @classmethod
    def from_saved(cls, source: Source, fields: Mapping[str, Any]) -> Self | None:
        return cls(source) if source.codes else None

    def check(self) -> None:
        self.source.check()
        if len(set(self.source.codes)) < self.width:
            raise ValueError("a special code is repeated")
