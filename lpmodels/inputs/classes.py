"""Class labels at an estimator's door."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets

from lpmodels.inputs.arrays import finite_vector, one_per_row


def encode_classes(y: Any, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes among rows of positive weight, and each row's position in them.

    A row of zero weight whose class is not among them gets position 0.
    """
    labels = one_per_row(y, len(weights), "y")
    if labels.dtype.kind == "f":
        finite_vector(labels, len(weights), "y")
    if labels.dtype == object:
        labels = pd.Series(labels, dtype=object).infer_objects().to_numpy()
    if labels.dtype == object and not all(isinstance(label, str) for label in labels):
        raise ValueError("Unknown label type: the classes in y must be all text or all numbers.")
    if labels.dtype.kind not in "biu":
        check_classification_targets(labels)
    classes = np.unique(labels[weights > 0])
    if len(classes) < 2:
        raise ValueError(
            f"y has one class only ({classes.tolist()[0]!r}). Give rows of at least two classes."
        )
    return classes, np.maximum(pd.Index(classes).get_indexer(labels), 0)
