"""Columns whose values have an order, as numbers, and those numbers in words again.

| Kind | Counted in |
|---|---|
| ``number`` | Itself. True is 1 |
| ``local date`` | Days from 1970-01-01. It has no time zone |
| ``UTC date`` | The same, in UTC. It has a time zone |
| ``date`` | Either, for a saved model that does not say which it was fitted on |
| ``duration`` | Seconds |
| ``time`` | Seconds from midnight, in UTC if it has an offset |
| ``period[M]`` and the like | pandas' ordinal of the period |
"""

import math
import re
from collections.abc import Callable, Collection
from datetime import time, timedelta
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.columns import as_dates, has_time_zone
from lpmodels.inputs.frames import numeric_column
from lpmodels.inputs.spellings import NUMBER, PADDING, TRUTH, is_blank

DAY = 86_400  # seconds
DATES = ("local date", "UTC date", "date")
_SECOND_DIGITS = 5  # a number of days with more decimals than this splits a second
_SINGLE_DIGITS, _LARGEST_SINGLE = 6, 1e38  # what any float32 keeps
_CLOCK = re.compile(r"\d\d?:\d\d")
_OBJECTS = {
    "date": "date",
    "datetime": "date",
    "datetime64": "date",
    "timedelta": "duration",
    "timedelta64": "duration",
    "time": "time",
}


def kind_of(column: pd.Series) -> str | None:
    """The kind of quantity that a column's type declares. Text and categories have none."""
    dtype = column.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return dtype.name
    if pd.api.types.is_numeric_dtype(dtype):
        return "number"
    if dtype == np.dtype(object):
        kind = _OBJECTS.get(pd.api.types.infer_dtype(column.dropna()))
    else:
        kind = {"M": "date", "m": "duration"}.get(dtype.kind)
    if kind == "date":
        return "UTC date" if has_time_zone(column) else "local date"
    return kind


def check_kind(kind: str) -> None:
    if kind not in ("number", "duration", "time", *DATES):
        pd.PeriodDtype.construct_from_string(kind)


def measured(column: pd.Series, kind: str) -> np.ndarray:
    """The cells as numbers of that kind, whether they are typed or text. NaN is a missing cell."""
    if kind in DATES:
        days = numeric_column(as_dates(column))
        _check_time_zone(column, kind)
        return days
    if kind == "number":
        if column.dtype.kind in "mM":
            return _no_numbers(column)
        if column.dtype.kind == "O":
            column = pd.Series(_each(column, _number, "numbers"), name=column.name)
        return numeric_column(column)
    if kind == "duration":
        if column.dtype.kind == "m":
            return (column / np.timedelta64(1, "s")).to_numpy(float, na_value=np.nan)
        return _each(column, _duration, "durations, or text such as 2 days 04:30:00")
    if kind == "time":
        return _each(column, _time, "times of day, or text such as 14:30")
    frequency = pd.PeriodDtype(kind).freq
    return _each(column, partial(_period, frequency), f"periods such as {spelled(0, kind)}")


def spelled(value: float, kind: str) -> str:
    """A number from ``measured`` as people write that kind."""
    if kind == "number":
        return repr(value).removesuffix(".0")
    if kind in DATES:
        if round(value, _SECOND_DIGITS) == value:
            moment = np.datetime64(round(value * DAY), "s")
        else:
            moment = np.datetime64(round(value * DAY * 1000), "ms")
        return str(moment).removesuffix(".000").replace("T", " ").removesuffix(" 00:00:00")
    if kind in ("duration", "time"):
        days, seconds = divmod(abs(value), DAY)
        clock = str(pd.Timedelta(round(seconds * 1e9), "ns")).removeprefix("0 days ")
        parts = [f"{days:.0f} day{'s' * (days != 1)}"] if days else []
        return "-" * (value < 0) + " ".join([*parts, clock] if seconds or not days else parts)
    return str(pd.Period(ordinal=int(np.floor(value)), freq=pd.PeriodDtype(kind).freq))


def in_single_precision(cut: float) -> float:
    """The greater of a short number and what a float32 holds for it. A long one stays as it is."""
    short = abs(cut) < _LARGEST_SINGLE and float(f"{cut:.{_SINGLE_DIGITS}g}") == cut
    return max(cut, float(np.float32(cut))) if short else cut


def round_unit(values: np.ndarray, kind: str) -> float:
    """The unit in which a cut between these values should be a round number."""
    if kind not in ("duration", "time"):
        return 1.0
    return float(next((unit for unit in (DAY, 3600, 60) if not (values % unit > 0).any()), 1))


def _check_time_zone(column: pd.Series, kind: str) -> None:
    """With a zone on one side only, nothing says which clock the other side's dates are on."""
    if kind == "local date" and has_time_zone(column):
        raise ValueError(
            f"Column {column.name!r} has a time zone, but had none in training. Give its dates on "
            "the training table's clock with no zone, as .dt.tz_localize(None) does."
        )
    if kind == "UTC date" and has_time_zone(column) is False:
        raise ValueError(
            f"Column {column.name!r} has no time zone, but had one in training. Give its zone, as "
            "in 2024-01-31 09:00+01:00, or with .dt.tz_localize(zone)."
        )


def _no_numbers(column: pd.Series) -> np.ndarray:
    """Dates or durations where training had numbers, whose unit and origin nobody knows."""
    if column.notna().any():
        held = "dates" if column.dtype.kind == "M" else "durations"
        raise ValueError(
            f"Column {column.name!r} holds {held}, but held numbers in training. Convert it to "
            f"numbers that count in the same way, or fit again on {held}."
        )
    return np.full(len(column), np.nan)


def _each(column: pd.Series, read: Callable[[Any], float], wanted: str) -> np.ndarray:
    """``read`` of each cell, with text stripped and missing cells left out."""
    codes, cells = pd.factorize(column)
    numbers = np.full(len(cells) + 1, np.nan)
    for at, cell in enumerate(cells):
        text = isinstance(cell, str)
        try:
            if not (text and is_blank(cell)):
                numbers[at] = read(cell.strip(PADDING) if text else cell)
        except (ValueError, TypeError, OverflowError) as error:
            raise ValueError(
                f"Column {column.name!r} must hold {wanted}, but has {cell!r} in row "
                f"{column.index[np.argmax(codes == at)]}. Correct the cell or leave it empty."
            ) from error
    return numbers[codes]


def _number(cell: Any) -> float:
    return float(TRUTH.get(cell.lower(), cell) if isinstance(cell, str) else cell)


def _duration(cell: Any) -> float:
    if isinstance(cell, timedelta):
        return cell / timedelta(seconds=1)
    if NUMBER.fullmatch(str(cell)):
        raise ValueError("a bare number has no unit")
    return pd.Timedelta(cell) / pd.Timedelta(seconds=1)


def _time(cell: Any) -> float:
    if not isinstance(cell, time):
        if not _CLOCK.match(cell):
            raise ValueError("a time begins with hours and minutes")
        cell = pd.Timestamp(f"1970-01-01 {cell}")
    seconds = 3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6
    return (seconds - (cell.utcoffset() or timedelta()).total_seconds()) % DAY


def _period(frequency: Any, cell: Any) -> float:
    return pd.Period(cell, frequency).ordinal


def measured_cuts(
    name: str, cuts: Collection[Any], kind: str, parameter: str = "cuts"
) -> tuple[float, ...]:
    """Distinct cuts in rising order, as ``measured`` counts the column's cells."""
    values = set()
    kind = "date" if kind == "UTC date" else kind  # a rule prints its cut in UTC, with no zone
    for cut in cuts:
        value, is_number = math.nan, isinstance(cut, Real | Decimal)
        if is_number == (kind == "number") and not isinstance(cut, bool):
            try:
                value = float(cut if is_number else measured(pd.Series([cut]), kind)[0])
            except (ValueError, TypeError, OverflowError):
                value = math.nan
        if not math.isfinite(value):
            wanted = "finite numbers" if kind == "number" else f"{kind}s like {spelled(0, kind)!r}"
            raise ValueError(f"{parameter}[{name!r}] must hold {wanted}, not {cut!r}.")
        values.add(value + 0.0)
    return tuple(sorted(values))
