"""The columns that a master holds, with their covers, and what all the masters share."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from lpmodels.core.engines import Accepts, Need
from lpmodels.core.estimator import Solving
from lpmodels.kernels.bits import as_booleans, gather, spread
from lpmodels.kernels.covers import SignedCovers, WithRealColumns
from lpmodels.kernels.gram import CoverGram
from lpmodels.lad.models.problem import RuleProblem, RuleWeights
from lpmodels.pricing.conjunction import ALWAYS, charged_degree
from lpmodels.pricing.linear import LinearTerm
from lpmodels.pricing.pricer import Column, Prices
from lpmodels.solvers.generation.rounds import MasterSolution, Priced

WARM = Need[RuleProblem](lambda _, solving: solving.warm)  # or else the Pyomo model is solved


class ColumnPool:
    """At most one column for each sign, cover and charge. ``problem`` may change, but no row.

    ``words`` has their covers as bits. A linear term's is empty: ``linear`` marks it, and
    ``numbers`` has its values.
    """

    def __init__(self, problem: RuleProblem) -> None:
        self.problem, self.columns = problem, list[Column]()
        self._every_row, self._rows = problem.table.words([ALWAYS]), problem.table.rows
        self.words, self.numbers = self.problem.table.words([]), np.empty((0, self._rows))
        self.signs, self.factors = np.zeros(0), np.zeros(0)
        self.degrees, self.linear = np.zeros(0, int), np.zeros(0, bool)
        self._keys: list[tuple[int, int, bytes]] = []
        self._starters = self.add(problem.start)

    def add(self, columns: Sequence[Column], by_degree: bool = False) -> int:
        known, taken = set(self._keys), []
        words = self.problem.table.words([conjunction for _, conjunction in columns])
        for at, (sign, conjunction) in enumerate(columns):
            degree = conjunction.degree if self.problem.literal_cost or by_degree else 0
            linear = isinstance(conjunction, LinearTerm)
            key = sign, degree, repr(conjunction).encode() if linear else words[at].tobytes()
            if key not in known:
                known.add(key)
                self._keys.append(key)
                taken.append(at)
        if taken:
            self._append([columns[at] for at in taken], words[taken])
        return len(taken)

    def _append(self, columns: list[Column], words: np.ndarray) -> None:
        signs, conjunctions = zip(*columns, strict=True)
        linear = [isinstance(conjunction, LinearTerm) for conjunction in conjunctions]
        self.columns = self.columns + columns
        self.words = np.vstack([self.words, words])
        if any(linear):
            terms = self.problem.table.covers(compress(conjunctions, linear))
            self.numbers = np.vstack([self.numbers, terms])
        self.linear, self.signs = np.append(self.linear, linear), np.append(self.signs, signs)
        self.degrees = np.append(self.degrees, [charged_degree(c) for c in conjunctions])
        self.factors = np.append(self.factors, self.problem.factors(conjunctions))

    def keep(self, kept: np.ndarray) -> np.ndarray:
        """Drop the others, but for those that make the master feasible. Returns the mask used."""
        kept = kept | (np.arange(len(kept)) < self._starters)
        marks = kept.tolist()
        self.columns, self._keys = [*compress(self.columns, marks)], [*compress(self._keys, marks)]
        self.words, self.signs = self.words[kept], self.signs[kept]
        self.degrees, self.factors = self.degrees[kept], self.factors[kept]
        self.numbers, self.linear = self.numbers[kept[self.linear]], self.linear[kept]
        return kept

    def covers(self, positions: Any) -> np.ndarray:
        """Those of these columns, as booleans."""
        return as_booleans(self.words[positions], self._rows)

    def with_intercept(self, first: int = 0) -> np.ndarray:
        """The words of the cover of all rows, and then of the columns from the ``first`` on."""
        return np.vstack([self._every_row, self.words[first:]])

    def matrix(self, first: int = 0, kept: CoverGram | None = None) -> SignedCovers:
        """The same with their signs, and with the values of the linear terms."""
        signs = np.append(1.0, self.signs[first:])
        covers = self.with_intercept(first), self._rows, signs, kept
        if not self.linear.any():
            return SignedCovers(*covers)
        positions = 1 + np.flatnonzero(self.linear[first:])
        return WithRealColumns(*covers, positions=positions, values=self.numbers)

    def values(self, v: np.ndarray) -> np.ndarray:
        """Each column's value in its pricing problem."""
        covered = gather(self.words, v)
        covered[self.linear] = self.numbers @ v
        return self.signs * covered / self.factors - self.problem.literal_cost * self.degrees

    def gains(self, prices: Prices) -> np.ndarray:
        """Each column's reduced cost, signed so that a positive one improves the master."""
        return self.values(prices.weights) - [prices.floors[sign] for sign, _ in self.columns]

    def prices(self, v: np.ndarray) -> Prices:
        if not self.problem.maximize:  # only the margin's thresholds depend on the columns
            return self.problem.prices(v, {})
        values = self.values(v)
        best = {sign: values[self.signs == sign].max(initial=0.0) for sign in (1, -1)}
        return self.problem.prices(v, best)

    def scores(self, weights: RuleWeights) -> np.ndarray:
        rest = dict(weights)
        known = np.array([rest.pop(conjunction, 0.0) for _, conjunction in self.columns])
        others = sum(weight * self.problem.table.cover(c) for c, weight in rest.items())
        if self.linear.any():
            others = others + known[self.linear] @ self.numbers
        return spread(self.words, known, self._rows) + others


class Engine:
    """A ``Master`` that solves the standardised problem, and trusts no solver's answer.

    The objective is recomputed from the weights, and the bound from duals made feasible first.
    """

    accepts: ClassVar[Accepts[RuleProblem]]
    solver: str  # the one that ran

    def __init__(self, problem: RuleProblem, solving: Solving) -> None:
        self.pool, self.solving, self.maximize = ColumnPool(problem), solving, problem.maximize
        self.retarget(problem)

    def retarget(self, problem: RuleProblem) -> None:
        """Go on to the same rows under another parameter, from the present columns."""
        self.problem = self.pool.problem = problem
        self.standard, self.units = problem.standardised()

    def solve(self, time_limit: float | None) -> MasterSolution | None:
        raise NotImplementedError

    def solution(
        self, weights: RuleWeights, v: np.ndarray, objective: float | None = None, **more: Any
    ) -> MasterSolution:
        """From the weights and duals of the standardised problem. Only an engine that has itself
        evaluated the loss gives the ``objective``."""
        weights, v = self.problem.from_standard(weights), self.problem.feasible(self.units.dual * v)
        if objective is None:
            objective = self.problem.objective(weights, self.pool.scores(weights))
        return MasterSolution(
            objective=objective, duals=self.pool.prices(v), values=weights, **more
        )

    def bound(self, solution: MasterSolution, priced: Priced) -> float:
        return self.problem.bound(solution.duals.weights, priced.bounds)

    def add(self, columns: Sequence[Column]) -> int:
        return self.pool.add(columns)


def greatest_gain(prices: Prices, priced: Priced) -> float:
    """A bound on any column's reduced cost, signed as in ``ColumnPool.gains``."""
    return float(max(np.subtract(priced.bounds, list(prices.floors.values()))))
