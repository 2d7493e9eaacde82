"""Raw tables at an estimator's door: the same columns in fitting and in prediction."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import CATEGORIES, Limit
from lpmodels.inputs.arrays import column_names, default_names, has_names
from lpmodels.inputs.columns import with_types_restored
from lpmodels.inputs.libraries import as_pandas
from lpmodels.inputs.spellings import Categories
from lpmodels.inputs.totals import check_no_totals


def _as_frame(X: Any) -> tuple[pd.DataFrame, bool]:
    """The table with text column names, and whether those names are the user's own."""
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return pd.DataFrame(X, columns=pd.Index(default_names(X.shape[1]), object)), False
    X = as_pandas(X)
    if isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        X = pd.DataFrame(list(X))
    if isinstance(X, pd.Series) or type(X) is dict:
        raise ValueError(
            "X must be a table. Reshape your data: one row is X.iloc[[i]] or [{name: value}], and "
            "one column is X[[name]]."
        )
    if not isinstance(X, pd.DataFrame):
        if isinstance(X, list | tuple):
            X = np.asarray(X, dtype=object)  # numbers beside text stay numbers
        X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if 0 in X.shape:
        raise ValueError(f"X needs at least one row and one column; it has shape {X.shape}.")
    names, frame = column_names(X), X.infer_objects()  # a new frame, so X keeps its labels
    frame.attrs = {}  # which pandas would copy for every column that is read
    if names != X.columns.tolist():
        frame.columns = names
    return frame, has_names(X)


def training_frame(estimator: BaseEstimator, X: Any, columns: Limit, y: Any = None) -> pd.DataFrame:
    """X as a frame, whose inputs the estimator records. Each column counts towards the limit.

    A row of totals is refused. ``y`` may hold the only numbers that show one.
    """
    frame, named = _as_frame(X)
    columns.check(frame.shape[1], "The columns of X make", "Drop some.")
    record_inputs(estimator, frame.columns.tolist(), named)
    numbers = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
    if not numbers:
        frame = with_types_restored(frame)
    check_no_totals(frame)
    y = as_pandas(y)
    if isinstance(y, pd.Series | np.ndarray) and y.shape == (len(frame),) and y.dtype.kind in "iuf":
        check_no_totals(pd.concat([frame, pd.Series(y).set_axis(frame.index)], axis=1))
    return frame


def forget(estimator: BaseEstimator, *private: str) -> None:
    """Remove what the last fit learned, so that a fit that fails leaves no mix of two."""
    for name in [name for name in vars(estimator) if name.endswith("_") or name in private]:
        delattr(estimator, name)


def record_inputs(estimator: BaseEstimator, names: list[str], named: bool) -> None:
    """Set ``n_features_in_``, and ``feature_names_in_`` if the names are the user's own."""
    estimator.n_features_in_ = len(names)
    if named:
        estimator.feature_names_in_ = np.array(names, dtype=object)
    else:
        vars(estimator).pop("feature_names_in_", None)


def input_names(estimator: BaseEstimator) -> list[str]:
    """The names by which a fitted estimator knows its columns."""
    return list(getattr(estimator, "feature_names_in_", default_names(estimator.n_features_in_)))


def prediction_frame(estimator: BaseEstimator, X: Any, needed: Collection[str]) -> pd.DataFrame:
    """The training columns of X: by name where both tables have names, else by position.

    One that is not ``needed`` may be absent, and is then empty.
    """
    frame, named = _as_frame(X)
    names = input_names(estimator)
    if named and hasattr(estimator, "feature_names_in_"):
        absent = [name for name in needed if name not in frame.columns]
        if absent:
            raise ValueError(
                f"X lacks columns that the model was fitted on: {', '.join(map(repr, absent))}."
            )
        return frame.reindex(columns=names)
    if frame.shape[1] != len(names):
        raise ValueError(
            f"X has {frame.shape[1]} features, but {type(estimator).__name__} is expecting "
            f"{len(names)} features as input."
        )
    return frame.set_axis(names, axis=1)


def named_column(column: Any, columns: pd.Index, parameter: str) -> str:
    """The column that a parameter gives by name or by position."""
    if str(column) in columns:
        return str(column)
    if isinstance(column, int | np.integer) and 0 <= column < len(columns):
        return str(columns[column])
    raise ValueError(f"{parameter} names the column {column!r}, which X does not have.")


def numeric_column(column: pd.Series) -> np.ndarray:
    """A column as floats with NaN for missing cells; a date counts its days from 1970-01-01."""
    if column.dtype.kind == "M" and pd.api.types.is_datetime64_any_dtype(column):
        moments = (column.dt.tz_convert(None) if column.dt.tz else column).to_numpy()
        return (moments - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    if column.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, in column {column.name!r}.")
    try:
        plain = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf"
        values = column.values.astype(float) if plain else column.to_numpy(float, na_value=np.nan)
    except ValueError as error:
        raise ValueError(f"Column {column.name!r} must hold numbers: {error}.") from None
    if np.isinf(values).any():
        raise ValueError(
            f"Column {column.name!r} is infinity at position {np.argmax(np.isinf(values))}. "
            "Correct the cell or leave it empty."
        )
    return values


def level_text(value: Any) -> str:
    """A category's text. 3, 3.0 and "3" are one level, as they are in a file."""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if whole else value)


def check_category_count(column: str, count: int) -> None:
    CATEGORIES.check(count, f"Column {column!r} has", "Drop it, or group its values.")


def levels_in(column: pd.Series) -> list[str]:
    return sorted(set(map(level_text, column.dropna().unique())))


def level_positions(column: pd.Series, levels: Sequence[str]) -> np.ndarray:
    """Each cell's position in ``levels``: their number if it is none of them, and -1 if missing."""
    codes, cells = pd.factorize(column)
    known, position = Categories(levels), {None: -1} | {x: at for at, x in enumerate(levels)}
    found = [position.get(known.level(level_text(cell)), len(levels)) for cell in cells]
    return np.array([*found, -1])[codes]


def unknown_levels(column: pd.Series, levels: Sequence[str]) -> list[str]:
    """The column's categories that are not among the levels."""
    return levels_in(column[level_positions(column, levels) == len(levels)])


def warn_of_unknown(column: pd.Series, unknown: list[str], outcome: str) -> None:
    if unknown:
        warnings.warn(
            f"Column {column.name!r} holds categories that the model does not know, such as "
            f"{unknown[:3]}. {outcome}",
            ModelWarning,
            stacklevel=4,
        )
