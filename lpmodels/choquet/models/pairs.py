"""A capacity from pairs. The log-odds that x is preferred to x' are gamma (C(x) - C(x'))."""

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
from lpmodels.inputs.pairs import Pairs
from lpmodels.losses.likelihood import Likelihood, logistic_terms
from lpmodels.losses.logistic import Logistic


@dataclass(frozen=True, kw_only=True, eq=False)
class PairProblem(ChoquetProblem):
    """``pairs`` are distinct, and compare rows of X. A tie counts as half a preference each way.

    ``given`` holds, for each of them, the first of the user's pairs that it stands for.
    """

    pairs: Pairs
    given: Pairs

    target, title = "pairs", "choquet_pairs"

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        pairs: Pairs,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        """Merge equal rows and equal pairs, and drop the rows that are in no pair."""
        pairs = pairs.reweighted(pairs.weights)
        compared, ends = np.unique(pairs.ends, return_inverse=True)
        compared = compared if len(pairs) else np.zeros(1, int)  # a model needs some row
        first, group = distinct_rows(X[compared])
        merged, examples = replace(pairs, ends=group[ends.reshape(-1, 2)]).merged()
        return cls(
            names=tuple(names),
            X=np.ascontiguousarray(X[compared[first]]),
            pairs=merged,
            given=pairs[examples],
            penalty=float(penalty),
            formulation=formulation,
        )

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(Logistic(self.pairs.outcomes, self.pairs.weights))

    @cached_property
    def link(self) -> sparse.csr_array:
        rows = sparse.eye_array(len(self.X), format="csr")
        return rows[self.pairs.ends[:, 0]] - rows[self.pairs.ends[:, 1]]

    def to_scores(self, of_rows: np.ndarray) -> np.ndarray:
        return self.link @ of_rows

    def to_rows(self, of_scores: np.ndarray) -> np.ndarray:
        return of_scores @ self.link

    @cached_property
    def shifts(self) -> np.ndarray:
        return np.zeros((0, len(self.pairs)))

    def constant(self) -> Solution:
        return replace(self.equal_weights(), gamma=0.0)

    def balanced(self, residuals: np.ndarray) -> np.ndarray:
        return residuals

    def separates(self, scores: np.ndarray) -> bool:
        return not self.pairs.tied.any() and bool(scores.min() > 0)

    def score_index(self, model: pyo.ConcreteModel) -> Any:
        model.comparisons = pyo.RangeSet(0, len(self.pairs) - 1, doc="distinct pairs of rows")
        return model.comparisons

    def score_expressions(self, model: pyo.ConcreteModel, b: Sequence[Any]) -> list[Any]:
        return [model.utility[i] - model.utility[j] for i, j in self.pairs.ends.tolist()]

    def add_loss(self, model: pyo.ConcreteModel) -> list[Any]:
        won = self.pairs.weights * self.pairs.outcomes
        return logistic_terms(model.score, won, self.pairs.weights - won)
