"""From a raw table to the slides' binary points."""

import itertools
import warnings
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.columns import identifier_columns
from lpmodels.inputs.frames import level_text, numeric_column, prediction_frame, training_frame
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.lad.attributes import Attribute, Cuts, Levels, Test, phrase
from lpmodels.lad.cuts import choose_cuts
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction, literals_of, wording
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import whole_counts

MOST_LEVELS = 2_000
MOST_TESTS = 100_000


class Binarizer(TransformerMixin, BaseEstimator):
    """Turns numbers, dates and categories into columns of 0, 1, and NaN for a missing cell.

    A number gets up to ``max_cuts`` tests ``> cut`` (None: one between each two neighbouring
    values), a category a test ``= level`` for each level, and a 0/1 column stays as it is.
    """

    def __init__(self, *, max_cuts: int | str | None = "auto") -> None:
        self.max_cuts = max_cuts

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        check_number("max_cuts", self.max_cuts, least=1, whole=True, also=["auto", None])
        frame = training_frame(self, X)
        weights = row_weights(sample_weight, len(frame))
        self._attributes = learn_attributes(frame, weights, self.max_cuts)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return binary_table(self._attributes, prediction_frame(self, X)).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.array(_test_names(self._attributes), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def binarizer_of(estimator: Any, attributes: tuple[Attribute, ...], max_cuts: Any) -> Binarizer:
    """The fitted binariser that these attributes of an estimator amount to."""
    binarizer = Binarizer(max_cuts=max_cuts)
    inputs = {"n_features_in_", "feature_names_in_"} & vars(estimator).keys()
    binarizer.__dict__.update({name: getattr(estimator, name) for name in inputs})
    binarizer._attributes = attributes
    return binarizer


def learn_attributes(
    frame: pd.DataFrame, weights: np.ndarray, max_cuts: Any, ordered: Collection[str] = ()
) -> tuple[Attribute, ...]:
    """The tests of each column that has any. 0/1 columns named ``ordered`` count as numbers."""
    if not weights.all():
        frame, weights = frame[weights > 0], weights[weights > 0]
    if is_auto(max_cuts):  # as a histogram's bins do, they grow with the cube root of the rows
        rows = weights.sum() if whole_counts(weights) else len(weights)
        max_cuts = int(np.clip(round(rows ** (1 / 3)), 9, 31))
    frame = frame.drop(columns=identifier_columns(frame))
    learned, tests = {}, 0
    for name, column in frame.items():
        learned[name] = _attribute(column, weights, max_cuts, name in ordered)
        if (tests := tests + learned[name].width) > MOST_TESTS:
            raise ValueError(
                f"X would give more than {MOST_TESTS:,} binary tests, the limit. Lower max_cuts, "
                "or drop columns."
            )
    constant = [name for name, attribute in learned.items() if not attribute.width]
    if constant:
        warnings.warn(
            f"Constant or empty, and so left out: column {', '.join(map(repr, constant))}.",
            ModelWarning,
            stacklevel=3,
        )
    return tuple(attribute for attribute in learned.values() if attribute.width)


def binary_table(attributes: Sequence[Attribute], frame: pd.DataFrame) -> BinaryTable:
    bins = [attribute.bins(frame[attribute.name]) for attribute in attributes]
    return BinaryTable(
        np.array(bins, np.int32).reshape(-1, len(frame)),
        np.array([attribute.width for attribute in attributes], int),
        np.array([attribute.ordered for attribute in attributes], bool),
        _test_names(attributes),
        partial(rule_text, attributes),
    )


def tests_by_attribute(
    attributes: Sequence[Attribute], conjunction: Conjunction
) -> list[tuple[Attribute, list[Test]]]:
    first = list(itertools.accumulate((attribute.width for attribute in attributes), initial=0))
    tests: dict[int, list[Test]] = {}
    for literal in literals_of(conjunction):
        a = int(np.searchsorted(first, literal >> 1, side="right")) - 1
        tests.setdefault(a, []).append(((literal >> 1) - first[a], bool(literal & 1)))
    return [(attributes[a], own) for a, own in tests.items()]


def rule_text(attributes: Sequence[Attribute], conjunction: Conjunction) -> str:
    """The conjunction in the raw table's own names and values."""
    if conjunction in (ALWAYS, NEVER):
        return wording(conjunction, None)
    return " and ".join(phrase(*pair) for pair in tests_by_attribute(attributes, conjunction))


def _test_names(attributes: Sequence[Attribute]) -> list[str]:
    return [phrase(a, [(t, False)]) for a in attributes for t in range(a.width)]


def _attribute(
    column: pd.Series, weights: np.ndarray, max_cuts: int | None, ordered: bool
) -> Attribute:
    name, dates = str(column.name), types.is_datetime64_any_dtype(column)
    if dates or (types.is_numeric_dtype(column) and (ordered or not types.is_bool_dtype(column))):
        values = numeric_column(column)
        if dates or ordered or not ((values == 0) | (values == 1) | np.isnan(values)).all():
            return Cuts(name, choose_cuts(values, weights, max_cuts, name), dates)
    codes, distinct = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    levels = list(dict.fromkeys(map(level_text, distinct)))
    if len(levels) > MOST_LEVELS:
        raise ValueError(
            f"Column {name!r} has {len(levels):,} categories, and the limit is {MOST_LEVELS:,}. "
            "Drop it, or group its values."
        )
    if len(levels) == 1 and codes.min() == 0:  # one level tells rows apart only beside blanks
        return Levels(name, ())
    if len(levels) > 1 and getattr(column.dtype, "ordered", False):
        return Levels(name, tuple(levels), in_order=True)
    return Levels(name, tuple(sorted(levels)))
