"""Columns that are not what their type says: numbers and dates held as text, and identifiers."""

import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.libraries import holds_number_objects
from lpmodels.inputs.spellings import CODE, MISSING, NUMBER, PADDING, is_blank

MANY_NUMBERS = 10
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T]\d\d:)")

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|identifier)$|^id[\W_]|^(row|row.?n(o|um|umber)|index)$)"
    r"|[a-z]I[dD]$|^Unnamed: 0$"
)
_CODE_NAME = re.compile(r"(?i)(^|[\W_])(no|nr|number|code|key)\.?$")
_FEWEST_ROWS = 20  # in fewer, any column may be distinct by chance


def are_quantities(numbers: list[str], words: list[str]) -> bool:
    """Whether distinct cells are a number column's, with the words astray, and no categories.

    2, 3, 4 and 5more are categories. Many numbers, fractions, or numbers beside ``?`` are not.
    """
    if len(numbers) < 2 * len(words) or any(map(CODE.fullmatch, numbers)):
        return False
    if len(numbers) >= MANY_NUMBERS:
        return True
    marked = bool(words) and MISSING.issuperset(words)
    return len(numbers) >= 3 and (marked or any(float(cell) % 1 for cell in numbers))


def numbers_and_words(cells: Iterable[str]) -> tuple[list[str], list[str]]:
    numbers: list[str] = []
    words: list[str] = []
    for cell in cells:
        (numbers if NUMBER.fullmatch(cell) else words).append(cell)
    return numbers, words


def as_dates(column: pd.Series) -> pd.Series:
    """Dates of any year, from dates, periods or ISO text. One with no time zone is taken as UTC."""
    if column.dtype.kind == "M":
        return column
    codes, distinct = pd.factorize(column)
    cells = [_bare_date(cell) for cell in distinct]
    found = pd.to_datetime(
        pd.Series(cells, dtype=object), format="ISO8601", utc=True, errors="coerce"
    )
    moments = np.append(found.dt.tz_localize(None).to_numpy("M8[us]"), np.datetime64("NaT", "us"))
    for at in np.flatnonzero(found.isna()):
        if (cell := cells[at]) is None:
            continue
        if isinstance(cell, date | np.datetime64) or _ISO_DATE.match(str(cell)):
            with suppress(ValueError):  # to_datetime may be confined to the years 1677 to 2262
                moments[at] = pd.Timestamp(cell).to_datetime64()
        if np.isnat(moments[at]):
            raise ValueError(
                f"Column {column.name!r} must hold dates, or text such as 2024-01-31, in every "
                f"cell that is not empty, but has {cell!r}."
            )
    return pd.Series(moments[codes], column.index, name=column.name).dt.tz_localize("UTC")


def _bare_date(cell: Any) -> Any:
    if isinstance(cell, str):
        return None if is_blank(cell) or cell == "NaT" else cell.strip(PADDING)
    if isinstance(cell, int | float | np.number):  # not a count of time since 1970
        return str(cell)
    return cell.start_time if isinstance(cell, pd.Period) else cell


def with_types_restored(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with the types of numbers and ISO dates that are held as text or as objects."""
    numbers, converted = {}, {}
    for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
        if not _is_text(dtype):
            continue
        column = frame[name]
        if holds_number_objects(column):
            converted[name] = pd.Series(column.to_numpy(float, na_value=np.nan), column.index)
            continue
        texts = column.dropna().astype(str) if dtype == np.dtype(object) else column
        cells = [cell.strip() for cell in texts.unique().tolist() if isinstance(cell, str)]
        filled = [cell for cell in cells if not is_blank(cell)]
        if filled and all(map(_ISO_DATE.match, filled)):
            converted[name] = as_dates(column)
        elif _holds_quantities(column, cells) and pd.api.types.infer_dtype(column) == "string":
            numbers[name] = column.astype(float)
    if numbers:
        warnings.warn(
            f"Numbers held as text are taken as numbers: column {', '.join(map(repr, numbers))}. "
            "For codes, use astype('category').",
            ModelWarning,
            stacklevel=4,
        )
    changed = numbers | converted
    return pd.DataFrame(dict(frame.items()) | changed) if changed else frame


def _holds_quantities(column: pd.Series, cells: list[str]) -> bool:
    """A stray word among them is refused."""
    numbers, words = numbers_and_words(cells)
    if not are_quantities(numbers, words):
        return False
    for row, cell in column.items():
        if isinstance(cell, str) and cell.strip() in words:
            raise ValueError(
                f"Column {column.name!r} must hold numbers, but has {cell!r} in row {row!r}. "
                "Correct the cell or make it NaN; if the values are categories, use "
                "astype('category')."
            )
    return True


def identifier_columns(columns: pd.DataFrame | Mapping[Any, pd.Series]) -> list[str]:
    """The columns to leave out as identifiers. A warning names them, and the doubtful ones too."""
    certain, doubtful = [], []
    for label, column in columns.items():
        name, dtype = str(label), column.dtype
        if _is_text(dtype):
            if _distinct(column, 0.9 if _ID_NAME.search(name) else 1):
                certain.append(name)
        elif dtype.kind in "iuf":
            if _ID_NAME.search(name):
                if _distinct_whole_numbers(column):
                    certain.append(name)
            elif _may_be_code(name, column) and _distinct_whole_numbers(column):
                doubtful.append(name)
    if certain:
        warnings.warn(
            f"An identifier, and so left out: column {', '.join(map(repr, certain))}. To keep "
            "one, rename it if it holds numbers, or make it categorical if it holds text.",
            ModelWarning,
            stacklevel=3,
        )
    if doubtful:
        warnings.warn(
            f"Column {', '.join(map(repr, doubtful))} looks like an identifier, but is used. "
            "Drop it if it is one.",
            ModelWarning,
            stacklevel=3,
        )
    return certain


def warn_of_constants(names: list[str]) -> None:
    if names:
        warnings.warn(
            f"Constant or empty, and so left out: column {', '.join(map(repr, names))}.",
            ModelWarning,
            stacklevel=4,
        )


def _is_text(dtype: object) -> bool:
    return isinstance(dtype, pd.StringDtype) or dtype == np.dtype(object)


def _may_be_code(name: str, column: pd.Series) -> bool:
    """Named like a serial number, or the long numbers that open a table with no header."""
    if name == "x1":
        return bool((column.to_numpy(float, na_value=np.nan) >= 10_000).all())
    return bool(_CODE_NAME.search(name))


def _distinct(column: pd.Series, share: float) -> bool:
    if len(column) < _FEWEST_ROWS and not _ID_NAME.search(str(column.name)):
        return False
    if column.dtype == np.dtype(object) and pd.api.types.infer_dtype(column) != "string":
        return False
    return len(column) > 1 and len(column.unique()) >= share * len(column)


def _distinct_whole_numbers(column: pd.Series) -> bool:
    values = column.dropna().to_numpy(float)
    return bool((values == np.floor(values)).all()) and _distinct(column, 0.9)
