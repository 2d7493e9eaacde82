"""Pairwise judgements at an estimator's door."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.inputs.arrays import row_weights
from lpmodels.inputs.libraries import as_pandas

_COLUMNS = ("better", "worse", "relation")
_SHAPE = (
    "Each pair is (better, worse), or (i, j, '=') for a tie. A row is named by its label in the "
    "index of X or, if X is an array, by its position from 0."
)


@dataclass(frozen=True, eq=False)
class Pairs:
    """The first of each two ``ends`` is the position of the better row, unless they are tied."""

    ends: np.ndarray
    tied: np.ndarray
    weights: np.ndarray
    labels: pd.Index  # of the rows, by position

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.ends[chosen], self.tied[chosen], self.weights[chosen], self.labels)

    def __str__(self) -> str:
        names = self.labels
        return ", ".join(f"{names[i]} {'>='[tie]} {names[j]}" for i, j, tie in self.keys.tolist())

    @property
    def outcomes(self) -> np.ndarray:
        """The first row's share of the win."""
        return np.where(self.tied, 0.5, 1.0)

    @property
    def keys(self) -> np.ndarray:
        """Both ends and whether they are tied. A tie reads the same from either end."""
        ends = np.where(self.tied[:, None], np.sort(self.ends, axis=1), self.ends)
        return np.column_stack([ends, self.tied])

    def differences(self, of_rows: np.ndarray) -> np.ndarray:
        """The first row's value less the second's."""
        return of_rows[self.ends[:, 0]] - of_rows[self.ends[:, 1]]

    def in_order(self, scores: np.ndarray) -> float:
        """The share of pairs, ties apart, whose better row scores higher. A draw counts half."""
        signs = np.sign(self.differences(scores).round(9))
        return float(np.average((signs + 1) / 2, weights=self.weights * ~self.tied))

    def reweighted(self, weights: np.ndarray) -> Self:
        """The pairs that have some of these weights."""
        return replace(self, weights=weights)[weights > 0]

    def merged(self) -> tuple[Self, np.ndarray]:
        """The distinct pairs in sorted order, and where each first stands."""
        keys, first, group = np.unique(self.keys, axis=0, return_index=True, return_inverse=True)
        weights = np.bincount(group.ravel(), self.weights)
        return type(self)(keys[:, :2], self.tied[first], weights, self.labels), first

    def frame(self) -> pd.DataFrame:
        """As ``checked_pairs`` reads them, for rows that are labelled by their positions."""
        columns = (*self.ends.T, np.where(self.tied, "=", ">"))
        return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))


def row_labels(X: Any, rows: int) -> pd.Index:
    """What names the rows of X in a pair."""
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(rows)


def checked_pairs(pairs: Any, X: Any, rows: int, sample_weight: Any = None) -> Pairs:
    """From a list, an array or a table, for the table X, which has so many rows."""
    index = row_labels(X, rows)
    once = zip(index, index.duplicated(keep=False), strict=True)
    places = {label: None if shared else at for at, (label, shared) in enumerate(once)}
    pairs = as_pandas(pairs)
    if isinstance(pairs, pd.DataFrame):
        named = [name for name in _COLUMNS if name in pairs]
        pairs = (pairs[named] if len(named) > 1 and named[1] == "worse" else pairs).to_numpy(object)
    if isinstance(pairs, str | dict) or not hasattr(pairs, "__iter__"):
        raise ValueError(f"pairs must be a list or a table, not {pairs!r}. {_SHAPE}")
    listed = pairs.tolist() if isinstance(pairs, np.ndarray) else list(pairs)
    read = np.array([_pair(entry, at, places) for at, entry in enumerate(listed)])
    if np.ndim(sample_weight) == 1 and len(sample_weight) != len(read):
        raise ValueError(
            f"sample_weight has {len(sample_weight)} values for {len(read)} pairs; give one for "
            "each pair."
        )
    if not listed:
        return Pairs(np.zeros((0, 2), int), np.zeros(0, bool), np.zeros(0), index)
    found = Pairs(read[:, :2], read[:, 2] == 1, row_weights(sample_weight, len(read)), index)
    if found.tied[found.weights > 0].all():
        raise ValueError("Every pair is a tie. Give at least one pair (better, worse).")
    return found


def _pair(entry: Any, at: int, places: dict[Any, int | None]) -> tuple[int, int, bool]:
    entry = entry.tolist() if isinstance(entry, np.ndarray) else entry
    if not isinstance(entry, list | tuple) or len(entry) not in (2, 3):
        raise ValueError(f"pairs holds {entry!r} at position {at}. {_SHAPE}")
    relation = entry[2] if len(entry) == 3 and pd.isna(entry[2]) is not True else ">"
    if not isinstance(relation, str) or relation not in (">", "="):
        raise ValueError(
            f"The pair at position {at} ends in {relation!r}, which must be '>', or '=' for a tie. "
            "Give a pair's weight in sample_weight."
        )
    first, second = (_position(end, at, places) for end in entry[:2])
    if first == second:
        raise ValueError(
            f"The pair at position {at} compares row {entry[0]!r} with itself. Drop it."
        )
    return first, second, relation == "="


def _position(end: Any, at: int, places: dict[Any, int | None]) -> int:
    """``places`` holds each label's position, or None if several rows have that label."""
    if isinstance(end, bool | np.bool_) or not isinstance(end, Hashable) or end not in places:
        raise ValueError(
            f"The pair at position {at} holds {end!r}, which names no single row. {_SHAPE}"
        )
    if (position := places[end]) is None:
        raise ValueError(
            f"The pair at position {at} holds {end!r}, which names no single row: the index of X "
            "repeats that label. Give each row its own, as reset_index() does."
        )
    return position
