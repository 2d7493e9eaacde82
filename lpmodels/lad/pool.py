"""The columns that a master holds, with their covers."""

from collections.abc import Sequence

import numpy as np

from lpmodels.lad.problem import RuleProblem, Weights, net_weights
from lpmodels.pricing.conjunction import charged_degree
from lpmodels.pricing.pricer import Column, Prices
from solvers.native.cover_lp import Observations, Rows
from solvers.native.covers import gather, spread


class ColumnPool:
    """At most one column for each sign, cover and charge."""

    def __init__(self, problem: RuleProblem) -> None:
        self._table = problem.table
        self.columns: list[Column] = []
        self.covers = np.empty((0, problem.table.rows), bool)
        self.literal_cost = problem.literal_cost
        self._keys: list[tuple[int, int, bytes]] = []
        self._starters = self.add(problem.start)

    def add(self, columns: Sequence[Column]) -> int:
        known, listed, covers = set(self._keys), set(self.columns), []
        for column in (column for column in columns if column not in listed):
            cover = self._table.cover(column.conjunction)
            cost = column.conjunction.degree if self.literal_cost else 0
            key = (column.sign, cost, np.packbits(cover).tobytes())
            if key not in known:
                known.add(key)
                self._keys.append(key)
                self.columns.append(column)
                covers.append(cover)
        self.covers = np.vstack([self.covers, *covers])
        self.signs = np.array([column.sign for column in self.columns], float)
        self.degrees = np.array([charged_degree(column.conjunction) for column in self.columns])
        return len(covers)

    def keep(self, kept: np.ndarray) -> np.ndarray:
        """Drop the others, but for those that make the master feasible. Returns the mask used."""
        kept = kept | (np.arange(len(kept)) < self._starters)
        self.columns = [self.columns[j] for j in np.flatnonzero(kept)]
        self._keys = [self._keys[j] for j in np.flatnonzero(kept)]
        self.covers, self.signs = self.covers[kept], self.signs[kept]
        self.degrees = self.degrees[kept]
        return kept

    def dual(self, problem: RuleProblem) -> tuple[Observations, Rows]:
        return problem.dual(self.covers, self.signs, self.degrees)

    def values(self, v: np.ndarray) -> np.ndarray:
        """Each column's value in its pricing problem."""
        return self.signs * gather(self.covers, v) - self.literal_cost * self.degrees

    def floors(self, prices: Prices) -> np.ndarray:
        """The value at which each column breaks even."""
        return np.array([prices.floors[column.sign] for column in self.columns])

    def prices(self, problem: RuleProblem, v: np.ndarray) -> Prices:
        values = self.values(v)
        return problem.prices(v, {s: values[self.signs == s].max(initial=0.0) for s in (1, -1)})

    def scores(self, weights: Weights) -> np.ndarray:
        rest = dict(weights)
        known = np.array([rest.pop(conjunction, 0.0) for _, conjunction in self.columns])
        others = sum(weight * self._table.cover(c) for c, weight in rest.items())
        return spread(self.covers, known) + others


class WeightedPool(ColumnPool):
    """Also keeps the point at which Newton's method goes on.

    A point ``w`` has the multipliers of the dual's own rows, and then a weight for each column.
    """

    def __init__(self, problem: RuleProblem) -> None:
        super().__init__(problem)
        self._w = 0.5 * (self.dual(problem)[1].theta >= 0)
        self._own = len(self._w) - len(self.columns)

    @property
    def start(self) -> np.ndarray:
        """The last point, with no weight on the columns added since."""
        return np.append(self._w, np.zeros(self._own + len(self.columns) - len(self._w)))

    def model(self, problem: RuleProblem, w: np.ndarray, dust: float) -> Weights:
        return problem.read_dual(w[: self._own], net_weights(self.columns, w[self._own :], dust))

    def move_to(self, w: np.ndarray, promising: np.ndarray) -> None:
        """Keep the point, and of the columns those that have weight or are ``promising``."""
        kept = self.keep((w[self._own :] > 0) | promising)
        self._w = w[np.append(np.ones(self._own, bool), kept)]
