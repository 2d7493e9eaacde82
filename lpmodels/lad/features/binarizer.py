"""From a raw table to the binary points that rules test."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from lpmodels.common.limits import TESTS
from lpmodels.inputs.arrays import finite_vector, one_per_row, row_weights
from lpmodels.inputs.classes import encode_classes
from lpmodels.inputs.frames import (
    forget,
    input_names,
    prediction_frame,
    record_inputs,
    training_frame,
    warn_of_unknown,
)
from lpmodels.inputs.parameters import is_auto
from lpmodels.lad.features.attributes import Attribute, Source, sources
from lpmodels.lad.features.attributes.base import BinShares
from lpmodels.lad.features.conditions import NamesOfTests, rule_text
from lpmodels.lad.features.learning import LiteralSpec, learn_attributes
from lpmodels.lad.features.linear import with_terms
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.table import BinaryTable
from lpmodels.tuning.observations import row_counts


class Binarizer(TransformerMixin, BaseEstimator):
    """Turns numbers, dates and categories into columns of 0, 1, and NaN for a missing cell.

    A number gets tests ``> cut``, a category a test ``= level`` for each level, and 0s and 1s the
    one test ``> 0``, which leaves them as they are.

    Parameters
    ----------
    max_cuts : int, None, "auto", "coarse" or "fine"
        The most cuts of a column. None gives one between each two neighbouring values. "auto" is
        "coarse": from 9 to 31, as the rows grow. "fine" gives up to 64, and more around a value
        that many rows share.
    cuts : dict or None
        Your own cuts, as ``{column: [cut, ...]}``. An empty list leaves the column untested.
    is_missing : bool
        Whether each column with blanks gets the test ``is missing``.
    category_sets : bool or dict
        Whether a category gets tests ``in {a, b}``, which are learned from y. A dict gives your own
        parts in their order, as ``{column: [["a", "b"], ["c", None]]}``. None is any other level.
    special : dict or None
        Codes that measure nothing, as ``{column: [-999, ...]}``. Each gets a test ``= code``, and
        is missing for the column's other tests.
    level_groups : dict or None
        Levels that count as one, as ``{column: [["a", "b"], ["c", "d"]]}``.

    Examples
    --------
    >>> import lpmodels as lp
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [25, 35, None], "owner": ["no", "yes", "yes"]})
    >>> binarizer = lp.Binarizer(cuts={"age": [30]}).fit(X)
    >>> binarizer.get_feature_names_out().tolist()
    ['age > 30', 'owner = yes']
    >>> binarizer.transform(X).tolist()
    [[0.0, 0.0], [1.0, 1.0], [nan, 1.0]]
    """

    def __init__(
        self,
        *,
        max_cuts: int | str | None = "auto",
        cuts: Mapping[Any, Sequence[Any]] | None = None,
        is_missing: bool = False,
        category_sets: bool | Mapping[Any, Any] = False,
        special: Mapping[Any, Sequence[Any]] | None = None,
        level_groups: Mapping[Any, Sequence[Sequence[Any]]] | None = None,
    ) -> None:
        self.max_cuts = max_cuts
        self.cuts = cuts
        self.is_missing = is_missing
        self.category_sets = category_sets
        self.special = special
        self.level_groups = level_groups

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Choose each column's tests.

        Parameters
        ----------
        X : table
            Numbers, dates and categories, with or without blanks.
        y : array or None
            The target, which only ``category_sets=True`` needs. Numbers count as such, and
            anything else as classes.
        sample_weight : array or None
            Each row's weight. A row of weight 0 is left out.

        Returns
        -------
        Binarizer
            This one, fitted.
        """
        forget(self, "_attributes")
        spec = LiteralSpec.of(self.get_params(), rich=False)
        frame = training_frame(self, X, TESTS)
        weights = row_weights(sample_weight, len(frame))
        rows = float(row_counts(weights).sum())
        literals, target = spec.on(frame, rows), None
        if literals.category_sets:
            y = one_per_row(y, len(frame), "y")
            numbers = y.dtype.kind in "iuf"
            target = finite_vector(y, len(y), "y") if numbers else encode_classes(y, weights)[1]
        self._attributes = learn_attributes(frame, weights, literals, target=target)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Apply the tests to a table.

        Parameters
        ----------
        X : table
            Rows with the columns that ``fit`` was given.

        Returns
        -------
        ndarray
            A column for each test: 1 where it holds, 0 where it fails, NaN where it is unknown.
        """
        check_is_fitted(self, "_attributes")
        return later_table(self, self._attributes, X).matrix()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name each test in words, such as ``age > 30``.

        Parameters
        ----------
        input_features : list of str or None
            The columns' names, which are only checked against those that ``fit`` saw.

        Returns
        -------
        ndarray
            A name for each column that ``transform`` gives.
        """
        check_is_fitted(self, "_attributes")
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # checks the names given
        return np.array(NamesOfTests(self._attributes), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def binarizer_of(
    estimator: BaseEstimator, attributes: tuple[Attribute, ...], parameters: Mapping[str, Any]
) -> Binarizer:
    """The fitted binariser that these attributes and parameters of an estimator amount to."""
    sets = parameters["category_sets"]
    binarizer = Binarizer(
        max_cuts=parameters["max_cuts"],
        cuts=parameters["cuts"],
        is_missing=parameters["is_missing"] is True,
        category_sets=False if is_auto(sets) else sets,
        special=parameters["special"],
        level_groups=parameters["level_groups"],
    )
    record_inputs(binarizer, input_names(estimator), hasattr(estimator, "feature_names_in_"))
    binarizer._attributes = attributes
    return binarizer


def attributes_of(binarizer: Binarizer) -> list[Source]:
    """One for each column that is tested."""
    return sources(binarizer._attributes)


def binary_table(attributes: Sequence[Attribute], frame: pd.DataFrame) -> BinaryTable:
    bins = np.empty((len(attributes), len(frame)), np.int32)
    read: dict[str, np.ndarray] = {}
    for a, attribute in enumerate(attributes):
        if attribute.name not in read:  # a column's attributes follow each other
            read = {attribute.name: attribute.source.bins(frame[attribute.name])}
        bins[a] = attribute.bins_from(read[attribute.name])
    return table_of_bins(attributes, bins)


def table_of_bins(attributes: Sequence[Attribute], bins: np.ndarray) -> BinaryTable:
    return BinaryTable(
        bins,
        np.array([attribute.width for attribute in attributes], int),
        np.array([attribute.ordered for attribute in attributes], bool),
        NamesOfTests(attributes),
        partial(rule_text, attributes),
    )


def later_table(
    estimator: BaseEstimator,
    attributes: Sequence[Attribute],
    X: Any,
    terms: Sequence[LinearTerm] = (),
    shares: BinShares | None = None,
) -> BinaryTable:
    """The table of rows that a fitted estimator is given. ``shares`` are those of its bins."""
    frame = prediction_frame(estimator, X, [each.name for each in attributes])
    for each in attributes:
        if new := each.new_levels(frame[each.name], shares):
            warn_of_unknown(frame[each.name], new.levels, new.outcome)
    return with_terms(binary_table(attributes, frame), terms, frame)
