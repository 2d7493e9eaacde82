"""Rows that belong to one subject, and so must not be split between folds."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from lpmodels.exceptions import ModelWarning
from lpmodels.inputs.arrays import one_per_row

_MANY_COPIES = 0.15  # the share of rows that repeat another, from which tuning suffers
_FEWEST_COPIES = 10
_FAR_BEYOND_CHANCE = 10  # times the equal pairs that independent columns would give


def group_numbers(groups: Any, weights: np.ndarray) -> np.ndarray | None:
    """Each row's group as a number from 0, or None if no groups are given."""
    if groups is None:
        return None
    if np.ndim(groups) == 0:
        raise ValueError(f"groups must hold a label for each row, not {groups!r}.")
    numbers = pd.factorize(one_per_row(groups, len(weights), "groups").astype(str), sort=True)[0]
    if np.ptp(numbers[weights > 0]) == 0:
        raise ValueError("groups puts every row in one group. Folds need at least two.")
    return numbers


def warn_of_repeats(frame: pd.DataFrame) -> None:
    """Warn if rows have exact copies far more often than chance would give them.

    Columns that depend on each other also give equal rows. But those give as many rows that differ
    in one column only, and copies do not.
    """
    rows, random = len(frame), np.random.default_rng(0)
    hashes, by_chance = [], rows * (rows - 1) / 2
    for _, column in frame.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        if codes.max() >= (1 - _MANY_COPIES) * rows:
            return
        by_chance *= np.sum((np.bincount(codes) / rows) ** 2)
        hashes.append(random.integers(2**63, size=codes.max() + 1, dtype=np.uint64)[codes])
    whole = np.sum(hashes, axis=0)
    copies, equal = rows - len(pd.unique(whole)), _equal_pairs(whole)
    if copies < max(_MANY_COPIES * rows, _FEWEST_COPIES) or equal < _FAR_BEYOND_CHANCE * by_chance:
        return
    if sum(_equal_pairs(whole - column) - equal for column in hashes) < equal / 2:
        warnings.warn(
            f"{copies} of {rows} rows repeat another, far more than chance would give. Tuning "
            "then scores a model on rows that it has seen, and picks one that is too large. Pass "
            "groups to fit (--groups), with each row's subject, or drop the copies.",
            ModelWarning,
            stacklevel=4,
        )


def _equal_pairs(keys: np.ndarray) -> float:
    counts = np.bincount(pd.factorize(keys)[0])
    return float(counts @ (counts - 1.0)) / 2
