"""A training table, and the choquistic problems that its rows pose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation, distinct_rows
from lpmodels.inputs.classes import class_factors
from lpmodels.tuning import whole_counts


@dataclass(frozen=True, kw_only=True, eq=False)
class RankedTable:
    """Raw rows with the rank of their class. ``factors`` holds a weight for each rank."""

    frame: pd.DataFrame
    ranks: np.ndarray
    weights: np.ndarray
    factors: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        labels: np.ndarray,
        weights: np.ndarray,
        classes: np.ndarray,
        order: np.ndarray,
        class_weight: Any,
        groups: np.ndarray | None = None,
    ) -> Self:
        """The rows of positive weight. ``labels`` and ``order`` hold positions in ``classes``."""
        factors = class_factors(class_weight, classes, np.bincount(labels, weights))[order]
        rows = cls(
            frame=frame,
            ranks=order.argsort()[labels],
            weights=weights,
            factors=factors,
            groups=groups,
        )
        return rows if weights.all() else rows.reweighted(weights)

    @cached_property
    def columns(self) -> dict[Any, pd.Series]:
        """The frame's, read once."""
        return dict(self.frame.items())

    @property
    def importance(self) -> np.ndarray:
        """Each row's weight in the likelihood."""
        return self.weights * self.factors[self.ranks]

    def reweighted(self, weights: np.ndarray) -> Self:
        """The rows that have some of these weights."""
        kept = weights > 0
        return self._on(np.flatnonzero(kept), weights[kept])

    def canonical(self, criteria: Sequence[Criterion]) -> Self:
        """The same table whatever the order of its rows, and whether repeated or counted."""
        columns = [each.numbers(self.columns[each.name]) for each in criteria]
        apart = [] if whole_counts(self.weights) else [self.weights]
        subjects = [] if self.groups is None else [self.groups]
        first, group = distinct_rows(np.column_stack([self.ranks, *columns, *subjects, *apart]))
        rows = np.argsort(group, kind="stable") if apart else first
        weights = self.weights[rows] if apart else np.bincount(group, self.weights)
        return self._on(rows, weights)

    def _on(self, rows: np.ndarray, weights: np.ndarray) -> Self:
        frame, groups = self.frame.iloc[rows], None if self.groups is None else self.groups[rows]
        return replace(self, frame=frame, ranks=self.ranks[rows], weights=weights, groups=groups)

    def scaled(self, criteria: Sequence[Criterion]) -> np.ndarray:
        return np.column_stack([each.scaled(self.columns[each.name]) for each in criteria])

    def problem(
        self, criteria: Sequence[Criterion], formulation: Formulation, penalty: float = 0.0
    ) -> ChoquetProblem:
        X, names = self.scaled(criteria), [each.name for each in criteria]
        return ClassProblem.from_rows(X, names, self.ranks, self.importance, penalty, formulation)
