"""Rows that belong to one subject, and so must not be split between folds."""

from typing import Any

import numpy as np
import pandas as pd

from lpmodels.inputs.arrays import one_per_row
from lpmodels.inputs.identifiers import names_subjects

_FEWEST_SUBJECTS = 10  # fewer groups are sites or periods


def group_numbers(
    groups: Any, weights: np.ndarray, frame: pd.DataFrame | None = None
) -> np.ndarray | None:
    """Each row's group as a number from 0, or None if there are none.

    Where no groups are given, a column of ``frame`` that names repeated subjects gives them.
    """
    if groups is None:
        if frame is None or (name := subject_column(frame)) is None:
            return None
        return numbered_subjects(frame[name])
    if np.ndim(groups) == 0:
        raise ValueError(f"groups must hold a label for each row, not {groups!r}.")
    numbers = pd.factorize(one_per_row(groups, len(weights), "groups").astype(str), sort=True)[0]
    if len(numbers) and np.ptp(numbers[weights > 0]) == 0:
        raise ValueError("groups puts every row in one group. Folds need at least two.")
    return numbers


def subject_column(frame: pd.DataFrame) -> Any:
    """The name of the first column that names subjects who have several rows, or None."""
    for name, column in frame.items():
        if names_subjects(str(name), column) and column.dropna().duplicated().any():
            return name
    return None


def numbered_subjects(column: pd.Series) -> np.ndarray:
    """From 0. A row whose subject is blank gets a number of its own."""
    numbers = pd.factorize(column.astype(str).where(column.notna()), sort=True)[0]
    blank = numbers < 0
    numbers[blank] = numbers.max() + 1 + np.arange(blank.sum())
    return numbers


def subjects_of(groups: np.ndarray | None) -> np.ndarray | None:
    """The numbers of the groups, if those are so many that each may be a person."""
    return groups if groups is not None and groups.max(initial=0) + 1 >= _FEWEST_SUBJECTS else None
