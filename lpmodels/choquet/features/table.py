"""A training table with classes, scores or pairs, and the problems that it poses."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from lpmodels.choquet.features.criterion import Criterion
from lpmodels.choquet.models.classes import ClassProblem
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.rows import distinct_rows
from lpmodels.choquet.models.scores import ScoreProblem
from lpmodels.choquet.models.solution import Solution
from lpmodels.choquet.models.variance import VarianceProblem
from lpmodels.inputs.classes import class_factors
from lpmodels.inputs.groups import subjects_of
from lpmodels.inputs.pairs import Pairs
from lpmodels.losses.likelihood import log_probabilities
from lpmodels.tuning.observations import observation_counts, row_counts, whole_counts
from lpmodels.tuning.trends import mid_ranks


def counts_of(
    frame: pd.DataFrame, identifiers: Collection[str], y: Any, weights: np.ndarray
) -> np.ndarray:
    """The independent observations in each row, of a table whose cells are not yet checked."""
    frame = frame.drop(columns=list(identifiers))
    if as_text := {name: str for name, dtype in frame.dtypes.items() if dtype == np.dtype(object)}:
        frame = frame.astype(as_text)
    return observation_counts(frame, y, weights)


@dataclass(frozen=True, kw_only=True, eq=False)
class ChoquetTable(ABC):
    """Raw rows, and observations on them. An observation is a row with its target, or a pair.

    ``y``, ``weights``, ``counts`` and ``groups`` have an entry for each observation. Its count is
    the number of independent ones that it stands for, which for a copy is a fraction.
    """

    frame: pd.DataFrame
    y: Any
    weights: np.ndarray
    counts: np.ndarray
    groups: np.ndarray | None = None

    @abstractmethod
    def problem(
        self, criteria: Sequence[Criterion], formulation: Formulation, penalty: float = 0.0
    ) -> ChoquetProblem:
        """On these criteria."""

    @abstractmethod
    def fits(self, solution: Solution, X: np.ndarray, loss: str) -> np.ndarray:
        """How well each observation is predicted from the scaled rows X. Higher is better."""

    @abstractmethod
    def residuals(self, solution: Solution, X: np.ndarray) -> np.ndarray:
        """By how much each row does better than predicted."""

    @property
    @abstractmethod
    def ranks(self) -> np.ndarray:
        """A number for each row that rises with its merit. Directions are inferred from it."""

    @property
    def row_weights(self) -> np.ndarray:
        return self.weights

    @property
    def importance(self) -> np.ndarray:
        """Each observation's weight in the loss."""
        return self.weights

    @property
    def unit(self) -> float:
        """One observation's weight in the loss."""
        return float(self.importance.sum() / self.counts.sum()) if len(self.counts) else 1.0

    @property
    def independent_unit(self) -> float:
        """The weight of one subject if rows share them, or else ``unit``. It sets the ranges."""
        if (subjects := subjects_of(self.groups)) is None:
            return self.unit
        of_subjects = np.bincount(subjects, self.importance)
        return max(self.unit, float(of_subjects @ of_subjects / of_subjects.sum()))

    @property
    def row_unit(self) -> float:
        """One observation's weight in ``row_weights``."""
        return float(self.weights.sum() / self.counts.sum())

    @property
    def strata(self) -> np.ndarray:
        """What every fold must get a share of."""
        return np.zeros(len(self.weights), int)

    @cached_property
    def columns(self) -> dict[Any, pd.Series]:
        """The frame's, read once."""
        return dict(self.frame.items())

    def scaled(self, criteria: Sequence[Criterion]) -> np.ndarray:
        return np.column_stack([each.scaled(self.columns[each.name]) for each in criteria])

    def counted(self, identifiers: Collection[str]) -> Self:
        """With the counts of rows that are copies, but for these columns, shared out."""
        return replace(self, counts=counts_of(self.frame, identifiers, self.y, self.weights))

    def reweighted(self, weights: np.ndarray) -> Self:
        """The observations that have some of these weights."""
        kept = weights > 0
        counts = self.counts[kept] * weights[kept] / self.weights[kept]
        return self._on(np.flatnonzero(kept), weights[kept], counts)

    def weighted(self) -> Self:
        """Without the observations of no weight."""
        return self if self.weights.all() else self.reweighted(self.weights)

    def canonical(self, criteria: Sequence[Criterion]) -> Self:
        """The same table whatever the order of its observations, repeated or counted."""
        columns = [each.numbers(self.columns[each.name]) for each in criteria]
        apart = [] if whole_counts(self.weights) else [self.weights]
        subjects = [] if self.groups is None else [self.groups]
        first, group = distinct_rows(np.column_stack([*self._keys(columns), *subjects, *apart]))
        if apart:
            order = np.argsort(group, kind="stable")
            return self._on(order, self.weights[order], self.counts[order])
        return self._on(first, np.bincount(group, self.weights), np.bincount(group, self.counts))

    def _keys(self, columns: list[np.ndarray]) -> list[np.ndarray]:
        """What tells two observations apart."""
        return [self.y, *columns]

    def _frame_of(self, chosen: np.ndarray) -> pd.DataFrame:
        return self.frame.iloc[chosen]

    def _on(self, chosen: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> Self:
        groups = None if self.groups is None else self.groups[chosen]
        frame = self._frame_of(chosen)
        return replace(
            self, frame=frame, y=self.y[chosen], weights=weights, counts=counts, groups=groups
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class RankedTable(ChoquetTable):
    """``y`` is the rank of each row's class, and ``factors`` holds a weight for each rank.

    ``order`` holds positions in the sorted ``classes``, of the lowest class first.
    """

    classes: np.ndarray
    order: np.ndarray
    factors: np.ndarray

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
        """``labels`` holds positions in ``classes``."""
        return cls(
            frame=frame,
            y=order.argsort()[labels],
            weights=weights,
            counts=row_counts(weights),
            groups=groups,
            classes=classes,
            order=order,
            factors=class_factors(class_weight, classes, np.bincount(labels, weights))[order],
        )

    @property
    def ranks(self) -> np.ndarray:
        return self.y

    @property
    def strata(self) -> np.ndarray:
        return self.y

    @property
    def importance(self) -> np.ndarray:
        return self.weights * self.factors[self.y]

    def problem(
        self, criteria: Sequence[Criterion], formulation: Formulation, penalty: float = 0.0
    ) -> ChoquetProblem:
        X, names = self.scaled(criteria), [each.name for each in criteria]
        return ClassProblem.from_rows(X, names, self.y, self.importance, penalty, formulation)

    def fits(self, solution: Solution, X: np.ndarray, loss: str) -> np.ndarray:
        return log_probabilities(solution.utilities(X), solution.b)[np.arange(len(X)), self.y]

    def residuals(self, solution: Solution, X: np.ndarray) -> np.ndarray:
        logs = log_probabilities(solution.utilities(X), solution.b)
        return self.y - np.exp(logs) @ np.arange(logs.shape[1])


class ScoredTable(ChoquetTable):
    """``y`` is each row's overall score."""

    @cached_property
    def ranks(self) -> np.ndarray:
        return mid_ranks(self.y, self.weights)

    def problem(
        self, criteria: Sequence[Criterion], formulation: Formulation, penalty: float = 0.0
    ) -> ChoquetProblem:
        X, names = self.scaled(criteria), [each.name for each in criteria]
        return ScoreProblem.from_rows(X, names, self.y, self.weights, penalty, formulation)

    def fits(self, solution: Solution, X: np.ndarray, loss: str) -> np.ndarray:
        return -(np.abs(self.residuals(solution, X)) ** (2 if loss == "squared" else 1))

    def residuals(self, solution: Solution, X: np.ndarray) -> np.ndarray:
        return self.y - solution.intercept - solution.utilities(X)


class PairedTable(ChoquetTable):
    """``y`` is a ``Pairs``. Every row shapes the scales, whether or not it is in a pair."""

    @property
    def pairs(self) -> Pairs:
        return replace(self.y, weights=self.weights)

    @property
    def ranks(self) -> np.ndarray:
        """Wins less losses, for a pair of average weight."""
        return self._to_rows(2 * self.y.outcomes - 1)

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.frame))

    @property
    def independent_unit(self) -> float:
        """A judge's pairs are separate judgements."""
        return self.unit

    @property
    def row_unit(self) -> float:
        return 1.0

    def counted(self, identifiers: Collection[str]) -> Self:
        """A judgement is made on two rows, whichever is named first, and is its outcome."""
        if not len(self.y):
            return self
        ends = pd.DataFrame(np.sort(self.y.ends, axis=1))
        outcomes = np.sign(self.y.ends[:, 0] - self.y.ends[:, 1]) * ~self.y.tied
        return replace(self, counts=observation_counts(ends, outcomes, self.weights))

    @property
    def strata(self) -> np.ndarray:
        return self.y.tied.astype(int)

    def problem(
        self, criteria: Sequence[Criterion], formulation: Formulation, penalty: float = 0.0
    ) -> ChoquetProblem:
        kind = PairProblem if formulation.margin is None else VarianceProblem
        X, names = self.scaled(criteria), [each.name for each in criteria]
        return kind.from_rows(X, names, self.pairs, penalty, formulation)

    def fits(self, solution: Solution, X: np.ndarray, loss: str) -> np.ndarray:
        z, won = self.y.differences(solution.utilities(X)), self.y.outcomes
        return won * log_expit(z) + (1 - won) * log_expit(-z)

    def residuals(self, solution: Solution, X: np.ndarray) -> np.ndarray:
        return self._to_rows(self.y.outcomes - expit(self.y.differences(solution.utilities(X))))

    def _to_rows(self, of_pairs: np.ndarray) -> np.ndarray:
        unit = self.unit
        won, lost = (
            np.bincount(end, of_pairs * self.weights / unit, len(self.frame))
            for end in self.y.ends.T
        )
        return won - lost

    def _keys(self, columns: list[np.ndarray]) -> list[np.ndarray]:
        places = distinct_rows(np.column_stack(columns))[1]
        return [replace(self.y, ends=places[self.y.ends]).keys]

    def _frame_of(self, chosen: np.ndarray) -> pd.DataFrame:
        return self.frame
