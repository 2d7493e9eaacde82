"""The capacity of least variance that meets every pair, as in R's kappalab.

    min  1/n sum_i sum_{S without i} |S|! (n - |S| - 1)! / n!  (mu(S + i) - mu(S) - 1/n)^2
    s.t. C(better) - C(worse) >= margin,   C(x) = C(x') for a tie,   gamma = 1

The mean of the criteria has the variance 0, so this is the capacity nearest to that mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyomo.environ as pyo
from scipy import sparse
from scipy.special import beta

from lpmodels.choquet.capacity.terms import Term
from lpmodels.choquet.models.compatible import Compatible
from lpmodels.choquet.models.pairs import PairProblem
from lpmodels.choquet.models.problem import Formulation
from lpmodels.choquet.models.sets.minmax import AllTerms
from lpmodels.choquet.models.solution import Solution
from lpmodels.common.limits import VARIANCE_TERMS
from lpmodels.inputs.pairs import Pairs
from lpmodels.solvers.model.arrays import dependent_rows

_MISS = 1e-6  # what a solver's tolerance may leave of a pair's margin
_DEPENDENT = 1e-9  # of a tie's row: what may lie outside the span of the other ties' rows


@dataclass(frozen=True, kw_only=True, eq=False)
class VarianceProblem(PairProblem):
    """The pairs are rows and not a loss, so their weights do not count."""

    title, score_words = "choquet_least_variance", "difference of two integrals"

    @classmethod
    def from_rows(
        cls,
        X: np.ndarray,
        names: Sequence[str],
        pairs: Pairs,
        penalty: float,
        formulation: Formulation,
    ) -> Self:
        if formulation.capacities.generated:  # the objective is quadratic in every term's weight
            formulation = replace(formulation, capacities=AllTerms())
        return super().from_rows(X, names, pairs, penalty, formulation)

    @property
    def gain_unit(self) -> float:
        return 1.0

    @cached_property
    def compatible(self) -> Compatible:
        return Compatible(self)

    def objective(self, solution: Solution) -> float:
        """Infinite for a capacity that misses a pair."""
        found = self.scores(solution)
        misses = np.where(self.pairs.tied, np.abs(found), self.formulation.margin - found)
        if misses.max(initial=0.0) > _MISS:
            return np.inf
        terms = solution.capacity._terms
        w = np.array([*terms.values()])
        return max(float(w @ self._products([*terms], [*terms]) @ w) - self._of_the_mean, 0.0)

    def own_bound(self, solution: Solution) -> float:
        """The variance is convex, so its tangent's least value over the feasible set bounds it."""
        terms = solution.capacity._terms
        w = np.array([*terms.values()])
        slopes = 2 * self._products(self.compatible.cone.terms, [*terms]) @ w
        tangent = self.compatible.least(slopes)[0] - w @ self._products([*terms], [*terms]) @ w
        return max(float(tangent) - self._of_the_mean, 0.0)

    def implied_ties(self) -> list[int]:
        """The positions of ties whose equations follow from those of the remaining ties."""
        ties = np.flatnonzero(self.pairs.tied)
        if not len(ties):
            return []
        differences = (self.link[ties] @ self.compatible.cone.integrals).toarray()
        return ties[dependent_rows(differences, _DEPENDENT)].tolist()

    def separates(self, scores: np.ndarray) -> bool:
        return False

    def add_loss(self, model: pyo.ConcreteModel) -> list[Any]:
        model.gamma.fix(1)
        model.margin = pyo.Param(initialize=self.formulation.margin, mutable=True)
        model.met = pyo.Constraint(
            model.comparisons,
            rule=lambda m, p: m.score[p] == 0 if self.pairs.tied[p] else m.score[p] >= m.margin,
            doc="the better row wins by the margin, and tied rows are equal",
        )
        weights = self.capacities.read(model, self)
        w, Q = [*weights.values()], sparse.coo_array(np.triu(self._products(*[[*weights]] * 2)))
        products = zip(Q.row.tolist(), Q.col.tolist(), Q.data.tolist(), strict=True)
        return [-self._of_the_mean, *((1 + (s != t)) * q * w[s] * w[t] for s, t, q in products)]

    @property
    def _of_the_mean(self) -> float:
        return 1 / len(self.names) ** 2

    def _products(self, first: Sequence[Term], second: Sequence[Term]) -> np.ndarray:
        """The mean over i and S of the product of two terms' mu(S + i) - mu(S).

        That difference is 1 if S holds all the other members of a minimum, or none of those of a
        maximum. S is distributed as the criteria before i in a random order.
        """
        VARIANCE_TERMS.check(len(first), "The variance would have", "Lower k, or drop criteria.")
        count = len(self.names)
        A, B = (np.array([np.bincount(t.members, None, count) for t in T]) for T in (first, second))
        shared, a, b = 1.0 * A @ B.T, A.sum(axis=1)[:, None], B.sum(axis=1)
        alike = np.equal.outer([t.maximum for t in first], [t.maximum for t in second])
        return np.where(alike, shared / (a + b - shared), (shared == 1) * beta(a, b)) / count
