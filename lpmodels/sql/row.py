"""One expression in steps: the columns as read, then values that are each computed once."""

from collections.abc import Collection, Mapping, Sequence

from lpmodels.sql.cells import Cells, derived
from lpmodels.sql.dialects import TESTED, dialect_named, translated
from lpmodels.sql.pieces import every, identifier
from lpmodels.sql.sqlite import SQLiteCells
from lpmodels.sql.typed import TypedCells


class Row:
    """The columns that an expression uses, each read once, as ``predict`` reads it.

    ``missing`` holds more cells that mean no value, besides those of every table.
    """

    def __init__(self, missing: Collection[str] = (), dialect: str = "sqlite") -> None:
        self._dialect = dialect_named(dialect)
        reader = SQLiteCells if self._dialect == "sqlite" else TypedCells
        self._cells: Cells = reader(missing, self._dialect)
        self._names: dict[bytes, str] = {}
        self._required: list[str] = []
        self._steps: list[list[str]] = []

    def quantity(self, name: str, kind: str) -> str:
        """A column as ``inputs.quantities.measured`` counts it, and NULL where it is missing."""
        if kind not in self._cells.kinds:
            raise ValueError(
                f"The dialect {self._dialect} has no type for column {name!r}, of the kind {kind}. "
                "Convert it to numbers or dates, and fit again."
            )
        if self._is_new(name):
            self._cells.quantity(name, kind)
        return identifier(name)

    def category(self, name: str, levels: Sequence[str]) -> str:
        """A column as ``Categories.level`` reads it."""
        if self._is_new(name):
            self._cells.category(name, levels)
        return identifier(name)

    def require(self, condition: str) -> None:
        """Make the result NULL unless the columns meet a condition."""
        self._required.append(condition)

    def define(self, numbers: Mapping[str, str]) -> list[str]:
        """Add a step that computes these numbers. The next one sees their names, and no other."""
        if numbers:
            self._steps.append([f"CAST({x} AS DOUBLE) AS {name}" for name, x in numbers.items()])
        return list(numbers)

    def select(self, expression: str) -> str:
        """The expression on the last step. It is NULL where ``predict`` refuses a cell."""
        dialect = self._dialect
        query = self._cells.query() if self._names else ""
        where = f"\nWHERE {translated(every(self._required), dialect)}" if self._required else ""
        for step in (*self._steps, [expression]):
            columns = ",\n".join(translated(column, dialect, pretty=True) for column in step)
            source = f"\nFROM {derived(query, dialect)}{where}" if query else ""
            query, where = f"SELECT {columns}{source}", ""
        note = "" if dialect in TESTED else f"/* Untested on {dialect}: compare with predict. */\n"
        return f"{note}({query})"

    def _is_new(self, name: str) -> bool:
        key = name.encode().lower() if self._dialect in ("sqlite", "duckdb") else name.encode()
        if self._names.get(key, name) != name:
            raise ValueError(
                f"In {self._dialect}, the columns {self._names[key]!r} and {name!r} are one, since "
                "names ignore case. Rename one and fit again."
            )
        new = key not in self._names
        self._names[key] = name
        return new
