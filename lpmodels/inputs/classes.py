"""Class labels at an estimator's door."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets

from lpmodels.inputs.arrays import finite_vector, one_per_row
from lpmodels.inputs.parameters import check_number
from lpmodels.limits import CLASSES

_RULES = "LADRegressor (lpmodels fit lar)"


def encode_classes(
    y: Any, weights: np.ndarray, regressor: str = _RULES
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes among rows of positive weight, and each row's position in them.

    A row of zero weight whose class is not among them gets position 0. An error about a y
    that is a quantity points to ``regressor``.
    """
    labels = one_per_row(y, len(weights), "y")
    if labels.dtype.kind == "f" and (finite_vector(labels, len(weights), "y") % 1).any():
        raise ValueError(
            "Unknown label type: y is continuous, and a classifier needs classes. For a quantity, "
            f"use {regressor}."
        )
    if labels.dtype == object:
        labels = pd.Series(labels, dtype=object).infer_objects().to_numpy()
    if labels.dtype == object and not all(isinstance(label, str) for label in labels):
        raise ValueError("Unknown label type: the classes in y must be all text or all numbers.")
    if labels.dtype.kind not in "biuOU":
        check_classification_targets(labels)
    classes = np.unique(labels[weights > 0])
    check_class_count(len(classes), regressor)
    if len(classes) < 2:
        raise ValueError(
            f"y has one class only ({classes.tolist()[0]!r}). Give rows of at least two classes."
        )
    if labels.dtype.kind in "biuf" and weights.all():
        return classes, classes.searchsorted(labels)
    return classes, np.maximum(pd.Index(classes).get_indexer(labels), 0)


def check_class_count(count: int, regressor: str) -> None:
    CLASSES.check(count, "y has", f"Group them, or for a quantity use {regressor}.")


def class_position(classes: np.ndarray, label: Any, parameter: str) -> int:
    """Where a class that a parameter names stands in ``classes``."""
    known = classes.tolist()
    if label not in known:
        raise ValueError(
            f"{parameter} names the class {label!r}, but y has {', '.join(map(repr, known))}."
        )
    return known.index(label)


def positive_position(classes: np.ndarray, positive_class: Any) -> int:
    """The position of the positive class: the one named, or else the last."""
    if positive_class is None:
        return len(classes) - 1
    if len(classes) > 2:
        raise ValueError(f"positive_class is for two classes, and y has {len(classes)}.")
    return class_position(classes, positive_class, "positive_class")


def class_factors(class_weight: Any, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each class's factor, from None, "balanced" or a dict. ``sizes`` are the classes' weights."""
    factors = np.ones(len(classes))
    if isinstance(class_weight, Mapping):
        for label, factor in class_weight.items():
            check_number(f"class_weight[{label!r}]", factor, above=0)
            factors[class_position(classes, label, "class_weight")] = factor
    elif isinstance(class_weight, str) and class_weight == "balanced":
        factors = sizes.mean() / sizes
    elif class_weight is not None:
        raise ValueError(f"class_weight must be None, 'balanced' or a dict, not {class_weight!r}.")
    return factors


def known_classes(y: Any, weights: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each row's position in a fitted model's classes, which must be exactly those of y."""
    found, labels = encode_classes(y, weights)
    if found.tolist() != classes.tolist():
        raise ValueError(f"y has the classes {found.tolist()}, and the model {classes.tolist()}.")
    return labels


def stored_classes(labels: Sequence[Any]) -> np.ndarray:
    """``classes_`` from a saved model's list."""
    return np.array(labels, dtype=object if labels and isinstance(labels[0], str) else None)
