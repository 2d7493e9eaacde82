"""Raw columns to criteria: numbers in [0, 1] on which higher is better."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.criterion import Criterion, as_dates
from lpmodels.choquet.learning import holds_dates, learn_criterion
from lpmodels.choquet.ordering import class_positions, declared_order
from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import one_per_row, row_weights
from lpmodels.inputs.columns import identifier_columns
from lpmodels.inputs.frames import level_text, prediction_frame, training_frame
from lpmodels.inputs.parameters import check_choice, is_auto


class CriteriaScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn each column into a criterion in [0, 1] on which higher is better.

    Parameters
    ----------
    scale : "minmax", "quantile" or None
        "minmax" maps the training range to [0, 1], and "quantile" the training ranks. Both clip
        later values, and give a missing cell or an unknown category the training median. None
        takes columns that are in [0, 1] already.
    directions : "auto", dict or list
        For a column: +1 if higher is better, -1 if lower is, or its categories from worst to
        best. A list has an entry for each column; a dict may leave some out. The others get the
        sign of their rank correlation with y, or +1 without y or with ``scale=None``.
        Categories with no order are ordered by their mean of y.

    Attributes
    ----------
    directions_ : dict
        +1 or -1 for each column's name.
    categories_ : dict
        For each column of categories, their texts from worst to best.
    """

    def __init__(self, *, scale: str | None = "minmax", directions: Any = "auto") -> None:
        self.scale = scale
        self.directions = directions

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's range, median and direction from the rows of positive weight."""
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        kept = weights > 0
        ranks = None
        if y is not None and self.scale is not None:
            ranks, classes = pd.factorize(one_per_row(y, len(frame), "y")[kept], sort=True)
            if declared_order(y) or isinstance(classes[0], str):
                ranks = class_positions(classes, y, None).argsort()[ranks]
        self._fit_rows(frame if kept.all() else frame[kept], ranks, weights[kept])
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The criteria, a column each."""
        check_is_fitted(self, "directions_")
        return self._scale_rows(prediction_frame(self, X))

    def _fit_rows(
        self, frame: pd.DataFrame, ranks: np.ndarray | None, weights: np.ndarray
    ) -> pd.DataFrame:
        """Learn from checked rows of positive weight. Returns the frame with its dates parsed."""
        check_choice("scale", self.scale, ("minmax", "quantile", None))
        self._given = _given_directions(self.directions, frame.columns.tolist())
        frame = frame.copy(deep=False)
        kinds = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
        for name in [name for name, dtype in kinds if dtype.kind == "O"]:
            if not isinstance(self._given.get(name), list | tuple) and holds_dates(frame[name]):
                frame[name] = as_dates(frame[name])
        identifiers = identifier_columns(
            frame.drop(columns=[*self._given]) if self._given else frame
        )
        criteria = [
            Criterion(name=name, fill=0.0, unused="identifier")
            if name in identifiers
            else self._learn(column, ranks, weights)
            for name, column in frame.items()
        ]
        for criterion in criteria if self.scale is None else ():
            criterion.scaled(frame[criterion.name])  # refuses a cell outside [0, 1]
        self._keep(criteria)
        if constant := [each.name for each in criteria if each.unused == "constant"]:
            warnings.warn(
                f"Constant or empty columns say nothing about the class: {constant}. Drop them.",
                ModelWarning,
                stacklevel=3,
            )
        return frame

    def _learn(self, column: pd.Series, ranks: np.ndarray | None, weights: np.ndarray) -> Criterion:
        ranks = None if self.scale is None else ranks
        return learn_criterion(column, self._given.get(column.name), self.scale, ranks, weights)

    def _keep(self, criteria: Sequence[Criterion]) -> None:
        self._criteria = tuple(criteria)
        self.directions_ = {each.name: each.direction for each in criteria}
        self.categories_ = {
            each.name: list(each.levels[:: each.direction]) for each in criteria if each.levels
        }

    def _used(self) -> list[Criterion]:
        return [each for each in self._criteria if not each.unused]

    def _scale_rows(self, frame: pd.DataFrame) -> np.ndarray:
        for each in self._criteria:
            if each.levels and (unknown := each.unknown(frame[each.name])):
                warnings.warn(
                    f"Column {each.name!r} holds categories that the model does not know, such as "
                    f"{unknown[:3]}. They count as missing.",
                    ModelWarning,
                    stacklevel=3,
                )
        return np.column_stack([each.scaled(frame[each.name]) for each in self._criteria])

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
            if not direction or len(set(map(level_text, direction))) < len(direction):
                raise ValueError(f"directions[{name!r}] must list each category once.")
        elif np.ndim(direction) or direction not in (1, -1):
            raise ValueError(
                f"directions[{name!r}] must be +1, -1 or a list of categories from worst to best, "
                f"not {direction!r}."
            )
    return given
