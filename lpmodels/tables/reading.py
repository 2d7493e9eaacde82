"""From a file to a DataFrame."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from lpmodels.common.files import read_bytes
from lpmodels.solvers.files import expanded
from lpmodels.tables.arff import arff_rows
from lpmodels.tables.cells import Cells
from lpmodels.tables.delimited import delimited_rows, likely_separator
from lpmodels.tables.formats import decoded
from lpmodels.tables.layout import text_frame, without_empty_end
from lpmodels.tables.options import Options
from lpmodels.tables.parquet import parquet_frame
from lpmodels.tables.workbook import sheet_rows

_UCI = (".data", ".test", ".dat")
_WORKBOOK = ("separator", "encoding")
_PARQUET = (*_WORKBOOK, "header", "sheet", "decimal", "missing")
_INAPPLICABLE = {
    ".xlsx": _WORKBOOK,
    ".xlsm": _WORKBOOK,
    ".parquet": _PARQUET,
    ".pq": _PARQUET,
    ".arff": ("separator", "header", "sheet", "decimal"),
}


def read_table(
    path: str | PathLike[str],
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | str | None = "auto",
    encoding: str | None = None,
    sheet: str | None = None,
    day_first: bool | None = None,
    missing: Sequence[str] = (),
    categories: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, Parquet, ARFF or UCI file as numbers, dates and categories.

    What the file leaves in doubt raises a ValueError that names the option to give.

    Parameters
    ----------
    path : str or path
        The file.
    separator : str
        The character between cells; " " means any run of blanks.
    decimal : "." or ","
        The decimal mark. The other one may group thousands.
    header : "auto", int or None
        The row of column names, counted from 1. None names the columns x1, x2, ...
    encoding : str
        The encoding of a text file, if it is not UTF-8.
    sheet : str
        The name of a workbook's sheet.
    day_first : bool
        Whether 01/02/2024 is the first of February.
    missing : list of str
        More cells that mean a missing value.
    categories : list of str
        Columns to read as categories, whatever their cells look like.

    Returns
    -------
    DataFrame
        The table, with a type for each column.

    Examples
    --------
    >>> import lpmodels as lp
    >>> with open("prices.csv", "w") as file:
    ...     print("item;price", "tea;2,50", "milk;1,25", sep="\\n", file=file)
    >>> lp.read_table("prices.csv")["price"].tolist()
    [2.5, 1.25]
    """
    options = Options(separator, decimal, header, encoding, sheet, day_first, missing, categories)
    cells = read_cells(path, options)
    table = cells.table(list(cells.frame))
    cells.check_no_totals(table, table.index)
    return table.reset_index(drop=True)


def read_cells(path: str | PathLike[str], options: Options, *, keep_empty: bool = False) -> Cells:
    """The file's table before its columns have types."""
    try:
        cells = _cells(expanded(path), options, keep_empty)
    except ValueError as error:
        raise ValueError(f"Cannot read {path}. {error}") from None
    for name in options.categories:
        if name not in cells.frame:
            raise ValueError(f"categories names {name!r}, but {path} has {list(cells.frame)}.")
    return cells


def _cells(path: Path, options: Options, keep_empty: bool) -> Cells:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers", ".json", ".zip", ".gz"):
        raise ValueError(f"{suffix} files are not read. Save the table as .xlsx or .csv.")
    for name in _INAPPLICABLE.get(suffix, ("sheet",)):
        if (getattr(options, name) or None) != (getattr(Options, name) or None):
            raise ValueError(f"The option {name} does not apply to this kind of file.")
    if path.is_file() and not path.stat().st_size:
        raise ValueError("It is empty.")
    if suffix in (".parquet", ".pq"):
        return Cells(parquet_frame(path), options, typed=True, pointed=True)
    if suffix == ".arff":
        with decoded(read_bytes(path), options.encoding) as stream:
            rows, nominal = arff_rows(stream)
            frame = text_frame(rows, 0, keep_empty=True)
        options = replace(options, decimal=".", categories=[*options.categories, *nominal])
        return Cells(frame, options)
    uci = suffix in _UCI
    if suffix in (".xlsx", ".xlsm"):
        rows, pointed = sheet_rows(path, options), True
    else:
        content = read_bytes(path)
        separator = options.separator or likely_separator(content, options.encoding, uci)
        rows, pointed = delimited_rows(content, options.encoding, separator), separator in ", "
    rows = without_empty_end(rows) if keep_empty else rows
    frame = text_frame(rows, options.header, uci=uci, keep_empty=keep_empty)
    return Cells(frame, options, pointed=pointed)
