"""Where the table lies among a file's rows: its title, its header and its empty rows."""

import re
import warnings
from collections import Counter

import pandas as pd

from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import default_names
from lpmodels.inputs.columns import MISSING
from lpmodels.tables.formats import Row
from lpmodels.tables.options import cure

_ROWS_SAMPLED = 100
_FIGURES = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")


def text_frame(
    rows: list[Row], header: int | str | None, *, uci: bool = False, keep_empty: bool = False
) -> pd.DataFrame:
    """The cells under their column names, indexed by row number.

    A UCI file is expected to have no header. ``keep_empty`` keeps a full row of empty cells.
    """
    filled = [row for row in rows if any(row.cells)]
    if not filled:
        raise ValueError("It is empty.")
    top = _header(filled, header, uci)
    names = top.cells if top else default_names(len(filled[0].cells))
    body = [
        row
        for row in rows
        if (not top or (row.number > top.number and row.cells != names))
        and (any(row.cells) or (keep_empty and len(row.cells) >= len(names)))
    ]
    _check_widths(body, names, top or filled[0])
    _warn_of_totals(body)
    grid = [(row.cells + [""] * len(names))[: len(names)] for row in body]
    frame = pd.DataFrame(grid, [row.number for row in body], range(len(names)), dtype=object)
    used = [j for j in frame if (top and names[j]) or (frame[j] != "").any()]
    if not top:  # only the empty columns that a separator at each line's end makes are dropped
        used = list(range(max(used) + 1)) if not keep_empty else list(frame)
    labels = [names[j] or f"Unnamed: {j}" for j in used]
    for name, count in Counter(labels).items():
        if count > 1:
            raise ValueError(f"Column {name!r} appears {count} times in the header. Rename one.")
    return frame[used].set_axis(labels, axis=1)


def _header(rows: list[Row], header: int | str | None, uci: bool) -> Row | None:
    if header is None:
        return None
    if header != "auto":
        for row in rows:
            if row.number == header:
                return row
        raise ValueError(f"header is {header}, but that row is empty. Rows count from 1.")
    sample = rows[:_ROWS_SAMPLED]
    if uci:
        return sample[0] if _names_numbers(sample[0], sample[1:]) else None
    first, *rest = sample[_title_rows(sample) :]
    if _is_data(first, rest):
        raise ValueError(
            f"Row {first.number} looks like data, not like column names: {first.cells[:5]}. "
            f"Give {cure('header', None)} if there are no names, or {cure('header', first.number)}."
        )
    return first


def _title_rows(rows: list[Row]) -> int:
    """How many rows at the top fill at most half the table's width, or stand apart from it."""
    counts = [sum(map(bool, row.cells)) for row in rows]
    width = max(counts)
    for i, (row, count) in enumerate(zip(rows[:-1], counts, strict=False)):
        below = rows[i + 1]
        unnamed_index = count == width - 1 and not row.cells[0] and len(row.cells) == width
        apart = count < width and below.number > row.number + 1
        if count == width or unnamed_index or not (apart or 2 * count <= width):
            return i
    return len(rows) - 1


def _columns(first: Row, rest: list[Row]) -> list[tuple[str, set[str]]]:
    """Each cell of the first row, with the values below it."""
    others = [row.cells for row in rest if row.cells != first.cells]
    return [
        (cell, {cells[j] for cells in others if j < len(cells)} - MISSING - {""})
        for j, cell in enumerate(first.cells)
        if cell and cell not in MISSING
    ]


def _names_numbers(first: Row, rest: list[Row]) -> bool:
    """Whether the first row has a word above a column of numbers."""
    return any(
        below and not _FIGURES.fullmatch(cell) and all(map(_FIGURES.fullmatch, below))
        for cell, below in _columns(first, rest)
    )


def _is_data(first: Row, rest: list[Row]) -> bool:
    columns = _columns(first, rest)
    if _names_numbers(first, rest):
        return False
    recurring = sum(cell in below for cell, below in columns)
    return 2 * recurring > len(columns) or any(_FIGURES.fullmatch(cell) for cell, _ in columns)


def _check_widths(body: list[Row], names: list[str], first: Row) -> None:
    least = max(j for j, cell in enumerate(first.cells) if cell) + 1
    for number, cells in body:
        if len(cells) < least or any(cells[len(names) :]):
            raise ValueError(
                f"Row {number} has {len(cells)} cells, but row {first.number} has {len(names)}: "
                f"{cells[:8]}. Correct or delete it, and quote any cell that holds the separator. "
                "If the table was misread, give separator (--separator) or header (--header)."
            )


def _warn_of_totals(body: list[Row]) -> None:
    labels = [row.cells[0] for row in body]
    if labels and _TOTAL.fullmatch(labels[-1]) and labels.count(labels[-1]) == 1:
        warnings.warn(
            f"Row {body[-1].number} begins with {labels[-1]!r}, and is read as data. "
            "Delete it if it holds totals.",
            ModelWarning,
            stacklevel=2,
        )
