"""Text as the category that it spells."""

from collections.abc import Collection, Sequence
from typing import Any

from lpmodels.inputs.spellings import CODE, TRUTH
from lpmodels.tables.formats import cell_text
from lpmodels.tables.numbers import plain_numbers


def matching_levels(cells: Sequence[str], levels: Collection[Any], mark: str) -> list[Any]:
    """Each cell's level, or the cell itself if it has none: 3.0 is 3, but 7 is not 007."""
    exact = {cell_text(level): level for level in levels}
    alike = {_meaning(text, "."): level for text, level in exact.items()}
    return [exact.get(cell, alike.get(_meaning(cell, mark), cell)) for cell in cells]


def _meaning(cell: str, mark: str) -> str | float:
    """What the spellings of one number or truth value share. Other text stands for itself."""
    number = None if CODE.fullmatch(cell) else plain_numbers([cell], mark)[0]
    return float(number) if number else TRUTH.get(cell.lower(), cell)
