"""Columns that are not what their type says: numbers and dates held as text, and identifiers."""

import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.categories import with_one_spelling
from lpmodels.inputs.identifiers import (
    is_identifier,
    is_running_number,
    may_be_code,
    names_subjects,
)
from lpmodels.inputs.libraries import holds_number_objects
from lpmodels.inputs.spellings import CODE, MISSING, NUMBER, PADDING, is_blank

MANY_NUMBERS = 10
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d($|[ T]\d\d:)")
_ZONE = re.compile(r"\d[ T]\d[\d:.,]* ?(Z|[-+]\d[\d:]*)$")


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


def has_time_zone(column: pd.Series) -> bool | None:
    """Whether dates, typed or text, have a time zone; None without a date. A mix is refused."""
    if column.dtype.kind == "M":
        return column.dt.tz is not None if column.notna().any() else None
    examples = {}
    for cell in map(_bare_date, column.dropna().unique()):
        if isinstance(cell, str):
            examples[bool(_ZONE.search(cell))] = cell
        elif cell is not None:
            examples[getattr(cell, "tzinfo", None) is not None] = cell
    if len(examples) > 1:
        raise ValueError(
            f"Column {column.name!r} has dates with a time zone, such as '{examples[True]}', and "
            f"without, such as '{examples[False]}'. Give all of them a zone, or none."
        )
    return next(iter(examples), None)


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
    """The frame with numbers and ISO dates typed as such, and one spelling for each category."""
    numbers, converted = {}, {}
    for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
        if isinstance(dtype, pd.CategoricalDtype):
            converted[name] = with_one_spelling(frame[name])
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
            dates = as_dates(column)
            converted[name] = dates if has_time_zone(column) else dates.dt.tz_localize(None)
        elif _holds_quantities(column, cells) and pd.api.types.infer_dtype(column) == "string":
            numbers[name] = column.astype(float)
        else:
            converted[name] = with_one_spelling(column)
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


def identifier_columns(
    columns: pd.DataFrame | Mapping[Any, pd.Series],
    keep: Collection[str] = (),
    counts: np.ndarray | None = None,
) -> list[str]:
    """The columns to leave out as identifiers, of those that the user did not ask to ``keep``.

    A warning names them, and the doubtful ones too. ``counts`` are the independent observations
    that each row holds, so that the levels of a table of counts are not taken for names.
    """
    named = {str(label): column for label, column in columns.items()}
    judged = {name: column for name, column in named.items() if name not in keep}
    found = {name for name, column in judged.items() if is_identifier(name, column, counts)}
    found |= {name for name, column in judged.items() if names_subjects(name, column)}
    running = {name for name, column in judged.items() if is_running_number(name, column)}
    if len(found | running) < len(named):  # or else they are all that there is to learn from
        found |= running
    left_out = [name for name in judged if name in found]
    doubtful = [name for name in judged if name not in found and may_be_code(name, judged[name])]
    if left_out:
        warnings.warn(
            f"An identifier, and so left out: column {', '.join(map(repr, left_out))}. To keep "
            "numbers, name the column in cuts (--cuts) for a rule model, or in directions "
            "(--directions) for a Choquet model. To keep text, group its values, or make it an "
            "ordered categorical.",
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
    return left_out


def warn_of_constants(names: list[str]) -> None:
    if names:
        warnings.warn(
            f"Constant or empty, and so left out: column {', '.join(map(repr, names))}.",
            ModelWarning,
            stacklevel=4,
        )


def _is_text(dtype: object) -> bool:
    return isinstance(dtype, pd.StringDtype) or dtype == np.dtype(object)
