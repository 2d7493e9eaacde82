"""Raw columns to criteria: numbers in [0, 1] with which the score rises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.features.learning import Learner, warn_of_unused
from lpmodels.choquet.features.table import counts_of
from lpmodels.common.limits import CRITERIA
from lpmodels.inputs.arrays import one_per_row, row_weights
from lpmodels.inputs.class_order import class_positions, declared_order
from lpmodels.inputs.frames import (
    forget,
    prediction_frame,
    record_inputs,
    training_frame,
    warn_of_unknown,
)
from lpmodels.inputs.parameters import check_choice


@dataclass(kw_only=True, eq=False, repr=False)
class CriteriaScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turn each column into a criterion in [0, 1] with which the class or the score rises.

    Parameters
    ----------
    scale : "minmax", "quantile" or None
        "minmax" maps the training range to [0, 1], and "quantile" the training ranks. Both clip
        later values. None takes complete columns that are in [0, 1] already.
    directions : "auto", dict or list
        For a column: +1 if higher values raise y, -1 if lower ones do, or its categories in
        rising order. A list has an entry for each column; a dict may leave some out. The others
        get the sign of their rank correlation with y, or +1 without y or with ``scale=None``.
        Categories with no order are ordered by their mean of y.
    blanks : "learned" or "median"
        "learned" places a missing cell on the scale where y says that it lies. A blank or a
        category that training did not have gets the criterion's mean. "median" gives all of these
        the training median.
    special : "auto", dict or None
        For a column, the codes such as -999 that measure nothing. Each is placed as a blank is.
        "auto" finds whole numbers that five rows or more share, apart from the other values.
    pool_levels : bool
        Whether, of more than ten categories with no order, those that y does not tell apart from
        the mean share one place.

    Attributes
    ----------
    directions_ : dict
        +1 or -1 for each column's name.
    categories_ : dict
        For each column of categories, their texts in the order that raises y.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"price": [10, 20, 30], "comfort": ["high", "low", "fair"]})
    >>> scaler = lp.CriteriaScaler(directions={"price": -1, "comfort": ["low", "fair", "high"]})
    >>> scaler.fit_transform(X).tolist()
    [[1.0, 1.0], [0.5, 0.0], [0.0, 0.5]]
    """

    scale: str | None = "minmax"
    directions: Any = "auto"
    blanks: str = "learned"
    special: Any = "auto"
    pool_levels: bool = True

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Learn each column's scale and direction from the rows of positive weight.

        Parameters
        ----------
        X : DataFrame or array
            A row for each observation, and a column of numbers or categories for each criterion.
        y : array or None
            Classes or scores, from which the directions that were not given are inferred.
        sample_weight : array or None
            A weight for each row. A weight of 2 counts a row twice.

        Returns
        -------
        self
            The fitted scaler.
        """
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
        learner = Learner.checked(frame.columns.tolist(), **self.get_params())
        frame, weights = frame[kept], weights[kept]
        identifiers = learner.identifiers(columns := dict(frame.items()))
        outcomes = np.zeros(len(frame)) if ranks is None else ranks
        counts = counts_of(frame, identifiers, outcomes, weights)
        unit = weights.sum() / counts.sum()
        criteria = learner.criteria(columns, ranks, weights, unit, identifiers)
        warn_of_unused(criteria)
        return self._keep(criteria)

    def transform(self, X: Any) -> np.ndarray:
        """Turn the columns into criteria.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the columns of the fit.

        Returns
        -------
        ndarray
            Numbers in [0, 1], with a column for each column of X.
        """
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


def scaler_of(criteria: tuple[Criterion, ...], named: bool, **parameters: Any) -> CriteriaScaler:
    """The fitted scaler that these criteria amount to."""
    scaler = CriteriaScaler(**parameters)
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
            outcome = "missing" if each.expected is None else "the criterion's mean"
            warn_of_unknown(column, each.unknown(column), f"They count as {outcome}.")
    return np.column_stack([each.scaled(frame[each.name]) for each in criteria])
