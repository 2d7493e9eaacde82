"""DATA: a file or a data set's name, and the flags that say how to read it."""

import functools
import inspect
import os
import warnings
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lpmodels
from lpmodels.cli.flags import listed
from lpmodels.tables.options import Options

if TYPE_CHECKING:
    import pandas as pd

    from lpmodels.tables.cells import Cells

Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA", help="A CSV, TSV, xlsx, Parquet, ARFF or UCI file, or a data set's name."
    ),
]
Target = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column to predict; by default the last.")
]
Drop = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN,...", help="Columns to leave out."),
]


def _flag(kind: Any, takes: str, text: str) -> Any:
    return Annotated[kind | None, typer.Option(metavar=takes, help=text)]


_READING = {
    "separator": _flag(str, "CHARACTER|tab|space", "What stands between cells."),
    "decimal": _flag(str, ".|,", "The decimal mark."),
    "header": _flag(str, "ROW|none", "The row of column names, counted from 1."),
    "encoding": _flag(str, "NAME", "The encoding, if it is not UTF-8."),
    "sheet": _flag(str, "NAME", "The sheet of a workbook."),
    "day_first": Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How 01/02/2024 reads.")
    ],
    "missing": _flag(list[str], "TEXT", "A cell that means no value. Repeatable."),
    "categories": _flag(list[str], "COLUMN", "A column of categories. Repeatable."),
}


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer a flag for each field of the command's ``options`` argument."""

    @functools.wraps(command)
    def wrapper(**typed: Any) -> None:
        options = _options({field.name: typed.pop(field.name) for field in fields(Options)})
        command(options=options, **typed)

    signature = inspect.signature(command)
    own = [p for p in signature.parameters.values() if p.name != "options"]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in _READING.items()
    ]
    wrapper.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    return wrapper


def _options(typed: dict[str, Any]) -> Options:
    given = {name: value for name, value in typed.items() if value is not None}
    if separator := given.get("separator"):
        given["separator"] = {"tab": "\t", r"\t": "\t", "space": " "}.get(separator, separator)
    if header := given.get("header", "").lower():
        given["header"] = int(header) if header.isdecimal() else {"none": None}.get(header, header)
    return Options(**given)


def open_data(data: str, options: Options, *, keep_empty: bool = False) -> "Cells":
    """The file ``data`` or, if there is none, the data set of that name."""
    from lpmodels.datasets.loading import NAMES
    from lpmodels.tables.cells import Cells
    from lpmodels.tables.reading import read_cells

    if os.path.exists(data) and not os.path.isdir(data):
        return read_cells(data, options, keep_empty=keep_empty)
    if data not in NAMES:
        raise ValueError(f"{data!r} is neither a file nor one of the data sets {', '.join(NAMES)}.")
    if options != Options():
        raise ValueError(f"{data!r} is a data set, so the flags for reading a file do not apply.")
    table = lpmodels.load_dataset(data)
    return Cells(table.set_axis(table.index + 1), options, typed=True, pointed=True)


def require_columns(cells: "Cells", names: list[str], flag: str) -> list[str]:
    for name in names:
        if name not in cells.frame:
            columns = ", ".join(map(repr, cells.frame))
            raise ValueError(f"{flag} {name!r} is not among the columns of DATA: {columns}.")
    return names


def training_rows(
    cells: "Cells", target: str | None, drop: list[str] | None, *, regression: bool = False
) -> tuple["pd.DataFrame", "pd.Series"]:
    """X and y, less the rows that have no target. The index is the file's row numbers."""
    names = _kept(cells, drop)
    if len(names) < 2:
        raise ValueError(
            f"DATA has one column only or none, {names}. If it was misread, give --separator."
        )
    target = names[-1] if target is None else target
    y = training_target(cells, target, regression=regression)
    return training_table(cells, drop, {target: y}), y


def _kept(cells: "Cells", drop: list[str] | None) -> list[str]:
    dropped = require_columns(cells, listed(drop, cells.frame), "--drop")
    return [name for name in cells.frame if name not in dropped]


def training_table(
    cells: "Cells", drop: list[str] | None, targets: dict[str, "pd.Series"]
) -> "pd.DataFrame":
    """The other columns, on the rows that the targets share."""
    rows = next(iter(targets.values())).index
    X = cells.table([name for name in _kept(cells, drop) if name not in targets])
    cells.check_no_totals(X.assign(**targets), rows)
    return X.loc[rows]


def training_target(cells: "Cells", target: str, *, regression: bool) -> "pd.Series":
    from lpmodels.inputs.categories import with_one_spelling

    require_columns(cells, [target], "--target")
    try:
        y = (cells.numbers(target) if regression else cells.inferred(target)).rename(target)
    except ValueError as error:
        raise ValueError(f"{error} If {target!r} is not the target, give --target.") from None
    known = without_blanks(with_one_spelling(y), "--target")
    whole = known.dtype.kind == "f" and not regression and not (known % 1).any()  # 1, not 1.0
    return known.astype(int) if whole and len(known) < len(y) else known


def without_blanks(y: "pd.Series", flag: str) -> "pd.Series":
    """The target that this flag names, with a warning if rows are left out."""
    target, absent = y.name, y.index[y.isna()].tolist()
    if y.empty:
        raise ValueError("DATA has no rows below its column names. Give at least one row.")
    if not absent:
        return y
    if len(absent) == len(y):
        raise ValueError(f"The target {target!r} is empty. Name another column with {flag}.")
    rows = ", ".join(map(str, absent[:10])) + ", ..." * (len(absent) > 10)
    warnings.warn(
        f"The target {target!r} is missing in {len(absent)} of {len(y)} rows, which are left "
        f"out: row {rows}.",
        lpmodels.ModelWarning,
        stacklevel=2,
    )
    return y.dropna().astype(getattr(y.dtype, "numpy_dtype", y.dtype))
