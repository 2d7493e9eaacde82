"""The target of a survival model: whether each row had the event, and when it was last seen."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.arrays import finite_vector, one_per_row
from lpmodels.inputs.libraries import as_pandas
from lpmodels.inputs.spellings import TRUTH, number_meant

_WORDS = TRUTH | {"yes": True, "no": False}
_FORMS = (
    "y must be a table with the columns event and time, or a structured array of an event and a "
    "time, as scikit-survival has"
)


def events_and_times(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """A truth value and a time for each row. Durations are counted in days."""
    return read_columns(*_columns(y), rows)


def read_columns(event: pd.Series, time: pd.Series, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The same from two columns, whose names the messages use."""
    return _events(event, rows), times_of(time, rows, f"The time column {time.name!r}")


def times_of(column: pd.Series, rows: int, what: str) -> np.ndarray:
    """Times since the start, none of which is negative."""
    if column.dtype.kind == "M":
        raise ValueError(f"{what} holds dates. Give the time since the start: end - start.")
    if column.dtype.kind == "m":
        column = column / np.timedelta64(1, "D")
    times = finite_vector(column, rows, what)
    if (times < 0).any():
        raise ValueError(
            f"{what} is negative ({times.min():g}) in row {column.index[times.argmin()]}. A time "
            "counts from the start, so correct or drop it."
        )
    return times


def _columns(y: Any) -> tuple[pd.Series, pd.Series]:
    """By name. Only in scikit-survival's array is a truth value of any name the event.

    In a table it may as well mean "censored" or "alive".
    """
    y = as_pandas(y)
    structured = isinstance(y, np.ndarray) and bool(y.dtype.names)
    if structured:
        y = pd.DataFrame(y)
    if not isinstance(y, pd.DataFrame):
        raise ValueError(f"{_FORMS}, not {'None' if y is None else f'a {type(y).__name__}'}.")
    names = [str(name).strip().lower() for name in y.columns]
    if names.count("event") == names.count("time") == 1:
        return y.iloc[:, names.index("event")], y.iloc[:, names.index("time")]
    if structured and [dtype.kind == "b" for dtype in y.dtypes] == [True, False]:
        return y.iloc[:, 0], y.iloc[:, 1]
    raise ValueError(f"{_FORMS}. It has the columns {y.columns.tolist()[:5]}, so rename them.")


def _events(column: pd.Series, rows: int) -> np.ndarray:
    what = f"The event column {column.name!r}"
    positions, values = pd.factorize(one_per_row(column, rows, what))
    meant = [_meaning(value) for value in values.tolist()]
    if set(meant) <= {0, 1}:
        return np.array(meant, bool)[positions]
    shown = sorted(values.tolist(), key=str)[:5]
    if len(set(meant)) > 2:
        raise ValueError(
            f"{what} has more than two values, such as {shown}. It must say whether the event "
            "happened. With several kinds of event, compare it with the kind that is meant."
        )
    raise ValueError(
        f"{what} has the values {shown}, and does not say which is the event. Make it true, or 1, "
        "where the event happened, and false, or 0, where the row was censored."
    )


def _meaning(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    number = number_meant(word)
    return _WORDS.get(word, word if number is None else number)
