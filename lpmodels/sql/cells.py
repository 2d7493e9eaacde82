"""What the readers of a database's cells have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from lpmodels.inputs.spellings import NUMBER


class Cells(ABC):
    """Reads columns as ``predict`` does, with NULL for a missing cell.

    ``missing`` holds more cells that mean no value, besides those of every table.
    """

    kinds: Collection[str]

    def __init__(self, missing: Collection[str], dialect: str) -> None:
        self.dialect = dialect
        self.missing = missing
        numbers = (float(cell) for cell in missing if NUMBER.fullmatch(cell))
        self.missing_numbers = [*filter(math.isfinite, numbers)]

    @abstractmethod
    def quantity(self, name: str, kind: str) -> None:
        """Read a column as ``inputs.quantities.measured`` counts it."""

    @abstractmethod
    def category(self, name: str, levels: Sequence[str]) -> None:
        """Read a column as ``Categories.level`` does."""

    @abstractmethod
    def query(self) -> str:
        """One row of the readings, under the columns' names. No row if a cell is unreadable."""


def derived(query: str, dialect: str) -> str:
    """A query as a table. An OFFSET keeps a planner from repeating a column's work at each use."""
    offset = {"sqlite": " LIMIT -1 OFFSET 0", "postgres": " OFFSET 0"}.get(dialect, "")
    return f"({query}{offset}) AS step"
