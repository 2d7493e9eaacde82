"""From a raw table to the slides' binary points."""

import itertools
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.columns import identifier_columns, warn_of_constants
from lpmodels.inputs.frames import (
    check_category_count,
    forget,
    input_names,
    level_text,
    prediction_frame,
    record_inputs,
    training_frame,
    warn_of_unknown,
)
from lpmodels.inputs.parameters import check_number, is_auto
from lpmodels.inputs.quantities import kind_of, measured, round_unit
from lpmodels.lad.features.attributes import Attribute, Cuts, Levels, Test, phrase
from lpmodels.lad.features.cuts import choose_cuts
from lpmodels.limits import TESTS
from lpmodels.pricing.conjunction import ALWAYS, NEVER, Conjunction, literals_of, wording
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning import whole_counts


class Binarizer(TransformerMixin, BaseEstimator):
    """Turns numbers, dates and categories into columns of 0, 1, and NaN for a missing cell.

    A number gets up to ``max_cuts`` tests ``> cut`` (None: one between each two neighbouring
    values), a category a test ``= level`` for each level, and 0s and 1s the one test ``> 0``, which
    leaves them as they are.
    """

    def __init__(self, *, max_cuts: int | str | None = "auto") -> None:
        self.max_cuts = max_cuts

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        forget(self, "_attributes")
        check_number("max_cuts", self.max_cuts, least=1, whole=True, also=["auto", None])
        frame = training_frame(self, X, TESTS)
        weights = row_weights(sample_weight, len(frame))
        self._attributes = learn_attributes(frame, weights, self.max_cuts)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "_attributes")
        return later_table(self, self._attributes, X).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "_attributes")
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # checks the names given
        return np.array(_test_names(self._attributes), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def binarizer_of(
    estimator: BaseEstimator, attributes: tuple[Attribute, ...], max_cuts: Any
) -> Binarizer:
    """The fitted binariser that these attributes of an estimator amount to."""
    binarizer = Binarizer(max_cuts=max_cuts)
    record_inputs(binarizer, input_names(estimator), hasattr(estimator, "feature_names_in_"))
    binarizer._attributes = attributes
    return binarizer


def attributes_of(binarizer: Binarizer) -> tuple[Attribute, ...]:
    return binarizer._attributes


def learn_attributes(
    frame: pd.DataFrame, weights: np.ndarray, max_cuts: Any, ordered: Collection[str] = ()
) -> tuple[Attribute, ...]:
    """The tests of each column that has any. Truth values named ``ordered`` count as numbers."""
    if not weights.all():
        frame, weights = frame[weights > 0], weights[weights > 0]
    if is_auto(max_cuts):  # as a histogram's bins do, they grow with the cube root of the rows
        rows = weights.sum() if whole_counts(weights) else len(weights)
        max_cuts = int(np.clip(round(rows ** (1 / 3)), 9, 31))
    frame = frame.drop(columns=identifier_columns(frame))
    learned, tests = {}, 0
    for name, column in frame.items():
        learned[name] = _attribute(column, weights, max_cuts, name in ordered)
        tests += learned[name].width
        TESTS.check(tests, "X would give at least", "Lower max_cuts, or drop columns.")
    warn_of_constants([name for name, attribute in learned.items() if not attribute.width])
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


def later_table(estimator: BaseEstimator, attributes: Sequence[Attribute], X: Any) -> BinaryTable:
    """The table of rows that a fitted estimator is given."""
    frame = prediction_frame(estimator, X, [each.name for each in attributes])
    for each in attributes:
        if isinstance(each, Levels):
            column = frame[each.name]
            outcome = "They count as missing." if each.ordered else "They equal no known one."
            warn_of_unknown(column, each.unknown(column), outcome)
    return binary_table(attributes, frame)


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
    name, kind = str(column.name), kind_of(column)
    if types.infer_dtype(column) == "boolean":
        kind = "number" if ordered else None
    if kind is not None:
        return Cuts(name, _cuts(measured(column, kind), kind, weights, max_cuts, name), kind)
    codes, distinct = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    levels = list(dict.fromkeys(map(level_text, distinct)))
    check_category_count(name, len(levels))
    if len(levels) == 1 and codes.min() == 0:  # one level tells rows apart only beside blanks
        return Levels(name, ())
    if len(levels) > 1 and getattr(column.dtype, "ordered", False):
        declared = tuple(dict.fromkeys(map(level_text, column.cat.categories)))
        return Levels(name, tuple(levels), True, declared if len(declared) > len(levels) else ())
    return Levels(name, tuple(sorted(levels)))


def _cuts(
    values: np.ndarray, kind: str, weights: np.ndarray, max_cuts: int | None, name: str
) -> tuple[float, ...]:
    unit, blank = round_unit(values, kind), np.isnan(values)
    cuts = tuple(unit * cut for cut in choose_cuts(values / unit, weights, max_cuts, name))
    if not cuts and kind == "number" and blank.any() and np.isin(values, (0, 1)).any():
        return (0.0,)  # a column of ones, or of zeros, tells its rows from the blank ones
    return cuts
