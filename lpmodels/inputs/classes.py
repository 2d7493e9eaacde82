"""Class labels at an estimator's door."""

import warnings
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets

from lpmodels.common.exceptions import ModelWarning
from lpmodels.common.limits import CLASSES
from lpmodels.inputs.arrays import finite_vector, one_per_row
from lpmodels.inputs.parameters import check_number
from lpmodels.inputs.spellings import PADDING

_RULES = "LADRegressor (lpmodels fit regressor)"
_FEW_ROWS = 4
_DWARFED = 5  # a class is rare beside one that is this many times larger
_SLIPS = 0.02  # the share of a class's rows that may be mistyped in one way
_MOST_NAMED = 5


def encode_classes(
    y: Any, weights: np.ndarray, regressor: str = _RULES
) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes among rows of positive weight, and each row's position in them.

    A row of zero weight whose class is not among them gets position 0. An error about a y
    that is a quantity points to ``regressor``. A label that may be mistyped is warned of.
    """
    classes, positions = _encoded(y, weights, regressor)
    _warn_of_mistyped(classes.tolist(), positions, weights)
    return classes, positions


def _encoded(y: Any, weights: np.ndarray, regressor: str) -> tuple[np.ndarray, np.ndarray]:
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


def _warn_of_mistyped(classes: list[Any], positions: np.ndarray, weights: np.ndarray) -> None:
    """Of a third class with very few rows, and of a label that is nearly a larger class's."""
    rows, sizes = np.bincount(positions[weights > 0]), np.bincount(positions, weights)
    rare = (rows <= _FEW_ROWS) & (_DWARFED * sizes <= sizes.max())
    doubts = []
    for at, label in enumerate(classes):
        meant = _label_meant(at, classes, rows) if isinstance(label, str) else None
        if meant is not None or (rare[at] and len(classes) > 2):
            hint = "" if meant is None else f", perhaps for {meant!r}"
            doubts.append(f"{label!r} in {rows[at]} of {rows.sum()} rows{hint}")
    if doubts:
        named = "; ".join(doubts[:_MOST_NAMED]) + "; ..." * (len(doubts) > _MOST_NAMED)
        warnings.warn(
            f"y has {named}. Each label is a class of its own, so correct any that is mistyped.",
            ModelWarning,
            stacklevel=2,
        )


def _label_meant(at: int, classes: list[str], rows: np.ndarray) -> str | None:
    """The class that differs only in case, spaces or a full stop, or is alike and far larger."""
    larger = [other for other in range(len(classes)) if (rows[other], other) > (rows[at], at)]
    for other in larger:
        if _bare(classes[other]) == _bare(classes[at]):
            return classes[other]
    if len(classes) == 2:  # such as a rare "abnormal" beside "normal"
        return None
    far_larger = [classes[other] for other in larger if rows[at] <= _SLIPS * rows[other]]
    return next(iter(get_close_matches(classes[at], far_larger, cutoff=0.75)), None)


def _bare(label: str) -> str:
    return label.strip(PADDING).removesuffix(".").casefold()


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
    found, labels = _encoded(y, weights, _RULES)
    if found.tolist() != classes.tolist():
        raise ValueError(f"y has the classes {found.tolist()}, and the model {classes.tolist()}.")
    return labels


def stored_classes(labels: Sequence[Any]) -> np.ndarray:
    """``classes_`` from a saved model's list."""
    return np.array(labels, dtype=object if labels and isinstance(labels[0], str) else None)
