"""A workbook's sheet, as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile

import openpyxl
from openpyxl.xml.constants import MAX_ROW

from lpmodels.common import limits
from lpmodels.tables.formats import Row, cell_text, parsing
from lpmodels.tables.options import Options, cure

_ROWS_SAMPLED = 100
_STRAY_CELLS = "Delete what lies far from the table, or give fewer rows or columns."


def sheet_rows(path: Path, options: Options) -> Iterator[Row]:
    with (
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore", category=UserWarning),  # about styles
    ):
        with parsing("workbook"), ZipFile(file) as archive:
            size = sum(part.file_size for part in archive.infolist())
        limits.FILE.check(size, "Unpacked, it has", "Save the table as .csv or .parquet.")
        with closing(_book(file, results=True)) as book:
            sheet = _chosen_sheet(book, options.sheet)
            grid = _grid(sheet, options.decimal)
            _check_formulas(file, sheet)
    width = max(map(len, grid), default=0)
    return (Row(i, cells + [""] * (width - len(cells))) for i, cells in enumerate(grid, 1))


def _book(file: BinaryIO, *, results: bool) -> Any:
    with parsing("workbook"):
        return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)


def _rows(sheet: Any, *, values_only: bool = True) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    spanned = 0
    for row in _parsed_rows(sheet, values_only):
        spanned += len(row)  # openpyxl fills a row up to its last cell, even an empty one
        limits.TABLE.check(spanned, f"Sheet {sheet.title!r} spans at least", _STRAY_CELLS)
        yield row


def _parsed_rows(sheet: Any, values_only: bool) -> Iterator[tuple[Any, ...]]:
    with parsing("workbook"):
        for number, row in enumerate(sheet.iter_rows(values_only=values_only), 1):
            if number > MAX_ROW:
                raise IndexError(f"a row lies beyond {MAX_ROW:,}")
            yield row


def _grid(sheet: Any, decimal: str | None) -> list[list[str]]:
    """The rows down to the last that is filled, each up to its last filled cell."""
    grid: list[list[str]] = []
    width = 0
    for i, row in enumerate(_rows(sheet)):
        filled = {j: value for j, value in enumerate(row) if value is not None}
        if filled:
            width = max(width, max(filled) + 1)
            limits.TABLE.check((i + 1) * width, f"Sheet {sheet.title!r} spans", _STRAY_CELLS)
            grid += [[]] * (i - len(grid))
            grid.append([cell_text(value, decimal) for value in row[: max(filled) + 1]])
    while grid and not any(grid[-1]):
        grid.pop()
    return grid


def _check_formulas(file: BinaryIO, sheet: Any) -> None:
    """A program that writes formulas may store no results, and they would read as missing."""
    with closing(_book(file, results=False)) as book:
        views = (_rows(view, values_only=False) for view in (book[sheet.title], sheet))
        for typed, stored in islice(zip(*views, strict=True), _ROWS_SAMPLED):
            for cell, result in zip(typed, stored, strict=True):
                if cell.data_type == "f" and result.value is None and result.data_type == "n":
                    raise ValueError(
                        f"The formula in {cell.coordinate} has no stored result. Open the "
                        "workbook in a spreadsheet program, and save it."
                    )


def _chosen_sheet(book: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if not sheets:
        raise ValueError("It has no sheet of cells.")
    if name is not None:
        if name not in sheets:
            raise ValueError(f"It has no sheet {name!r}, only {list(sheets)}.")
        return sheets[name]
    visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
    if len(visible) == 1:
        return sheets[visible[0]]
    tables = [title for title in visible if _has_row_of(2, sheets[title])]  # the rest are notes
    tables = tables or [title for title in visible if _has_row_of(1, sheets[title])]
    if len(tables) > 1:
        raise ValueError(f"It has the sheets {tables}. Choose one: {cure('sheet', tables[0])}.")
    return sheets[tables[0]] if tables else book.worksheets[0]


def _has_row_of(cells: int, sheet: Any) -> bool:
    return any(len(row) - row.count(None) >= cells for row in _rows(sheet))
