"""Dates as people write them."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

_TIME = r"([T, ]+\d\d?:\d\d.*)?"
_AFTER_TIME = re.compile(r":\d\d.*[-+A-Za-z]")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_TIME}")
_NAMED_MONTH = re.compile(rf"(?i)(\d\d?\.?[- ]{_MONTH}|{_MONTH} \d\d?),?[- ]\d{{4}}{_TIME}")
SHORT_YEAR = re.compile(rf"(?i)(\d\d?/\d\d?/|\d\d([-.])\d\d\2|\d\d?[- ]{_MONTH}[- ])\d\d{_TIME}")


def looks_like_date(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in (_YEAR_FIRST, _YEAR_LAST, _NAMED_MONTH, SHORT_YEAR))


def has_day_order(cell: str) -> bool:
    """Whether it matters to the cell if the day or the month comes first."""
    return bool(_YEAR_LAST.fullmatch(cell))


def moments(cells: Sequence[str], day_first: bool) -> pd.DatetimeIndex:
    """Each cell's date, or NaT. A time with an offset becomes the time in UTC."""
    parsed = [_moment(_unambiguous(cell, day_first)).to_datetime64() for cell in cells]
    return pd.DatetimeIndex(np.array(parsed, "datetime64[us]"))


def has_offset(cell: str) -> bool:
    """Whether a date states its time zone."""
    if not _AFTER_TIME.search(cell):
        return False
    readings = (_moment(_unambiguous(cell, day_first)) for day_first in (True, False))
    return any(reading.tzinfo is not None for reading in readings)


def _moment(text: str | None) -> pd.Timestamp:
    """One at a time, since before pandas 3 ``to_datetime`` refuses dates such as 9999-12-31."""
    try:
        return pd.Timestamp(text)
    except (ValueError, OverflowError):
        return pd.NaT


def _unambiguous(cell: str, day_first: bool) -> str | None:
    if found := _YEAR_LAST.fullmatch(cell):
        first, _, second, year, time = found.groups("")
        month, day = (second, first) if day_first else (first, second)
        return f"{year}-{month:0>2}-{day:0>2}{time}" if int(month) <= 12 else None
    if _YEAR_FIRST.fullmatch(cell):
        return cell if int(re.split(r"\D", cell)[1]) <= 12 else None
    return cell if _NAMED_MONTH.fullmatch(cell) else None
