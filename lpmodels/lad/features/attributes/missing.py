"""The test of whether a cell is missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lpmodels.lad.features.attributes.base import (
    IS_MISSING,
    IS_NOT_MISSING,
    Condition,
    Derived,
    Source,
    Test,
)


@dataclass(frozen=True)
class Missing(Derived):
    """One test, which is true where the source's are unknown, and is never unknown itself."""

    parameter = "is_missing"
    tests_value = False

    @property
    def width(self) -> int:
        return 1

    def bins_from(self, source_bins: np.ndarray) -> np.ndarray:
        return source_bins == self.source.missing_bin

    def conditions(self, tests: Sequence[Test]) -> list[Condition]:
        return [IS_NOT_MISSING if negated else IS_MISSING for _, negated in tests]

    def direction(self, of_column: int) -> int:
        """A blank is neither more nor less than a value."""
        return 0

    def saved_fields(self) -> dict[str, Any]:
        return {"is_missing": True}

    @classmethod
    def from_saved(cls, source: Source, fields: Mapping[str, Any]) -> Self | None:
        return cls(source) if fields["is_missing"] else None
