"""Checks of the matrices, targets and weights that builders and estimators take."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.libraries import as_pandas, holds_number_objects


def default_names(count: int) -> list[str]:
    """The papers' names for unnamed columns: x1, x2, ..."""
    return [f"x{j + 1}" for j in range(count)]


def has_names(frame: pd.DataFrame) -> bool:
    """Whether the columns are labelled by anything but their positions."""
    return frame.columns.tolist() != list(range(frame.shape[1]))


def column_names(frame: pd.DataFrame) -> list[str]:
    """The frame's column names as text, or x1, x2, ... where it has only positions."""
    if not has_names(frame):
        return default_names(frame.shape[1])
    names = [str(name) for name in frame.columns.tolist()]
    if len(set(names)) < len(names):
        twice = next(name for j, name in enumerate(names) if name in names[:j])
        raise ValueError(f"Column {twice!r} appears twice. Rename one.")
    return names


def numeric_matrix(X: Any, name: str) -> tuple[np.ndarray, list[str]]:
    """A two-dimensional float array, with NaN for missing cells, and its column names."""
    X = as_pandas(X)
    if np.ndim(X) != 2 or len(X) == 0:
        raise ValueError(
            f"{name} must be a table with at least one row; it has shape {np.shape(X)}."
        )
    if type(X) is np.ndarray and X.dtype.kind in "biuf":
        return X.astype(float, order="F"), default_names(X.shape[1])
    frame = pd.DataFrame(X)
    names = column_names(frame)
    values = np.empty(frame.shape)
    for j, label in enumerate(names):
        try:
            values[:, j] = frame.iloc[:, j].to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Column {label!r} of {name} must hold numbers: {error}.") from None
    return values, names


def one_per_row(values: Any, rows: int, name: str) -> np.ndarray:
    """A one-dimensional array of the table's length, with nothing missing."""
    if values is None:
        raise ValueError(f"This requires {name} to be passed, but the target {name} is None.")
    values = as_pandas(values)
    if isinstance(values, pd.Series | pd.Categorical) or (
        isinstance(values, list) and pd.isna(np.asarray(values, dtype=object)).any()
    ):
        values = (values if isinstance(values, pd.Series) else pd.Series(values)).to_numpy()
    plain = type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "biuf"
    vector = values if plain else column_or_1d(values, warn=True)
    if len(vector) != rows:
        raise ValueError(f"{name} has {len(vector)} values for {rows} rows; give one for each row.")
    missing = np.flatnonzero(pd.isna(vector))
    if missing.size:
        raise ValueError(
            f"{name} is missing (NaN) in {missing.size} of {rows} rows, first at position "
            f"{missing[0]}. Drop those rows or fill them in."
        )
    if holds_number_objects(vector):  # whole numbers stay so, and Decimals become floats
        vector = pd.Series(vector).infer_objects().to_numpy()
        return vector.astype(float) if vector.dtype == object else vector
    return vector


def finite_vector(values: Any, rows: int, name: str) -> np.ndarray:
    """One finite float for each row."""
    vector = one_per_row(values, rows, name)
    if vector.dtype.kind in "mM":
        warnings.warn(
            f"{name} is counted in the unit of {vector.dtype}. To choose the unit, pass numbers, "
            "such as durations / numpy.timedelta64(1, 'D').",
            ModelWarning,
            stacklevel=2,
        )
    try:
        vector = vector.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}.") from None
    infinite = np.flatnonzero(~np.isfinite(vector))
    if infinite.size:
        raise ValueError(
            f"{name} is infinity or NaN at position {infinite[0]}. Drop that row or correct it."
        )
    return vector


def row_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """Non-negative weights, not all zero; a weight of 2 means that the row occurs twice."""
    if sample_weight is None:
        return np.ones(rows)
    sample_weight = as_pandas(sample_weight)
    if np.asarray(sample_weight).ndim != 1:
        raise ValueError("sample_weight must be one-dimensional, with one weight for each row.")
    weights = finite_vector(sample_weight, rows, "sample_weight")
    if (weights < 0).any():
        raise ValueError(f"sample_weight is negative at position {np.argmax(weights < 0)}.")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights


def binary_labels(y: Any, weights: np.ndarray) -> np.ndarray:
    """Classes 0 and 1 as booleans, each present among the rows of positive weight."""
    labels = one_per_row(y, len(weights), "y")
    other = np.flatnonzero((labels != 0) & (labels != 1))
    if other.size:
        raise ValueError(
            f"y must be 0 or 1, but is {labels.tolist()[other[0]]!r} at position {other[0]}. "
            "Pass a comparison, such as y == 'yes'."
        )
    if np.ptp(1 * (labels == 1)[weights > 0]) == 0:
        raise ValueError("y has one class only. Give rows of both classes.")
    return labels == 1
