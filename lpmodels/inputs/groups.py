"""Rows that belong to one subject, and so must not be split between folds."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.arrays import one_per_row


def group_numbers(groups: Any, weights: np.ndarray) -> np.ndarray | None:
    """Each row's group as a number from 0, or None if no groups are given."""
    if groups is None:
        return None
    if np.ndim(groups) == 0:
        raise ValueError(f"groups must hold a label for each row, not {groups!r}.")
    numbers = pd.factorize(one_per_row(groups, len(weights), "groups").astype(str), sort=True)[0]
    if len(numbers) and np.ptp(numbers[weights > 0]) == 0:
        raise ValueError("groups puts every row in one group. Folds need at least two.")
    return numbers
