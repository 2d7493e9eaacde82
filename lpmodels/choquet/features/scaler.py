"""Raw columns to criteria: numbers in [0, 1] with which the score rises."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.features.classes import class_positions, declared_order
from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.learning import Learner
from lpmodels.inputs.arrays import one_per_row, row_weights
from lpmodels.inputs.frames import (
    forget,
    prediction_frame,
    record_inputs,
    training_frame,
    warn_of_unknown,
)
from lpmodels.inputs.parameters import check_choice
from lpmodels.limits import CRITERIA


class CriteriaScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn each column into a criterion in [0, 1] with which the class or the score rises.

    Parameters
    ----------
    scale : "minmax", "quantile" or None
        "minmax" maps the training range to [0, 1], and "quantile" the training ranks. Both clip
        later values, and give a missing cell or an unknown category the training median. None
        takes columns that are in [0, 1] already.
    directions : "auto", dict or list
        For a column: +1 if higher values raise y, -1 if lower ones do, or its categories in
        rising order. A list has an entry for each column; a dict may leave some out. The others
        get the sign of their rank correlation with y, or +1 without y or with ``scale=None``.
        Categories with no order are ordered by their mean of y.

    Attributes
    ----------
    directions_ : dict
        +1 or -1 for each column's name.
    categories_ : dict
        For each column of categories, their texts in the order that raises y.
    """

    def __init__(self, *, scale: str | None = "minmax", directions: Any = "auto") -> None:
        self.scale = scale
        self.directions = directions

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's range, median and direction from the rows of positive weight."""
        forget(self, "_criteria")
        check_choice("scale", self.scale, ("minmax", "quantile", None))
        frame = training_frame(self, X, CRITERIA)
        weights = row_weights(sample_weight, len(frame))
        kept = weights > 0
        ranks = None
        if y is not None and self.scale is not None:
            ranks, classes = pd.factorize(one_per_row(y, len(frame), "y")[kept], sort=True)
            if declared_order(y) or isinstance(classes[0], str):
                ranks = class_positions(classes, y, None).argsort()[ranks]
        learner = Learner.checked(self.scale, self.directions, frame.columns.tolist())
        return self._keep(learner.criteria(dict(frame[kept].items()), ranks, weights[kept]))

    def transform(self, X: Any) -> np.ndarray:
        """The criteria, a column each."""
        check_is_fitted(self, "directions_")
        return scaled_rows(self._criteria, criteria_frame(self, self._criteria, X))

    def _keep(self, criteria: tuple[Criterion, ...]) -> Self:
        self._criteria = criteria
        self.directions_ = {each.name: each.direction for each in criteria}
        self.categories_ = {
            each.name: list(each.levels[:: each.direction]) for each in criteria if each.levels
        }
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.scale is not None
        return tags


def scaler_of(
    criteria: tuple[Criterion, ...], scale: str | None, directions: Any, named: bool
) -> CriteriaScaler:
    """The fitted scaler that these criteria amount to."""
    scaler = CriteriaScaler(scale=scale, directions=directions)
    record_inputs(scaler, [each.name for each in criteria], named)
    return scaler._keep(criteria)


def criteria_of(scaler: CriteriaScaler) -> tuple[Criterion, ...]:
    return scaler._criteria


def criteria_frame(estimator: BaseEstimator, criteria: Sequence[Criterion], X: Any) -> pd.DataFrame:
    return prediction_frame(estimator, X, [each.name for each in criteria if not each.ignored])


def scaled_rows(criteria: Sequence[Criterion], frame: pd.DataFrame) -> np.ndarray:
    for each in criteria:
        if each.levels:
            column = frame[each.name]
            warn_of_unknown(column, each.unknown(column), "They count as missing.")
    return np.column_stack([each.scaled(frame[each.name]) for each in criteria])
