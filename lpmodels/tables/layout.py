"""Where the table lies among a file's rows: its title, its header and its empty rows."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.arrays import default_names
from lpmodels.inputs.spellings import MISSING
from lpmodels.inputs.totals import TOTAL
from lpmodels.tables.formats import Row, check_cells
from lpmodels.tables.options import cure

_ROWS_SAMPLED = 100
_ROWS_PACKED = 500
_FIGURES = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")


def text_frame(
    rows: Iterator[Row], header: int | str | None, *, uci: bool = False, keep_empty: bool = False
) -> pd.DataFrame:
    """The cells under their column names, indexed by row number.

    A UCI file is expected to have no header. ``keep_empty`` keeps a full row of empty cells.
    """
    head = _head(rows, header)
    filled = [row for row in head if any(row.cells)]
    if not filled:
        raise ValueError("It is empty.")
    top = _header(filled, header, uci)
    names = top.cells if top else default_names(len(filled[0].cells))
    body = (
        row
        for row in chain(head, rows)
        if (not top or (row.number > top.number and row.cells != names))
        and (any(row.cells) or (keep_empty and len(row.cells) >= len(names)))
    )
    numbers, columns = _packed(_evened(body, top or filled[0]), len(names))
    used = [j for j, name in enumerate(names) if (top and name) or _is_filled(columns[j])]
    if not top:  # only the empty columns that a separator at each line's end makes are dropped
        used = list(range(len(names) if keep_empty else max(used) + 1))
    labels = [names[j] or f"Unnamed: {j}" for j in used]
    check_distinct(labels)
    arrays = (pd.arrays.ArrowExtensionArray(columns[j]) for j in used)
    frame = pd.DataFrame(dict(zip(labels, arrays, strict=True)), numbers)
    _warn_of_totals(frame.iloc[:, 0])
    return frame


def without_empty_end(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows down to the last that holds anything. Spreadsheets save empty ones below a table."""
    waiting: list[Row] = []
    for row in rows:
        if any(row.cells):
            yield from waiting
            waiting.clear()
            yield row
        elif row.cells:
            waiting.append(row)


def check_distinct(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"Column {name!r} appears {count} times in the header. Rename one.")


def _head(rows: Iterator[Row], header: int | str | None) -> list[Row]:
    """Takes enough rows to find the header among them."""
    head, filled = [], 0
    for row in rows:
        if row.cells:
            head.append(row)
        filled += any(row.cells)
        if filled >= _ROWS_SAMPLED and not (isinstance(header, int) and row.number < header):
            break
    return head


def _packed(rows: Iterator[Row], width: int) -> tuple[np.ndarray, list[pa.ChunkedArray]]:
    """The rows' numbers and the columns, which Arrow holds in a fraction of Python's memory."""
    numbers: list[int] = []
    pieces: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(islice(rows, _ROWS_PACKED)):
        numbers += (row.number for row in batch)
        check_cells(len(numbers) * width)
        columns = zip(*(row.cells for row in batch), strict=True)
        for column, cells in zip(pieces, columns, strict=True):
            column.append(pa.array(cells, pa.string()))
    return np.array(numbers, int), [pa.chunked_array(column, pa.string()) for column in pieces]


def _is_filled(column: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.not_equal(column, "")).as_py())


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


def _evened(body: Iterable[Row], first: Row) -> Iterator[Row]:
    """The rows, as wide as the first. Only empty cells at their ends may be added or dropped."""
    width = len(first.cells)
    least = max(j for j, cell in enumerate(first.cells) if cell) + 1
    for row in body:
        number, cells = row
        if len(cells) < least or any(cells[width:]):
            raise ValueError(
                f"Row {number} has {len(cells)} cells, but row {first.number} has {width}: "
                f"{cells[:8]}. Correct or delete it, and quote any cell that holds the separator. "
                "If the table was misread, give separator (--separator) or header (--header)."
            )
        yield row if len(cells) == width else Row(number, (cells + [""] * width)[:width])


def _warn_of_totals(labels: pd.Series) -> None:
    last = labels.iloc[-1] if len(labels) else ""
    if TOTAL.fullmatch(last) and (labels == last).sum() == 1:
        warnings.warn(
            f"Row {labels.index[-1]} begins with {last!r}. Delete it if it holds totals.",
            ModelWarning,
            stacklevel=2,
        )
