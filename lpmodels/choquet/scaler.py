"""Raw columns to criteria: numbers in [0, 1] on which higher is better."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.problem import check_unit_range
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import one_per_row, row_weights
from lpmodels.inputs.frames import numeric_column, prediction_frame, training_frame
from lpmodels.inputs.parameters import check_choice, is_auto

_CURE = "Use scale='minmax' to have the table scaled and its empty cells filled."


@dataclass(frozen=True, kw_only=True)
class Criterion:
    """How one column becomes a criterion. A category counts as its position in ``levels``."""

    name: str
    levels: tuple[Any, ...] | None
    low: float
    high: float
    fill: float | None  # for a missing cell; None takes the column as it is
    direction: int
    inferred: bool
    constant: bool

    def scaled(self, values: np.ndarray) -> np.ndarray:
        if self.fill is None:
            check_unit_range(values[:, None], [self.name], _CURE)
        else:
            values = np.where(np.isnan(values), self.fill, values)
        unit = (values.clip(self.low, self.high) - self.low) / (self.high - self.low or 1.0)
        return unit if self.direction > 0 else 1 - unit


class CriteriaScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn each column into a criterion in [0, 1] on which higher is better.

    Parameters
    ----------
    scale : "minmax" or None
        "minmax" maps the training range to [0, 1], clips later values to it, and fills a missing
        cell with the training median. None takes columns that are in [0, 1] already.
    directions : "auto", dict or list
        For a column: +1 if higher is better, -1 if lower is, or its categories from worst to
        best. A list has an entry for each column; a dict may leave some out. The others get the
        sign of their rank correlation with y, or +1 without y or with ``scale=None``.

    Attributes
    ----------
    directions_ : dict
        +1 or -1 for each column's name.
    """

    def __init__(self, *, scale: str | None = "minmax", directions: Any = "auto") -> None:
        self.scale = scale
        self.directions = directions

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's range, median and direction from the rows of positive weight."""
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        kept = weights > 0
        target = None
        if y is not None and self.scale is not None:
            target = pd.factorize(one_per_row(y, len(frame), "y"), sort=True)[0][kept]
        self._fit_rows(frame if kept.all() else frame[kept], target, weights[kept])
        return self

    def _fit_rows(
        self, frame: pd.DataFrame, target: np.ndarray | None, weights: np.ndarray
    ) -> list[np.ndarray]:
        """Learn from checked rows of positive weight, and return their criteria."""
        check_choice("scale", self.scale, ("minmax", None))
        given = _given_directions(self.directions, frame.columns.tolist())
        self._criteria, scaled = [], []
        for name, column in frame.items():
            direction = given.get(name)
            levels = tuple(direction) if isinstance(direction, list | tuple) else _levels(column)
            values = _numbers(column, levels)
            criterion = _learn(name, values, levels, direction, self.scale, target, weights)
            self._criteria.append(criterion)
            scaled.append(criterion.scaled(values))
        self.directions_ = {criterion.name: criterion.direction for criterion in self._criteria}
        if constant := [criterion.name for criterion in self._criteria if criterion.constant]:
            warnings.warn(
                f"Constant or empty columns say nothing about the class: {constant}. Drop them.",
                ModelWarning,
                stacklevel=3,
            )
        return scaled

    def transform(self, X: Any) -> np.ndarray:
        """The criteria, a column each."""
        check_is_fitted(self, "directions_")
        return self._scale_rows(prediction_frame(self, X))

    def _scale_rows(self, frame: pd.DataFrame) -> np.ndarray:
        return np.column_stack(
            [each.scaled(_numbers(frame[each.name], each.levels)) for each in self._criteria]
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scale is not None
        return tags


def _given_directions(directions: Any, names: list[str]) -> dict[str, Any]:
    if directions is None or is_auto(directions):
        return {}
    if isinstance(directions, Mapping | pd.Series):
        given = {str(name): direction for name, direction in directions.items()}
    elif isinstance(directions, list | tuple | np.ndarray) and len(directions) == len(names):
        given = dict(zip(names, directions, strict=True))
    else:
        raise ValueError(
            f"directions must be 'auto', a dict by column name, or a list with an entry for each "
            f"of the {len(names)} columns, not {directions!r}."
        )
    for name, direction in given.items():
        if name not in names:
            raise ValueError(f"directions names {name!r}, which is not among the columns {names}.")
        if isinstance(direction, list | tuple):
            if not direction or len(set(direction)) < len(direction):
                raise ValueError(f"directions[{name!r}] must list each category once.")
        elif np.ndim(direction) or direction not in (1, -1):
            raise ValueError(
                f"directions[{name!r}] must be +1, -1 or a list of categories from worst to best, "
                f"not {direction!r}."
            )
    return given


def _learn(
    name: str,
    values: np.ndarray,
    levels: tuple[Any, ...] | None,
    given: Any,
    scale: str | None,
    target: np.ndarray | None,
    weights: np.ndarray,
) -> Criterion:
    criterion = partial(
        Criterion,
        name=name,
        levels=levels,
        direction=1 if given is None or isinstance(given, list | tuple) else int(given),
        inferred=False,
    )
    if scale is None:
        return criterion(low=0.0, high=1.0, fill=None, constant=bool(values.min() == values.max()))
    known = ~np.isnan(values)
    if not known.any():
        return criterion(low=0.0, high=0.0, fill=0.0, constant=True)
    distinct, group = np.unique(values[known], return_inverse=True)
    counts = np.bincount(group, weights[known])
    up_to = counts.cumsum()
    low, high, median = distinct[[0, -1, up_to.searchsorted(up_to[-1] / 2)]].tolist()
    criterion = partial(criterion, low=low, high=high, fill=median, constant=low == high)
    if given is not None or target is None or low == high:
        return criterion()
    centred_ranks = (up_to - counts / 2) / up_to[-1] - 0.5
    covariance = centred_ranks[group] @ (target * weights)[known] / up_to[-1]
    return criterion(direction=-1 if covariance < -1e-12 else 1, inferred=True)


def _levels(column: pd.Series) -> tuple[Any, ...] | None:
    """The categories in order, or None for numbers. Two categories need no order."""
    if column.dtype.kind in "biuf":
        return None
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return tuple(column.cat.categories.tolist())
    try:
        numeric_column(column)
    except ValueError:
        found = column.dropna().unique().tolist()
        words = [value for value in found if isinstance(value, str)]
        numbers = pd.to_numeric(pd.Series(words, dtype=object), errors="coerce")
        if len(words) < len(found) or not words or numbers.notna().any():
            raise
        if len(words) > 2:
            raise ValueError(
                f"Column {column.name!r} has {len(words)} categories with no order, such as "
                f"{words[:3]}. List them from worst to best in directions, make the column an "
                "ordered categorical, or drop it."
            ) from None
        return tuple(sorted(words))
    return None


def _numbers(column: pd.Series, levels: tuple[Any, ...] | None) -> np.ndarray:
    if levels is None:
        return numeric_column(column)
    codes = pd.Index(levels, dtype=object).get_indexer(column.astype(object))
    unknown = np.flatnonzero((codes < 0) & column.notna().to_numpy())
    if unknown.size:
        raise ValueError(
            f"Column {column.name!r} holds {column.iloc[unknown[0]]!r} at position {unknown[0]}, "
            f"which is not among its categories {list(levels)}. Correct it or leave it empty."
        )
    return np.where(codes < 0, np.nan, codes)
