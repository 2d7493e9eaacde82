"""The order of the classes, from lowest to highest."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.common.exceptions import ModelWarning
from lpmodels.inputs.arrays import one_per_row
from lpmodels.inputs.classes import class_position, positive_position
from lpmodels.inputs.libraries import as_pandas

REGRESSOR = "ChoquetRegressor (lpmodels fit choquet-scores)"
_MANY_CLASSES = 8  # more than a rating scale has


def warn_of_scores(classes: np.ndarray, y: Any, rows: int, regressor: str = REGRESSOR) -> None:
    """Warn of whole numbers that are overall scores rather than classes."""
    many = len(classes) >= max(_MANY_CLASSES, rows / 2)
    if many and classes.dtype.kind in "iuf" and not declared_order(y):
        warnings.warn(
            f"y has {len(classes)} classes in {rows} rows, and each gets a threshold of its own. "
            f"If it holds scores, use {regressor}.",
            ModelWarning,
            stacklevel=5,
        )


def declared_order(y: Any) -> list[Any] | None:
    """The categories of an ordered categorical."""
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    dtype = getattr(y, "dtype", None)
    ordered = isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    return y.dtype.categories.tolist() if ordered else None


def in_order(labels: np.ndarray, order: list[Any]) -> pd.Categorical:
    """The labels as an ordered categorical. Any that ``order`` lacks come last."""
    others = [label for label in pd.unique(labels).tolist() if label not in order]
    return pd.Categorical(labels, [*order, *others], ordered=True)


def is_highest(order: np.ndarray, adverse: Any) -> bool:
    """Whether the class that reasons are asked for is the highest, and not the lowest."""
    rank = class_position(order, adverse, "adverse")
    if 0 < rank < len(order) - 1:
        lowest, *_, highest = order.tolist()
        raise ValueError(
            "The classes are ordered, so adverse must be the lowest or the highest: "
            f"{lowest!r} or {highest!r}."
        )
    return rank > 0


def untied(turns: np.ndarray, order: np.ndarray, tie: float) -> np.ndarray:
    """The scores at which a higher class is predicted, moved to give a tie to the earlier label.

    Turns coincide around a class that is never the likeliest, and then move together.
    """
    below, above = (np.searchsorted(turns, turns + side * tie) for side in (-1, 1))
    return turns + tie * np.sign(order[above] - order[below])


def ranked_classes(classes: np.ndarray, y: Any, class_order: Any, positive: Any) -> np.ndarray:
    """``class_positions``, with the positive one of two classes as the higher."""
    order = class_positions(classes, y, class_order)
    if positive is None or positive_position(classes, positive) == order[-1]:
        return order
    if class_order is not None:
        raise ValueError("positive_class must be the last in class_order. Give only one of them.")
    return order[::-1]


def order_of_bare_arrays(classes: np.ndarray, X: Any, y: Any) -> list[str] | None:
    """scikit-learn requires NumPy arrays with any text classes to fit, so those only warn."""
    labels = classes.tolist()
    if not (isinstance(X, np.ndarray) and isinstance(y, np.ndarray) and _unordered(labels)):
        return None
    warnings.warn(
        f"The classes have no order, and are taken alphabetically: {' < '.join(labels)}. List "
        "them from lowest to highest in class_order.",
        ModelWarning,
        stacklevel=5,
    )
    return labels


def with_order_of_bare_arrays(X: Any, y: Any) -> Any:
    """y, with the order that ``order_of_bare_arrays`` gives it, if any."""
    if not isinstance(y, np.ndarray) or not all(isinstance(label, str) for label in y.flat):
        return y
    order = order_of_bare_arrays(np.unique(y), X, y)
    return y if order is None else in_order(one_per_row(y, len(X), "y"), order)


def class_positions(classes: np.ndarray, y: Any, given: Any) -> np.ndarray:
    """Positions in the sorted ``classes``, of the lowest class first."""
    labels = classes.tolist()
    order = declared_order(y) if given is None else given
    if order is None:
        if _unordered(labels):
            raise ValueError(
                f"y has {len(labels)} classes with no order, such as {labels[:3]}, and this "
                "model needs one. List them from lowest to highest in class_order, or "
                "make y an ordered categorical."
            )
        return np.arange(len(labels))
    if np.ndim(order) != 1:
        raise ValueError(f"class_order must list the classes, lowest first, not {order!r}.")
    order = list(order)
    for label in labels:
        if order.count(label) != 1:
            raise ValueError(f"class_order must list the class {label!r} once, but is {order}.")
    return np.argsort([order.index(label) for label in labels])


def _unordered(labels: list[Any]) -> bool:
    return len(labels) > 2 and isinstance(labels[0], str)
