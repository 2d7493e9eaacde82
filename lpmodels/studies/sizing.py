"""The size of a study, known from its grids before any table is read or made."""

import math
from collections.abc import Collection

from lpmodels.common import limits
from lpmodels.studies.data import table_seed
from lpmodels.studies.schema import Grid


def check_size(grids: Collection[Grid]) -> None:
    limits.RUNS.check(sum(map(_runs, grids)), "The study has", "Split it into several studies.")
    cure = "Ask for fewer rows, attributes or seeds."
    limits.TABLE.check(_generated_cells(grids), "The study generates", cure)


def _runs(grid: Grid) -> int:
    factors = [*vars(grid).values(), *grid.parameters.values()]
    lengths = [len(f) or 1 for f in factors if isinstance(f, list) and f is not grid.equivalent]
    return math.prod(lengths) * (grid.folds or 1)


def _generated_cells(grids: Collection[Grid]) -> int:
    """The plan holds all its tables at once."""
    cells: dict[tuple[str, int], int] = {}
    for grid in grids:
        for source in grid.data:
            name, size = repr(source), (source.rows or 0) * (source.attributes or 0)
            cells |= {(name, table_seed(source, seed)): size for seed in grid.seeds}
    return sum(cells.values())
