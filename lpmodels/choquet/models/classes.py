"""Choquistic regression: rows in two classes, or in more that are ordered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from scipy import sparse

from lpmodels.choquet.models.problem import ChoquetProblem, Formulation
from lpmodels.choquet.models.rows import distinct_rows
from lpmodels.choquet.models.solution import Solution
from lpmodels.core.proof import balanced
from lpmodels.losses.likelihood import Likelihood, logistic_terms
from lpmodels.losses.logistic import Logistic


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassProblem(ChoquetProblem):
    """Each row is set against the threshold numbered in ``cut``, which is all 0 for two classes.

    ``positives`` is a row's weight in the class just above its threshold, and ``negatives`` in
    the class just below. The scores are the rows' log-odds, then each middle class's width.
    """

    cut: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray

    target, title = "classes", "choquistic"

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        ranks: np.ndarray,
        weights: np.ndarray,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        """Merge equal rows, and drop those of no weight. Classes 0, 1, ... must each have some."""
        kept = weights > 0
        X = X[kept]
        first, group = distinct_rows(X)
        table = np.zeros((ranks[kept].max() + 1, len(first)))
        np.add.at(table, (ranks[kept], group), weights[kept])
        cut, row = np.nonzero(table[1:] + table[:-1])
        return cls(
            names=tuple(names),
            X=np.ascontiguousarray(X[first[row]]),
            cut=cut,
            positives=table[cut + 1, row],
            negatives=table[cut, row],
            penalty=float(penalty),
            formulation=formulation,
        )

    @cached_property
    def class_weights(self) -> np.ndarray:
        """The total weight of each class, lowest first."""
        lowest = self.negatives[self.cut == 0].sum()
        return np.append(lowest, np.bincount(self.cut, self.positives))

    @cached_property
    def weight(self) -> float:
        return float(self.class_weights.sum())

    @property
    def cuts(self) -> int:
        return len(self.class_weights) - 1

    @cached_property
    def likelihood(self) -> Likelihood:
        counts = self.positives + self.negatives
        return Likelihood(Logistic(self.positives / counts, counts), self.class_weights[1:-1])

    @cached_property
    def link(self) -> sparse.csr_array:
        return sparse.eye_array(len(self.X) + self.cuts - 1, len(self.X), format="csr")

    def to_scores(self, of_rows: np.ndarray) -> np.ndarray:
        return np.append(of_rows, np.zeros(self.cuts - 1)) if self.cuts > 1 else of_rows

    def to_rows(self, of_scores: np.ndarray) -> np.ndarray:
        return of_scores[: len(self.X)]

    @cached_property
    def shifts(self) -> np.ndarray:
        of_rows = self.cut >= np.arange(self.cuts)[:, None]
        return np.hstack([-1.0 * of_rows, np.eye(self.cuts)[:, 1:]])

    def scores(self, solution: Solution) -> np.ndarray:
        return np.append(solution.utilities(self.X) - solution.b[self.cut], np.diff(solution.b))

    def constant(self) -> Solution:
        """Every row gets the shares of the classes."""
        below, above = self.class_weights.cumsum(), self.class_weights[::-1].cumsum()[::-1]
        return replace(self.equal_weights(), gamma=0.0, b=np.log(below[:-1] / above[1:]))

    @property
    def least_gain(self) -> float:
        return float(self.class_weights.min())

    def balanced(self, residuals: np.ndarray) -> np.ndarray:
        u, parted = residuals[: len(self.X)].copy(), np.zeros(self.cuts - 1, bool)
        while True:  # a width's residual may not be negative, so such a width parts the thresholds
            block = np.append(0, parted.cumsum())[self.cut]
            for number in range(parted.sum() + 1):
                u[block == number] = balanced(u[block == number])
            of_widths = np.where(parted, 0.0, -self.shifts[1:, : len(u)] @ u)
            if not (of_widths < 0).any():
                return np.append(u, of_widths)
            parted |= of_widths < 0

    def separates(self, scores: np.ndarray) -> bool:
        z = scores[: len(self.X)]
        return bool(z[self.positives > 0].min() > 0 > z[self.negatives > 0].max())

    def score_expressions(self, model: pyo.ConcreteModel, b: Sequence[Any]) -> list[Any]:
        return [model.utility[r] - b[cut] for r, cut in enumerate(self.cut.tolist())]

    def add_loss(self, model: pyo.ConcreteModel) -> list[Any]:
        widths = enumerate(self.likelihood.middle.tolist(), start=1)
        return logistic_terms(model.score, self.positives, self.negatives) + [
            weight * model.narrowness[c] for c, weight in widths
        ]
